"""A little made-up text that a model carries, so that adapting can remind it of what it knew.

The training text may be private, so only its commonest plain words stay in place. Every other word
is swapped for one with the same tags, drawn from the plain words that are used several times.
"""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from hinshi.model import Model
from hinshi.training.arrays import Arrays, pack_strings
from hinshi.training.data.corpus import Corpus

MOST_WORDS = 40_000
COMMONEST_WORDS = 200
LEAST_USES = 5


def sample_text(corpus: Corpus, seed: int) -> Arrays:
    random = np.random.default_rng(seed)
    order = random.permutation(len(corpus.pieces.begin))
    pieces = corpus.pieces.take(order[corpus.pieces.lengths[order].cumsum() <= MOST_WORDS])
    places, _ = pieces.places()
    words, tags = corpus.words[places].tolist(), map(tuple, corpus.labels(places).best.tolist())
    least = max(np.sort(corpus.counts)[-COMMONEST_WORDS:][0], LEAST_USES)
    alike = defaultdict(list)
    for at, (word, own) in enumerate(zip(words, tags, strict=True)):
        if corpus.counts[word] < least or not _is_plain(corpus.forms[word]):
            alike[own].append(at)
    forms = [corpus.forms[word] for word in words]
    for group in alike.values():
        plain = [at for at in group if corpus.counts[words[at]] >= LEAST_USES]
        choices = [form for at in plain if _is_plain(form := corpus.forms[words[at]])]
        for at in group:
            forms[at] = choices[random.integers(len(choices))] if choices else "x"
    numbers: dict[str, int] = {}
    numbered = [numbers.setdefault(form, len(numbers) + 1) for form in forms]
    ended = np.insert(numbered, pieces.lengths.cumsum(), 0).astype(np.uint16)
    return {"sample.forms": pack_strings(numbers), "sample.words": ended}


def read_sample(model: Model, arrays: Arrays) -> list[list[str]]:
    """None of it, from a model that has no sample."""
    words = arrays.get("sample.words")
    if words is None:
        return []
    forms = model.tensors.strings("sample.forms")
    sentences = (each[each > 0] for each in np.split(words, np.flatnonzero(words == 0)))
    return [[forms[word - 1] for word in each.tolist()] for each in sentences if len(each)]


def _is_plain(form: str) -> bool:
    """Not an address or a long number, which may be somebody's own."""
    return len(form) <= 4 or form.replace("-", "").isalpha()
