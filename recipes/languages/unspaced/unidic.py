"""UniDic's words: in text, as MeCab finds them, and as the entries of its dictionary."""

from __future__ import annotations

import csv
import struct
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import fugashi
import unidic_lite

HEADER = struct.Struct("<10I32s")
ENTRY = struct.Struct("<3Hh2I")
# The numbers of UniDic's fields `cForm`, `orth`, `orthBase`, `kana` and `kanaBase`.
INFLECTION, FORM, LEMMA, KANA, LEMMA_KANA = 5, 8, 10, 17, 18


class Word(NamedTuple):
    form: str
    xpos: str
    lemma: str = ""  # Empty where UniDic lacks the word, and its XPOS is a guess.
    inflection: str = ""  # such as 命令形, the imperative
    kana: str = ""
    lemma_kana: str = ""


def _word(form: str, features: str) -> Word:
    fields = next(csv.reader([features])) if '"' in features else features.split(",")
    xpos = "-".join(field for field in fields[:INFLECTION] if field not in ("*", ""))
    if len(fields) <= LEMMA_KANA:
        return Word(form, xpos)
    lemma, inflection = fields[LEMMA], fields[INFLECTION]
    return Word(form or fields[FORM], xpos, lemma, inflection, fields[KANA], fields[LEMMA_KANA])


class Mecab:
    def __init__(self) -> None:
        self._tagger = fugashi.Tagger()
        self._word = cache(_word)

    def words(self, text: str) -> list[Word]:
        return [self._word(node.surface, node.feature_raw) for node in self._tagger(text)]


def entries() -> Iterator[Word]:
    """The likeliest first. MeCab's compiled file has a header, a trie, entries and their fields."""
    data = Path(unidic_lite.DICDIR, "sys.dic").read_bytes()
    *_, trie_size, entries_size, _, _, _ = HEADER.unpack_from(data)
    start = HEADER.size + trie_size
    fields = start + entries_size
    ranked = sorted((cost, offset) for *_, cost, offset, _ in ENTRY.iter_unpack(data[start:fields]))
    for _, offset in ranked:
        first = fields + offset
        yield _word("", data[first : data.index(0, first)].decode())
