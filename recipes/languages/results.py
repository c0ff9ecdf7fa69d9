"""Score a finished model, and check that it is good enough to ship."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import hinshi
from hinshi.evaluation import Score, evaluate

Results = dict[str, Any]  # the content of a package's results.json


def measure(model: Path, published_test_set: Path, corrected_test_set: Path) -> Results:
    """Score a model. The second test set is the first with the recipe's lemma corrections."""
    tagger = hinshi.load(model)
    from_tokens = evaluate(tagger, published_test_set)
    from_text = evaluate(tagger, published_test_set, raw=True)
    fast = evaluate(hinshi.load(model, effort="fast"), published_test_set)
    corrected = evaluate(tagger, corrected_test_set)
    return {
        "bytes": model.stat().st_size,
        **{name: _f1(scores.words) for name, scores in from_tokens.tagsets.items()},
        "fast_upos": _f1(fast.tagsets["upos"].words),
        "lemmas": _f1(from_tokens.lemmas),
        "corrected_lemmas": _f1(corrected.lemmas),
        "raw_words": _f1(from_text.words),
        "raw_sentences": _f1(from_text.sentences),
        "raw_upos": _f1(from_text.tagsets["upos"].words),
    }


def reasons_not_to_ship(results: Results, settings: dict[str, Any]) -> list[str]:
    reasons = []
    for name, floor in settings["floors"].items():
        if results[name] < floor:
            reasons.append(f"{name} is {results[name]}, below its floor of {floor}")
    if results["bytes"] > settings["max_bytes"]:
        reasons.append(f"it has {results['bytes']:,} bytes, over {settings['max_bytes']:,}")
    if wrong := results.get("wrong_lemmas"):
        reasons.append(f"{len(wrong)} of its treebanks' usual lemmas are wrong, such as {wrong[0]}")
    return reasons


def _f1(score: Score | None) -> float | None:
    if score is None or score.f1 is None:
        return None
    return round(score.f1, 2)
