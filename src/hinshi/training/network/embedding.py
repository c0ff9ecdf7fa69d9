"""A word's embedding: what the network knows about it before it looks at any other word."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from hinshi.training.network.batch import Batch, InputSizes, PartInputs, PartSizes
from hinshi.training.network.layers import Activation, Dense, HiddenLayer, dropout
from hinshi.training.network.rows import RowTable
from hinshi.training.settings import Layer, Word

# Direct rows hold larger values than an embedding, but share its learning rate, so they are scaled.
DIRECT_GAIN = 2


class EmbeddingPart(nn.Module):
    """One slice of the embedding: a projection of dense blocks, plus learned rows.

    Export precomputes all of this for each key, so the engine only adds rows.
    """

    def __init__(self, sizes: PartSizes, settings: Word) -> None:
        super().__init__()
        self.sizes = sizes
        self.settings = settings
        self.rare_units = 0 if sizes.lower_column is None else settings.rare_units

        # Vectors may pass through a hidden layer. It has no bias, so no vector still gives zeros.
        self.vector_layers = nn.ParameterDict()
        self.widths = list(sizes.dense)  # The width of each block as the projection sees it.
        units = settings.vector_units
        for index, width in enumerate(sizes.dense):
            if units and sizes.is_vector[index]:
                self.vector_layers[str(index)] = torch.randn(units, width) * (2 / units) ** 0.5
                self.widths[index] = units

        # Each block has a norm of about 1, however wide it is, so only their number matters.
        deviation = 0.25 / max(len(sizes.dense), 1) ** 0.5
        self.projection = nn.Parameter(torch.randn(sizes.units, sum(self.widths)) * deviation)
        self.learned = RowTable(sizes.learned_rows, sizes.units)

    def transform_block(self, index: int, values: Tensor) -> Tensor:
        """Apply a block's hidden layer, if it has one."""
        weights = self.vector_layers.get(str(index))
        return values if weights is None else linear(values, weights).relu()

    def forward(self, inputs: PartInputs) -> Tensor:
        learned = dropout(self.learned(inputs.learned), self.settings.row_dropout, self.training)
        if not inputs.dense:
            return learned
        blocks = [self.transform_block(index, values) for index, values in enumerate(inputs.dense)]
        dense = dropout(torch.cat(blocks, dim=1), self.settings.input_dropout, self.training)
        projected = linear(dense, self.projection)
        if self.rare_units:  # To save space, a word without a learned row keeps only a few units.
            is_common_word = inputs.learned[:, self.sizes.lower_column, None] > 0
            is_kept_unit = torch.arange(self.sizes.units, device=dense.device) < self.rare_units
            mask = is_common_word | is_kept_unit
            projected = projected * mask
        return learned + projected


class Embedding(nn.Module):
    """The concatenated parts, followed by a residual layer if the settings have word layers."""

    def __init__(self, sizes: InputSizes, settings: Word) -> None:
        super().__init__()
        self.has_layers = settings.has_layers
        self.parts = nn.ModuleList(EmbeddingPart(part, settings) for part in sizes.parts)
        units = sum(part.units for part in sizes.parts)
        self.boundary = nn.Parameter(0.1 * torch.randn(units))
        if self.has_layers:
            self.input = Activation(units)
            self.output = Activation(units)
            self.mix = HiddenLayer([self.input], Layer("relu", settings.mix_units))
            self.unmix = Dense([self.mix.units], units)

    def forward(self, batch: Batch) -> Tensor:
        """Return [1 + forms, units]. Row 0 is the embedding of the sentence boundary."""
        parts = [part(inputs) for part, inputs in zip(self.parts, batch.parts, strict=True)]
        forms = torch.cat(parts, dim=1)[1:]
        sums = torch.cat([self.boundary[None], forms])
        if not self.has_layers:
            return sums
        residual = self.unmix(self.mix(self.input(sums)))
        embeddings: Tensor = self.output(sums + residual)
        return embeddings


class RecordRows(nn.Module):
    """What a stage computes from one word alone. The engine caches this in the word's record.

    The most common words also get a freely learned *direct* row, so that a small embedding is
    enough for the other words.
    """

    def __init__(self, embedding: Embedding, width: int, direct_rows: int = 0) -> None:
        super().__init__()
        self.dense = Dense([embedding.output], width)
        self.direct = RowTable(direct_rows, width) if direct_rows else None

    def forward(self, embeddings: Tensor, batch: Batch) -> Tensor:
        rows: Tensor = self.dense(embeddings)
        if self.direct is None:
            return rows
        forms = batch.direct.nonzero()[:, 0]
        direct = self.direct(batch.direct[forms, None]).to(rows)
        return rows.index_add_(0, forms, direct * DIRECT_GAIN)
