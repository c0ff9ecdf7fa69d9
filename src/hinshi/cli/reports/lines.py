"""Formatting a report's lines, and grouping them for output."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from hinshi.io.tables.csv_rows import row_formatter

LINES_PER_WRITE = 100

format_csv_row = row_formatter()


def join_in_batches(lines: Iterable[str]) -> Iterator[str]:
    """Join a few lines at a time. Each may repeat a large record, so they are never all held."""
    rest = iter(lines)
    while text := "".join(islice(rest, LINES_PER_WRITE)):
        yield text
