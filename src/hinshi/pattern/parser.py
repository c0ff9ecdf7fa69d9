"""Reads a pattern, by recursive descent. Each method's docstring is its rule of the grammar."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NoReturn, TypeVar

from hinshi.errors import HinshiError
from hinshi.pattern.comparisons import BARE_TAG, FIELDS, Comparison, UnsupportedError, Word

Test = Callable[[Word], bool]
Result = TypeVar("Result")

MAX_TESTS = 1000
MAX_REPEATS = 1000  # RE2's limit
MAX_NESTING = 50
QUOTED = r""""(?:\\.|""|[^"\\])*"|'(?:\\.|[^'\\])*\'"""
# One feature of a bundle such as Number=Sing|PronType=Int,Rel.
FEATURE = r"([A-Za-z]+(?:\[\w+\])?)=([\w.*+?,]+)"
# A match never leaves its sentence, so this end of a CQP query changes nothing.
END = r"(?:within\s+(?:s\b|<s\s*/>)\s*)?;?\s*\Z"
# What CQP has and patterns lack, with what to do about it.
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


class PatternError(HinshiError):
    """A mistake in a pattern. `place` is the index of the character at fault."""

    def __init__(self, pattern: str, place: int, fault: str) -> None:
        super().__init__(pattern, place, fault)
        self.pattern, self.place, self.fault = pattern, place, fault

    def __str__(self) -> str:
        start = max(self.place - 50, 0)
        shown = re.sub(r"[\s\0-\x1f\x7f-\x9f]", " ", self.pattern[start : self.place + 25])
        pointer = " " * (self.place - start) + "^"
        return f"pattern, character {self.place + 1}: {self.fault}\n  {shown}\n  {pointer}"


class Parser:
    """`template` is a regular expression in which "{3}" is a word that passes `tests[3]`."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0
        self._depth = 0
        self._numbers: dict[str, int] = {}
        self.tests: list[Test] = []
        self.comparisons: list[Comparison] = []
        self.word_tests: set[int] = set()  # The numbers of the tests that name a form or lemma.
        self.template = self._alternatives()
        if not self._is_at_end():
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
        while not items or not (self._next() in ("|", ")") or self._is_at_end()):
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
        if not int(least) <= int(most or least) <= MAX_REPEATS:
            self._fail(f"the counts must rise, and be at most {MAX_REPEATS}", place)
        return f"{{{{{int(least)},{int(most) if most else ''}}}}}"

    def _word(self) -> str:
        """[] | [disjunction] | "form" | TAG"""
        start = self._place()
        first_comparison = len(self.comparisons)
        test: Test
        for syntax, advice in UNSUPPORTED.items():
            if self._take(syntax):
                self._fail(advice, start)
        if self._take(r"\["):
            test = (lambda word: True) if self._next() == "]" else self._disjunction()
            if not self._take(r"\]"):
                self._fail("expected &, | or the ] that ends this word")
        elif self._next() == '"' or re.compile(r"'[^'\s]+'").match(self._text, start):
            test = self._value("word", start)
        elif tag := self._take(r'[^\s\[\](){}|*+?"&!;]+'):
            self.comparisons.append(test := Comparison(BARE_TAG, tag, "", (start, start)))
        else:
            self._fail('expected a word, such as NOUN, "the", [lemma="be"] or []')
        number = self._numbers.setdefault(self._text[start : self._at].strip(), len(self.tests))
        if number == MAX_TESTS:
            self._fail(f'over {MAX_TESTS} different words; list them as in [word="a|b"]', start)
        if number == len(self.tests):
            self.tests.append(test)
        if any(each.fields[0] in ("form", "lemma") for each in self.comparisons[first_comparison:]):
            self.word_tests.add(number)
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
            if attribute and not operator and self._take(r"(not\s+)?(contains|matches)\b"):
                self._fail(
                    'write a feature as Tense="Past", and a part of a value as ".*part.*"', place
                )
            if not attribute or not operator:
                self._fail('expected a comparison, such as upos="NOUN" or Tense!="Past"', place)
            if attribute not in FIELDS and not attribute[0].isupper():
                names = ", ".join(filter(None, FIELDS))
                self._fail(f"the attributes are {names}, and features such as Tense", place)
            test, is_negated = self._value(attribute, place), is_negated != (operator == "!=")
        return (lambda word: not test(word)) if is_negated else test

    def _value(self, attribute: str, attribute_place: int) -> Test:
        """a regular expression in quotes, and then flags such as %c"""
        place = self._place()
        if not (quoted := self._take(QUOTED)):
            self._fail('expected a value between two quotes, such as "be"')
        value = quoted[1:-1].replace('""', '"')
        flags = ""
        while given := self._take(r"%[a-z]*"):
            if not re.fullmatch("%[cdl]+", given):
                self._fail("the flags are %c, %d and %l", self._at - len(given))
            flags += given[1:]
        if attribute == "feats" and re.fullmatch(rf"{FEATURE}(\|{FEATURE})*", value):
            return self._bundle(value, flags, place + 1)
        return self._comparison(attribute, value, flags, (attribute_place, place + 1))

    def _bundle(self, bundle: str, flags: str, place: int) -> Test:
        """A word needs each feature. One that is named twice may have either value."""
        choices: dict[str, list[list[Comparison]]] = {}
        for feature in re.finditer(FEATURE, bundle):
            places = place + feature.start(), place + feature.start(2)
            needed = [
                self._comparison(feature[1], each, flags, places) for each in feature[2].split(",")
            ]
            choices.setdefault(feature[1], []).append(needed)
        return lambda word: all(
            any(all(test(word) for test in needed) for needed in options)
            for options in choices.values()
        )

    def _comparison(
        self, attribute: str, value: str, flags: str, places: tuple[int, int]
    ) -> Comparison:
        try:
            comparison = Comparison(attribute, value, flags, places)
        except UnsupportedError as error:
            self._fail(str(error), places[1])
        except ValueError as error:
            message = f"a value is a regular expression ({error}); a backslash makes a mark literal"
            self._fail(message, places[1])
        self.comparisons.append(comparison)
        return comparison

    def _is_at_end(self) -> bool:
        return re.compile(END).match(self._text, self._place()) is not None

    def _inside(self, rule: Callable[[], Result]) -> Result:
        """What stands between the ( that was just taken and its )."""
        opening = self._at - 1
        self._depth += 1
        if self._depth > MAX_NESTING:
            self._fail(f"parentheses nest at most {MAX_NESTING} deep", opening)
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
