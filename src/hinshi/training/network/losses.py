"""The loss of a batch: a sum over its words, for every stage and head."""

from __future__ import annotations

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from hinshi.training.arrays import Numbers
from hinshi.training.network.batch import Targets
from hinshi.training.network.cascade import Network, Scores
from hinshi.training.network.layers import chosen_words
from hinshi.training.network.rows import of_words
from hinshi.training.tags import SCORED_COLUMNS, TagSet

# An early stage has mostly to know when it is sure. Only the ratios to the last stage count.
STAGE_WEIGHTS = {"word": 0.1, "window": 0.4, "context": 0.5, "sentence": 1.0}
HEAD_WEIGHTS = {"fast": 0.5, "accurate": 1.0}
# In big data, a head trains on fewer words of a pair that nearly always has the same analysis.
PLENTY_OF_WORDS = 20_000


def hinge(scores: Tensor, tags: Tensor, shares: Tensor) -> Tensor:
    """Crammer and Singer's multiclass hinge, on the likeliest tag."""
    right = tags[:, :1]
    rivals = (scores.detach() + 1).scatter_add_(1, right, -scores.new_ones(len(scores), 1))
    rival = rivals.argmax(1, keepdim=True)  # The right tag itself, once it leads by 1.
    losses = scores.gather(1, rival) + (rival != right) - scores.gather(1, right)
    return (losses * (shares[:, :1] > 0)).sum()


def softmax(scores: Tensor, tags: Tensor, shares: Tensor) -> Tensor:
    """Cross-entropy to gold tags or to a teacher's probabilities."""
    return -(scores.log_softmax(1).gather(1, tags) * shares).sum()


class Loss(nn.Module):
    candidate_tags: Tensor  # [pairs, candidates, columns]
    head_shares: Tensor

    def __init__(self, network: Network, uses: Numbers) -> None:
        """`uses` counts each analysis in the data."""
        super().__init__()
        self.network, tags = network, network.tags
        self._column_loss = {"hinge": hinge, "softmax": softmax}[network.settings.loss]
        *_, last = "window", *network.last_margins
        self._weights = {
            name: weight / STAGE_WEIGHTS[last] for name, weight in STAGE_WEIGHTS.items()
        }
        if all(each["window"] is None for each in network.settings.stages.cascades().values()):
            del self._weights["word"]  # No word stops there.
        for column, classes in enumerate(tags.classes):
            self.register_buffer(f"classes{column}", torch.tensor(classes))
        self.register_buffer("candidate_tags", torch.tensor(tags.analyses[tags.candidates]))
        self.register_buffer("head_shares", torch.tensor(_head_shares(tags, uses)))

    def forward(self, scores: Scores, targets: Targets) -> Tensor:
        sizes, shares = self.network.tags.sizes, targets.shares.unbind(1)
        classes = [
            self.get_buffer(f"classes{c}")[targets.tags[:, c]] for c in range(SCORED_COLUMNS)
        ]
        loss = scores.history.new_zeros(())
        for name, (words, stage) in scores.stages.items():
            if name not in self._weights:
                continue
            if scores.state.batch.history.numel():
                stage = stage + of_words(scores.history, words)
            for column, own in enumerate(stage.split(sizes, 1)):
                wanted = (of_words(each, words) for each in (classes[column], shares[column]))
                loss = loss + self._weights[name] * self._column_loss(own, *wanted)

        if ranking := scores.word_ranking:
            # A mistake that the last stage makes too is no reason to run it.
            agrees = (self.network.rank(_final(scores)).best == ranking.best).all(1).float()
            loss = loss + binary_cross_entropy_with_logits(ranking.margin, agrees, reduction="sum")
        if self.network.heads:
            pairs = self._right_pairs(_final(scores), classes, targets)
            loss = loss + self._head_loss(scores, targets, pairs)
        return loss

    def _right_pairs(self, final: Tensor, classes: list[Tensor], targets: Targets) -> Tensor:
        """Where a word's labels leave its pair open, the network's own scores settle it."""
        upos, xpos = classes[0][:, 0], classes[1][:, 0]
        pairs, is_given = self.network.pair_of[upos, xpos], targets.shares[:, :2, 0] > 0
        is_whole = is_given | pairs.new_tensor(self.network.tags.lacks[:2].tolist()).bool()
        words = ((pairs < 0) | ~is_whole.all(1)).nonzero()[:, 0]
        places = torch.stack([upos, xpos + self.network.tags.sizes[0]], 1)[words]
        favoured = final[words].scatter_add(1, places, 1e3 * is_given[words].float())
        return pairs.index_copy(0, words, self.network.pair_scores(favoured).argmax(1))

    def _head_loss(self, scores: Scores, targets: Targets, pairs: Tensor) -> Tensor:
        """Cross-entropy in each column, among the labels that can go with the pair."""
        tags, loss = self.network.tags, scores.history.new_zeros(())
        is_labelled = targets.shares[:, tags.head_columns, 0].any(1)
        is_drawn = torch.rand(len(pairs), device=pairs.device) < self.head_shares[pairs]
        words = chosen_words(is_labelled & is_drawn)
        pairs, heads = pairs[words], self.network.heads
        probabilities = {effort: head(scores.state, words, pairs) for effort, head in heads.items()}
        for column in tags.head_columns:
            wanted, shares = (of_words(each[:, column], words) for each in targets)
            labels = word, _ = shares.nonzero(as_tuple=True)
            offered = of_words(self.candidate_tags[:, :, column], pairs[word])
            has_tag = (offered == wanted[labels][:, None]).float()
            for effort, own in probabilities.items():
                likelihood = (of_words(own, word) * has_tag).sum(1)
                losses = -(likelihood + 1e-20).log() * shares[labels] * (likelihood > 0)
                loss = loss + HEAD_WEIGHTS[effort] * losses.sum()
        return loss


def _final(scores: Scores) -> Tensor:
    """Each word's scores from the last stage that saw it."""
    words, last = list(scores.stages.values())[-1]
    if words is None:
        return last.detach()
    return scores.stages["window"].scores.detach().index_copy(0, words, last.detach())


def _head_shares(tags: TagSet, uses: Numbers) -> NDArray[np.float64]:
    """For each pair, the share of its words that the heads train on."""
    pairs, commonest = tags.pair_of_analysis, np.zeros(len(tags.pairs))
    np.maximum.at(commonest, pairs, uses)
    totals = np.bincount(pairs, uses) + 1
    shares = PLENTY_OF_WORDS / totals + 0.1 + 5 * (1 - commonest / totals)
    return np.asarray(shares * (np.bincount(pairs) > 1))
