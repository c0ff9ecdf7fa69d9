"""Parsing and formatting the FEATS column of CoNLL-U, such as "Case=Acc,Nom|Number=Sing"."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

# Maps each feature's name to its values.
Features = dict[str, frozenset[str]]

MAX_CACHED_BUNDLES = 1 << 14  # A corpus repeats a few thousand.


@lru_cache(maxsize=MAX_CACHED_BUNDLES)
def parse_feats(feats: str) -> Features:
    """Return the features of a bundle. The result is cached, so callers must not change it."""
    features = {}
    for feature in feats.split("|"):
        name, _, values = feature.partition("=")
        if values:
            features[name] = frozenset(values.split(","))
    return features


def format_feats(features: Mapping[str, Iterable[str]]) -> str:
    """Return the bundle for these features, in CoNLL-U's order, or "_" if there are none."""
    items = []
    for name in sorted(features, key=str.lower):
        values = ",".join(sorted(features[name]))
        items.append(f"{name}={values}")
    return "|".join(items) or "_"
