"""The stages that look at a few words. Each adds to the scores of the one before it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn
from torch.nn import functional

from hinshi.training import settings
from hinshi.training.network.batch import REACH, Batch, InputSizes, around
from hinshi.training.network.embedding import Embedding, RecordRows
from hinshi.training.network.exit_gate import ExitGate
from hinshi.training.network.layers import Activation, Dense, HiddenLayers, lowered
from hinshi.training.network.rows import Table, of_words, sum_window, take_rows


@dataclass
class State:
    """What the stages leave for those after them, and for the heads."""

    batch: Batch
    embeddings: Tensor  # [1 + forms, units]
    window_units: Tensor = field(init=False)  # [words, units]
    sentence_units: Tensor = field(init=False)

    def embeddings_around(self, words: Tensor | None, radius: int) -> Tensor:
        forms = around(of_words(self.batch.forms, words), radius)
        return take_rows(lowered(self.embeddings), forms)


class WordStage(nn.Module):
    def __init__(
        self, stage: settings.WordStage, embedding: Embedding, sizes: InputSizes, scores: int
    ) -> None:
        super().__init__()
        self.stage = stage
        self.bias = nn.Parameter(torch.zeros(scores))
        self.sparse = Table(sizes.sparse_rows, scores)
        width = (2 * stage.radius + 1) * scores
        self.rows = RecordRows(embedding, width, 0) if embedding.has_layers else None
        self.gate = ExitGate(embedding.output, scores) if stage.exit_gate else None

    def forward(self, state: State) -> Tensor:
        scores: Tensor = self.bias
        if self.stage.templates or self.rows is None:
            scores = scores + self.sparse_scores(state.batch.features)
        if self.rows:
            rows = self.rows(state.embeddings, state.batch)
            scores = scores + sum_window(rows, state.batch.forms, self.stage.radius)
        return scores

    def sparse_scores(self, features: Tensor) -> Tensor:
        if self.training and self.stage.feature_dropout:
            draws = torch.rand(features.shape, device=features.device)
            features = features * (draws >= self.stage.feature_dropout)
        scores: Tensor = self.sparse(features)
        return scores * self.sparse_share if features.numel() else scores

    @property
    def sparse_share(self) -> float:
        """Tagging sees the features that training dropped, too."""
        return 1.0 if self.training else 1 - self.stage.feature_dropout


class WindowStage(nn.Module):
    def __init__(
        self, stage: settings.WindowStage, embedding: Embedding, sizes: InputSizes, scores: int
    ) -> None:
        super().__init__()
        self.radius, width = stage.radius, stage.layers[0].width
        self.bias = nn.Parameter(torch.zeros(width))
        self.rows = None  # Then an embedding is itself these rows.
        if embedding.has_layers:
            self.rows = RecordRows(embedding, (2 * self.radius + 1) * width, sizes.direct_rows)
        self.layers = HiddenLayers([], stage.layers)
        self.output = Dense(self.layers.outputs, scores)

    def forward(self, state: State) -> Tensor:
        rows = self.rows(state.embeddings, state.batch) if self.rows else state.embeddings
        sums = sum_window(rows, state.batch.forms, self.radius) + self.bias
        state.window_units = self.layers(sums)
        scores: Tensor = self.output(state.window_units)
        return scores


class Neighbours(nn.Module):
    """A layer's input: the window stage's units and the embeddings around a word, and the mean
    of its sentence's embeddings. A radius of -1 leaves a part out."""

    def __init__(
        self, embedding: Embedding, window: WindowStage, radii: Sequence[int], has_mean: bool
    ) -> None:
        super().__init__()
        self.shape = hidden_radius, radius, _ = (*radii, int(has_mean))
        self.outputs: list[Activation] = [*window.layers.outputs] * (2 * hidden_radius + 1)
        if radius >= 0:
            self.outputs += [embedding.output] * (2 * radius + 1 + has_mean)

    def forward(self, state: State, words: Tensor | None) -> Tensor:
        batch, (hidden_radius, radius, has_mean) = state.batch, self.shape
        pieces = []
        if hidden_radius >= 0:
            units = functional.pad(lowered(state.window_units), (0, 0, 1, 0))
            pieces.append(take_rows(units, around(of_words(batch.words, words), hidden_radius)))
        if radius >= 0:
            pieces.append(state.embeddings_around(words, radius))
        if has_mean:
            forms, starts = batch.forms[:, REACH], batch.lengths.cumsum(0) - batch.lengths
            means = functional.embedding_bag(forms, state.embeddings.float(), starts, mode="mean")
            sentences = of_words(torch.repeat_interleave(batch.lengths), words)
            pieces.append(of_words(lowered(means), sentences))
        return torch.cat(pieces, 1) if len(pieces) > 1 else pieces[0]


class ContextStage(nn.Module):
    def __init__(
        self, stage: settings.ContextStage, embedding: Embedding, window: WindowStage, scores: int
    ) -> None:
        super().__init__()
        self.neighbours = Neighbours(embedding, window, (stage.hidden_radius, stage.radius), True)
        self.layers = HiddenLayers(self.neighbours.outputs, stage.layers)
        self.output = Dense(self.layers.outputs, scores)

    def forward(self, state: State, words: Tensor | None) -> Tensor:
        scores: Tensor = self.output(self.layers(self.neighbours(state, words)))
        return scores
