"""Reading and writing a word's features in CoNLL-U's notation."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

Features = dict[str, frozenset[str]]


# A corpus repeats a few thousand bundles. Callers share the result, and must not change it.
@lru_cache(maxsize=1 << 14)
def parse_feats(feats: str) -> Features:
    """A feature may have several values, as in "Case=Acc,Nom|Number=Sing"."""
    pairs = (feature.partition("=") for feature in feats.split("|"))
    return {name: frozenset(values.split(",")) for name, _, values in pairs if values}


def format_feats(features: Mapping[str, Iterable[str]]) -> str:
    names = sorted(features, key=str.lower)
    return "|".join(f"{name}={','.join(sorted(features[name]))}" for name in names) or "_"
