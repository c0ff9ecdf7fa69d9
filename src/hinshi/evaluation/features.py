"""Comparing morphological features, as whole bundles and one by one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

NO_FEATURES = "_"
# The CoNLL 2018 shared task's UFeats counts only these, and published figures follow it.
UNIVERSAL_FEATURES = {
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


def _items_by_name(bundle: str | None) -> dict[str, str]:
    """Turn "Case=Nom|Poss=Yes" into {"Case": "Case=Nom", "Poss": "Poss=Yes"}."""
    if not bundle or bundle == NO_FEATURES:
        return {}
    return {item.partition("=")[0]: item for item in bundle.split("|")}


def comparable_bundles(
    gold: Iterable[str | None], predicted: Iterable[str | None]
) -> dict[str | None, str | None]:
    """Map each bundle to its universal features, in sorted order.

    If the gold has no universal feature, every bundle would count as right, so all are kept.
    """
    gold_items = {bundle: _items_by_name(bundle) for bundle in set(gold) if bundle}
    predicted_items = {bundle: _items_by_name(bundle) for bundle in set(predicted) if bundle}
    keeps_all = all(UNIVERSAL_FEATURES.isdisjoint(items) for items in gold_items.values())
    comparable: dict[str | None, str | None] = {None: None}
    for bundle, items in (gold_items | predicted_items).items():
        kept = [item for name, item in items.items() if keeps_all or name in UNIVERSAL_FEATURES]
        comparable[bundle] = "|".join(sorted(kept)) or NO_FEATURES
    return comparable


def count_features(
    pairs: Counter[tuple[str | None, str | None]],
) -> tuple[Counter[str], Counter[str], Counter[str]]:
    """Return each feature's correct, gold and predicted count, given (gold, predicted) bundles."""
    correct: Counter[str] = Counter()
    gold: Counter[str] = Counter()
    predicted: Counter[str] = Counter()
    for (gold_bundle, predicted_bundle), count in pairs.items():
        predicted_items = _items_by_name(predicted_bundle)
        for name, item in _items_by_name(gold_bundle).items():
            gold[name] += count
            if item == predicted_items.get(name):
                correct[name] += count
        for name in predicted_items:
            predicted[name] += count
    return correct, gold, predicted
