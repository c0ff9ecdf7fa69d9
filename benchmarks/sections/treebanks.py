"""hinshi's default training, python-crfsuite and UDPipe 1, each trained on the same treebank."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import tasks
from benchmarks.contenders import TRAINING_TIME_FILE, Contender, trained_peer
from benchmarks.data import write_lines
from benchmarks.run import Run
from benchmarks.scoring import GoldSet, read_gold, score
from benchmarks.table import ResultRow, ResultTable
from benchmarks.timing import time_in_new_process

MODEL_FILE = "model.hinshi"


def measure(run: Run) -> Iterator[ResultTable]:
    rows = []
    for name in run.options.treebanks:
        train_file = run.data.treebank(name, "train", "dev")
        test_file = run.data.treebank(name, "test")
        for wrapper in run.options.taggers:
            if wrapper == "hinshi":
                folder = train_hinshi(run, train_file)
                tagger = Contender("hinshi", "hinshi", {"model": folder / MODEL_FILE})
            else:
                tagger = trained_peer(run.data, wrapper, train_file, "upos")
                folder = tagger.options["model"]
            row: ResultRow = {"treebank": name, "tagger": tagger.name}
            row |= measure_on_test_set(run, tagger, test_file)
            row["model, MB"] = sum(file.stat().st_size for file in folder.glob("model.*")) / 1e6
            row["training, CPU s"] = float((folder / TRAINING_TIME_FILE).read_text())
            rows.append(row)
    yield ResultTable("treebanks", "Models trained on other treebanks", rows)


def train_hinshi(run: Run, treebank: Path) -> Path:
    """Run `hinshi train` with its defaults, and return the folder of the model."""

    def train(folder: Path) -> None:
        arguments = ["train", treebank, "-o", folder / MODEL_FILE]
        result = time_in_new_process(tasks.time_command, arguments=arguments)
        (folder / TRAINING_TIME_FILE).write_text(str(result.cpu_seconds))

    # The cache cannot tell whether the training code has changed, so reuse must be asked for.
    reuse = run.options.reuse_models
    return run.data.cached(f"hinshi-{treebank.stem}", [treebank], train, reuse=reuse)


def measure_on_test_set(run: Run, tagger: Contender, test_file: Path) -> ResultRow:
    """Return a tagger's accuracy on a test set, and the speed of its UPOS tagging."""
    upos_tagger = tagger.with_options(tagset="upos")
    upos = read_gold(test_file, "upos")
    row: ResultRow = dict(score(upos_tagger, "upos", {"UPOS %": upos}))

    row["FEATS %"] = None
    feats = read_gold(test_file, "feats")
    if has_tags(feats) and tagger.wrapper != "crfsuite":  # Its model has only UPOS.
        row |= score(tagger.with_options(tagset="feats"), "feats", {"FEATS %": feats})

    # The task splits lines at spaces, and a Vietnamese word may contain one.
    lines = [" ".join(word.replace(" ", "_") for word in words) for words in upos.words]
    path = write_lines(run.scratch / "test.txt", lines)
    job = partial(upos_tagger.time, tasks.time_batch, path=path, tokens=run.tokens)
    row["tokens/s"] = run.medians({tagger.name: job})[tagger.name].rate
    return row


def has_tags(gold: GoldSet) -> bool:
    return any(tag != "_" for tags in gold.tags for tag in tags)
