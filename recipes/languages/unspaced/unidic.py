"""Read UniDic's words, either from text through MeCab or from the dictionary itself."""

from __future__ import annotations

import csv
import struct
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import fugashi
import unidic_lite

# MeCab's compiled dictionary has a header, a trie, the entries, and then the entries' fields.
# These formats skip everything but the values that are needed here.
HEADER = struct.Struct("<24x2I40x")  # the sizes of the trie and of the entries
ENTRY = struct.Struct("<6xhI4x")  # the entry's cost, and the offset of its fields

# The positions of UniDic's fields. The first five are the part of speech and inflection type.
XPOS_FIELDS = slice(0, 5)
INFLECTION_FIELD = 5  # cForm
FORM_FIELD = 8  # orth
LEMMA_FIELD = 10  # orthBase
KANA_FIELD = 17  # kana
LEMMA_KANA_FIELD = 18  # kanaBase


class UnidicWord(NamedTuple):
    form: str
    xpos: str
    lemma: str = ""  # Empty if UniDic lacks the word. Its XPOS is then MeCab's guess.
    inflection: str = ""  # such as 命令形, the imperative
    kana: str = ""
    lemma_kana: str = ""


class Mecab:
    def __init__(self) -> None:
        self._tagger = fugashi.Tagger()
        self._parse_word = cache(_parse_word)

    def tokenize(self, text: str) -> list[UnidicWord]:
        return [self._parse_word(node.surface, node.feature_raw) for node in self._tagger(text)]


def read_entries() -> Iterator[UnidicWord]:
    """Yield all the dictionary's words, starting with those that MeCab finds most probable."""
    data = Path(unidic_lite.DICDIR, "sys.dic").read_bytes()
    trie_size, entries_size = HEADER.unpack_from(data)
    entries_start = HEADER.size + trie_size
    fields_start = entries_start + entries_size
    for _cost, offset in sorted(ENTRY.iter_unpack(data[entries_start:fields_start])):
        start = fields_start + offset
        end = data.index(b"\0", start)
        yield _parse_word("", data[start:end].decode())


def _parse_word(form: str, raw_fields: str) -> UnidicWord:
    """Parse a word's comma-separated fields. An empty `form` is taken from them."""
    fields = next(csv.reader([raw_fields]))
    xpos = "-".join(field for field in fields[XPOS_FIELDS] if field not in ("*", ""))
    if len(fields) <= LEMMA_KANA_FIELD:
        return UnidicWord(form, xpos)
    return UnidicWord(
        form or fields[FORM_FIELD],
        xpos,
        lemma=fields[LEMMA_FIELD],
        inflection=fields[INFLECTION_FIELD],
        kana=fields[KANA_FIELD],
        lemma_kana=fields[LEMMA_KANA_FIELD],
    )
