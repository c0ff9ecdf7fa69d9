"""Find text files and tokenize them roughly, for the steps that come before there is a model."""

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
    | ['’](?:s|m|d|re|ve|ll)\b    # other clitics
    | (?:[a-z]\.){2,}             # u.s.
    | \w+
    | \.{2,} | -{2,} | [!?]+      # runs of marks
    | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)

# The benchmarks time the models on the files whose names start so. No model may learn from them.
UNSEEN_TEXTS = ("mixed-flores", "news-ntrex")


def text_files(*paths: Path) -> list[Path]:
    """Return the given files, with each folder replaced by its .txt files, compressed or not."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        found = sorted([*path.glob("*.txt"), *path.glob("*.txt.*")])
        if not found:
            raise InputError(path, None, "expected a folder of .txt files, and found none")
        files += found
    return files


def lines_of_words(*paths: Path) -> Iterator[list[str]]:
    """Yield the words of each line of some files or folders. Blank lines are skipped."""
    for path in text_files(*paths):
        for line in read_lines(path):
            words = WORD.findall(line)
            if words:
                yield words
