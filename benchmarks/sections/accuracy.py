"""Accuracy on the English test sets, with gold tokens."""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks.run import Run
from benchmarks.scoring import GoldSet, read_gold, score
from benchmarks.table import ResultRow, ResultTable


def measure(run: Run) -> Iterator[ResultTable]:
    rows: dict[str, ResultRow] = {}
    # XPOS comes first, because every contender has it. That sets the order of the rows.
    for tagset in ("xpos", "upos", "feats"):
        gold_sets = read_gold_sets(run, tagset)
        for tagger in run.word_taggers(tagset):
            row = rows.setdefault(tagger.name, {"tagger": tagger.label})
            for name, accuracy in score(tagger, tagset, gold_sets).items():
                row[f"{name} {tagset.upper()} %"] = accuracy
    yield ResultTable("accuracy", "Accuracy on English, with gold tokens", list(rows.values()))


def read_gold_sets(run: Run, tagset: str) -> dict[str, GoldSet]:
    ewt = read_gold(run.data.treebank("en_ewt", "test"), tagset)
    pud = read_gold(run.data.treebank("en_pud", "test"), tagset)
    gold_sets = {"EWT": ewt, "PUD": pud}
    if tagset == "xpos":
        for name, change_case in (("lowercase EWT", str.lower), ("uppercase EWT", str.upper)):
            words = [list(map(change_case, sentence)) for sentence in ewt.words]
            gold_sets[name] = GoldSet(words, ewt.tags)
    return gold_sets
