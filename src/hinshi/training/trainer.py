"""One epoch of training: its steps, its averaged weights and its dev accuracy."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from hinshi.errors import DivergenceError
from hinshi.training.features.sampler import BatchSampler
from hinshi.training.network.batch import Batch, Targets, on_device
from hinshi.training.network.cascade import Network
from hinshi.training.network.losses import Loss
from hinshi.training.network.optimizers import make_optimizers
from hinshi.training.validation.dev_set import Accuracy, DevSet, dev_score
from hinshi.training.validation.prediction import predict

# The learning rate rises over this fraction of all steps, and then falls to zero.
WARM_UP_FRACTION = 0.02
# Weights jitter around their optimum, so an epoch's result is their mean over this many steps.
AVERAGED_STEPS = 12
# The exit gate has few weights and needs about this many steps, so a long run skips some.
GATE_STEPS = 500
MAX_GATE_INTERVAL = 4
SAMPLE_BATCH_WORDS = 2048

Weights = dict[str, torch.Tensor]


class Trainer:
    """Trains a network, and keeps the weights of its best epoch.

    It uses a GPU if there is one. Everything that it returns is on the CPU.
    """

    def __init__(self, network: Network, sampler: BatchSampler, dev: DevSet, seed: int) -> None:
        self.sampler = sampler
        self.dev = dev
        self.seed = seed
        self.settings = network.settings
        self.history: list[Accuracy] = []  # The dev accuracy after each epoch.
        self.best_epoch = 0  # Epochs are counted from 1.
        self._best_weights: Weights = {}

        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._network = network
        # The loss holds the network, so this moves both.
        self._loss = Loss(network, sampler.corpus.analysis_counts).to(self._device)
        use_bfloat16 = sampler.pads_for_bfloat16 and _has_bfloat16(self._device)
        self._autocast = torch.autocast(self._device.type, torch.bfloat16, enabled=use_bfloat16)
        with self._autocast:
            self._optimizers = make_optimizers(network, self.settings.optimiser)

    @property
    def epochs_done(self) -> int:
        return len(self.history)

    def run_epoch(self, show_progress: bool) -> Accuracy:
        """Train for one more epoch, and return the dev accuracy."""
        weights = self._train_epoch(show_progress)
        prediction = predict(self._network_with(weights), self.sampler.encoder, self.dev.forms)
        accuracy = self.dev.accuracy(prediction.analyses.numpy())
        self.history.append(accuracy)
        if dev_score(accuracy) >= max(map(dev_score, self.history)):
            self._best_weights = weights
            self.best_epoch = self.epochs_done
        return accuracy

    def best_network(self) -> Network:
        return self._network_with(self._best_weights)

    def sample_batches(self, word_count: int) -> Iterator[Batch]:
        """Yield training batches with about `word_count` words in all."""
        random = np.random.default_rng(self.seed)
        for planned in self.sampler.plan_epoch(SAMPLE_BATCH_WORDS, random):
            batch, _ = self.sampler.make_batch(planned, random)
            yield batch
            word_count -= len(batch.words)
            if word_count <= 0:
                return

    def state(self) -> dict[str, Any]:
        """Return everything that changes during training, for a checkpoint."""
        return {
            "network": self._network.state_dict(),
            "optimisers": [optimizer.states for optimizer in self._optimizers],
            "progress": (self.history, self._best_weights, self.best_epoch),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self._network.load_state_dict(state["network"])
        for optimizer, states in zip(self._optimizers, state["optimisers"], strict=True):
            optimizer.states = on_device(states, self._device)
        self.history, self._best_weights, self.best_epoch = state["progress"]

    def _train_epoch(self, show_progress: bool) -> Weights:
        """Take an epoch's steps, and return the mean of the weights at evenly spaced steps."""
        # Each epoch has its own seed, so that a resumed run goes on exactly like an unbroken one.
        random = np.random.default_rng([self.seed, self.epochs_done])
        torch.manual_seed(int(random.integers(2**63)))
        plan = self.sampler.plan_epoch(self.sampler.batch_words, random)
        averaged_steps = _evenly_spaced_steps(len(plan))
        gate_interval = _gate_interval(len(plan) * self.settings.epochs)
        parameters = dict(self._network.named_parameters())
        mean = {name: torch.zeros(weights.shape) for name, weights in parameters.items()}

        self._network.train()
        hide_bar = None if show_progress else True  # None shows it only on a terminal.
        with tqdm(plan, f"epoch {self.epochs_done + 1}", leave=False, disable=hide_bar) as bar:
            for step, planned in enumerate(bar):
                batch, targets = self.sampler.make_batch(planned, random)
                progress = (self.epochs_done + (step + 0.5) / len(plan)) / self.settings.epochs
                self._step(batch, targets, progress, with_gate=step % gate_interval == 0)
                if step in averaged_steps:
                    for name, weights in parameters.items():
                        mean[name].add_(weights.detach().cpu(), alpha=1 / len(averaged_steps))
        return mean

    def _step(self, batch: Batch, targets: Targets, progress: float, *, with_gate: bool) -> None:
        """Update the weights. `progress` is the fraction of the whole run that is done."""
        batch = on_device(batch, self._device)
        targets = on_device(targets, self._device)
        with self._autocast:
            loss = self._loss(self._network(batch, with_gate), targets)
        if not loss.isfinite():
            raise DivergenceError(
                "training has diverged; try a lower optimiser.rate in the settings"
            )
        loss.backward()
        rate_factor = min(progress / WARM_UP_FRACTION, 1 - progress)
        for optimizer in self._optimizers:
            optimizer.step(rate_factor)

    def _network_with(self, weights: Weights) -> Network:
        """Return a copy of the network that has these weights, for evaluation."""
        # `deepcopy` uses the objects in its memo instead of copying the originals.
        memo: dict[int, Any] = {id(self._network.tags): self._network.tags}
        for name, parameter in self._network.named_parameters():
            memo[id(parameter)] = torch.nn.Parameter(weights[name])
        return deepcopy(self._network, memo).cpu().eval()


def _evenly_spaced_steps(step_count: int) -> set[int]:
    """Return up to `AVERAGED_STEPS` step numbers, which include the last."""
    return {(step_count * part - 1) // AVERAGED_STEPS for part in range(1, AVERAGED_STEPS + 1)}


def _gate_interval(total_steps: int) -> int:
    """Return n, where the exit gate is trained at every nth step."""
    return min(max(total_steps // GATE_STEPS, 1), MAX_GATE_INTERVAL)


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported())
    # Without these instructions PyTorch emulates bfloat16, which is much slower than float32.
    is_supported = getattr(torch.cpu, "_is_avx512_bf16_supported", None)
    return is_supported is not None and bool(is_supported())
