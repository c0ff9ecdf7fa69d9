"""The section on `hinshi tag` with each input and each output format."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.command import BYTES_A_TOKEN, count_words, time_with_model
from benchmarks.contenders import Measurement
from benchmarks.formats_inputs import save_as
from benchmarks.run import Run
from benchmarks.table import Row, Table, add_ratios
from hinshi.streaming.options import SOURCE_FORMATS, TARGET_FORMATS

BASE = ("text", "conllu")
PAIRS = (
    *((source, "conllu") for source in SOURCE_FORMATS),
    *(("text", target) for target in TARGET_FORMATS if target != "conllu"),
    *(("csv", "csv"), ("jsonl", "jsonl"), ("parquet", "parquet"), ("xml", "vertical")),
)


def tag_file(run: Run, path: Path, target: str) -> Measurement:
    """With the least effort, so that a format's own cost shows most."""
    options = "--threads", 1, "--effort", "fast"
    return time_with_model(run, "tag", path, "--to", target, "-o", os.devnull, *options)


def read_paragraphs(run: Run, tokens: float) -> list[str]:
    with (run.text / "paragraphs.txt").open(encoding="utf-8") as file:
        lines = file.readlines(int(tokens * BYTES_A_TOKEN))
    # XML and workbooks cannot hold control characters.
    return ["".join(filter(str.isprintable, line)) for line in lines if line.strip()]


def formats(run: Run) -> Iterator[Table]:
    with TemporaryDirectory(dir=run.data.work) as name:
        folder, paragraphs = Path(name), read_paragraphs(run, run.tokens)
        paths = {format: save_as(format, paragraphs, folder) for format in SOURCE_FORMATS}
        words = count_words(paths["conllu"])
        results = run.medians(
            {f"{source} {to}": partial(tag_file, run, paths[source], to) for source, to in PAIRS}
        )
        rows: list[Row] = [
            {"from": source, "to": to, "tokens/s": words / result["seconds"]}
            for (source, to), result in zip(PAIRS, results.values(), strict=True)
        ]
        add_ratios(rows, "tokens/s", rows[PAIRS.index(BASE)], "× text to conllu")
        note = f"The same {words:,} tokens in each format, with start-up and `--effort fast`."
        yield Table("`hinshi tag` by format, on one thread", rows, note)

        rows, paragraphs = [], paragraphs[: len(paragraphs) // 2 + 1]
        for times in (1, 10):
            result = tag_file(run, save_as("csv", paragraphs * times, folder), "csv")
            rows.append({"rows": times * len(paragraphs), "resident MB": result["megabytes"]})
        add_ratios(rows, "resident MB", rows[0], "× memory")
        yield Table("Ten times the rows, from CSV to CSV", rows)
