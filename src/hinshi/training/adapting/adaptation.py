"""A model's network and data, made ready for more training."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import torch

from hinshi import _native
from hinshi.errors import HinshiError
from hinshi.formats import Sentence
from hinshi.tagger import Tagger
from hinshi.tokens import TAGSETS
from hinshi.training.adapting.corrections import check_pairs, corrected_lemmas
from hinshi.training.adapting.rehearsal import is_term, rehearsal
from hinshi.training.adapting.sample import read_sample
from hinshi.training.arrays import Arrays, to_arrays
from hinshi.training.data.corpus import Corpus
from hinshi.training.data.files import Inputs
from hinshi.training.data.labels import TagCollector, foreign_tags
from hinshi.training.data.recasing import Recasing
from hinshi.training.data.treebanks import is_tagged, tag_uses, without
from hinshi.training.export import restoration
from hinshi.training.export.settled import corrected_table
from hinshi.training.features.encoder import Encoder
from hinshi.training.features.feeder import Feeder
from hinshi.training.features.keys import COLUMN_OF, WORD_ATTRIBUTES, Keys, attributes_of
from hinshi.training.features.selection import frequent_features
from hinshi.training.network.cascade import Network
from hinshi.training.network.embedding import EmbeddingPart
from hinshi.training.presets import Changes, with_changes
from hinshi.training.setting_groups import flattened
from hinshi.training.settings import Optimiser, Settings

# Gentle on the layers, which all words share, and quick on the rows of the new sentences' words.
# Unlike Adam's, FTRL's steps are small where the gradient is, so what is right stays as it is.
ADAPTING = {
    "optimiser": asdict(Optimiser("ftrl", rate=0.004, sparse_rate=0.1)),
    "loss": "softmax",
    "word": {"blocks": [], "least_count": 1, "row_dropout": 0, "word_dropout": 0.1},
    "epochs": 5,
    "batch_words": 1024,
    "gold_share": 0.3,
}
# The weights depend on no setting outside the groups, and on none of these within them.
FREE_SETTINGS = re.compile(r"\w+|optimiser\..*|.*(dropout|margin|least_count)")


class Adaptation:
    def __init__(
        self,
        base: Tagger,
        inputs: Inputs,
        changes: Changes,
        seed: int,
        report: Callable[[str], None],
    ) -> None:
        self._base = base = Tagger(base.model)  # without a lexicon, and at its best effort
        self._arrays = arrays = to_arrays(base.model.tensors)
        self._sample = read_sample(base.model, arrays)
        self._new = new = _fitted_to(base, inputs.sentences, report)
        check_pairs(base, new)
        settings = _settings(base, arrays, changes)
        tags = TagCollector(restoration.restore_tags(base.model, arrays))
        rehearsed = rehearsal(base, self._sample, new, tags, seed)
        corpus = Corpus(new, inputs.silver, tags, inputs.encoding, rehearsed)
        recasing = Recasing(corpus.forms, settings.recasing)
        normal_form = _native.NormalForm(base.model.tensors)
        attributes = attributes_of(recasing.forms, normal_form)
        counts = corpus.counts[: corpus.taught_forms]
        taught = attributes[np.flatnonzero(counts >= settings.word.least_count)]
        encoder = restoration.restore_encoder(arrays, settings)
        encoder.normal_form = normal_form
        _add_rows(encoder, taught)
        if len(encoder.templates):
            new_features = frequent_features(encoder, corpus, attributes, settings)
            encoder.feature_keys = np.union1d(encoder.feature_keys, new_features)
        if not self._sample:
            report("This model has no sample of text to rehearse, so it may forget more.")
        self.settings, self.origin, self._taught = settings, base.model.checksum, taught
        self.feeder = Feeder(corpus, recasing, attributes, encoder, settings)
        kept = ("normal_form.", "text.", "vocabulary", "sample.")
        # Confidences stay as they were calibrated, unless there is a dev set to do it again on.
        calibrated = (".temperatures",) if inputs.dev is inputs.sentences else ()
        self.fixed = {n: arrays[n] for n in arrays if n.startswith(kept) or n.endswith(calibrated)}
        self.fixed |= corrected_table(arrays, corpus)
        self.fixed |= corrected_lemmas(arrays, new, corpus.tags.analysis_names, report)

    def network(self, settings: Settings) -> Network:
        encoder = self.feeder.encoder
        network = Network(settings, encoder.sizes(), self.feeder.corpus.tags)
        restoration.restore_weights(self._arrays, network, encoder)
        _freeze_other_rows(network, encoder, self._taught)
        # Words out of context would mislead the layers that all words share. A new tag needs
        # those layers, so they are trained for it if rehearsal can hold them in place.
        learns_tags = bool(self._sample) and _has_new_tags(self._base, self._new)
        if all(map(is_term, self._new)) and not learns_tags:
            for name, weights in network.named_parameters():
                weights.requires_grad = name.endswith("learned.rows")
        return network

    def description(self, credits: Mapping[str, str]) -> dict[str, Any]:
        before = self._base.model.description
        credits = before.get("credits", {}) | dict(credits)
        return {"preset": before.get("preset"), "credits": credits, "adapted": True}

    def departure(self, adapted: Tagger) -> str:
        """A message on how much the adapted model's tags differ from the base model's."""
        texts = {"your sentences": [each.forms for each in self._new], "general text": self._sample}
        shares = [
            f"{_changed_share(self._base, adapted, text):.1%} of the words of {name}"
            for name, text in texts.items()
            if text
        ]
        return f"It departs from the base model on {', and on '.join(shares)}."


def _changed_share(base: Tagger, adapted: Tagger, text: list[list[str]]) -> float:
    before, after = (
        np.array([np.concatenate(tagger.tag_batch(text, name)) for name in base.tagsets[:2]])
        for tagger in (base, adapted)
    )
    return float((before != after).any(0).mean())


def _settings(base: Tagger, arrays: Arrays, changes: Changes) -> Settings:
    learned = {"word.learned": list(dict.fromkeys(restoration.table_attributes(arrays)))}
    start = Settings().changed(base.model.description["settings"]).changed(ADAPTING | learned)
    settings = with_changes(start, changes, has_vectors=False)
    before, after = flattened(asdict(start)), flattened(asdict(settings))
    for name in sorted(before.keys() | after.keys()):
        if before.get(name) != after.get(name) and not FREE_SETTINGS.fullmatch(name):
            raise HinshiError(f"the setting {name} cannot change in a model that is adapted")
    return settings


def _fitted_to(
    base: Tagger, sentences: list[Sentence], report: Callable[[str], None]
) -> list[Sentence]:
    """Without the columns that the model lacks."""
    for column in TAGSETS:
        uses = tag_uses(sentences, column)
        if uses and column not in base.tagsets:
            report(f"The data's {column.upper()} column is left out, as the model has none.")
            sentences = without(sentences, column)
        elif (
            uses and column != "feats" and (fault := foreign_tags(uses, base.tags(column), column))
        ):
            raise HinshiError(
                f"the data and the model differ in their {fault}; train without --init"
            )
    if not any(map(is_tagged, sentences)):
        raise HinshiError("the data has no tags of the kind (UPOS or XPOS) that the model has")
    return sentences


def _has_new_tags(base: Tagger, sentences: list[Sentence]) -> bool:
    return any(set(tag_uses(sentences, name)) - set(base.tags(name)) for name in base.tagsets)


def _add_rows(encoder: Encoder, taught: Keys) -> None:
    """For the words of the new sentences. In lower case, the row for `lower` is all they need."""
    learned = encoder.parts[0].learned
    lower, forms = taught[:, COLUMN_OF["lower"]], taught[:, COLUMN_OF["form"]]
    for attribute, keys in (("lower", lower), ("form", forms[forms != lower])):
        if attribute in learned:
            learned[attribute] = np.union1d(learned[attribute], keys)


def _freeze_other_rows(network: Network, encoder: Encoder, taught: Keys) -> None:
    """Training the rows of other words would only add noise to them."""
    for part, module in zip(encoder.parts, network.embedding.parts, strict=True):
        assert isinstance(module, EmbeddingPart)
        is_taught = [
            np.isin(keys, taught[:, COLUMN_OF[name]]) & (name in WORD_ATTRIBUTES)
            for name, keys in part.learned.items()
        ]
        module.learned.is_trained = torch.from_numpy(np.concatenate([[False], *is_taught]))
    for name, table in network.named_parameters():
        table.requires_grad = not name.endswith("direct.rows")
