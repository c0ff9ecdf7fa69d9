"""The exit gate, which estimates how well a word's neighbours support the word stage's tags."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from hinshi import _native
from hinshi.training.network.batch import REACH
from hinshi.training.network.layers import Activation, Dense
from hinshi.training.network.rows import concatenate_rows, sum_rows

RADIUS = _native.GATE_RADIUS
WIDTH = _native.GATE_WIDTH
# The neighbours' indices in a window.
NEIGHBOURS = [REACH + offset for offset in range(-RADIUS, RADIUS + 1) if offset != 0]


class ExitGate(nn.Module):
    """The dot product of a word's query with its neighbours' keys.

    It is added to the word stage's margin. The sum is trained to be the log odds that the later
    stages would leave the word's tags as they are.
    """

    def __init__(self, embedding: Activation, score_count: int) -> None:
        super().__init__()
        self.keys = Dense([embedding], WIDTH)
        self.key_units = Activation(WIDTH)
        self.query = Dense([embedding], WIDTH + 1)  # The last output is a constant term.
        self.query_of_tag = nn.Parameter(torch.zeros(score_count, WIDTH + 1))
        nn.init.zeros_(self.query.weight)

    def forward(self, embeddings: Tensor, forms: Tensor, best: Tensor) -> Tensor:
        """`best` is [words, 2]: the indices of each word's best classes among its scores."""
        embeddings = embeddings.detach()  # The gate must not use up the embedding's capacity.
        # Each form has a short key for each position that it can have as a neighbour.
        keys = self.key_units(self.keys(embeddings)).reshape(-1, WIDTH // len(NEIGHBOURS))
        positions = torch.arange(len(NEIGHBOURS), device=forms.device)
        key_rows = forms[:, NEIGHBOURS] * len(NEIGHBOURS) + positions

        word_query = concatenate_rows(self.query(embeddings), forms[:, REACH, None])
        tag_query = sum_rows(self.query_of_tag, best)
        query, constant = (word_query + tag_query).split(WIDTH, dim=1)
        products = query * concatenate_rows(keys, key_rows)
        return torch.add(products.sum(dim=1), constant[:, 0])
