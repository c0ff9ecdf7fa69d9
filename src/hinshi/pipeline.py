"""From raw text, or a user's own words, to tokens with tags and lemmas."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from hinshi import _native
from hinshi.errors import ModelError
from hinshi.tokens import Token

if TYPE_CHECKING:
    from hinshi.model import Model


class Pipeline:
    """A model's segmenter and lemmatiser around its engine. Safe to share between threads."""

    def __init__(self, model: Model, engine: _native.Engine) -> None:
        self.native = _native.Pipeline(model.tensors, engine)
        self._tokens = _native.TokenMaker(self.native, Token)

    def tag_text(self, text: str, sentence_per_line: bool = False) -> list[list[Token]]:
        """The sentences of a text, each a list of tokens."""
        if not isinstance(text, str):
            raise TypeError(
                f"expected one text as a str, not {type(text).__name__}; decode bytes first, "
                "call tag_text() once for each of many texts, or give a list of words to tag()"
            )
        self.require_segmenter()
        return self._tokens.tag_text(text, bool(sentence_per_line))

    def tag_words(self, words: Iterable[str]) -> list[Token]:
        """A token for each word of one sentence. Offsets are into `" ".join(words)`."""
        return self._tokens.tag_words(words)

    def require_segmenter(self) -> None:
        """Raises `ModelError` unless the model can cut raw text into words."""
        if not self.native.can_segment:
            raise ModelError(
                "this model cannot cut raw text into words, as its language is written without "
                "spaces; give it tokens, with tag() or `hinshi tag --from tokens`"
            )
