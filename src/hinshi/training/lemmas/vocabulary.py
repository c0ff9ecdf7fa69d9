"""Lemmas for words outside the treebank, with the help of a list of the language's words.

An ending alone cannot tell "taping" (tape) from "tapping" (tap) and "gossiping" (gossip). A list
can: it shows which lemmas exist, and which of them already have another form. A small
log-linear model weighs that evidence, and learns its weights from the treebank's own words.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi.training.lemmas.context import Context
from hinshi.training.lemmas.rules import DOUBLE, NO_EDIT, PRODUCTIVE, Edit, generalised

LONGEST_SUFFIX = 6
SMOOTHING = 3.0
LEAST_SHARE = 0.001
RIVAL_REACH = 3  # A relative with this many times a word's rank is likely a misspelling.
MOST_GUESSES = 90_000
FEWEST_EXAMPLES = 200
PRIOR_VARIANCE = 10


class Features(NamedTuple):
    """The evidence for one edit of one word. Sizes are logarithms."""

    share: float  # of the treebank's words with the same suffixes
    is_attested: bool  # as a lemma in the treebank
    is_unchanged: bool
    is_listed: bool = False
    rarer_by: float = 0  # the lemma than the word
    commoner_by: float = 0
    is_irregular: bool = False
    undoubles: bool = False


class Candidates:
    """The edits that a word with one tag may need, and the evidence for each."""

    def __init__(self, context: Context, lemmas: Counter[str], ranks: Mapping[str, int]) -> None:
        """`lemmas` counts the words that have each lemma, under this tag and its relatives."""
        self.lemmas, self.ranks = lemmas, ranks
        self.attested = {
            word: generalised(word, entry.ending)
            for word, entry in context.entries.items()
            if entry.beginning == NO_EDIT
        }
        self.counts: dict[str, Counter[Edit]] = defaultdict(Counter)
        for word, edit in self.attested.items():
            for size in range(min(len(word), LONGEST_SUFFIX) + 1):
                self.counts[word[len(word) - size :]][edit] += 1
        totals = {edit: count for edit, count in self.counts[""].items() if edit != NO_EDIT}
        self.productive = {edit for edit in totals if totals[edit] >= PRODUCTIVE}
        # False for pronouns and the like, whose forms follow no pattern.
        self.is_regular = 2 * sum(totals[edit] for edit in self.productive) > sum(totals.values())
        # Guesses for words that end in none of these would only take up room.
        self.likely_endings = (
            *(s for s, edits in self.counts.items() if len(s) == 2 and edits.total() >= PRODUCTIVE),
            *(edit.removed for edit in totals if len(edit.removed) > 1 and edit.added),
            *(edit.removed for edit in totals if edit.added and totals[edit] > 1),
        )
        self.by_suffix = defaultdict(list)
        for edit in totals:
            if 0 < len(edit.removed) <= LONGEST_SUFFIX:
                self.by_suffix[edit.removed].append(edit)

    def edits(self, word: str) -> list[Edit]:
        """Rare edits count only if they lead to a word that exists."""
        edits = [NO_EDIT]
        for size in range(1, min(len(word) - 1, LONGEST_SUFFIX + 1)):
            found = self.by_suffix.get(word[-size:], [])
            if word[-size] == word[-size - 1]:
                found = found + self.by_suffix.get(DOUBLE + word[len(word) - size + 1 :], [])
            edits += (
                edit
                for edit in found
                if edit in self.productive or (edit.added and edit.on_ending(word) in self.ranks)
            )
        return self._without_taken(word, edits) if len(edits) > 2 else edits

    def features(self, word: str, edits: Sequence[Edit]) -> list[Features]:
        """A word of the treebank is left out of its own evidence, so it looks like a new one."""
        own, rank = self.attested.get(word), self.ranks[word]
        rows = []
        for edit, share in zip(edits, self._shares(word, edits, own), strict=True):
            lemma = edit.on_ending(word)
            row = Features(
                log(share + LEAST_SHARE), self.lemmas[lemma] > (own == edit), edit == NO_EDIT
            )
            if edit != NO_EDIT:
                lead = log(rank / self.ranks.get(lemma, rank))
                row = Features(
                    *row[:3],
                    is_listed=lemma in self.ranks,
                    rarer_by=max(-lead, 0),
                    commoner_by=max(lead, 0),
                    is_irregular=self.counts[""][edit] - (own == edit) < PRODUCTIVE,
                    undoubles=edit.removed[0] == DOUBLE,
                )
            rows.append(row)
        return rows

    def _shares(self, word: str, edits: Sequence[Edit], own: Edit | None) -> list[float]:
        """The probability of each edit given the word's suffixes, each smoothed by the shorter."""
        shares = [1 / len(edits)] * len(edits)
        for size in range(1, min(len(word), LONGEST_SUFFIX) + 1):
            if not (counts := self.counts.get(word[-size:])):
                break
            seen = [counts.get(edit, 0) - (edit == own) for edit in edits]
            total = sum(seen) + SMOOTHING
            shares = [(n + SMOOTHING * p) / total for n, p in zip(seen, shares, strict=True)]
        return shares

    def _without_taken(self, word: str, edits: list[Edit]) -> list[Edit]:
        """Drops a lemma that has another form: "tap" has "tapping", so "taping" is of "tape"."""
        reach = RIVAL_REACH * self.ranks[word]
        lemmas = {edit: edit.on_ending(word) for edit in edits[1:]}
        taken = [
            edit
            for edit, lemma in lemmas.items()
            if not edit.added and self.ranks.get(lemma + lemma[-1] + edit.removed, reach) < reach
        ]
        # With no other lemma to turn to, the forms are two spellings: "traveled", "travelled".
        if taken and any(
            edit in self.productive and edit not in taken and self.ranks.get(lemma, reach) < reach
            for edit, lemma in lemmas.items()
        ):
            return [edit for edit in edits if edit not in taken]
        return edits


def guess_endings(
    tags: Mapping[int, Candidates], words: Sequence[str]
) -> Iterator[tuple[int, str, Edit]]:
    """The best edit for each tag that a word could have, commonest words first."""
    tags = {number: candidates for number, candidates in tags.items() if candidates.is_regular}
    weights = _learn_weights(list(tags.values()))
    if weights is None:
        return
    budget = MOST_GUESSES
    by_last_letter = defaultdict(list)
    for number, candidates in tags.items():
        for letter in {suffix[-1] for suffix in candidates.by_suffix}:
            by_last_letter[letter].append((number, candidates))
    for word in words:
        for number, candidates in by_last_letter[word[-1]]:
            if word in candidates.attested or not word.endswith(candidates.likely_endings):
                continue
            if len(edits := candidates.edits(word)) > 1:
                scores = np.dot(candidates.features(word, edits), weights)
                best = edits[scores.argmax()]
                yield number, word, best._replace(removed=word[len(word) - len(best.removed) :])
                budget -= 1
        if budget <= 0:
            return


def _learn_weights(tags: Sequence[Candidates]) -> NDArray[np.float64] | None:
    """Newton's method on the likelihood of the right edits, with a Gaussian prior."""
    rows: list[Features] = []
    starts: list[int] = []
    right = []
    for candidates in tags:
        for word, edit in candidates.attested.items():
            # An edit that no other word has would not be on offer, were this word new.
            edits = candidates.edits(word)
            if len(edits) > 1 and edit in edits and candidates.counts[""][edit] > 1:
                choices, index = candidates.features(word, edits), edits.index(edit)
                # Words outside a treebank are rarer, and their lemmas are more often outside it.
                if len(starts) % 2:
                    choices[index] = choices[index]._replace(is_attested=False)
                starts.append(len(rows))
                right.append(len(rows) + index)
                rows += choices
    if len(starts) < FEWEST_EXAMPLES:
        return None
    features, sizes = np.array(rows), np.diff([*starts, len(rows)])
    weights = np.zeros(features.shape[1])
    for _ in range(20):
        scores = features @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(sizes))
        weighted = features * (odds / np.add.reduceat(odds, starts).repeat(sizes))[:, None]
        expected = np.add.reduceat(weighted, starts)
        gradient = (features[right] - expected).sum(0) - weights / PRIOR_VARIANCE
        curvature = weighted.T @ features - expected.T @ expected
        curvature += np.eye(len(weights)) / PRIOR_VARIANCE
        step = np.linalg.solve(curvature, gradient)
        weights += step / max(1, np.abs(step).max())
    return weights
