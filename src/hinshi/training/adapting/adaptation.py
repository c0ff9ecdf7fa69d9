"""Preparing a trained model, and a user's sentences, for more training."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import asdict
from functools import partial

import numpy as np
import torch

from hinshi.errors import HinshiError
from hinshi.formats import Sentence
from hinshi.tagger import Tagger
from hinshi.tokens import TAGSETS
from hinshi.training.adapting.corrections import check_pairs, corrected_lemmas
from hinshi.training.adapting.rehearsal import is_term, rehearsal
from hinshi.training.adapting.sample import read_sample
from hinshi.training.arrays import Arrays, to_arrays
from hinshi.training.data.corpus import encode_corpus
from hinshi.training.data.inputs import Inputs
from hinshi.training.data.labels import TagCollector, describe_foreign_tags
from hinshi.training.data.recasing import Recasing
from hinshi.training.data.tag_set import SCORED_COLUMNS, UPOS, TagSet
from hinshi.training.data.treebanks import count_tags, is_tagged, without_column
from hinshi.training.export import restoration
from hinshi.training.export.settled import corrected_table
from hinshi.training.features.encoder import Encoder
from hinshi.training.features.keys import COLUMN_OF, WORD_ATTRIBUTES, Keys, attributes_of
from hinshi.training.features.sampler import BatchSampler
from hinshi.training.features.selection import frequent_features
from hinshi.training.network.cascade import Network
from hinshi.training.network.embedding import EmbeddingPart
from hinshi.training.reporting import Report
from hinshi.training.settings import Optimiser, Settings
from hinshi.training.settings.changes import Changes, with_changes
from hinshi.training.starting_point import StartingPoint
from hinshi.training.symbols import adapt_symbols
from hinshi.training.validation.dev_set import DevSet

# The rate is low for the layers, which all words share, and high for the rows of the new words.
# Unlike Adam, FTRL takes small steps where the gradient is small, so what is right stays right.
ADAPTING_SETTINGS = {
    "optimiser": asdict(Optimiser("ftrl", rate=0.004, sparse_rate=0.1)),
    "loss": "softmax",
    "word": {"least_count": 1, "row_dropout": 0, "word_dropout": 0.1},
    "epochs": 5,
    "batch_words": 1024,
    "gold_share": 0.3,
}
# The settings that do not affect the network's shape, and so may be changed.
CHANGEABLE_SETTINGS = re.compile(r"\w+|optimiser\..*|.*(dropout|margin|least_count)")
# The tensors that are copied from the base model.
KEPT_TENSORS = ("normal_form.", "text.", "vocabulary", "sample.")


def prepare_adaptation(
    base: Tagger,
    inputs: Inputs,
    changes: Changes,
    *,
    seed: int,
    credits: Mapping[str, str] | None,
    report: Report,
) -> StartingPoint:
    """Restore the base model's network, and mix the new sentences with text to rehearse."""
    model = base.model
    base = Tagger(model)  # Without the caller's lexicon, and at the best effort.
    arrays = to_arrays(model.tensors)
    sentences = _in_columns_of(base, inputs.sentences, report)
    check_pairs(base, sentences)
    settings = _adapting_settings(restoration.restore_settings(model, arrays), changes)

    sample = read_sample(model, arrays)
    if not sample:
        report("This model has no sample of text to rehearse, so it may forget more.")
    collector = TagCollector(restoration.restore_tags(model, arrays))
    rehearsed = rehearsal(base, sample, sentences, collector, seed)
    corpus = encode_corpus(sentences, inputs.silver, inputs.encoding, collector, rehearsed)

    encoder = restoration.restore_encoder(model, arrays, settings)
    recasing = Recasing(corpus.forms, settings.recasing)
    attributes = attributes_of(recasing.forms, encoder.normal_form)
    is_frequent = corpus.form_counts[: corpus.taught_forms] >= settings.word.least_count
    taught_attributes = attributes[np.flatnonzero(is_frequent)]
    _add_word_rows(encoder, taught_attributes)
    if len(encoder.templates):
        new_features = frequent_features(encoder, corpus, attributes, settings)
        encoder.feature_keys = np.union1d(encoder.feature_keys, new_features)

    # Confidences can be calibrated again only on a real dev set.
    fixed_arrays = _kept_arrays(arrays, keep_temperatures=not inputs.has_separate_dev)
    fixed_arrays |= corrected_table(arrays, corpus)
    fixed_arrays |= adapt_symbols(arrays, sentences, corpus.tags.names[UPOS])
    fixed_arrays |= corrected_lemmas(arrays, sentences, corpus.tags.analysis_names, report)

    # Terms have no context, and would mislead the layers that all words share. But a new tag
    # needs those layers, so they are trained for it if rehearsal can keep them from drifting.
    learns_new_tags = bool(sample) and _has_new_tags(base, sentences)
    trains_layers = learns_new_tags or not all(map(is_term, sentences))
    return StartingPoint(
        inputs=inputs,
        settings=settings,
        seed=seed,
        sampler=BatchSampler(corpus, recasing, attributes, encoder, settings),
        dev=DevSet(inputs.dev, corpus.tags, corpus.vocabulary),
        build_network=partial(
            _restore_network, arrays, encoder, corpus.tags, taught_attributes, trains_layers
        ),
        fixed_arrays=fixed_arrays,
        description={
            "preset": model.description.get("preset"),
            "credits": model.description.get("credits", {}) | dict(credits or {}),
            "adapted": True,
        },
        base_checksum=model.checksum,
    )


def describe_changes(base: Tagger, adapted: Tagger, sentences: list[Sentence]) -> str:
    """Return a message that says how much the adapted model's tags differ from the base's."""
    base = Tagger(base.model)
    texts = {
        "your sentences": [sentence.forms for sentence in sentences],
        "general text": read_sample(base.model, to_arrays(base.model.tensors)),
    }
    changes = [
        f"{_changed_fraction(base, adapted, text):.1%} of the words of {name}"
        for name, text in texts.items()
        if text
    ]
    return f"It departs from the base model on {', and on '.join(changes)}."


def _changed_fraction(base: Tagger, adapted: Tagger, text: list[list[str]]) -> float:
    differences = []
    for tagset in base.tagsets[:SCORED_COLUMNS]:
        before = np.concatenate(base.tag_batch(text, tagset))
        after = np.concatenate(adapted.tag_batch(text, tagset))
        differences.append(before != after)
    return float(np.any(differences, axis=0).mean())


def _in_columns_of(base: Tagger, sentences: list[Sentence], report: Report) -> list[Sentence]:
    """Remove the columns that the model lacks, and check that the others use its tag sets."""
    for column in TAGSETS:
        counts = count_tags(sentences, column)
        if not counts:
            continue
        if column not in base.tagsets:
            report(f"The data's {column.upper()} column is left out, as the model has none.")
            sentences = without_column(sentences, column)
            continue
        difference = describe_foreign_tags(counts, base.tags(column), column)
        if difference and column != "feats":  # New bundles of features are normal.
            raise HinshiError(
                f"the data and the model differ in their {difference}; train without --init"
            )
    if not any(map(is_tagged, sentences)):
        raise HinshiError("the data has no tags of the kind (UPOS or XPOS) that the model has")
    return sentences


def _adapting_settings(base_settings: Settings, changes: Changes) -> Settings:
    start = base_settings.changed(ADAPTING_SETTINGS)
    settings = with_changes(start, changes, has_vectors=False)
    before = start.to_flat_dict()
    after = settings.to_flat_dict()
    for name in sorted(before.keys() | after.keys()):
        if before.get(name) != after.get(name) and not CHANGEABLE_SETTINGS.fullmatch(name):
            raise HinshiError(f"the setting {name} cannot change in a model that is adapted")
    return settings


def _kept_arrays(arrays: Arrays, *, keep_temperatures: bool) -> Arrays:
    kept = {}
    for name, array in arrays.items():
        if name.startswith(KEPT_TENSORS) or (keep_temperatures and name.endswith(".temperatures")):
            kept[name] = array
    return kept


def _has_new_tags(base: Tagger, sentences: list[Sentence]) -> bool:
    return any(set(count_tags(sentences, name)) - set(base.tags(name)) for name in base.tagsets)


def _add_word_rows(encoder: Encoder, taught_attributes: Keys) -> None:
    """Give the new sentences' words learned rows. A form in lower case needs only one."""
    learned = encoder.parts[0].learned
    lower_keys = taught_attributes[:, COLUMN_OF["lower"]]
    form_keys = taught_attributes[:, COLUMN_OF["form"]]
    if "lower" in learned:
        learned["lower"] = np.union1d(learned["lower"], lower_keys)
    if "form" in learned:
        learned["form"] = np.union1d(learned["form"], form_keys[form_keys != lower_keys])


def _restore_network(
    arrays: Arrays,
    encoder: Encoder,
    tags: TagSet,
    taught_attributes: Keys,
    trains_layers: bool,
    settings: Settings,
) -> Network:
    """Return the base model's network, with the weights that must not change frozen."""
    network = Network(settings, encoder.sizes(), tags)
    restoration.restore_weights(arrays, network, encoder)
    _freeze_other_rows(network, encoder, taught_attributes)
    for name, weights in network.named_parameters():
        if trains_layers:
            weights.requires_grad = not name.endswith("direct.rows")
        else:
            weights.requires_grad = name.endswith("learned.rows")
    return network


def _freeze_other_rows(network: Network, encoder: Encoder, taught_attributes: Keys) -> None:
    """Train only the learned rows of the new sentences' words. Others would only gain noise."""
    for part, module in zip(encoder.parts, network.embedding.parts, strict=True):
        assert isinstance(module, EmbeddingPart)
        is_trained = [np.zeros(1, bool)]  # Row 0 stays all zeros.
        for attribute, keys in part.learned.items():
            if attribute in WORD_ATTRIBUTES:
                is_trained.append(np.isin(keys, taught_attributes[:, COLUMN_OF[attribute]]))
            else:
                is_trained.append(np.zeros(len(keys), bool))
        module.learned.is_trained = torch.from_numpy(np.concatenate(is_trained))
