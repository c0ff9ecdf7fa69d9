"""The errors that bad input raises. The command line prints them without a traceback."""

from __future__ import annotations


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


class DivergenceError(HinshiError):
    """The training loss has become infinite or NaN."""
