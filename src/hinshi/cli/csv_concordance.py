"""The concordance of `hinshi search` as CSV."""

from __future__ import annotations

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile

from hinshi.cli.reports import CONCORDANCE_HEADER, concordance_lines, csv_row, describe, in_pieces
from hinshi.io.tables.cells import guarded
from hinshi.pattern import Pattern
from hinshi.streaming.writers.tokens import Batch

MAX_BYTES_IN_MEMORY = 1 << 20


class CsvConcordance:
    """Any input may bring new fields, so the rows wait in a temporary file for their header."""

    def __init__(self, pattern: Pattern, context: int) -> None:
        self._pattern = pattern
        self._context = context
        self._sentences_read = Counter[str]()
        self._columns: dict[str, None] = {}
        self._waiting = SpooledTemporaryFile(MAX_BYTES_IN_MEMORY)  # noqa: SIM115
        self._batch_count = 0

    def add(self, batch: Batch) -> Iterable[str]:
        name = guarded(batch.source)
        first_number = self._sentences_read[batch.source] + 1
        self._sentences_read[batch.source] += len(batch.sentences)
        groups: list[tuple[dict[str, str], list[str]]] = [({}, [])]
        origin = None
        for index, *cells in concordance_lines(self._pattern, batch.sentences, self._context):
            if batch.origins and batch.origins[index] is not origin:
                origin = batch.origins[index]
                groups.append((describe(origin), []))
                self._columns |= dict.fromkeys(groups[-1][0])
            groups[-1][1].append(csv_row((name, first_number + index, *map(guarded, cells))))
        pickle.dump(groups, self._waiting)
        self._batch_count += 1
        return ()

    def finish(self) -> Iterator[str]:
        yield csv_row([*CONCORDANCE_HEADER, *map(guarded, self._columns)])
        with self._waiting as waiting:
            waiting.seek(0)
            for _ in range(self._batch_count):
                yield from in_pieces(self._completed(pickle.load(waiting)))

    def _completed(self, groups: list[tuple[dict[str, str], list[str]]]) -> Iterator[str]:
        for fields, rows in groups:
            if not self._columns:
                yield from rows
                continue
            ending = csv_row(["", *(guarded(fields.get(name, "")) for name in self._columns)])
            yield from (row.removesuffix("\r\n") + ending for row in rows)
