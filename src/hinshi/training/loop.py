"""The training loop: steps, epochs, and the best of them."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from statistics import fmean
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from hinshi.errors import DivergenceError
from hinshi.tokens import TAGSETS
from hinshi.training.data.dev_set import DevSet
from hinshi.training.features.feeder import Feeder
from hinshi.training.network.batch import Batch, Targets, on_device
from hinshi.training.network.cascade import Network
from hinshi.training.network.losses import Loss
from hinshi.training.network.optimisers import make_optimisers
from hinshi.training.prediction import predict

WARM_UP = 0.02  # of all steps
# Weights jitter about their best place, so an epoch's are their mean at this many points of it.
AVERAGED_POINTS = 12
# The exit gate has few weights to learn, so in a long run it takes only one step in a few.
GATE_STEPS, MOST_STEPS_TO_GATE_STEP = 500, 4

Weights = dict[str, torch.Tensor]


def merit(accuracy: dict[str, float]) -> tuple[float, float]:
    """What epochs and trials are ranked by: mean accuracy, then that on unknown words."""
    everything, unknown = (
        fmean([accuracy[name + suffix] for name in TAGSETS if name + suffix in accuracy] or [0])
        for suffix in ("", "_unknown")
    )
    return everything, unknown


class Trainer:
    """Trains on a GPU if there is one. What it hands out is on the CPU."""

    def __init__(self, network: Network, feeder: Feeder, dev: DevSet, seed: int) -> None:
        self.feeder, self.dev, self.seed, self.settings = feeder, dev, seed, network.settings
        self.history: list[dict[str, float]] = []  # dev accuracy after each epoch
        self.best: Weights = {}
        self.best_epoch = 0
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._network, self._loss = network, Loss(network, feeder.corpus.uses).to(self._device)
        is_mixed = feeder.is_round and _has_bfloat16(self._device)
        self._precision = torch.autocast(self._device.type, torch.bfloat16, enabled=is_mixed)
        with self._precision:
            self._optimisers = make_optimisers(network, self.settings.optimiser)

    def run_epoch(self, show_progress: bool) -> None:
        epoch = len(self.history)
        # Seeded afresh, so that a resumed run goes on exactly as an unbroken one.
        random = np.random.default_rng([self.seed, epoch])
        torch.manual_seed(int(random.integers(2**63)))
        plan = self.feeder.plan(self.feeder.batch_words, random)
        self._network.train()
        bar = tqdm(plan, f"epoch {epoch + 1}", leave=False, disable=None if show_progress else True)
        averaged = {
            (len(plan) * point - 1) // AVERAGED_POINTS for point in range(1, AVERAGED_POINTS + 1)
        }
        parameters = dict(self._network.named_parameters())
        mean = {name: torch.zeros(each.shape) for name, each in parameters.items()}
        stride = min(len(plan) * self.settings.epochs // GATE_STEPS, MOST_STEPS_TO_GATE_STEP) or 1
        with bar:
            for step, (fold, indexes) in enumerate(bar):
                batch = self.feeder.batch(fold, indexes, random)
                progress = (epoch + (step + 0.5) / len(plan)) / self.settings.epochs
                self._step(*batch, step % stride == 0, progress)
                for name, weights in parameters.items() if step in averaged else ():
                    mean[name].add_(weights.detach().cpu(), alpha=1 / len(averaged))

        analyses = predict(self.with_weights(mean), self.feeder.encoder, self.dev.forms).analyses
        self.history.append(self.dev.accuracy(analyses.numpy()))
        if merit(self.history[-1]) >= max(map(merit, self.history)):
            self.best, self.best_epoch = mean, epoch + 1

    def with_weights(self, weights: Weights) -> Network:
        # The memo puts these weights in place of the copies.
        named = self._network.named_parameters()
        memo: dict[int, Any] = {id(old): torch.nn.Parameter(weights[name]) for name, old in named}
        memo[id(self._network.tags)] = self._network.tags
        return deepcopy(self._network, memo).cpu().eval()

    def sample(self, words: int) -> Iterator[Batch]:
        """About this many words as training sees them, to measure the network's ranges on."""
        random = np.random.default_rng(self.seed)
        for fold, indexes in self.feeder.plan(2048, random):
            batch, _ = self.feeder.batch(fold, indexes, random)
            yield batch
            words -= len(batch.words)
            if words <= 0:
                return

    def state(self) -> dict[str, Any]:
        """All that changes while training."""
        return {
            "network": self._network.state_dict(),
            "optimisers": [optimiser.states for optimiser in self._optimisers],
            "progress": (self.history, self.best, self.best_epoch),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self._network.load_state_dict(state["network"])
        for optimiser, states in zip(self._optimisers, state["optimisers"], strict=True):
            optimiser.states = on_device(states, self._device)
        self.history, self.best, self.best_epoch = state["progress"]

    def _step(self, batch: Batch, targets: Targets, with_gate: bool, progress: float) -> None:
        batch, targets = on_device([batch, targets], self._device)
        with self._precision:
            loss = self._loss(self._network(batch, with_gate), targets)
        if not loss.isfinite():
            raise DivergenceError(
                "training has diverged; try a lower optimiser.rate in the settings"
            )
        loss.backward()
        for optimiser in self._optimisers:
            optimiser.step(min(progress / WARM_UP, 1 - progress))


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported())
    # Without the instructions, PyTorch emulates them, several times more slowly than float32.
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())
