"""The options that say what to tag and how to read it, for `tag` and `search`."""

from __future__ import annotations

import argparse
import os
import sys

from hinshi.cli.options import add_format_arguments, add_model_arguments
from hinshi.display.terminal import printable
from hinshi.errors import HinshiError
from hinshi.io.files import STANDARD_STREAM
from hinshi.streaming.options import SOURCE_FORMATS, Notes, Reading

MAX_THREADS = 256


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="or a folder (default: standard input)")
    add_format_arguments(parser, SOURCE_FORMATS)
    add("--field", metavar="NAME", help="the column or field of a table to tag (default: text)")
    add("--sentence-per-line", action="store_true", help="make each line of text one sentence")
    add_model_arguments(parser)
    add("--lexicon", metavar="FILE", help="on each line a word, its tags and perhaps its lemma")
    add("--threads", metavar="N", type=_thread_count, help="default: one for each core")


def reading_of(arguments: argparse.Namespace) -> Reading:
    if STANDARD_STREAM in (arguments.files or [STANDARD_STREAM]) and sys.stdin is None:
        raise HinshiError("standard input is closed; name a file to tag")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return Reading(
        format=arguments.format,
        encoding=arguments.encoding,
        field=arguments.field,
        sentence_per_line=arguments.sentence_per_line,
        threads=min(arguments.threads or cores or 1, MAX_THREADS),
    )


def print_notes(notes: Notes) -> None:
    for note, count in sorted(notes.items()):
        ending = f": {count:,}" if count else ""
        print(f"hinshi: {printable(note)}{ending}", file=sys.stderr)


def _thread_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)
