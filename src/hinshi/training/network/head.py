"""The head, which chooses a word's analysis given its pair. Mostly, it predicts features."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, chain

import torch
from torch import Tensor, nn
from torch.nn import functional

from hinshi.training.data.tag_set import TagSet
from hinshi.training.network.layers import Activation, Dense, HiddenLayer
from hinshi.training.network.rows import rows_of_words
from hinshi.training.network.stages import NeighbourReader, SharedState
from hinshi.training.settings import Head, Layer


class SentenceReader(nn.Module):
    """Gathers the accurate head's input: the last scan block's units, and the word's embedding."""

    def __init__(self, outputs: Sequence[Activation]) -> None:
        super().__init__()
        self.outputs = tuple(outputs)

    def forward(self, state: SharedState, words: Tensor | None) -> Tensor:
        embeddings = state.embeddings_around(words, radius=0)
        return torch.cat([rows_of_words(state.sentence_units, words), embeddings], dim=1)


class AnalysisScorer(Dense):
    """Scores analyses. Each has its own weights, plus those of its parts, such as `Case=Gen`."""

    members: Tensor  # The parts of all analyses, concatenated.
    starts: Tensor  # Where each analysis starts in `members`.

    def __init__(self, inputs: Activation, tags: TagSet) -> None:
        super().__init__([inputs], len(tags.analyses))
        part_indices: dict[tuple[int, str], int] = {}
        analysis_parts: list[list[int]] = [[] for _ in tags.analyses]
        for column in tags.head_columns:
            tag_parts = tags.parts(column)
            for parts, tag in zip(analysis_parts, tags.analyses[:, column], strict=True):
                for part in tag_parts[tag]:
                    parts.append(part_indices.setdefault((column, part), len(part_indices)))
        members = list(chain.from_iterable(analysis_parts))
        starts = list(accumulate(map(len, analysis_parts[:-1]), initial=0))
        self.parts = nn.Parameter(torch.zeros(len(part_indices) + 1, inputs.units))
        self.register_buffer("members", torch.tensor(members, dtype=torch.int64))
        self.register_buffer("starts", torch.tensor(starts))

    def matrix(self) -> Tensor:
        shared = functional.embedding_bag(self.members, self.parts, self.starts, mode="sum")
        return self.weight + shared


class AnalysisHead(nn.Module):
    """One hidden layer over the reader's output and the word's pair, and a softmax."""

    candidates: Tensor  # For each pair, its analyses, padded with -1.

    def __init__(
        self, settings: Head, reader: NeighbourReader | SentenceReader, tags: TagSet
    ) -> None:
        super().__init__()
        self.reader = reader
        self.pairs = nn.Parameter(torch.zeros(len(tags.pairs), settings.units))
        layer = Layer("relu", settings.units, dropout=settings.dropout)
        self.hidden = HiddenLayer(reader.outputs, layer)
        self.output = AnalysisScorer(self.hidden.units, tags)
        self.register_buffer("candidates", torch.tensor(tags.candidates))

    def forward(self, state: SharedState, words: Tensor | None, pairs: Tensor) -> Tensor:
        """Return, for each of `words`, the probabilities of its pair's `candidates`."""
        hidden = self.hidden(self.reader(state, words), added=rows_of_words(self.pairs, pairs))
        candidates = self.candidates.index_select(0, pairs)
        scores: Tensor = self.output(hidden).float().gather(1, candidates.clamp(min=0))
        return scores.masked_fill(candidates < 0, -torch.inf).softmax(dim=1)
