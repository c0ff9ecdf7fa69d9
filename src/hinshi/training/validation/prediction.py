"""Tagging with the float network, in the same steps as the engine."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from hinshi.training.arrays import Integers
from hinshi.training.data.batching import ALL_FOLDS, Pieces, group_by_words
from hinshi.training.data.tag_set import NO_PAIR, SCORED_COLUMNS
from hinshi.training.features.encoder import Encoder, LookedUpForms, index_words
from hinshi.training.features.keys import Keys, attributes_of
from hinshi.training.network.batch import REACH
from hinshi.training.network.cascade import Network, NetworkOutput
from hinshi.training.settings.groups import Cascade

BATCH_WORDS = 2048


class Prediction(NamedTuple):
    """Each tensor has a row for each word."""

    analyses: Tensor
    scores: Tensor  # The scores of the classes, including those from the tag history.
    stages: Tensor  # The index in the cascade of the stage that decided the word.


@torch.no_grad()
def predict(
    network: Network, encoder: Encoder, sentences: Sequence[Sequence[str]], effort: str = "accurate"
) -> Prediction:
    """Tag sentences, and return the results for all their words, concatenated."""
    network.eval()
    if effort not in network.settings.stages.cascades():
        effort = "fast"
    distinct_forms, words, lengths = index_words(sentences)
    forms = encoder.look_up(attributes_of(distinct_forms, encoder.normal_form))
    all_pieces = Pieces.from_lengths(lengths)

    analyses = []
    scores = []
    stages = []
    for group in group_by_words(np.arange(len(all_pieces.begin)), all_pieces.lengths, BATCH_WORDS):
        pieces = all_pieces.take(group)
        batch_words = words[pieces.positions()]
        result = _predict_batch(network, encoder, forms, batch_words, pieces.lengths, effort)
        is_kept = torch.from_numpy(pieces.is_tagged_here())
        analyses.append(result.analyses[is_kept])
        scores.append(result.scores[is_kept])
        stages.append(result.stages[is_kept])
    return Prediction(torch.cat(analyses), torch.cat(scores), torch.cat(stages))


def _predict_batch(
    network: Network,
    encoder: Encoder,
    forms: LookedUpForms,
    words: Integers,
    lengths: Integers,
    effort: str,
) -> Prediction:
    batch = encoder.make_batch(forms, words, lengths, pairs=np.full(len(words), NO_PAIR))
    output = network(batch)
    scores, stages = _run_cascade(network, output, network.settings.stages.cascades()[effort])
    if encoder.templates.need_history.any():
        scores = _add_history(
            network, encoder, scores, forms.attributes[words], batch.words.numpy()
        )
    pairs = _best_pairs(network, scores)

    choices = 0  # Without a head, each pair has only one analysis.
    if network.heads:
        probabilities = network.heads[effort](output.state, words=None, pairs=torch.tensor(pairs))
        choices = probabilities.argmax(dim=1).numpy()
    analyses = torch.from_numpy(network.tags.candidates[pairs, choices])
    return Prediction(analyses, scores, stages)


def _run_cascade(
    network: Network, output: NetworkOutput, cascade: Cascade
) -> tuple[Tensor, Tensor]:
    """Return each word's scores from the stage that decides it, and the index of that stage."""
    scores = output.stages["word"].scores.clone()
    stages = torch.zeros(len(scores), dtype=torch.int64)
    margins = network.rank(scores).margin
    if gated := output.word_ranking:
        # The gate changes the margin by adding to the scores of the two best classes.
        shift = (gated.margin - margins)[:, None].expand(-1, SCORED_COLUMNS)
        scores.scatter_add_(1, gated.best, shift)
        # A negative margin means that those classes make no pair, which the gate cannot change.
        margins = torch.where(margins < 0, margins, gated.margin)

    later_stages = list(cascade.items())[1:]
    for index, (name, max_margin) in enumerate(later_stages, start=1):
        limit = np.inf if max_margin is None else max_margin
        is_uncertain = (stages == index - 1) & (margins < limit)
        scored_words, stage_scores = output.stages[name]
        if scored_words is not None:
            stage_scores = scores.index_copy(0, scored_words, stage_scores)
        scores[is_uncertain] = stage_scores[is_uncertain]
        stages[is_uncertain] = index
        margins = network.rank(scores).margin
    return scores, stages


def _add_history(
    network: Network, encoder: Encoder, scores: Tensor, attributes: Keys, windows: Integers
) -> Tensor:
    """Return the scores plus those of the features that read the tags of earlier words.

    The result is that of greedy decoding from left to right, but it takes only a few rounds. Each
    round scores again the words that follow a word whose tags changed in the round before.
    """
    total = scores.clone()
    pairs = _best_pairs(network, scores)
    pending = np.arange(len(pairs))
    while len(pending):
        rows = encoder.feature_rows(attributes, windows[pending], pairs, ALL_FOLDS)
        history_rows = torch.from_numpy(rows[:, encoder.templates.need_history])
        total[pending] = scores[pending] + network.word.sparse_scores(history_rows)
        new_pairs = _best_pairs(network, total[pending])
        has_changed = np.zeros(len(pairs) + 1, bool)  # Windows count words from 1.
        has_changed[pending + 1] = new_pairs != pairs[pending]
        pairs[pending] = new_pairs
        pending = np.flatnonzero(has_changed[windows[:, :REACH]].any(axis=1))
    return total


def _best_pairs(network: Network, scores: Tensor) -> Integers:
    return network.pair_scores(scores).argmax(dim=1).numpy()
