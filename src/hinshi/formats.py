"""The public reader of tagged files. `hinshi.corpus` has a module for each format."""

from hinshi.corpus import read_tagged

__all__ = ["read_tagged"]
