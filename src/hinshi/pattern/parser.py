"""Parsing a pattern by recursive descent.

The grammar is below. `Parser` has a method for each rule, and skips spaces between any two parts.

    alternatives = sequence ("|" sequence)*
    sequence     = (("(" alternatives ")" | word) repetition?)+
    repetition   = "*" | "+" | "?" | "{2}" | "{2,}" | "{,3}" | "{2,3}"
    word         = "[" disjunction? "]" | value | TAG
    disjunction  = conjunction ("|" conjunction)*
    conjunction  = condition ("&" condition)*
    condition    = "!"? ("(" disjunction ")" | ATTRIBUTE ("=" | "!=") value)
    value        = QUOTED_REGEX FLAGS*
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple, NoReturn, TypeVar

from hinshi.errors import PatternError
from hinshi.pattern.comparisons import ATTRIBUTE_FIELDS, BARE_TAG, Comparison, TokenFields
from hinshi.pattern.regex import UnsupportedRegexError

WordTest = Callable[[TokenFields], bool]
Result = TypeVar("Result")

MAX_TESTS = 1000
MAX_REPEATS = 1000  # This is RE2's limit.
MAX_NESTING = 50

QUOTED = r""""(?:\\.|""|[^"\\])*"|'(?:\\.|[^'\\])*\'"""
# A word in single quotes. Unlike the tag '', it is not empty.
SINGLE_QUOTED_WORD = r"'[^'\s]+'"
TAG = r'[^\s\[\](){}|*+?"&!;]+'
ATTRIBUTE = r"\w+(?:\[\w+\])?"  # The brackets are for features such as Number[psor].
COUNT = r"[0-9]{1,9}"
# One feature of a bundle such as Number=Sing|PronType=Int,Rel.
FEATURE = r"(?P<name>[A-Za-z]+(?:\[\w+\])?)=(?P<values>[\w.*+?,]+)"
# A CQP query may end in `within s;`. That changes nothing, as a match never leaves its sentence.
END = r"(?:within\s+(?:s\b|<s\s*/>)\s*)?;?\s*\Z"
# Maps the syntax that CQP has and patterns lack to advice for the user.
UNSUPPORTED = {
    r"within\b|containing\b|expand\b": "only `within s` is supported; leave this part out",
    r"</?\w+[^<>]*>": "structures are not supported; a match always lies within one sentence",
    r"@[\[\"(]|[a-z_]\w*:\s*[\[\"]|::": "labels, targets and :: are not supported; leave them out",
    r"\w+\s*=\s*[\[(]": "a query has no name here; leave out the name and the =",
    r"(cut|sort|count|group|meet|union)\b|MU\s*\(": "CQP's commands are not supported; "
    "write only the query, and count with --count --by",
    ";": "a pattern is one query, so ; can stand only at its end",
    "%": "flags such as %c follow a quoted value directly",
}


class ParsedPattern(NamedTuple):
    # A regular expression as a format string. "{3}" stands for a word that passes `tests[3]`.
    template: str
    tests: list[WordTest]
    lexical_tests: set[int]  # The indices of the tests that name a form or lemma.
    comparisons: list[Comparison]  # Those of all the tests.


class Parser:
    """Parses one pattern. Rules for several words return a template, and the others a test."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._position = 0
        self._depth = 0
        self._tests: list[WordTest] = []
        self._test_indices: dict[str, int] = {}  # A word that is written twice has one test.
        self._lexical_tests: set[int] = set()
        self._comparisons: list[Comparison] = []

    def parse(self) -> ParsedPattern:
        template = self._alternatives()
        if not self._sees(END):
            self._fail("this ) closes nothing")
        return ParsedPattern(template, self._tests, self._lexical_tests, self._comparisons)

    def _alternatives(self) -> str:
        sequences = [self._sequence()]
        while self._take(r"\|"):
            sequences.append(self._sequence())
        return "|".join(sequences)

    def _sequence(self) -> str:
        template = ""
        while True:
            if self._take(r"\("):
                template += f"(?:{self._parenthesized(self._alternatives)})"
            else:
                template += self._word()
            template += self._repetition()
            if self._sees(r"[|)]") or self._sees(END):
                return template

    def _repetition(self) -> str:
        start = self._skip_spaces()
        if not self._take(r"\{"):
            return self._take(r"[*+?]")
        min_digits = self._take(COUNT)
        max_digits = min_digits
        if self._take(","):
            min_digits = min_digits or "0"
            max_digits = self._take(COUNT)
        if not min_digits or not self._take(r"\}"):
            self._fail("expected a repetition such as {2}, {2,} or {0,3}", start)
        min_count = int(min_digits)
        max_count = int(max_digits or min_digits)
        if not min_count <= max_count <= MAX_REPEATS:
            self._fail(f"the counts must rise, and be at most {MAX_REPEATS}", start)
        counts = f"{min_count},{max_count}" if max_digits else f"{min_count},"
        return "{{" + counts + "}}"  # In a format string, literal braces are doubled.

    def _word(self) -> str:
        start = self._skip_spaces()
        for syntax, advice in UNSUPPORTED.items():
            if self._sees(syntax):
                self._fail(advice)
        first_comparison = len(self._comparisons)
        test = self._word_test()

        source = self._text[start : self._position].strip()
        if source not in self._test_indices:
            if len(self._tests) == MAX_TESTS:
                self._fail(f'over {MAX_TESTS} different words; list them as in [word="a|b"]', start)
            self._test_indices[source] = len(self._tests)
            self._tests.append(test)
        index = self._test_indices[source]
        if any(comparison.is_lexical for comparison in self._comparisons[first_comparison:]):
            self._lexical_tests.add(index)
        return f"{{{index}}}"

    def _word_test(self) -> WordTest:
        start = self._skip_spaces()
        if self._take(r"\["):
            test = _all_of([]) if self._sees(r"\]") else self._disjunction()
            if not self._take(r"\]"):
                self._fail("expected &, | or the ] that ends this word")
            return test
        if self._sees('"') or self._sees(SINGLE_QUOTED_WORD):
            return self._value("word", start)
        tag = self._take(TAG)
        if not tag:
            self._fail('expected a word, such as NOUN, "the", [lemma="be"] or []')
        return self._comparison(BARE_TAG, tag, "", attribute_position=start, value_position=start)

    def _disjunction(self) -> WordTest:
        tests = [self._conjunction()]
        while self._take(r"\|"):
            tests.append(self._conjunction())
        return _any_of(tests)

    def _conjunction(self) -> WordTest:
        tests = [self._condition()]
        while self._take("&"):
            tests.append(self._condition())
        return _all_of(tests)

    def _condition(self) -> WordTest:
        is_negated = bool(self._take("!"))
        if self._take(r"\("):
            test = self._parenthesized(self._disjunction)
        else:
            test = self._attribute_test()
        return _negation(test) if is_negated else test

    def _attribute_test(self) -> WordTest:
        start = self._skip_spaces()
        attribute = self._take(ATTRIBUTE)
        operator = self._take("!?=")
        if attribute and not operator and self._sees(r"(not\s+)?(contains|matches)\b"):
            advice = 'write a feature as Tense="Past", and a part of a value as ".*part.*"'
            self._fail(advice, start)
        if not attribute or not operator:
            self._fail('expected a comparison, such as upos="NOUN" or Tense!="Past"', start)
        if attribute not in ATTRIBUTE_FIELDS and not attribute[0].isupper():
            names = ", ".join(name for name in ATTRIBUTE_FIELDS if name != BARE_TAG)
            self._fail(f"the attributes are {names}, and features such as Tense", start)
        test = self._value(attribute, start)
        return _negation(test) if operator == "!=" else test

    def _value(self, attribute: str, attribute_position: int) -> WordTest:
        value_position = self._skip_spaces() + 1  # After the opening quote.
        quoted = self._take(QUOTED)
        if not quoted:
            self._fail('expected a value between two quotes, such as "be"')
        value = quoted[1:-1].replace('""', '"')
        flags = self._flags()
        if attribute == "feats" and all(re.fullmatch(FEATURE, item) for item in value.split("|")):
            return self._bundle(value, flags, value_position)
        return self._comparison(attribute, value, flags, attribute_position, value_position)

    def _flags(self) -> str:
        flags = ""
        while group := self._take(r"%[a-z]*"):
            if not re.fullmatch("%[cdl]+", group):
                self._fail("the flags are %c, %d and %l", self._position - len(group))
            flags += group.removeprefix("%")
        return flags

    def _bundle(self, bundle: str, flags: str, position: int) -> WordTest:
        """Return a test that a word has each of the features in "Number=Sing|Tense=Past".

        A feature that is named twice may have either value, and "PronType=Int,Rel" needs both.
        """
        alternatives: dict[str, list[WordTest]] = {}
        for feature in re.finditer(FEATURE, bundle):
            name = feature["name"]
            name_position = position + feature.start("name")
            values_position = position + feature.start("values")
            tests = [
                self._comparison(name, value, flags, name_position, values_position)
                for value in feature["values"].split(",")
            ]
            alternatives.setdefault(name, []).append(_all_of(tests))
        return _all_of([_any_of(tests) for tests in alternatives.values()])

    def _comparison(
        self, attribute: str, value: str, flags: str, attribute_position: int, value_position: int
    ) -> WordTest:
        try:
            comparison = Comparison(attribute, value, flags, attribute_position, value_position)
        except UnsupportedRegexError as error:
            self._fail(str(error), value_position)
        except ValueError as error:
            reason = f"invalid regular expression ({error}); a backslash makes a character literal"
            self._fail(reason, value_position)
        self._comparisons.append(comparison)
        return comparison

    def _parenthesized(self, rule: Callable[[], Result]) -> Result:
        """Apply the rule between the ( that has just been taken and its )."""
        opening = self._position - 1
        self._depth += 1
        if self._depth > MAX_NESTING:
            self._fail(f"parentheses nest at most {MAX_NESTING} deep", opening)
        result = rule()
        if not self._take(r"\)"):
            self._fail("this ( is never closed", opening)
        self._depth -= 1
        return result

    def _skip_spaces(self) -> int:
        """Move to the next character that is not a space, and return its position."""
        while self._position < len(self._text) and self._text[self._position].isspace():
            self._position += 1
        return self._position

    def _sees(self, regex: str) -> re.Match[str] | None:
        """Match the text that comes next, without consuming it."""
        return re.compile(regex, re.DOTALL).match(self._text, self._skip_spaces())

    def _take(self, regex: str) -> str:
        """Consume and return the text that comes next, if it matches. Otherwise return ""."""
        match = self._sees(regex)
        if match is None:
            return ""
        self._position = match.end()
        return match[0]

    def _fail(self, reason: str, position: int | None = None) -> NoReturn:
        if position is None:
            position = self._skip_spaces()
        raise PatternError(self._text, position, reason) from None


def _all_of(tests: list[WordTest]) -> WordTest:
    return lambda word: all(test(word) for test in tests)


def _any_of(tests: list[WordTest]) -> WordTest:
    return lambda word: any(test(word) for test in tests)


def _negation(test: WordTest) -> WordTest:
    return lambda word: not test(word)
