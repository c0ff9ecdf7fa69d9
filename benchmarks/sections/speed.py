"""Speed of XPOS tagging on lists of English words, in one large call."""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks.run import Run
from benchmarks.table import ResultRow, ResultTable, speed_ratios

REFERENCES = ("rustling HMM", "dictionary", "baseline")


def measure(run: Run) -> Iterator[ResultTable]:
    results = run.time_batches(run.word_taggers("xpos"))
    rows: list[ResultRow] = [
        {
            "tagger": name,
            "tokens": result.count,
            "tokens/s": result.rate,
            **speed_ratios(result, results, REFERENCES),
        }
        for name, result in results.items()
    ]
    yield ResultTable("speed", "Speed on lists of words", rows)
