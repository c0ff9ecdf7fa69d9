"""Gathering and summing rows, with gradients that a CPU works out much faster than PyTorch's."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from hinshi.training.network.batch import around


def sum_window(rows: Tensor, forms: Tensor, radius: int) -> Tensor:
    """Each form has a row for each place in a window; a word sums those of its neighbours."""
    places = 2 * radius + 1
    picked = around(forms, radius) * places + torch.arange(places, device=forms.device)
    return sum_rows(rows.reshape(len(rows) * places, -1), picked)


def take_rows(rows: Tensor, picked: Tensor) -> Tensor:
    """[count, width] and [words, places] give [words, places * width]."""
    return sum_rows(rows, picked.reshape(-1, 1)).view(len(picked), picked.shape[1] * rows.shape[1])


def of_words(rows: Tensor, words: Tensor | None) -> Tensor:
    """None stands for all words."""
    if words is None:
        return rows
    return take_rows(rows, words[:, None]) if rows.requires_grad else rows.index_select(0, words)


def sum_rows(rows: Tensor, picked: Tensor) -> Tensor:
    """[count, width] and [sums, members] give [sums, width]."""
    return SumRows.apply(rows, picked)  # type: ignore[no-any-return,no-untyped-call]


class SumRows(torch.autograd.Function):
    """A row's gradient is a sum of rows too: those of the sums that it is a member of."""

    @staticmethod
    def forward(context: Any, rows: Tensor, picked: Tensor) -> Tensor:
        context.picked, context.count = picked, len(rows)
        return embedding_bag(picked, rows.detach(), mode="sum")

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        rows, sums = _by_row(context.picked)
        return _sum_runs(gradient, sums, rows.bincount(minlength=context.count)), None


class Table(nn.Module):
    """Sums rows of a large table, with a gradient for the rows in use alone. Row 0 is zeros."""

    is_trained: Tensor

    def __init__(self, count: int, width: int) -> None:
        super().__init__()
        self.rows = nn.Parameter(torch.zeros(count + 1, width))
        self.register_buffer("is_trained", torch.arange(count + 1) > 0)

    def forward(self, picked: Tensor) -> Tensor:
        if not picked.numel():
            return self.rows.new_zeros(len(picked), self.rows.shape[1])
        return SumTableRows.apply(self.rows, picked, self.is_trained)  # type: ignore[no-any-return,no-untyped-call]


class SumTableRows(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, table: Tensor, picked: Tensor, is_trained: Tensor) -> Tensor:
        context.picked, context.is_trained, context.shape = picked, is_trained, table.shape
        return embedding_bag(picked, table.detach(), mode="sum")

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        rows, sums = _by_row(context.picked)
        kept = context.is_trained.index_select(0, rows).nonzero()[:, 0]
        used, counts = rows.index_select(0, kept).unique_consecutive(return_counts=True)
        values = _sum_runs(gradient, sums.index_select(0, kept), counts)
        sparse = torch.sparse_coo_tensor(used[None], values, context.shape, check_invariants=False)
        return sparse, None, None


def _by_row(picked: Tensor) -> tuple[Tensor, Tensor]:
    """Every use of a row, sorted: the row, and the sum that it went into."""
    uses = (picked << 32 | torch.arange(len(picked), device=picked.device)[:, None]).flatten()
    # On a CPU, PyTorch's own sort takes over ten times as long.
    uses = torch.from_numpy(np.sort(uses.numpy())) if uses.is_cpu else uses.sort().values
    return uses >> 32, uses & 0xFFFFFFFF


def _sum_runs(rows: Tensor, picked: Tensor, lengths: Tensor) -> Tensor:
    return embedding_bag(picked, rows.contiguous(), lengths.cumsum(0) - lengths, mode="sum")
