"""Choosing the tagger for NLTK's functions, which have no argument for it."""

from __future__ import annotations

from hinshi.errors import ModelError
from hinshi.model.languages import language_code
from hinshi.nltk.conventions import PennTagger, UposTagger, has_penn_tags
from hinshi.tagger import Tagger
from hinshi.tagger_cache import TaggerOrName, as_tagger

_english: PennTagger | None = None


def use(tagger: TaggerOrName) -> None:
    """Choose the English tagger for the functions of `hinshi.nltk`.

    Args:
        tagger: A tagger, or a model's name or path. It must have Penn Treebank tags. None restores
            the default.
    """
    global _english
    tagger = as_tagger(tagger)
    if not has_penn_tags(tagger):
        raise ModelError("NLTK's functions need Penn Treebank tags; HinshiTagger takes any model")
    _english = PennTagger(tagger)


def english_tagger() -> PennTagger:
    """Return the tagger that `use` has chosen, or else the bundled one."""
    global _english
    if _english is None:
        _english = PennTagger(as_tagger(None))
    return _english


def tagger_for(language: str) -> Tagger:
    """Return the tagger for a language. NLTK's names, such as "german", are also model names."""
    if isinstance(language, str) and language_code(language) == "en":
        return english_tagger().tagger
    return as_tagger(language)


def pos_tagger(lang: str) -> PennTagger | UposTagger:
    """Return the tagger behind `pos_tag`. As in NLTK, an unknown language is not implemented."""
    code = language_code(lang)
    if code is None:
        raise NotImplementedError(
            f"pos_tag has no model for {lang!r}; for one of your own, use hinshi.nltk.HinshiTagger"
        )
    return english_tagger() if code == "en" else UposTagger(as_tagger(code))
