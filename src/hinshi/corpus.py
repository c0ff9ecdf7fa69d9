"""The sentence classes that `train` and `evaluate` take. `hinshi.formats` reads them from files."""

from hinshi.formats import Sentence, SurfaceToken

__all__ = ["Sentence", "SurfaceToken"]
