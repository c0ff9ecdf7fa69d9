"""Scoring a tagger, or a tagger's output, against gold tags."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import replace

from hinshi.errors import HinshiError
from hinshi.evaluation.alignment import align, align_in_order
from hinshi.evaluation.counting import count_scores
from hinshi.evaluation.features import NO_FEATURES
from hinshi.evaluation.predictions import raw_text, tag_gold_words, tag_raw_text
from hinshi.evaluation.scores import Evaluation, Mistake, Score, TagScores
from hinshi.formats import Sentence, read_tagged
from hinshi.io.files import FilePath
from hinshi.tagger import Tagger

__all__ = ["Evaluation", "Mistake", "Score", "TagScores", "compare", "evaluate", "raw_text"]

# A tagged file, or its sentences.
Corpus = FilePath | Iterable[Sentence]


def evaluate(tagger: Tagger, gold: Corpus, *, raw: bool = False) -> Evaluation:
    """Tag a gold corpus, and score the result against its tags.

    Args:
        tagger: The tagger to score.
        gold: The path of a tagged file, or its sentences.
        raw: Give the tagger the text instead of the gold words, and score its tokenization and
            sentence boundaries too.
    """
    sentences = _read_corpus(gold)
    if raw:
        alignment = align(sentences, tag_raw_text(tagger, raw_text(sentences)))
    else:
        alignment = align_in_order(sentences, tag_gold_words(tagger, sentences))
    return count_scores(alignment, tagger.knows, is_raw=raw)


def compare(
    gold: Corpus, predicted: Corpus, *, knows: Callable[[str], bool] | None = None
) -> Evaluation:
    """Score any tagger's output against a gold corpus.

    Args:
        gold: The path of a tagged file, or its sentences.
        predicted: The tagger's output for the same text. It may be tokenized differently.
        knows: A function that says whether a word was in that tagger's training data. With it,
            unknown words get a score of their own.
    """
    alignment = align(_read_corpus(gold), _read_corpus(predicted))
    return count_scores(alignment, knows, is_raw=not alignment.is_one_to_one)


def _read_corpus(corpus: Corpus) -> list[Sentence]:
    sentences = read_tagged(corpus) if isinstance(corpus, str | os.PathLike) else corpus
    sentences = [sentence for sentence in sentences if sentence.forms]
    if not sentences:
        raise HinshiError("there are no sentences to score")
    return _without_unlabeled_features(sentences)


def _without_unlabeled_features(sentences: list[Sentence]) -> list[Sentence]:
    """Drop the features of each file in which no word has any. There, "_" means unlabeled."""
    blank = {None, NO_FEATURES}
    labeled_files = {
        sentence.source for sentence in sentences if not blank.issuperset(sentence.feats)
    }
    result = []
    for sentence in sentences:
        if sentence.feats and sentence.source not in labeled_files:
            sentence = replace(sentence, feats=[])
        result.append(sentence)
    return result
