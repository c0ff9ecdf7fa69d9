"""The steps from a treebank to the tensors of a segmenter."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from random import Random

import numpy as np

from hinshi import _native
from hinshi.formats import Sentence
from hinshi.training.arrays import Arrays, to_tensors
from hinshi.training.data.dictionary_file import DictionaryFile
from hinshi.training.data.normal_form import normal_form_arrays
from hinshi.training.segmentation import augmentation
from hinshi.training.segmentation.classifiers import (
    ClassifierExamples,
    collect_examples,
    fit_classifier,
    pack_weights,
)
from hinshi.training.segmentation.layouts import Question, lay_out_lines, lay_out_prose
from hinshi.training.segmentation.silver import SilverText
from hinshi.training.segmentation.unspaced import learn_word_boundaries
from hinshi.training.segmentation.unspaced.layouts import dialogue, lay_out_unspaced_lines
from hinshi.training.segmentation.vocabulary import learn_vocabulary
from hinshi.training.segmentation.written_text import (
    Paragraph,
    is_unspaced,
    sample_paragraphs,
    write_out,
    write_out_unspaced,
)

# A larger treebank is sampled, which bounds the time and memory of training.
MAX_WORDS = 400_000
# Joining gets extra epochs, because many of its conventions rest on two or three examples.
JOIN_EPOCHS = 20
# Log-odds in favour of a sentence end. Without it, several times more are missed than invented.
SENTENCE_END_BIAS = 0.5
# The features in native/segmenting/sentence_ends.cpp that describe the kind of gap.
GAP_FEATURES = (0, 2, 3)
# Treebanks differ in where they end a sentence, so the largest counts this many times.
MAIN_TREEBANK_REPEATS = 2


def learn_segmenter(
    sentences: Sequence[Sentence],
    seed: int = 0,
    hints: Sequence[str] = (),
    silver: Iterable[Sentence] = (),
    dictionaries: Sequence[DictionaryFile] = (),
    variants: Mapping[str, str] | None = None,
) -> Arrays:
    """Learn to split raw text as a treebank does.

    Args:
        sentences: The treebank.
        seed: The seed of all random choices.
        hints: Tokens that the treebank may lack, as `read_hints` returns them.
        silver: Model-labelled sentences, the plainest text first. They teach the tags and
            capitalization of rarer words or, in a language without spaces, where words end.
        dictionaries: Known words. Only a language without spaces uses them.
        variants: Characters that are read as other characters, such as {"語": "语"}.

    Returns:
        The segmenter's tensors, or none if the treebank has no text.
    """
    random = Random(seed)
    sample = sample_paragraphs(sentences, MAX_WORDS, random)
    if not sample:
        return {}
    unspaced = is_unspaced(list(chain.from_iterable(sample)))
    if unspaced:
        paragraphs = [write_out_unspaced(paragraph, random) for paragraph in sample]
    else:
        paragraphs = write_out(sample, random)
    written = list(chain.from_iterable(paragraphs))

    # Silver sentences must not outnumber the treebank's, whose conventions should win.
    silver_text = SilverText(() if unspaced else silver, max_sentences=len(written) // 2)
    arrays = learn_vocabulary(written, hints, silver_text.usage) | normal_form_arrays(variants)
    if unspaced:
        whole_treebank = write_out_unspaced(sentences, random)
        arrays |= learn_word_boundaries(whole_treebank, silver, dictionaries, variants, seed)
    tensors = to_tensors(arrays)

    token_questions = [Question.JOIN, Question.KEEP_STOP, Question.EXPAND]
    joins, stops, expansions = collect_examples(tensors, lay_out_prose(paragraphs), token_questions)
    lay_out = lay_out_unspaced_lines if unspaced else lay_out_lines
    [line_ends] = collect_examples(tensors, lay_out(paragraphs, random), [Question.LINE_END])
    homographs = _prose_examples(tensors, augmentation.homographs(written, random), Question.EXPAND)

    if unspaced:
        added = dialogue(written, random)
    else:
        added = silver_text.paragraphs(random) + augmentation.lower_cased(written, random)
    main, others = _separate_main_treebank(sample, paragraphs)
    rearranged = augmentation.rearranged(main, random)
    # The first text sets how often sentences end. The other two only teach what an end looks like.
    sentence_ends, *extra_ends = (
        _prose_examples(tensors, text, Question.SENTENCE_END)
        for text in (MAIN_TREEBANK_REPEATS * main + added, others, rearranged)
    )

    generator = np.random.default_rng(seed)
    classifiers = [
        fit_classifier(joins, generator, epochs=JOIN_EPOCHS),
        fit_classifier(stops, generator),
        fit_classifier(line_ends, generator),
        fit_classifier(expansions, generator, extra=[homographs]),
        fit_classifier(
            sentence_ends,
            generator,
            extra=extra_ends,
            shifted_features=GAP_FEATURES,
            bias=SENTENCE_END_BIAS,
        ),
    ]
    return arrays | {"text.weights": pack_weights(classifiers)}


def _prose_examples(
    tensors: _native.Tensors, paragraphs: list[Paragraph], question: Question
) -> ClassifierExamples:
    [examples] = collect_examples(tensors, lay_out_prose(paragraphs), [question])
    return examples


def _separate_main_treebank(
    sample: list[list[Sentence]], paragraphs: list[Paragraph]
) -> tuple[list[Paragraph], list[Paragraph]]:
    """Return the paragraphs of the file with the most sentences, and those of all other files."""
    sizes: Counter[str] = Counter()
    for sentences in sample:
        sizes[sentences[0].source] += len(sentences)
    [(main_source, _)] = sizes.most_common(1)

    main = []
    others = []
    for sentences, paragraph in zip(sample, paragraphs, strict=True):
        if sentences[0].source == main_source:
            main.append(paragraph)
        else:
            others.append(paragraph)
    return main, others
