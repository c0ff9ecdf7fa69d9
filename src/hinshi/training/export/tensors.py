"""A trained network as the tensors of a model file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack

import numpy as np
import torch
from torch import Tensor, nn

from hinshi.training.arrays import Arrays
from hinshi.training.data.batching import ALL_FOLDS
from hinshi.training.export.embedding_tables import embedding_tables
from hinshi.training.export.quantisation import (
    Floats,
    Quantiser,
    floats,
    quantise_dense,
    quantise_table,
)
from hinshi.training.features.encoder import Encoder
from hinshi.training.network.batch import Batch
from hinshi.training.network.cascade import Network
from hinshi.training.network.embedding import DIRECT_GAIN, RecordRows
from hinshi.training.network.layers import Activation, Dense, HiddenLayers
from hinshi.training.network.stages import Neighbours

# The largest sum in the sample becomes this, which leaves 16 bits room for four times as much.
TOP_SUM = 8000
ROWS_FOR_LAYER = 512  # of each batch
# A feature whose weights are all below this changes next to no tags.
LEAST_SPARSE_WEIGHT = 0.01


@torch.no_grad()
def export(network: Network, encoder: Encoder, sample: Iterable[Batch]) -> Arrays:
    """`sample` sets the ranges of the integers."""
    stages, names = network.eval().settings.stages, module_names(network)
    seen, top_score = _observe(network, sample)
    score_gain = TOP_SUM / max(top_score, 1)
    arrays = network.tags.to_arrays() | embedding_tables(network.embedding, encoder)
    arrays |= {name: floats(weights.detach()) for name, weights in plain_parameters(network)}
    arrays |= {
        "scores.gain": floats([score_gain]),
        "window.gain": floats([TOP_SUM / max(abs(seen[network.window.layers]).max(), 1)]),
        "word.radius": _integers([stages.word.radius]),
        "window.radius": _integers([stages.window.radius]),
    }
    for effort, cascade in stages.cascades().items():
        margins = [np.inf if margin is None else margin for margin in cascade.values()]
        arrays[f"cascades.{effort}.margins"] = floats(margins[1:])
    for module, name in names.items():
        if isinstance(module, Activation):
            arrays |= Quantiser.fit(seen[module]).to_arrays(name)
        elif isinstance(module, HiddenLayers):
            arrays[f"{name}.shapes"] = _integers(module.shapes)
        elif isinstance(module, Neighbours):
            arrays[f"{name}.shape"] = _integers(module.shape)
        elif isinstance(module, RecordRows) and module.direct:
            rows = floats(module.direct.rows[1:] * DIRECT_GAIN)
            arrays |= quantise_table(f"{name}.direct", encoder.direct_keys, rows)
    for module, name in names.items():
        if isinstance(module, Dense):
            inputs = Quantiser.read(arrays, [names[each] for each in module.inputs])
            weights = floats(module.matrix().detach()), floats(module.bias.detach())
            arrays |= quantise_dense(name, *weights, inputs, seen[module])
    return arrays | (_sparse_arrays(network, encoder, score_gain) if stages.word.templates else {})


def module_names(network: Network) -> dict[nn.Module, str]:
    return {module: name for name, module in network.named_modules()}


def plain_parameters(network: Network) -> Iterator[tuple[str, Tensor]]:
    """Those that a model file holds as floats."""
    for name, weights in network.named_parameters():
        owner = network.get_submodule(name.rpartition(".")[0])
        if not (
            isinstance(owner, Dense) or name.endswith(".rows") or name.startswith("embedding.parts")
        ):
            yield name, weights


def _observe(network: Network, sample: Iterable[Batch]) -> tuple[dict[nn.Module, Floats], float]:
    """What the layers and activations are given, and the largest score."""
    seen: defaultdict[nn.Module, list[Tensor]] = defaultdict(list)
    top_score = 0.0

    def note(module: nn.Module, given: tuple[Tensor, ...]) -> None:
        # A range hangs on the rarest values, but a layer needs only their mean and covariance.
        step = 1 + len(given[0]) // ROWS_FOR_LAYER if isinstance(module, Dense) else 1
        seen[module].append(given[0][::step].clone())

    with ExitStack() as hooks:
        for module in network.modules():
            if isinstance(module, Activation | Dense) or module is network.window.layers:
                hooks.enter_context(module.register_forward_pre_hook(note))
        for batch in sample:
            scores = network(batch)
            totals = [each.scores.flatten() for each in scores.stages.values()]
            top_score = max(
                top_score, float(torch.cat(totals).abs().max() + scores.history.abs().max())
            )
            pairs = network.pair_scores(scores.stages["window"].scores).argmax(1)
            for head in network.heads.values():
                head(scores.state, None, pairs)
    joined = {module: torch.cat(seen.pop(module)).numpy() for module in list(seen)}
    # No word of the sample may have needed a late stage.
    return {
        m: v if len(v) else np.ones((1, v.shape[1]), np.float32) for m, v in joined.items()
    }, top_score


def _sparse_arrays(network: Network, encoder: Encoder, score_gain: float) -> Arrays:
    rows = floats(network.word.sparse.rows[1:] * network.word.sparse_share)
    kept = abs(rows).max(1) >= LEAST_SPARSE_WEIGHT
    return quantise_table("word.sparse", encoder.feature_keys[kept], rows[kept], 1 / score_gain) | {
        "word.sparse.templates": encoder.templates.array,
        "word.ambiguity.keys": encoder.ambiguous_forms,
        "word.ambiguity.classes": encoder.ambiguity_classes[ALL_FOLDS],
    }


def _integers(values: object) -> np.typing.NDArray[np.int32]:
    return np.array(values, np.int32)
