"""The whole float network, which training fits and the engine is tested against."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn

from hinshi.training.network.batch import Batch, InputSizes
from hinshi.training.network.embedding import Embedding
from hinshi.training.network.head import Head, SentenceReader
from hinshi.training.network.layers import chosen_words
from hinshi.training.network.rows import of_words
from hinshi.training.network.sentence_stage import SentenceStage
from hinshi.training.network.stages import ContextStage, Neighbours, State, WindowStage, WordStage
from hinshi.training.settings import Settings
from hinshi.training.tags import NO_PAIR, TagSet

# A late stage also trains on words a little surer than those it will get.
TRAINING_MARGIN = 2.0


class Ranking(NamedTuple):
    best: Tensor  # [words, 2]: the places of the best UPOS and XPOS among the scores
    margin: Tensor  # over the runner-up, in the column where it is smaller; -1 if they are no pair


class StageScores(NamedTuple):
    words: Tensor | None  # those that the stage scored, if not all
    scores: Tensor  # for these words: UPOS and then XPOS classes, without tag history


class Scores(NamedTuple):
    stages: dict[str, StageScores]
    history: Tensor
    word_ranking: Ranking | None  # with the exit gate's share in its margin, if there is one
    state: State


class Network(nn.Module):
    pair_places: Tensor
    pair_of: Tensor

    def __init__(self, settings: Settings, sizes: InputSizes, tags: TagSet) -> None:
        super().__init__()
        self.settings, self.tags = settings, tags
        stages, scores = settings.stages, sum(tags.sizes)
        self.embedding = embedding = Embedding(sizes, settings.word)
        self.word = WordStage(stages.word, embedding, sizes, scores)
        self.window = WindowStage(stages.window, embedding, sizes, scores)
        radii = (-1, settings.head.radius) if embedding.has_layers else (settings.head.radius, -1)
        readers: dict[str, Neighbours | SentenceReader] = {}
        readers["fast"] = Neighbours(embedding, self.window, radii, has_mean=False)
        # The stages after the window stage, each the last of one effort's cascade.
        self.last_margins: dict[str, float | None] = {}
        if stages.context:
            self.context = ContextStage(stages.context, embedding, self.window, scores)
            self.last_margins["context"] = stages.context.margin
        if stages.sentence:
            self.sentence = SentenceStage(stages.sentence, embedding, self.window, sizes, scores)
            self.last_margins["sentence"] = stages.sentence.margin
            readers["accurate"] = SentenceReader([*self.sentence.outputs, embedding.output])
        self.heads = nn.ModuleDict()
        for effort, reader in readers.items() if tags.needs_head else ():
            self.heads[effort] = Head(settings.head, reader, tags)
        self.register_buffer("pair_places", torch.tensor(tags.pairs + [0, tags.sizes[0]]))  # noqa: RUF005
        self.register_buffer("pair_of", torch.tensor(tags.pair_of))

    def forward(self, batch: Batch, with_gate: bool = True) -> Scores:
        state = State(batch, self.embedding(batch))
        word = self.word(state)
        window = word + self.window(state)
        stages = {"word": StageScores(None, word), "window": StageScores(None, window)}
        margins = self.rank(window).margin if self.last_margins else None
        for name, margin in self.last_margins.items():
            words, base = None, window
            if margins is not None and margin is not None:
                words = chosen_words(margins < margin + TRAINING_MARGIN)
                base = of_words(window, words)
            stages[name] = StageScores(words, base + self.get_submodule(name)(state, words))
        ranking = None
        if self.word.gate and with_gate:
            best, alone = self.rank(word)
            ranking = Ranking(best, alone + self.word.gate(state.embeddings, batch.forms, best))
        return Scores(stages, self.word.sparse_scores(batch.history), ranking, state)

    @torch.no_grad()
    def rank(self, scores: Tensor) -> Ranking:
        tags, margins = [], []
        # Words along the last axis, and no `argmax`, which a CPU takes one score at a time.
        for column in scores.T.clone(memory_format=torch.contiguous_format).split(self.tags.sizes):
            top = column.amax(0)
            places = torch.arange(len(column), 0, -1, dtype=top.dtype, device=top.device)
            first = (torch.eq(column, top, out=torch.empty_like(column)) * places[:, None]).amax(0)
            tags.append(tag := len(column) - first.clamp(min=1).long())
            margins.append(top - column.scatter_(0, tag[None], -1e4).amax(0))
        margin = torch.minimum(*margins).masked_fill(self.pair_of[tags[0], tags[1]] == NO_PAIR, -1)
        return Ranking(torch.stack([tags[0], tags[1] + self.tags.sizes[0]], 1), margin)

    def pair_scores(self, scores: Tensor) -> Tensor:
        upos, xpos = (scores.index_select(1, places) for places in self.pair_places.T)
        return upos + xpos

    def parameter_count(self) -> int:
        """The weights and biases of the layers, without the tables of words and features."""
        left_out = ("rows", "boundary", "word.bias")
        return sum(w.numel() for name, w in self.named_parameters() if not name.endswith(left_out))
