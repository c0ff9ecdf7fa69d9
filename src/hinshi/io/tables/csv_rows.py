"""Formatting single rows of CSV as strings."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterable
from types import SimpleNamespace

ROW_END = "\r\n"


def row_formatter(delimiter: str = ",") -> Callable[[Iterable[object]], str]:
    """Return a function that quotes and joins a row's cells, and ends it with `ROW_END`."""
    # `writerow` returns whatever its file's `write` returns, and `str` returns the row itself.
    echoing_file = SimpleNamespace(write=str)
    return csv.writer(echoing_file, delimiter=delimiter, lineterminator=ROW_END).writerow
