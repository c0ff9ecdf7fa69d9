"""A tagger for the parts of NLTK and TextBlob that take one."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Literal, cast

from nltk.tag.api import TaggerI  # type: ignore[import-untyped]

from hinshi.errors import HinshiError
from hinshi.nltk.conventions import PennTagger, TaggedSentence, has_penn_tags
from hinshi.nltk.models import english
from hinshi.nltk.tokenizer import words_of
from hinshi.tagger_cache import TaggerOrName, as_tagger
from hinshi.tokens import TAGSETS, Tagset


class HinshiTagger(TaggerI):  # type: ignore[misc]
    """NLTK's `TaggerI` over a tagger, a model's name or a file. The default is that of `pos_tag`.

    A model with Penn Treebank tags follows `pos_tag`, and takes `tagset="universal"`. Any other,
    and any with `tagset="upos"`, `"xpos"` or `"feats"`, gives its own tags.
    """

    def __init__(
        self, tagger: TaggerOrName = None, tagset: Tagset | Literal["universal"] | None = None
    ) -> None:
        self._tagger = english().tagger if tagger is None else as_tagger(tagger)
        self._tagset = tagset
        is_penn = has_penn_tags(self._tagger)
        choices: tuple[str | None, ...] = (None, *self._tagger.tagsets)
        if is_penn:
            choices += ("universal",)
        if tagset not in choices:
            raise HinshiError(f"tagset must be one of {choices} for this model, not {tagset!r}")
        self._penn = PennTagger(self._tagger) if is_penn and tagset not in TAGSETS else None

    def tag(self, tokens: Iterable[str]) -> TaggedSentence:
        """(token, tag) for each token of one sentence, or of the blob that TextBlob passes."""
        text = getattr(tokens, "raw", None)
        if isinstance(text, str):
            return [pair for words in self._sentences(text) for pair in self.tag(words)]
        if self._penn:
            return self._penn.tag(tokens, self._tagset)
        words = tokens if isinstance(tokens, str) else list(tokens)  # The tagger rejects a string.
        tags = self._tagger.tag(words, cast(Tagset | None, self._tagset))
        return list(zip(words, tags, strict=True))

    def tag_sents(self, sentences: Iterable[Iterable[str]]) -> list[TaggedSentence]:
        if self._penn:
            return self._penn.tag_sents(sentences, self._tagset)
        return list(map(self.tag, sentences))

    def _sentences(self, text: str) -> Iterable[list[str]]:
        if self._penn:
            return words_of(text, self._tagger)
        return ([token.form for token in sentence] for sentence in self._tagger.tag_text(text))


with suppress(ImportError):  # TextBlob takes only instances of its own abstract class.
    from textblob.base import BaseTagger

    BaseTagger.register(HinshiTagger)
