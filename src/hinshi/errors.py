"""The errors that bad input raises. The command line prints them without a traceback."""

from __future__ import annotations


class HinshiError(ValueError):
    """Something is wrong with what hinshi was given."""


class ModelError(HinshiError):
    """A model file is damaged, too new, or cannot do what was asked."""


class MissingModelError(ModelError, FileNotFoundError):
    """No installed model has the name, and no file."""


class InputError(HinshiError):
    """A fault in a user's file, shown as `file:line: what is wrong`."""

    def __init__(self, source: object, line: int | None, fault: str) -> None:
        super().__init__(str(source), line, fault)
        self.source, self.line, self.fault = str(source), line, fault

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}:{self.line}"
        return f"{place}: {self.fault}"


class DivergenceError(HinshiError):
    """Training's loss is no longer a number."""
