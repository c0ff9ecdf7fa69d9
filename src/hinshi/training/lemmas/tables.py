"""Lemma rules as the tensors that native/lemmas/lemmatiser.cpp reads."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hinshi import _native
from hinshi.training.arrays import Arrays, pack_strings
from hinshi.training.lemmas.context import Context
from hinshi.training.lemmas.rules import Edit, Rule
from hinshi.training.lemmas.trees import pack_numbers, pack_trees


class Route(NamedTuple):
    """Where an analysis looks after its own words. `group` and `trees` are numbers of contexts."""

    group: int
    shares_words: bool
    trees: int


def word_key(word: str, context: int) -> int:
    return _native.numbers_key(0, [*map(ord, word), context])


def pack(
    contexts: Sequence[Context],
    routes: Sequence[Route],
    words: Mapping[tuple[int, str], Rule],
    capitals: Mapping[str, str],
) -> Arrays:
    edits: dict[tuple[int, str], int] = {}
    rules: dict[tuple[int, int, int], int] = {}

    def edit_number(edit: Edit) -> int:
        return edits.setdefault((len(edit.removed), edit.added), len(edits))

    def rule_number(rule: Rule) -> int:
        casings = sum(casing << 2 * shape for shape, casing in enumerate(rule.casings))
        row = edit_number(rule.beginning), edit_number(rule.ending), casings
        return rules.setdefault(row, len(rules))

    table = {word_key(word, context): rule_number(rule) for (context, word), rule in words.items()}
    keys, letters = sorted(table), sorted(capitals)
    return {
        **pack_trees("lemmas.beginnings", (c.beginnings for c in contexts), edit_number),
        **pack_trees("lemmas.endings", (c.endings for c in contexts), edit_number),
        **pack_trees("lemmas.casings", (tree for c in contexts for tree in c.casings), int),
        "lemmas.pairs": np.array(routes, np.uint32),
        "lemmas.words.keys": np.array(keys, np.uint32),
        "lemmas.words.rules": pack_numbers([table[key] for key in keys]),
        "lemmas.rules": np.array(list(rules), np.uint32).reshape(-1, 3),
        "lemmas.cuts": np.array([cut for cut, _ in edits], np.uint8),
        "lemmas.additions": pack_strings(added for _, added in edits),
        "lemmas.small_letters": np.array([ord(c) for c in letters], np.uint32),
        "lemmas.capitals": np.array([ord(capitals[c]) for c in letters], np.uint32),
    }
