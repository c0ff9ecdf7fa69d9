"""What tags and features mean."""

from __future__ import annotations

from hinshi.errors import HinshiError
from hinshi.glossary.features import FEATURES
from hinshi.glossary.tags import STTS, UPOS, XPOS

__all__ = ["FEATURES", "STTS", "UPOS", "XPOS", "explain"]


def explain(tag: str) -> str:
    """What a UPOS, Penn Treebank or STTS tag means, or a feature ("Tense"), or a word's `feats`."""
    if not isinstance(tag, str):
        raise TypeError(f"expected a tag such as 'VBN', not {type(tag).__name__}")
    if meaning := UPOS.get(tag) or XPOS.get(tag) or STTS.get(tag):
        return meaning
    if tag == "_":
        return "no features"
    if tag in FEATURES:
        meaning, values = FEATURES[tag]
        listed = ", ".join(f"{value} ({name})" for value, name in values.items())
        return f"{meaning}: {listed}"
    features = tag.split("|")
    meanings = [_explain_feature(feature) for feature in features]
    if meanings != features:  # At least one is known.
        return "; ".join(meanings)
    raise HinshiError(
        f"{tag!r} is no universal tag or feature, and no Penn Treebank or STTS tag; "
        "for another tag set, see its treebank's documentation"
    )


def _explain_feature(feature: str) -> str:
    """The meaning of a feature such as "Tense=Past". An unknown one is returned unchanged."""
    name, _, values = feature.partition("=")
    try:
        meaning, value_meanings = FEATURES[name]
        meanings = [value_meanings[value] for value in values.split(",")]
    except KeyError:
        return feature
    return f"{meaning}: {' or '.join(meanings)}"
