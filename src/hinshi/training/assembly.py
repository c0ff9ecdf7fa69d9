"""A whole model from a trainer's best epoch."""

from __future__ import annotations

from typing import Any

import numpy as np

from hinshi import _native
from hinshi.model import Model
from hinshi.training.arrays import Arrays, to_tensors
from hinshi.training.export.calibration import temperatures
from hinshi.training.export.settled import settled_analyses, training_sentences
from hinshi.training.export.tensors import export
from hinshi.training.features.keys import NO_KEYS
from hinshi.training.lemmas import AddedCells, with_added_analyses
from hinshi.training.loop import Trainer

SAMPLE_WORDS = 40_000


def best_model(
    trainer: Trainer,
    description: dict[str, Any],
    fixed: Arrays,
    cells: AddedCells | None = None,
) -> Model:
    """`fixed` holds the tensors that epochs do not change, such as the tokeniser's.

    `cells` are the analyses that a dictionary adds.
    """
    network = trainer.with_weights(trainer.best)
    corpus, encoder = trainer.feeder.corpus, trainer.feeder.encoder
    arrays = export(network, encoder, trainer.sample(SAMPLE_WORDS)) | fixed
    if "cascades.fast.temperatures" not in fixed:
        arrays |= temperatures(network, encoder, trainer.dev)
    if not description.get("adapted"):  # Then `fixed` has the base model's table, corrected.
        cells = cells or AddedCells()
        arrays = with_added_analyses(arrays, cells)
        arrays |= settled_analyses(arrays, training_sentences(corpus), cells.forms)
    known = np.array([_native.text_key(form) for form in corpus.vocabulary], np.uint32)
    arrays["vocabulary"] = np.union1d(fixed.get("vocabulary", NO_KEYS), known)
    facts = {
        "blocks": list(dict.fromkeys(block.name for block in encoder.blocks)),
        "dense_inputs": sum(block.width for block in encoder.blocks),
        "network_parameters": network.parameter_count(),
        "gold_words": corpus.gold_words,
        "silver_words": corpus.silver_words,
        "epoch": trainer.best_epoch,
        "dev_accuracy": trainer.history[trainer.best_epoch - 1],
    }
    return Model(facts | description, to_tensors(arrays))
