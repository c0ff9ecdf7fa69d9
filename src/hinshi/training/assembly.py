"""A whole model from a trainer's best epoch."""

from __future__ import annotations

from typing import Any

import numpy as np

from hinshi import _native
from hinshi.model import Model
from hinshi.training.arrays import Arrays, to_arrays, to_tensors
from hinshi.training.export import export
from hinshi.training.keys import NO_KEYS
from hinshi.training.trainer import Trainer

SAMPLE_WORDS = 40_000


def with_arrays(model: Model, arrays: Arrays) -> Model:
    return Model(model.description, to_tensors(to_arrays(model.tensors) | arrays))


class Assembler:
    def __init__(self, trainer: Trainer, description: dict[str, Any], around: Arrays) -> None:
        """`around` holds the tensors that epochs do not change, such as the tokeniser's."""
        keys = np.array([_native.text_key(form) for form in trainer.data.vocabulary], np.uint32)
        self._around = around | {"vocabulary": np.union1d(around.get("vocabulary", NO_KEYS), keys)}
        self._trainer, self._description = trainer, description

    def best_model(self) -> Model:
        trainer, data = self._trainer, self._trainer.data
        network = trainer.with_weights(trainer.best)
        arrays = export(network, trainer.sample(SAMPLE_WORDS), trainer.dev) | self._around
        sources = [source for part in network.encoder.parts for source in part.sources]
        description = self._description | {
            "blocks": list(dict.fromkeys(source.block for source in sources)),
            "dense_inputs": sum(source.width for source in sources),
            "network_parameters": network.parameter_count(),
            "gold_words": data.vocabulary.total(),
            "silver_words": sum(data.silver.lengths),
            "epoch": trainer.best_epoch,
            "dev_accuracy": trainer.history[trainer.best_epoch - 1],
        }
        return Model(description, to_tensors(arrays))
