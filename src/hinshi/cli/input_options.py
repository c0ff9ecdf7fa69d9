"""The options that say what to tag and how to read it, which `tag` and `search` share."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from hinshi.cli.options import add_format_arguments, add_model_arguments
from hinshi.display.terminal import printable
from hinshi.errors import HinshiError
from hinshi.io.files import STANDARD_STREAM
from hinshi.streaming.notes import Notes
from hinshi.streaming.options import SOURCE_FORMATS, ReadOptions

MAX_THREADS = 256


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="the files or folders to read (default: standard input)",
    )
    add_format_arguments(parser, SOURCE_FORMATS)
    parser.add_argument(
        "--field", metavar="NAME", help="the column or JSON field to tag (default: text)"
    )
    parser.add_argument(
        "--sentence-per-line",
        action="store_true",
        help="treat each line of raw text as one sentence",
    )
    add_model_arguments(parser)
    parser.add_argument(
        "--lexicon",
        metavar="FILE",
        help="a list of your own words, each with its allowed tags and perhaps its lemma",
    )
    parser.add_argument(
        "--threads",
        metavar="N",
        type=_thread_count,
        help="the number of worker threads (default: one for each core)",
    )


def get_read_options(arguments: argparse.Namespace) -> ReadOptions:
    """Return the options of `add_input_arguments` that the readers need."""
    reads_stdin = not arguments.files or STANDARD_STREAM in arguments.files
    if reads_stdin and sys.stdin is None:
        raise HinshiError("standard input is closed; name a file to tag")
    return ReadOptions(
        format=arguments.format,
        encoding=arguments.encoding,
        field=arguments.field,
        sentence_per_line=arguments.sentence_per_line,
        threads=min(arguments.threads or _available_cores(), MAX_THREADS),
    )


@contextmanager
def printing_notes() -> Iterator[Notes]:
    """Collect notes, and print them to standard error at the end, even after an error."""
    notes = Notes()
    try:
        yield notes
    finally:
        for line in notes.lines():
            print(f"hinshi: {printable(line)}", file=sys.stderr)


def _available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _thread_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)
