"""The model file: a safetensors file with a format version, a description and a checksum."""

from __future__ import annotations

import io
import json
import mmap
import os
import zlib
from collections.abc import Iterable, Iterator
from typing import Any
from weakref import WeakValueDictionary

from hinshi import _native
from hinshi.errors import ModelError
from hinshi.migration import Entry, settings_from_format_1, tensors_from_format_1

FORMAT_VERSION = 3
MAX_FILE_BYTES = 1 << 31
LARGE_TENSOR_BYTES = 1 << 19
BUNDLED_PATH = os.path.join(os.path.dirname(__file__), "english.hinshi")  # noqa: PTH118, PTH120

# Text that only adapting reads.
SAMPLE_TENSORS = ("sample.forms", "sample.words")

# The tensors of the models in use, by checksum and size, so that loading one again shares them.
_loaded: WeakValueDictionary[tuple[int, int], _native.Tensors] = WeakValueDictionary()


class Model:
    """A model as it is stored: tensors for the engine, and a description for people."""

    def __init__(self, description: dict[str, Any], tensors: _native.Tensors) -> None:
        self.description = description
        self.tensors = tensors
        # These two are of the file that it was read from.
        self.checksum: int | None = None
        self.format = FORMAT_VERSION

    @staticmethod
    def read(path: str | os.PathLike[str], is_installed: bool = False) -> Model:
        """The file of an installed model is mapped into memory, and any other is read."""
        content, entries = _read_entries(path, is_installed)
        if "format" not in entries:
            raise ModelError(f"{path}: this safetensors file is not a hinshi model")
        version = int.from_bytes(entries["format"][3], "little")
        if version > FORMAT_VERSION:
            raise ModelError(
                f"{path}: the model has format {version}, and this hinshi reads up to "
                f"{FORMAT_VERSION}: upgrade hinshi"
            )
        stored = entries.pop("checksum", None)
        checksum = _checksum(_in_turn(entries, content))
        if stored != _integer_entry("checksum", checksum):
            raise ModelError(f"{path}: the model is damaged: its checksum is wrong; copy it again")
        try:
            description = dict(json.loads(bytes(entries.pop("description")[3])))
        except (KeyError, TypeError, ValueError, RecursionError):
            raise ModelError(f"{path}: the model is damaged: it has no description") from None
        del entries["format"]
        if version == 1:
            try:
                entries = tensors_from_format_1(entries)
                description["settings"] = settings_from_format_1(description.get("settings", {}))
            except (KeyError, TypeError, AttributeError) as error:
                raise ModelError(f"{path}: the model is damaged: {error} is wanting") from None
        identity = checksum, sum(len(data) for *_, data in entries.values())
        if (tensors := _loaded.get(identity)) is None:
            tensors = _loaded[identity] = _tensors_of(entries.values(), content)
        model = Model(description, tensors)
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
        entries.append(_integer_entry("checksum", _checksum(sorted(entries))))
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
    """CRC-32 of every tensor's name, type, shape and bytes. They must come in order of name."""
    crc = 0
    for name, kind, shape, data in entries:
        crc = zlib.crc32(data, zlib.crc32(f"{name} {kind} {shape}".encode(), crc))
    return crc


def _in_turn(entries: dict[str, Entry], content: bytes | mmap.mmap) -> Iterator[Entry]:
    """In order of name. A mapped table leaves memory again, since most texts need little of it."""
    for entry in sorted(entries.values()):
        yield entry
        if isinstance(content, mmap.mmap) and len(entry[3]) > LARGE_TENSOR_BYTES:
            content.madvise(mmap.MADV_DONTNEED)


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


def _read_entries(
    path: str | os.PathLike[str], is_installed: bool
) -> tuple[bytes | mmap.mmap, dict[str, Entry]]:
    """The file's content, and the tensors as views of it. The safetensors library would copy."""
    with open(os.fspath(path), "rb") as file:  # noqa: PTH123 (pathlib is slow to import)
        if not looks_like_model(file):  # A corpus given by mistake is not read to its end.
            raise ModelError(f"{path}: not a hinshi model, or a damaged one")
        try:
            header = json.loads(_read_exactly(file, int.from_bytes(file.read(8), "little")))
            header.pop("__metadata__", None)
            size = _data_size(header)
            # A mapped file must not change. Installers put a new file in its place, but `cp` writes
            # into a user's own, and on Windows a mapped file cannot be replaced at all.
            if is_installed and os.name == "posix":
                content, data = _map_rest(file, size)
            else:
                content = _read_exactly(file, size)
                data = memoryview(content)
                if file.read(1):
                    raise ValueError("it goes on after its last tensor")
            return content, {
                name: (name, str(item["dtype"]), item["shape"], data[slice(*item["data_offsets"])])
                for name, item in header.items()
            }
        except (AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
            raise ModelError(f"{path}: the model is cut short or damaged ({error})") from None


def _data_size(header: dict[str, Any]) -> int:
    """Checks that the tensors lie end to end."""
    position = 0
    for name, item in sorted(header.items(), key=lambda pair: pair[1]["data_offsets"]):
        start, end = item["data_offsets"]
        has_shape = all(type(side) is int and 0 <= side < 2**32 for side in item["shape"])
        if start != position or end < start or not has_shape:
            raise ValueError(f"{name!r:.60} is out of place")
        position = end
    return position


def _map_rest(file: io.BufferedReader, size: int) -> tuple[bytes | mmap.mmap, memoryview]:
    """The whole file, and its last `size` bytes, which must be all that is left to read."""
    if file.tell() + size != os.fstat(file.fileno()).st_size:
        raise ValueError("it has the wrong length")
    content: bytes | mmap.mmap
    try:
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError:  # Not every file system can.
        content = _read_exactly(file, size)
    return content, memoryview(content)[len(content) - size :]


def _read_exactly(file: io.BufferedReader, size: int) -> bytes:
    if not 0 <= size <= MAX_FILE_BYTES or len(data := file.read(size)) < size:
        raise ValueError("it ends too soon")
    return data


def _integer_entry(name: str, value: int) -> Entry:
    return name, "U32", [1], value.to_bytes(4, "little")


def _tensors_of(
    entries: Iterable[Entry], content: bytes | mmap.mmap | None = None
) -> _native.Tensors:
    """An entry that is a view of `content` is not copied."""
    tensors = _native.Tensors()
    for entry in entries:
        tensors.add(*entry, content)
    return tensors


def _unpickle(description: str, entries: list[Entry]) -> Model:
    return Model(json.loads(description), _tensors_of(entries))
