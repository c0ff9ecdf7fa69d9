"""What is done to a trained network: it gets a tokeniser, and is cut down to its size limit."""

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

RARE_WORDS = "embedding.table1"  # See hinshi/training/export/embedding_tables.py.
SPARE_ROWS = 200  # Several words may share a row, as numbers do.


def with_tokeniser(
    network: Model,
    sentences: list[Sentence],
    silver: list[Path],
    hints: Path | None,
    variants: dict[str, str],
    word_lists: Sequence[Path] = (),
) -> Model:
    listed = read_hints(hints) if hints else ()
    words = list(map(read_dictionary, word_lists))
    tokeniser = learn_segmenter(
        sentences,
        hints=listed,
        silver=read_likeliest(silver),
        dictionaries=words,
        variants=variants,
    )
    return Model(network.description, to_tensors(to_arrays(network.tensors) | tokeniser))


def within_size(model: Model, max_bytes: int, words: Sequence[str]) -> Model:
    """Drops the last of the `words` that only have a vector, until the model is small enough."""
    excess = len(model.to_bytes()) - max_bytes
    if excess <= 0 or not words:
        return model
    arrays = to_arrays(model.tensors)
    names = [f"{RARE_WORDS}.{part}" for part in ("keys", "rows", "scales")]
    keys = arrays[names[0]]
    row_bytes = sum(arrays[name].nbytes for name in names) / len(keys)
    ranked = attributes_of(words, _native.NormalForm(model.tensors))[:, COLUMN_OF["lower"]]
    dropped = ranked[np.isin(ranked, keys)][-math.ceil(excess / row_bytes) - SPARE_ROWS :]
    is_kept = ~np.isin(keys, dropped)
    for name in names:
        arrays[name] = arrays[name][is_kept]
    return Model(model.description, to_tensors(arrays))
