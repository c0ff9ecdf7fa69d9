"""Learn how a treebank cuts raw text into sentences, tokens and words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random

import numpy as np

from hinshi import _native
from hinshi.formats import Sentence
from hinshi.io.files import FilePath
from hinshi.training.arrays import Arrays, to_tensors
from hinshi.training.data.dictionary_file import DictionaryFile
from hinshi.training.data.normal_form import normal_form_arrays
from hinshi.training.segmentation.augmentation import homographs, rearranged, without_capitals
from hinshi.training.segmentation.hints import read_hints as read_hints
from hinshi.training.segmentation.layouts import Page, Question, lay_out_lines, lay_out_prose
from hinshi.training.segmentation.regression import Examples, damp_repeats, fit, pack_weights
from hinshi.training.segmentation.silver import SilverText
from hinshi.training.segmentation.spelling import (
    is_unspaced,
    sample_paragraphs,
    spell,
    spell_unspaced,
)
from hinshi.training.segmentation.unspaced import learn_word_boundaries
from hinshi.training.segmentation.unspaced.layouts import lay_out_unspaced_lines, quoted
from hinshi.training.segmentation.vocabulary import learn_vocabulary

MOST_WORDS = 400_000
JOIN_EPOCHS = 20  # Many a convention rests on two or three examples.
END_BIAS = 0.5  # Without it, several times more ends are missed than made up.
IN_TOKENS = (Question.JOIN, Question.KEEP_STOP, Question.EXPAND)
GAP_FEATURES = (0, 2, 3)  # in native/segmenting/sentence_ends.cpp, those that name the kind of gap


def learn_segmenter(
    sentences: Sequence[Sentence],
    seed: int = 0,
    hints: Sequence[str] = (),
    silver: Sequence[FilePath] = (),
    encoding: str | None = None,
    dictionaries: Sequence[DictionaryFile] = (),
    variants: Mapping[str, str] | None = None,
) -> Arrays:
    """The tensors of a segmenter.

    `hints` are tokens that the treebank may lack, as `read_hints` gives them. The `silver` files
    teach the tags and capitals of rarer words; the plainest text should come first. For a language
    without spaces, they and the `dictionaries` teach where words end.
    """
    random = Random(seed)
    sample = sample_paragraphs(sentences, MOST_WORDS, random)
    if not sample:
        return {}
    unspaced = is_unspaced([sentence for paragraph in sample for sentence in paragraph])
    paragraphs = [spell_unspaced(p, random) for p in sample] if unspaced else spell(sample, random)
    written = [sentence for paragraph in paragraphs for sentence in paragraph]
    silver_text = SilverText(() if unspaced else silver, encoding, most_sentences=len(written) // 2)
    arrays = learn_vocabulary(written, hints, silver_text.usage) | normal_form_arrays(variants)
    if unspaced:
        every = spell_unspaced(sentences, random)
        arrays |= learn_word_boundaries(every, silver, dictionaries, variants, encoding, seed)
    tensors = to_tensors(arrays)

    joins, stops, expansions = _examples(tensors, lay_out_prose(paragraphs), IN_TOKENS)
    lay_out = lay_out_unspaced_lines if unspaced else lay_out_lines
    (lines,) = _examples(tensors, lay_out(paragraphs, random), [Question.LINE_END])
    slips = _examples(tensors, lay_out_prose(homographs(written, random)), [Question.EXPAND])

    # Treebanks differ in where they end a sentence, so the largest counts twice, and sets the odds.
    # Silver text lowers them for edited prose, where a capital is nearly always a name.
    sources = [paragraph[0].source for paragraph in sample]
    ((largest, _),) = Counter(p[0].source for p in sample for _ in p).most_common(1)
    main = [p for p, source in zip(paragraphs, sources, strict=True) if source == largest]
    others = [p for p, source in zip(paragraphs, sources, strict=True) if source != largest]
    if unspaced:
        more = quoted(written, random)
    else:
        more = silver_text.paragraphs(random) + without_capitals(paragraphs, random)
    ends, *more_ends = (
        _examples(tensors, lay_out_prose(text), [Question.SENTENCE_END])[0]
        for text in (2 * main + more, others, rearranged(main, random))
    )

    generator = np.random.default_rng(seed)
    weights = [
        fit(joins, generator, epochs=JOIN_EPOCHS),
        fit(stops, generator),
        fit(lines, generator),
        fit(expansions, generator, slips),
        fit(ends, generator, more_ends, shifted=GAP_FEATURES, bias=END_BIAS),
    ]
    return {**arrays, "text.weights": pack_weights(weights)}


def _examples(
    tensors: _native.Tensors, page: Page, questions: Sequence[Question]
) -> list[Examples]:
    """What the segmenter asks on its way through the page, when it is given the right answers."""
    wanted = sum(question.bit for question in questions)
    recorded = _native.segmenter_examples(tensors, bytes(page.text), bytes(page.answers), wanted)
    table = np.frombuffer(recorded, np.uint32).reshape(-1, _native.SEGMENTER_EXAMPLE_SIZE)
    examples = []
    for question in questions:
        rows = table[table[:, 0] == question]
        if question == Question.JOIN:
            rows = damp_repeats(rows)
        examples.append(Examples(rows[:, 3:], rows[:, 2].view(np.int32), rows[:, 1]))
    return examples
