"""Sections on the commands, from a text file to a CoNLL-U file."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.contenders import Measurement, time_command
from benchmarks.run import Run, rate
from benchmarks.table import Row, Table, add_ratios

WORD_LINE = re.compile(rb"\n\d+\t")
BYTES_A_TOKEN = 5  # Roughly. It only sets the sizes of the files.


def time_with_model(run: Run, *arguments: object) -> Measurement:
    return time_command(*arguments, *(["--model", run.model] if run.model else []))


def tag_file(run: Run, text: Path, output: Path | str, *options: object) -> Measurement:
    formats = "--from", "text", "--to", "conllu"
    return time_with_model(run, "tag", text, *formats, "-o", output, "--force", *options)


def write_text(run: Run, path: Path, tokens: float, line_end: bytes = b"\n") -> Path:
    """The start of the text, which is repeated if it is too short."""
    with (run.text / "paragraphs.txt").open("rb") as source, path.open("wb") as file:
        for line in cycle(source):
            file.write(line.replace(b"\n", line_end))
            if file.tell() >= tokens * BYTES_A_TOKEN:
                break
    return path


def count_words(conllu: Path) -> int:
    return len(WORD_LINE.findall(conllu.read_bytes()))


def command(run: Run) -> Iterator[Table]:
    with TemporaryDirectory(dir=run.data.work) as name:
        folder = Path(name)
        text, output = write_text(run, folder / "text", run.tokens), folder / "tagged.conllu"
        tag = partial(tag_file, run, text, output)
        jobs: dict[str, Callable[[], Measurement]] = {
            "hinshi tag, 1 thread": partial(tag, "--threads", 1),
            "hinshi tag, 2 threads": partial(tag, "--threads", 2),
            "hinshi tag, 1 thread, fast": partial(tag, "--threads", 1, "--effort", "fast"),
            # The fast effort's tags are the gold, so that there are some mistakes to list.
            "hinshi evaluate": partial(time_with_model, run, "evaluate", output),
        }
        ours = list(jobs)
        if spacy := run.peers.get("spacy"):
            start = write_text(run, folder / "start", spacy.share * run.tokens)
            job = replace(spacy, class_name="TextTagger").run
            jobs[spacy.name] = partial(job, "text_to_conllu", path=start, output=folder / "spacy")
        results = run.medians(jobs)
        words = count_words(output)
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
    note = "The commands are timed with their start-up. `hinshi evaluate` reads that CoNLL-U file."
    yield Table("From a text file to CoNLL-U", list(rows.values()), note)


def scaling(run: Run) -> Iterator[Table]:
    rows: list[Row] = []
    with TemporaryDirectory(dir=run.data.work) as folder:
        for layout, line_end in (("a paragraph a line", b"\n"), ("all on one line", b" ")):
            for times in (1, 10):
                text = write_text(run, Path(folder, "text"), times * run.tokens, line_end)
                result = tag_file(run, text, os.devnull, "--threads", 1, "--effort", "fast")
                size: Row = {"text": layout, "input MB": text.stat().st_size / 1e6}
                rows.append({**size, "s": result["seconds"], "resident MB": result["megabytes"]})
            add_ratios(rows[-2:], "s", rows[-2], "× time")
            add_ratios(rows[-2:], "resident MB", rows[-2], "× memory")
    yield Table("Ten times the input to `hinshi tag --effort fast`, on one thread", rows)
