"""NLTK's tokenisers, tagger and lemmatiser, with its signatures and conventions.

They need neither NLTK nor its data.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from hinshi.errors import ModelError
from hinshi.nltk.conventions import PennTagger, TaggedSentence, has_penn_tags
from hinshi.nltk.lemmas import lemma_of
from hinshi.nltk.tokenizer import words_of
from hinshi.tagger import Tagger, load

if TYPE_CHECKING:
    from hinshi.nltk.tagger import HinshiTagger as HinshiTagger

_in_use: PennTagger | None = None


def use(tagger: Tagger | None) -> None:
    """Chooses the tagger behind this module's functions, and so their effort and lexicon.

    None goes back to the bundled one.
    """
    global _in_use
    if tagger and not has_penn_tags(tagger):
        raise ModelError("NLTK's functions need Penn Treebank tags; HinshiTagger takes any model")
    _in_use = PennTagger(tagger) if tagger else None


def sent_tokenize(text: str, language: str = "english") -> list[str]:
    """The text's sentences, as they are written."""
    sentences = _english(language, "english").tagger.tag_text(text)
    return [text[sentence[0].start : sentence[-1].end] for sentence in sentences]


def word_tokenize(text: str, language: str = "english", preserve_line: bool = False) -> list[str]:
    """The text's tokens. `preserve_line` takes the whole text for one sentence."""
    sentences = words_of(text, _english(language, "english").tagger, preserve_line)
    return [word for sentence in sentences for word in sentence]


def pos_tag(tokens: Iterable[str], tagset: str | None = None, lang: str = "eng") -> TaggedSentence:
    """(token, tag) for each token: Penn Treebank tags, or the 12 of `tagset="universal"`."""
    return _english(lang, "eng").tag(tokens, tagset)


def pos_tag_sents(
    sentences: Iterable[Iterable[str]], tagset: str | None = None, lang: str = "eng"
) -> list[TaggedSentence]:
    """`pos_tag` for each of the sentences, and faster than a call for each."""
    return _english(lang, "eng").tag_sents(sentences, tagset)


class WordNetLemmatizer:
    """Lemmas of single words, from hinshi's lemmatiser."""

    def lemmatize(self, word: str, pos: str = "n") -> str:
        """The word's lemma as a noun ("n"), verb ("v"), adjective ("a", "s") or adverb ("r")."""
        return lemma_of(word, pos, _english().tagger)


def _english(language: str = "", expected: str = "") -> PennTagger:
    global _in_use
    if language != expected:
        raise NotImplementedError(
            f"hinshi.nltk's functions are for {expected!r} only, not for {language!r}; "
            "give a model of your own to hinshi.nltk.HinshiTagger, or call its tag_text()"
        )
    if _in_use is None:
        _in_use = PennTagger(load())
    return _in_use


def __getattr__(name: str) -> Any:
    if name != "HinshiTagger":  # which alone needs NLTK
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from hinshi.nltk.tagger import HinshiTagger

    return HinshiTagger
