"""Reading and writing the safetensors container that holds a model.

A file has three parts: the length of its header, a JSON header that gives each tensor's type, shape
and offsets, and the tensors' bytes. The safetensors library is not used, because it would copy
every tensor.
"""

from __future__ import annotations

import io
import json
import mmap
import os
import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple

from hinshi.errors import ModelError

MAX_FILE_BYTES = 1 << 31
MAX_DIMENSION = (1 << 32) - 1
HEADER_LENGTH_BYTES = 8
ALIGNMENT_BYTES = 8  # The size of the widest type.
LARGE_TENSOR_BYTES = 1 << 19

# The memory that holds a file's tensors.
Storage = bytes | mmap.mmap


class TensorEntry(NamedTuple):
    """A tensor as it is stored. `dtype` is a safetensors type, such as "F32"."""

    name: str
    dtype: str
    shape: list[int]
    data: bytes | memoryview


def numpy_type(dtype: str) -> str:
    """Return NumPy's name for a safetensors type: "f4" for "F32"."""
    return f"{dtype[0].lower()}{_item_size(dtype)}"


def looks_like_model(file: io.BufferedReader) -> bool:
    """Return whether the file starts like a safetensors file, without consuming any of it."""
    # The three high bytes of the header's length are zero, and the JSON follows them.
    return file.peek(HEADER_LENGTH_BYTES + 1).startswith(b"\0\0\0{", HEADER_LENGTH_BYTES - 3)


def read_entries(
    path: str | os.PathLike[str], memory_map: bool
) -> tuple[dict[str, TensorEntry], Storage]:
    """Return the file's tensors by name, and the storage that their data are views of."""
    with open(os.fspath(path), "rb") as file:  # noqa: PTH123 (pathlib is slow to import)
        if not looks_like_model(file):  # A corpus that is given by mistake is not read to its end.
            raise ModelError(f"{path}: not a hinshi model, or a damaged one")
        try:
            header = _read_header(file)
            size = _data_size(header)
            storage = _map_data(file, size) if memory_map else _read_data(file, size)
            data = memoryview(storage)[len(storage) - size :]
            entries = {}
            for name, info in header.items():
                start, end = info["data_offsets"]
                entries[name] = TensorEntry(
                    name, str(info["dtype"]), info["shape"], data[start:end]
                )
            return entries, storage
        except (AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
            raise ModelError(f"{path}: the model is cut short or damaged ({error})") from None


def serialize(entries: Iterable[TensorEntry]) -> bytes:
    """Return the content of a file that holds these tensors."""
    # With the widest types first, after a padded header, every tensor is aligned.
    entries = sorted(entries, key=lambda entry: (-_item_size(entry.dtype), entry.name))
    header = {}
    start = 0
    for name, dtype, shape, data in entries:
        end = start + len(data)
        header[name] = {"dtype": dtype, "shape": shape, "data_offsets": [start, end]}
        start = end
    header_bytes = json.dumps(header, separators=(",", ":")).encode()
    header_bytes += b" " * (-len(header_bytes) % ALIGNMENT_BYTES)
    length_bytes = len(header_bytes).to_bytes(HEADER_LENGTH_BYTES, "little")
    return b"".join([length_bytes, header_bytes, *(entry.data for entry in entries)])


def compute_checksum(entries: Iterable[TensorEntry], storage: Storage | None = None) -> int:
    """Return the CRC-32 of every tensor's name, type, shape and bytes, in order of name.

    If `storage` is a mapped file, its pages are released after each large tensor is read, because
    most texts need only a small part of such a tensor.
    """
    crc = 0
    for name, dtype, shape, data in sorted(entries, key=lambda entry: entry.name):
        crc = zlib.crc32(f"{name} {dtype} {shape}".encode(), crc)
        crc = zlib.crc32(data, crc)
        if isinstance(storage, mmap.mmap) and len(data) > LARGE_TENSOR_BYTES:
            storage.madvise(mmap.MADV_DONTNEED)
    return crc


def _item_size(dtype: str) -> int:
    bits = int(dtype[1:])
    return bits // 8


def _read_header(file: io.BufferedReader) -> Any:
    length = int.from_bytes(file.read(HEADER_LENGTH_BYTES), "little")
    header = json.loads(_read_exactly(file, length))
    header.pop("__metadata__", None)
    return header


def _data_size(header: dict[str, Any]) -> int:
    """Return the size of all tensors, and check that they follow each other without a gap."""
    position = 0
    for name, info in sorted(header.items(), key=lambda pair: pair[1]["data_offsets"]):
        start, end = info["data_offsets"]
        has_shape = all(type(size) is int and 0 <= size <= MAX_DIMENSION for size in info["shape"])
        if start != position or end < start or not has_shape:
            raise ValueError(f"{name!r:.60} has invalid offsets or an invalid shape")
        position = end
    return position


def _map_data(file: io.BufferedReader, size: int) -> Storage:
    """Map the whole file into memory. Exactly `size` bytes must be left after its header."""
    if file.tell() + size != os.fstat(file.fileno()).st_size:
        raise ValueError("it has the wrong length")
    try:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError:  # Some file systems cannot map files.
        return _read_exactly(file, size)


def _read_data(file: io.BufferedReader, size: int) -> bytes:
    data = _read_exactly(file, size)
    if file.read(1):
        raise ValueError("it has data after its last tensor")
    return data


def _read_exactly(file: io.BufferedReader, size: int) -> bytes:
    if 0 <= size <= MAX_FILE_BYTES:
        data = file.read(size)
        if len(data) == size:
            return data
    raise ValueError("it ends too soon")
