"""Decision trees that read a word's letters from one end, and give a probability for each label.

A tree is a dictionary from an affix to its node. A word takes the node of the longest affix that it
has. To read suffixes, a tree is given its words backwards. native/lemmas/affix_trees.hpp reads the
packed trees.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from math import log
from typing import Generic, TypeVar

import numpy as np

from hinshi import _native
from hinshi.training.arrays import Arrays
from hinshi.training.lemmas.tables import pack_numbers

MAX_DEPTH = 14  # letters
# A less likely label is dropped from a node.
MIN_PROBABILITY = 0.002
# A label that is this likely and frequent for an affix is productive: it is never dropped for a
# longer affix, where a new word may still have it.
MIN_PRODUCTIVE_PROBABILITY = 0.05
MIN_PRODUCTIVE_COUNT = 10
# A node must raise the log likelihood of its examples by this much. One example of weight 1 cannot.
MIN_GAIN = 6.5
# If all the examples of an affix have a label that is already this likely, its branch ends.
SETTLED_PROBABILITY = 0.97

Label = TypeVar("Label", bound=Hashable)
Distribution = dict[Label, float]


@dataclass(slots=True)
class TreeExample(Generic[Label]):
    letters: str  # in the order in which the tree reads them
    label: Label
    # The label counts only for affixes of at least this length. The edit from -ies to -y needs 3.
    min_depth: int = 0
    weight: float = 1


@dataclass(slots=True)
class AffixNode(Generic[Label]):
    probabilities: Distribution[Label]
    gain: float  # in log likelihood, over the node above it


AffixTree = dict[str, AffixNode[Label]]


def grow_tree(
    examples: Sequence[TreeExample[Label]], default: Label, min_gain: float = MIN_GAIN
) -> AffixTree[Label]:
    """Learn a tree. With no examples, it gives every word the `default` label."""
    tree: AffixTree[Label] = {}

    def grow(
        affix: str,
        examples: Sequence[TreeExample[Label]],
        shorter: Distribution[Label],  # the estimate for the affix without its last letter
        inherited: Distribution[Label],  # the estimate of the nearest node above
        productive: list[Label],
    ) -> None:
        counts = _count_labels(examples, depth=len(affix))
        estimate = dict.fromkeys(productive, MIN_PROBABILITY) | _smooth(counts, shorter)
        gain = _gain(counts, estimate, inherited)
        if gain >= min_gain or affix == "":
            tree[affix] = AffixNode(estimate, gain)
            inherited = estimate
        if len(affix) == MAX_DEPTH or _is_settled(examples, counts, inherited):
            return
        productive = productive + _newly_productive(counts, estimate, productive)
        for letter, branch in _split_by_letter(examples, position=len(affix)).items():
            if len(branch) > 1 or branch[0].weight > 1:  # Otherwise it could not gain enough.
                grow(affix + letter, branch, estimate, inherited, productive)

    grow("", examples, shorter={default: 1.0}, inherited={default: 1.0}, productive=[])
    return tree


def _count_labels(examples: Sequence[TreeExample[Label]], depth: int) -> dict[Label, float]:
    counts: dict[Label, float] = defaultdict(float)
    for example in examples:
        if example.min_depth <= depth:
            counts[example.label] += example.weight
    return counts


def _split_by_letter(
    examples: Sequence[TreeExample[Label]], position: int
) -> dict[str, list[TreeExample[Label]]]:
    branches = defaultdict(list)
    for example in examples:
        if position < len(example.letters):
            branches[example.letters[position]].append(example)
    return branches


def _smooth(counts: dict[Label, float], shorter: Distribution[Label]) -> Distribution[Label]:
    """Apply Witten-Bell smoothing: the more labels an affix has, the more it follows `shorter`."""
    if not counts:
        return shorter
    smoothing = len(counts)
    total = sum(counts.values()) + smoothing
    estimate = {}
    for label in shorter | counts:
        probability = (counts.get(label, 0) + smoothing * shorter.get(label, 0)) / total
        if probability >= MIN_PROBABILITY:
            estimate[label] = probability
    return estimate or shorter


def _gain(
    counts: dict[Label, float], estimate: Distribution[Label], inherited: Distribution[Label]
) -> float:
    """Return how much higher the counts' log likelihood is under `estimate` than `inherited`."""
    return sum(
        count * log(estimate[label] / inherited.get(label, MIN_PROBABILITY))
        for label, count in counts.items()
        if label in estimate
    )


def _newly_productive(
    counts: dict[Label, float], estimate: Distribution[Label], productive: list[Label]
) -> list[Label]:
    labels = []
    for label, count in counts.items():
        is_likely = estimate.get(label, 0) >= MIN_PRODUCTIVE_PROBABILITY
        if is_likely and count >= MIN_PRODUCTIVE_COUNT and label not in productive:
            labels.append(label)
    return labels


def _is_settled(
    examples: Sequence[TreeExample[Label]],
    counts: dict[Label, float],
    probabilities: Distribution[Label],
) -> bool:
    """Return whether all examples have one label, and that label is already very likely."""
    if len(counts) != 1:
        return False
    [label] = counts
    if probabilities.get(label, 0) <= SETTLED_PROBABILITY:
        return False
    return all(example.label == label for example in examples)


def prune(trees: Sequence[AffixTree[Label]], max_nodes: int) -> None:
    """Delete the nodes that gain least, until about `max_nodes` remain. Roots always stay."""
    gains = sorted((node.gain for tree in trees for node in tree.values()), reverse=True)
    if len(gains) <= max_nodes:
        return
    threshold = gains[max_nodes]
    for tree in trees:
        for affix, node in list(tree.items()):
            if affix != "" and node.gain <= threshold:
                del tree[affix]


def pack_trees(
    name: str, trees: Iterable[AffixTree[Label]], number_of: Callable[[Distribution[Label]], int]
) -> Arrays:
    """Return the tensors of some trees. `number_of` gives the number to store for a node."""
    roots = []
    nodes = {}  # by a hash of the tree's index and the affix
    for index, tree in enumerate(trees):
        numbers = _number_affixes(tree, number_of)
        parents = {affix[:-1] for affix in numbers if affix != ""}
        for affix, number in numbers.items():
            has_children = affix in parents
            node = number << 1 | int(has_children)
            if affix == "":
                roots.append(node)
            else:
                nodes[_native.numbers_key(index, list(map(ord, affix)))] = node
    keys = sorted(nodes)
    return {
        f"{name}.roots": pack_numbers(roots),
        f"{name}.keys": np.array(keys, np.uint32),
        f"{name}.nodes": pack_numbers([nodes[key] for key in keys]),
    }


def _number_affixes(
    tree: AffixTree[Label], number_of: Callable[[Distribution[Label]], int]
) -> dict[str, int]:
    """Return the number of each node that differs from the one above it.

    The engine reads one letter at a time, so the affixes on the way to such a node are listed too.
    """
    root, *affixes = sorted(tree, key=len)
    numbers = {root: number_of(tree[root].probabilities)}
    for affix in affixes:
        parent_length = max(length for length in range(len(affix)) if affix[:length] in numbers)
        inherited = numbers[affix[:parent_length]]
        number = number_of(tree[affix].probabilities)
        if number != inherited:
            for length in range(parent_length + 1, len(affix)):
                numbers[affix[:length]] = inherited
            numbers[affix] = number
    return numbers
