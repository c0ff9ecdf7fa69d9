"""Speed of XPOS tagging on lists of English words, in one large call."""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks.run import Run
from benchmarks.table import ResultTable, speed_rows

REFERENCES = ("rustling HMM", "dictionary", "baseline")


def measure(run: Run) -> Iterator[ResultTable]:
    results = run.time_batches(run.word_taggers("xpos"))
    rows = speed_rows(results, REFERENCES)
    yield ResultTable("speed", "Speed on lists of words", rows)
