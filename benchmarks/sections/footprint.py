"""Size on disk, start-up time and memory."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from benchmarks import tasks
from benchmarks.contenders import Contender
from benchmarks.run import Run
from benchmarks.table import ResultRow, ResultTable
from benchmarks.timing import time_in_new_process

NUMPY = "`import numpy`"  # a familiar cost to compare with


def measure(run: Run) -> Iterator[ResultTable]:
    yield start_up_table(run)
    yield stream_table(run)


def start_up_table(run: Run) -> ResultTable:
    taggers = run.word_taggers("xpos")
    sizes = {tagger.name: megabytes_on_disk(tagger) for tagger in taggers}
    jobs = {tagger.name: partial(tagger.time, tasks.time_start_up) for tagger in taggers}
    jobs[NUMPY] = partial(time_in_new_process, tasks.time_import, module="numpy")
    results = run.medians(jobs)
    rows: list[ResultRow] = [
        {
            "tagger": name,
            "on disk, MB": sizes.get(name),
            "in memory, MB": result.megabytes,
            "start-up, ms": 1000 * result.seconds,
            "× NumPy's time": result.seconds / results[NUMPY].seconds,
        }
        for name, result in results.items()
    ]
    decimals = {"on disk, MB": 1, "in memory, MB": 0}
    return ResultTable("start-up", "Import, load and a first call", rows, decimals=decimals)


def stream_table(run: Run) -> ResultTable:
    """Measure peak memory on real text followed by random words, which fill hinshi's cache."""
    paths = [run.english.sentences, run.english.random_words]
    rows: list[ResultRow] = []
    for build in run.builds:
        tagger = build.with_options(tagset="xpos")
        result = tagger.time(tasks.time_stream, paths=paths, tokens=run.tokens)
        rows.append({"tagger": build.name, "tokens": result.count, "peak MB": result.megabytes})
    return ResultTable("stream", "Peak memory over a long stream", rows, decimals={"peak MB": 0})


def megabytes_on_disk(tagger: Contender) -> float:
    """Return the size of a tagger's package and model, without dependencies or bytecode."""
    roots = []
    if model := tagger.options.get("model"):
        roots.append(Path(model))
    if tagger.build:
        roots.append(tagger.build / "hinshi")
    elif tagger.package:
        roots += map(Path, find_spec(tagger.package).submodule_search_locations)

    paths = set()  # A model may lie inside its package, and must count only once.
    for root in roots:
        paths.update(path.resolve() for path in [root, *root.rglob("*")])
    files = [path for path in paths if path.is_file() and path.suffix != ".pyc"]
    return sum(file.stat().st_size for file in files) / 1e6
