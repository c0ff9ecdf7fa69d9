"""A small, fast part-of-speech tagger with neural accuracy."""

from hinshi.errors import HinshiError, InputError, ModelError
from hinshi.glossary import explain
from hinshi.pattern import Pattern, PatternError
from hinshi.tagger import Tagger, load
from hinshi.tokens import Token

__all__ = [
    "HinshiError",
    "InputError",
    "ModelError",
    "Pattern",
    "PatternError",
    "Tagger",
    "Token",
    "explain",
    "load",
]
