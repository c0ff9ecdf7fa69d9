"""The errors that bad input raises. The command line prints them without a traceback."""

from __future__ import annotations

import re

# A `PatternError` shows this many characters of the pattern on each side of the error.
SHOWN_BEFORE = 50
SHOWN_AFTER = 25


class HinshiError(ValueError):
    """An argument or an input is invalid. This is the base class of hinshi's errors."""


class ModelError(HinshiError):
    """A model file is damaged or too new, or the model cannot do what was asked."""


class MissingModelError(ModelError, FileNotFoundError):
    """There is neither an installed model nor a file with the given name."""


class InputError(HinshiError):
    """An error in an input file. It is shown as `source:line: fault`.

    Attributes:
        source: The file's name.
        line: The line's number, counted from 1, or None if the error has no single line.
        fault: The description of the error.
    """

    def __init__(self, source: object, line: int | None, fault: str) -> None:
        super().__init__(str(source), line, fault)
        self.source = str(source)
        self.line = line
        self.fault = fault

    def __str__(self) -> str:
        location = self.source if self.line is None else f"{self.source}:{self.line}"
        return f"{location}: {self.fault}"


class PatternError(HinshiError):
    """A pattern has a syntax error, or names a tag that cannot occur.

    Attributes:
        pattern: The pattern's text.
        position: The index of the character at which the error starts.
        reason: The description of the error.
    """

    def __init__(self, pattern: str, position: int, reason: str) -> None:
        super().__init__(pattern, position, reason)
        self.pattern = pattern
        self.position = position
        self.reason = reason

    def __str__(self) -> str:
        start = max(self.position - SHOWN_BEFORE, 0)
        excerpt = self.pattern[start : self.position + SHOWN_AFTER]
        excerpt = re.sub(r"[\s\0-\x1f\x7f-\x9f]", " ", excerpt)  # It must stay on one line.
        pointer = " " * (self.position - start) + "^"
        return f"pattern, character {self.position + 1}: {self.reason}\n  {excerpt}\n  {pointer}"


class DivergenceError(HinshiError):
    """The training loss has become infinite or NaN."""
