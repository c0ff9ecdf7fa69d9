"""NLTK's tagging functions, with its signatures and its tags. They need neither NLTK nor data."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

from hinshi.nltk.conventions import PennTagger, TaggedSentence
from hinshi.tagger import load

if TYPE_CHECKING:
    from hinshi.nltk.tagger import HinshiTagger as HinshiTagger


def pos_tag(tokens: Iterable[str], tagset: str | None = None, lang: str = "eng") -> TaggedSentence:
    """(token, tag) for each token: Penn Treebank tags, or the 12 of `tagset="universal"`."""
    return _tagger(lang).tag(tokens, tagset)


def pos_tag_sents(
    sentences: Iterable[Iterable[str]], tagset: str | None = None, lang: str = "eng"
) -> list[TaggedSentence]:
    """`pos_tag` for each of the sentences, and faster than a call for each."""
    return _tagger(lang).tag_sents(sentences, tagset)


@cache
def _tagger(lang: str) -> PennTagger:
    if lang != "eng":
        raise NotImplementedError(
            f"pos_tag has a model for lang='eng' only, not for {lang!r}; "
            "give a model of your own to hinshi.nltk.HinshiTagger"
        )
    return PennTagger(load())


def __getattr__(name: str) -> Any:
    if name != "HinshiTagger":  # which alone needs NLTK
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from hinshi.nltk.tagger import HinshiTagger

    return HinshiTagger
