"""Fitting the temperatures that turn each stage's scores into confidences."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from hinshi.training.arrays import Arrays
from hinshi.training.features.encoder import Encoder
from hinshi.training.network.cascade import Network
from hinshi.training.validation.dev_set import DevSet
from hinshi.training.validation.prediction import predict

CANDIDATE_TEMPERATURES = np.geomspace(0.05, 5, 41)
MAX_RIVAL_PAIRS = 16  # The other pairs add almost nothing to the softmax.
MIN_LIKELIHOOD = 1e-4  # It limits the loss of one confident mistake.
# The weight that all the other dev words have, beside those that a stage decided.
POOLED_WEIGHT = 0.02


def fit_temperatures(network: Network, encoder: Encoder, dev: DevSet) -> Arrays:
    """Choose, for each stage of each effort, the temperature with the best log loss on `dev`."""
    arrays = {}
    for effort, cascade in network.settings.stages.cascades().items():
        prediction = predict(network, encoder, dev.forms, effort)
        is_correct = dev.has_correct_pair(prediction.analyses.numpy())
        confidences = _confidences(network.pair_scores(prediction.scores))
        losses = -np.log(np.where(is_correct, confidences, 1 - confidences) + MIN_LIKELIHOOD)
        losses[:, ~dev.is_tagged] = 0

        # This pulls a stage that decided few words towards the others, and a tiny dev set to 1.
        prior = POOLED_WEIGHT * losses.sum(axis=1) + np.log(CANDIDATE_TEMPERATURES) ** 2
        temperatures = []
        for stage in range(len(cascade)):
            is_decided_here = prediction.stages.numpy() == stage
            total = losses[:, is_decided_here].sum(axis=1) + prior
            temperatures.append(CANDIDATE_TEMPERATURES[total.argmin()])
        arrays[f"cascades.{effort}.temperatures"] = np.array(temperatures, np.float32)
    return arrays


def _confidences(pair_scores: Tensor) -> NDArray[np.float32]:
    """Return [temperatures, words]: the softmax probability of each word's best pair."""
    gaps = pair_scores - pair_scores.amax(dim=1, keepdim=True)
    gaps = gaps.topk(min(gaps.shape[1], MAX_RIVAL_PAIRS)).values
    sums = [(gaps / temperature).exp().sum(dim=1).numpy() for temperature in CANDIDATE_TEMPERATURES]
    return np.asarray(1 / np.stack(sums))
