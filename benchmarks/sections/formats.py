"""The speed of `hinshi tag` with each input and output format, relative to text to CoNLL-U."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from benchmarks.file_formats import save_as
from benchmarks.run import Run
from benchmarks.table import ResultRow, ResultTable
from hinshi.streaming.options import SOURCE_FORMATS, TARGET_FORMATS


class FormatPair(NamedTuple):
    source: str
    target: str


REFERENCE = FormatPair("text", "conllu")
PAIRS = [
    *(FormatPair(source, "conllu") for source in SOURCE_FORMATS),
    *(FormatPair("text", target) for target in TARGET_FORMATS if target != "conllu"),
    # These also carry the input's other columns, or its markup, into the output.
    FormatPair("csv", "csv"),
    FormatPair("jsonl", "jsonl"),
    FormatPair("parquet", "parquet"),
    FormatPair("xml", "vertical"),
]


def measure(run: Run) -> Iterator[ResultTable]:
    paragraphs = run.paragraphs()
    paths = {format: save_as(format, paragraphs, run.scratch) for format in SOURCE_FORMATS}
    jobs = {}
    for pair in PAIRS:
        arguments = ["tag", paths[pair.source], "--to", pair.target, "-o", os.devnull]
        # At the fast effort, a format's own cost is easiest to see.
        jobs[pair] = partial(run.hinshi_fast.time_command, *arguments)
    results = run.medians(jobs)
    rows: list[ResultRow] = [
        {
            "from": pair.source,
            "to": pair.target,
            "relative speed": results[REFERENCE].seconds / result.seconds,
        }
        for pair, result in results.items()
    ]
    yield ResultTable("formats", "File formats", rows)
