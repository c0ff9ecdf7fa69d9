"""The training loop: epochs, the best of them, and checkpoints."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm

from hinshi.errors import DivergenceError, HinshiError
from hinshi.files import replacing
from hinshi.training.data import TrainingData
from hinshi.training.encoder import Inputs
from hinshi.training.examples import shuffled_batches
from hinshi.training.labels import COLUMNS, Labels
from hinshi.training.losses import total_loss
from hinshi.training.network import Network
from hinshi.training.optimisers import Adam, Ftrl, RowOptimiser, Soap
from hinshi.training.prediction import DevSet, predict
from hinshi.training.recasing import recase

WARM_UP = 0.02  # of all steps
# FTRL never comes to rest, so its model is the mean of the weights at this many points of an epoch.
AVERAGED_POINTS = 12

Weights = dict[str, torch.Tensor]


def merit(accuracy: dict[str, float]) -> tuple[float, float]:
    """What epochs and trials are ranked by: mean accuracy, then that on unknown words."""
    everything, unknown = (
        fmean([accuracy[name + suffix] for name in COLUMNS if name + suffix in accuracy] or [0])
        for suffix in ("", "_unknown")
    )
    return everything, unknown


class Trainer:
    def __init__(self, network: Network, data: TrainingData, dev: DevSet, seed: int) -> None:
        self.network, self.data, self.dev, self.seed = network, data, dev, seed
        self.settings = network.settings
        self.history: list[dict[str, float]] = []  # dev accuracy after each epoch
        self.best: Weights = {}
        self.best_epoch = 0
        self._optimiser = _optimiser(network)
        self._rates = [group["lr"] for group in self._optimiser.param_groups]
        sources = [source for part in network.encoder.parts for source in part.sources]
        is_counted = any(source.block != "embeddings" for source in sources)
        self._folds = data.folds(matter=is_counted or bool(self.settings.templates))

    def run_epoch(self, show_progress: bool) -> None:
        epoch = len(self.history)
        # Seeded afresh, so that a resumed run goes on exactly as an unbroken one.
        random = np.random.default_rng([self.seed, epoch])
        torch.manual_seed(int(random.integers(2**63)))
        plan = shuffled_batches(self.data.lengths, self._folds, self.settings.batch_words, random)
        self.network.train()
        bar = tqdm(plan, f"epoch {epoch + 1}", leave=False, disable=None if show_progress else True)
        points = AVERAGED_POINTS if isinstance(self._optimiser, Ftrl) else 1
        averaged = np.unique(np.ceil(np.arange(1, points + 1) * len(plan) / points) - 1).tolist()
        mean = {name: torch.zeros_like(each) for name, each in self.network.state_dict().items()}
        with bar:
            for step, (fold, indexes) in enumerate(bar):
                self._set_rates((epoch + (step + 0.5) / len(plan)) / self.settings.epochs)
                self._step(*self._batch(fold, indexes, random))
                if step in averaged:
                    for name, weights in self.network.state_dict().items():
                        mean[name].add_(weights, alpha=1 / len(averaged))

        self.history.append(
            self.dev.accuracy(predict(self.with_weights(mean), self.dev.forms).pairs)
        )
        if merit(self.history[-1]) >= max(map(merit, self.history)):
            self.best, self.best_epoch = mean, epoch + 1

    def with_weights(self, weights: Weights) -> Network:
        network = Network(self.settings, self.network.encoder, self.network.tags)
        network.load_state_dict(weights, assign=True)
        return network.eval()

    def sample(self, words: int) -> Iterator[Inputs]:
        """About this many words as training sees them, to measure the network's ranges on."""
        random = np.random.default_rng(self.seed)
        for fold, indexes in shuffled_batches(self.data.lengths, self._folds, 2048, random):
            inputs, _ = self._batch(fold, indexes, random)
            yield inputs
            words -= len(inputs.windows)
            if words <= 0:
                return

    def save(self, path: Path, inputs: str) -> None:
        state = {
            "fingerprint": self._fingerprint(inputs),
            "network": self.network.state_dict(),
            "optimiser": self._optimiser.state_dict(),
            "progress": (self.history, self.best, self.best_epoch),
        }
        with replacing(path) as file:
            torch.save(state, file)

    def resume(self, path: Path, inputs: str) -> None:
        try:
            state: dict[str, Any] = torch.load(path, weights_only=True)
            is_ours = state["fingerprint"] == self._fingerprint(inputs)
        except Exception:  # PyTorch has no one class of error for a file that is not its own.
            is_ours = False
        if not is_ours:
            raise HinshiError(f"{path} is not a checkpoint of this data and these settings")
        self.network.load_state_dict(state["network"])
        self._optimiser.load_state_dict(state["optimiser"])
        self.history, self.best, self.best_epoch = state["progress"]

    def _fingerprint(self, inputs: str) -> str:
        """Margins are left out, so that a finished run can be exported again with others."""
        settings = replace(self.settings, first_margin=None, second_margin=0)
        shapes = [tuple(weights.shape) for weights in self.network.parameters()]
        return repr((settings, shapes, self.seed, inputs))

    def _batch(
        self, fold: int, indexes: list[int], random: np.random.Generator
    ) -> tuple[Inputs, Labels]:
        def hidden(forms: list[str]) -> NDArray[np.bool_]:
            counts = self.data.counts
            uses = np.array([counts[form] + counts[form.lower()] for form in forms])
            draws: NDArray[np.float64] = random.random(len(forms)) * np.maximum(uses / 2, 1)
            return draws < self.settings.word_dropout

        sentences, packed = zip(*self.data.examples(indexes), strict=True)
        labels, encoder = Labels.unpack(b"".join(packed)), self.network.encoder
        recased = recase(list(sentences), self.settings.recasing, random)
        inputs = encoder.encode(recased, fold, hidden if self.settings.word_dropout else None)
        encoder.set_features(inputs, self.network.tags.best_pairs(labels))
        return inputs, labels

    def _step(self, inputs: Inputs, labels: Labels) -> None:
        loss = total_loss(self.network(inputs), labels, self.network.tags, self.settings)
        if not loss.isfinite():
            raise DivergenceError("training has diverged; try a lower `rate` in the settings")
        self._optimiser.zero_grad()
        loss.backward()
        self._optimiser.step()

    def _set_rates(self, progress: float) -> None:
        """Adam and SOAP warm up, then fall to zero. FTRL slows down by itself."""
        if isinstance(self._optimiser, Adam):
            for group, rate in zip(self._optimiser.param_groups, self._rates, strict=True):
                group["lr"] = rate * min(progress / WARM_UP, 1 - progress)


def _optimiser(network: Network) -> RowOptimiser:
    settings, named = network.settings, list(network.named_parameters())
    groups = [
        {
            "params": [weights for name, weights in named if name.endswith(".rows") == is_sparse],
            "lr": rate,
        }
        for is_sparse, rate in ((False, settings.rate), (True, settings.sparse_rate))
    ]
    if settings.optimiser == "ftrl":
        return Ftrl(groups, settings.rate, settings.beta, settings.l1, settings.l2)
    return {"adam": Adam, "soap": Soap}[settings.optimiser](groups, settings.rate, settings.l2)
