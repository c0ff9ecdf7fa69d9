"""Learn where words end in a language that is written without spaces."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

import numpy as np

from hinshi import _native
from hinshi.io.files import FilePath
from hinshi.training.arrays import Arrays, to_tensors
from hinshi.training.data.dictionary_file import DictionaryFile
from hinshi.training.data.normal_form import normal_form_arrays
from hinshi.training.segmentation.spelling import Written
from hinshi.training.segmentation.unspaced.alphabet import learn_alphabet
from hinshi.training.segmentation.unspaced.blocks import silver_blocks, treebank_blocks
from hinshi.training.segmentation.unspaced.gap_weights import fit_gaps
from hinshi.training.segmentation.unspaced.word_list import WordCounts


def learn_word_boundaries(
    sentences: list[Written],
    silver: Sequence[FilePath],
    dictionaries: Sequence[DictionaryFile],
    variants: Mapping[str, str] | None,
    encoding: str | None,
    seed: int,
) -> Arrays:
    """The tensors that native/segmenting/unspaced reads."""
    arrays = learn_alphabet(token.form for sentence in sentences for token in sentence)
    alphabet = _native.Alphabet(to_tensors(arrays | normal_form_arrays(variants)))
    gold, taught = treebank_blocks(sentences), silver_blocks(silver, encoding)
    counts = WordCounts(alphabet, gold + taught, _listed(dictionaries))
    weights = fit_gaps(alphabet, counts.held_out_lists(), gold, taught, np.random.default_rng(seed))
    return arrays | counts.word_list() | {"text.gap_weights": weights}


def _listed(dictionaries: Iterable[DictionaryFile]) -> Iterator[str]:
    """The commonest first, where a file has counts."""
    for file in dictionaries:
        rows = sorted(file.rows, key=lambda row: -row.frequency)
        yield from chain.from_iterable(dict.fromkeys((row.form, row.lemma)) for row in rows)
