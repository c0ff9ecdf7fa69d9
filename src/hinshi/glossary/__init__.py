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
        return f"{meaning}: {', '.join(f'{value} ({name})' for value, name in values.items())}"
    features = tag.split("|")
    if (meanings := list(map(_explain_feature, features))) != features:
        return "; ".join(meanings)
    raise HinshiError(
        f"{tag!r} is no universal tag or feature, and no Penn Treebank or STTS tag; "
        "for another tag set, see its treebank's documentation"
    )


def _explain_feature(feature: str) -> str:
    """One that only some treebank has is left as it is."""
    name, _, values = feature.partition("=")
    meaning, names = FEATURES.get(name, ("", {}))
    meanings = [names.get(value, "") for value in values.split(",")]
    return f"{meaning}: {' or '.join(meanings)}" if all(meanings) else feature
