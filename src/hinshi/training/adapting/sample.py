"""A little made-up text that a model carries, so that adapting can remind it of what it knew.

The training text may be private, so the sample holds only common words, in lower case, and
placeholders. The very commonest words stay in place. Every other word is swapped for a common one
with the same tags, and every rarer name, number and address for a placeholder.
"""

from __future__ import annotations

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from hinshi.model import Model
from hinshi.training.arrays import Arrays, Numbers, pack_strings
from hinshi.training.data.corpus import Corpus

MAX_WORDS = 40_000
MAX_COUNTED_WORDS = 1_000_000
# A word is as common as the number of different neighbours that it has, so that a sentence which
# is repeated makes none of its words common.
MIN_CONTEXTS = 5
MIN_CONTEXTS_TO_STAY = 50
MAX_WORDS_TO_STAY = 200
PRIVATE_TAGS = ("PROPN", "NUM", "X", "NNP", "NNPS", "CD")
NUMBERS = ["2", "10", "35", "100", "1.5", "2000"]
PLACEHOLDER_NAMES = 400
CAPITAL = 0x8000  # This bit of a word's number says that it starts with a capital.


def sample_text(corpus: Corpus, seed: int) -> Arrays:
    random = np.random.default_rng(seed)
    order = random.permutation(len(corpus.pieces.begin))
    ends = corpus.pieces.lengths[order].cumsum()
    contexts = _count_contexts(
        corpus, corpus.pieces.take(order[ends <= MAX_COUNTED_WORDS]).places()[0]
    )
    common = [word for word, count in contexts.items() if count >= MIN_CONTEXTS]
    commonest = sorted(common, key=lambda word: -contexts[word])[:MAX_WORDS_TO_STAY]
    staying = {word for word in commonest if contexts[word] >= MIN_CONTEXTS_TO_STAY}
    names = _made_up_words([word for word in common if word.isalpha()], random)

    pieces = corpus.pieces.take(order[ends <= MAX_WORDS])
    places, _ = pieces.places()
    forms = [corpus.forms[word] for word in corpus.words[places].tolist()]
    is_private = _is_private(corpus, places).tolist()
    tags = list(map(tuple, corpus.labels(places).best.tolist()))
    alike = defaultdict(list)
    for form, own_tags, is_secret in zip(forms, tags, is_private, strict=True):
        word = form.lower()
        if (is_secret or word not in staying) and contexts.get(word, 0) >= MIN_CONTEXTS:
            alike[own_tags].append(word)

    numbers: dict[str, int] = {}
    numbered = []
    for form, own_tags, is_secret in zip(forms, tags, is_private, strict=True):
        word = form.lower()
        if is_secret or word not in staying:
            # Many names are made of common words, as "National Park" is. Others take their place.
            is_made_up = is_secret and contexts.get(word, 0) < MIN_CONTEXTS
            choices = names if is_made_up else alike[own_tags] or names
            if any(map(str.isdigit, word)):
                choices = NUMBERS
            word = choices[random.integers(len(choices))]
        number = numbers.setdefault(word, len(numbers) + 1)
        numbered.append(number | CAPITAL if form[:1].isupper() else number)
    ended = np.insert(numbered, pieces.lengths.cumsum(), 0).astype(np.uint16)
    return {"sample.forms": pack_strings(numbers), "sample.words": ended}


def _is_private(corpus: Corpus, places: Numbers) -> NDArray[np.bool_]:
    """Whether each word is tagged as a name, a number or something foreign."""
    labels = corpus.labels(places)
    is_private = np.zeros(len(places), bool)
    for column, tags in enumerate(corpus.tags.names[:2]):
        is_private |= (
            np.isin(tags, PRIVATE_TAGS)[labels.best[:, column]] & labels.is_given[:, column]
        )
    return is_private


def _count_contexts(corpus: Corpus, places: Numbers) -> dict[str, int]:
    """For each plain word in lower case, between how many different pairs of words it stands."""
    words = corpus.words[places].astype(np.uint64)
    size = np.uint64(len(corpus.forms))
    triples = (np.roll(words, 1) * size + np.roll(words, -1)) * size + words
    _, first = np.unique(triples[~_is_private(corpus, places)], return_index=True)
    counts = np.bincount(words[~_is_private(corpus, places)][first].astype(np.int64))
    contexts: dict[str, int] = defaultdict(int)
    # Without UPOS, only a capital shows that a word may be a name.
    knows_names = "PROPN" in corpus.tags.names[0] or "NNP" in corpus.tags.names[1]
    for index in np.flatnonzero(counts).tolist():
        form = corpus.forms[index]
        if _is_plain(form) and (knows_names or form == form.lower()):
            contexts[form.lower()] += int(counts[index])
    return dict(contexts)


def _is_plain(form: str) -> bool:
    """A word or a short mark, and not an address or a number, which may be somebody's own."""
    has_digit = any(map(str.isdigit, form))
    return not has_digit and (len(form) <= 3 or not any(mark in form for mark in "@./:_\\"))


def _made_up_words(words: list[str], random: np.random.Generator) -> list[str]:
    """Each joins the start of one common word to the end of another."""
    if not words:
        return ["x"]
    pairs = random.integers(len(words), size=(PLACEHOLDER_NAMES, 2)).tolist()
    return [
        words[first][: (len(words[first]) + 1) // 2] + words[last][len(words[last]) // 2 :]
        for first, last in pairs
    ]


def read_sample(model: Model, arrays: Arrays) -> list[list[str]]:
    """None of it, from a model that has no sample."""
    words = arrays.get("sample.words")
    if words is None:
        return []
    forms = model.tensors.strings("sample.forms")

    def spelt(number: int) -> str:
        form = forms[number % CAPITAL - 1]
        return form[:1].upper() + form[1:] if number >= CAPITAL else form

    sentences = (each[each > 0] for each in np.split(words, np.flatnonzero(words == 0)))
    return [list(map(spelt, each.tolist())) for each in sentences if len(each)]
