"""More training for a model's whole network, perhaps with a smaller sentence stage."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from hinshi import _native
from hinshi.model import Model
from hinshi.training.arrays import to_arrays, to_tensors
from hinshi.training.data.corpus import Corpus
from hinshi.training.data.files import Inputs
from hinshi.training.data.labels import TagCollector
from hinshi.training.data.recasing import Recasing
from hinshi.training.export import restoration
from hinshi.training.features.feeder import Feeder
from hinshi.training.features.keys import attributes_of
from hinshi.training.network.cascade import Network
from hinshi.training.network.embedding import EmbeddingPart
from hinshi.training.normal_form import normal_form_arrays
from hinshi.training.settings import Settings


class Continuation:
    """Unlike adapting, it trains every row but those of rare words, and rehearses nothing."""

    def __init__(self, base: Model, inputs: Inputs, changes: Mapping[str, Any]) -> None:
        self._arrays = arrays = to_arrays(base.tensors)
        learned = list(dict.fromkeys(restoration.table_attributes(arrays)))
        restored = Settings().changed(base.description["settings"])
        self._restored = restored.changed({"word.blocks": [], "word.learned": learned})
        self.settings = self._restored.changed(changes)
        self.origin = base.checksum
        self.fixed = normal_form_arrays() | {"vocabulary": arrays["vocabulary"]}
        tags = TagCollector(restoration.restore_tags(base, arrays))
        corpus = Corpus(inputs.sentences, inputs.silver, tags, inputs.encoding)
        recasing = Recasing(corpus.forms, self.settings.recasing)
        encoder = restoration.restore_encoder(arrays, self.settings)
        encoder.normal_form = _native.NormalForm(to_tensors(self.fixed))
        attributes = attributes_of(recasing.forms, encoder.normal_form)
        self.feeder = Feeder(corpus, recasing, attributes, encoder, self.settings)

    def network(self, settings: Settings) -> Network:
        encoder, tags = self.feeder.encoder, self.feeder.corpus.tags
        old = Network(self._restored, encoder.sizes(), tags)
        restoration.restore_weights(self._arrays, old, encoder)
        new = Network(settings, encoder.sizes(), tags)
        _copy_weights(old, new)
        self._freeze_rare_words(new)
        return new

    def _freeze_rare_words(self, network: Network) -> None:
        """Their rows are stored short, and training would fill them."""
        attributes = restoration.table_attributes(self._arrays)
        _, rare_table = (number for number, name in enumerate(attributes) if name == "lower")
        rare_keys = self._arrays[f"embedding.table{rare_table}.keys"]
        part, module = self.feeder.encoder.parts[0], network.embedding.parts[0]
        assert isinstance(module, EmbeddingPart)
        rows = part.first_rows()["lower"] + np.searchsorted(part.learned["lower"], rare_keys)
        module.learned.is_trained[rows] = False


@torch.no_grad()
def _copy_weights(old: Network, new: Network) -> None:
    """The last blocks of the sentence stage are kept, as the head reads the last of all."""
    dropped = len(old.sentence.blocks) - len(new.sentence.blocks)
    old_weights = dict(old.named_parameters())
    for name, weights in new.named_parameters():
        old_name = re.sub(r"(?<=blocks\.)\d+", lambda block: str(int(block[0]) + dropped), name)
        weights.copy_(old_weights[old_name])
