"""NumPy arrays, and the tensors of a model file."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hinshi import _native
from hinshi.model.file import numpy_type

Arrays = dict[str, NDArray[Any]]
Numbers = NDArray[np.int64]


def pack_strings(strings: Iterable[str]) -> NDArray[np.uint8]:
    """Each string is ended by 0xFF, the one byte that no UTF-8 text holds."""
    packed = b"".join(text.encode(errors="surrogatepass") + b"\xff" for text in strings)
    return np.frombuffer(packed, np.uint8)


def unpack_strings(packed: NDArray[np.uint8]) -> list[str]:
    return [each.decode(errors="surrogatepass") for each in packed.tobytes().split(b"\xff")[:-1]]


def to_tensors(arrays: Arrays) -> _native.Tensors:
    tensors = _native.Tensors()
    for name, array in arrays.items():
        kind = f"{array.dtype.kind.upper()}{8 * array.itemsize}"
        tensors.add(name, kind, list(array.shape), array.tobytes())
    return tensors


def to_arrays(tensors: _native.Tensors) -> Arrays:
    return {
        name: np.frombuffer(data, numpy_type(kind)).reshape(shape)
        for name, kind, shape, data in tensors.entries()
    }
