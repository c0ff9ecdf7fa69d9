"""The float network, which training fits and the engine is tested against."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from hinshi.training.encoder import Encoder, Inputs, Part, PartInputs
from hinshi.training.keys import REACH
from hinshi.training.labels import NO_PAIR, TagSet
from hinshi.training.layers import Look, RowSum, around, dropout, sum_window
from hinshi.training.settings import Settings
from hinshi.training.support import Support, best_tags

# The second look also trains on words a little surer than those it will get.
TRAINING_MARGIN = 1.5
# Layer 1's rows are larger than a word's values, and must be learnt at the same rate.
DIRECT_GAIN = 2


@dataclass
class Scores:
    """Every look's scores, UPOS then XPOS, each without those for tag history."""

    glance: Tensor
    support: Tensor  # for each word, what its neighbours add to the glance's lead
    first: Tensor
    history: Tensor
    second: Tensor
    second_words: Tensor  # the rows of `second`
    activations: dict[str, Tensor] = field(default_factory=dict)


class PartValues(nn.Module):
    def __init__(self, part: Part, settings: Settings) -> None:
        super().__init__()
        self.width, self.settings = part.width, settings
        self.rare_width = settings.rare_values if "lower" in part.learned else 0
        self._lower = list(part.learned).index("lower") if self.rare_width else 0
        units = settings.vector_units
        self.readers = nn.ModuleList()
        self.widths = []
        for source in part.sources:
            is_deep = units and source.block == "embeddings"
            # No bias: a word without a vector must get zeros.
            layers = [nn.Linear(source.width, units, bias=False), nn.ReLU()] if is_deep else []
            self.readers.append(nn.Sequential(*layers))
            self.widths.append(units if is_deep else source.width)
        # Each source has a length of about 1, however wide it is.
        spread = 0.25 / max(len(part.sources), 1) ** 0.5
        self.projection = nn.Parameter(torch.randn(part.width, sum(self.widths)) * spread)
        for layer in self.readers.modules():
            if isinstance(layer, nn.Linear):
                nn.init.normal_(layer.weight, std=(2 / units) ** 0.5)
        self.learned = RowSum(sum(map(len, part.learned.values())), part.width)

    def forward(self, inputs: PartInputs) -> Tensor:
        values = dropout(self.learned(inputs.learned)[0], self.settings.row_dropout, self.training)
        if not inputs.sources:
            return values
        read = [reader(source) for reader, source in zip(self.readers, inputs.sources, strict=True)]
        dense = dropout(torch.cat(read, 1), self.settings.input_dropout, self.training)
        projected = functional.linear(dense, self.projection)
        if self.rare_width:  # Most words are too rare for a learned row, and are stored short.
            is_common = torch.from_numpy(inputs.learned[:, self._lower, None] > 0)
            projected = projected * (is_common | (torch.arange(self.width) < self.rare_width))
        return values + projected


class Network(nn.Module):
    def __init__(self, settings: Settings, encoder: Encoder, tags: TagSet) -> None:
        super().__init__()
        self.settings, self.encoder, self.tags = settings, encoder, tags
        width, scores = sum(part.width for part in encoder.parts), tags.score_count
        self.parts = nn.ModuleList(PartValues(part, settings) for part in encoder.parts)
        self.boundary = nn.Parameter(0.1 * torch.randn(1, width))
        if settings.has_word_layers:
            self.mix = nn.Linear(width, settings.mix_units)
            self.unmix = nn.Linear(settings.mix_units, width)
            self.window = nn.Linear(
                width, (2 * settings.window_radius + 1) * settings.layers[0].width
            )
            self.linear = nn.Linear(width, (2 * settings.linear_radius + 1) * scores)
        if settings.direct_words:
            self.direct = RowSum(len(encoder.direct_keys), self.window.out_features)
        self.sparse = RowSum(len(encoder.feature_keys), scores)
        self.score_bias = nn.Parameter(torch.zeros(scores))
        self.window_bias = nn.Parameter(torch.zeros(settings.layers[0].width))
        self.first = Look(None, settings.layers, scores)
        if settings.support:
            self.support = Support(width, scores)
        if settings.second_layers:
            hidden = (2 * settings.hidden_radius + 1) * settings.layers[-1].units
            values = (2 * settings.values_radius + 2) * width
            self.second = Look(hidden + values, settings.second_layers, scores)

    def forward(self, inputs: Inputs) -> Scores:
        settings, windows = self.settings, inputs.form_windows
        parts = [part(each) for part, each in zip(self.parts, inputs.parts, strict=True)]
        values = torch.cat([self.boundary, torch.cat(parts, 1)])
        activations = {"word.input": values}
        features, history = self.sparse_scores(inputs)
        glance = features + self.score_bias
        if settings.has_word_layers:
            activations["word.mix"] = self.mix(values).relu()
            activations["word.values"] = values = values + self.unmix(activations["word.mix"])
            rows = self.window(values)
            if settings.direct_words:
                rows = rows.add(self.direct(inputs.direct[:, None])[0], alpha=DIRECT_GAIN)
            glance = glance + sum_window(self.linear(values), windows, settings.linear_radius)
        else:
            rows = values
        activations["window"] = sum_window(rows, windows, settings.window_radius) + self.window_bias
        added, hidden = self.first(activations["window"])
        activations |= {f"first.{depth}": units for depth, units in enumerate(hidden)}
        first = glance + added

        support = torch.zeros(len(glance))
        if settings.support:
            tags = best_tags(glance, self.tags.sizes)
            support, activations["support.keys"] = self.support(values, windows, tags)

        second, words = first[:0], torch.zeros(0, dtype=torch.int64)
        if settings.second_layers:
            margin = settings.second_margin + TRAINING_MARGIN * self.training
            words = self.is_unsure(first, margin).nonzero()[:, 0]
            added, hidden = self.second(self.context(inputs, words, values, hidden[-1]))
            activations |= {f"second.{depth}": units for depth, units in enumerate(hidden)}
            second = first[words] + added
        return Scores(glance, support, first, history, second, words, activations)

    def parameter_count(self) -> int:
        """The weights and biases of the layers, without the tables of words and features."""
        named = self.named_parameters()
        return sum(
            weights.numel()
            for name, weights in named
            if not name.endswith(("rows", "boundary", "score_bias"))
        )

    def sparse_scores(self, inputs: Inputs) -> list[Tensor]:
        """Those of the features that need no tag history, and of those that do."""
        features, need_history = inputs.features, self.encoder.templates.need_history
        if self.training and self.settings.feature_dropout:
            features = (
                features * (torch.rand(features.shape) >= self.settings.feature_dropout).numpy()
            )
        scores = self.sparse(features[:, ~need_history], features[:, need_history])
        return [each * self.sparse_share for each in scores]

    @property
    def sparse_share(self) -> float:
        """Tagging sees the features that training dropped, too."""
        return 1.0 if self.training else 1 - self.settings.feature_dropout

    def context(self, inputs: Inputs, words: Tensor, values: Tensor, hidden: Tensor) -> Tensor:
        """The second look's input: hidden units and values nearby, and the sentence's mean."""
        near = around(torch.from_numpy(inputs.windows)[words], self.settings.hidden_radius)
        near_forms = around(inputs.form_windows[words], self.settings.values_radius)
        lengths = torch.tensor(inputs.lengths)
        starts = lengths.cumsum(0) - lengths
        means = functional.embedding_bag(inputs.form_windows[:, REACH], values, starts, mode="mean")
        pieces = [
            functional.embedding(near, functional.pad(hidden, (0, 0, 1, 0))).flatten(1),
            functional.embedding(near_forms, values).flatten(1),
            functional.embedding(torch.repeat_interleave(lengths)[words], means),
        ]
        return torch.cat(pieces, 1)

    def is_unsure(self, scores: Tensor, margin: float | Tensor) -> Tensor:
        """Where a runner-up is within `margin`, or the best tags are no pair."""
        columns = scores.detach().split(self.tags.sizes, 1)
        best = [column.max(1, keepdim=True) for column in columns]
        unsure = torch.from_numpy(
            self.tags.pair_of(np.hstack([each.indices.numpy() for each in best])) == NO_PAIR
        )
        for column, top in zip(columns, best, strict=True):
            unsure |= (column - top.values).gt_(-margin).sum(1) > 1
        return unsure
