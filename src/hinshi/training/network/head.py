"""The head, which chooses among the analyses that have a word's pair: its features, mostly."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, chain

import torch
from torch import Tensor, nn
from torch.nn import functional

from hinshi.training import settings
from hinshi.training.network.layers import Activation, Dense, HiddenLayer
from hinshi.training.network.rows import of_words
from hinshi.training.network.stages import Neighbours, State
from hinshi.training.tags import TagSet


class SentenceReader(nn.Module):
    """A head's input: what the sentence stage's last block reads, and the word's embedding."""

    def __init__(self, outputs: Sequence[Activation]) -> None:
        super().__init__()
        self.outputs = tuple(outputs)

    def forward(self, state: State, words: Tensor | None) -> Tensor:
        own = state.embeddings_around(words, 0)
        return torch.cat([of_words(state.sentence_units, words), own], 1)


class AnalysisScorer(Dense):
    """An analysis has weights of its own, plus those of each of its parts, such as `Case=Gen`."""

    members: Tensor
    starts: Tensor

    def __init__(self, inputs: Activation, tags: TagSet) -> None:
        super().__init__([inputs], len(tags.analyses))
        numbers: dict[tuple[int, str], int] = {}
        members: list[list[int]] = [[] for _ in tags.analyses]
        for column in tags.head_columns:
            parts = tags.parts(column)
            for own, tag in zip(members, tags.analyses[:, column], strict=True):
                own += (numbers.setdefault((column, part), len(numbers)) for part in parts[tag])
        self.parts = nn.Parameter(torch.zeros(len(numbers) + 1, inputs.units))
        self.register_buffer("members", torch.tensor([*chain(*members)], dtype=torch.int64))
        self.register_buffer("starts", torch.tensor([0, *accumulate(map(len, members[:-1]))]))

    def matrix(self) -> Tensor:
        shared = functional.embedding_bag(self.members, self.parts, self.starts, mode="sum")
        return self.weight + shared


class Head(nn.Module):
    candidates: Tensor

    def __init__(
        self, head: settings.Head, reader: Neighbours | SentenceReader, tags: TagSet
    ) -> None:
        super().__init__()
        self.reader = reader
        self.pairs = nn.Parameter(torch.zeros(len(tags.pairs), head.units))
        self.hidden = HiddenLayer(
            reader.outputs, settings.Layer("relu", head.units, 1, head.dropout)
        )
        self.output = AnalysisScorer(self.hidden.units, tags)
        self.register_buffer("candidates", torch.tensor(tags.candidates))

    def forward(self, state: State, words: Tensor | None, pairs: Tensor) -> Tensor:
        """For each word, the probabilities of its pair's `candidates`."""
        hidden = self.hidden(self.reader(state, words), of_words(self.pairs, pairs))
        candidates = self.candidates.index_select(0, pairs)
        scores: Tensor = self.output(hidden).float().gather(1, candidates.clamp(min=0))
        return scores.masked_fill(candidates < 0, -torch.inf).softmax(1)
