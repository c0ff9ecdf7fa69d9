"""The stages that look at a few words. Each adds to the scores of the stage before it."""

from __future__ import annotations

from dataclasses import dataclass, field

import torch
from torch import Tensor, nn
from torch.nn import functional

from hinshi.training.network.batch import REACH, Batch, InputSizes, narrow_windows
from hinshi.training.network.embedding import Embedding, RecordRows
from hinshi.training.network.exit_gate import ExitGate
from hinshi.training.network.layers import Activation, Dense, HiddenLayers, to_autocast_dtype
from hinshi.training.network.rows import RowTable, concatenate_rows, rows_of_words, sum_window
from hinshi.training.settings import ContextStage, WindowStage, WordStage

# As a radius, this leaves an input out. Model files store it the same way.
NOT_READ = -1


@dataclass
class SharedState:
    """The values that each stage leaves for the later stages and the heads."""

    batch: Batch
    embeddings: Tensor  # [1 + forms, units]
    window_units: Tensor = field(init=False)  # [words, units]
    sentence_units: Tensor = field(init=False)  # [words, units]

    def embeddings_around(self, words: Tensor | None, radius: int) -> Tensor:
        """Return the concatenated embeddings of the window around each word."""
        forms = narrow_windows(rows_of_words(self.batch.forms, words), radius)
        return concatenate_rows(to_autocast_dtype(self.embeddings), forms)


class WordScorer(nn.Module):
    """The word stage: linear scores from nearby embeddings and from sparse features."""

    def __init__(
        self, settings: WordStage, embedding: Embedding, sizes: InputSizes, score_count: int
    ) -> None:
        super().__init__()
        self.settings = settings
        self.keep_probability = 1 - settings.feature_dropout
        self.bias = nn.Parameter(torch.zeros(score_count))
        self.sparse = RowTable(sizes.sparse_rows, score_count)
        width = (2 * settings.radius + 1) * score_count
        self.rows = RecordRows(embedding, width) if embedding.has_layers else None
        self.gate = ExitGate(embedding.output, score_count) if settings.exit_gate else None

    def forward(self, state: SharedState) -> Tensor:
        scores: Tensor = self.bias
        # Without rows, this is needed even if it is all zeros, to give each word its own scores.
        if self.settings.templates or self.rows is None:
            scores = scores + self.sparse_scores(state.batch.features)
        if self.rows is not None:
            rows = self.rows(state.embeddings, state.batch)
            scores = scores + sum_window(rows, state.batch.forms, self.settings.radius)
        return scores

    def sparse_scores(self, features: Tensor) -> Tensor:
        """Return the sum of each word's feature weights. `features` holds their rows."""
        if self.training and self.settings.feature_dropout:
            draws = torch.rand(features.shape, device=features.device)
            features = features.masked_fill(draws < self.settings.feature_dropout, 0)
        scores: Tensor = self.sparse(features)
        if self.training:
            return scores
        # No features are dropped in evaluation, so their sum is scaled down instead.
        return scores * self.keep_probability


class WindowScorer(nn.Module):
    """The window stage: hidden layers over the words within a small radius."""

    def __init__(
        self, settings: WindowStage, embedding: Embedding, sizes: InputSizes, score_count: int
    ) -> None:
        super().__init__()
        self.radius = settings.radius
        width = settings.layers[0].width
        self.bias = nn.Parameter(torch.zeros(width))
        self.rows = None  # Without word layers, the embeddings themselves are these rows.
        if embedding.has_layers:
            self.rows = RecordRows(embedding, (2 * self.radius + 1) * width, sizes.direct_rows)
        self.layers = HiddenLayers([], settings.layers)
        self.output = Dense(self.layers.outputs, score_count)

    def forward(self, state: SharedState) -> Tensor:
        rows = state.embeddings
        if self.rows is not None:
            rows = self.rows(state.embeddings, state.batch)
        sums = sum_window(rows, state.batch.forms, self.radius) + self.bias
        state.window_units = self.layers(sums)
        scores: Tensor = self.output(state.window_units)
        return scores


class NeighbourReader(nn.Module):
    """Gathers a layer's input from around each word. Each of its three parts is optional.

    They are the window stage's units within `hidden_radius`, the embeddings within
    `embedding_radius`, and the mean embedding of the sentence.
    """

    def __init__(
        self,
        embedding: Embedding,
        window: WindowScorer,
        *,
        hidden_radius: int = NOT_READ,
        embedding_radius: int = NOT_READ,
        has_mean: bool = False,
    ) -> None:
        super().__init__()
        self.hidden_radius = hidden_radius
        self.embedding_radius = embedding_radius
        self.has_mean = has_mean
        self.outputs: list[Activation] = []
        if hidden_radius != NOT_READ:
            self.outputs += list(window.layers.outputs) * (2 * hidden_radius + 1)
        if embedding_radius != NOT_READ:
            self.outputs += [embedding.output] * (2 * embedding_radius + 1)
        if has_mean:
            self.outputs.append(embedding.output)

    def forward(self, state: SharedState, words: Tensor | None) -> Tensor:
        parts = []
        if self.hidden_radius != NOT_READ:
            # Row 0, for the positions outside a sentence, is all zeros.
            units = functional.pad(to_autocast_dtype(state.window_units), (0, 0, 1, 0))
            windows = narrow_windows(rows_of_words(state.batch.words, words), self.hidden_radius)
            parts.append(concatenate_rows(units, windows))
        if self.embedding_radius != NOT_READ:
            parts.append(state.embeddings_around(words, self.embedding_radius))
        if self.has_mean:
            parts.append(_sentence_means(state, words))
        return torch.cat(parts, dim=1) if len(parts) > 1 else parts[0]


class ContextScorer(nn.Module):
    """The context stage: hidden layers over a wider window and the sentence's mean embedding."""

    def __init__(
        self, settings: ContextStage, embedding: Embedding, window: WindowScorer, score_count: int
    ) -> None:
        super().__init__()
        self.neighbours = NeighbourReader(
            embedding,
            window,
            hidden_radius=settings.hidden_radius,
            embedding_radius=settings.radius,
            has_mean=True,
        )
        self.layers = HiddenLayers(self.neighbours.outputs, settings.layers)
        self.output = Dense(self.layers.outputs, score_count)

    def forward(self, state: SharedState, words: Tensor | None) -> Tensor:
        scores: Tensor = self.output(self.layers(self.neighbours(state, words)))
        return scores


def _sentence_means(state: SharedState, words: Tensor | None) -> Tensor:
    """Return, for each word, the mean embedding of its sentence."""
    lengths = state.batch.lengths
    forms = state.batch.forms[:, REACH]
    starts = lengths.cumsum(dim=0) - lengths
    means = functional.embedding_bag(forms, state.embeddings.float(), starts, mode="mean")
    sentences = rows_of_words(torch.repeat_interleave(lengths), words)
    return rows_of_words(to_autocast_dtype(means), sentences)
