"""The loss of a batch: a sum over its words, for every stage and head."""

from __future__ import annotations

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from hinshi.training.arrays import Integers
from hinshi.training.data.tag_set import NO_PAIR, SCORED_COLUMNS, UPOS, XPOS, TagSet
from hinshi.training.network.batch import Targets
from hinshi.training.network.cascade import Network, NetworkOutput, Ranking
from hinshi.training.network.layers import select_words
from hinshi.training.network.rows import rows_of_words

# An early stage mainly has to know when it is sure. The weights are divided by the last stage's.
STAGE_WEIGHTS = {"word": 0.1, "window": 0.4, "context": 0.5, "sentence": 1.0}
HEAD_WEIGHTS = {"fast": 0.5, "accurate": 1.0}

# To save time on big data, the heads train on a sample of each pair's words. It has this many,
# plus a fraction of all, plus a multiple of those that do not have the pair's usual analysis.
HEAD_BASE_WORDS = 20_000
HEAD_BASE_FRACTION = 0.1
HEAD_EXCEPTION_FACTOR = 5

# Added to the score of a gold class, this makes the best pair one that has the class.
GOLD_CLASS_BONUS = 1e3
MIN_LIKELIHOOD = 1e-20


def hinge(scores: Tensor, tags: Tensor, probabilities: Tensor) -> Tensor:
    """Return Crammer and Singer's multiclass hinge loss, taking the likeliest tag as correct."""
    correct = tags[:, :1]
    # Every wrong tag gets a head start of 1. Once the correct tag leads by that, the loss is 0.
    handicapped = (scores.detach() + 1).scatter_add_(1, correct, -scores.new_ones(len(scores), 1))
    rival = handicapped.argmax(dim=1, keepdim=True)
    head_start = torch.where(rival == correct, 0, 1)
    losses = scores.gather(1, rival) + head_start - scores.gather(1, correct)
    is_labelled = probabilities[:, :1] > 0
    return torch.where(is_labelled, losses, 0).sum()


def softmax(scores: Tensor, tags: Tensor, probabilities: Tensor) -> Tensor:
    """Return the cross-entropy to gold tags, or to a teacher's probabilities."""
    return -(scores.log_softmax(dim=1).gather(1, tags) * probabilities).sum()


CLASS_LOSSES = {"hinge": hinge, "softmax": softmax}


class Loss(nn.Module):
    """The training loss. It is a module so that its tables move to the GPU with the network."""

    upos_classes: Tensor  # The class of each UPOS tag.
    xpos_classes: Tensor
    candidate_tags: Tensor  # [pairs, candidates, columns]
    head_sampling_rates: Tensor  # [pairs]

    def __init__(self, network: Network, analysis_counts: Integers) -> None:
        super().__init__()
        self.network = network
        self._class_loss = CLASS_LOSSES[network.settings.loss]
        last_stage = ["window", *network.late_margins][-1]
        self._stage_weights = {
            name: weight / STAGE_WEIGHTS[last_stage] for name, weight in STAGE_WEIGHTS.items()
        }
        if not network.settings.stages.has_word_exit:
            del self._stage_weights["word"]

        tags = network.tags
        self.register_buffer("upos_classes", torch.tensor(tags.classes[UPOS]))
        self.register_buffer("xpos_classes", torch.tensor(tags.classes[XPOS]))
        self.register_buffer("candidate_tags", torch.tensor(tags.analyses[tags.candidates]))
        rates = _head_sampling_rates(tags, analysis_counts)
        self.register_buffer("head_sampling_rates", torch.tensor(rates))

    def forward(self, output: NetworkOutput, targets: Targets) -> Tensor:
        classes = [
            self.upos_classes[targets.tags[:, UPOS]],
            self.xpos_classes[targets.tags[:, XPOS]],
        ]
        loss = self._stage_loss(output, classes, targets)
        if output.word_ranking:
            loss = loss + self._gate_loss(output.word_ranking, _final_scores(output))
        if self.network.heads:
            pairs = self._target_pairs(_final_scores(output), classes, targets)
            loss = loss + self._head_loss(output, targets, pairs)
        return loss

    def _stage_loss(self, output: NetworkOutput, classes: list[Tensor], targets: Targets) -> Tensor:
        loss = output.history.new_zeros(())
        has_history = output.state.batch.history.numel() > 0
        for name, (words, scores) in output.stages.items():
            if name not in self._stage_weights:
                continue
            if has_history:
                scores = scores + rows_of_words(output.history, words)
            for column, column_scores in enumerate(scores.split(self.network.tags.sizes, dim=1)):
                column_loss = self._class_loss(
                    column_scores,
                    rows_of_words(classes[column], words),
                    rows_of_words(targets.probabilities[:, column], words),
                )
                loss = loss + self._stage_weights[name] * column_loss
        return loss

    def _gate_loss(self, word_ranking: Ranking, final_scores: Tensor) -> Tensor:
        # The target is the last stage's answer: a mistake that it shares is no reason to run it.
        agrees = (self.network.rank(final_scores).best == word_ranking.best).all(dim=1)
        return binary_cross_entropy_with_logits(
            word_ranking.margin, agrees.float(), reduction="sum"
        )

    def _target_pairs(self, scores: Tensor, classes: list[Tensor], targets: Targets) -> Tensor:
        """Return each word's gold pair. If its labels do not give one, the scores complete it."""
        network = self.network
        upos = classes[UPOS][:, 0]
        xpos = classes[XPOS][:, 0]
        pairs = network.pair_of[upos, xpos]
        is_given = targets.probabilities[:, :SCORED_COLUMNS, 0] > 0
        is_missing_column = is_given.new_tensor(network.tags.is_missing[:SCORED_COLUMNS].tolist())
        is_complete = (is_given | is_missing_column).all(dim=1)

        open_words = ((pairs == NO_PAIR) | ~is_complete).nonzero()[:, 0]
        gold_indices = network.score_indices(upos, xpos)[open_words]
        bonuses = torch.where(is_given[open_words], GOLD_CLASS_BONUS, 0.0)
        favoured = scores[open_words].scatter_add(1, gold_indices, bonuses)
        return pairs.index_copy(0, open_words, network.pair_scores(favoured).argmax(dim=1))

    def _head_loss(self, output: NetworkOutput, targets: Targets, pairs: Tensor) -> Tensor:
        """Return the cross-entropy in each of the head's columns, given each word's pair."""
        head_columns = self.network.tags.head_columns
        is_labelled = targets.probabilities[:, head_columns, 0].any(dim=1)
        is_sampled = torch.rand(len(pairs), device=pairs.device) < self.head_sampling_rates[pairs]
        words = select_words(is_labelled & is_sampled)
        pairs = pairs[words]
        predictions = {
            effort: head(output.state, words, pairs) for effort, head in self.network.heads.items()
        }

        loss = output.history.new_zeros(())
        for column in head_columns:
            tags = rows_of_words(targets.tags[:, column], words)
            probabilities = rows_of_words(targets.probabilities[:, column], words)
            # From here on there is a row for each label. A silver word can have several.
            label_words, label_ranks = probabilities.nonzero(as_tuple=True)
            label_tags = tags[label_words, label_ranks]
            label_probabilities = probabilities[label_words, label_ranks]
            candidate_tags = rows_of_words(self.candidate_tags[:, :, column], pairs[label_words])
            mask = (candidate_tags == label_tags[:, None]).float()
            for effort, predicted in predictions.items():
                likelihoods = (rows_of_words(predicted, label_words) * mask).sum(dim=1)
                losses = -(likelihoods + MIN_LIKELIHOOD).log() * label_probabilities
                # A label that none of the pair's analyses has is ignored. NaN must get through,
                # because it is how the trainer detects divergence.
                losses = torch.where(likelihoods == 0, 0, losses)
                loss = loss + HEAD_WEIGHTS[effort] * losses.sum()
        return loss


def _final_scores(output: NetworkOutput) -> Tensor:
    """Return the last stage's scores, or the window stage's for the words that it skipped."""
    words, scores = list(output.stages.values())[-1]
    if words is None:
        return scores.detach()
    return output.stages["window"].scores.detach().index_copy(0, words, scores.detach())


def _head_sampling_rates(tags: TagSet, analysis_counts: Integers) -> NDArray[np.float64]:
    """Return, for each pair, the fraction of its words that the heads train on."""
    pairs = tags.pair_of_analysis
    totals = np.bincount(pairs, weights=analysis_counts) + 1
    usual_counts = np.zeros(len(tags.pairs))
    np.maximum.at(usual_counts, pairs, analysis_counts)
    exception_rates = 1 - usual_counts / totals
    rates = HEAD_BASE_WORDS / totals + HEAD_BASE_FRACTION + HEAD_EXCEPTION_FACTOR * exception_rates
    has_choice = np.bincount(pairs) > 1
    return np.where(has_choice, rates, 0)
