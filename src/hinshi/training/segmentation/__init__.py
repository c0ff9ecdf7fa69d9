"""Learn how a treebank cuts raw text into sentences, tokens and words."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

import numpy as np

from hinshi import _native
from hinshi.corpus import Sentence
from hinshi.training.arrays import Arrays, to_tensors
from hinshi.training.segmentation.layouts import Page, Question, lay_out_lines, lay_out_prose
from hinshi.training.segmentation.regression import Examples, damp_repeats, fit, pack_weights
from hinshi.training.segmentation.spelling import is_unspaced, sample_paragraphs, spell
from hinshi.training.segmentation.vocabulary import learn_vocabulary

MOST_WORDS = 400_000


def learn_segmenter(
    sentences: Sequence[Sentence], seed: int = 0, hints: Sequence[str] = ()
) -> Arrays:
    """The tensors of a segmenter; none for a language that is written without spaces.

    `hints` are tokens that the treebank may lack, each written as it is used: an abbreviation
    ("approx."), one that a name follows ("Prof. Name"), one that only a number tells from a word
    ("fig. 1"), an elision ("'em"), or a multiword token ("gim|me").
    """
    random = Random(seed)
    sample = sample_paragraphs(sentences, MOST_WORDS, random)
    if not sample or is_unspaced([sentence for paragraph in sample for sentence in paragraph]):
        return {}
    paragraphs = spell(sample, random)
    written = [sentence for paragraph in paragraphs for sentence in paragraph]
    arrays = learn_vocabulary(written, hints)
    tensors = to_tensors(arrays)

    in_prose: list[Question] = [question for question in Question if question != Question.LINE_END]
    examples = [
        *_examples(tensors, lay_out_prose(paragraphs, random), in_prose),
        *_examples(tensors, lay_out_lines(paragraphs, random), [Question.LINE_END]),
    ]
    generator = np.random.default_rng(seed)
    weights = [fit(each, generator) for each in examples if len(each.answers)]
    return {**arrays, "text.weights": pack_weights(weights)}


def _examples(tensors: _native.Tensors, page: Page, questions: list[Question]) -> list[Examples]:
    """What the segmenter asks on its way through the page, when it is given the right answers."""
    wanted = sum(question.bit for question in questions)
    recorded = _native.segmenter_examples(tensors, bytes(page.text), bytes(page.answers), wanted)
    table = np.frombuffer(recorded, np.uint32).reshape(-1, _native.SEGMENTER_EXAMPLE_SIZE)
    examples = []
    for question in questions:
        rows = table[table[:, 0] == question]
        if question == Question.JOIN:
            rows = damp_repeats(rows)
        keys = rows[:, 3:]
        examples.append(Examples(keys[:, keys.any(0)], rows[:, 2].view(np.int32), rows[:, 1]))
    return examples
