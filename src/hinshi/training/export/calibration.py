"""The temperatures that turn each stage's scores into confidences."""

from __future__ import annotations

import numpy as np

from hinshi.training.arrays import Arrays
from hinshi.training.data.dev_set import DevSet
from hinshi.training.export.quantisation import floats
from hinshi.training.features.encoder import Encoder
from hinshi.training.network.cascade import Network
from hinshi.training.prediction import predict

TEMPERATURES = np.geomspace(0.05, 5, 41)
MOST_RIVALS = 16


def temperatures(network: Network, encoder: Encoder, dev: DevSet) -> Arrays:
    """For each effort's stages, the ones at which their confidences best foretell mistakes."""
    arrays = {}
    for effort, cascade in network.settings.stages.cascades().items():
        analyses, scores, stages = predict(network, encoder, dev.forms, effort)
        is_given, is_right = dev.has_right_pair(analyses.numpy())
        gaps = network.pair_scores(scores)
        gaps = (gaps - gaps.amax(1, keepdim=True)).topk(min(gaps.shape[1], MOST_RIVALS)).values
        confidences = np.stack([1 / (gaps / t).exp().sum(1).numpy() for t in TEMPERATURES])
        losses = -np.log(np.where(is_right, confidences, 1 - confidences) + 1e-4) * is_given
        # A stage that decided few words leans on the others, and a tiny dev set on 1.
        prior = 0.02 * losses.sum(1) + np.log(TEMPERATURES) ** 2
        totals = [losses[:, stages.numpy() == at].sum(1) + prior for at in range(len(cascade))]
        arrays[f"cascades.{effort}.temperatures"] = floats(TEMPERATURES[np.argmin(totals, 1)])
    return arrays
