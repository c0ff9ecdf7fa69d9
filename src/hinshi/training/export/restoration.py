"""A float network from a model file, to go on training it: the reverse of `export`."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor

from hinshi import _native
from hinshi.model import Model
from hinshi.tokens import TAGSETS
from hinshi.training.arrays import Arrays
from hinshi.training.data.batching import FOLDS
from hinshi.training.export.quantisation import Floats, Quantiser, restore_dense, restore_table
from hinshi.training.export.tensors import module_names, plain_parameters
from hinshi.training.features.encoder import Encoder
from hinshi.training.features.keys import NO_KEYS, Templates
from hinshi.training.features.selection import empty_parts, part_of
from hinshi.training.network.cascade import Network
from hinshi.training.network.embedding import DIRECT_GAIN, EmbeddingPart, RecordRows
from hinshi.training.network.layers import Dense
from hinshi.training.settings import Settings
from hinshi.training.tags import TagSet


def restore_tags(model: Model, arrays: Arrays) -> TagSet:
    names = [model.tensors.strings(f"tags.{column}") for column in TAGSETS]
    classes = []
    for column, size in enumerate(arrays["pairs.sizes"]):
        classes.append(np.arange(len(names[column])) % size)
        of_analyses = arrays["pairs.classes"][arrays["pairs.of_analyses"], column]
        classes[column][arrays["tags.analyses"][:, column]] = of_analyses
    return TagSet(names, _native.analyses(model.tensors), classes)


def table_attributes(arrays: Arrays) -> list[str]:
    return [_native.ATTRIBUTES[column] for column, _ in arrays["embedding.tables"]]


def restore_encoder(arrays: Arrays, settings: Settings) -> Encoder:
    """A file has no blocks: what they gave is now learned rows."""
    parts = empty_parts(settings)
    for number, attribute in enumerate(table_attributes(arrays)):
        learned = part_of(attribute, parts).learned
        keys = arrays[f"embedding.table{number}.keys"]
        learned[attribute] = np.union1d(learned.get(attribute, NO_KEYS), keys)
    return Encoder(
        parts,
        Templates(settings.stages.word.templates),
        arrays.get("word.sparse.keys", NO_KEYS),
        arrays.get("word.ambiguity.keys", NO_KEYS),
        np.tile(arrays.get("word.ambiguity.classes", NO_KEYS), (FOLDS + 1, 1)),
        arrays.get("window.rows.direct.keys", NO_KEYS),
    )


@torch.no_grad()
def restore_weights(arrays: Arrays, network: Network, encoder: Encoder) -> None:
    """The encoder and the network may have more keys and tags than the file. New rows are zeros."""
    old_sizes, names = arrays["pairs.sizes"], module_names(network)

    def places_of_scores(count: int) -> Tensor:
        """For `count` old scores, in sets. Each column's new classes follow its old ones."""
        sizes = network.tags.sizes
        places = torch.cat([torch.arange(old_sizes[0]), sizes[0] + torch.arange(old_sizes[1])])
        return (sum(sizes) * torch.arange(count // len(places))[:, None] + places).flatten()

    def put(name: str, parameter: Tensor, values: Floats) -> None:
        is_scores = len(parameter) > len(values) and not name.startswith("heads.")
        places = places_of_scores(len(values)) if is_scores else slice(len(values))
        parameter[places] = torch.tensor(values)

    for name, parameter in plain_parameters(network):
        if name in arrays:  # New analyses may call for a head that the file lacks.
            put(name, parameter, arrays[name])
    for module, name in names.items():
        if isinstance(module, Dense) and f"{name}.weights" in arrays:
            inputs = Quantiser.read(arrays, [names[each] for each in module.inputs])
            weights, biases = restore_dense(arrays, name, inputs)
            put(name, module.weight, weights)
            put(name, module.bias, biases)
        elif isinstance(module, RecordRows) and module.direct:
            _, rows = restore_table(arrays, f"{name}.direct")
            module.direct.rows[1:] = torch.from_numpy(rows / DIRECT_GAIN)
    for number, attribute in enumerate(table_attributes(arrays)):
        part = part_of(attribute, encoder.parts)
        module = network.embedding.parts[0 if part is encoder.parts[0] else -1]
        assert isinstance(module, EmbeddingPart)
        keys, rows = restore_table(arrays, f"embedding.table{number}")
        places = part.first_rows()[attribute] + part.learned[attribute].searchsorted(keys)
        module.learned.rows[places, : rows.shape[1]] = torch.from_numpy(rows)
    if len(encoder.templates):
        keys, rows = restore_table(arrays, "word.sparse")
        features = torch.from_numpy(1 + encoder.feature_keys.searchsorted(keys))[:, None]
        weights = rows / network.eval().word.sparse_share
        network.word.sparse.rows[features, places_of_scores(rows.shape[1])] = torch.tensor(weights)
