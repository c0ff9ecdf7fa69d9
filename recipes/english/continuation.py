"""Continue training a model's whole network, optionally with fewer scan blocks."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import torch

from hinshi import _native
from hinshi.model import Model
from hinshi.training.arrays import Arrays, to_arrays, to_tensors
from hinshi.training.data.corpus import encode_corpus
from hinshi.training.data.inputs import Inputs
from hinshi.training.data.labels import TagCollector
from hinshi.training.data.normal_form import normal_form_arrays
from hinshi.training.data.recasing import Recasing
from hinshi.training.data.tag_set import TagSet
from hinshi.training.export import restoration
from hinshi.training.features.encoder import Encoder
from hinshi.training.features.keys import attributes_of
from hinshi.training.features.sampler import BatchSampler
from hinshi.training.network.cascade import Network
from hinshi.training.network.embedding import EmbeddingPart
from hinshi.training.settings import Settings
from hinshi.training.starting_point import StartingPoint
from hinshi.training.validation.dev_set import DevSet


def prepare_continuation(base: Model, inputs: Inputs, changes: Mapping[str, Any]) -> StartingPoint:
    """Prepare to train `base` further, with `changes` to its settings.

    Unlike adapting, this trains every weight but the rows of rare words, and rehearses no old text.
    """
    arrays = to_arrays(base.tensors)
    base_settings = restoration.restore_settings(base, arrays)
    settings = base_settings.changed(changes)
    fixed_arrays = normal_form_arrays() | {"vocabulary": arrays["vocabulary"]}
    collector = TagCollector(restoration.restore_tags(base, arrays))
    corpus = encode_corpus(inputs.sentences, inputs.silver, inputs.encoding, collector)
    recasing = Recasing(corpus.forms, settings.recasing)
    encoder = restoration.restore_encoder(base, arrays, settings)
    encoder.normal_form = _native.NormalForm(to_tensors(fixed_arrays))
    attributes = attributes_of(recasing.forms, encoder.normal_form)
    return StartingPoint(
        inputs=inputs,
        settings=settings,
        seed=0,
        sampler=BatchSampler(corpus, recasing, attributes, encoder, settings),
        dev=DevSet(inputs.dev, corpus.tags, corpus.vocabulary),
        build_network=partial(_restore_network, arrays, base_settings, encoder, corpus.tags),
        fixed_arrays=fixed_arrays,
        base_checksum=base.checksum,
    )


def _restore_network(
    arrays: Arrays, base_settings: Settings, encoder: Encoder, tags: TagSet, settings: Settings
) -> Network:
    old = Network(base_settings, encoder.sizes(), tags)
    restoration.restore_weights(arrays, old, encoder)
    new = Network(settings, encoder.sizes(), tags)
    _copy_weights(old, new)
    _freeze_rare_words(arrays, encoder, new)
    return new


def _freeze_rare_words(arrays: Arrays, encoder: Encoder, network: Network) -> None:
    """Freeze the rows of rare words. They are stored with fewer units, and must stay that short."""
    attributes = restoration.table_attributes(arrays)
    # Two tables are keyed by the word in lower case: one for common words, and one for rare ones.
    _, rare_table = [number for number, name in enumerate(attributes) if name == "lower"]
    rare_keys = arrays[f"embedding.table{rare_table}.keys"]
    part = encoder.parts[0]
    module = network.embedding.parts[0]
    assert isinstance(module, EmbeddingPart)
    rows = part.first_rows()["lower"] + np.searchsorted(part.learned["lower"], rare_keys)
    module.learned.is_trained[rows] = False


@torch.no_grad()
def _copy_weights(old: Network, new: Network) -> None:
    """Copy all weights. With fewer scan blocks, `new` gets the last ones, which the head reads."""
    dropped = len(old.sentence.blocks) - len(new.sentence.blocks)

    def old_block(match: re.Match[str]) -> str:
        return f"blocks.{int(match[1]) + dropped}"

    old_weights = dict(old.named_parameters())
    for name, weights in new.named_parameters():
        old_name = re.sub(r"blocks\.(\d+)", old_block, name)
        weights.copy_(old_weights[old_name])
