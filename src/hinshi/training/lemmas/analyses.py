"""A model's analyses, and how to find them from the tags of a treebank or a dictionary."""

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
from hinshi.training.data.dictionary_file import DictionaryTags
from hinshi.training.data.tag_set import Analysis

PROPN = "PROPN"
NO_TAG = "_"  # In a model without UPOS, this is every word's part of speech.

# A dictionary's features match an analysis that has at least this fraction of them.
MIN_SHARED_FEATURES = 0.5
# Of two analyses that match equally well, one with under this fraction of the other's uses is
# taken for an annotation error.
MIN_RELATIVE_USE = 0.05


class Matches(NamedTuple):
    """The analyses that some tags may stand for."""

    analyses: tuple[int, ...] = ()
    # True if the word has all of them, as for "Case=Acc,Nom". False if the tags leave it open.
    is_exact: bool = False

    @staticmethod
    def of(analysis: int | None) -> Matches:
        """Return the match of a word of tagged text. A partly tagged one has no analysis."""
        return Matches(() if analysis is None else (analysis,), is_exact=True)


def shares_lemmas_across_tags(upos: str) -> bool:
    """Return whether a word's exception should also apply when its XPOS or features differ.

    That helps when the tagger is wrong about them. But it would harm names, since "Americans" says
    nothing about "Reynolds". In a model without UPOS, it would give the noun "building" the lemma
    "build".
    """
    return upos not in (PROPN, NO_TAG)


class Analyses:
    """The analyses of a model, which lists the most frequent first. Each is known by its index.

    Attributes:
        names: The tags of each analysis.
        upos: The UPOS of each.
        features: The parsed features of each.
        uses: How often tagged text has each. `Evidence` counts these.
        of_upos: The analyses of each UPOS.
    """

    def __init__(self, names: Sequence[Analysis]) -> None:
        self.names = list(names)
        self.upos = [upos for upos, _, _ in names]
        self.features = [parse_feats(feats) for _, _, feats in names]
        self.uses = [0] * len(names)
        self._indices = {name: index for index, name in enumerate(names)}
        self._first_with_pair: dict[tuple[str, str], int] = {}
        of_upos = defaultdict(list)
        for index, (upos, xpos, _) in enumerate(names):
            of_upos[upos].append(index)
            self._first_with_pair.setdefault((upos, xpos), index)
        self.of_upos = dict(of_upos)

        self.has_upos = any(upos != NO_TAG for upos, _, _ in names)
        self._has_xpos = any(xpos != NO_TAG for _, xpos, _ in names)
        self._has_feats = any(feats != NO_TAG for _, _, feats in names)
        self.find = cache(self._find)
        self.match = cache(self._match)

    def extended(self, names: Iterable[Analysis]) -> Analyses:
        """Return these analyses followed by some new ones, which have no uses."""
        extended = Analyses([*self.names, *names])
        extended.uses[: len(self.uses)] = self.uses
        return extended

    def _find(
        self, upos: str | None, xpos: str | None, feats: str | None
    ) -> tuple[str | None, int | None]:
        """Return the UPOS and the analysis of a tagged word. Either is None if it is unknown."""
        if not self.has_upos:
            upos = NO_TAG
        if not self._has_xpos:
            xpos = NO_TAG
        if not self._has_feats:
            feats = NO_TAG
        if upos not in self.of_upos:
            return None, None
        if feats is None and xpos is not None and self._has_xpos:
            return upos, self._first_with_pair.get((upos, xpos))
        return upos, self._indices.get((upos, xpos or "", feats or ""))

    def upos_with_xpos(self, wanted: str) -> list[str]:
        """Return each UPOS that occurs with an XPOS."""
        return list(dict.fromkeys(upos for upos, xpos, _ in self.names if xpos == wanted))

    def known_features(self, upos: str, feats: str) -> Features:
        """Parse a dictionary's features, and keep those that the model uses with this UPOS."""
        used = {name for index in self.of_upos[upos] for name in self.features[index]}
        return {name: values for name, values in parse_feats(feats).items() if name in used}

    def _match(self, upos: str, tags: DictionaryTags) -> Matches:
        """Return the analyses that the tags of a dictionary's row may stand for."""
        features = self.known_features(upos, tags.feats)
        candidates = self.of_upos[upos]
        if tags.xpos and self._has_xpos:
            candidates = [index for index in candidates if self.names[index][1] == tags.xpos]
        elif not features:
            return Matches()

        found: list[int] = []
        is_exact = True
        # A feature may list several values, and each combination of them is matched.
        for values in product(*map(sorted, features.values())):
            best = self._best_matches(dict(zip(features, values, strict=True)), candidates)
            found += best
            if len(best) > 1:
                is_exact = False
        return Matches(tuple(dict.fromkeys(found)), is_exact)

    def _best_matches(self, wanted: dict[str, str], candidates: Sequence[int]) -> list[int]:
        """Return the candidates that have most of the wanted features, and contradict none."""
        shared_counts = {}
        for index in candidates:
            features = self.features[index]
            shared = wanted.keys() & features.keys()
            if all(wanted[name] in features[name] for name in shared):
                shared_counts[index] = len(shared)
        max_shared = max(shared_counts.values(), default=0)
        if max_shared < MIN_SHARED_FEATURES * len(wanted):
            return []
        best = [index for index, count in shared_counts.items() if count == max_shared]
        max_uses = max((self.uses[index] for index in best), default=0)
        return [index for index in best if self.uses[index] >= MIN_RELATIVE_USE * max_uses]

    def to_arrays(self) -> Arrays:
        """Return the tensors of the tag set, which the engine's lemmatizer needs."""
        arrays = {}
        columns = []
        for column, tagset in enumerate(TAGSETS):
            tags = [name[column] for name in self.names]
            numbers = {tag: number for number, tag in enumerate(dict.fromkeys(tags))}
            arrays[f"tags.{tagset}"] = pack_strings(numbers)
            columns.append([numbers[tag] for tag in tags])
        return arrays | {"tags.analyses": np.array(columns, np.uint16).T}
