"""Find phrases by their tags, and print a concordance or a frequency list.

This reads the same inputs as `hinshi tag`. A file that already has tags is searched by those tags.

examples:
  hinshi search 'ADJ* NOUN+' book.txt --count --by lemma
  hinshi search '[lemma="be"] ADV* VBN' corpus.conllu -o passives.csv
  hinshi search '"the" []{0,2} [Number="Plur" & upos!="PROPN"]' posts.jsonl
"""

from __future__ import annotations

import argparse
import gc
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from operator import attrgetter

from hinshi.cli.input_options import add_input_arguments, get_read_options, printing_notes
from hinshi.cli.language_check import LanguageCheck
from hinshi.cli.options import load_tagger
from hinshi.cli.reports.concordance import TextConcordance
from hinshi.cli.reports.frequency_list import FrequencyList
from hinshi.display.terminal import wants_color
from hinshi.errors import HinshiError
from hinshi.io.file_types import UNSUPPORTED_EXTENSIONS, extension_of, format_of
from hinshi.io.files import STANDARD_STREAM, writing
from hinshi.pattern import Pattern
from hinshi.pattern.vocabulary import (
    COLUMN_NAMES,
    STANDARD,
    Vocabulary,
    vocabulary_of,
    with_analyses,
)
from hinshi.streaming.inputs import Input, list_inputs
from hinshi.streaming.outputs import check_output
from hinshi.streaming.readers import InputReader
from hinshi.streaming.run import Destination, tag_inputs
from hinshi.streaming.writers.tokens import TokenBatch, TokenReport, TokenWriter
from hinshi.tagger import Tagger
from hinshi.tokens import TAGSETS

COUNTABLE_FIELDS = ("form", "lower", "lemma", *TAGSETS)
MAX_CONTEXT = 1000
GC_THRESHOLD = 200_000  # The number of new objects between garbage collections.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pattern", metavar="PATTERN", help="a CQL pattern, such as 'ADJ* NOUN+'")
    add_input_arguments(parser)
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        default=STANDARD_STREAM,
        help="the output file (default: standard output)",
    )
    parser.add_argument(
        "--to",
        type=str.lower,
        choices=("text", "csv"),
        help="the output format (default: from the extension of OUT, or text)",
    )
    parser.add_argument(
        "--count", action="store_true", help="print a frequency list instead of a concordance"
    )
    parser.add_argument(
        "--by",
        metavar="FIELDS",
        type=_field_list,
        default=[],
        help=f"what to count: one or more of {','.join(COUNTABLE_FIELDS)} (default: form)",
    )
    parser.add_argument(
        "--context",
        metavar="N",
        type=int,
        default=6,
        help="the number of words to show on each side of a match (default: 6)",
    )
    parser.add_argument("--force", action="store_true", help="replace OUT even if it has content")


def _field_list(text: str) -> list[str]:
    fields = [field.strip() for field in text.lower().split(",")]
    if any(field not in COUNTABLE_FIELDS for field in fields):
        expected = f"one or more of {', '.join(COUNTABLE_FIELDS)}, as in lemma,upos"
        raise argparse.ArgumentTypeError(f"expected {expected}, not {text!r}")
    return list(dict.fromkeys(fields))


def run(arguments: argparse.Namespace) -> None:
    if not 0 <= arguments.context <= MAX_CONTEXT:
        raise HinshiError(f"--context must be from 0 to {MAX_CONTEXT}")
    # The pattern's tags are checked later, because a file may have a tag set of its own.
    pattern = Pattern(arguments.pattern, check=False)
    read_options = get_read_options(arguments)._replace(keep_tags=True)
    with printing_notes() as notes, _infrequent_garbage_collection():
        inputs = list_inputs(arguments.files, read_options, notes, arguments.output)
        report = _make_report(pattern, arguments, inputs)
        check_output(arguments.output, inputs, arguments.force)
        tagger = load_tagger(arguments, arguments.lexicon)

        reader = InputReader(tagger, read_options, notes)
        checked_report = _CheckedReport(report, pattern, tagger, counted_fields=arguments.by)
        writer = TokenWriter(tagger, checked_report, read_options.sentence_per_line)
        destination = Destination(inputs, partial(writing, arguments.output))
        tag_inputs(reader, writer, [destination], LanguageCheck(tagger).inspect)


@contextmanager
def _infrequent_garbage_collection() -> Iterator[None]:
    """Searching makes many tokens but no cycles, so frequent collections only waste time."""
    old_thresholds = gc.get_threshold()
    gc.set_threshold(GC_THRESHOLD)
    try:
        yield
    finally:
        gc.set_threshold(*old_thresholds)


def _make_report(
    pattern: Pattern, arguments: argparse.Namespace, inputs: Sequence[Input]
) -> TokenReport:
    as_csv = (arguments.to or _output_format(arguments.output)) == "csv"
    if arguments.count or arguments.by:
        return FrequencyList(pattern, arguments.by or ["form"], as_csv)
    if as_csv:
        from hinshi.cli.reports.csv_concordance import CsvConcordance  # It is slow to import.

        return CsvConcordance(pattern, arguments.context)
    color = arguments.output == STANDARD_STREAM and sys.stdout.isatty() and wants_color()
    return TextConcordance(pattern, arguments.context, [input.name for input in inputs], color)


def _output_format(output: str) -> str:
    format = format_of(output)
    if format not in (None, "text", "csv") or extension_of(output) in UNSUPPORTED_EXTENSIONS:
        advice = "change the extension, or pass --to"
        raise HinshiError(f"{output}: search writes text or CSV; {advice}")
    return format or "text"


class _CheckedReport:
    """Wraps a report, and raises an error if the search uses a tag or column that is not there.

    The model is checked as soon as it is used. A file's own tags are only all known at the end.
    """

    def __init__(
        self, report: TokenReport, pattern: Pattern, tagger: Tagger, counted_fields: Sequence[str]
    ) -> None:
        self._report = report
        self._pattern = pattern
        self._tagger = tagger
        self._counted_fields = counted_fields
        self._is_model_checked = False
        # What the files with their own tags contain.
        self._analyses: set[tuple[str | None, ...]] = set()
        self._columns_by_file: dict[str, set[str]] = {}

    def add(self, batch: TokenBatch) -> Iterable[str]:
        if batch.has_own_tags:
            self._collect_own_tags(batch)
        elif batch.sentences and not self._is_model_checked:
            self._check(vocabulary_of(self._tagger), "the model")
            self._is_model_checked = True
        return self._report.add(batch)

    def finish(self) -> Iterable[str]:
        # One file stands for all those with the same columns.
        files = {frozenset(columns): name for name, columns in self._columns_by_file.items()}
        for columns, name in files.items():
            self._check(with_analyses(STANDARD, self._analyses, columns), name)
        if not files:
            self._check(vocabulary_of(self._tagger), "the model")
        return self._report.finish()

    def _collect_own_tags(self, batch: TokenBatch) -> None:
        tokens = list(chain.from_iterable(batch.sentences))
        self._analyses.update(map(attrgetter(*TAGSETS), tokens))
        columns = self._columns_by_file.setdefault(batch.source, {"form"})
        for name in COLUMN_NAMES.keys() - columns:
            values = set(map(attrgetter(name), tokens))
            if values - {None, "_"}:
                columns.add(name)

    def _check(self, vocabulary: Vocabulary, owner: str) -> None:
        self._pattern.check_tags(vocabulary, owner)
        for field in self._counted_fields:
            if field in COLUMN_NAMES and field not in vocabulary:
                raise HinshiError(f"{owner} has no {COLUMN_NAMES[field]} to count by")
