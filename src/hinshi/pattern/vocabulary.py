"""Which tags a pattern may name. One that can never match is a mistake, not an empty result."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from hinshi.feats import parse_feats
from hinshi.glossary import FEATURES, UPOS, XPOS
from hinshi.pattern.comparisons import BARE_TAG, Comparison
from hinshi.tagger import Tagger

# The values of "upos", "xpos" and each feature. A field of `Token` that is always None is no key.
Vocabulary = dict[str, set[str]]

STANDARD: Vocabulary = {
    **{field: set() for field in ("form", "lemma", "feats")},
    **{name: set(values) for name, (_, values) in FEATURES.items()},
    "upos": set(UPOS),
    "xpos": set(XPOS),
}
COLUMN_NAMES = {"upos": "UPOS tags", "xpos": "XPOS tags", "lemma": "lemmas", "feats": "features"}


def vocabulary_of(tagger: Tagger) -> Vocabulary:
    columns = {"form", *tagger.tagsets}
    if tagger.pipeline.has_lemmas:
        columns.add("lemma")
    return with_analyses({}, tagger.analyses, columns)


def with_analyses(
    base: Vocabulary, analyses: Iterable[Sequence[str | None]], columns: Iterable[str]
) -> Vocabulary:
    """`base` with the values of some (UPOS, XPOS, features), for tokens that have `columns`."""
    values = defaultdict(set, {name: set(known) for name, known in base.items()})
    for upos, xpos, feats in analyses:
        found = {"upos": [upos or "_"], "xpos": [xpos or "_"], "feats": [feats or "_"]}
        for name, own in (found | parse_feats(feats or "_")).items():
            values[name].update(own)
    features = [name for name in values if name[:1].isupper()]
    return {name: values[name] - {"_"} for name in (*columns, *features)}


def fault_of(comparison: Comparison, vocabulary: Vocabulary, owner: str) -> tuple[int, str] | None:
    """The place and the description of what is wrong, if anything is."""
    attribute, value, fields = comparison.attribute, comparison.value, comparison.fields
    attribute_place, value_place = comparison.places
    missing = [field for field in fields if field not in vocabulary]
    if len(missing) == len(fields):
        advice = "; for the universal ones, write upos" if attribute == "pos" else ""
        return attribute_place, f"{owner} has no {COLUMN_NAMES[missing[0]]}{advice}"
    if comparison.is_feature and attribute not in vocabulary:
        features = [name for name in vocabulary if name[:1].isupper()]
        return attribute_place, f"unknown feature {attribute!r}; {_advice(attribute, features)}"
    if attribute == "feats" and vocabulary["feats"]:
        if any(map(comparison.accepts, {"_", *vocabulary["feats"]})):
            return None
        return value_place, 'no word has such features; write them as in feats="Tense=Past"'
    if not comparison.is_feature and fields[0] not in ("upos", "xpos"):
        return None
    names = [attribute] if comparison.is_feature else fields
    known = {tag for name in names for tag in vocabulary.get(name, ())}
    meant = fields[0] if attribute == "pos" else attribute
    # Each of a plain list of alternatives must exist.
    for part in [value] if re.search(r"[\\(\[]", value) else value.split("|"):
        if not any(map(Comparison(meant, part, comparison.flags, (0, 0)).accepts, known)):
            kind = f"value of {attribute}" if comparison.is_feature else "tag"
            advice = _advice(part, known)
            if other := next((f for f in ("upos", "xpos") if part in STANDARD[f]), None):
                if other in missing:
                    advice = f"{owner} has no {COLUMN_NAMES[other]}"
                elif other not in fields and not comparison.is_feature:
                    advice = f'write {other}="{part}"'
            elif attribute == "pos" and fields == ("xpos",):
                advice += "; pos is the XPOS here, so for universal tags write upos"
            elif attribute == BARE_TAG and ("=" in part or part.endswith(".")):
                advice = 'write features and expressions as in [Tense="Past" & xpos="VB.*"]'
            elif any(tag.startswith(f"{part}-") for tag in vocabulary.get("xpos", ())):
                advice = f'write [xpos="{part}-.*"] for all the tags that start so'
            elif vocabulary is STANDARD:
                advice += " (for another model's tags, use Pattern(text, tagger))"
            return value_place, f"unknown {kind} {part!r}; {advice}"
        value_place += len(part) + 1
    return None


def _advice(word: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    by_capitals = {name.upper(): name for name in sorted(known)}
    if close := get_close_matches(word.upper(), by_capitals, 1):
        return f"did you mean {by_capitals[close[0]]}?"
    return f"there are: {' '.join(list(by_capitals.values())[:100])}"
