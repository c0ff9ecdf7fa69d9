"""NLTK's tokenisers, tagger and lemmatiser, with its signatures and conventions.

They need neither NLTK nor its data.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from hinshi.nltk.conventions import TaggedSentence
from hinshi.nltk.lemmas import lemma_of
from hinshi.nltk.models import english, pos_tagger, tagger_for
from hinshi.nltk.models import use as use
from hinshi.nltk.tokenizer import sentences_of, words_of

if TYPE_CHECKING:
    from hinshi.nltk.tagger import HinshiTagger as HinshiTagger


def sent_tokenize(text: str, language: str = "english") -> list[str]:
    """The text's sentences, as they are written."""
    return sentences_of(text, tagger_for(language))


def word_tokenize(text: str, language: str = "english", preserve_line: bool = False) -> list[str]:
    """The text's tokens. `preserve_line` takes the whole text for one sentence."""
    sentences = words_of(text, tagger_for(language), preserve_line)
    return [word for sentence in sentences for word in sentence]


def pos_tag(tokens: Iterable[str], tagset: str | None = None, lang: str = "eng") -> TaggedSentence:
    """(token, tag) for each token: Penn Treebank tags, or the 12 of `tagset="universal"`.

    Another language has UPOS tags in place of the Penn Treebank's.
    """
    return pos_tagger(lang).tag(tokens, tagset)


def pos_tag_sents(
    sentences: Iterable[Iterable[str]], tagset: str | None = None, lang: str = "eng"
) -> list[TaggedSentence]:
    """`pos_tag` for each of the sentences, and faster than a call for each."""
    return pos_tagger(lang).tag_sents(sentences, tagset)


class WordNetLemmatizer:
    """Lemmas of single words, from hinshi's lemmatiser."""

    def lemmatize(self, word: str, pos: str = "n") -> str:
        """The word's lemma as a noun ("n"), verb ("v"), adjective ("a", "s") or adverb ("r")."""
        return lemma_of(word, pos, english().tagger)


def __getattr__(name: str) -> Any:
    if name != "HinshiTagger":  # which alone needs NLTK
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from hinshi.nltk.tagger import HinshiTagger

    return HinshiTagger
