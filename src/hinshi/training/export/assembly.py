"""Assembling a whole model from a trainer's best epoch."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

import numpy as np

from hinshi import _native
from hinshi.model import Model
from hinshi.training.arrays import to_tensors
from hinshi.training.export.calibration import fit_temperatures
from hinshi.training.export.settled import settled_analyses, training_sentences
from hinshi.training.export.tensors import export_network
from hinshi.training.features.keys import NO_KEYS
from hinshi.training.lemmas import with_added_analyses
from hinshi.training.network.cascade import Network
from hinshi.training.starting_point import StartingPoint
from hinshi.training.trainer import Trainer

# The ranges of the network's values are measured on this many words.
SAMPLE_WORDS = 40_000


def export_best_epoch(trainer: Trainer, start: StartingPoint) -> Model:
    """Return the model of the best epoch so far, with its tokenizer and lemmatizer."""
    network = trainer.best_network()
    corpus = start.sampler.corpus
    encoder = start.sampler.encoder
    arrays = export_network(network, encoder, trainer.sample_batches(SAMPLE_WORDS))
    arrays |= start.fixed_arrays

    # An adapted model may keep its base's temperatures, and always keeps its settled analyses.
    if "cascades.fast.temperatures" not in arrays:
        arrays |= fit_temperatures(network, encoder, start.dev)
    if not start.description.get("adapted"):
        arrays = with_added_analyses(arrays, start.added_cells)
        arrays |= settled_analyses(arrays, training_sentences(corpus), start.added_cells.forms)

    known_words = np.array([_native.text_key(form) for form in corpus.vocabulary], np.uint32)
    arrays["vocabulary"] = np.union1d(arrays.get("vocabulary", NO_KEYS), known_words)
    return Model(_describe(network, trainer, start), to_tensors(arrays))


def _describe(network: Network, trainer: Trainer, start: StartingPoint) -> dict[str, Any]:
    """Return the model's description, which `hinshi info` shows."""
    corpus = start.sampler.corpus
    blocks = start.sampler.encoder.blocks
    return {
        "blocks": list(dict.fromkeys(block.name for block in blocks)),
        "dense_inputs": sum(block.width for block in blocks),
        "network_parameters": network.parameter_count(),
        "gold_words": corpus.gold_words,
        "silver_words": corpus.silver_words,
        "epoch": trainer.best_epoch,
        "dev_accuracy": trainer.history[trainer.best_epoch - 1],
        **start.description,
        "seed": start.seed,
        "settings": asdict(start.settings),
    }
