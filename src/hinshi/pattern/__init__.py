"""Finding phrases by their words' tags, in the core of CQL: `[lemma="be"] ADV* VBN`.

Each token is written as a row of digits, one for each word test of the pattern: 1 if it passes.
With the tests ADJ and NOUN, "big dogs" is "10;01;", and `ADJ* NOUN` becomes `(1.;)*(.1;)`.
RE2 matches that, and it never backtracks.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from hinshi.pattern.comparisons import compile_regex, reader_of
from hinshi.pattern.parser import Parser, PatternError
from hinshi.pattern.vocabulary import STANDARD, Vocabulary, fault_of, vocabulary_of
from hinshi.tagger import Tagger
from hinshi.tokens import Token

__all__ = ["Pattern", "PatternError"]

Span = tuple[int, int]

REMEMBERED = 1 << 15
LONGEST_REMEMBERED_RUN = 256
# A token that passes no test is written as dashes, and no match crosses it. The runs between such
# tokens are short and recur, so remembering their matches saves most calls of RE2.
RUN = re.compile(rb"[^-]+")


class Pattern:
    """A compiled pattern. Safe to share between threads, and to pickle.

    Its tags must be `tagger`'s, or by default ones that `hinshi.explain` knows. `check=False`
    allows any.
    """

    def __init__(self, text: str, tagger: Tagger | None = None, *, check: bool = True) -> None:
        if not isinstance(text, str):
            raise TypeError(f"expected a pattern such as 'ADJ* NOUN+', not {type(text).__name__}")
        parser = Parser(text)
        self.text, self._comparisons, self._tests = text, parser.comparisons, parser.tests
        if check:
            self.check_tags(vocabulary_of(tagger) if tagger else STANDARD)
        count = len(self._tests)
        rows = [f"(?:{'.' * at}1{'.' * (count - at - 1)};)" for at in range(count)]
        try:
            self._regex = compile_regex(parser.template.format(*rows), longest=True)
        except ValueError:
            raise PatternError(text, 0, "the pattern is too large, or repeats too often") from None
        self._fields = sorted({f for each in self._comparisons for f in each.fields}) or ["upos"]
        self._readers = [reader_of(field, self._comparisons) for field in self._fields]
        self._remembered_row = lru_cache(REMEMBERED)(self._row)
        self._remembered_spans = lru_cache(REMEMBERED)(self._spans_in_run)

    def find(self, sentence: Sequence[Token]) -> list[list[Token]]:
        """The matches, from left to right. Each is as long as can be, and none overlap."""
        tokens = sentence if type(sentence) is list else list(sentence)
        return [tokens[start:end] for start, end in self.spans(tokens)]

    def spans(self, sentence: Sequence[Token]) -> list[Span]:
        """`(start, end)` for each match `sentence[start:end]`."""
        if sentence and not isinstance(sentence[0], Token):
            raise TypeError(
                f"expected one sentence of tag_text(), which is a list of Token, not a "
                f"{type(sentence).__name__} of {type(sentence[0]).__name__}"
            )
        rows = b"".join(map(self._remembered_row, *[read(sentence) for read in self._readers]))
        width, remembered, found = len(self._tests) + 1, self._remembered_spans, []
        for match in RUN.finditer(rows):
            run, first = match[0], match.start() // width
            is_short = len(run) <= LONGEST_REMEMBERED_RUN
            for start, end in remembered(run) if is_short else self._spans_in_run(run):
                found.append((first + start, first + end))
        return found

    def check_tags(self, vocabulary: Vocabulary, owner: str = "the model") -> None:
        """Raises `PatternError` for the first tag, feature or column that the vocabulary lacks."""
        for comparison in self._comparisons:
            if fault := fault_of(comparison, vocabulary, owner):
                raise PatternError(self.text, *fault)

    def _row(self, *values: str | None) -> bytes:
        word = dict(zip(self._fields, values, strict=True))
        digits = bytes(b"01"[test(word)] for test in self._tests)
        return digits + b";" if b"1" in digits else b"-" * (len(digits) + 1)

    def _spans_in_run(self, run: bytes) -> list[Span]:
        width = len(self._tests) + 1
        spans = (match.span() for match in self._regex.finditer(run))
        return [(start // width, end // width) for start, end in spans if start < end]

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.text,)

    def __repr__(self) -> str:
        return f"hinshi.Pattern({self.text!r})"


def _unpickle(text: str) -> Pattern:
    return Pattern(text, check=False)
