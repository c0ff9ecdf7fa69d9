"""Measure hinshi beside its peers. Results are printed as Markdown tables and saved as JSON."""

from __future__ import annotations

import argparse
import importlib
import os
import platform
import re
import sys
from collections.abc import Sequence
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.options import parse_options
from benchmarks.run import Run
from benchmarks.table import ResultTable, replace_marked_text, write_json
from hinshi.errors import HinshiError

# The packages whose versions are reported with the results.
REPORTED_PACKAGES = (
    "hinshi",
    "rustling",
    "python-crfsuite",
    "nltk",
    "fastnltk",
    "textblob",
    "spacy",
    "fugashi",
    "rjieba",
    "ufal.udpipe",
    "numpy",
    "pyarrow",
    "pyspark",
    "torch",
)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the chosen sections, and return 1 if any of them could not be run."""
    options = parse_options(argv)
    options.work.mkdir(parents=True, exist_ok=True)
    machine = describe_machine()
    print(machine, end="\n\n")

    tables: list[ResultTable] = []
    status = 0
    for section in options.sections:
        try:
            new_tables = run_section(section, options)
        except (HinshiError, OSError) as error:
            print(f"The section {section} was not run: {error}", file=sys.stderr)
            status = 1
            continue
        for table in new_tables:
            print(f"### {table.title}\n\n{table.to_markdown()}\n", flush=True)
        # Save after each section, so that an interrupted run keeps what it has measured.
        tables += new_tables
        settings = {"machine": machine, "tokens": options.tokens, "rounds": options.rounds}
        write_json(options.json, settings, tables)
        for page in options.update:
            update_page(page, new_tables, machine)

    tables_by_name = {table.name: table for table in tables}
    if options.chart and {"accuracy", "speed"} <= tables_by_name.keys():
        from benchmarks.chart import draw_chart

        draw_chart(tables_by_name["accuracy"], tables_by_name["speed"], options.chart)
    return status


def run_section(name: str, options: argparse.Namespace) -> list[ResultTable]:
    """Import a section only now, so that it needs no library but its own, and run it."""
    try:
        module = importlib.import_module(f"benchmarks.sections.{name.replace('-', '_')}")
        with TemporaryDirectory(dir=options.work) as scratch:
            return list(module.measure(Run(options, Path(scratch))))
    except ModuleNotFoundError as error:
        raise HinshiError(
            f"{error.name} is not installed; run: pip install '.[benchmark]'"
        ) from None


def update_page(page: Path, tables: Sequence[ResultTable], machine: str) -> None:
    """Write the tables, and the description of the machine, between their markers in a page."""
    texts = {table.name: table.to_markdown() for table in tables}
    texts["machine"] = machine
    replace_marked_text(page, texts)


def describe_machine() -> str:
    """Return a sentence that names the processor and the versions of the libraries."""
    match = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = match[1] if match else platform.machine()
    cores = len(os.sched_getaffinity(0))
    versions = [f"Python {platform.python_version()}"]
    for name in REPORTED_PACKAGES:
        if installed := next(iter(distributions(name=name)), None):
            versions.append(f"{name} {installed.version}")
    return f"Measured on {processor} ({cores} cores), with {', '.join(versions)}."


if __name__ == "__main__":
    sys.exit(main())
