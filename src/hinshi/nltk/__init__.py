"""Replacements for NLTK's tokenizers, tagger and lemmatizer.

They have NLTK's signatures and conventions, but need neither NLTK nor its data.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from hinshi.nltk.conventions import TaggedSentence
from hinshi.nltk.lemmas import lemma_of
from hinshi.nltk.models import english_tagger, pos_tagger, tagger_for
from hinshi.nltk.models import use as use
from hinshi.nltk.tokenizer import split_sentences, tokenize_sentences

if TYPE_CHECKING:
    from hinshi.nltk.tagger import HinshiTagger as HinshiTagger


def sent_tokenize(text: str, language: str = "english") -> list[str]:
    """Split a text into sentences, and return them as they are written.

    `language` is a language's name or code. Its model must be installed.
    """
    return split_sentences(text, tagger_for(language))


def word_tokenize(text: str, language: str = "english", preserve_line: bool = False) -> list[str]:
    """Split a text into tokens, by NLTK's rules.

    Args:
        text: The text.
        language: A language's name or code. Its model finds the sentence boundaries.
        preserve_line: Treat the whole text as one sentence.
    """
    sentences = tokenize_sentences(text, tagger_for(language), as_one_sentence=preserve_line)
    return [word for sentence in sentences for word in sentence]


def pos_tag(tokens: Iterable[str], tagset: str | None = None, lang: str = "eng") -> TaggedSentence:
    """Return `(token, tag)` for each token of one sentence.

    Args:
        tokens: The sentence's tokens.
        tagset: "universal" gives NLTK's 12 coarse tags. By default, English gets Penn Treebank
            tags, and other languages get UPOS.
        lang: A language's code or name. Its model must be installed.
    """
    return pos_tagger(lang).tag(tokens, tagset)


def pos_tag_sents(
    sentences: Iterable[Iterable[str]], tagset: str | None = None, lang: str = "eng"
) -> list[TaggedSentence]:
    """Return the result of `pos_tag` for each sentence. This is faster than a call for each."""
    return pos_tagger(lang).tag_sents(sentences, tagset)


class WordNetLemmatizer:
    """A replacement for NLTK's class. It uses hinshi's lemmatizer, and not WordNet."""

    def lemmatize(self, word: str, pos: str = "n") -> str:
        """Return the lemma of a single word. A word with capitals is returned unchanged.

        `pos` is "n" for a noun, "v" for a verb, "a" or "s" for an adjective, or "r" for an adverb.
        """
        return lemma_of(word, pos, english_tagger().tagger)


def __getattr__(name: str) -> Any:
    """Import `HinshiTagger` on first use, because it is the only name that needs NLTK."""
    if name != "HinshiTagger":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from hinshi.nltk.tagger import HinshiTagger

    return HinshiTagger
