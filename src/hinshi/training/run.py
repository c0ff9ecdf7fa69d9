"""`train`: from files to a model."""

from __future__ import annotations

import errno
import os
import sys
import time
from collections.abc import Callable, Iterable, Mapping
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
from hinshi.training.assembly import Assembler
from hinshi.training.data import Paths, TrainingData, Treebank, hold_out, listed, read_treebank
from hinshi.training.labels import TagCollector
from hinshi.training.lemmas import learn_lemmatiser
from hinshi.training.network import Network
from hinshi.training.prediction import DevSet
from hinshi.training.presets import preset_settings
from hinshi.training.segmentation import learn_segmenter
from hinshi.training.selection import build_encoder
from hinshi.training.settings import Settings, with_changes
from hinshi.training.trainer import Trainer
from hinshi.training.unlabelled import text_sentences
from hinshi.training.vectors import read_vectors

Report = Callable[[str], None]
OnEpoch = Callable[[int, dict[str, float]], None]

# Vector files are searched this many times further than `most_words` for the treebank's words.
VECTOR_SEARCH = 4
# The best model so far is written when it has trained this many times as long as writing takes.
TRAINING_TO_WRITING = 20
SECONDS_TO_FIRST_WRITE = 20


def report_to_stderr(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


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
    say = report or (lambda message: None)
    vectors, text, silver = listed(vectors), listed(text), listed(silver)
    base = None if init is None else (init if isinstance(init, Tagger) else load(init)).model
    if base and (vectors or text or preset != "default"):
        raise HinshiError("a model that is adapted keeps its shape: no preset, vectors or text")
    start = restoration.adapting_settings(base) if base else preset_settings(preset, bool(silver))
    settings = with_changes(start, settings)
    for block, paths in (("embeddings", vectors), ("neighbours", text)):
        if paths and block not in settings.blocks:
            say(f"{paths[0]} is not used: these settings have no {block} block.")
            paths.clear()
    for path in (*vectors, *text, *silver):
        os.stat(path)  # noqa: PTH116 (a missing file is named before any work is done)

    everything = read_treebank(treebank, format, encoding)
    if dev is None:
        sentences, dev_sentences = hold_out(everything)
    else:
        sentences, dev_sentences = everything, read_treebank(dev, format, encoding)
    inputs = {sentence.source for sentence in (*everything, *dev_sentences)}
    for target in filter(None, (output, checkpoint)):
        check_output(Path(target), [*inputs, *vectors, *text, *silver])
    embeddings = [read_vectors(path, VECTOR_SEARCH * settings.most_words) for path in vectors]
    tags = restoration.collected_tags(base) if base else TagCollector()
    gold = restoration.in_columns_of(base, sentences) if base else sentences
    data = TrainingData(gold, silver, tags, encoding)

    with closing(data.silver), torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        dev_set = DevSet(dev_sentences, data.tags, data.vocabulary)
        say(data.summary())
        if sentences is dev_sentences:
            say("There are too few sentences to hold any out: dev scores are on the training data.")
        elif dev is None:
            say(f"{len(dev_sentences):,} more sentences are held out as the dev set.")
        if base:
            around, network = (
                restoration.kept_arrays(base),
                restoration.restore(base, settings, data),
            )
        else:
            around = learn_segmenter(everything, seed) if raw_text or text else {}
            unlabelled = text_sentences(text, around, encoding)
            network = Network(
                settings, build_encoder(settings, data, embeddings, unlabelled, say), data.tags
            )
            if raw_text:
                known_words = embeddings[0].words if embeddings else ()
                around |= learn_lemmatiser(everything, data.tags.pair_names, known_words)
        del embeddings
        description = {
            "preset": base.description.get("preset") if base else preset,
            "settings": asdict(settings),
            "seed": seed,
            "credits": {**(base.description.get("credits", {}) if base else {}), **(credits or {})},
        }
        trainer = Trainer(network, data, dev_set, seed)
        assembler = Assembler(trainer, description, around)
        model = _run_epochs(trainer, assembler, output, checkpoint, report, on_epoch)
    return Tagger(model)


def check_output(path: Path, inputs: Iterable[FilePath]) -> None:
    """Refuses, before the work and not after it, a path that cannot or must not be written."""
    if path.is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        code = errno.EACCES if path.parent.is_dir() else errno.ENOENT
        raise OSError(code, os.strerror(code), str(path))
    if path.is_file() and any(Path(each).is_file() and path.samefile(each) for each in inputs):
        raise HinshiError(f"{path} is one of the inputs; choose another name for the output")


def _run_epochs(
    trainer: Trainer,
    assembler: Assembler,
    output: FilePath | None,
    checkpoint: FilePath | None,
    report: Report | None,
    on_epoch: OnEpoch | None,
) -> Model:
    say, epochs = report or (lambda message: None), trainer.settings.epochs
    if checkpoint and Path(checkpoint).exists():
        trainer.resume(Path(checkpoint))
        say(f"Resuming after epoch {len(trainer.history)}.")
    # A pipe can take only one model.
    can_rewrite = output is not None and (Path(output).is_file() or not Path(output).exists())
    next_write = time.monotonic() + SECONDS_TO_FIRST_WRITE
    try:
        while len(trainer.history) < epochs:
            started = time.monotonic()
            trainer.run_epoch(show_progress=report is not None)
            epoch, accuracy, now = len(trainer.history), trainer.history[-1], time.monotonic()
            say(f"epoch {epoch}/{epochs}: dev {_scores(accuracy)} ({now - started:.0f} s)")
            if checkpoint:
                trainer.save(Path(checkpoint))
            if output and can_rewrite and epoch < epochs and now >= next_write:
                assembler.best_model().write(output)
                next_write = now + TRAINING_TO_WRITING * (time.monotonic() - now)
            if on_epoch:
                on_epoch(epoch, accuracy)
    except KeyboardInterrupt:
        if output and trainer.best_epoch:
            assembler.best_model().write(output)
            say(f"Stopped early. Epoch {trainer.best_epoch}, the best so far, is in {output}.")
        raise
    model = assembler.best_model()
    if output:
        model.write(output)
    say(f"Kept epoch {trainer.best_epoch}: dev {_scores(model.description['dev_accuracy'])}.")
    return model


def _scores(accuracy: dict[str, float]) -> str:
    return ", ".join(
        f"{name.upper().replace('_UNKNOWN', ' unknown')} {value:.2f}"
        for name, value in accuracy.items()
    )
