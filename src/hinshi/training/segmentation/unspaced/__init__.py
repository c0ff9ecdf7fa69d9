"""Learn where words end in a language that is written without spaces.

native/segmenting/unspaced/ scores each gap between characters with a linear model, whose features
are the characters and the known words around the gap. Training has these steps:

1. Decide which scripts are written without spaces (`alphabet.py`).
2. Divide the treebank and the silver text into blocks, and the blocks into folds (`blocks.py`).
3. List and rank the known words (`word_list.py`), and store them compactly (`xor_filter.py`).
4. Train the gaps' weights (`gap_weights.py`). Each block is scored with a word list that was
   counted without its fold, so that training meets unknown words as real use does.

`layouts.py` has the examples of sentence ends and line breaks that such a language needs.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

import numpy as np

from hinshi import _native
from hinshi.formats import Sentence
from hinshi.training.arrays import Arrays, to_tensors
from hinshi.training.data.dictionary_file import DictionaryFile
from hinshi.training.data.normal_form import normal_form_arrays
from hinshi.training.segmentation.unspaced.alphabet import learn_alphabet
from hinshi.training.segmentation.unspaced.blocks import silver_blocks, treebank_blocks
from hinshi.training.segmentation.unspaced.gap_weights import fit_gap_weights
from hinshi.training.segmentation.unspaced.word_list import WordCounts
from hinshi.training.segmentation.written_text import WrittenSentence


def learn_word_boundaries(
    treebank: list[WrittenSentence],
    silver: Iterable[Sentence],
    dictionaries: Sequence[DictionaryFile],
    variants: Mapping[str, str] | None,
    seed: int,
) -> Arrays:
    """Return the tensors of the alphabet, the word list and the gaps' weights."""
    arrays = learn_alphabet(token.form for token in chain.from_iterable(treebank))
    alphabet = _native.Alphabet(to_tensors(arrays | normal_form_arrays(variants)))
    gold_text = treebank_blocks(treebank)
    silver_text = silver_blocks(silver)
    counts = WordCounts(alphabet, gold_text + silver_text, _dictionary_words(dictionaries))
    generator = np.random.default_rng(seed)
    weights = fit_gap_weights(alphabet, counts.held_out_lists(), gold_text, silver_text, generator)
    return arrays | counts.word_list() | {"text.gap_weights": weights}


def _dictionary_words(dictionaries: Iterable[DictionaryFile]) -> Iterator[str]:
    """Yield the forms and lemmas of each file, the most frequent first if it has counts."""
    for dictionary in dictionaries:
        for row in sorted(dictionary.rows, key=lambda row: -row.frequency):
            yield row.form
            if row.lemma != row.form:
                yield row.lemma
