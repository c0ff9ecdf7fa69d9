"""Reads a pattern, by recursive descent. Each method's docstring is its rule of the grammar."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NoReturn, TypeVar

from hinshi.errors import HinshiError
from hinshi.pattern.comparisons import BARE_TAG, FIELDS, Comparison, Word

Test = Callable[[Word], bool]
Result = TypeVar("Result")

MOST_TESTS = 1000
MOST_REPEATS = 1000  # RE2's limit
DEEPEST_NESTING = 50
QUOTED = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*\'"""


class PatternError(HinshiError):
    """A mistake in a pattern. `place` is the index of the character at fault."""

    def __init__(self, pattern: str, place: int, fault: str) -> None:
        super().__init__(pattern, place, fault)
        self.pattern, self.place, self.fault = pattern, place, fault

    def __str__(self) -> str:
        start = max(self.place - 50, 0)
        shown = re.sub(r"\s", " ", self.pattern[start : self.place + 25])
        pointer = " " * (self.place - start) + "^"
        return f"pattern, character {self.place + 1}: {self.fault}\n  {shown}\n  {pointer}"


class Parser:
    """`template` is a regular expression in which "{3}" is a word that passes `tests[3]`."""

    def __init__(self, text: str) -> None:
        self._text, self._at, self._depth = text, 0, 0
        self._numbers: dict[str, int] = {}
        self.tests: list[Test] = []
        self.comparisons: list[Comparison] = []
        self.template = self._alternatives()
        if self._next():
            self._fail("this ) closes nothing")

    def _alternatives(self) -> str:
        """sequence ("|" sequence)*"""
        sequences = [self._sequence()]
        while self._take(r"\|"):
            sequences.append(self._sequence())
        return "|".join(sequences)

    def _sequence(self) -> str:
        """((group | word) repetition?)+"""
        items: list[str] = []
        while not items or self._next() not in ("|", ")", ""):
            item = f"(?:{self._inside(self._alternatives)})" if self._take(r"\(") else self._word()
            items.append(item + self._repetition())
        return "".join(items)

    def _repetition(self) -> str:
        """one of * + ? {2} {2,} {,3} {2,3}"""
        place = self._place()
        if not self._take(r"\{"):
            return self._take(r"[*+?]") or ""
        least = most = self._take(r"[0-9]{1,9}")
        if self._take(","):
            least, most = least or "0", self._take(r"[0-9]{1,9}")
        if not least or not self._take(r"\}"):
            self._fail("expected a repetition such as {2}, {2,} or {0,3}", place)
        if not int(least) <= int(most or least) <= MOST_REPEATS:
            self._fail(f"the counts must rise, and be at most {MOST_REPEATS}", place)
        return f"{{{{{int(least)},{int(most) if most else ''}}}}}"

    def _word(self) -> str:
        """[] | [disjunction] | "form" | TAG"""
        start = self._place()
        test: Test
        if self._take(r"\["):
            test = (lambda word: True) if self._next() == "]" else self._disjunction()
            if not self._take(r"\]"):
                self._fail("expected &, | or the ] that ends this word")
        elif self._next() == '"':
            test = self._value("word", start)
        elif tag := self._take(r'[^\s\[\](){}|*+?"&!]+'):
            self.comparisons.append(test := Comparison(BARE_TAG, tag, False, (start, start)))
        else:
            self._fail('expected a word, such as NOUN, "the", [lemma="be"] or []')
        number = self._numbers.setdefault(self._text[start : self._at].strip(), len(self.tests))
        if number == MOST_TESTS:
            self._fail(f'over {MOST_TESTS} different words; list them as in [word="a|b"]', start)
        if number == len(self.tests):
            self.tests.append(test)
        return f"{{{number}}}"

    def _disjunction(self) -> Test:
        """conjunction ("|" conjunction)*"""
        tests = [self._conjunction()]
        while self._take(r"\|"):
            tests.append(self._conjunction())
        return lambda word: any(test(word) for test in tests)

    def _conjunction(self) -> Test:
        """condition ("&" condition)*"""
        tests = [self._condition()]
        while self._take("&"):
            tests.append(self._condition())
        return lambda word: all(test(word) for test in tests)

    def _condition(self) -> Test:
        """!? ((disjunction) | attribute (= | !=) "value")"""
        is_negated, place = bool(self._take("!")), self._place()
        if self._take(r"\("):
            test = self._inside(self._disjunction)
        else:
            attribute = self._take(r"\w+(?:\[\w+\])?")  # as in Number[psor]
            operator = self._take("!?=")
            if not attribute or not operator:
                self._fail('expected a comparison, such as upos="NOUN" or Tense!="Past"', place)
            if attribute not in FIELDS and not attribute[0].isupper():
                names = ", ".join(filter(None, FIELDS))
                self._fail(f"the attributes are {names}, and features such as Tense", place)
            test, is_negated = self._value(attribute, place), is_negated != (operator == "!=")
        return (lambda word: not test(word)) if is_negated else test

    def _value(self, attribute: str, attribute_place: int) -> Comparison:
        """a regular expression in quotes, and then %c to ignore case"""
        place = self._place()
        if not (quoted := self._take(QUOTED)):
            self._fail('expected a value between two quotes, such as "be"')
        places = attribute_place, place + 1
        try:
            comparison = Comparison(attribute, quoted[1:-1], bool(self._take("%c")), places)
        except ValueError as error:
            fault = f"a value is a regular expression ({error}); a backslash makes a mark literal"
            self._fail(fault, place + 1)
        self.comparisons.append(comparison)
        return comparison

    def _inside(self, rule: Callable[[], Result]) -> Result:
        """What stands between the ( that was just taken and its )."""
        opening = self._at - 1
        self._depth += 1
        if self._depth > DEEPEST_NESTING:
            self._fail(f"parentheses nest at most {DEEPEST_NESTING} deep", opening)
        result = rule()
        if not self._take(r"\)"):
            self._fail("this ( is never closed", opening)
        self._depth -= 1
        return result

    def _place(self) -> int:
        """Of the next character that is not a space."""
        while self._text[self._at : self._at + 1].isspace():
            self._at += 1
        return self._at

    def _next(self) -> str:
        return self._text[self._place() : self._at + 1]

    def _take(self, regex: str) -> str | None:
        if match := re.compile(regex, re.DOTALL).match(self._text, self._place()):
            self._at = match.end()
        return match[0] if match else None

    def _fail(self, fault: str, place: int | None = None) -> NoReturn:
        raise PatternError(self._text, self._place() if place is None else place, fault) from None
