"""Decision trees that read a word's letters from one end."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from hinshi import _native
from hinshi.training.arrays import Arrays

Label = TypeVar("Label")

# A longer affix overrules a shorter one only by this many votes, so that one typo cannot.
MARGIN = 2


@dataclass(slots=True)
class Example(Generic[Label]):
    letters: str  # in the order in which the tree reads them
    label: Label
    reach: int = 0  # the label makes sense only for words that share this many of the letters
    models_compounds: bool = False  # words that hold all of the letters should follow it


class AffixTree(Generic[Label]):
    """Gives a word the label of the longest affix that has one."""

    def __init__(self, examples: Sequence[Example[Label]], default: Label) -> None:
        self.labels: dict[str, Label] = {}
        self._grow("", examples, default)
        self.labels.setdefault("", default)

    def label(self, letters: str) -> Label:
        affix = ""
        for letter in letters:
            if affix + letter not in self.labels:
                break
            affix += letter
        return self.labels[affix]

    def _grow(self, affix: str, examples: Sequence[Example[Label]], inherited: Label) -> bool:
        """Adds the affix if it, or a longer one, changes the label; says whether it did."""
        if all(example.label == inherited for example in examples):
            return False
        votes: Counter[Label] = Counter({inherited: 0})
        longer = defaultdict(list)
        for example in examples:
            if example.reach <= len(affix):
                whole = example.models_compounds and example.letters == affix
                votes[example.label] += MARGIN if whole else 1
            if len(example.letters) > len(affix):
                longer[example.letters[: len(affix) + 1]].append(example)
        label, most = votes.most_common(1)[0]
        if most < votes[inherited] + MARGIN:
            label = inherited
        grown = [self._grow(child, subset, label) for child, subset in longer.items()]
        if label != inherited or any(grown):
            self.labels[affix] = label
        return affix in self.labels


def pack_numbers(numbers: Sequence[int]) -> NDArray[np.unsignedinteger[Any]]:
    """As native/lemmas/numbers.hpp reads them."""
    return np.array(numbers, np.uint16 if max(numbers, default=0) < 1 << 16 else np.uint32)


def pack_trees(
    name: str, trees: Iterable[AffixTree[Label]], number: Callable[[Label], int]
) -> Arrays:
    """The tensors that native/lemmas/affix_trees.hpp reads."""
    roots, nodes = [], {}
    for index, tree in enumerate(trees):
        parents = {affix[:-1] for affix in tree.labels if affix}
        for affix, label in tree.labels.items():
            node = number(label) << 1 | (affix in parents)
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
