"""A model's analyses, and which of them a treebank's or a dictionary's tags stand for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from hinshi.feats import Features, parse_feats
from hinshi.tokens import TAGSETS
from hinshi.training.arrays import Arrays, pack_strings
from hinshi.training.data.dictionary_file import Tags

Analysis = tuple[str, ...]  # UPOS, XPOS and features; "_" where there are none

NAMES = "PROPN"
# An analysis that is this much rarer than another which fits as well is taken for a slip.
MIN_RELATIVE_USE = 0.05


class Matches(NamedTuple):
    analyses: tuple[int, ...] = ()
    is_exact: bool = False  # whether the tags leave no choice, beyond the values that they list


class Analyses:
    """An analysis is referred to by its index. The commonest come first in a model."""

    def __init__(self, names: Sequence[Analysis]) -> None:
        self.names = list(names)
        self.upos = [name[0] for name in names]
        self.features = [parse_feats(name[2]) for name in names]
        self.uses = [0] * len(names)  # in tagged text
        self.of_upos: dict[str, list[int]] = defaultdict(list)
        self._indices: dict[Analysis, int] = {}
        for index, name in enumerate(names):
            self.of_upos[name[0]].append(index)
            self._indices[name] = index
            self._indices.setdefault(name[:2], index)
        self.of_upos = dict(self.of_upos)
        self._has_column = [any(name[column] != "_" for name in names) for column in range(3)]
        self.find = cache(self._find)
        self.match = cache(self._match)

    def extended(self, names: Iterable[Analysis]) -> Analyses:
        extended = Analyses([*self.names, *names])
        extended.uses[: len(self.uses)] = self.uses
        return extended

    @property
    def has_upos(self) -> bool:
        return self._has_column[0]

    def shares_words(self, upos: str) -> bool:
        """Whether a word has the same lemma when the tagger is wrong about its other tags.

        Names do not: "Americans" says nothing about "Reynolds". Nor does a model without UPOS, in
        which the noun "building" would become "build".
        """
        return upos not in (NAMES, "_")

    def _find(
        self, upos: str | None, xpos: str | None, feats: str | None
    ) -> tuple[str | None, int | None]:
        """The UPOS and the analysis of a tagged word. Either is None if the tags do not tell."""
        given = zip((upos, xpos, feats), self._has_column, strict=True)
        upos, xpos, feats = (tag if is_used else "_" for tag, is_used in given)
        if upos not in self.of_upos:
            return None, None
        if feats is None and xpos is not None and self._has_column[1]:
            return upos, self._indices.get((upos, xpos))
        return upos, self._indices.get((upos, xpos or "", feats or ""))

    def upos_with(self, xpos: str) -> list[str]:
        return list(dict.fromkeys(name[0] for name in self.names if name[1] == xpos))

    def comparable(self, upos: str, feats: str) -> Features:
        """Those of a dictionary's features that the model has for this part of speech."""
        used = {name for index in self.of_upos[upos] for name in self.features[index]}
        return {name: values for name, values in parse_feats(feats).items() if name in used}

    def _match(self, upos: str, tags: Tags) -> Matches:
        """The analyses that a dictionary's row may stand for. A row may list several values."""
        features = self.comparable(upos, tags.feats)
        candidates = self.of_upos[upos]
        if tags.xpos and self._has_column[1]:
            candidates = [index for index in candidates if self.names[index][1] == tags.xpos]
        elif not features:
            return Matches()
        found: list[int] = []
        is_exact = True
        for values in product(*map(sorted, features.values())):
            fitting = self._best_fits(dict(zip(features, values, strict=True)), candidates)
            is_exact = is_exact and len(fitting) <= 1
            found += fitting
        return Matches(tuple(dict.fromkeys(found)), is_exact)

    def _best_fits(self, wanted: dict[str, str], candidates: Sequence[int]) -> list[int]:
        """Of those with no other value for a wanted feature, the ones that have most of them."""
        agreements = {}
        for index in candidates:
            own = self.features[index]
            if all(value in own[name] for name, value in wanted.items() if name in own):
                agreements[index] = len(wanted.keys() & own.keys())
        best = max(agreements.values(), default=0)
        if 2 * best < len(wanted):
            return []
        fitting = [index for index, count in agreements.items() if count == best]
        top_use = max((self.uses[index] for index in fitting), default=0)
        return [index for index in fitting if self.uses[index] >= MIN_RELATIVE_USE * top_use]

    def to_arrays(self) -> Arrays:
        """The tag set, as the engine's lemmatiser reads it."""
        arrays = {}
        columns = []
        for tagset, tags in zip(TAGSETS, zip(*self.names, strict=True), strict=True):
            numbers = {tag: number for number, tag in enumerate(dict.fromkeys(tags))}
            arrays[f"tags.{tagset}"] = pack_strings(numbers)
            columns.append([numbers[tag] for tag in tags])
        return arrays | {"tags.analyses": np.array(columns, np.uint16).T}
