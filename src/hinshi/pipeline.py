"""From raw text, or a user's own words, to tokens with tags and lemmas."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from hinshi import _native
from hinshi.display import TaggedText
from hinshi.errors import ModelError
from hinshi.parallel import Job, check_threads, run_in_order
from hinshi.tokens import Token

if TYPE_CHECKING:
    from hinshi.model import Model

CHARACTERS_IN_JOB = 1 << 18


class LabeledText(NamedTuple):
    """The words of a text as columns, which cost far less to make than a `Token` for each."""

    bounds: list[int]  # Sentence `n` has the words from `bounds[n]` up to `bounds[n + 1]`.
    starts: list[int]
    ends: list[int]
    labels: list[Any]
    multiwords: list[tuple[int, list[str]]]  # The number of each one's first word, and its forms.


class Pipeline:
    """A model's segmenter and lemmatiser around its engine. Safe to share between threads."""

    def __init__(self, model: Model, engine: _native.Engine) -> None:
        self.native = _native.Pipeline(model.tensors, engine)
        self.has_lemmas, self.can_segment = self.native.has_lemmas, self.native.can_segment
        self._tokens = _native.TokenMaker(self.native, Token, TaggedText)

    def tag_text(self, text: str, sentence_per_line: bool = False) -> TaggedText:
        """The sentences of a text, each a list of tokens."""
        self._check(text)
        return self._tokens.tag_texts([text], bool(sentence_per_line))[0]

    def tag_texts(
        self, texts: Iterable[str], threads: int = 1, sentence_per_line: bool = False
    ) -> list[TaggedText]:
        """What `tag_text` gives, for each text. Other Python threads run meanwhile."""
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            raise TypeError(
                f"expected a list of texts, not {type(texts).__name__}; tag_text() takes one text"
            )
        check_threads(threads)
        self.require_segmenter()
        results: list[TaggedText] = []
        # One thread takes one job, since the garbage collector walks the results of earlier jobs.
        size = CHARACTERS_IN_JOB if threads > 1 else sys.maxsize
        run_in_order(self._jobs(texts, size, bool(sentence_per_line)), results.extend, threads)
        return results

    def _jobs(
        self, texts: Iterable[str], job_size: int, sentence_per_line: bool
    ) -> Iterator[Job[list[TaggedText]]]:
        group, size = [], 0
        for index, text in enumerate(texts):
            if not isinstance(text, str):
                raise TypeError(f"the text at index {index} is {type(text).__name__}, not str")
            group.append(text)
            size += len(text) + 1
            if size >= job_size:
                yield partial(self._tokens.tag_texts, group, sentence_per_line), size
                group, size = [], 0
        yield partial(self._tokens.tag_texts, group, sentence_per_line), size

    def tag_words(self, words: Iterable[str]) -> list[Token]:
        """A token for each word of one sentence. Offsets are into `" ".join(words)`."""
        return self._tokens.tag_words(words)

    def label_words(
        self, sentences: list[list[str]], labels: tuple[Any, ...]
    ) -> tuple[list[Any], list[str]]:
        """The words' labels, and any lemmas. `labels` has one for each of the model's analyses."""
        return self._tokens.label_words(sentences, labels)

    def label_text(
        self, text: str, labels: tuple[Any, ...] = (), finest: str = "feats"
    ) -> LabeledText:
        """Without `labels` it only cuts the text. They may depend on no tag set after `finest`."""
        self._check(text)
        return LabeledText(*self._tokens.label_text(text, labels, _native.Column[finest]))

    def tag_block(self, converter: _native.Converter, block: bytes) -> list[list[Token]]:
        """The sentences in a block of the converter's input. Offsets are into the block's text."""
        return self._tokens.tag_block(converter, block)

    def _check(self, text: str) -> None:
        if not isinstance(text, str):
            raise TypeError(
                f"expected one text as a str, not {type(text).__name__}; decode bytes first, "
                "give many texts to tag_texts(), or a list of words to tag()"
            )
        self.require_segmenter()

    def require_segmenter(self) -> None:
        """Raises `ModelError` unless the model can cut raw text into words."""
        if not self.can_segment:
            raise ModelError(
                "this model cannot cut raw text into words, as it was trained without that; "
                "give it tokens, with tag() or `hinshi tag --from tokens`"
            )
