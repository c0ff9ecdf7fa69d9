"""`hinshi.nltk.pos_tag_sents` beside NLTK and fastnltk, in accuracy and in speed."""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks.contenders import Contender
from benchmarks.run import Run
from benchmarks.scoring import GoldSet, read_gold, score
from benchmarks.table import ResultRow, ResultTable, speed_ratios

# The original Penn Treebank, and therefore NLTK, lacks some of EWT's tags and uses these instead.
PENN_TAGS = {
    "-LRB-": "(",
    "-RRB-": ")",
    "HYPH": ":",
    "NFP": "SYM",
    "AFX": "JJ",
    "ADD": "NN",
    "GW": "NN",
}


def measure(run: Run) -> Iterator[ResultTable]:
    replacement = Contender("hinshi.nltk", "hinshi_nltk", {"model": run.options.model})
    taggers = [replacement, *run.nltk_peers]
    gold = to_penn_conventions(read_gold(run.data.treebank("en_pud", "test"), "xpos"))
    results = run.time_batches(taggers)

    rows = []
    for tagger in taggers:
        row: ResultRow = {"tagger": tagger.name}
        row |= score(tagger, "xpos", {"PUD in NLTK's conventions %": gold})
        if tagger is replacement:  # The section `speed` has the peers' own speeds.
            row |= speed_ratios(results[tagger.name], results, ["NLTK", "fastnltk"])
        rows.append(row)
    yield ResultTable("nltk", "The replacement for NLTK", rows)


def to_penn_conventions(gold: GoldSet) -> GoldSet:
    converted = []
    for words, tags in zip(gold.words, gold.tags, strict=True):
        converted.append(list(map(penn_tag, words, tags)))
    return GoldSet(gold.words, converted)


def penn_tag(word: str, tag: str) -> str:
    if word.lower() == "to":  # The Penn Treebank gives this tag to the preposition too.
        return "TO"
    return PENN_TAGS.get(tag, tag)
