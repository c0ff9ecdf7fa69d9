"""Tagging with the float network, by the same steps as the engine."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from hinshi.training.arrays import Numbers
from hinshi.training.data.batching import ALL_FOLDS, Pieces, grouped
from hinshi.training.features.encoder import Encoder, Forms, numbered
from hinshi.training.features.keys import attributes_of
from hinshi.training.network.batch import REACH
from hinshi.training.network.cascade import Network, Scores
from hinshi.training.tags import NO_PAIR


class Prediction(NamedTuple):
    analyses: Tensor
    scores: Tensor  # of the classes, with tag history
    stages: Tensor  # the place in the cascade of the stage that decided


@torch.no_grad()
def predict(
    network: Network, encoder: Encoder, sentences: Sequence[Sequence[str]], effort: str = "accurate"
) -> Prediction:
    """For all the words of the sentences, end to end."""
    network.eval()
    distinct, words, lengths = numbered(sentences)
    forms = encoder.look_up(attributes_of(distinct, encoder.normal_form))
    pieces = Pieces.of(lengths)
    effort = effort if effort in network.settings.stages.cascades() else "fast"
    results = []
    for group in grouped(np.arange(len(pieces.begin)), pieces.lengths, 2048):
        some = pieces.take(group)
        places, is_tagged_here = some.places()
        result = _predict_batch(network, encoder, forms, words[places], some.lengths, effort)
        results.append([each[torch.from_numpy(is_tagged_here)] for each in result])
    return Prediction(*map(torch.cat, zip(*results, strict=True)))


def _predict_batch(
    network: Network, encoder: Encoder, forms: Forms, words: Numbers, lengths: Numbers, effort: str
) -> Prediction:
    batch = encoder.batch(forms, words, lengths, np.full(len(words), NO_PAIR))
    scores = network(batch)
    final, stages = _run_cascade(network, scores, network.settings.stages.cascades()[effort])
    total, pairs = final.clone(), network.pair_scores(final).argmax(1).numpy()

    # Each round settles at least one more word from the left, and most settle at once. The end
    # is what greedy decoding gives, without a step for every word.
    need_history, windows = encoder.templates.need_history, batch.words.numpy()
    open_words = np.arange(len(pairs) if need_history.any() else 0)
    while len(open_words):
        rows = encoder.feature_rows(forms.attributes[words], windows[open_words], pairs, ALL_FOLDS)
        history = network.word.sparse_scores(torch.from_numpy(rows[:, need_history]))
        total[open_words] = final[open_words] + history
        better = network.pair_scores(total[open_words]).argmax(1).numpy()
        changed = np.zeros(len(pairs) + 1, bool)
        changed[open_words + 1] = better != pairs[open_words]
        pairs[open_words] = better
        open_words = np.flatnonzero(changed[windows[:, :REACH]].any(1))

    choices = 0  # Without a head, each pair is one analysis.
    if network.heads:
        choices = network.heads[effort](scores.state, None, torch.tensor(pairs)).argmax(1).numpy()
    analyses = torch.from_numpy(network.tags.candidates[pairs, choices])
    return Prediction(analyses, total, stages)


def _run_cascade(
    network: Network, scores: Scores, cascade: dict[str, float | None]
) -> tuple[Tensor, Tensor]:
    final = scores.stages["word"].scores.clone()
    ranking = network.rank(final)
    margins, stages = ranking.margin, torch.zeros(len(final), dtype=torch.int64)
    if gated := scores.word_ranking:  # The gate moves the best tags away from all others.
        final.scatter_add_(1, gated.best, (gated.margin - margins)[:, None].expand(-1, 2))
        margins = torch.where(margins < 0, margins, gated.margin)
    for place, (name, margin) in list(enumerate(cascade.items()))[1:]:
        is_in_doubt = (stages == place - 1) & (margins < (np.inf if margin is None else margin))
        words, own = scores.stages[name]
        own = own if words is None else final.index_copy(0, words, own)
        final[is_in_doubt], stages[is_in_doubt] = own[is_in_doubt], place
        margins = network.rank(final).margin
    return final, stages
