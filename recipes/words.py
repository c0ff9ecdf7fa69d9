"""A rough cut of raw text into words, for the steps that come before there is any model."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from hinshi.errors import InputError
from hinshi.files import read_lines

WORD = re.compile(
    r"""
    \d+(?:[.,:]\d+)+              # 1,000.50 and 10:05
    | \w+(?=n['’]t\b) | n['’]t\b  # do n't
    | ['’](?:s|m|d|re|ve|ll)\b
    | (?:[a-z]\.){2,}             # u.s.
    | \w+
    | \.{2,} | -{2,} | [!?]+ | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)


def text_files(folder: Path) -> list[Path]:
    files = sorted([*folder.glob("*.txt"), *folder.glob("*.txt.*")])
    if not files:
        raise InputError(folder, None, "expected a folder of .txt files, and found none")
    return files


def lines_of_words(folder: Path) -> Iterator[list[str]]:
    for path in text_files(folder):
        yield from filter(None, map(WORD.findall, read_lines(path)))
