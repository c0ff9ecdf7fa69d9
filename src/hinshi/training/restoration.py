"""A float network from a model file, to go on training it: the reverse of `export`."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from hinshi import _native
from hinshi.corpus import Sentence
from hinshi.errors import HinshiError
from hinshi.model import Model
from hinshi.training.arrays import Arrays, to_arrays
from hinshi.training.data import TrainingData
from hinshi.training.encoder import Encoder
from hinshi.training.examples import FOLDS
from hinshi.training.export import dense_layers
from hinshi.training.keys import NO_KEYS, Templates
from hinshi.training.labels import COLUMNS, TagCollector, TagSet, foreign_tags
from hinshi.training.network import DIRECT_GAIN, Network, PartValues
from hinshi.training.presets import ADAPTING
from hinshi.training.quantisation import Coding, Floats, restore_dense, restore_table
from hinshi.training.selection import empty_parts, frequent_features, learned_keys, part_of
from hinshi.training.settings import Settings
from hinshi.training.sources import is_tagged

# What adapting cannot change, as the model's weights depend on it.
SHAPE_SETTINGS = (
    *("word_values", "rare_values", "spelling_values", "mix_units", "direct_words"),
    *("templates", "layers", "support", "second_layers"),
    *("linear_radius", "window_radius", "hidden_radius", "values_radius"),
)


def adapting_settings(model: Model) -> Settings:
    """Blocks are gone from a model file: what they gave is now learned rows."""
    attributes = dict.fromkeys(_table_attributes(to_arrays(model.tensors)))
    settings = Settings().changed(model.description["settings"] | ADAPTING)
    return replace(settings, blocks=(), learned=tuple(attributes), least_count=1)


def collected_tags(model: Model) -> TagCollector:
    """The model's tags and pairs under their own numbers, ready for more."""
    tags = TagCollector()
    for column, name in enumerate(COLUMNS):
        for tag in model.tensors.strings(f"tags.{name}"):
            tags.number(column, tag)
    for pair in _native.analyses(model.tensors):
        tags.add_pair(*pair[:2])
    return tags


def fitted_to(model: Model, sentences: list[Sentence]) -> list[Sentence]:
    """Without the column of tags that the model lacks, if there is one."""
    if model.tensors.strings("tags.upos") == ["_"]:
        sentences = [replace(each, upos=[None] * len(each.forms)) for each in sentences]
    if model.tensors.strings("tags.xpos") == ["_"]:
        sentences = [replace(each, xpos=[None] * len(each.forms)) for each in sentences]
    if not any(map(is_tagged, sentences)):
        raise HinshiError("the data has no tags of the kind (UPOS or XPOS) that the model has")
    for column in COLUMNS:
        tags = Counter(tag for each in sentences for tag in getattr(each, column))
        if fault := foreign_tags(tags, model.tensors.strings(f"tags.{column}"), column):
            raise HinshiError(
                f"the data and the model differ in their {fault}; train without --init"
            )
    return sentences


@torch.no_grad()
def restore(model: Model, settings: Settings, data: TrainingData) -> Network:
    """The model's network, with rows of zeros for the words, features and tags that are new."""
    original = adapting_settings(model)
    for name in (*SHAPE_SETTINGS, "blocks", "learned"):
        if getattr(settings, name) != getattr(original, name):
            raise HinshiError(f"the setting {name} cannot change in a model that is adapted")
    arrays = to_arrays(model.tensors)
    network = Network(settings, _encoder(arrays, settings, data), data.tags)
    old_sizes = [len(model.tensors.strings(name)) for name in ("tags.upos", "tags.xpos")]

    def widened(values: Floats, axis: int = 0) -> Floats:
        return _with_new_tags(values, axis, old_sizes, data.tags)

    _set(network.boundary, arrays["word.boundary"])
    _set(network.window_bias, arrays["window.bias"])
    _set(network.score_bias, widened(arrays["scores.bias"]))
    for name, layer, inputs in dense_layers(network):
        coding = Coding.joined([Coding.read(arrays, each) for each in inputs])
        weights, biases = restore_dense(arrays, name, coding)
        if name.endswith((".output", ".linear")):
            weights, biases = widened(weights), widened(biases)
        _set(layer.weight, weights)
        _set(layer.bias, biases)
    for number, attribute in enumerate(_table_attributes(arrays)):
        parts = network.encoder.parts
        part = part_of(attribute, parts)
        module = network.parts[0 if part is parts[0] else -1]
        assert isinstance(module, PartValues)
        keys, rows = restore_table(arrays, f"word.table{number}")
        places = part.first_rows()[attribute] + part.learned[attribute].searchsorted(keys)
        module.learned.rows[places, : rows.shape[1]] = torch.from_numpy(rows)
    if settings.direct_words:
        _set(network.direct.rows[1:], restore_table(arrays, "word.direct")[1])
        network.direct.rows.div_(DIRECT_GAIN)
    if settings.support:
        _set(network.support.query_of_tag, widened(arrays["support.query_of_tag"]))
    if settings.templates:
        keys, rows = restore_table(arrays, "sparse")
        places = 1 + network.encoder.feature_keys.searchsorted(keys)
        network.sparse.rows[places] = torch.from_numpy(
            widened(rows, 1) / network.eval().sparse_share
        )
    return network


def _table_attributes(arrays: Arrays) -> list[str]:
    return [_native.ATTRIBUTES[column] for column, _ in arrays["word.tables"]]


def _encoder(arrays: Arrays, settings: Settings, data: TrainingData) -> Encoder:
    parts, keys = empty_parts(settings), learned_keys(settings, data.counts)
    for number, attribute in enumerate(_table_attributes(arrays)):
        keys[attribute] = np.union1d(keys[attribute], arrays[f"word.table{number}.keys"])
        part_of(attribute, parts).learned[attribute] = keys[attribute]
    classes = np.tile(arrays.get("ambiguity.classes", NO_KEYS), (FOLDS + 1, 1))
    forms = arrays.get("ambiguity.keys", NO_KEYS)
    encoder = Encoder(parts, Templates(settings.templates), NO_KEYS, forms, classes)
    encoder.direct_keys = arrays.get("word.direct.keys", NO_KEYS)
    if settings.templates:
        encoder.feature_keys = np.union1d(arrays["sparse.keys"], frequent_features(encoder, data))
    return encoder


def _with_new_tags(values: Floats, axis: int, old_sizes: list[int], tags: TagSet) -> Floats:
    """Along `axis` lie one or more sets of scores. Each column's new tags follow its old ones."""
    starts = np.arange(0, values.shape[axis], sum(old_sizes))[:, None]
    ends = np.repeat(np.cumsum(old_sizes), np.subtract(tags.sizes, old_sizes))
    return np.insert(values, (starts + ends).ravel(), 0, axis)


def _set(parameter: Tensor, values: Floats) -> None:
    parameter.copy_(torch.tensor(values))


def kept_arrays(model: Model) -> Arrays:
    """An adapted model cuts text, finds lemmas and knows words as the one that it came from."""
    arrays = to_arrays(model.tensors)
    return {n: arrays[n] for n in arrays if n.startswith(("text.", "lemmas.", "vocabulary"))}
