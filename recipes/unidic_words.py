"""Write UniDic's words as a list, from which `hinshi train --dictionary` learns to cut Japanese.

The commonest words come first, since a model keeps only the first few hundred thousand.
"""

from __future__ import annotations

import argparse
import struct
from collections.abc import Iterator
from pathlib import Path

import unidic_lite

MECAB_HEADER = struct.Struct("<10I32s")
MECAB_ENTRY = struct.Struct("<3Hh2I")
UNIDIC_INFLECTION, UNIDIC_SPELLING = 5, 8  # the fields `cForm` and `orth`
# An entry's cost says little of how common its inflection is, and most verbs are rare in these.
RARER_INFLECTIONS = ("意志推量形", "仮定形", "命令形", "已然形")


def unidic_words(path: Path) -> Iterator[tuple[float, str]]:
    """From MeCab's compiled dictionary: a header, a trie, the entries, and their fields."""
    data = path.read_bytes()
    *_, trie_size, entries_size, _, _, _ = MECAB_HEADER.unpack_from(data)
    entries = MECAB_HEADER.size + trie_size
    fields = entries + entries_size
    for *_, cost, offset, _ in MECAB_ENTRY.iter_unpack(data[entries:fields]):
        row = data[fields + offset : data.index(0, fields + offset)].decode().split(",")
        if not row[UNIDIC_INFLECTION].startswith(RARER_INFLECTIONS):
            yield cost, row[UNIDIC_SPELLING]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    output = parser.parse_args().output
    ranked = sorted(unidic_words(Path(unidic_lite.DICDIR, "sys.dic")))
    words = dict.fromkeys(word for _, word in ranked if word.isalpha())
    output.write_text("".join(f"{word}\n" for word in words), encoding="utf-8")


if __name__ == "__main__":
    main()
