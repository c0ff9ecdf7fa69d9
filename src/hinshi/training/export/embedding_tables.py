"""Exporting the embedding as one table for each attribute, so that the engine only adds rows.

A key's row is everything that it adds to the embedding: its projected blocks and its learned row.
"""

from __future__ import annotations

from functools import reduce

import numpy as np
import torch

from hinshi.training.arrays import Arrays, Floats
from hinshi.training.data.batching import ALL_FOLDS
from hinshi.training.export.quantization import quantize_table
from hinshi.training.features.encoder import Encoder, Part
from hinshi.training.features.keys import COLUMN_OF, Keys, rows_of
from hinshi.training.network.embedding import Embedding, EmbeddingPart

KEYS_IN_CHUNK = 4096


@torch.no_grad()
def export_embedding_tables(embedding: Embedding, encoder: Encoder) -> Arrays:
    arrays: Arrays = {}
    # For each table, its attribute, and the first unit of the embedding that its rows add to.
    directory: list[tuple[int, int]] = []
    first_unit = 0
    for part, module in zip(encoder.parts, embedding.parts, strict=True):
        assert isinstance(module, EmbeddingPart)
        attributes = [block.attribute for block in part.blocks] + list(part.learned)
        for attribute in dict.fromkeys(attributes):
            for keys, rows in _attribute_tables(part, module, attribute):
                arrays |= quantize_table(f"embedding.table{len(directory)}", keys, rows)
                directory.append((COLUMN_OF[attribute], first_unit))
        first_unit += part.units
    arrays["embedding.tables"] = np.array(directory, np.int32).reshape(-1, 2)
    return arrays


def _attribute_tables(
    part: Part, module: EmbeddingPart, attribute: str
) -> list[tuple[Keys, Floats]]:
    """Return an attribute's table. With `rare_units`, rare words get a second, narrower one."""
    keys, rows = _attribute_rows(part, module, attribute)
    if attribute != "lower" or not module.rare_units:
        return [(keys, rows)]
    is_common = rows[:, module.rare_units :].any(axis=1)
    common_table = (keys[is_common], rows[is_common])
    rare_table = (keys[~is_common], rows[~is_common, : module.rare_units])
    return [common_table, rare_table]


def _attribute_rows(part: Part, module: EmbeddingPart, attribute: str) -> tuple[Keys, Floats]:
    blocks = {i: block for i, block in enumerate(part.blocks) if block.attribute == attribute}
    learned_keys = part.learned.get(attribute)
    key_sets = [block.keys for block in blocks.values()]
    if learned_keys is not None:
        key_sets.append(learned_keys)
    keys = reduce(np.union1d, key_sets)

    rows = np.zeros((len(keys), part.units), np.float32)
    for index, block in blocks.items():
        projection = module.projection.split(module.widths, dim=1)[index]
        for start in range(0, len(keys), KEYS_IN_CHUNK):
            chunk = slice(start, start + KEYS_IN_CHUNK)
            values = torch.from_numpy(block.values(rows_of(block.keys, keys[chunk]), ALL_FOLDS))
            rows[chunk] += (module.transform_block(index, values) @ projection.T).numpy()

    if learned_keys is not None:
        if attribute == "lower" and module.rare_units:
            rows[~np.isin(keys, learned_keys), module.rare_units :] = 0
        first_row = part.first_rows()[attribute]
        learned_rows = module.learned.rows.detach()[first_row : first_row + len(learned_keys)]
        rows[keys.searchsorted(learned_keys)] += learned_rows.numpy()
    return keys, rows
