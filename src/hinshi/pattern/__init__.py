"""Finding phrases by their words' tags, with the core of CQL: `[lemma="be"] ADV* VBN`.

`parser` reads a pattern, `vocabulary` checks its tags, and `matcher` finds its matches in a
sentence. The `Pattern` class here joins them, and adds the handling of hyphenated words.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import Any
from weakref import WeakKeyDictionary

from hinshi.errors import PatternError
from hinshi.pattern.hyphens import (
    hyphens_in_sentence,
    hyphens_in_text,
    join_hyphenated,
    widen_to_words,
    word_bounds,
)
from hinshi.pattern.matcher import Matcher, Span
from hinshi.pattern.parser import Parser
from hinshi.pattern.vocabulary import STANDARD, Vocabulary, find_problem, vocabulary_of
from hinshi.tagger import Tagger
from hinshi.tokens import TAGSETS, Token

__all__ = ["Pattern", "PatternError"]


class Pattern:
    """A compiled pattern of words, such as `ADJ* NOUN+`. It can be pickled, and shared by threads.

    Matches are found from left to right, within a sentence. Each is as long as possible, and none
    is empty or overlaps another.

    Args:
        text: The pattern.
        tagger: The tagger whose tags the pattern may name. By default it may name the universal
            tags and features, and the English XPOS tags.
        check: Set it to False to allow any tag.

    Raises:
        PatternError: The pattern has a syntax error, or names a tag that cannot occur.
    """

    def __init__(self, text: str, tagger: Tagger | None = None, *, check: bool = True) -> None:
        if not isinstance(text, str):
            raise TypeError(f"expected a pattern such as 'ADJ* NOUN+', not {type(text).__name__}")
        parsed = Parser(text).parse()
        self.text = text
        self._comparisons = parsed.comparisons
        self._names_hyphen = any(comparison.names_hyphen for comparison in parsed.comparisons)
        self._is_checked = check
        if check:
            self.check_tags(vocabulary_of(tagger) if tagger else STANDARD)
        try:
            self._matcher = Matcher(parsed)
        except ValueError:
            raise PatternError(text, 0, "the pattern is too large, or repeats too often") from None
        self._analysis_codes = WeakKeyDictionary[Tagger, tuple[bytes, ...]]()

    def find(self, sentence: Sequence[Token]) -> list[list[Token]]:
        """Return each match in one sentence of `Tagger.tag_text`, as a list of tokens."""
        tokens = sentence if type(sentence) is list else list(sentence)
        return [tokens[start:end] for start, end in self.spans(tokens)]

    def spans(self, sentence: Sequence[Token]) -> list[Span]:
        """Return each match in one sentence as `(start, end)`, for `sentence[start:end]`."""
        if sentence and not isinstance(sentence[0], Token):
            raise TypeError(
                f"expected one sentence of tag_text(), which is a list of Token, not a "
                f"{type(sentence).__name__} of {type(sentence[0]).__name__}"
            )
        return self._matcher.spans(self._matcher.encode(sentence))

    def phrases(self, text: str, tagger: Tagger) -> list[str]:
        """Tag raw text, and return each match as a slice of it.

        A hyphenated word counts as one word, with the tags of its last part.
        """
        if not isinstance(tagger, Tagger):
            raise TypeError(f"expected a tagger from hinshi.load(), not {type(tagger).__name__}")
        analysis_codes = self._codes_of_analyses(tagger)
        if analysis_codes:
            return self._phrases_by_tags(text, tagger, analysis_codes)
        phrases = []
        for sentence in tagger.tag_text(text):
            words, spans = self.match_words(sentence)
            for start, end in spans:
                phrases.append(text[words[start].start : words[end - 1].end])
        return phrases

    def match_words(self, sentence: Sequence[Token]) -> tuple[Sequence[Token], list[Span]]:
        """Join each hyphenated word into one token. Return those tokens, and the matches' spans."""
        matcher = self._matcher
        hyphens = hyphens_in_sentence(sentence)
        if not hyphens:
            return sentence, matcher.spans(matcher.encode(sentence))
        words = join_hyphenated(sentence, hyphens)
        if not self._names_hyphen and not matcher.has_lexical_tests:
            return words, matcher.spans(matcher.encode(words))

        bounds = word_bounds(0, len(sentence), hyphens)
        if self._names_hyphen:  # The pattern must see the parts.
            return words, widen_to_words(self.spans(sentence), bounds)
        codes = list(matcher.encode(words))
        for index in {bisect_right(bounds, hyphen) - 1 for hyphen in hyphens}:
            parts = sentence[bounds[index] : bounds[index + 1] : 2]  # Every other one is a hyphen.
            codes[index] = matcher.add_parts(codes[index], parts)
        return words, matcher.spans(codes)

    def check_tags(self, vocabulary: Vocabulary, owner: str = "the model") -> None:
        """Raise `PatternError` for the first tag, feature or column that the vocabulary lacks.

        The message uses `owner` to say whose vocabulary it is.
        """
        for comparison in self._comparisons:
            problem = find_problem(comparison, vocabulary, owner)
            if problem:
                raise PatternError(self.text, problem.position, problem.reason)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.text,)

    def __repr__(self) -> str:
        return f"hinshi.Pattern({self.text!r})"

    def _codes_of_analyses(self, tagger: Tagger) -> tuple[bytes, ...]:
        """Return the matcher's code for each of the tagger's analyses, if tags alone decide it.

        The result is empty if the pattern needs forms or lemmas. The first call for a tagger also
        checks the pattern's tags.
        """
        codes = self._analysis_codes.get(tagger)
        if codes is None:
            if self._is_checked:
                self.check_tags(vocabulary_of(tagger))
            codes = ()
            if not self._names_hyphen and set(self._matcher.fields) <= set(TAGSETS):
                codes = self._matcher.encode_analyses(tagger.analyses, tagger.tagsets)
            self._analysis_codes[tagger] = codes
        return codes

    def _phrases_by_tags(
        self, text: str, tagger: Tagger, analysis_codes: tuple[bytes, ...]
    ) -> list[str]:
        """Do the work of `phrases` without making tokens, lemmas or confidences."""
        finest_tagset = max(self._matcher.fields, key=TAGSETS.index)
        labeled = tagger.pipeline.label_text(text, analysis_codes, finest_tagset)
        starts = labeled.starts
        ends = labeled.ends
        codes = labeled.labels
        hyphens = hyphens_in_text(text, starts, ends)
        with_hyphens = {bisect_right(labeled.sentence_bounds, index) - 1 for index in hyphens}
        phrases = []
        for sentence_index, (first, stop) in enumerate(pairwise(labeled.sentence_bounds)):
            if sentence_index in with_hyphens:
                bounds = word_bounds(first, stop, hyphens)
                codes_of_last_parts = [codes[bound - 1] for bound in bounds[1:]]
                for start, end in self._matcher.spans(codes_of_last_parts):
                    phrases.append(text[starts[bounds[start]] : ends[bounds[end] - 1]])
            else:
                for start, end in self._matcher.spans(codes[first:stop], first):
                    phrases.append(text[starts[start] : ends[end - 1]])
        return phrases


def _unpickle(text: str) -> Pattern:
    """Rebuild a pickled pattern. Saved pickles name this function, so it must not move."""
    return Pattern(text, check=False)
