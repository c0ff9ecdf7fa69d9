"""Checking the tags that a pattern names. A tag that can never match is reported as an error."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hinshi.feats import parse_feats
from hinshi.glossary import FEATURES, UPOS, XPOS
from hinshi.pattern.comparisons import BARE_TAG, TAG_FIELDS, Comparison
from hinshi.tagger import Tagger

# Maps each field that the tokens have, and each feature, to its possible values. The set is empty
# where any value is possible, as for "form".
Vocabulary = dict[str, set[str]]

STANDARD: Vocabulary = {
    "form": set(),
    "lemma": set(),
    "feats": set(),
    "upos": set(UPOS),
    "xpos": set(XPOS),
    **{name: set(feature.values) for name, feature in FEATURES.items()},
}
COLUMN_NAMES = {
    "upos": "UPOS tags",
    "xpos": "XPOS tags",
    "lemma": "lemmas",
    "feats": "features",
}
MAX_LISTED_NAMES = 100


class Problem(NamedTuple):
    """Why a comparison can never match, and where in the pattern."""

    position: int
    reason: str


def vocabulary_of(tagger: Tagger) -> Vocabulary:
    """Return the fields and values that the tagger's tokens can have."""
    fields = {"form", *tagger.tagsets}
    if tagger.pipeline.has_lemmas:
        fields.add("lemma")
    return with_analyses({}, tagger.analyses, fields)


def with_analyses(
    base: Vocabulary, analyses: Iterable[Sequence[str | None]], fields: Iterable[str]
) -> Vocabulary:
    """Return `base` with the values of these (UPOS, XPOS, features), for tokens with `fields`."""
    values: Vocabulary = defaultdict(set)
    for name, known in base.items():
        values[name].update(known)
    for upos, xpos, feats in analyses:
        values["upos"].add(upos or "_")
        values["xpos"].add(xpos or "_")
        values["feats"].add(feats or "_")
        for name, feature_values in parse_feats(feats or "_").items():
            values[name].update(feature_values)
    return {name: values[name] - {"_"} for name in (*fields, *_feature_names(values))}


def find_problem(comparison: Comparison, vocabulary: Vocabulary, owner: str) -> Problem | None:
    """Return the reason why no word of the vocabulary can pass the comparison, if there is one."""
    attribute = comparison.attribute
    if not any(field in vocabulary for field in comparison.fields):
        reason = _lacks(owner, comparison.fields[0])
        if attribute == "pos":
            reason += "; for the universal ones, write upos"
        return Problem(comparison.attribute_position, reason)
    if comparison.is_feature and attribute not in vocabulary:
        advice = _suggestion(attribute, _feature_names(vocabulary))
        return Problem(comparison.attribute_position, f"unknown feature {attribute!r}; {advice}")
    if comparison.is_feature or comparison.reads_tags:
        return _find_unknown_value(comparison, vocabulary, owner)
    if attribute == "feats" and vocabulary["feats"]:
        bundles = {"_", *vocabulary["feats"]}
        if not any(map(comparison.accepts, bundles)):
            reason = 'no word has such features; write them as in feats="Tense=Past"'
            return Problem(comparison.value_position, reason)
    return None


def _find_unknown_value(
    comparison: Comparison, vocabulary: Vocabulary, owner: str
) -> Problem | None:
    """Check a tag, or a feature's value. In a list such as "NOUN|VERB", each item must exist."""
    attribute = comparison.attribute
    names = [attribute] if comparison.is_feature else comparison.fields
    known = {value for name in names for value in vocabulary.get(name, ())}
    if attribute == "pos":  # One item must be looked up in the same tag set as the whole list.
        attribute = comparison.fields[0]
    is_plain_list = re.search(r"[\\(\[]", comparison.value) is None
    items = comparison.value.split("|") if is_plain_list else [comparison.value]
    position = comparison.value_position
    for item in items:
        item_comparison = Comparison(attribute, item, comparison.flags)
        if not any(map(item_comparison.accepts, known)):
            kind = f"value of {attribute}" if comparison.is_feature else "tag"
            advice = _advice(item, known, comparison, vocabulary, owner)
            return Problem(position, f"unknown {kind} {item!r}; {advice}")
        position += len(item) + len("|")
    return None


def _advice(
    value: str, known: set[str], comparison: Comparison, vocabulary: Vocabulary, owner: str
) -> str:
    """Return what to write in place of an unknown value."""
    suggestion = _suggestion(value, known)
    for tagset in TAG_FIELDS:
        if value not in STANDARD[tagset]:
            continue
        if tagset in comparison.fields and tagset not in vocabulary:
            return _lacks(owner, tagset)
        if tagset not in comparison.fields and not comparison.is_feature:
            return f'write {tagset}="{value}"'
        return suggestion
    if comparison.attribute == "pos" and comparison.fields == ("xpos",):
        return f"{suggestion}; pos is the XPOS here, so for universal tags write upos"
    if comparison.attribute == BARE_TAG and ("=" in value or value.endswith(".")):
        return 'write features and expressions as in [Tense="Past" & xpos="VB.*"]'
    if any(tag.startswith(f"{value}-") for tag in vocabulary.get("xpos", ())):
        return f'write [xpos="{value}-.*"] for all the tags that start with it'
    if vocabulary is STANDARD:
        return f"{suggestion} (for another model's tags, use Pattern(text, tagger))"
    return suggestion


def _suggestion(name: str, known: Iterable[str]) -> str:
    """Suggest the known name that is most like `name`, or else list the known ones."""
    from difflib import get_close_matches

    by_upper_case = {known_name.upper(): known_name for known_name in sorted(known)}
    close = get_close_matches(name.upper(), by_upper_case, n=1)
    if close:
        return f"did you mean {by_upper_case[close[0]]}?"
    listed = list(by_upper_case.values())[:MAX_LISTED_NAMES]
    return f"there are: {' '.join(listed)}"


def _lacks(owner: str, field: str) -> str:
    return f"{owner} has no {COLUMN_NAMES[field]}"


def _feature_names(vocabulary: Vocabulary) -> list[str]:
    return [name for name in vocabulary if name[:1].isupper()]
