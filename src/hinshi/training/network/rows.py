"""Gathering and summing rows, with a backward pass that is much faster on a CPU than PyTorch's."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from hinshi.training.network.batch import narrow_windows

# To sort the uses of rows quickly, each is packed into one integer. Its high bits hold the row's
# index, and this many low bits hold the index of the sum that the row is in.
SUM_BITS = 32
SUM_MASK = (1 << SUM_BITS) - 1


def sum_window(rows: Tensor, forms: Tensor, radius: int) -> Tensor:
    """Return, for each word, the sum of what the words in its window contribute.

    `rows` is [1 + forms, window size * width]: each form's contribution from each position.
    """
    window_size = 2 * radius + 1
    positions = torch.arange(window_size, device=forms.device)
    indices = narrow_windows(forms, radius) * window_size + positions
    return sum_rows(rows.reshape(len(rows) * window_size, -1), indices)


def concatenate_rows(rows: Tensor, indices: Tensor) -> Tensor:
    """Gather from `rows`, [count, width], at `indices`, [words, n], to give [words, n * width]."""
    gathered = sum_rows(rows, indices.reshape(-1, 1))
    return gathered.view(len(indices), indices.shape[1] * rows.shape[1])


def rows_of_words(rows: Tensor, words: Tensor | None) -> Tensor:
    """Return `rows[words]`, or all the rows if `words` is None."""
    if words is None:
        return rows
    if rows.requires_grad:
        return concatenate_rows(rows, words[:, None])
    return rows.index_select(0, words)


def sum_rows(rows: Tensor, indices: Tensor, is_trained: Tensor | None = None) -> Tensor:
    """Return `rows[indices].sum(dim=1)`: [count, width] and [sums, n] give [sums, width].

    With `is_trained`, the gradient is sparse. It has only the rows that are trained and in use.
    """
    return SumRows.apply(rows, indices, is_trained)  # type: ignore[no-any-return,no-untyped-call]


class SumRows(torch.autograd.Function):
    """The gradient of a row is itself a sum of rows: the gradients of the sums that it is in."""

    @staticmethod
    def forward(context: Any, rows: Tensor, indices: Tensor, is_trained: Tensor | None) -> Tensor:
        context.indices = indices
        context.is_trained = is_trained
        context.shape = rows.shape
        return embedding_bag(indices, rows.detach(), mode="sum")

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        indices = context.indices
        sum_indices = torch.arange(len(indices), device=indices.device)
        uses = ((indices << SUM_BITS) | sum_indices[:, None]).flatten()

        if context.is_trained is None:
            uses = _sort(uses)
            counts = (uses >> SUM_BITS).bincount(minlength=context.shape[0])
            return _sum_gradients(gradient, uses, counts), None, None

        uses = _sort(uses.masked_select(context.is_trained.index_select(0, indices.flatten())))
        rows, counts = (uses >> SUM_BITS).unique_consecutive(return_counts=True)
        sums = _sum_gradients(gradient, uses, counts)
        sparse = torch.sparse_coo_tensor(rows[None], sums, context.shape, check_invariants=False)
        return sparse, None, None


class RowTable(nn.Module):
    """A large table whose rows are summed, with a sparse gradient. Row 0 stays all zeros."""

    is_trained: Tensor

    def __init__(self, count: int, width: int) -> None:
        super().__init__()
        self.rows = nn.Parameter(torch.zeros(count + 1, width))
        self.register_buffer("is_trained", torch.arange(count + 1) > 0)

    def forward(self, indices: Tensor) -> Tensor:
        if indices.numel() == 0:
            return self.rows.new_zeros(len(indices), self.rows.shape[1])
        return sum_rows(self.rows, indices, self.is_trained)


def _sort(values: Tensor) -> Tensor:
    if values.is_cpu:  # PyTorch's own sort takes over ten times as long there.
        return torch.from_numpy(np.sort(values.numpy()))
    return values.sort().values


def _sum_gradients(gradient: Tensor, sorted_uses: Tensor, use_counts: Tensor) -> Tensor:
    """Return the gradient of each row, given how many of the uses are its own."""
    starts = use_counts.cumsum(dim=0) - use_counts
    return embedding_bag(sorted_uses & SUM_MASK, gradient.contiguous(), starts, mode="sum")
