"""What a network costs for each token, with layer 1 computed for each and precomputed.

A model file keeps only the precomputed form. So the float ways run NumPy over random weights of
the model's shapes, one token at a time as a greedy tagger does; their cost is the same.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import safetensors.numpy

from hinshi import Tagger
from hinshi.training import Settings

PAPER_INPUTS = 5342
PAPER_TAGS = 45
TIMED_WORDS = 5000


class Cost(NamedTuple):
    seconds: float  # for a token
    bytes: int  # of the weights and of every known word's rows


def parameters_at_paper_size(settings: Settings) -> int:
    inputs, count = PAPER_INPUTS, 0
    for layer in settings.stages.window.layers:
        count += (inputs + 1) * layer.width
        inputs = layer.units
    return count + (inputs + 1) * PAPER_TAGS


def float_cost(tagger: Tagger, sentences: list[list[str]], precomputed: bool) -> Cost:
    description, arrays = tagger.model.description, safetensors.numpy.load(tagger.model.to_bytes())
    first, *later = Settings().changed(description["settings"]).stages.window.layers
    known_words = max(len(arrays[name]) for name in arrays if name.startswith("embedding.table"))
    numbers: dict[str, int] = {}
    words = [word for sentence in sentences for word in sentence][:TIMED_WORDS]
    rows = [numbers.setdefault(word, len(numbers)) for word in words]

    draw = partial(np.random.default_rng(0).random, dtype=np.float32)
    width = 3 * first.width if precomputed else description["dense_inputs"]
    table, layer_1 = (
        draw((len(numbers), width)),
        draw((0 if precomputed else first.width, 3 * width)),
    )
    units = [first.units, *(layer.units for layer in later)]
    widths = [*(layer.width for layer in later), len(arrays["word.bias"])]
    *hidden, output = (draw(shape) for shape in zip(widths, units, strict=True))
    places = table.reshape(len(table), 3, -1) if precomputed else table

    started = time.process_time()
    for left, middle, right in zip(rows, rows[1:], rows[2:], strict=False):
        if precomputed:
            values = places[left, 0] + places[middle, 1] + places[right, 2]
        else:
            values = layer_1 @ np.concatenate((table[left], table[middle], table[right]))
        values = np.sqrt(np.add.reduce((values * values).reshape(first.group, -1)) / first.group)
        for layer, weights in zip(later, hidden, strict=True):
            values = np.maximum.reduce((weights @ values).reshape(layer.group, -1))
        (output @ values).argmax()
    seconds = (time.process_time() - started) / (len(rows) - 2)
    weights_size = sum(each.nbytes for each in (layer_1, *hidden, output))
    return Cost(seconds, weights_size + known_words * table[0].nbytes)


def engine_cost(tagger: Tagger, sentences: list[list[str]]) -> Cost:
    """The whole tagger, sparse part included, from a cold cache."""
    started = time.process_time()
    tagger.tag_batch(sentences)
    seconds = (time.process_time() - started) / sum(map(len, sentences))
    return Cost(seconds, len(tagger.model.to_bytes()))


WAYS: dict[str, Callable[[Tagger, list[list[str]]], Cost]] = {
    "for each token, float": partial(float_cost, precomputed=False),
    "precomputed, float": partial(float_cost, precomputed=True),
    "precomputed, int8 engine": engine_cost,
}
