"""How the time and memory of `hinshi tag` grow with the size of its input."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from benchmarks.data import write_lines
from benchmarks.file_formats import save_as
from benchmarks.run import Run
from benchmarks.table import ResultRow, ResultTable

GROWTH = 10


def save_lines(paragraphs: list[str], folder: Path) -> Path:
    return write_lines(folder / "lines.txt", paragraphs)


def save_one_line(paragraphs: list[str], folder: Path) -> Path:
    return write_lines(folder / "one-line.txt", [" ".join(paragraphs)])


def save_csv(paragraphs: list[str], folder: Path) -> Path:
    return save_as("csv", paragraphs, folder)


INPUTS = {
    "text, one paragraph per line": save_lines,
    "text, all on one line": save_one_line,
    "CSV, one paragraph per row": save_csv,
}


def measure(run: Run) -> Iterator[ResultTable]:
    paragraphs = run.paragraphs()
    rows: list[ResultRow] = []
    for name, save in INPUTS.items():
        first_seconds = None
        for copies in (1, GROWTH):
            path = save(paragraphs * copies, run.scratch)
            target = "csv" if path.suffix == ".csv" else "conllu"
            result = run.hinshi_fast.time_command("tag", path, "--to", target, "-o", os.devnull)
            if first_seconds is None:
                first_seconds = result.seconds
            rows.append(
                {
                    "input": name,
                    "file, MB": path.stat().st_size / 1e6,
                    "relative time": result.seconds / first_seconds,
                    "peak MB": result.megabytes,
                }
            )
    yield ResultTable("scaling", "Larger files", rows, decimals={"peak MB": 0})
