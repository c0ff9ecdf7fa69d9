"""What tags and features mean."""

from __future__ import annotations

from hinshi.errors import HinshiError
from hinshi.glossary.features import FEATURES
from hinshi.glossary.tags import STTS, UPOS, XPOS

__all__ = ["FEATURES", "STTS", "UPOS", "XPOS", "explain"]


def explain(tag: str) -> str:
    """Return the meaning of a tag or feature.

    Args:
        tag: A UPOS, Penn Treebank or STTS tag ("VBN"), the name of a feature ("Tense"), or a
            token's `feats` ("Number=Plur|Tense=Past").

    Raises:
        HinshiError: The tag is unknown. If only some of several features are unknown, they are
            returned unchanged instead.
    """
    if not isinstance(tag, str):
        raise TypeError(f"expected a tag such as 'VBN', not {type(tag).__name__}")
    for meanings in (UPOS, XPOS, STTS):
        if tag in meanings:
            return meanings[tag]
    if tag == "_":
        return "no features"
    if tag in FEATURES:
        feature = FEATURES[tag]
        values = ", ".join(f"{value} ({meaning})" for value, meaning in feature.values.items())
        return f"{feature.meaning}: {values}"
    items = tag.split("|")
    explained = [_explain_item(item) for item in items]
    if explained != items:  # At least one is known.
        return "; ".join(explained)
    raise HinshiError(
        f"{tag!r} is not a universal tag or feature, nor a Penn Treebank or STTS tag; "
        "for another tag set, see its treebank's documentation"
    )


def _explain_item(item: str) -> str:
    """Return the meaning of an item such as "Tense=Past", or the item itself if it is unknown."""
    name, _, values = item.partition("=")
    try:
        feature = FEATURES[name]
        meanings = [feature.values[value] for value in values.split(",")]
    except KeyError:
        return item
    return f"{feature.meaning}: {' or '.join(meanings)}"
