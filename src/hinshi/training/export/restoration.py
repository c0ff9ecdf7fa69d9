"""Restoring a float network from a model file, to train it further. This reverses tensors.py."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor

from hinshi import _native
from hinshi.model import Model
from hinshi.tokens import TAGSETS
from hinshi.training.arrays import Arrays, Floats
from hinshi.training.data.batching import FOLDS
from hinshi.training.data.tag_set import UPOS, XPOS, TagSet
from hinshi.training.export.quantization import Quantizer, restore_dense, restore_table
from hinshi.training.export.tensors import float_parameters, module_names
from hinshi.training.features.encoder import Encoder
from hinshi.training.features.keys import NO_KEYS, Templates
from hinshi.training.features.selection import empty_parts, part_index, part_of
from hinshi.training.network.cascade import Network
from hinshi.training.network.embedding import DIRECT_GAIN, EmbeddingPart, RecordRows
from hinshi.training.network.layers import Dense
from hinshi.training.settings import Settings


def restore_settings(model: Model, arrays: Arrays) -> Settings:
    """Return a model's settings. Export has turned its dense blocks into learned rows."""
    settings = Settings().changed(model.description["settings"])
    learned = list(dict.fromkeys(table_attributes(arrays)))
    return settings.changed({"word.blocks": [], "word.learned": learned})


def restore_tags(model: Model, arrays: Arrays) -> TagSet:
    names = [model.tensors.strings(f"tags.{column}") for column in TAGSETS]
    analysis_classes = arrays["pairs.classes"][arrays["pairs.of_analyses"]]
    classes = []
    for column, class_count in enumerate(arrays["pairs.sizes"]):
        # A tag that is in no analysis only needs some valid class.
        tag_classes = np.arange(len(names[column])) % class_count
        tag_classes[arrays["tags.analyses"][:, column]] = analysis_classes[:, column]
        classes.append(tag_classes)
    return TagSet(names, _native.analyses(model.tensors), classes)


def table_attributes(arrays: Arrays) -> list[str]:
    """Return the attribute of each embedding table."""
    return [_native.ATTRIBUTES[column] for column, _ in arrays["embedding.tables"]]


def restore_encoder(model: Model, arrays: Arrays, settings: Settings) -> Encoder:
    parts = empty_parts(settings)
    for number, attribute in enumerate(table_attributes(arrays)):
        learned = part_of(attribute, parts).learned
        keys = arrays[f"embedding.table{number}.keys"]
        learned[attribute] = np.union1d(learned.get(attribute, NO_KEYS), keys)
    return Encoder(
        parts,
        Templates(settings.stages.word.templates),
        feature_keys=arrays.get("word.sparse.keys", NO_KEYS),
        ambiguous_forms=arrays.get("word.ambiguity.keys", NO_KEYS),
        ambiguity_classes=np.tile(arrays.get("word.ambiguity.classes", NO_KEYS), (FOLDS + 1, 1)),
        direct_keys=arrays.get("window.rows.direct.keys", NO_KEYS),
        normal_form=_native.NormalForm(model.tensors),
    )


@torch.no_grad()
def restore_weights(arrays: Arrays, network: Network, encoder: Encoder) -> None:
    """Load a file's weights into a network.

    The network may have more keys and tags than the file. Their weights are left as they are.
    """
    _restore_layers(arrays, network)
    _restore_embedding(arrays, network, encoder)
    if len(encoder.templates):
        _restore_sparse_weights(arrays, network, encoder)


def _restore_layers(arrays: Arrays, network: Network) -> None:
    def load(name: str, parameter: Tensor, values: Floats) -> None:
        # A head's new rows come last. Any other parameter grows because there are new classes.
        if len(parameter) > len(values) and not name.startswith("heads."):
            parameter[_score_indices(arrays, network.tags, len(values))] = torch.tensor(values)
        else:
            parameter[: len(values)] = torch.tensor(values)

    for name, parameter in float_parameters(network):
        if name in arrays:  # New analyses may call for a head that the file lacks.
            load(name, parameter, arrays[name])
    names = module_names(network)
    for module, name in names.items():
        if isinstance(module, Dense) and f"{name}.weights" in arrays:
            inputs = Quantizer.read(arrays, [names[activation] for activation in module.inputs])
            weights, biases = restore_dense(arrays, name, inputs)
            load(name, module.weight, weights)
            load(name, module.bias, biases)
        elif isinstance(module, RecordRows) and module.direct:
            _, rows = restore_table(arrays, f"{name}.direct")
            module.direct.rows[1:] = torch.from_numpy(rows / DIRECT_GAIN)


def _restore_embedding(arrays: Arrays, network: Network, encoder: Encoder) -> None:
    for number, attribute in enumerate(table_attributes(arrays)):
        part = encoder.parts[part_index(attribute)]
        module = network.embedding.parts[part_index(attribute)]
        assert isinstance(module, EmbeddingPart)
        keys, rows = restore_table(arrays, f"embedding.table{number}")
        indices = part.first_rows()[attribute] + part.learned[attribute].searchsorted(keys)
        module.learned.rows[indices, : rows.shape[1]] = torch.from_numpy(rows)


def _restore_sparse_weights(arrays: Arrays, network: Network, encoder: Encoder) -> None:
    keys, rows = restore_table(arrays, "word.sparse")
    row_indices = torch.from_numpy(1 + encoder.feature_keys.searchsorted(keys))
    column_indices = _score_indices(arrays, network.tags, rows.shape[1])
    weights = torch.tensor(rows / network.word.keep_probability)
    network.word.sparse.rows[row_indices[:, None], column_indices] = weights


def _score_indices(arrays: Arrays, tags: TagSet, count: int) -> Tensor:
    """Return where `count` of the file's scores lie among the network's, which has more classes.

    Scores come in one or more sets, each with the UPOS classes and then the XPOS classes. New
    classes come last in their column.
    """
    old_sizes = arrays["pairs.sizes"]
    upos_indices = torch.arange(old_sizes[UPOS])
    xpos_indices = tags.sizes[UPOS] + torch.arange(old_sizes[XPOS])
    indices_in_set = torch.cat([upos_indices, xpos_indices])
    set_starts = sum(tags.sizes) * torch.arange(count // len(indices_in_set))
    return (set_starts[:, None] + indices_in_set).flatten()
