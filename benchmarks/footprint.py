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
        f"from benchmarks.taggers.{tagger.module} import Tagger\n"
        f"Tagger({str(tagger.models['xpos'])!r}, 'xpos').tag(['Dogs', 'bark', '.'])"
    )


def package_megabytes(package: str | None, model: Path | str = "") -> float:
    """Without its dependencies and its bytecode."""
    spec = find_spec(package) if package else None
    places = [*(spec.submodule_search_locations or []), model] if spec else [model]
    roots = [Path(place) for place in places if place]
    files = {path.resolve() for root in roots for path in [root, *root.rglob("*")]}
    return sum(f.stat().st_size for f in files if f.is_file() and f.suffix != ".pyc") / 1e6


def footprint(run: Run) -> Iterator[Table]:
    code = {tagger.name: first_call(tagger) for tagger in run.contenders}
    sizes = {t.name: package_megabytes(t.package, t.models["xpos"]) for t in run.contenders}
    code["import numpy"] = "import numpy"
    jobs = {name: partial(time_script, lines) for name, lines in code.items()}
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

    result = run.hinshi.run("stream", path=run.text / "sentences.txt", tokens=10 * run.tokens)
    row: Row = {"tagger": "hinshi", "tokens": result["count"], "resident MB": result["megabytes"]}
    yield Table("Peak memory over a long stream, 1,000 sentences in each call", [row])
