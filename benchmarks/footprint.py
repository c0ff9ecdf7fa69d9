"""The section on start-up time, memory and size."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from benchmarks.contenders import Contender, time_script
from benchmarks.run import Run
from benchmarks.table import Row, Table, add_ratios


def first_call(tagger: Contender) -> str:
    return (
        f"from benchmarks.taggers.{tagger.module} import {tagger.class_name} as Tagger\n"
        f"Tagger({str(tagger.models['xpos'])!r}, 'xpos').tag(['Dogs', 'bark', '.'])"
    )


def package_megabytes(tagger: Contender) -> float:
    """With its model, and without its dependencies and its bytecode."""
    places = [tagger.models["xpos"]]
    if tagger.build:
        places.append(tagger.build / "hinshi")
    elif spec := tagger.package and find_spec(tagger.package):
        places += spec.submodule_search_locations or []
    roots = [Path(place) for place in places if place]
    files = {path.resolve() for root in roots for path in [root, *root.rglob("*")]}
    return sum(f.stat().st_size for f in files if f.is_file() and f.suffix != ".pyc") / 1e6


def footprint(run: Run) -> Iterator[Table]:
    sizes = {tagger.name: package_megabytes(tagger) for tagger in run.contenders}
    jobs = {t.name: partial(time_script, first_call(t), build=t.build) for t in run.contenders}
    jobs["import numpy"] = partial(time_script, "import numpy")
    rows: list[Row] = [
        {
            "tagger": name,
            "package and model, MB": sizes.get(name),
            "resident MB": result["megabytes"],
            "ms": 1000 * result["seconds"],
        }
        for name, result in run.medians(jobs).items()
    ]
    add_ratios(rows, "ms", rows[-1], "× numpy's time")
    yield Table("Import, load and a first call", rows)

    rows, paths = [], [run.text / "sentences.txt", run.text / "unknown.txt"]
    for tagger in filter(None, [run.hinshi, run.fast, run.baseline]):
        result = tagger.run("stream", paths=paths, tokens=run.tokens)
        rows.append(
            {"tagger": tagger.name, "tokens": result["count"], "resident MB": result["megabytes"]}
        )
    note = "The first half is text. In the second every word is new, which fills the cache."
    yield Table("Peak memory over a long stream, 1,000 sentences in each call", rows, note)
