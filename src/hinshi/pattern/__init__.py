"""Finding phrases by their words' tags, in the core of CQL: `[lemma="be"] ADV* VBN`.

Each word test of the pattern has a letter, and each token is written as the letters of the tests
that it passes. If ADJ is "a" and NOUN is "b", then "big dogs" is "a;b;", and `ADJ* NOUN` becomes
`([^;]*a[^;]*;)*([^;]*b[^;]*;)`. RE2 matches that, and it never backtracks.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress, pairwise
from typing import Any
from weakref import WeakKeyDictionary

from hinshi.pattern.comparisons import compile_regex, reader_of
from hinshi.pattern.hyphens import hyphens_in_sentence, hyphens_in_text, joined, word_bounds
from hinshi.pattern.parser import Parser, PatternError
from hinshi.pattern.vocabulary import STANDARD, Vocabulary, fault_of, vocabulary_of
from hinshi.tagger import Tagger
from hinshi.tokens import TAGSETS, Token

__all__ = ["Pattern", "PatternError"]

Span = tuple[int, int]

REMEMBERED = 1 << 15
LONGEST_REMEMBERED_RUN = 256
FIRST_LETTER = 0x100
# A token that passes no test is written as a gap, and no match crosses it. The runs between gaps
# are short and recur, so remembering their matches saves most calls of RE2.
GAP = b"-"


class Pattern:
    """A compiled pattern. Safe to share between threads, and to pickle.

    Its tags must be `tagger`'s, or by default universal or English ones. `check=False`
    allows any.
    """

    def __init__(self, text: str, tagger: Tagger | None = None, *, check: bool = True) -> None:
        if not isinstance(text, str):
            raise TypeError(f"expected a pattern such as 'ADJ* NOUN+', not {type(text).__name__}")
        parser = Parser(text)
        self.text = text
        self._comparisons = parser.comparisons
        self._tests = parser.tests
        self._word_tests = {chr(FIRST_LETTER + number) for number in parser.word_tests}
        self._names_hyphen = any(each.names_hyphen for each in parser.comparisons)
        self._is_checked = check
        if check:
            self.check_tags(vocabulary_of(tagger) if tagger else STANDARD)
        words = [f"(?:[^;]*{chr(FIRST_LETTER + at)}[^;]*;)" for at in range(len(self._tests))]
        try:
            self._regex = compile_regex(parser.template.format(*words), longest=True)
        except ValueError:
            raise PatternError(text, 0, "the pattern is too large, or repeats too often") from None
        self._fields = sorted({f for each in self._comparisons for f in each.fields}) or ["upos"]
        self._readers = [reader_of(field, self._comparisons) for field in self._fields]
        self._remembered_letters = lru_cache(REMEMBERED)(self._letters)
        self._remembered_matches = lru_cache(REMEMBERED)(self._matches)
        self._letters_of_analyses = WeakKeyDictionary[Tagger, tuple[bytes, ...]]()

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
        return self._spans(self._letters_of(sentence))

    def match_words(self, sentence: Sequence[Token]) -> tuple[Sequence[Token], list[Span]]:
        """The sentence with each hyphenated word as one token, and the matches among those."""
        hyphens = hyphens_in_sentence(sentence)
        if not hyphens:
            return sentence, self._spans(self._letters_of(sentence))
        words = list(sentence)
        for index in reversed(hyphens):
            words[index - 1 : index + 2] = [joined(*words[index - 1 : index + 2])]
        if not (self._names_hyphen or self._word_tests):
            return words, self._spans(self._letters_of(words))
        bounds = word_bounds(0, len(sentence), hyphens)
        if self._names_hyphen:
            return words, _widened(self.spans(sentence), bounds)
        letters = list(self._letters_of(words))
        for index in {bisect_right(bounds, hyphen) - 1 for hyphen in hyphens}:
            parts = sentence[bounds[index] : bounds[index + 1] : 2]
            letters[index] = self._with_parts(letters[index], parts)
        return words, self._spans(letters)

    def phrases(self, text: str, tagger: Tagger) -> list[str]:
        """The matches in a raw text, as they are written there. None cuts a hyphenated word."""
        if not isinstance(tagger, Tagger):
            raise TypeError(f"expected a tagger from hinshi.load(), not {type(tagger).__name__}")
        letters = self._letters_of_analyses.get(tagger)
        if letters is None:
            if self._is_checked:
                self.check_tags(vocabulary_of(tagger))
            letters = self._letters_of_analyses[tagger] = self._for_each_analysis(tagger)
        if not letters:
            return [
                text[words[start].start : words[end - 1].end]
                for words, spans in map(self.match_words, tagger.tag_text(text))
                for start, end in spans
            ]
        # Tags alone decide, so there is no need for tokens, lemmas or confidences.
        finest = max(self._fields, key=TAGSETS.index)
        sentence_bounds, starts, ends, labels, _ = tagger.pipeline.label_text(text, letters, finest)
        hyphens = hyphens_in_text(text, starts, ends)
        with_hyphens = {bisect_right(sentence_bounds, index) - 1 for index in hyphens}
        hyphen_set = set(hyphens)
        phrases = []
        for number, (first, stop) in enumerate(pairwise(sentence_bounds)):
            if number in with_hyphens:
                bounds = word_bounds(first, stop, hyphen_set)
                for start, end in self._spans([labels[bound - 1] for bound in bounds[1:]]):
                    phrases.append(text[starts[bounds[start]] : ends[bounds[end] - 1]])
            else:
                for start, end in self._spans(labels[first:stop], first):
                    phrases.append(text[starts[start] : ends[end - 1]])
        return phrases

    def check_tags(self, vocabulary: Vocabulary, owner: str = "the model") -> None:
        """Raises `PatternError` for the first tag, feature or column that the vocabulary lacks."""
        for comparison in self._comparisons:
            if fault := fault_of(comparison, vocabulary, owner):
                raise PatternError(self.text, *fault)

    def _for_each_analysis(self, tagger: Tagger) -> tuple[bytes, ...]:
        """The letters of a word with each analysis. Empty if they depend on its form or lemma."""
        if self._names_hyphen or not set(self._fields) <= set(TAGSETS):
            return ()
        columns = dict(zip(TAGSETS, zip(*tagger.analyses, strict=True), strict=True))
        absent = [None] * len(tagger.analyses)
        values = (columns[field] if field in tagger.tagsets else absent for field in self._fields)
        return tuple(map(self._remembered_letters, *values))

    def _letters_of(self, sentence: Sequence[Token]) -> Iterator[bytes]:
        return map(self._remembered_letters, *[read(sentence) for read in self._readers])

    def _with_parts(self, letters: bytes, parts: Sequence[Token]) -> bytes:
        """A search for "shirt" finds "t-shirt" too."""
        passed = set(b"".join(self._letters_of(parts)).decode()) & self._word_tests
        if not passed:
            return letters
        own = "" if letters == GAP else letters.decode()[:-1]
        return "".join([*sorted(passed.union(own)), ";"]).encode()

    def _spans(self, letters: Iterable[bytes], first: int = 0) -> list[Span]:
        """The matches in a sentence whose first token has the number `first`."""
        remembered = self._remembered_matches
        found = []
        runs = b"".join(letters).split(GAP)
        for gaps_before, run in compress(enumerate(runs), runs):
            is_short = len(run) <= LONGEST_REMEMBERED_RUN
            spans, length = remembered(run) if is_short else self._matches(run)
            offset = first + gaps_before
            for start, end in spans:
                found.append((offset + start, offset + end))
            first += length
        return found

    def _letters(self, *values: str | None) -> bytes:
        word = dict(zip(self._fields, values, strict=True))
        passed = (at for at, test in enumerate(self._tests, FIRST_LETTER) if test(word))
        letters = "".join(map(chr, passed))
        return f"{letters};".encode() if letters else GAP

    def _matches(self, run: bytes) -> tuple[list[Span], int]:
        """The matches in a run, and its length, all counted in tokens."""
        spans, last, done = [], 0, 0
        for start, end in (match.span() for match in self._regex.finditer(run)):
            if start < end:
                first = last + run.count(b";", done, start)
                last, done = first + run.count(b";", start, end), end
                spans.append((first, last))
        return spans, run.count(b";")

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.text,)

    def __repr__(self) -> str:
        return f"hinshi.Pattern({self.text!r})"


def _widened(spans: Iterable[Span], bounds: Sequence[int]) -> list[Span]:
    """Spans of tokens as spans of the words that start at `bounds`. Those that meet are merged."""
    widened: list[Span] = []
    for start, end in spans:
        first = bisect_right(bounds, start) - 1
        if widened and first < widened[-1][1]:
            first = widened.pop()[0]
        widened.append((first, bisect_left(bounds, end)))
    return widened


def _unpickle(text: str) -> Pattern:
    return Pattern(text, check=False)
