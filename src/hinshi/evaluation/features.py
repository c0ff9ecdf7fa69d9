"""Morphological features, compared as whole bundles and one by one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

NO_FEATURES = "_"
# The CoNLL 2018 shared task's UFeats counts only these, and published figures follow it.
UNIVERSAL = frozenset(
    (
        *("PronType", "NumType", "Poss", "Reflex", "Foreign", "Abbr", "Gender"),
        *("Animacy", "Number", "Case", "Definite", "Degree", "VerbForm", "Mood"),
        *("Tense", "Aspect", "Voice", "Evident", "Polarity", "Person", "Polite"),
    )
)


def values_of(bundle: str | None) -> dict[str, str]:
    """Each feature's item, by name: "Case=Nom|Poss=Yes" has "Case=Nom" under "Case"."""
    items = bundle.split("|") if bundle and bundle != NO_FEATURES else ()
    return {item.partition("=")[0]: item for item in items}


def comparable_bundles(
    gold: Iterable[str | None], predicted: Iterable[str | None]
) -> dict[str | None, str | None]:
    """For each bundle, its universal features in one order.

    If the gold has none of those, every bundle would be right, so all features are kept.
    """
    right, given = ({b: values_of(b) for b in set(side) if b} for side in (gold, predicted))
    keeps_all = all(UNIVERSAL.isdisjoint(values) for values in right.values())
    return {None: None} | {
        bundle: "|".join(sorted(values[n] for n in values if keeps_all or n in UNIVERSAL))
        or NO_FEATURES
        for bundle, values in (right | given).items()
    }


def count_features(
    pairs: Counter[tuple[str | None, str | None]],
) -> tuple[Counter[str], Counter[str], Counter[str]]:
    """From pairs of gold and predicted bundles: each feature's right, gold and predicted uses."""
    correct, gold, predicted = Counter[str](), Counter[str](), Counter[str]()
    for bundles, count in pairs.items():
        right, given = map(values_of, bundles)
        for name, item in right.items():
            gold[name] += count
            correct[name] += count * (item == given.get(name))
        for name in given:
            predicted[name] += count
    return correct, gold, predicted
