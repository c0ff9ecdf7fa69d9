"""Find phrases by their tags, and print a concordance or a frequency list.

It reads what `hinshi tag` reads. A file that has tags is searched by those.

examples:
  hinshi search 'ADJ* NOUN+' book.txt --count --by lemma
  hinshi search '[lemma="be"] ADV* VBN' corpus.conllu -o passives.csv
  hinshi search '"the" []{0,2} [Number="Plur" & upos!="PROPN"]' posts.jsonl
"""

from __future__ import annotations

import argparse
import gc
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from operator import attrgetter

from hinshi.cli.input_options import add_input_arguments, print_notes, reading_of
from hinshi.cli.language_check import LanguageCheck
from hinshi.cli.options import load_tagger
from hinshi.cli.reports import FrequencyList, Report, TextConcordance
from hinshi.display.terminal import wants_color
from hinshi.errors import HinshiError
from hinshi.io.file_types import TYPE_OF_EXTENSION, extension_of, format_of
from hinshi.io.files import STANDARD_STREAM, writing
from hinshi.pattern import Pattern
from hinshi.pattern.vocabulary import (
    COLUMN_NAMES,
    STANDARD,
    Vocabulary,
    vocabulary_of,
    with_analyses,
)
from hinshi.streaming import run as streaming
from hinshi.streaming.inputs import Input, list_inputs
from hinshi.streaming.options import Notes
from hinshi.streaming.outputs import check_output
from hinshi.streaming.readers import Reader
from hinshi.streaming.writers.tokens import Batch, TokenWriter
from hinshi.tagger import Tagger
from hinshi.tokens import TAGSETS

COUNTED_FIELDS = ("form", "lower", "lemma", *TAGSETS)
MAX_CONTEXT = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("pattern", metavar="PATTERN", help="in CQL, such as 'ADJ* NOUN+'")
    add_input_arguments(parser)
    add("-o", "--output", metavar="OUT", default=STANDARD_STREAM, help="default: standard output")
    add("--to", type=str.lower, choices=("text", "csv"), help="default: by the output's extension")
    add("--count", action="store_true", help="print a frequency list")
    add(
        "--by",
        metavar="FIELDS",
        type=_counted_fields,
        default=[],
        help=f"what is counted: one or more of {','.join(COUNTED_FIELDS)} (default: form)",
    )
    add("--context", metavar="N", type=int, default=6, help="words on each side (default: 6)")
    add("--force", action="store_true", help="replace OUT if it exists")


def _counted_fields(text: str) -> list[str]:
    fields = [field.strip() for field in text.lower().split(",")]
    if not set(fields) <= set(COUNTED_FIELDS):
        expected = f"one or more of {', '.join(COUNTED_FIELDS)}, as in lemma,upos"
        raise argparse.ArgumentTypeError(f"expected {expected}, not {text!r}")
    return list(dict.fromkeys(fields))


def run(arguments: argparse.Namespace) -> None:
    if not 0 <= arguments.context <= MAX_CONTEXT:
        raise HinshiError(f"--context must be from 0 to {MAX_CONTEXT}")
    pattern = Pattern(arguments.pattern, check=False)  # A file may bring tags of its own.
    reading = reading_of(arguments)._replace(keeps_tags=True)
    notes = Notes()
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)  # Tokens form no cycles, and the collector would walk them in vain.
    try:
        inputs = list_inputs(arguments.files, reading, notes, arguments.output)
        report = _report(pattern, arguments, inputs)
        check_output(arguments.output, inputs, arguments.force)
        tagger = load_tagger(arguments, arguments.lexicon)
        check = _TagCheck(pattern, tagger, arguments.by)

        def search(batch: Batch) -> Iterable[str]:
            check.add(batch)
            return report.add(batch)

        def conclude() -> Iterable[str]:
            check.finish()
            return report.finish()

        writer = TokenWriter(tagger, reading, search, conclude)
        plan = [(inputs, partial(writing, arguments.output))]
        streaming.run(Reader(tagger, reading, notes), writer, plan, LanguageCheck(tagger))
    finally:
        gc.set_threshold(*thresholds)
        print_notes(notes)


def _report(pattern: Pattern, arguments: argparse.Namespace, inputs: Sequence[Input]) -> Report:
    as_csv = _is_csv(arguments.output, arguments.to)
    if arguments.count or arguments.by:
        return FrequencyList(pattern, arguments.by or ["form"], as_csv)
    if as_csv:
        from hinshi.cli.csv_concordance import CsvConcordance  # Its imports take a while.

        return CsvConcordance(pattern, arguments.context)
    colour = arguments.output == STANDARD_STREAM and sys.stdout.isatty() and wants_color()
    return TextConcordance(pattern, arguments.context, [input.name for input in inputs], colour)


def _is_csv(output: str, asked: str | None) -> bool:
    named = format_of(output)
    if not asked and (
        named not in (None, "text", "csv") or extension_of(output) in TYPE_OF_EXTENSION
    ):
        raise HinshiError(
            f"{output}: search writes text or CSV; change the extension, or pass --to"
        )
    return (asked or named) == "csv"


class _TagCheck:
    """Checks the pattern against the model at once, and against the files' own tags at the end."""

    def __init__(self, pattern: Pattern, tagger: Tagger, counted: Sequence[str]) -> None:
        self._pattern = pattern
        self._tagger = tagger
        self._counted = counted
        self._analyses: set[tuple[str | None, ...]] = set()
        self._columns_of_file: dict[str, set[str]] = {}
        self._is_model_checked = False

    def add(self, batch: Batch) -> None:
        if batch.has_own_tags:
            tokens = list(chain.from_iterable(batch.sentences))
            self._analyses.update(map(attrgetter(*TAGSETS), tokens))
            columns = self._columns_of_file.setdefault(batch.source, {"form"})
            for name in COLUMN_NAMES.keys() - columns:
                if set(map(attrgetter(name), tokens)) - {None, "_"}:
                    columns.add(name)
        elif batch.sentences and not self._is_model_checked:
            self._check(vocabulary_of(self._tagger), "the model")
            self._is_model_checked = True

    def finish(self) -> None:
        file_with = {frozenset(columns): name for name, columns in self._columns_of_file.items()}
        for columns, name in file_with.items():
            self._check(with_analyses(STANDARD, self._analyses, columns), name)
        if not file_with:
            self._check(vocabulary_of(self._tagger), "the model")

    def _check(self, vocabulary: Vocabulary, owner: str) -> None:
        self._pattern.check_tags(vocabulary, owner)
        for field in self._counted:
            if field in COLUMN_NAMES and field not in vocabulary:
                raise HinshiError(f"{owner} has no {COLUMN_NAMES[field]} to count by")
