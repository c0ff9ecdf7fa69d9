"""FTRL-Proximal, Adam and SOAP. Of a table with a sparse gradient, they touch the rows in use."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from hinshi.training.network.layers import lowered
from hinshi.training.settings import Optimiser

State = dict[str, Any]


class RowOptimiser:
    """An update rule with two values of state for each weight.

    It is no `torch.optim.Optimizer`, since making one spends seconds on importing a compiler.
    """

    def __init__(self, parameters: Iterable[Tensor], rate: float, settings: Optimiser) -> None:
        self.parameters, self.rate, self.settings = list(parameters), rate, settings
        self.states = [self.start(weights.detach()) for weights in self.parameters]

    def start(self, weights: Tensor) -> State:
        return {"steps": 0, "first": torch.zeros_like(weights), "second": torch.zeros_like(weights)}

    def update(self, w: Tensor, g: Tensor, state: State, rate: float) -> None:
        raise NotImplementedError

    @torch.no_grad()
    def step(self, share: float = 1) -> None:
        """Uses the gradients up, at this share of the rate."""
        for weights, state in zip(self.parameters, self.states, strict=True):
            gradient, weights.grad = weights.grad, None
            if gradient is not None and weights.numel():
                state["steps"] += 1
                update = self._update_rows if gradient.is_sparse else self.update
                update(weights, gradient, state, share * self.rate)

    def _update_rows(self, table: Tensor, gradient: Tensor, state: State, rate: float) -> None:
        rows = gradient._indices()[0]
        if not (rows[1:] > rows[:-1]).all():
            gradient = gradient.coalesce()
            rows = gradient.indices()[0]
        whole = table, state["first"], state["second"]
        w, first, second = parts = [tensor.index_select(0, rows) for tensor in whole]
        self.update(w, gradient._values(), state | {"first": first, "second": second}, rate)
        for tensor, part in zip(whole, parts, strict=True):
            if tensor.is_cpu:  # `index_copy_` is slower there.
                tensor.numpy(force=True)[rows.numpy()] = part.numpy()
            else:
                tensor.index_copy_(0, rows, part)


class Ftrl(RowOptimiser):
    """Follow the proximally regularised leader (McMahan, 2011). The rate is its alpha."""

    def start(self, weights: Tensor) -> State:
        # Weights are derived from z, so z = 0 would wipe the random start.
        beta, l1, l2 = self.settings.beta, self.settings.l1, self.settings.l2
        z = -weights * (beta / self.rate + l2) - weights.sign() * l1
        return super().start(weights) | {"first": z}

    def update(self, w: Tensor, g: Tensor, state: State, rate: float) -> None:
        z, root_n, alpha = state["first"], state["second"], self.rate  # It slows down by itself.
        z.add_(g).addcmul_(root_n, w, value=1 / alpha)
        root_n.mul_(root_n).addcmul_(g, g).sqrt_()
        z.addcmul_(root_n, w, value=-1 / alpha)
        scale = root_n.add(self.settings.beta + alpha * self.settings.l2).div_(-alpha)
        torch.div(functional.softshrink(z, self.settings.l1), scale, out=w)


class Adam(RowOptimiser):
    """Adam, with `l2` as a decoupled weight decay."""

    # Gradients are sums over words, so this floor mutes those of words that are long learnt.
    FLOOR = 1e-3

    def update(self, w: Tensor, g: Tensor, state: State, rate: float, beta1: float = 0.9) -> None:
        steps, beta2 = state["steps"], 0.99
        torch._fused_adamw_(
            [w],
            [g.contiguous()],
            exp_avgs=[state["first"]],
            exp_avg_sqs=[state["second"]],
            max_exp_avg_sqs=[],
            state_steps=[torch.tensor(float(steps), device=w.device)],
            lr=rate,
            beta1=beta1,
            beta2=beta2,
            weight_decay=self.settings.l2,
            eps=self.FLOOR / (1 - beta2**steps) ** 0.5,
            amsgrad=False,
            maximize=False,
        )


class Soap(Adam):
    """Adam along the principal axes of each matrix's gradients (Vyas et al., 2024).

    A layer's inputs are strongly correlated, which slows plain Adam down. A small network, with
    no units to spare, gains most.
    """

    COVARIANCE_DECAY = 0.99
    STEPS_BETWEEN_TURNS = 40
    LONGEST_SIDE = 1024  # The axes of a longer one cost more than they gain.

    def start(self, weights: Tensor) -> State:
        state = super().start(weights)
        if weights.ndim == 2 and max(weights.shape) <= self.LONGEST_SIDE:
            axes = [torch.eye(side).to(weights) for side in weights.shape]
            # Large products are as precise as the network's. Small ones are faster as they are.
            state["axes"] = [*map(lowered, axes)] if weights.numel() > 8192 else axes
            state["covariances"] = [weights.new_zeros(side, side) for side in weights.shape]
        return state

    def update(self, w: Tensor, g: Tensor, state: State, rate: float, beta1: float = 0.9) -> None:
        if "axes" not in state:
            return super().update(w, g, state, rate)
        steps, (left, right) = state["steps"], state["axes"]
        g = g.to(left)
        if steps % 2:  # They change slowly.
            for covariance, each in zip(state["covariances"], (g, g.T), strict=True):
                covariance.mul_(self.COVARIANCE_DECAY**2).add_(each @ each.T)
        if steps % self.STEPS_BETWEEN_TURNS == 0 or steps.bit_count() == 1:
            self._turn_axes(state)
        change = torch.zeros_like(w)
        super().update(change, (left.T @ g @ right).float(), state, rate, beta1=0.95)
        w.mul_(1 - rate * self.settings.l2).add_(left @ change.to(left) @ right.T)

    @staticmethod
    def _turn_axes(state: State) -> None:
        """One round of power iteration, with the axes kept in order of their variance."""
        for side, stored in enumerate(state["axes"]):
            axes = stored.float()
            stretched = state["covariances"][side] @ axes
            order = (stretched * axes).sum(0).argsort(descending=True, stable=True)
            state["second"] = state["second"].index_select(side, order)
            # An axis with no variance yet stays where it is.
            new = torch.linalg.qr((stretched + 1e-6 * axes)[:, order]).Q
            # The momentum is kept along the axes, so it turns with them.
            momentum = state["first"].transpose(0, side)
            state["first"] = (new.T @ (axes @ momentum)).transpose(0, side).contiguous()
            stored.copy_(new)


def make_optimisers(network: nn.Module, settings: Optimiser) -> list[RowOptimiser]:
    """One for the layers, and one for the tables."""
    named = list(network.named_parameters())
    layers = [weights for name, weights in named if not name.endswith(".rows")]
    tables = [weights for name, weights in named if name.endswith(".rows")]
    kind = {"ftrl": Ftrl, "adam": Adam, "soap": Soap}[settings.name]
    return [
        kind(layers, settings.rate, settings),
        (Adam if kind is Soap else kind)(tables, settings.sparse_rate, settings),
    ]
