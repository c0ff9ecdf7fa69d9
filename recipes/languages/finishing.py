"""Add the tokeniser and lemmas to a trained network, so that they can change without it."""

from __future__ import annotations

from pathlib import Path

from hinshi.formats import Sentence
from hinshi.model import Model
from hinshi.training.arrays import to_arrays, to_tensors
from hinshi.training.finishing import with_lemmas
from hinshi.training.segmentation import learn_segmenter, read_hints


def finished(
    network: Model,
    gold: list[Sentence],
    spaced: list[Sentence],
    silver: list[Path],
    dictionaries: list[Path],
    hints: Path | None,
) -> Model:
    """`spaced` holds those of the `gold` sentences that have their real spacing."""
    arrays = learn_segmenter(spaced, 0, read_hints(hints) if hints else (), silver)
    arrays |= to_arrays(network.tensors)
    return with_lemmas(Model(network.description, to_tensors(arrays)), gold, silver, dictionaries)
