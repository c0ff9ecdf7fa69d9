"""Measure a network's time and memory, with its first layer precomputed and without.

A model file holds only the precomputed form. So the float networks are simulated in NumPy, with
random weights of the model's shapes, which cost the same as trained ones. They score one token at a
time, as the paper's greedy tagger does.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from hinshi import Tagger
from hinshi.training import Settings

Floats = NDArray[np.float32]

PAPER_INPUTS = 5342
PAPER_TAGS = 45
WINDOW_WORDS = 3
TIMED_WORDS = 5000


class Cost(NamedTuple):
    seconds_per_token: float
    bytes: int  # of the weights, and of the table with a row for each known word


def parameters_at_paper_size(settings: Settings) -> int:
    """Count the network's weights and biases, given the paper's numbers of inputs and tags."""
    count = 0
    inputs = PAPER_INPUTS
    for layer in settings.stages.window.layers:
        count += (inputs + 1) * layer.width
        inputs = layer.units
    return count + (inputs + 1) * PAPER_TAGS


class FloatNetwork:
    """A network of the same shape as a model's window stage, with random weights."""

    def __init__(self, tagger: Tagger, word_count: int, is_precomputed: bool) -> None:
        description = tagger.model.description
        arrays = safetensors.numpy.load(tagger.model.to_bytes())
        self._layers = Settings().changed(description["settings"]).stages.window.layers
        self._is_precomputed = is_precomputed
        self._known_words = max(
            len(array) for name, array in arrays.items() if name.startswith("embedding.table")
        )
        random_floats = partial(np.random.default_rng(0).random, dtype=np.float32)

        first = self._layers[0]
        if is_precomputed:
            # For each word, its contribution to the first layer from each position in the window.
            self._word_table = random_floats((word_count, WINDOW_WORDS, first.width))
            self._first_weights = random_floats(0)
        else:
            inputs = description["dense_inputs"]
            self._word_table = random_floats((word_count, inputs))
            self._first_weights = random_floats((first.width, WINDOW_WORDS * inputs))

        self._later_weights = []
        units = first.units
        for layer in self._layers[1:]:
            self._later_weights.append(random_floats((layer.width, units)))
            units = layer.units
        self._output_weights = random_floats((len(arrays["word.bias"]), units))

    def best_tag(self, left: int, middle: int, right: int) -> int:
        """Score a window, given as three rows of the word table."""
        table = self._word_table
        if self._is_precomputed:
            sums = table[left, 0] + table[middle, 1] + table[right, 2]
        else:
            sums = self._first_weights @ np.concatenate((table[left], table[middle], table[right]))
        units = _l2_pool(sums, self._layers[0].group)
        for layer, weights in zip(self._layers[1:], self._later_weights, strict=True):
            units = _max_pool(weights @ units, layer.group)
        return int((self._output_weights @ units).argmax())

    def size_in_bytes(self) -> int:
        """Return the size that the network would have with all the model's known words."""
        matrices = [self._first_weights, *self._later_weights, self._output_weights]
        weights_size = sum(matrix.nbytes for matrix in matrices)
        return weights_size + self._known_words * self._word_table[0].nbytes


# These call ufuncs directly: `mean` and `max` add more time than the arithmetic takes.
def _l2_pool(sums: Floats, group: int) -> Floats:
    return np.sqrt(np.add.reduce((sums * sums).reshape(group, -1)) / group)


def _max_pool(sums: Floats, group: int) -> Floats:
    return np.maximum.reduce(sums.reshape(group, -1))


def float_cost(tagger: Tagger, sentences: list[list[str]], is_precomputed: bool) -> Cost:
    words = [word for sentence in sentences for word in sentence][:TIMED_WORDS]
    row_of_word = {word: row for row, word in enumerate(dict.fromkeys(words))}
    rows = [row_of_word[word] for word in words]
    windows = list(zip(rows, rows[1:], rows[2:], strict=False))
    network = FloatNetwork(tagger, len(row_of_word), is_precomputed)

    start = time.process_time()
    for window in windows:
        network.best_tag(*window)
    seconds = time.process_time() - start
    return Cost(seconds / len(windows), network.size_in_bytes())


def engine_cost(tagger: Tagger, sentences: list[list[str]]) -> Cost:
    """Time the whole tagger, with its sparse part, starting with an empty cache."""
    start = time.process_time()
    tagger.tag_batch(sentences)
    seconds = time.process_time() - start
    return Cost(seconds / sum(map(len, sentences)), len(tagger.model.to_bytes()))


IMPLEMENTATIONS: dict[str, Callable[[Tagger, list[list[str]]], Cost]] = {
    "for each token, float": partial(float_cost, is_precomputed=False),
    "precomputed, float": partial(float_cost, is_precomputed=True),
    "precomputed, int8 engine": engine_cost,
}
