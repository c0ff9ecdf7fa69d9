"""A rough cut of raw text into words, for the steps that come before there is any model."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from hinshi.errors import InputError
from hinshi.io.files import read_lines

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

# The benchmarks time the models on these, so nothing may learn from them.
UNSEEN_TEXTS = ("mixed-flores", "news-ntrex")


def text_files(*paths: Path) -> list[Path]:
    """A folder stands for its .txt files."""
    files = []
    for path in paths:
        found = sorted([*path.glob("*.txt"), *path.glob("*.txt.*")]) if path.is_dir() else [path]
        if not found:
            raise InputError(path, None, "expected a folder of .txt files, and found none")
        files += found
    return files


def lines_of_words(*paths: Path) -> Iterator[list[str]]:
    for path in text_files(*paths):
        yield from filter(None, map(WORD.findall, read_lines(path)))
