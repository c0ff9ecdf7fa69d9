"""Finish a trained network: add a tokenizer, and fit the model into its size limit."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hinshi import _native
from hinshi.formats import Sentence
from hinshi.model import Model
from hinshi.training.arrays import to_arrays, to_tensors
from hinshi.training.data.dictionary_file import read_dictionary
from hinshi.training.data.silver_file import read_likeliest
from hinshi.training.features.keys import COLUMN_OF, attributes_of
from hinshi.training.segmentation import learn_segmenter, read_hints

# The tensors of the words that have a vector but no learned row. See export/embedding_tables.py.
RARE_WORD_KEYS = "embedding.table1.keys"
RARE_WORD_TENSORS = (RARE_WORD_KEYS, "embedding.table1.rows", "embedding.table1.scales")
# Several words may share a row, as numbers do, so a few more words than rows are dropped.
EXTRA_DROPPED_WORDS = 200


def add_tokenizer(
    network: Model,
    sentences: list[Sentence],
    *,
    silver: list[Path],
    hints: Path | None,
    variants: dict[str, str],
    word_lists: Sequence[Path],
) -> Model:
    tokenizer_arrays = learn_segmenter(
        sentences,
        hints=read_hints(hints) if hints else (),
        silver=read_likeliest(silver),
        dictionaries=[read_dictionary(path) for path in word_lists],
        variants=variants,
    )
    return Model(network.description, to_tensors(to_arrays(network.tensors) | tokenizer_arrays))


def shrink_to_fit(model: Model, max_bytes: int, vector_words: Sequence[str]) -> Model:
    """Drop the vectors of the last `vector_words`, until the model has at most `max_bytes`."""
    excess_bytes = len(model.to_bytes()) - max_bytes
    if excess_bytes <= 0 or not vector_words:
        return model
    arrays = to_arrays(model.tensors)
    table_keys = arrays[RARE_WORD_KEYS]
    row_bytes = sum(arrays[name].nbytes for name in RARE_WORD_TENSORS) / len(table_keys)
    drop_count = math.ceil(excess_bytes / row_bytes) + EXTRA_DROPPED_WORDS

    attributes = attributes_of(vector_words, _native.NormalForm(model.tensors))
    word_keys = attributes[:, COLUMN_OF["lower"]]
    rare_word_keys = word_keys[np.isin(word_keys, table_keys)]
    is_kept = ~np.isin(table_keys, rare_word_keys[-drop_count:])
    for name in RARE_WORD_TENSORS:
        arrays[name] = arrays[name][is_kept]
    return Model(model.description, to_tensors(arrays))
