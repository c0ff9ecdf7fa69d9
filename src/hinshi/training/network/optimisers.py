"""FTRL-Proximal, Adam and SOAP. Of a table with a sparse gradient, they touch the rows in use."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from hinshi.training.settings import Optimiser

Group = dict[str, Any]


class RowOptimiser(torch.optim.Optimizer):
    """An update rule with two values of state for each weight."""

    def start(self, weights: Tensor, group: Group) -> tuple[Tensor, Tensor]:
        raise NotImplementedError

    def update(self, w: Tensor, g: Tensor, first: Tensor, second: Tensor, group: Group) -> None:
        raise NotImplementedError

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            group["steps"] = group.get("steps", 0) + 1
            for weights in group["params"]:
                if weights.grad is not None and weights.numel():
                    self._step(weights, weights.grad, group)

    def _step(self, weights: Tensor, gradient: Tensor, group: Group) -> None:
        state = self.state[weights]
        if not state:
            state["first"], state["second"] = self.start(weights, group)
        whole = weights, state["first"], state["second"]
        if not gradient.is_sparse:
            self.update(whole[0], gradient, whole[1], whole[2], group)
            return
        rows = gradient._indices()[0]
        if not (rows[1:] > rows[:-1]).all():
            gradient = gradient.coalesce()
            rows = gradient.indices()[0]
        w, first, second = (tensor.index_select(0, rows) for tensor in whole)
        self.update(w, gradient._values(), first, second, group)
        for tensor, part in zip(whole, (w, first, second), strict=True):
            if tensor.is_cpu:  # `index_copy_` is slower there.
                tensor.numpy(force=True)[rows.numpy()] = part.numpy()
            else:
                tensor.index_copy_(0, rows, part)


class Ftrl(RowOptimiser):
    """Follow the proximally regularised leader (McMahan, 2011). `lr` is its alpha."""

    def __init__(
        self, parameters: Iterable[Any], lr: float, beta: float = 1, l1: float = 0, l2: float = 0
    ) -> None:
        super().__init__(parameters, {"lr": lr, "beta": beta, "l1": l1, "l2": l2})

    def start(self, weights: Tensor, group: Group) -> tuple[Tensor, Tensor]:
        # Weights are derived from z, so z = 0 would wipe the random start.
        z = -weights * (group["beta"] / group["lr"] + group["l2"]) - weights.sign() * group["l1"]
        return z, torch.zeros_like(weights)

    def update(self, w: Tensor, g: Tensor, first: Tensor, second: Tensor, group: Group) -> None:
        z, root_n, alpha = first, second, group["lr"]
        z.add_(g).addcmul_(root_n, w, value=1 / alpha)
        root_n.mul_(root_n).addcmul_(g, g).sqrt_()
        z.addcmul_(root_n, w, value=-1 / alpha)
        scale = root_n.add(group["beta"] + alpha * group["l2"]).div_(-alpha)
        torch.div(functional.softshrink(z, group["l1"]), scale, out=w)


class Adam(RowOptimiser):
    """Adam, with `l2` as a decoupled weight decay."""

    BETAS = 0.9, 0.99
    # Gradients are sums over words, so this floor mutes those of words that are long learnt.
    FLOOR = 1e-3

    def __init__(self, parameters: Iterable[Any], lr: float, l2: float = 0) -> None:
        super().__init__(parameters, {"lr": lr, "l2": l2})

    def start(self, weights: Tensor, group: Group) -> tuple[Tensor, Tensor]:
        return torch.zeros_like(weights), torch.zeros_like(weights)

    def update(self, w: Tensor, g: Tensor, first: Tensor, second: Tensor, group: Group) -> None:
        first.lerp_(g, 1 - self.BETAS[0])
        second.mul_(self.BETAS[1]).addcmul_(g, g, value=1 - self.BETAS[1])
        first_share, second_share = (1 - beta ** group["steps"] for beta in self.BETAS)
        if group["l2"]:
            w.mul_(1 - group["lr"] * group["l2"])
        spread = second.sqrt().add_(self.FLOOR)
        w.addcdiv_(first, spread, value=-group["lr"] * second_share**0.5 / first_share)


class Soap(Adam):
    """Adam along the principal axes of each matrix's gradients (Vyas et al., 2024).

    A layer's inputs are strongly correlated, which slows plain Adam down. A small network, with
    no units to spare, gains most.
    """

    MOMENTUM = 0.95
    COVARIANCE_DECAY = 0.99
    STEPS_BETWEEN_TURNS = 40
    LONGEST_SIDE = 1024  # The axes of a longer one cost more than they gain.

    def __init__(
        self,
        parameters: Iterable[Any],
        lr: float,
        l2: float = 0,
        precision: torch.dtype = torch.float32,
    ) -> None:
        super().__init__(parameters, lr, l2)
        self._precision = precision  # of the products with the axes
        self._axes: dict[Tensor, list[Tensor]] = {}  # in that precision

    def _step(self, weights: Tensor, gradient: Tensor, group: Group) -> None:
        if gradient.is_sparse or weights.ndim != 2 or max(weights.shape) > self.LONGEST_SIDE:
            super()._step(weights, gradient, group)
            return
        state, steps = self.state[weights], group["steps"]
        if not state:
            state["first"], state["second"] = self.start(weights, group)
            state["covariances"] = [weights.new_zeros(side, side) for side in weights.shape]
            state["axes"] = [torch.eye(side, device=weights.device) for side in weights.shape]
        gradient = gradient.to(self._precision)
        if steps % 2:  # They change slowly.
            for covariance, each in zip(state["covariances"], (gradient, gradient.T), strict=True):
                covariance.mul_(self.COVARIANCE_DECAY**2).add_(each @ each.T)
        if steps % self.STEPS_BETWEEN_TURNS == 0 or steps.bit_count() == 1:
            self._turn_axes(state)
            self._axes.pop(weights, None)
        if weights not in self._axes:
            self._axes[weights] = [axes.to(self._precision) for axes in state["axes"]]

        left, right = self._axes[weights]
        turned = (left.T @ gradient @ right).float()
        first = state["first"].lerp_(turned, 1 - self.MOMENTUM)
        second = state["second"].lerp_(turned.square_(), 1 - self.BETAS[1])
        direction = left @ (first / second.sqrt().add_(self.FLOOR)).to(left) @ right.T
        correction = (1 - self.BETAS[1] ** steps) ** 0.5 / (1 - self.MOMENTUM**steps)
        weights.mul_(1 - group["lr"] * group["l2"]).sub_(direction, alpha=group["lr"] * correction)

    @staticmethod
    def _turn_axes(state: dict[str, Any]) -> None:
        """One round of power iteration, with the axes kept in order of their variance."""
        for side, axes in enumerate(state["axes"]):
            stretched = state["covariances"][side] @ axes
            order = (stretched * axes).sum(0).argsort(descending=True, stable=True)
            state["second"] = state["second"].index_select(side, order)
            # An axis with no variance yet stays where it is.
            new = torch.linalg.qr((stretched + 1e-6 * axes)[:, order]).Q
            # The momentum is kept along the axes, so it turns with them.
            momentum = state["first"].transpose(0, side)
            state["first"] = (new.T @ (axes @ momentum)).transpose(0, side).contiguous()
            axes.copy_(new)


def make_optimiser(network: nn.Module, settings: Optimiser, precision: torch.dtype) -> RowOptimiser:
    named = list(network.named_parameters())
    groups = [
        {"params": [each for name, each in named if name.endswith(".rows") == is_table], "lr": rate}
        for is_table, rate in ((False, settings.rate), (True, settings.sparse_rate))
    ]
    if settings.name == "ftrl":
        return Ftrl(groups, settings.rate, settings.beta, settings.l1, settings.l2)
    if settings.name == "soap":
        return Soap(groups, settings.rate, settings.l2, precision)
    return Adam(groups, settings.rate, settings.l2)
