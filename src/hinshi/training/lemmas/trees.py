"""Trees that read a word's letters from one end, and say how likely each label is."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from math import log
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from hinshi import _native
from hinshi.training.arrays import Arrays

Label = TypeVar("Label", bound=Hashable)
# The letters in the order in which the tree reads them; the label; how many of those letters a
# word must share for the label to make sense; and the example's weight.
Example = tuple[str, Label, int, float]

MAX_DEPTH = 14
MIN_PROBABILITY = 0.002
# A label that is this likely for an affix stays possible for all longer ones.
PRODUCTIVE = 0.05
MIN_PRODUCTIVE_COUNT = 10
# A node must raise the log likelihood of its examples by this much, which one example cannot do.
MIN_GAIN = 6.5
SURE = 0.97  # Longer affixes can add nothing to a label that is this likely.


@dataclass(slots=True)
class Node(Generic[Label]):
    probabilities: dict[Label, float]
    gain: float


Tree = dict[str, Node[Label]]  # by affix; a word takes the longest one that it has


def grow_tree(
    examples: Sequence[Example[Label]], default: Label, min_gain: float = MIN_GAIN
) -> Tree[Label]:
    tree: Tree[Label] = {}

    def grow(
        affix: str,
        examples: Sequence[Example[Label]],
        shorter: dict[Label, float],
        inherited: dict[Label, float],
        productive: tuple[Label, ...],
    ) -> None:
        """`shorter` is the estimate for the next shorter affix, and `inherited` the stored one."""
        depth = len(affix)
        counts: dict[Label, float] = defaultdict(float)
        longer = defaultdict(list)
        is_uniform = True
        for example in examples:
            letters, label, reach, weight = example
            if reach <= depth:
                counts[label] += weight
            if len(letters) > depth:
                longer[letters[depth]].append(example)
            is_uniform = is_uniform and label == examples[0][1]
        estimate = dict.fromkeys(productive, MIN_PROBABILITY) | _smoothed(counts, shorter)
        productive += tuple(
            label
            for label, count in counts.items()
            if count >= MIN_PRODUCTIVE_COUNT
            and estimate.get(label, 0) >= PRODUCTIVE
            and label not in productive
        )
        gain = sum(
            count * log(estimate[label] / inherited.get(label, MIN_PROBABILITY))
            for label, count in counts.items()
            if label in estimate
        )
        if gain >= min_gain or not affix:
            tree[affix] = Node(estimate, gain)
            inherited = estimate
        is_settled = is_uniform and all(inherited.get(label, 0) > SURE for label in counts)
        if depth == MAX_DEPTH or (counts and is_settled):
            return
        for letter, subset in longer.items():
            if len(subset) > 1 or subset[0][3] > 1:
                grow(affix + letter, subset, estimate, inherited, productive)

    grow("", examples, {default: 1.0}, {default: 1.0}, ())
    return tree


def _smoothed(counts: dict[Label, float], shorter: dict[Label, float]) -> dict[Label, float]:
    """Witten and Bell's method: the more labels an affix has, the more it leans on the shorter."""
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


def prune(trees: Sequence[Tree[Label]], max_nodes: int) -> None:
    """Drops the nodes that gain least."""
    gains = sorted((node.gain for tree in trees for node in tree.values()), reverse=True)
    if len(gains) > max_nodes:
        for tree in trees:
            for affix in [each for each, node in tree.items() if node.gain <= gains[max_nodes]]:
                if affix:
                    del tree[affix]


def pack_numbers(numbers: Sequence[int]) -> NDArray[np.unsignedinteger[Any]]:
    """As native/lemmas/numbers.hpp reads them."""
    return np.array(numbers, np.uint16 if max(numbers, default=0) < 1 << 16 else np.uint32)


def pack_trees(
    name: str, trees: Iterable[Tree[Label]], number_of: Callable[[dict[Label, float]], int]
) -> Arrays:
    """The tensors that native/lemmas/affix_trees.hpp reads."""
    roots = []
    nodes = {}
    for index, tree in enumerate(trees):
        labels = _labels_of_paths(tree, number_of)
        parents = {affix[:-1] for affix in labels if affix}
        for affix, label in labels.items():
            node = label << 1 | (affix in parents)
            if affix:
                nodes[_native.numbers_key(index, list(map(ord, affix)))] = node
            else:
                roots.append(node)
    keys = sorted(nodes)
    return {
        f"{name}.roots": pack_numbers(roots),
        f"{name}.keys": np.array(keys, np.uint32),
        f"{name}.nodes": pack_numbers([nodes[key] for key in keys]),
    }


def _labels_of_paths(
    tree: Tree[Label], number_of: Callable[[dict[Label, float]], int]
) -> dict[str, int]:
    """Each node whose label differs from its parent's, and the affixes on the way to it."""
    labels = {"": number_of(tree[""].probabilities)}
    for affix in sorted(tree, key=len)[1:]:
        stored = max(size for size in range(len(affix)) if affix[:size] in labels)
        inherited = labels[affix[:stored]]
        label = number_of(tree[affix].probabilities)
        if label != inherited:
            labels |= {affix[:size]: inherited for size in range(stored + 1, len(affix))}
            labels[affix] = label
    return labels
