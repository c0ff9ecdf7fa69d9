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


def sum_rows(rows: Tensor, picked: Tensor, is_trained: Tensor | None = None) -> Tensor:
    """[count, width] and [sums, members] give [sums, width].

    With `is_trained`, the gradient is sparse: it has only those rows, and only if they are in use.
    """
    return SumRows.apply(rows, picked, is_trained)  # type: ignore[no-any-return,no-untyped-call]


class SumRows(torch.autograd.Function):
    """A row's gradient is a sum of rows too: those of the sums that it is a member of."""

    @staticmethod
    def forward(context: Any, rows: Tensor, picked: Tensor, is_trained: Tensor | None) -> Tensor:
        context.picked, context.is_trained, context.shape = picked, is_trained, rows.shape
        return embedding_bag(picked, rows.detach(), mode="sum")

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        picked, is_trained = context.picked, context.is_trained
        # Each use of a row as one number: the row, and then the sum that it went into.
        uses = (picked << 32 | torch.arange(len(picked), device=picked.device)[:, None]).flatten()
        if is_trained is not None:
            uses = uses.masked_select(is_trained.index_select(0, picked.flatten()))
        # On a CPU, PyTorch's own sort takes over ten times as long.
        uses = torch.from_numpy(np.sort(uses.numpy())) if uses.is_cpu else uses.sort().values
        if is_trained is None:
            counts = (uses >> 32).bincount(minlength=context.shape[0])
        else:
            rows, counts = (uses >> 32).unique_consecutive(return_counts=True)
        starts = counts.cumsum(0) - counts
        sums = embedding_bag(uses & 0xFFFFFFFF, gradient.contiguous(), starts, mode="sum")
        if is_trained is not None:
            sums = torch.sparse_coo_tensor(rows[None], sums, context.shape, check_invariants=False)
        return sums, None, None


class Table(nn.Module):
    """Sums rows of a large table. Row 0 stays zeros."""

    is_trained: Tensor

    def __init__(self, count: int, width: int) -> None:
        super().__init__()
        self.rows = nn.Parameter(torch.zeros(count + 1, width))
        self.register_buffer("is_trained", torch.arange(count + 1) > 0)

    def forward(self, picked: Tensor) -> Tensor:
        if not picked.numel():
            return self.rows.new_zeros(len(picked), self.rows.shape[1])
        return sum_rows(self.rows, picked, self.is_trained)
