"""Make the guesser's tensors: trees that list a word's likely edits, and the known lemmas.

native/lemmas/guesser.hpp applies them. Training gets its candidate lemmas from that code too.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from itertools import chain
from math import log

import numpy as np

from hinshi import _native
from hinshi.training.arrays import Arrays, pack_strings
from hinshi.training.lemmas.affix_trees import TreeExample, grow_tree, pack_trees, prune
from hinshi.training.lemmas.analyses import PROPN, Analyses, shares_lemmas_across_tags
from hinshi.training.lemmas.capitals import Capitals
from hinshi.training.lemmas.contexts import Contexts, LemmaExample
from hinshi.training.lemmas.edits import MIN_WORDS_FOR_REGULAR_EDIT, NO_EDIT, NO_EDITS, Edit, Edits
from hinshi.training.lemmas.spelling import CASING_BITS, Casing
from hinshi.training.lemmas.tables import pack_numbers
from hinshi.training.lemmas.treebank import LemmaKey

# The engine's scores are natural logarithms, multiplied by this and rounded.
SCORE_SCALE = 4
MAX_BONUS = 63  # It shares a byte with a casing.
# These two bound the size of the model, and the number of candidates that tagging tries.
MAX_NODES = 9_000
MAX_EDITS_PER_NODE = 8
# An irregular word is a pattern for words that end in this many of its letters. "underwent"
# follows "went", but too many words end in "was" or "men" by chance.
MIN_PATTERN_LENGTH = 4
# A common word counts double, which is enough to give it a node of its own.
PATTERN_WEIGHT = 2
# Trees hold their edits in plain text. An edit that only one rare word has could reveal that word,
# so it may add only this many letters.
MAX_UNIQUE_ADDITION = 2


def learn_edit_trees(
    examples: Sequence[LemmaExample],
    contexts: Contexts,
    analyses: Analyses,
    inflecting: Container[int],
) -> Arrays:
    """Learn two trees for each context: one over a word's first letters, and one over its last."""
    beginnings: list[list[TreeExample[Edit]]] = [[] for _ in range(len(contexts))]
    endings: list[list[TreeExample[Edit]]] = [[] for _ in range(len(contexts))]
    distinct = {(example.word, example.edits) for example in examples}
    edit_counts = Counter(edits for _, edits in distinct)
    for (word, context, edits), weight in _weigh_examples(examples, contexts, edit_counts).items():
        # Where few names inflect, all others keep their spelling: "Reynolds" is not a plural.
        if contexts.upos[context] == PROPN and context not in inflecting:
            continue
        beginning, ending = edits
        ending_depth = len(ending.removed)
        if edit_counts[edits] < MIN_WORDS_FOR_REGULAR_EDIT:  # "made" is no pattern for "bade".
            ending_depth = max(ending_depth, min(len(word), MIN_PATTERN_LENGTH))
        beginnings[context].append(TreeExample(word, beginning, len(beginning.removed), weight))
        endings[context].append(TreeExample(word[::-1], ending, ending_depth, weight))

    beginning_trees = [grow_tree(tree_examples, NO_EDIT) for tree_examples in beginnings]
    ending_trees = [grow_tree(tree_examples, NO_EDIT) for tree_examples in endings]
    prune(beginning_trees + ending_trees, MAX_NODES)

    edit_lists = _EditLists()
    arrays = pack_trees("lemmas.beginnings", beginning_trees, edit_lists.add)
    arrays |= pack_trees("lemmas.endings", ending_trees, edit_lists.add)
    arrays |= edit_lists.to_arrays()
    return arrays | _pack_analysis_contexts(contexts, analyses)


def _weigh_examples(
    examples: Sequence[LemmaExample], contexts: Contexts, edit_counts: Mapping[Edits, int]
) -> dict[tuple[str, int, Edits], float]:
    """Return the weight of each distinct word, context and edits that the trees may learn from.

    A word teaches its group, and its classes if they are certain.
    """
    weights: dict[tuple[str, int, Edits], float] = {}
    for word, upos, matches, edits, is_common in examples:
        if edits != NO_EDITS and _is_number_or_address(word):
            continue  # Its edits say nothing about the next one.
        is_pattern = is_common and upos != PROPN and len(word) >= MIN_PATTERN_LENGTH
        added_length = len(edits.beginning.added) + len(edits.ending.added)
        if edit_counts[edits] == 1 and added_length > MAX_UNIQUE_ADDITION and not is_pattern:
            continue
        classes = contexts.of_matches(matches)
        if not matches.is_exact and len(classes) > 1:
            classes = set()
        for context in (*classes, contexts.group[upos]):
            if is_pattern:
                weights[word, context, edits] = PATTERN_WEIGHT
            else:
                weights.setdefault((word, context, edits), 1)
    return weights


def _is_number_or_address(word: str) -> bool:
    if word.isalpha():
        return False
    return any(character.isdigit() or character in "@./" for character in word)


def _pack_analysis_contexts(contexts: Contexts, analyses: Analyses) -> Arrays:
    """Return each analysis's group, whether it uses the group's exceptions, and its own context."""
    rows = [
        (contexts.group[upos], shares_lemmas_across_tags(upos), context)
        for upos, context in zip(analyses.upos, contexts.of_analysis, strict=True)
    ]
    return {"lemmas.pairs": np.array(rows, np.uint32)}


class _EditLists:
    """Numbers the lists of edits that the trees' nodes stand for. Equal lists share a number."""

    def __init__(self) -> None:
        # An edit is stored as the number of letters that it removes, and the text that it adds.
        self._edit_numbers: dict[tuple[int, str], int] = {(0, ""): 0}
        # A list has the number and the cost of each edit.
        self._list_numbers: dict[tuple[tuple[int, int], ...], int] = {}

    def add(self, probabilities: dict[Edit, float]) -> int:
        """Return the number of the list of a node's likeliest edits."""
        likeliest = sorted(probabilities, key=lambda edit: -probabilities[edit])
        items = []
        for edit in likeliest[:MAX_EDITS_PER_NODE]:
            stored = (len(edit.removed), edit.added)
            number = self._edit_numbers.setdefault(stored, len(self._edit_numbers))
            items.append((number, _cost(probabilities[edit])))
        return self._list_numbers.setdefault(tuple(items), len(self._list_numbers))

    def to_arrays(self) -> Arrays:
        items = list(chain.from_iterable(self._list_numbers))
        starts = np.cumsum([0, *map(len, self._list_numbers)])
        return {
            "lemmas.lists.starts": pack_numbers(starts.tolist()),
            "lemmas.lists.edits": pack_numbers([number for number, _ in items]),
            "lemmas.lists.costs": np.array([cost for _, cost in items], np.uint8),
            "lemmas.cuts": np.array([removed for removed, _ in self._edit_numbers], np.uint8),
            "lemmas.additions": pack_strings(added for _, added in self._edit_numbers),
        }


def _cost(probability: float) -> int:
    """Return the negative score. It is coarser for unlikely edits, so that more lists are equal."""
    cost = -SCORE_SCALE * log(probability)
    if cost < SCORE_SCALE:
        return round(cost)
    return SCORE_SCALE * round(cost / SCORE_SCALE)


def pack_casing_trees(capitals: Capitals) -> Arrays:
    def likeliest(probabilities: dict[Casing, float]) -> int:
        return max(probabilities, key=lambda casing: probabilities[casing])

    return pack_trees("lemmas.casings", capitals.trees(), likeliest)


def pack_known_lemmas(
    bonuses: Mapping[LemmaKey, float], contexts: Contexts, capitals: Capitals
) -> Arrays:
    """Store the bonus and casing of each lemma.

    Its key is a hash of its letters from the end, so that the engine finds it in a compound too.
    """
    table = {}
    for (lemma, upos), bonus in bonuses.items():
        key = _native.numbers_key(contexts.group[upos], list(map(ord, reversed(lemma))))
        scaled_bonus = min(round(SCORE_SCALE * bonus), MAX_BONUS)
        table[key] = scaled_bonus << CASING_BITS | capitals.casing(lemma, upos)
    keys = sorted(table)
    return {
        "lemmas.known.keys": np.array(keys, np.uint32),
        "lemmas.known.info": np.array([table[key] for key in keys], np.uint8),
    }
