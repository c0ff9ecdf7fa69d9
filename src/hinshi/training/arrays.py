"""Converting between NumPy arrays and the tensors of a model file."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hinshi import _native
from hinshi.model.file import numpy_type

Arrays = dict[str, NDArray[Any]]  # A model's tensors, by name.
Integers = NDArray[np.int64]
Floats = NDArray[np.float32]

# This byte ends each packed string, because it never occurs in UTF-8.
STRING_END = b"\xff"


def pack_strings(strings: Iterable[str]) -> NDArray[np.uint8]:
    """Encode strings as one array of bytes."""
    packed = b"".join(text.encode(errors="surrogatepass") + STRING_END for text in strings)
    return np.frombuffer(packed, np.uint8)


def unpack_strings(packed: NDArray[np.uint8]) -> list[str]:
    encoded = packed.tobytes().split(STRING_END)[:-1]
    return [text.decode(errors="surrogatepass") for text in encoded]


def to_tensors(arrays: Arrays) -> _native.Tensors:
    tensors = _native.Tensors()
    for name, array in arrays.items():
        kind = f"{array.dtype.kind.upper()}{8 * array.itemsize}"  # Such as "F32" or "U8".
        tensors.add(name, kind, list(array.shape), array.tobytes())
    return tensors


def to_arrays(tensors: _native.Tensors) -> Arrays:
    return {
        name: np.frombuffer(data, numpy_type(kind)).reshape(shape)
        for name, kind, shape, data in tensors.entries()
    }
