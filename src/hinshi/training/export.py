"""A trained network as the tensors of a model file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import reduce

import numpy as np
import torch
from torch import Tensor, nn

from hinshi.training.arrays import Arrays
from hinshi.training.encoder import Inputs, Part
from hinshi.training.examples import ALL_FOLDS
from hinshi.training.keys import COLUMN_OF, Keys, rows_of
from hinshi.training.network import DIRECT_GAIN, Network, PartValues
from hinshi.training.prediction import DevSet, predict
from hinshi.training.quantisation import Coding, Floats, quantise_dense, quantise_table
from hinshi.training.settings import Settings

# The largest sum in the sample becomes this, which leaves 16 bits room for four times as much.
TOP_SUM = 8000
# A feature whose weights are all below this changes next to no tags.
LEAST_SPARSE_WEIGHT = 0.01
TEMPERATURES = np.geomspace(0.05, 5, 41)


@torch.no_grad()
def export(network: Network, sample: Iterable[Inputs], dev: DevSet) -> Arrays:
    """`sample` sets the ranges of the integers, and `dev` calibrates the confidences."""
    settings = network.eval().settings
    seen = _observe(network, sample)
    score_gain, window_gain = (
        TOP_SUM / max(abs(seen.pop(n)).max(), 1) for n in ("scores", "window")
    )
    codings = {name: Coding.fit(values) for name, values in seen.items()}
    arrays = network.tags.to_arrays() | _shape_arrays(settings) | _word_tables(network)
    arrays |= {
        "scores.gain": _floats([score_gain]),
        "scores.bias": _floats(network.score_bias),
        "scores.temperatures": _floats(_temperatures(network, dev)),
        "window.gain": _floats([window_gain]),
        "window.bias": _floats(network.window_bias),
        "word.boundary": _floats(network.boundary[0]),
    }
    if not settings.has_word_layers:
        del codings["word.input"]
    for name, coding in codings.items():
        arrays |= coding.to_arrays(name)
    for name, layer, inputs in dense_layers(network):
        coding = Coding.joined([codings[each] for each in inputs])
        arrays |= quantise_dense(name, _floats(layer.weight), _floats(layer.bias), coding)
    if settings.direct_words:
        rows = _floats(network.direct.rows[1:] * DIRECT_GAIN)
        arrays |= quantise_table("word.direct", network.encoder.direct_keys, rows)
    if settings.support:
        arrays["support.query_of_tag"] = _floats(network.support.query_of_tag)
    if settings.templates:
        arrays |= _sparse_arrays(network, score_gain)
    return arrays


def dense_layers(network: Network) -> Iterator[tuple[str, nn.Linear, list[str]]]:
    """Each layer's name in a model file, and the activations that make up its input."""
    settings = network.settings
    if settings.has_word_layers:
        yield "word.mix", network.mix, ["word.input"]
        yield "word.unmix", network.unmix, ["word.mix"]
        yield "word.window", network.window, ["word.values"]
        yield "word.linear", network.linear, ["word.values"]
    if settings.support:
        yield "support.keys", network.support.keys, ["word.values"]
        yield "support.query", network.support.query, ["word.values"]
    looks = {"first": (network.first, list[str]())}
    if settings.second_layers:
        hidden = [f"first.{len(settings.layers) - 1}"] * (2 * settings.hidden_radius + 1)
        looks["second"] = (
            network.second,
            hidden + ["word.values"] * (2 * settings.values_radius + 2),
        )
    for name, (look, inputs) in looks.items():
        for depth, layer in enumerate(look.linear):
            if isinstance(layer, nn.Linear):
                yield f"{name}.{depth}", layer, inputs
            inputs = [f"{name}.{depth}"]
        yield f"{name}.output", look.output, inputs


def _observe(network: Network, sample: Iterable[Inputs]) -> dict[str, Floats]:
    seen: defaultdict[str, list[Tensor]] = defaultdict(list)
    for inputs in sample:
        scores = network(inputs)
        seen["scores"] += [scores.glance, scores.first + scores.history, scores.second]
        for name, values in scores.activations.items():
            seen[name].append(values)
    joined = {name: torch.cat(values).numpy() for name, values in seen.items()}
    # No word of the sample may have needed a second look.
    return {n: v if len(v) else np.ones((1, v.shape[1]), np.float32) for n, v in joined.items()}


def _shape_arrays(settings: Settings) -> Arrays:
    first_margin = np.inf if settings.first_margin is None else settings.first_margin
    arrays = {
        "linear.radius": np.array([settings.linear_radius], np.int32),
        "window.radius": np.array([settings.window_radius], np.int32),
        "first.margin": _floats([first_margin]),
    }
    for name, layers in (("first", settings.layers), ("second", settings.second_layers)):
        if layers:
            shapes = [(layer.pooling == "l2", layer.units, layer.group) for layer in layers]
            arrays[f"{name}.layers"] = np.array(shapes, np.int32)
    if settings.second_layers:
        arrays["second.margin"] = _floats([settings.second_margin])
        arrays["second.hidden_radius"] = np.array([settings.hidden_radius], np.int32)
        arrays["second.values_radius"] = np.array([settings.values_radius], np.int32)
    return arrays


def _word_tables(network: Network) -> Arrays:
    """A table for each attribute, with all that its blocks and learned rows add to a word."""
    arrays: Arrays = {}
    places: list[tuple[int, int]] = []
    offset = 0
    for part, module in zip(network.encoder.parts, network.parts, strict=True):
        assert isinstance(module, PartValues)
        for attribute in dict.fromkeys([*(s.attribute for s in part.sources), *part.learned]):
            keys, rows = _attribute_rows(part, module, attribute)
            tables = [(keys, rows)]
            if attribute == "lower" and module.rare_width:
                common = rows[:, module.rare_width :].any(1)
                tables = [
                    (keys[common], rows[common]),
                    (keys[~common], rows[~common, : module.rare_width]),
                ]
            for table in tables:
                arrays |= quantise_table(f"word.table{len(places)}", *table)
                places.append((COLUMN_OF[attribute], offset))
        offset += part.width
    return arrays | {"word.tables": np.array(places, np.int32).reshape(-1, 2)}


def _attribute_rows(part: Part, module: PartValues, attribute: str) -> tuple[Keys, Floats]:
    key_sets = [source.keys for source in part.sources if source.attribute == attribute]
    if attribute in part.learned:
        key_sets.append(part.learned[attribute])
    keys = reduce(np.union1d, key_sets)
    rows = np.zeros((len(keys), part.width), np.float32)
    projections = module.projection.split(module.widths, 1) if part.sources else ()
    for source, reader, projection in zip(part.sources, module.readers, projections, strict=True):
        for start in range(0, len(keys) if source.attribute == attribute else 0, 4096):
            chunk = slice(start, start + 4096)
            values = source.values(rows_of(source.keys, keys[chunk]), ALL_FOLDS)
            rows[chunk] += (reader(torch.from_numpy(values)) @ projection.T).numpy()
    if attribute == "lower" and module.rare_width:
        rows[~np.isin(keys, part.learned["lower"]), module.rare_width :] = 0
    if attribute in part.learned:
        first, own = part.first_rows()[attribute], part.learned[attribute]
        rows[keys.searchsorted(own)] += _floats(module.learned.rows[first : first + len(own)])
    return keys, rows


def _sparse_arrays(network: Network, score_gain: float) -> Arrays:
    encoder, rows = network.encoder, _floats(network.sparse.rows[1:] * network.sparse_share)
    kept = abs(rows).max(1) >= LEAST_SPARSE_WEIGHT
    return quantise_table("sparse", encoder.feature_keys[kept], rows[kept], 1 / score_gain) | {
        "sparse.templates": encoder.templates.array,
        "ambiguity.keys": encoder.ambiguous_forms,
        "ambiguity.classes": encoder.ambiguity_classes[ALL_FOLDS],
    }


def _temperatures(network: Network, dev: DevSet) -> list[float]:
    """For each look, the temperature at which its confidences best foretell its mistakes."""
    pairs, scores, looks = predict(network, dev.forms)
    is_given, is_right = dev.is_right(pairs)
    gaps = network.tags.pair_scores(scores)
    gaps = (gaps - gaps.amax(1, keepdim=True)).topk(min(gaps.shape[1], 16)).values
    confidences = np.stack([1 / (gaps / t).exp().sum(1).numpy() for t in TEMPERATURES])
    losses = -np.log(np.where(is_right, confidences, 1 - confidences) + 1e-4) * is_given
    # A look that few words got leans on the others, and a tiny dev set on a temperature of 1.
    prior = 0.02 * losses.sum(1) + np.log(TEMPERATURES) ** 2
    return [TEMPERATURES[(losses[:, looks == look].sum(1) + prior).argmin()] for look in range(3)]


def _floats(values: Tensor | list[float]) -> Floats:
    return np.array(values.detach().numpy() if isinstance(values, Tensor) else values, np.float32)
