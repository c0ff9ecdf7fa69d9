"""Morphological features, compared as whole bundles and one by one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

NO_FEATURES = "_"
# The CoNLL 2018 shared task's UFeats counts only these, and published figures follow it.
UNIVERSAL = {
    "PronType",
    "NumType",
    "Poss",
    "Reflex",
    "Foreign",
    "Abbr",
    "Gender",
    "Animacy",
    "Number",
    "Case",
    "Definite",
    "Degree",
    "VerbForm",
    "Mood",
    "Tense",
    "Aspect",
    "Voice",
    "Evident",
    "Polarity",
    "Person",
    "Polite",
}


def values_of(bundle: str | None) -> dict[str, str]:
    """Each feature's item, by name: "Case=Nom|Poss=Yes" has "Case=Nom" under "Case"."""
    if not bundle or bundle == NO_FEATURES:
        return {}
    return {item.partition("=")[0]: item for item in bundle.split("|")}


def comparable_bundles(
    gold: Iterable[str | None], predicted: Iterable[str | None]
) -> dict[str | None, str | None]:
    """For each bundle, its universal features in one order.

    If the gold has none of those, every bundle would be right, so all features are kept.
    """
    gold_values = {bundle: values_of(bundle) for bundle in set(gold) if bundle}
    predicted_values = {bundle: values_of(bundle) for bundle in set(predicted) if bundle}
    keeps_all = all(UNIVERSAL.isdisjoint(values) for values in gold_values.values())
    comparable: dict[str | None, str | None] = {None: None}
    for bundle, values in (gold_values | predicted_values).items():
        items = [item for name, item in values.items() if keeps_all or name in UNIVERSAL]
        comparable[bundle] = "|".join(sorted(items)) or NO_FEATURES
    return comparable


def count_features(
    pairs: Counter[tuple[str | None, str | None]],
) -> tuple[Counter[str], Counter[str], Counter[str]]:
    """Each feature's correct, gold and predicted count, from pairs of bundles."""
    correct: Counter[str] = Counter()
    gold: Counter[str] = Counter()
    predicted: Counter[str] = Counter()
    for (gold_bundle, predicted_bundle), count in pairs.items():
        predicted_values = values_of(predicted_bundle)
        for name, item in values_of(gold_bundle).items():
            gold[name] += count
            if item == predicted_values.get(name):
                correct[name] += count
        for name in predicted_values:
            predicted[name] += count
    return correct, gold, predicted
