"""A word's embedding: what the network knows of it before it looks at any other word."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from hinshi.training.network.batch import Batch, InputSizes, PartInputs, PartSizes
from hinshi.training.network.layers import Activation, Dense, HiddenLayer, dropout
from hinshi.training.network.rows import Table
from hinshi.training.settings import Layer, Word

# Direct rows are larger than an embedding, and must be learnt at the same rate.
DIRECT_GAIN = 2


class EmbeddingPart(nn.Module):
    """Export works all of this out for each key, so that the engine only adds rows."""

    def __init__(self, sizes: PartSizes, settings: Word) -> None:
        super().__init__()
        self.sizes, self.settings = sizes, settings
        self.rare_units = 0 if sizes.lower_column is None else settings.rare_units
        self.widths = [
            (is_vector and settings.vector_units) or size
            for size, is_vector in zip(sizes.dense, sizes.is_vector, strict=True)
        ]
        # A hidden layer over each vector. It has no bias: a word without a vector gets zeros.
        self.vector_layers = nn.ParameterDict()
        for number, size in enumerate(sizes.dense):
            if sizes.is_vector[number] and (units := settings.vector_units):
                self.vector_layers[str(number)] = torch.randn(units, size) * (2 / units) ** 0.5
        # Each input has a length of about 1, however wide it is.
        spread = 0.25 / max(len(sizes.dense), 1) ** 0.5
        self.projection = nn.Parameter(torch.randn(sizes.units, sum(self.widths)) * spread)
        self.learned = Table(sizes.learned_rows, sizes.units)

    def read(self, number: int, dense: Tensor) -> Tensor:
        weights = self.vector_layers.get(str(number))
        return dense if weights is None else linear(dense, weights).relu()

    def forward(self, inputs: PartInputs) -> Tensor:
        learned = dropout(self.learned(inputs.learned), self.settings.row_dropout, self.training)
        if not inputs.dense:
            return learned
        dense = torch.cat([self.read(number, each) for number, each in enumerate(inputs.dense)], 1)
        dense = dropout(dense, self.settings.input_dropout, self.training)
        projected = linear(dense, self.projection)
        if self.rare_units:  # Most words are too rare for a learned row, and are stored short.
            is_common = inputs.learned[:, self.sizes.lower_column, None] > 0
            is_kept = torch.arange(self.sizes.units, device=dense.device) < self.rare_units
            projected = projected * (is_common | is_kept)
        return learned + projected


class Embedding(nn.Module):
    def __init__(self, sizes: InputSizes, settings: Word) -> None:
        super().__init__()
        self.has_layers = settings.has_layers
        self.parts = nn.ModuleList(EmbeddingPart(part, settings) for part in sizes.parts)
        units = sum(part.units for part in sizes.parts)
        self.boundary = nn.Parameter(0.1 * torch.randn(units))
        if self.has_layers:
            self.input, self.output = Activation(units), Activation(units)
            self.mix = HiddenLayer([self.input], Layer("relu", settings.mix_units))
            self.unmix = Dense([self.mix.units], units)

    def forward(self, batch: Batch) -> Tensor:
        """[1 + forms, units]"""
        parts = [part(inputs) for part, inputs in zip(self.parts, batch.parts, strict=True)]
        sums = torch.cat([self.boundary[None], torch.cat(parts, 1)[1:]])
        if not self.has_layers:
            return sums
        mixed: Tensor = self.output(sums + self.unmix(self.mix(self.input(sums))))
        return mixed


class RecordRows(nn.Module):
    """What a stage computes from a word alone, which the engine keeps in the word's record.

    The commonest words add direct rows, learned freely, so a small embedding can serve the rest.
    """

    def __init__(self, embedding: Embedding, width: int, direct_rows: int) -> None:
        super().__init__()
        self.dense = Dense([embedding.output], width)
        self.direct = Table(direct_rows, width) if direct_rows else None

    def forward(self, embeddings: Tensor, batch: Batch) -> Tensor:
        rows: Tensor = self.dense(embeddings)
        if self.direct is None:
            return rows
        forms = batch.direct.nonzero()[:, 0]
        direct = self.direct(batch.direct[forms, None]).to(rows)
        return rows.index_add_(0, forms, direct * DIRECT_GAIN)
