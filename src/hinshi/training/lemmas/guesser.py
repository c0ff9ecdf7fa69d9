"""The guesser: trees that list a word's likely edits, and the lemmas that are known to exist.

native/lemmas/guesser.hpp applies it, in training too. It is the one source of candidates.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from math import log

import numpy as np

from hinshi import _native
from hinshi.training.arrays import Arrays, pack_strings
from hinshi.training.lemmas.analyses import NAMES, Analyses
from hinshi.training.lemmas.capitals import Capitals
from hinshi.training.lemmas.classes import Classes, Example
from hinshi.training.lemmas.dictionary import MIN_WORDS_FOR_REGULAR_EDIT, Lemma
from hinshi.training.lemmas.edits import NO_EDIT, Edit, Edits
from hinshi.training.lemmas.spelling import Casing
from hinshi.training.lemmas.trees import Example as TreeExample
from hinshi.training.lemmas.trees import grow_tree, pack_numbers, pack_trees, prune

STEPS_IN_NAT = 4  # as in the engine
MAX_BONUS = 63  # steps
MAX_NODES = 9_000
MAX_EDITS_IN_LIST = 8
# "underwent" follows "went", but a word ends in "was" or "men" by chance too often.
MIN_MODEL_LENGTH = 4


def learn_trees(
    examples: Sequence[Example], classes: Classes, analyses: Analyses, inflecting: Container[int]
) -> Arrays:
    """Each word teaches its class and its group."""
    beginnings: list[list[TreeExample[Edit]]] = [[] for _ in classes.upos]
    endings: list[list[TreeExample[Edit]]] = [[] for _ in classes.upos]
    word_counts = Counter(edits for _, edits in {(each.word, each.edits) for each in examples})
    for (word, context, edits), weight in _weights(examples, classes, word_counts).items():
        # Where few names inflect, the others keep their spelling: "Reynolds" is no plural.
        if classes.upos[context] == NAMES and context not in inflecting:
            continue
        beginning, ending = edits
        reach = len(ending.removed)
        if word_counts[edits] < MIN_WORDS_FOR_REGULAR_EDIT:  # "made" is no model for "bade".
            reach = max(reach, min(len(word), MIN_MODEL_LENGTH))
        beginnings[context].append((word, beginning, len(beginning.removed), weight))
        endings[context].append((word[::-1], ending, reach, weight))
    front = [grow_tree(own, NO_EDIT) for own in beginnings]
    back = [grow_tree(own, NO_EDIT) for own in endings]
    prune(front + back, MAX_NODES)

    lists = _EditLists()
    routes = [
        (classes.group[upos], analyses.shares_words(upos), context)
        for upos, context in zip(analyses.upos, classes.of_analysis, strict=True)
    ]
    arrays = pack_trees("lemmas.beginnings", front, lists.number_of)
    arrays |= pack_trees("lemmas.endings", back, lists.number_of)
    return arrays | lists.to_arrays() | {"lemmas.pairs": np.array(routes, np.uint32)}


def _weights(
    examples: Sequence[Example], classes: Classes, word_counts: Mapping[Edits, int]
) -> dict[tuple[str, int, Edits], float]:
    """Trees hold their edits in the clear, so an edit of one rare word must not reach them."""
    weights: dict[tuple[str, int, Edits], float] = {}
    for word, upos, matches, edits, is_common in examples:
        if edits != (NO_EDIT, NO_EDIT) and not _is_plain(word):
            continue
        is_model = is_common and upos != NAMES and len(word) >= MIN_MODEL_LENGTH
        if word_counts[edits] == 1 and not is_model and len(edits[0].added + edits[1].added) > 2:
            continue
        contexts = classes.contexts(matches)
        if not matches.is_exact and len(contexts) > 1:
            contexts.clear()
        for context in (*contexts, classes.group[upos]):
            key = word, context, edits
            weights[key] = 2 if is_model else weights.get(key, 1)
    return weights


def _is_plain(word: str) -> bool:
    """What happens to a number or an address says nothing about the next one."""
    return word.isalpha() or not any(each.isdigit() or each in "@./" for each in word)


class _EditLists:
    """Numbers the lists of edits that the trees' nodes stand for."""

    def __init__(self) -> None:
        self._edits: dict[tuple[int, str], int] = {(0, ""): 0}
        self._lists: dict[tuple[tuple[int, int], ...], int] = {}

    def number_of(self, probabilities: dict[Edit, float]) -> int:
        likeliest = sorted(probabilities.items(), key=lambda item: -item[1])[:MAX_EDITS_IN_LIST]
        items: list[tuple[int, int]] = []
        for edit, probability in likeliest:
            number = self._edits.setdefault((len(edit.removed), edit.added), len(self._edits))
            items.append((number, _cost(probability)))
        return self._lists.setdefault(tuple(items), len(self._lists))

    def to_arrays(self) -> Arrays:
        items = [item for own in self._lists for item in own]
        return {
            "lemmas.lists.starts": pack_numbers(np.cumsum([0, *map(len, self._lists)]).tolist()),
            "lemmas.lists.edits": pack_numbers([edit for edit, _ in items]),
            "lemmas.lists.costs": np.array([cost for _, cost in items], np.uint8),
            "lemmas.cuts": np.array([cut for cut, _ in self._edits], np.uint8),
            "lemmas.additions": pack_strings(added for _, added in self._edits),
        }


def _cost(probability: float) -> int:
    """Coarse for unlikely edits, so that more nodes can share a list."""
    steps = -STEPS_IN_NAT * log(probability)
    unit = 1 if steps < STEPS_IN_NAT else STEPS_IN_NAT
    return unit * round(steps / unit)


def pack_casing_trees(capitals: Capitals) -> Arrays:
    def likeliest(probabilities: dict[Casing, float]) -> int:
        return max(probabilities, key=probabilities.__getitem__)

    return pack_trees("lemmas.casings", capitals.trees(), likeliest)


def pack_known_lemmas(
    bonuses: Mapping[Lemma, float], classes: Classes, capitals: Capitals
) -> Arrays:
    table = {}
    for (lemma, upos), bonus in bonuses.items():
        casing = capitals.casing(lemma, upos)
        key = _native.numbers_key(classes.group[upos], list(map(ord, reversed(lemma))))
        table[key] = min(round(STEPS_IN_NAT * bonus), MAX_BONUS) << 2 | casing
    keys = sorted(table)
    return {
        "lemmas.known.keys": np.array(keys, np.uint32),
        "lemmas.known.info": np.array([table[key] for key in keys], np.uint8),
    }
