"""What English adds to the student's training: odd text, and a last stretch on short text."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from hinshi import Tagger
from hinshi.training import train
from recipes.english.odd_text import REWRITES, SHORT_REWRITES, rewrite
from recipes.english.silver_words import read_silver, write_silver

FINISHING = {
    "epochs": 2,
    "batch_words": 2048,
    "gold_share": 0.4,
    "optimiser": {"name": "adam", "rate": 1e-4, "sparse_rate": 1e-3},
    "word": {"least_count": 8, "row_dropout": 0.1, "word_dropout": 0.4},
}
SENTENCES_TO_SHORTEN = 300_000


def silver_files(sources: Sequence[Path], work: Path) -> list[Path]:
    """The teacher's labels with quotes put right, and odd text made from them."""
    plain, odd = work / "silver-plain.tsv", work / "silver-odd.tsv"
    write_silver(read_silver(sources), plain)
    write_silver(rewrite(read_silver([plain]), REWRITES, seed=0), odd)
    return [plain, odd]


def finish(student: Tagger, treebank: Path, dev: Path, work: Path) -> Tagger:
    """A last stretch, from the rounded weights, that settles the first treebank's conventions."""
    short, plain = work / "silver-short.tsv", read_silver([work / "silver-plain.tsv"])
    write_silver(rewrite(islice(plain, SENTENCES_TO_SHORTEN), SHORT_REWRITES, seed=1), short)
    finished = train(treebank, dev=dev, silver=short, init=student, settings=FINISHING)
    facts = {"finishing": FINISHING, "dev_accuracy": finished.model.description["dev_accuracy"]}
    finished.model.description = student.model.description | facts
    return finished
