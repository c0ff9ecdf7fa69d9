"""Sections on `hinshi tag`, from a text file to a CoNLL-U file."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.contenders import Measurement, time_command
from benchmarks.run import Run, rate
from benchmarks.table import Row, Table, add_ratios

WORD_LINE = re.compile(rb"\d+\t")
BYTES_A_TOKEN = 5  # Roughly. It only sets the sizes of the files.


def tag_file(run: Run, text: Path, output: Path | str, threads: int = 1) -> Measurement:
    options = ["--from", "text", "--to", "conllu", "-o", output, "--threads", threads]
    options += ["--model", run.model] if run.model else []
    return time_command("tag", text, *options)


def write_text(run: Run, path: Path, tokens: float, line_end: bytes = b"\n") -> Path:
    with (run.text / "paragraphs.txt").open("rb") as file:
        lines = file.readlines(int(tokens * BYTES_A_TOKEN))
    path.write_bytes(b"".join(lines).replace(b"\n", line_end))
    return path


def command(run: Run) -> Iterator[Table]:
    with TemporaryDirectory(dir=run.data.work) as name:
        folder = Path(name)
        text, output = write_text(run, folder / "text", 3 * run.tokens), folder / "tagged"
        ours = {"hinshi tag, 1 thread": 1, "hinshi tag, 2 threads": 2}
        jobs: dict[str, Callable[[], Measurement]]
        jobs = {name: partial(tag_file, run, text, output, count) for name, count in ours.items()}
        if spacy := run.peers.get("spacy"):
            start = write_text(run, folder / "start", spacy.share * run.tokens)
            job = replace(spacy, class_name="TextTagger").run
            jobs[spacy.name] = partial(job, "text_to_conllu", path=start, output=folder / "spacy")
        results = run.medians(jobs)
        with output.open("rb") as file:
            words = sum(1 for _ in filter(WORD_LINE.match, file))
    for name in ours:
        results[name]["count"] = words
    [results["tag_batch"]] = run.bulk([run.hinshi])

    rows: dict[str, Row] = {
        name: {"tagger": name, "tokens": result["count"], "tokens/s": rate(result)}
        for name, result in results.items()
    }
    add_ratios(rows.values(), "tokens/s", rows["hinshi tag, 1 thread"], "× 1 thread")
    for base in ["tag_batch", *([spacy.name] if spacy else [])]:
        add_ratios(rows.values(), "tokens/s", rows[base], f"× {base}")
    note = "`hinshi tag` is timed with its start-up, and the others without."
    yield Table("From a text file to CoNLL-U", list(rows.values()), note)


def scaling(run: Run) -> Iterator[Table]:
    rows: list[Row] = []
    with TemporaryDirectory(dir=run.data.work) as folder:
        for layout, line_end in (("a paragraph a line", b"\n"), ("all on one line", b" ")):
            for times in (1, 10):
                text = write_text(run, Path(folder, "text"), times * run.tokens, line_end)
                result = tag_file(run, text, os.devnull)
                size: Row = {"text": layout, "input MB": text.stat().st_size / 1e6}
                rows.append({**size, "s": result["seconds"], "resident MB": result["megabytes"]})
            add_ratios(rows[-2:], "s", rows[-2], "× time")
            add_ratios(rows[-2:], "resident MB", rows[-2], "× memory")
    yield Table("Ten times the input to `hinshi tag`, on one thread", rows)
