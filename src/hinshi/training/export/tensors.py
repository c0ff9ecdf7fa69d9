"""Exporting a trained network as the tensors of a model file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from hinshi.training.arrays import Arrays, Floats
from hinshi.training.data.batching import ALL_FOLDS
from hinshi.training.export.embedding_tables import export_embedding_tables
from hinshi.training.export.quantization import Quantizer, quantize_dense, quantize_table
from hinshi.training.features.encoder import Encoder
from hinshi.training.network.batch import Batch
from hinshi.training.network.cascade import Network
from hinshi.training.network.embedding import DIRECT_GAIN, RecordRows
from hinshi.training.network.layers import Activation, Dense, HiddenLayers
from hinshi.training.network.stages import NeighbourReader
from hinshi.training.settings import Stages

# The largest sum in the sample is scaled to this, so 16 bits can hold one four times as large.
MAX_SAMPLE_SUM = 8000
# A dense layer's inputs are recorded for at most this many rows of each batch.
MAX_DENSE_ROWS = 512
# A sparse feature whose weights are all smaller than this changes almost no tags, and is dropped.
MIN_SPARSE_WEIGHT = 0.01


class _Observations(NamedTuple):
    """What the network computed on the sample."""

    inputs: dict[nn.Module, Floats]  # [rows, units] for each activation and dense layer.
    max_score: float


@torch.no_grad()
def export_network(network: Network, encoder: Encoder, sample: Iterable[Batch]) -> Arrays:
    """Return the network's tensors. The ranges of their integers are measured on `sample`."""
    network.eval()
    stages = network.settings.stages
    observed = _observe(network, sample)
    score_gain = MAX_SAMPLE_SUM / max(observed.max_score, 1)
    max_window_sum = abs(observed.inputs[network.window.layers]).max()

    arrays = network.tags.to_arrays()
    arrays |= export_embedding_tables(network.embedding, encoder)
    arrays |= {name: _to_floats(weights) for name, weights in float_parameters(network)}
    arrays["scores.gain"] = np.array([score_gain], np.float32)
    arrays["window.gain"] = np.array([MAX_SAMPLE_SUM / max(max_window_sum, 1)], np.float32)
    arrays |= _export_stage_settings(stages)
    arrays |= _export_modules(network, encoder, observed)
    if stages.word.templates:
        arrays |= _export_sparse_features(network, encoder, score_gain)
    return arrays


def module_names(network: Network) -> dict[nn.Module, str]:
    """Return each module's path in the network, which is its name in a model file."""
    return {module: name for name, module in network.named_modules()}


def float_parameters(network: Network) -> Iterator[tuple[str, Tensor]]:
    """Yield the parameters that a model file holds as floats, with their names."""
    for name, weights in network.named_parameters():
        owner = network.get_submodule(name.rpartition(".")[0])
        is_table = name.endswith(".rows") or name.startswith("embedding.parts")
        if not is_table and not isinstance(owner, Dense):
            yield name, weights


def _observe(network: Network, sample: Iterable[Batch]) -> _Observations:
    recorded: defaultdict[nn.Module, list[Tensor]] = defaultdict(list)

    def record_input(module: nn.Module, arguments: tuple[Tensor, ...]) -> None:
        values = arguments[0]
        # An activation's range depends on rare values. A layer needs only mean and covariance.
        step = 1 + len(values) // MAX_DENSE_ROWS if isinstance(module, Dense) else 1
        recorded[module].append(values[::step].clone())

    max_score = 0.0
    with ExitStack() as hooks:
        for module in network.modules():
            if isinstance(module, Activation | Dense) or module is network.window.layers:
                hooks.enter_context(module.register_forward_pre_hook(record_input))
        for batch in sample:
            output = network(batch)
            scores = torch.cat([stage.scores.flatten() for stage in output.stages.values()])
            max_score = max(max_score, float(scores.abs().max() + output.history.abs().max()))
            pairs = network.pair_scores(output.stages["window"].scores).argmax(dim=1)
            for head in network.heads.values():
                head(output.state, words=None, pairs=pairs)

    inputs = {}
    for module in list(recorded):
        values = torch.cat(recorded.pop(module)).numpy()  # Popping frees the pieces at once.
        if len(values) == 0:  # No word of the sample needed this stage.
            values = np.ones((1, values.shape[1]), np.float32)
        inputs[module] = values
    return _Observations(inputs, max_score)


def _export_stage_settings(stages: Stages) -> Arrays:
    arrays: Arrays = {
        "word.radius": np.array([stages.word.radius], np.int32),
        "window.radius": np.array([stages.window.radius], np.int32),
    }
    for effort, cascade in stages.cascades().items():
        margins = [np.inf if margin is None else margin for margin in cascade.values()]
        # The first stage scores every word, so its margin is not stored.
        arrays[f"cascades.{effort}.margins"] = np.array(margins[1:], np.float32)
    return arrays


def _export_modules(network: Network, encoder: Encoder, observed: _Observations) -> Arrays:
    names = module_names(network)
    arrays: Arrays = {}
    for module, name in names.items():
        if isinstance(module, Activation):
            arrays |= Quantizer.fit(observed.inputs[module]).to_arrays(name)
        elif isinstance(module, HiddenLayers):
            arrays[f"{name}.shapes"] = np.array(module.shapes, np.int32)
        elif isinstance(module, NeighbourReader):
            shape = [module.hidden_radius, module.embedding_radius, module.has_mean]
            arrays[f"{name}.shape"] = np.array(shape, np.int32)
        elif isinstance(module, RecordRows) and module.direct:
            rows = _to_floats(module.direct.rows[1:] * DIRECT_GAIN)
            arrays |= quantize_table(f"{name}.direct", encoder.direct_keys, rows)

    # Dense layers come second, because they need the quantizers of their inputs.
    for module, name in names.items():
        if isinstance(module, Dense):
            inputs = Quantizer.read(arrays, [names[activation] for activation in module.inputs])
            weights = _to_floats(module.matrix())
            biases = _to_floats(module.bias)
            arrays |= quantize_dense(name, weights, biases, inputs, observed.inputs[module])
    return arrays


def _export_sparse_features(network: Network, encoder: Encoder, score_gain: float) -> Arrays:
    rows = _to_floats(network.word.sparse.rows[1:] * network.word.keep_probability)
    is_kept = abs(rows).max(axis=1) >= MIN_SPARSE_WEIGHT
    arrays = quantize_table(
        "word.sparse", encoder.feature_keys[is_kept], rows[is_kept], scale_unit=1 / score_gain
    )
    return arrays | {
        "word.sparse.templates": encoder.templates.array,
        "word.ambiguity.keys": encoder.ambiguous_forms,
        "word.ambiguity.classes": encoder.ambiguity_classes[ALL_FOLDS],
    }


def _to_floats(tensor: Tensor) -> Floats:
    """Return a copy of a tensor as an array."""
    return tensor.detach().numpy().astype(np.float32)
