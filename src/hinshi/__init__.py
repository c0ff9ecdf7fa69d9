"""A part-of-speech tagger with neural accuracy at close to dictionary speed."""

from hinshi.errors import HinshiError, InputError, ModelError
from hinshi.tagger import Tagger, load
from hinshi.tokens import Token

__all__ = ["HinshiError", "InputError", "ModelError", "Tagger", "Token", "load"]
