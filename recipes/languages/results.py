"""A finished model's scores, and whether they are good enough to ship it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import hinshi
from hinshi.evaluation import Score, evaluate

Results = dict[str, Any]


def _f1(score: Score | None) -> float | None:
    return None if score is None or score.f1 is None else round(score.f1, 2)


def measure(model: Path, published: Path, corrected: Path) -> Results:
    """The two files are one test set, with its own lemmas and with those that training used."""
    tagger = hinshi.load(model)
    gold_tokens = evaluate(tagger, published)
    raw = evaluate(tagger, published, raw=True)
    fast = evaluate(hinshi.load(model, effort="fast"), published)
    return {
        "bytes": model.stat().st_size,
        **{name: _f1(scores.words) for name, scores in gold_tokens.tagsets.items()},
        "fast_upos": _f1(fast.tagsets["upos"].words),
        "lemmas": _f1(gold_tokens.lemmas),
        "corrected_lemmas": _f1(evaluate(tagger, corrected).lemmas),
        "raw_words": _f1(raw.words),
        "raw_sentences": _f1(raw.sentences),
        "raw_upos": _f1(raw.tagsets["upos"].words),
    }


def shortfalls(results: Results, settings: dict[str, Any]) -> list[str]:
    missed = [
        f"{name} is {results[name]}, below its floor of {floor}"
        for name, floor in settings["floors"].items()
        if results[name] < floor
    ]
    if results["bytes"] > settings["max_bytes"]:
        missed.append(f"it has {results['bytes']:,} bytes, over {settings['max_bytes']:,}")
    if wrong := results.get("wrong_lemmas"):
        missed.append(f"{len(wrong)} of its treebanks' usual lemmas are wrong, such as {wrong[0]}")
    return missed
