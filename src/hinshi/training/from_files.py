"""`train`: from files to a model."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

import torch

from hinshi.errors import HinshiError
from hinshi.io.files import FilePath
from hinshi.tagger import Tagger, load
from hinshi.training.adapting.adaptation import Adaptation
from hinshi.training.assembly import best_model
from hinshi.training.data.conventions import in_first_conventions
from hinshi.training.data.dev_set import DevSet
from hinshi.training.data.dictionary_file import read_dictionary
from hinshi.training.data.files import Inputs, Paths, existing
from hinshi.training.data.treebanks import (
    Treebank,
    hold_out,
    in_one_tag_set,
    read_treebank,
    with_blank_xpos,
)
from hinshi.training.loop import Trainer
from hinshi.training.preparation import Preparation
from hinshi.training.presets import PRESETS, Changes, preset_name, with_changes
from hinshi.training.saving import (
    Checkpoint,
    OnEpoch,
    Report,
    report_to_stderr,
    run_epochs,
    say_nothing,
)
from hinshi.training.settings import Settings


def train(
    treebank: Treebank,
    output: FilePath | None = None,
    *,
    dev: Treebank | None = None,
    preset: str = "default",
    settings: Changes = None,
    vectors: Paths = (),
    text: Paths = (),
    silver: Paths = (),
    dictionary: Paths = (),
    hints: FilePath | None = None,
    variants: Mapping[str, str] | None = None,
    init: FilePath | Tagger | None = None,
    seed: int = 0,
    format: str | None = None,
    encoding: str | None = None,
    raw_text: bool = True,
    credits: Mapping[str, str] | None = None,
    checkpoint: FilePath | None = None,
    force: bool = False,
    report: Report | None = report_to_stderr,
    on_epoch: OnEpoch | None = None,
) -> Tagger:
    """Train a tagger, and write it to `output` if that is given. See docs/training.md.

    `settings` holds changes to the preset. `raw_text=False` leaves out the tokeniser and lemmas.
    `variants` maps characters to those that the model reads in their place.
    `on_epoch` gets each epoch's number and dev accuracy, and may raise to stop the run.
    """
    say = report or say_nothing
    base = load(init) if isinstance(init, str | os.PathLike) else init
    others = vectors, text, silver, dictionary
    inputs = read_inputs(treebank, dev, others, format, encoding, say, is_new=not base)
    if output:
        inputs.check_model_output(output, settings, checkpoint, force=force)
    if checkpoint:
        inputs.check_output(checkpoint, settings)
    start: Preparation | Adaptation
    description: dict[str, Any] = {"credits": dict(credits or {})}
    if base:
        shaping = inputs.vectors, inputs.text, inputs.dictionaries, hints, variants
        if any(shaping) or preset != "default":
            raise HinshiError(
                "a model that is adapted keeps its shape and tokeniser: "
                "no preset, vectors, text, dictionary, hints or variants"
            )
        start = Adaptation(base, inputs, settings, seed, say)
        description |= start.description(description["credits"])
    else:
        description["preset"] = preset = preset_name(preset, bool(inputs.silver))
        start = Preparation(
            choose_settings(preset, settings, inputs), inputs, raw_text, hints, variants, seed, say
        )
    say(start.feeder.corpus.summary())
    if inputs.dev is inputs.sentences:
        say("No sentences are held out, so the dev scores are on the training data.")
    elif dev is None:
        say(f"Sentences held out as the dev set: {len(inputs.dev):,}.")
    tagger = fit(
        start, start.settings, inputs, description, seed, output, checkpoint, report, on_epoch
    )
    if isinstance(start, Adaptation):
        say(start.departure(tagger))
    return tagger


def fit(
    start: Preparation | Adaptation,
    settings: Settings,
    inputs: Inputs,
    description: dict[str, Any],
    seed: int,
    output: FilePath | None = None,
    checkpoint: FilePath | None = None,
    report: Report | None = None,
    on_epoch: OnEpoch | None = None,
) -> Tagger:
    corpus = start.feeder.corpus
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        dev, saved = DevSet(inputs.dev, corpus.tags, corpus.vocabulary), None
        trainer = Trainer(start.network(settings), start.feeder, dev, seed)
        if checkpoint:
            saved = Checkpoint(checkpoint, trainer, f"{inputs.checksum()} {start.origin}")
        description = description | {"seed": seed, "settings": asdict(settings)}
        cells = start.cells if isinstance(start, Preparation) else None
        assemble = partial(best_model, trainer, description, start.fixed, cells)
        return Tagger(run_epochs(trainer, assemble, output, saved, report, on_epoch))


def read_inputs(
    treebank: Treebank,
    dev: Treebank | None,
    others: tuple[Paths, Paths, Paths, Paths],
    format: str | None,
    encoding: str | None,
    report: Report,
    is_new: bool = True,
) -> Inputs:
    """`others` are the vector, text, silver and dictionary files. A model that is not new, but
    adapted, learns from every sentence."""
    vectors, text, silver, dictionary_paths = map(existing, others)
    dictionaries = [read_dictionary(path, encoding) for path in dictionary_paths]
    everything = in_one_tag_set(read_treebank(treebank, format, encoding), report)
    if is_new:
        everything = in_first_conventions(with_blank_xpos(everything), report)
    if dev is not None:
        split = everything, read_treebank(dev, format, encoding)
    else:
        split = hold_out(everything) if is_new else (everything, everything)
    return Inputs(everything, *split, vectors, text, silver, dictionaries, encoding)


def choose_settings(preset: str, changes: Changes, inputs: Inputs) -> Settings:
    start = PRESETS[preset]
    if inputs.text and "neighbours" not in start.word.blocks:
        start = start.changed({"word.blocks": [*start.word.blocks, "neighbours"]})
    settings = with_changes(start, changes, bool(inputs.vectors), bool(inputs.silver))
    for block, paths in (("embeddings", inputs.vectors), ("neighbours", inputs.text)):
        if paths and block not in settings.word.blocks:
            raise HinshiError(f"{paths[0]} would not be used: word.blocks has no {block}")
    return settings
