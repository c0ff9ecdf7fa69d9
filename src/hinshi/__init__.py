"""A small, fast part-of-speech tagger with neural accuracy."""

from importlib import import_module
from typing import TYPE_CHECKING

from hinshi.errors import HinshiError, InputError, ModelError
from hinshi.tagger import Tagger, load
from hinshi.tokens import Effort, Tagset, Token

if TYPE_CHECKING:
    from hinshi.glossary import explain
    from hinshi.pattern import Pattern, PatternError

__all__ = [
    "Effort",
    "HinshiError",
    "InputError",
    "ModelError",
    "Pattern",
    "PatternError",
    "Tagger",
    "Tagset",
    "Token",
    "explain",
    "load",
]

# Tagging needs none of these, and starts sooner without their modules.
_IMPORTED_ON_USE = {"explain": "glossary", "Pattern": "pattern", "PatternError": "pattern"}

if not TYPE_CHECKING:  # A type checker would accept any name.

    def __getattr__(name: str) -> object:
        if name not in _IMPORTED_ON_USE:
            raise AttributeError(f"module 'hinshi' has no attribute {name!r}")
        return getattr(import_module(f"hinshi.{_IMPORTED_ON_USE[name]}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *_IMPORTED_ON_USE]
