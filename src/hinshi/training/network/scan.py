"""Gated scans, which carry a running summary of a sentence from each of its ends."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

WORDS_IN_CHUNK = 16


def gated_scans(sums: Tensor, is_last: Tensor) -> Tensor:
    """Return, for each word, the forward state before it and the backward state after it.

    A state is `h[t] = a[t] * h[t-1] + (1 - a[t]) * c[t]`, where `a = sigmoid(g)`.
    `sums` is [words, 4 * units]: the forward and backward `g`, then the forward and backward `c`.
    `is_last` is [words], and marks the ends of sentences. The result is [words, 2 * units].
    """
    return GatedScans.apply(sums, is_last)  # type: ignore[no-any-return,no-untyped-call]


class GatedScans(torch.autograd.Function):
    """Both scans at once. The backward one's words are reversed, so that both run the same way."""

    @staticmethod
    def forward(context: Any, sums: Tensor, is_last: Tensor) -> Tensor:
        gate_sums, input_sums = sums.chunk(2, dim=1)
        gates = _reverse_second_half(gate_sums).float().sigmoid_()
        inputs = _reverse_second_half(input_sums).float()

        # The state is cleared at the end of each sentence, so nothing passes to the next.
        is_first = is_last.roll(1)
        is_end = torch.stack([is_last, is_first.flip(0)], dim=1)
        mask = (~is_end).float().repeat_interleave(gates.shape[1] // 2, dim=1)
        state_weights = gates * mask
        input_weights = mask.sub_(state_weights)

        states = _linear_recurrence(state_weights, input_weights * inputs)
        previous_states = functional.pad(states[:-1], (0, 0, 1, 0))
        context.save_for_backward(gates, inputs, state_weights, input_weights, previous_states)
        return _reverse_second_half(previous_states.to(sums))

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        gates, inputs, state_weights, input_weights, previous_states = context.saved_tensors
        # The gradient of the states follows the same recurrence, in the opposite direction.
        output_gradient = _reverse_second_half(gradient).flip(0).float()
        previous_gradient = _linear_recurrence(state_weights.flip(0), output_gradient).flip(0)
        state_gradient = functional.pad(previous_gradient[1:], (0, 0, 0, 1))
        input_gradient = state_gradient.mul_(input_weights)
        gate_gradient = (previous_states - inputs).mul_(gates).mul_(input_gradient)
        halves = [
            _reverse_second_half(gate_gradient.to(gradient)),
            _reverse_second_half(input_gradient.to(gradient)),
        ]
        return torch.cat(halves, dim=1), None


def _reverse_second_half(values: Tensor) -> Tensor:
    """Reverse the order of the words in the second half of the columns."""
    forward, backward = values.chunk(2, dim=1)
    return torch.cat([forward, backward.flip(0)], dim=1)


def _linear_recurrence(a: Tensor, b: Tensor) -> Tensor:
    """Return `h`, where `h[t] = a[t] * h[t-1] + b[t]`.

    A loop over all words would be slow. This solves all the chunks at once, each from a zero
    state. It then solves the same recurrence over whole chunks, to find what each one inherits.
    """
    words, units = a.shape
    padding = (0, 0, 0, -words % WORDS_IN_CHUNK)
    # These are [chunks, WORDS_IN_CHUNK, units]. The loop turns them into running values in place.
    products = functional.pad(a, padding).view(-1, WORDS_IN_CHUNK, units)
    states = functional.pad(b, padding).view(-1, WORDS_IN_CHUNK, units)
    products_at = products.unbind(dim=1)
    states_at = states.unbind(dim=1)
    for t in range(1, WORDS_IN_CHUNK):
        states_at[t].addcmul_(products_at[t], states_at[t - 1])
        products_at[t].mul_(products_at[t - 1])
    if len(states) > 1:
        inherited = _linear_recurrence(products_at[-1][:-1], states_at[-1][:-1])
        states[1:].addcmul_(products[1:], inherited[:, None])
    return states.view(-1, units)[:words]
