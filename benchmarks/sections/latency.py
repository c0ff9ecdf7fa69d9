"""The time of a call that tags one short sentence."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from benchmarks import tasks
from benchmarks.run import Run
from benchmarks.table import ResultRow, ResultTable, speed_ratios

# Every tagger gets the same amount of text, because a cache gains from a longer one.
TEXT_FRACTION = 0.01


def measure(run: Run) -> Iterator[ResultTable]:
    inputs = {"path": run.english.sentences, "tokens": TEXT_FRACTION * run.tokens}
    jobs = {
        tagger.name: partial(tagger.time, tasks.time_short_calls, **inputs)
        for tagger in run.word_taggers("xpos")
    }
    results = run.medians(jobs)
    rows: list[ResultRow] = [
        {
            "tagger": name,
            "calls": result.count,
            "µs per call": 1e6 / result.rate,
            **speed_ratios(result, results, ["NLTK"]),
        }
        for name, result in results.items()
    ]
    yield ResultTable("latency", "One short sentence per call", rows)
