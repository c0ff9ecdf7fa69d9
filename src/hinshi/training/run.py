"""`train`: from files to a model."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from hinshi.errors import HinshiError
from hinshi.files import FilePath
from hinshi.model import Model
from hinshi.tagger import Tagger, load
from hinshi.training import restoration
from hinshi.training.arrays import Arrays
from hinshi.training.assembly import Assembler
from hinshi.training.data import TrainingData
from hinshi.training.epochs import (
    Checkpoint,
    OnEpoch,
    Report,
    report_to_stderr,
    run_epochs,
    say_nothing,
)
from hinshi.training.labels import TagCollector
from hinshi.training.lemmas import learn_lemmatiser
from hinshi.training.network import Network
from hinshi.training.prediction import DevSet
from hinshi.training.presets import preset_settings
from hinshi.training.segmentation import learn_segmenter
from hinshi.training.selection import build_encoder
from hinshi.training.settings import Settings, with_changes
from hinshi.training.sources import Paths, Sources, Treebank
from hinshi.training.trainer import Trainer
from hinshi.training.unlabelled import text_sentences


def train(
    treebank: Treebank,
    output: FilePath | None = None,
    *,
    dev: Treebank | None = None,
    preset: str = "default",
    settings: Settings | Mapping[str, Any] | FilePath | None = None,
    vectors: Paths = (),
    text: Paths = (),
    silver: Paths = (),
    init: FilePath | Tagger | None = None,
    seed: int = 0,
    format: str | None = None,
    encoding: str | None = None,
    raw_text: bool = True,
    credits: Mapping[str, str] | None = None,
    checkpoint: FilePath | None = None,
    report: Report | None = report_to_stderr,
    on_epoch: OnEpoch | None = None,
) -> Tagger:
    """Train a tagger, and write it to `output` if that is given. See docs/training.md.

    `settings` holds changes to the preset. `raw_text=False` leaves out the tokeniser and lemmas.
    `on_epoch` gets each epoch's number and dev accuracy, and may raise to stop the run.
    """
    say = report or say_nothing
    base = _base_model(init)
    sources = Sources.read(treebank, dev, (vectors, text, silver), format, encoding)
    if base and (sources.vectors or sources.text or preset != "default"):
        raise HinshiError("a model that is adapted keeps its shape: no preset, vectors or text")
    if output:
        sources.check_model_output(output, settings, checkpoint)
    if checkpoint:
        sources.check_output(checkpoint, settings)
    start = (
        restoration.adapting_settings(base)
        if base
        else preset_settings(preset, bool(sources.silver))
    )
    settings = with_changes(start, settings)
    for block, paths in (("embeddings", sources.vectors), ("neighbours", sources.text)):
        if paths and block not in settings.blocks:
            say(f"{paths[0]} is not used: these settings have no {block} block.")
            paths.clear()

    tags = restoration.collected_tags(base) if base else TagCollector()
    gold = restoration.fitted_to(base, sources.sentences) if base else sources.sentences
    data = TrainingData(gold, sources.silver, tags, encoding)
    with closing(data.silver), torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        dev_set = DevSet(sources.dev, data.tags, data.vocabulary)
        say(data.summary())
        if sources.dev is sources.sentences:
            say("There are too few sentences to hold any out: dev scores are on the training data.")
        elif dev is None:
            say(f"Sentences held out as the dev set: {len(sources.dev):,}.")
        description = {
            "preset": preset,
            "settings": asdict(settings),
            "seed": seed,
            "credits": dict(credits or {}),
        }
        if base:
            network, around = (
                restoration.restore(base, settings, data),
                restoration.kept_arrays(base),
            )
            inherited = base.description.get("credits", {})
            description |= {"adapted": True, "credits": inherited | dict(credits or {})}
        else:
            network, around = _new_network(settings, sources, data, raw_text, seed, say)
        trainer = Trainer(network, data, dev_set, seed)
        saved = None
        if checkpoint:
            saved = Checkpoint(Path(checkpoint), f"{sources.checksum()} {base and base.checksum}")
        model = run_epochs(
            trainer, Assembler(trainer, description, around), output, saved, report, on_epoch
        )
    return Tagger(model)


def _base_model(init: FilePath | Tagger | None) -> Model | None:
    if init is None or isinstance(init, Tagger):
        return init.model if init else None
    return load(None if init == "english" and not Path(init).is_file() else init).model


def _new_network(
    settings: Settings, sources: Sources, data: TrainingData, raw_text: bool, seed: int, say: Report
) -> tuple[Network, Arrays]:
    """With the tensors of the tokeniser and the lemmatiser."""
    embeddings = list(sources.embeddings(settings))
    around = learn_segmenter(sources.everything, seed) if raw_text or sources.text else {}
    unlabelled = text_sentences(sources.text, around, sources.encoding)
    encoder = build_encoder(settings, data, embeddings, unlabelled, say)
    if raw_text:
        known_words = embeddings[0].words if embeddings else ()
        around |= learn_lemmatiser(
            sources.everything, [(*pair, "_") for pair in data.tags.pair_names], known_words
        )
    return Network(settings, encoder, data.tags), around
