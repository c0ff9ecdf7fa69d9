"""Turning raw text, or a list of words, into tokens with tags and lemmas."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from hinshi import _native
from hinshi.display import TaggedText
from hinshi.errors import ModelError
from hinshi.model import Model
from hinshi.parallel import Job, check_threads, run_in_order
from hinshi.tokens import Token

CHARACTERS_PER_JOB = 1 << 18


class LabeledText(NamedTuple):
    """The words of a text as columns, which are much cheaper to make than a `Token` for each."""

    # Sentence `n` has the words from `sentence_bounds[n]` up to `sentence_bounds[n + 1]`.
    sentence_bounds: list[int]
    starts: list[int]  # The words' offsets in the text.
    ends: list[int]
    labels: list[Any]
    # For each multiword token, the index of its first word and the forms of all its words.
    multiwords: list[tuple[int, list[str]]]


class Pipeline:
    """Runs a model's segmenter, engine and lemmatizer in turn. Threads can share it.

    Attributes:
        has_lemmas: Whether tokens get lemmas.
        can_segment: Whether the model can split raw text into sentences and words.
    """

    def __init__(self, model: Model, engine: _native.Engine) -> None:
        self.native = _native.Pipeline(model.tensors, engine)
        self.has_lemmas = self.native.has_lemmas
        self.can_segment = self.native.can_segment
        self._token_maker = _native.TokenMaker(self.native, Token, TaggedText)

    def tag_text(self, text: str, sentence_per_line: bool = False) -> TaggedText:
        """See `Tagger.tag_text`."""
        self._check_text(text)
        return self._token_maker.tag_texts([text], bool(sentence_per_line))[0]

    def tag_texts(
        self, texts: Iterable[str], threads: int = 1, sentence_per_line: bool = False
    ) -> list[TaggedText]:
        """See `Tagger.tag_texts`."""
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            raise TypeError(
                f"expected a list of texts, not {type(texts).__name__}; tag_text() takes one text"
            )
        check_threads(threads)
        self.require_segmenter()
        # A single thread does everything in one job. Between jobs, the garbage collector would
        # spend time on the results so far.
        job_size = CHARACTERS_PER_JOB if threads > 1 else sys.maxsize
        jobs = self._jobs(texts, job_size, bool(sentence_per_line))
        results: list[TaggedText] = []
        run_in_order(jobs, results.extend, threads)
        return results

    def tag_words(self, words: Iterable[str]) -> list[Token]:
        """See `Tagger.tag_words`."""
        return self._token_maker.tag_words(words)

    def tag_block(self, converter: _native.Converter, block: bytes) -> list[list[Token]]:
        """Tag a block of the converter's input. The tokens' offsets refer to the block's text."""
        return self._token_maker.tag_block(converter, block)

    def label_words(
        self, sentences: list[list[str]], labels: tuple[Any, ...]
    ) -> tuple[list[Any], list[str]]:
        """Tag sentences of words, without making tokens.

        Args:
            sentences: A list of words for each sentence.
            labels: Any object for each of `Tagger.analyses`.

        Returns:
            Two flat lists: the label of each word's analysis, and each word's lemma. The second is
            empty if there are no lemmas.
        """
        return self._token_maker.label_words(sentences, labels)

    def label_text(
        self, text: str, labels: tuple[Any, ...] = (), finest_tagset: str = "feats"
    ) -> LabeledText:
        """Split and tag raw text, without making tokens.

        Args:
            text: The text.
            labels: Any object for each of `Tagger.analyses`. Without them, the text is only split.
            finest_tagset: The last of `TAGSETS` on which the labels depend. The engine saves the
                work of predicting later ones.
        """
        self._check_text(text)
        columns = self._token_maker.label_text(text, labels, _native.Column[finest_tagset])
        return LabeledText(*columns)

    def require_segmenter(self) -> None:
        """Raise `ModelError` if the model cannot tokenize raw text."""
        if not self.can_segment:
            raise ModelError(
                "this model was trained without a tokenizer, so it cannot tag raw text; "
                "give it tokens, with tag() or `hinshi tag --from tokens`"
            )

    def _check_text(self, text: str) -> None:
        if not isinstance(text, str):
            raise TypeError(
                f"expected one text as a str, not {type(text).__name__}; decode bytes first, "
                "give many texts to tag_texts(), or a list of words to tag()"
            )
        self.require_segmenter()

    def _jobs(
        self, texts: Iterable[str], job_size: int, sentence_per_line: bool
    ) -> Iterator[Job[list[TaggedText]]]:
        """Group the texts into jobs of about `job_size` characters."""
        group = []
        size = 0
        for index, text in enumerate(texts):
            if not isinstance(text, str):
                raise TypeError(f"the text at index {index} is {type(text).__name__}, not str")
            group.append(text)
            size += len(text) + 1  # An empty text has a cost too.
            if size >= job_size:
                yield partial(self._token_maker.tag_texts, group, sentence_per_line), size
                group = []
                size = 0
        yield partial(self._token_maker.tag_texts, group, sentence_per_line), size
