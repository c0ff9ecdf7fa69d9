"""Reporting the matches of `hinshi search` as a concordance in CSV."""

from __future__ import annotations

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile

from hinshi.cli.reports.concordance import CONCORDANCE_HEADER, concordance_lines, origin_columns
from hinshi.cli.reports.lines import format_csv_row, join_in_batches
from hinshi.io.tables.csv_rows import ROW_END
from hinshi.io.tables.formulas import escape_formula
from hinshi.pattern import Pattern
from hinshi.streaming.writers.tokens import TokenBatch

MAX_BYTES_IN_MEMORY = 1 << 20

# The fields of a record or document, and the rows of its matches. The fields are appended later.
RowGroup = tuple[dict[str, str], list[str]]


class CsvConcordance:
    """A row for each match, which ends with the fields of its record or document.

    Any input may bring new fields, so the rows wait in a temporary file until the header is known.
    """

    def __init__(self, pattern: Pattern, context: int) -> None:
        self._pattern = pattern
        self._context = context
        self._sentence_counts = Counter[str]()  # The sentences read so far, for each input.
        self._field_names: dict[str, None] = {}  # This is an ordered set.
        self._spool = SpooledTemporaryFile(MAX_BYTES_IN_MEMORY)  # noqa: SIM115
        self._batch_count = 0

    def add(self, batch: TokenBatch) -> Iterable[str]:
        file_name = escape_formula(batch.source)
        first_number = self._sentence_counts[batch.source] + 1
        self._sentence_counts[batch.source] += len(batch.sentences)

        rows: list[str] = []
        groups: list[RowGroup] = [({}, rows)]
        origin = None
        for index, *texts in concordance_lines(self._pattern, batch.sentences, self._context):
            if batch.origins and batch.origins[index] is not origin:
                origin = batch.origins[index]
                fields = origin_columns(origin)
                self._field_names |= dict.fromkeys(fields)
                rows = []
                groups.append((fields, rows))
            cells = (file_name, first_number + index, *map(escape_formula, texts))
            rows.append(format_csv_row(cells))
        pickle.dump(groups, self._spool)
        self._batch_count += 1
        return ()

    def finish(self) -> Iterator[str]:
        yield format_csv_row([*CONCORDANCE_HEADER, *map(escape_formula, self._field_names)])
        with self._spool as spool:
            spool.seek(0)
            for _ in range(self._batch_count):
                yield from join_in_batches(self._append_fields(pickle.load(spool)))

    def _append_fields(self, groups: list[RowGroup]) -> Iterator[str]:
        for fields, rows in groups:
            if not self._field_names:
                yield from rows
                continue
            cells = [escape_formula(fields.get(name, "")) for name in self._field_names]
            ending = format_csv_row(["", *cells])  # The empty cell puts a comma first.
            for row in rows:
                yield row.removesuffix(ROW_END) + ending
