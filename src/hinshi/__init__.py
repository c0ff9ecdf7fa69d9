"""A small, fast part-of-speech tagger with neural accuracy.

>>> import hinshi
>>> tagger = hinshi.load()
>>> tagger.tag(["The", "dogs", "bark", "."])
['DET', 'NOUN', 'VERB', 'PUNCT']
>>> [token.lemma for token in tagger.tag_text("The dogs barked.")[0]]
['the', 'dog', 'bark', '.']
"""

from importlib import import_module
from typing import TYPE_CHECKING

from hinshi.errors import HinshiError, InputError, ModelError, PatternError
from hinshi.tagger import Tagger, load
from hinshi.tokens import Effort, Tagset, Token

if TYPE_CHECKING:
    from hinshi.glossary import explain
    from hinshi.pattern import Pattern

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

# Maps names to the modules that define them. Tagging needs neither, and starts sooner without them.
_IMPORTED_ON_USE = {"explain": "glossary", "Pattern": "pattern"}

if not TYPE_CHECKING:  # If a type checker saw `__getattr__`, it would accept any name.

    def __getattr__(name: str) -> object:
        if name not in _IMPORTED_ON_USE:
            raise AttributeError(f"module 'hinshi' has no attribute {name!r}")
        module = import_module(f"hinshi.{_IMPORTED_ON_USE[name]}")
        return getattr(module, name)

    def __dir__() -> list[str]:
        return [*globals(), *_IMPORTED_ON_USE]
