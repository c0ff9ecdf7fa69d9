"""The losses, summed over a batch's words and the two columns of tags."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from hinshi.training.labels import Labels, TagSet
from hinshi.training.network import Scores
from hinshi.training.settings import Settings
from hinshi.training.support import best_tags, lead

# A glance has only to know when it is sure.
GLANCE_WEIGHT = 0.25


def hinge(scores: Tensor, tags: Tensor, shares: Tensor) -> Tensor:
    """Crammer and Singer's multiclass hinge, on the likeliest tag."""
    right = tags[:, :1]
    rivals = (scores.detach() + 1).scatter_add_(1, right, -torch.ones(len(scores), 1))
    rival = rivals.argmax(1, keepdim=True)  # The right tag itself, once it leads by 1.
    losses = scores.gather(1, rival) + (rival != right) - scores.gather(1, right)
    return (losses * (shares[:, :1] > 0)).sum()


def softmax(scores: Tensor, tags: Tensor, shares: Tensor) -> Tensor:
    """Cross-entropy to gold tags or to a teacher's probabilities."""
    return -(scores.log_softmax(1).gather(1, tags) * shares).sum()


def support_loss(scores: Scores, sizes: list[int]) -> Tensor:
    """Its labels are the closer looks' tags: a mistake that they make too needs no closer look."""
    closest = scores.first.detach().index_copy(0, scores.second_words, scores.second.detach())
    agree = (best_tags(closest, sizes) == best_tags(scores.glance, sizes)).all(1)
    odds = lead(scores.glance, sizes) + scores.support
    return binary_cross_entropy_with_logits(odds, agree.float(), reduction="sum")


def total_loss(scores: Scores, labels: Labels, tag_set: TagSet, settings: Settings) -> Tensor:
    column_loss = {"hinge": hinge, "softmax": softmax}[settings.loss]
    tags, shares = map(torch.from_numpy, labels)

    def look_loss(look: Tensor, words: Tensor | slice = slice(None)) -> Tensor:
        columns = (look + scores.history[words]).split(tag_set.sizes, 1)
        upos, xpos = (column_loss(columns[c], tags[words, c], shares[words, c]) for c in (0, 1))
        return upos + xpos

    loss = look_loss(scores.first)
    if settings.first_margin is not None:
        loss = loss + GLANCE_WEIGHT * look_loss(scores.glance)
    if settings.second_layers:
        loss = loss + look_loss(scores.second, scores.second_words)
    if settings.support:
        loss = loss + support_loss(scores, tag_set.sizes)
    return loss
