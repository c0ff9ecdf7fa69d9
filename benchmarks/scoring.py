"""Scoring a contender's tags against a treebank, given the treebank's own tokens."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from benchmarks import tasks
from benchmarks.contenders import Contender
from benchmarks.taggers import Sentences, gold_tags
from hinshi.evaluation import compare
from hinshi.formats import Sentence, read_tagged


class GoldSet(NamedTuple):
    """The words of each sentence, and their correct tags in one tag set."""

    words: Sentences
    tags: Sentences


def read_gold(treebank: Path, tagset: str) -> GoldSet:
    sentences = list(read_tagged(treebank))
    words = [sentence.forms for sentence in sentences]
    tags = [gold_tags(sentence, tagset) for sentence in sentences]
    return GoldSet(words, tags)


def score(contender: Contender, tagset: str, gold_sets: Mapping[str, GoldSet]) -> dict[str, float]:
    """Return the contender's accuracy on each set. One process tags them all."""
    sentences = [words for gold in gold_sets.values() for words in gold.words]
    predictions = contender.call(tasks.predict_tags, sentences=sentences)
    scores = {}
    start = 0
    for name, gold in gold_sets.items():
        end = start + len(gold.tags)
        scores[name] = _accuracy(predictions[start:end], gold.tags, tagset)
        start = end
    return scores


def _accuracy(predicted: Sentences, gold: Sentences, tagset: str) -> float:
    """Return the percentage of correct tags, as `hinshi evaluate` counts it."""

    def as_sentence(tags: list[str]) -> Sentence:
        columns = {"upos": [None] * len(tags), "xpos": [None] * len(tags)}
        columns[tagset] = [tag or "_" for tag in tags]
        return Sentence(["word"] * len(tags), **columns)

    evaluation = compare(map(as_sentence, gold), map(as_sentence, predicted))
    return evaluation.tagsets[tagset].words.f1 or 0.0
