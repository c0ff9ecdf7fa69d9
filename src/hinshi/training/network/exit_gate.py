"""The exit gate: how far a word's neighbours bear out the tags that the word stage gives it."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from hinshi import _native
from hinshi.training.network.batch import REACH
from hinshi.training.network.layers import Activation, Dense
from hinshi.training.network.rows import sum_rows, take_rows

RADIUS, WIDTH = _native.GATE_RADIUS, _native.GATE_WIDTH
PLACES = [REACH + offset for offset in range(-RADIUS, RADIUS + 1) if offset]


class ExitGate(nn.Module):
    """A word's query times its neighbours' keys, which is added to the word stage's margin.

    The sum is trained to be the log odds that the later stages would change nothing.
    """

    def __init__(self, embedding: Activation, scores: int) -> None:
        super().__init__()
        self.keys, self.key_units = Dense([embedding], WIDTH), Activation(WIDTH)
        self.query = Dense([embedding], WIDTH + 1)  # The last output is a constant term.
        self.query_of_tag = nn.Parameter(torch.zeros(scores, WIDTH + 1))
        nn.init.zeros_(self.query.weight)

    def forward(self, embeddings: Tensor, forms: Tensor, best: Tensor) -> Tensor:
        """`best` is [words, 2]: the places of each word's best tags among its scores."""
        embeddings = embeddings.detach()  # It learns from the tagger, and takes none of its room.
        keys = self.key_units(self.keys(embeddings)).reshape(-1, WIDTH // len(PLACES))
        picked = forms[:, PLACES] * len(PLACES) + torch.arange(len(PLACES), device=forms.device)
        query = take_rows(self.query(embeddings), forms[:, REACH, None])
        query, constant = (query + sum_rows(self.query_of_tag, best)).split(WIDTH, 1)
        return torch.add((query * take_rows(keys, picked)).sum(1), constant[:, 0])
