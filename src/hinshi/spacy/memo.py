"""A cache that is asked for a whole column at once."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

SLOTS = 1 << 16


class Memo(threading.local):
    """Remembers a function's results under 64-bit hashes of its arguments, for each thread.

    A dict waits for memory at every rare word. NumPy's reads overlap, at a third of the cost.
    """

    def __init__(self, function: Callable[[Any], Any], dtype: type) -> None:
        self._function = function
        self._hashes = np.arange(1, SLOTS + 1, dtype=np.int64)  # None belongs in its slot.
        self._results: Any = np.zeros(SLOTS, dtype)

    def map(self, arguments: Sequence[Any], hashes: Any) -> Any:
        slots = hashes & (SLOTS - 1)
        results = self._results[slots]
        (missing,) = (self._hashes[slots] != hashes).nonzero()
        if missing.size:
            new = map(self._function, map(arguments.__getitem__, missing.tolist()))
            slots = slots[missing]
            results[missing] = self._results[slots] = np.fromiter(new, results.dtype)
            self._hashes[slots] = hashes[missing]
        return results
