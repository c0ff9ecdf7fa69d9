"""The model file: a safetensors file with a format version, a description and a checksum."""

from __future__ import annotations

import io
import json
import os
import zlib
from collections.abc import Iterable
from typing import Any

from hinshi import _native
from hinshi.errors import ModelError
from hinshi.migration import Entry, settings_from_format_1, tensors_from_format_1

FORMAT_VERSION = 3
LARGEST_TENSOR = 1 << 30  # in bytes
BUNDLED_PATH = os.path.join(os.path.dirname(__file__), "english.hinshi")  # noqa: PTH118, PTH120

# Text that only adapting reads.
SAMPLE_TENSORS = ("sample.forms", "sample.words")


class Model:
    """A model as it is stored: tensors for the engine, and a description for people."""

    def __init__(self, description: dict[str, Any], tensors: _native.Tensors) -> None:
        self.description = description
        self.tensors = tensors
        # These two are of the file that it was read from.
        self.checksum: int | None = None
        self.format = FORMAT_VERSION

    @staticmethod
    def read(path: str | os.PathLike[str]) -> Model:
        entries = _read_entries(path)
        if "format" not in entries:
            raise ModelError(f"{path}: this safetensors file is not a hinshi model")
        version = int.from_bytes(entries["format"][3], "little")
        if version > FORMAT_VERSION:
            raise ModelError(
                f"{path}: the model has format {version}, and this hinshi reads up to "
                f"{FORMAT_VERSION}: upgrade hinshi"
            )
        stored = entries.pop("checksum", None)
        checksum = _checksum(entries.values())
        if stored != _integer_entry("checksum", checksum):
            raise ModelError(f"{path}: the model is damaged: its checksum is wrong; copy it again")
        try:
            description = dict(json.loads(entries.pop("description")[3]))
        except (KeyError, TypeError, ValueError, RecursionError):
            raise ModelError(f"{path}: the model is damaged: it has no description") from None
        del entries["format"]
        if version == 1:
            try:
                entries = tensors_from_format_1(entries)
                description["settings"] = settings_from_format_1(description.get("settings", {}))
            except (KeyError, TypeError, AttributeError) as error:
                raise ModelError(f"{path}: the model is damaged: {error} is wanting") from None
        # One at a time, so that only one tensor is ever held twice.
        model = _assemble(description, (entries.pop(name) for name in list(entries)))
        model.checksum, model.format = checksum, version
        return model

    def refuse_unread_tensors(self) -> None:
        """Call it once a tagger is built. Without a part that it lacks, tags would be worse."""
        if unknown := [name for name in self.tensors.unread() if name not in SAMPLE_TENSORS]:
            raise _native.ModelError(
                f"it has a tensor that this hinshi does not know, {unknown[0]!r:.60}; "
                "if a later release made it, upgrade hinshi"
            )

    def to_bytes(self) -> bytes:
        """The file's content."""
        text = json.dumps(self.description, sort_keys=True).encode()
        entries = [
            *self.tensors.entries(),
            _integer_entry("format", FORMAT_VERSION),
            ("description", "U8", [len(text)], text),
        ]
        entries.append(_integer_entry("checksum", _checksum(entries)))
        return _file_content(entries)

    def write(self, path: str | os.PathLike[str]) -> None:
        from hinshi.io.files import replacing

        with replacing(path) as file:
            file.write(self.to_bytes())

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (json.dumps(self.description, sort_keys=True), self.tensors.entries())


def numpy_type(kind: str) -> str:
    """From safetensors' "F32" to NumPy's "f4"."""
    return f"{kind[0].lower()}{int(kind[1:]) // 8}"


def looks_like_model(file: io.BufferedReader) -> bool:
    """A safetensors file starts with its header's length, in 8 bytes, and then JSON."""
    return file.peek(9)[5:9] == b"\0\0\0{"


def _checksum(entries: Iterable[Entry]) -> int:
    """CRC-32 of every tensor's name, type, shape and bytes, in order of name."""
    crc = 0
    for name, kind, shape, data in sorted(entries):
        crc = zlib.crc32(data, zlib.crc32(f"{name} {kind} {shape}".encode(), crc))
    return crc


def _file_content(entries: list[Entry]) -> bytes:
    """The widest types come first, after a padded header, so that every tensor is aligned."""
    entries = sorted(entries, key=lambda entry: (-int(entry[1][1:]), entry[0]))
    header, start = {}, 0
    for name, kind, shape, data in entries:
        header[name] = {"dtype": kind, "shape": shape, "data_offsets": [start, start + len(data)]}
        start += len(data)
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)
    return b"".join([len(text).to_bytes(8, "little"), text, *(entry[3] for entry in entries)])


def _read_entries(path: str | os.PathLike[str]) -> dict[str, Entry]:
    """A tensor at a time. The safetensors library would hold the whole file twice."""
    with open(os.fspath(path), "rb") as file:  # noqa: PTH123 (pathlib is slow to import)
        if not looks_like_model(file):  # A corpus given by mistake is not read to its end.
            raise ModelError(f"{path}: not a hinshi model, or a damaged one")
        entries, position = {}, 0
        try:
            header = json.loads(_read_exactly(file, int.from_bytes(file.read(8), "little")))
            header.pop("__metadata__", None)
            for name, item in sorted(header.items(), key=lambda pair: pair[1]["data_offsets"]):
                (start, end), shape = item["data_offsets"], item["shape"]
                if start != position or not all(type(n) is int and 0 <= n < 2**32 for n in shape):
                    raise ValueError(f"{name!r:.60} is out of place")
                entries[name] = name, str(item["dtype"]), shape, _read_exactly(file, end - start)
                position = end
            if file.read(1):
                raise ValueError("it goes on after its last tensor")
        except (KeyError, TypeError, ValueError, RecursionError) as error:
            raise ModelError(f"{path}: the model is cut short or damaged ({error})") from None
    return entries


def _read_exactly(file: io.BufferedReader, size: int) -> bytes:
    if not 0 <= size <= LARGEST_TENSOR or len(data := file.read(size)) < size:
        raise ValueError("it ends too soon")
    return data


def _integer_entry(name: str, value: int) -> Entry:
    return name, "U32", [1], value.to_bytes(4, "little")


def _assemble(description: dict[str, Any], entries: Iterable[Entry]) -> Model:
    tensors = _native.Tensors()
    for entry in entries:
        tensors.add(*entry)
    return Model(description, tensors)


def _unpickle(description: str, entries: list[Entry]) -> Model:
    return _assemble(json.loads(description), entries)
