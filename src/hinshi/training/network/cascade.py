"""The whole float network. Training fits it, and the engine is tested against it."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn

from hinshi.training.data.tag_set import NO_PAIR, UPOS, TagSet
from hinshi.training.network.batch import Batch, InputSizes
from hinshi.training.network.embedding import Embedding
from hinshi.training.network.head import AnalysisHead, SentenceReader
from hinshi.training.network.layers import select_words
from hinshi.training.network.rows import rows_of_words
from hinshi.training.network.sentence_stage import SentenceScorer
from hinshi.training.network.stages import (
    ContextScorer,
    NeighbourReader,
    SharedState,
    WindowScorer,
    WordScorer,
)
from hinshi.training.settings import Settings

# A late stage is also trained on words whose margin is up to this much above its own.
EXTRA_TRAINING_MARGIN = 2.0
LOWEST_SCORE = -1e4


class Ranking(NamedTuple):
    best: Tensor  # [words, 2]: the indices of the best UPOS and XPOS among the scores.
    # The lead over the runner-up, in the column where it is smaller. It is -1 if the two best
    # classes make no pair.
    margin: Tensor


class StageScores(NamedTuple):
    words: Tensor | None  # The words that the stage scored, or None for all.
    scores: Tensor  # For those words, the UPOS and then the XPOS classes, without tag history.


class NetworkOutput(NamedTuple):
    stages: dict[str, StageScores]
    history: Tensor  # What the tag history adds to the scores.
    word_ranking: Ranking | None  # The word stage's, with the exit gate's addition to the margin.
    state: SharedState


class Network(nn.Module):
    """An embedding, a cascade of stages that score classes, and heads that choose analyses."""

    pair_places: Tensor  # [pairs, 2]: the indices of each pair's classes among the scores.
    pair_of: Tensor  # [UPOS classes, XPOS classes]: their pair, or NO_PAIR.

    def __init__(self, settings: Settings, sizes: InputSizes, tags: TagSet) -> None:
        super().__init__()
        self.settings = settings
        self.tags = tags
        stages = settings.stages
        score_count = sum(tags.sizes)
        self.embedding = Embedding(sizes, settings.word)
        self.word = WordScorer(stages.word, self.embedding, sizes, score_count)
        self.window = WindowScorer(stages.window, self.embedding, sizes, score_count)

        # Each stage after the window stage ends the cascade of one effort.
        self.late_margins: dict[str, float | None] = {}
        if stages.context:
            self.context = ContextScorer(stages.context, self.embedding, self.window, score_count)
            self.late_margins["context"] = stages.context.margin
        if stages.sentence:
            self.sentence = SentenceScorer(
                stages.sentence, self.embedding, self.window, sizes, score_count
            )
            self.late_margins["sentence"] = stages.sentence.margin

        self.heads = nn.ModuleDict()
        if tags.needs_head:
            self.heads["fast"] = AnalysisHead(settings.head, self._fast_reader(), tags)
        if tags.needs_head and stages.sentence:
            reader = SentenceReader([*self.sentence.outputs, self.embedding.output])
            self.heads["accurate"] = AnalysisHead(settings.head, reader, tags)

        column_starts = torch.tensor([0, tags.sizes[UPOS]])
        self.register_buffer("pair_places", torch.tensor(tags.pairs) + column_starts)
        self.register_buffer("pair_of", torch.tensor(tags.pair_of_classes))

    def forward(self, batch: Batch, with_gate: bool = True) -> NetworkOutput:
        state = SharedState(batch, self.embedding(batch))
        word_scores = self.word(state)
        window_scores = word_scores + self.window(state)
        stages = {
            "word": StageScores(None, word_scores),
            "window": StageScores(None, window_scores),
            **self._run_late_stages(state, window_scores),
        }
        word_ranking = None
        if self.word.gate and with_gate:
            best, margin = self.rank(word_scores)
            word_ranking = Ranking(
                best, margin + self.word.gate(state.embeddings, batch.forms, best)
            )
        return NetworkOutput(stages, self.word.sparse_scores(batch.history), word_ranking, state)

    @torch.no_grad()
    def rank(self, scores: Tensor) -> Ranking:
        """Return each word's best UPOS and XPOS class, and its margin."""
        # With the words along the last axis, a CPU compares many scores at once.
        transposed = scores.T.clone(memory_format=torch.contiguous_format)
        upos_scores, xpos_scores = transposed.split(self.tags.sizes)
        upos, upos_margin = _best_and_margin(upos_scores)
        xpos, xpos_margin = _best_and_margin(xpos_scores)
        margin = torch.minimum(upos_margin, xpos_margin)
        margin = margin.masked_fill(self.pair_of[upos, xpos] == NO_PAIR, -1)
        return Ranking(self.score_indices(upos, xpos), margin)

    def score_indices(self, upos: Tensor, xpos: Tensor) -> Tensor:
        """Return [words, 2]: the indices of each word's two classes among the scores."""
        return torch.stack([upos, xpos + self.tags.sizes[UPOS]], dim=1)

    def pair_scores(self, scores: Tensor) -> Tensor:
        """Convert the scores of classes to [words, pairs]."""
        upos_indices, xpos_indices = self.pair_places.T
        return scores.index_select(1, upos_indices) + scores.index_select(1, xpos_indices)

    def parameter_count(self) -> int:
        """Count the weights and biases of the layers, but not the tables of words and features."""
        return sum(
            weights.numel()
            for name, weights in self.named_parameters()
            if not name.endswith(("rows", "boundary", "word.bias"))
        )

    def _fast_reader(self) -> NeighbourReader:
        """Return a reader of embeddings or, without word layers, of the window stage's units."""
        radius = self.settings.head.radius
        if self.embedding.has_layers:
            return NeighbourReader(self.embedding, self.window, embedding_radius=radius)
        return NeighbourReader(self.embedding, self.window, hidden_radius=radius)

    def _run_late_stages(self, state: SharedState, window_scores: Tensor) -> dict[str, StageScores]:
        if not self.late_margins:
            return {}
        margins = self.rank(window_scores).margin
        stages = {}
        for name, max_margin in self.late_margins.items():
            words = None
            if max_margin is not None:
                words = select_words(margins < max_margin + EXTRA_TRAINING_MARGIN)
            scores = rows_of_words(window_scores, words) + self.get_submodule(name)(state, words)
            stages[name] = StageScores(words, scores)
        return stages


def _best_and_margin(scores: Tensor) -> tuple[Tensor, Tensor]:
    """Return each word's best class and its lead. `scores` is [classes, words], and is changed."""
    top = scores.amax(dim=0)
    # This finds the first maximum, like `argmax`, which on a CPU compares one score at a time.
    is_top = torch.eq(scores, top, out=torch.empty_like(scores))
    countdown = torch.arange(len(scores), 0, -1, dtype=top.dtype, device=top.device)
    distance_to_end = (is_top * countdown[:, None]).amax(dim=0)
    best = len(scores) - distance_to_end.clamp(min=1).long()
    runner_up = scores.scatter_(0, best[None], LOWEST_SCORE).amax(dim=0)
    return best, top - runner_up
