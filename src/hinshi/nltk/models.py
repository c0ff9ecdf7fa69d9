"""Choosing the tagger for NLTK's functions, which have no argument for it."""

from __future__ import annotations

from hinshi.errors import ModelError
from hinshi.model.languages import code_of
from hinshi.nltk.conventions import PennTagger, UposTagger, has_penn_tags
from hinshi.tagger import Tagger
from hinshi.tagger_cache import TaggerOrName, as_tagger

_english: PennTagger | None = None


def use(tagger: TaggerOrName) -> None:
    """Chooses the English tagger behind `hinshi.nltk`, and so its effort and lexicon.

    None goes back to the bundled one.
    """
    global _english
    tagger = as_tagger(tagger)
    if not has_penn_tags(tagger):
        raise ModelError("NLTK's functions need Penn Treebank tags; HinshiTagger takes any model")
    _english = PennTagger(tagger)


def english() -> PennTagger:
    global _english
    if _english is None:
        _english = PennTagger(as_tagger(None))
    return _english


def tagger_for(language: str) -> Tagger:
    """NLTK's names for languages, such as "german", are names of ready-made models too."""
    is_english = isinstance(language, str) and code_of(language) == "en"
    return english().tagger if is_english else as_tagger(language)


def pos_tagger(lang: str) -> PennTagger | UposTagger:
    code = code_of(lang)
    if code is None:
        raise NotImplementedError(
            f"pos_tag has no model for {lang!r}; for one of your own, use hinshi.nltk.HinshiTagger"
        )
    return english() if code == "en" else UposTagger(as_tagger(code))
