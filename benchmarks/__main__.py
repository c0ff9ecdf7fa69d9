"""Set hinshi beside its peers in one run. Prints Markdown tables, and writes them as JSON."""

from __future__ import annotations

import argparse
import os
import platform
import re
from collections.abc import Sequence
from importlib.metadata import distributions
from pathlib import Path

from benchmarks import answers, command, footprint, formats, interfaces, raw_text, tagging
from benchmarks.data import Data
from benchmarks.run import Run
from benchmarks.table import write_json
from hinshi.errors import HinshiError

SECTIONS = {
    "accuracy": tagging.accuracy,
    "raw-text": raw_text.raw_text,
    "builds": raw_text.builds,
    "speed": tagging.speed,
    "kernels": tagging.kernels,
    "latency": tagging.latency,
    "footprint": footprint.footprint,
    "interfaces": interfaces.interfaces,
    "command": command.command,
    "answers": answers.answers,
    "scaling": command.scaling,
    "formats": formats.formats,
    "nltk": tagging.nltk,
}
PACKAGES = (
    "hinshi",
    "rustling",
    "python-crfsuite",
    "nltk",
    "fastnltk",
    "spacy",
    "numpy",
    "pyarrow",
)


def describe_machine() -> str:
    found = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = f"{found[1] if found else platform.machine()}, {len(os.sched_getaffinity(0))} cores"
    versions = [f"{name} {d.version}" for name in PACKAGES for d in distributions(name=name)]
    return f"{processor}; Python {platform.python_version()}, {', '.join(versions)}."


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with treebanks/ and unseen/")
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--work", type=Path, default=Path("work/benchmarks"), help="for the cache")
    parser.add_argument("--json", type=Path, help="default: results.json in the work folder")
    parser.add_argument("--chart", type=Path, help="draw accuracy against speed, as .svg or .png")
    parser.add_argument("--model", type=Path, help="a model other than the bundled one")
    parser.add_argument("--baseline", type=Path, help="a folder with another build of hinshi")
    parser.add_argument("--nltk-data", type=Path, help="the nltk_data folder; adds NLTK, fastnltk")
    parser.add_argument("--spacy-model", type=Path, help="en_core_web_sm's folder; adds spaCy")
    parser.add_argument("--tokens", type=int, default=1_000_000, help="all sizes follow from it")
    parser.add_argument("--rounds", type=int, default=3, help="the median is reported")
    options = parser.parse_args(argv)
    if options.model and "nltk" in options.sections:
        parser.error("nltk uses the bundled model; with --model, name other --sections")
    if options.chart and options.chart.suffix not in (".svg", ".png"):
        parser.error("the chart's name must end in .svg or .png")

    options.work.mkdir(parents=True, exist_ok=True)
    data = Data(options.data, options.work)
    models = (options.model, options.nltk_data, options.spacy_model)
    run = Run(data, *models, options.tokens, options.rounds, options.baseline)
    settings = {"machine": describe_machine(), "tokens": run.tokens, "rounds": run.rounds}
    print(settings["machine"], end="\n\n")
    tables = []
    try:
        for section in options.sections:
            for table in SECTIONS[section](run):
                print(table.markdown(), flush=True)
                tables.append(table)
                write_json(options.json or options.work / "results.json", settings, tables)
        if options.chart:
            from benchmarks.chart import draw_chart

            draw_chart(run, options.chart)
    except HinshiError as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
