"""Gated scans, which carry a running summary of a sentence from each of its ends."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

WORDS_IN_CHUNK = 16


def gated_scans(sums: Tensor, is_last: Tensor) -> Tensor:
    """For each word, the forward state before it and the backward state after it.

    A state is `h[t] = a[t] * h[t-1] + (1 - a[t]) * c[t]`, where `a = sigmoid(g)`.
    `sums` is [words, 4 * units]: forward and backward `g`, then the same of `c`.
    `is_last` is [words], and marks the ends of sentences. The result is [words, 2 * units].
    """
    return GatedScans.apply(sums, is_last)  # type: ignore[no-any-return,no-untyped-call]


class GatedScans(torch.autograd.Function):
    """The backward half is turned round, so that both run in one pass."""

    @staticmethod
    def forward(context: Any, sums: Tensor, is_last: Tensor) -> Tensor:
        gates, inputs = (_turned(half).float() for half in sums.chunk(2, 1))
        gates.sigmoid_()
        # Nothing passes from a sentence to the next.
        ends = torch.stack([is_last, is_last.roll(1).flip(0)], 1)
        passes = (~ends).float().repeat_interleave(gates.shape[1] // 2, 1)
        kept = gates * passes
        taken = passes.sub_(kept)
        states = _recurrence(kept, taken * inputs)
        before = functional.pad(states[:-1], (0, 0, 1, 0))
        context.save_for_backward(gates, inputs, kept, taken, before)
        return _turned(before.to(sums))

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        gates, inputs, kept, taken, before = context.saved_tensors
        of_before = _recurrence(kept.flip(0), _turned(gradient).flip(0).float()).flip(0)
        of_inputs = functional.pad(of_before[1:], (0, 0, 0, 1)).mul_(taken)
        of_gates = (before - inputs).mul_(gates).mul_(of_inputs)
        return torch.cat([_turned(each.to(gradient)) for each in (of_gates, of_inputs)], 1), None


def _turned(values: Tensor) -> Tensor:
    forward, backward = values.chunk(2, 1)
    return torch.cat([forward, backward.flip(0)], 1)


def _recurrence(a: Tensor, b: Tensor) -> Tensor:
    """`h[t] = a[t] * h[t-1] + b[t]`: within all chunks at once, and then from chunk to chunk."""
    words, units = a.shape
    padding = (0, 0, 0, -words % WORDS_IN_CHUNK)
    a, h = (functional.pad(each, padding).view(-1, WORDS_IN_CHUNK, units) for each in (a, b))
    products, states = a.unbind(1), h.unbind(1)
    for t in range(1, WORDS_IN_CHUNK):
        states[t].addcmul_(products[t], states[t - 1])
        products[t].mul_(products[t - 1])
    if len(h) > 1:
        h[1:].addcmul_(a[1:], _recurrence(products[-1][:-1], states[-1][:-1])[:, None])
    return h.view(-1, units)[:words]
