"""A tagger object, for the classes of NLTK and TextBlob that take one."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Literal, cast

from nltk.tag.api import TaggerI  # type: ignore[import-untyped]

from hinshi.errors import HinshiError
from hinshi.nltk.conventions import PennTagger, TaggedSentence, has_penn_tags
from hinshi.nltk.models import english_tagger
from hinshi.nltk.tokenizer import tokenize_sentences
from hinshi.tagger_cache import TaggerOrName, as_tagger
from hinshi.tokens import TAGSETS, Tagset


class HinshiTagger(TaggerI):  # type: ignore[misc]
    """An implementation of NLTK's `TaggerI`. TextBlob accepts it too.

    Args:
        tagger: A tagger, or a model's name or path. The default is the tagger that `pos_tag` uses.
        tagset: "upos", "xpos" or "feats" gives the model's own tags. By default, a model with Penn
            Treebank tags gives those of `pos_tag`, and it also accepts "universal".
    """

    def __init__(
        self, tagger: TaggerOrName = None, tagset: Tagset | Literal["universal"] | None = None
    ) -> None:
        self._tagger = english_tagger().tagger if tagger is None else as_tagger(tagger)
        self._tagset = tagset
        self._penn_tagger = None
        choices: tuple[str | None, ...] = (None, *self._tagger.tagsets)
        if has_penn_tags(self._tagger):
            choices += ("universal",)
            if tagset not in TAGSETS:
                self._penn_tagger = PennTagger(self._tagger)
        if tagset not in choices:
            raise HinshiError(f"tagset must be one of {choices} for this model, not {tagset!r}")

    def tag(self, tokens: Iterable[str]) -> TaggedSentence:
        """Return `(token, tag)` for each token of one sentence, or of a TextBlob object."""
        blob_text = getattr(tokens, "raw", None)
        if isinstance(blob_text, str):
            return [pair for words in self._tokenize(blob_text) for pair in self.tag(words)]
        if self._penn_tagger:
            return self._penn_tagger.tag(tokens, self._tagset)
        # A string is passed on as it is, so that the tagger rejects it.
        words = tokens if isinstance(tokens, str) else list(tokens)
        tags = self._tagger.tag(words, cast(Tagset | None, self._tagset))
        return list(zip(words, tags, strict=True))

    def tag_sents(self, sentences: Iterable[Iterable[str]]) -> list[TaggedSentence]:
        """Return the result of `tag` for each sentence."""
        if self._penn_tagger:
            return self._penn_tagger.tag_sents(sentences, self._tagset)
        return [self.tag(sentence) for sentence in sentences]

    def _tokenize(self, text: str) -> Iterable[list[str]]:
        if self._penn_tagger:
            return tokenize_sentences(text, self._tagger)
        return ([token.form for token in sentence] for sentence in self._tagger.tag_text(text))


with suppress(ImportError):  # TextBlob accepts only instances of its own abstract class.
    from textblob.base import BaseTagger

    BaseTagger.register(HinshiTagger)
