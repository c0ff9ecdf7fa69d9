"""The optimizers: FTRL-Proximal, Adam and SOAP. In a table, they update only the rows in use."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from hinshi.training.network.layers import to_autocast_dtype
from hinshi.training.settings import Optimiser

# "steps" counts the updates. "first" and "second" have a value for each weight.
OptimizerState = dict[str, Any]


class RowOptimizer:
    """The base class of update rules that keep two values of state for each weight.

    It is not a `torch.optim.Optimizer`, because creating one spends seconds importing a compiler.
    """

    def __init__(self, parameters: Iterable[Tensor], rate: float, settings: Optimiser) -> None:
        self.parameters = list(parameters)
        self.rate = rate
        self.settings = settings
        self.states = [self.initial_state(weights.detach()) for weights in self.parameters]

    def initial_state(self, weights: Tensor) -> OptimizerState:
        return {"steps": 0, "first": torch.zeros_like(weights), "second": torch.zeros_like(weights)}

    def update(self, weights: Tensor, gradient: Tensor, state: OptimizerState, rate: float) -> None:
        """Update the weights and their state in place."""
        raise NotImplementedError

    @torch.no_grad()
    def step(self, rate_factor: float = 1) -> None:
        """Take a step at `rate_factor` times the learning rate, and clear the gradients."""
        rate = rate_factor * self.rate
        for weights, state in zip(self.parameters, self.states, strict=True):
            gradient = weights.grad
            weights.grad = None
            if gradient is None or weights.numel() == 0:
                continue
            state["steps"] += 1
            if gradient.is_sparse:
                self._update_rows(weights, gradient, state, rate)
            else:
                self.update(weights, gradient, state, rate)

    def _update_rows(
        self, table: Tensor, gradient: Tensor, state: OptimizerState, rate: float
    ) -> None:
        """Copy out the rows that have a gradient, update them, and copy them back."""
        rows = gradient._indices()[0]
        if not (rows[1:] > rows[:-1]).all():  # Coalescing is slow, and seldom needed.
            gradient = gradient.coalesce()
            rows = gradient.indices()[0]
        weights = table.index_select(0, rows)
        first = state["first"].index_select(0, rows)
        second = state["second"].index_select(0, rows)
        self.update(weights, gradient._values(), state | {"first": first, "second": second}, rate)
        _put_rows(table, rows, weights)
        _put_rows(state["first"], rows, first)
        _put_rows(state["second"], rows, second)


def _put_rows(table: Tensor, rows: Tensor, values: Tensor) -> None:
    if table.is_cpu:  # NumPy is faster than `index_copy_` here.
        table.numpy(force=True)[rows.numpy()] = values.numpy()
    else:
        table.index_copy_(0, rows, values)


class Ftrl(RowOptimizer):
    """Follow the proximally regularized leader (McMahan, 2011), in that paper's notation."""

    def initial_state(self, weights: Tensor) -> OptimizerState:
        # The weights are computed from z, so z = 0 would erase their initial values.
        settings = self.settings
        z = -weights * (settings.beta / self.rate + settings.l2) - weights.sign() * settings.l1
        return super().initial_state(weights) | {"first": z}

    def update(self, weights: Tensor, gradient: Tensor, state: OptimizerState, rate: float) -> None:
        alpha = self.rate  # FTRL slows down by itself, so it ignores the scheduled `rate`.
        z = state["first"]
        root_n = state["second"]  # The square root of the sum of squared gradients.
        # z += gradient - (new root_n - old root_n) / alpha * weights
        z.add_(gradient).addcmul_(root_n, weights, value=1 / alpha)
        root_n.mul_(root_n).addcmul_(gradient, gradient).sqrt_()
        z.addcmul_(root_n, weights, value=-1 / alpha)
        denominator = root_n.add(self.settings.beta + alpha * self.settings.l2).div_(-alpha)
        torch.div(functional.softshrink(z, self.settings.l1), denominator, out=weights)


class Adam(RowOptimizer):
    """Adam, with `l2` as decoupled weight decay."""

    BETA1 = 0.9
    BETA2 = 0.99
    # This is large, so that the tiny gradients of words that are well learned are not amplified.
    EPSILON = 1e-3

    def update(self, weights: Tensor, gradient: Tensor, state: OptimizerState, rate: float) -> None:
        self._adam_update(weights, gradient, state, rate, self.BETA1)

    def _adam_update(
        self, weights: Tensor, gradient: Tensor, state: OptimizerState, rate: float, beta1: float
    ) -> None:
        steps = state["steps"]
        torch._fused_adamw_(
            [weights],
            [gradient.contiguous()],
            exp_avgs=[state["first"]],
            exp_avg_sqs=[state["second"]],
            max_exp_avg_sqs=[],
            state_steps=[torch.tensor(float(steps), device=weights.device)],
            lr=rate,
            beta1=beta1,
            beta2=self.BETA2,
            weight_decay=self.settings.l2,
            eps=self.EPSILON / (1 - self.BETA2**steps) ** 0.5,
            amsgrad=False,
            maximize=False,
        )


class Soap(Adam):
    """Adam along the principal axes of each matrix's gradients (Vyas et al., 2024).

    A layer's inputs are strongly correlated, which slows plain Adam down. A small network, with
    no units to spare, gains most.
    """

    ROTATED_BETA1 = 0.95
    COVARIANCE_DECAY = 0.99
    STEPS_BETWEEN_ROTATIONS = 40
    MAX_SIDE = 1024  # For a larger matrix, the axes cost more than they gain.
    MAX_FLOAT32_WEIGHTS = 8192  # For a matrix this small, bfloat16 is no faster.

    def initial_state(self, weights: Tensor) -> OptimizerState:
        state = super().initial_state(weights)
        if weights.ndim == 2 and max(weights.shape) <= self.MAX_SIDE:
            axes = [torch.eye(side).to(weights) for side in weights.shape]
            if weights.numel() > self.MAX_FLOAT32_WEIGHTS:
                axes = [to_autocast_dtype(side_axes) for side_axes in axes]
            state["axes"] = axes
            state["covariances"] = [weights.new_zeros(side, side) for side in weights.shape]
        return state

    def update(self, weights: Tensor, gradient: Tensor, state: OptimizerState, rate: float) -> None:
        if "axes" not in state:
            super().update(weights, gradient, state, rate)
            return
        steps = state["steps"]
        left, right = state["axes"]
        gradient = gradient.to(left)
        if steps % 2 == 1:  # The covariances change slowly, so every other step is enough.
            left_covariance, right_covariance = state["covariances"]
            left_covariance.mul_(self.COVARIANCE_DECAY**2).add_(gradient @ gradient.T)
            right_covariance.mul_(self.COVARIANCE_DECAY**2).add_(gradient.T @ gradient)
        is_power_of_two = steps.bit_count() == 1  # The axes change fastest at the start.
        if is_power_of_two or steps % self.STEPS_BETWEEN_ROTATIONS == 0:
            self._rotate_axes(state)

        rotated_gradient = (left.T @ gradient @ right).float()
        rotated_change = torch.zeros_like(weights)
        self._adam_update(rotated_change, rotated_gradient, state, rate, self.ROTATED_BETA1)
        change = left @ rotated_change.to(left) @ right.T
        weights.mul_(1 - rate * self.settings.l2).add_(change)

    @staticmethod
    def _rotate_axes(state: OptimizerState) -> None:
        """Do one round of power iteration, and sort the axes by their variance."""
        for side, stored_axes in enumerate(state["axes"]):
            axes = stored_axes.float()
            stretched = state["covariances"][side] @ axes
            order = (stretched * axes).sum(dim=0).argsort(descending=True, stable=True)
            state["second"] = state["second"].index_select(side, order)
            # The small term keeps an axis that has no variance yet where it is.
            new_axes = torch.linalg.qr((stretched + 1e-6 * axes)[:, order]).Q
            # The momentum is stored along the axes, so it has to turn with them.
            momentum = state["first"].transpose(0, side)
            state["first"] = (new_axes.T @ (axes @ momentum)).transpose(0, side).contiguous()
            stored_axes.copy_(new_axes)


def make_optimizers(network: nn.Module, settings: Optimiser) -> list[RowOptimizer]:
    """Return one optimizer for the network's layers, and one for its tables."""
    parameters = list(network.named_parameters())
    layers = [weights for name, weights in parameters if not name.endswith(".rows")]
    tables = [weights for name, weights in parameters if name.endswith(".rows")]
    layer_optimizer = {"ftrl": Ftrl, "adam": Adam, "soap": Soap}[settings.name]
    table_optimizer = Ftrl if settings.name == "ftrl" else Adam  # SOAP needs dense gradients.
    return [
        layer_optimizer(layers, settings.rate, settings),
        table_optimizer(tables, settings.sparse_rate, settings),
    ]
