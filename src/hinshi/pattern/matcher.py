"""Matching a parsed pattern against a sentence, by way of a regular expression.

Each of the pattern's tests for one word has a letter. A token's code is the letters of the tests
that it passes, and then a semicolon. If ADJ is "a" and NOUN is "b", then "big dogs" is "a;b;", and
`ADJ* NOUN` becomes `([^;]*a[^;]*;)*([^;]*b[^;]*;)`. RE2 matches that without backtracking.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import compress
from unicodedata import normalize

from hinshi.pattern.comparisons import LEXICAL_FIELDS, Comparison
from hinshi.pattern.parser import ParsedPattern
from hinshi.pattern.regex import compile_regex
from hinshi.tokens import TAGSETS, Token, field_getter

Span = tuple[int, int]
# A function that returns one field of each token of a sentence.
FieldReader = Callable[[Iterable[Token]], Iterator[str | None]]

CACHE_SIZE = 1 << 15
MAX_CACHED_RUN_BYTES = 256
FIRST_LETTER = 0x100  # From here on, no character has a meaning in a regular expression.
# The code of a token that passes no test. No match crosses a gap, and the runs of codes between
# gaps are short and recur, so caching each run's matches saves most calls of RE2.
GAP = b"-"


class Matcher:
    """Encodes tokens, and finds a pattern's matches in their codes.

    It raises `ValueError` if the pattern is too large for RE2.

    Attributes:
        fields: The fields of `Token` that the pattern reads.
        has_lexical_tests: Whether the pattern names a form or lemma.
    """

    def __init__(self, pattern: ParsedPattern) -> None:
        letters = [chr(FIRST_LETTER + index) for index in range(len(pattern.tests))]
        self._tests = dict(zip(letters, pattern.tests, strict=True))
        self._lexical_letters = {letters[index] for index in pattern.lexical_tests}
        self.has_lexical_tests = bool(self._lexical_letters)
        token_regexes = [f"(?:[^;]*{letter}[^;]*;)" for letter in letters]
        self._regex = compile_regex(pattern.template.format(*token_regexes), longest=True)

        fields = {field for comparison in pattern.comparisons for field in comparison.fields}
        self.fields = sorted(fields) or ["upos"]  # Even `[]` must read something to count tokens.
        self._readers = [_field_reader(field, pattern.comparisons) for field in self.fields]
        self._cached_code = lru_cache(CACHE_SIZE)(self._code)
        self._cached_match_run = lru_cache(CACHE_SIZE)(self._match_run)

    def encode(self, sentence: Sequence[Token]) -> Iterator[bytes]:
        """Return the code of each token."""
        columns = [read(sentence) for read in self._readers]
        return map(self._cached_code, *columns)

    def encode_analyses(
        self, analyses: Iterable[Sequence[str]], tagsets: Collection[str]
    ) -> tuple[bytes, ...]:
        """Return the code of each of a model's analyses. The pattern must read only tags."""
        codes = []
        for analysis in analyses:
            tags: dict[str, str] = dict(zip(TAGSETS, analysis, strict=True))
            values = [tags[field] if field in tagsets else None for field in self.fields]
            codes.append(self._cached_code(*values))
        return tuple(codes)

    def add_parts(self, code: bytes, parts: Sequence[Token]) -> bytes:
        """Add to a hyphenated word's code the lexical tests that any of its parts passes.

        That is how a search for "shirt" finds "t-shirt".
        """
        letters_of_parts = set(b"".join(self.encode(parts)).decode())
        letters = letters_of_parts & self._lexical_letters
        if not letters:
            return code
        if code != GAP:
            letters.update(code.decode().removesuffix(";"))
        return _code_of_letters(sorted(letters))

    def spans(self, codes: Iterable[bytes], first_index: int = 0) -> list[Span]:
        """Return the matches in the codes of a sentence, whose first token has `first_index`."""
        found = []
        runs = b"".join(codes).split(GAP)
        tokens_before = first_index  # This does not count the gaps.
        # A run's index is the number of gaps before it. `compress` skips the many empty runs.
        for gaps_before, run in compress(enumerate(runs), runs):
            if len(run) <= MAX_CACHED_RUN_BYTES:
                spans, token_count = self._cached_match_run(run)
            else:
                spans, token_count = self._match_run(run)
            offset = tokens_before + gaps_before
            for start, end in spans:
                found.append((offset + start, offset + end))
            tokens_before += token_count
        return found

    def _code(self, *values: str | None) -> bytes:
        """Return the code of a token that has these values in `self.fields`."""
        fields = dict(zip(self.fields, values, strict=True))
        letters = [letter for letter, test in self._tests.items() if test(fields)]
        return _code_of_letters(letters) if letters else GAP

    def _match_run(self, run: bytes) -> tuple[list[Span], int]:
        """Return the matches in a run of codes, and its length. Both are counted in tokens."""
        spans = []
        previous_byte_end = 0
        token_end = 0
        for match in self._regex.finditer(run):
            byte_start, byte_end = match.span()
            if byte_start == byte_end:
                continue
            token_start = token_end + run.count(b";", previous_byte_end, byte_start)
            token_end = token_start + run.count(b";", byte_start, byte_end)
            spans.append((token_start, token_end))
            previous_byte_end = byte_end
        return spans, run.count(b";")


def _code_of_letters(letters: Iterable[str]) -> bytes:
    return f"{''.join(letters)};".encode()


def _field_reader(field: str, comparisons: Iterable[Comparison]) -> FieldReader:
    """Return a function that reads the field of each token.

    If the pattern compares a form or lemma only with literal words, any other word is read as None.
    That leaves few distinct tokens, so their codes are nearly always in the cache.
    """
    value_of = field_getter(field)
    relevant = [comparison for comparison in comparisons if field in comparison.fields]
    if field not in LEXICAL_FIELDS or any(comparison.regex for comparison in relevant):
        return partial(map, value_of)
    literals = {}
    for comparison in relevant:
        literals[comparison.literal] = comparison.literal
        literals[normalize("NFD", comparison.literal)] = comparison.literal
    return lambda sentence: map(literals.get, map(value_of, sentence))
