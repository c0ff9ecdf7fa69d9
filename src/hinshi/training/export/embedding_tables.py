"""A table for each attribute, with all that its blocks and learned rows add to an embedding."""

from __future__ import annotations

from functools import reduce

import numpy as np
import torch

from hinshi.training.arrays import Arrays
from hinshi.training.data.batching import ALL_FOLDS
from hinshi.training.export.quantisation import Floats, quantise_table
from hinshi.training.features.encoder import Encoder, Part
from hinshi.training.features.keys import COLUMN_OF, Keys, rows_of
from hinshi.training.network.embedding import Embedding, EmbeddingPart

KEYS_IN_CHUNK = 4096


@torch.no_grad()
def embedding_tables(embedding: Embedding, encoder: Encoder) -> Arrays:
    arrays: Arrays = {}
    places: list[tuple[int, int]] = []  # each table's attribute, and where its rows are added
    offset = 0
    for part, module in zip(encoder.parts, embedding.parts, strict=True):
        assert isinstance(module, EmbeddingPart)
        for attribute in dict.fromkeys([*(each.attribute for each in part.blocks), *part.learned]):
            keys, rows = _attribute_rows(part, module, attribute)
            tables = [(keys, rows)]
            if attribute == "lower" and (short := module.rare_units):
                common = rows[:, short:].any(1)
                tables = [(keys[common], rows[common]), (keys[~common], rows[~common, :short])]
            for table in tables:
                arrays |= quantise_table(f"embedding.table{len(places)}", *table)
                places.append((COLUMN_OF[attribute], offset))
        offset += part.units
    return arrays | {"embedding.tables": np.array(places, np.int32).reshape(-1, 2)}


def _attribute_rows(part: Part, module: EmbeddingPart, attribute: str) -> tuple[Keys, Floats]:
    blocks = {n: block for n, block in enumerate(part.blocks) if block.attribute == attribute}
    learned = part.learned.get(attribute)
    key_sets = [block.keys for block in blocks.values()] + ([] if learned is None else [learned])
    keys = reduce(np.union1d, key_sets)
    rows = np.zeros((len(keys), part.units), np.float32)
    for number, block in blocks.items():
        projection = module.projection.split(module.widths, 1)[number]
        for start in range(0, len(keys), KEYS_IN_CHUNK):
            chunk = slice(start, start + KEYS_IN_CHUNK)
            dense = torch.from_numpy(block.values(rows_of(block.keys, keys[chunk]), ALL_FOLDS))
            rows[chunk] += (module.read(number, dense) @ projection.T).numpy()
    if learned is not None:
        if attribute == "lower" and module.rare_units:
            rows[~np.isin(keys, learned), module.rare_units :] = 0
        own = module.learned.rows.detach().narrow(0, part.first_rows()[attribute], len(learned))
        rows[keys.searchsorted(learned)] += own.numpy()
    return keys, rows
