"""How many words per second each preset's network trains on, with one thread."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from benchmarks.child import Stopwatch
from benchmarks.run import Run
from benchmarks.table import ResultRow, ResultTable
from benchmarks.timing import time_in_new_process
from hinshi.formats import read_tagged

PRESETS = ("default", "distilled")
TEXT_FRACTION = 0.1
DEV_SENTENCES = 10  # Scoring them is part of an epoch, so they are few.


class StopTraining(Exception):
    """Ends training once an epoch has been timed."""


def measure(run: Run) -> Iterator[ResultTable]:
    inputs = {"treebank": run.data.treebank("en_ewt", "train"), "words": TEXT_FRACTION * run.tokens}
    jobs = {
        preset: partial(time_in_new_process, time_epoch, preset=preset, **inputs)
        for preset in PRESETS
    }
    rows: list[ResultRow] = [
        {"preset": f"`{preset}`", "words per epoch": result.count, "words/s": result.rate}
        for preset, result in run.medians(jobs).items()
    ]
    yield ResultTable("training", "Training speed", rows)


def time_epoch(preset: str, treebank: str, words: float) -> dict[str, float]:
    """Time the second epoch, which has none of the set-up. This runs in a new process."""
    from hinshi.training import train

    sentences = list(read_tagged(treebank))
    dev_set = sentences[:DEV_SENTENCES]
    training_set = []
    count = 0
    for sentence in sentences[DEV_SENTENCES:]:
        training_set.append(sentence)
        count += len(sentence.forms)
        if count >= words:
            break

    stopwatch = Stopwatch(pause_gc=False)

    def on_epoch(epoch: int, dev_accuracy: dict[str, float]) -> None:
        if epoch == 1:
            stopwatch.start()
        else:
            stopwatch.stop()
            raise StopTraining

    with suppress(StopTraining):
        train(
            training_set, dev=dev_set, preset=preset, raw_text=False, report=None, on_epoch=on_epoch
        )
    return stopwatch.report(count)
