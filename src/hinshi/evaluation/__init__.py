"""Scoring a tagger, or a tagger's output, against gold tags."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import replace

from hinshi.errors import HinshiError
from hinshi.evaluation.alignment import align, align_in_order
from hinshi.evaluation.counting import count_scores
from hinshi.evaluation.features import NO_FEATURES
from hinshi.evaluation.predictions import raw_text, tag_raw_text, tag_words
from hinshi.evaluation.scores import Evaluation, Mistake, Score, TagScores
from hinshi.formats import Sentence, read_tagged
from hinshi.io.files import FilePath
from hinshi.tagger import Tagger

__all__ = ["Evaluation", "Mistake", "Score", "TagScores", "compare", "evaluate", "raw_text"]

Corpus = FilePath | Iterable[Sentence]


def evaluate(tagger: Tagger, gold: Corpus, *, raw: bool = False) -> Evaluation:
    """Tags the words of `gold`, a tagged file or its sentences, and scores the result.

    With `raw`, the tagger starts from the text, and its words and sentences are scored too.
    """
    sentences = _sentences(gold)
    if raw:
        alignment = align(sentences, tag_raw_text(tagger, raw_text(sentences)))
    else:
        alignment = align_in_order(sentences, tag_words(tagger, sentences))
    return count_scores(alignment, tagger.knows, is_raw=raw)


def compare(
    gold: Corpus, predicted: Corpus, *, knows: Callable[[str], bool] | None = None
) -> Evaluation:
    """Scores any tagger's output for the text of `gold`, however it was tokenized.

    `knows` says whether a word was in that tagger's training data.
    """
    alignment = align(_sentences(gold), _sentences(predicted))
    return count_scores(alignment, knows, is_raw=not alignment.is_one_to_one)


def _sentences(corpus: Corpus) -> list[Sentence]:
    sentences = read_tagged(corpus) if isinstance(corpus, str | os.PathLike) else corpus
    sentences = [sentence for sentence in sentences if sentence.forms]
    if not sentences:
        raise HinshiError("there are no sentences to score")
    # In a file where no word has features, "_" means that nobody has labelled them.
    blank = {None, NO_FEATURES}
    labelled_files = {
        sentence.source for sentence in sentences if not blank.issuperset(sentence.feats)
    }
    for index, sentence in enumerate(sentences):
        if sentence.feats and sentence.source not in labelled_files:
            sentences[index] = replace(sentence, feats=[])
    return sentences
