"""The stored form of a model: tensors, a description, a format version and a checksum."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from typing import Any
from weakref import WeakValueDictionary

from hinshi import _native
from hinshi.errors import ModelError
from hinshi.model.file import Storage, TensorEntry, compute_checksum, read_entries, serialize
from hinshi.model.migration import settings_from_format_1, tensors_from_format_1

FORMAT_VERSION = 3
_PACKAGE_FOLDER = os.path.dirname(os.path.dirname(__file__))  # noqa: PTH120 (pathlib is slow)
BUNDLED_PATH = os.path.join(_PACKAGE_FOLDER, "english.hinshi")  # noqa: PTH118

# Training reads these tensors when it adapts a model. The engine never does.
SAMPLE_TENSORS = ("sample.forms", "sample.words")
# A model has this tensor if it finds words in text without spaces.
UNSPACED_TENSOR = "text.gap_weights"

# The tensors of the models in use, by checksum and size. A model that is loaded again shares them.
_loaded: WeakValueDictionary[tuple[int, int], _native.Tensors] = WeakValueDictionary()


class Model:
    """A model as it is stored. To tag with one, use `hinshi.load`.

    Attributes:
        description: Facts for people, such as the training settings. It is stored as JSON.
        tensors: The data that the engine reads.
        checksum: The checksum of the file that the model was read from, or None.
        format: The format version of that file.
    """

    def __init__(self, description: dict[str, Any], tensors: _native.Tensors) -> None:
        self.description = description
        self.tensors = tensors
        self.checksum: int | None = None
        self.format = FORMAT_VERSION

    @staticmethod
    def read(path: str | os.PathLike[str], is_installed: bool = False) -> Model:
        """Read a model file of this or an older format.

        Args:
            path: The file.
            is_installed: Whether the file belongs to an installed package. Such a file is mapped
                into memory, so that processes share it.

        Raises:
            ModelError: The file is not a model, is damaged, or is too new.
        """
        # A mapped file must not change. An installer replaces a file, but `cp` writes into it,
        # and on Windows a mapped file cannot be replaced at all.
        entries, storage = read_entries(path, memory_map=is_installed and os.name == "posix")
        version = _format_version(path, entries)
        stored_checksum = entries.pop("checksum", None)
        checksum = compute_checksum(entries.values(), storage)
        if stored_checksum != _integer_entry("checksum", checksum):
            raise ModelError(f"{path}: the model is damaged: its checksum is wrong; copy it again")
        description = _description(path, entries)
        del entries["format"], entries["description"]
        if version == 1:
            try:
                entries = tensors_from_format_1(entries)
                description["settings"] = settings_from_format_1(description.get("settings", {}))
            except (KeyError, TypeError, AttributeError) as error:
                raise ModelError(f"{path}: the model is damaged: {error} is missing") from None
        model = Model(description, _shared_tensors(entries, storage, checksum))
        model.checksum = checksum
        model.format = version
        return model

    @property
    def is_unspaced(self) -> bool:
        """Whether the model finds words in text without spaces, such as Chinese."""
        return UNSPACED_TENSOR in self.tensors

    def check_all_tensors_read(self) -> None:
        """Raise an error if building a tagger has left a tensor unread.

        The tensor may belong to a later release, and ignoring it would silently give worse tags.
        """
        unknown = [name for name in self.tensors.unread() if name not in SAMPLE_TENSORS]
        if unknown:
            raise _native.ModelError(
                f"it has a tensor that this hinshi does not know, {unknown[0]!r:.60}; "
                "if a later release made it, upgrade hinshi"
            )

    def to_bytes(self) -> bytes:
        """Return the content of the model's file, in the current format."""
        description = json.dumps(self.description, sort_keys=True).encode()
        entries = [TensorEntry(*entry) for entry in self.tensors.entries()]
        entries.append(_integer_entry("format", FORMAT_VERSION))
        entries.append(TensorEntry("description", "U8", [len(description)], description))
        entries.append(_integer_entry("checksum", compute_checksum(entries)))
        return serialize(entries)

    def write(self, path: str | os.PathLike[str]) -> None:
        """Save the model. An existing file is replaced only once the new one is complete."""
        from hinshi.io.files import replacing

        with replacing(path) as file:
            file.write(self.to_bytes())

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (json.dumps(self.description, sort_keys=True), self.tensors.entries())


def _format_version(path: str | os.PathLike[str], entries: dict[str, TensorEntry]) -> int:
    if "format" not in entries:
        raise ModelError(f"{path}: this safetensors file is not a hinshi model")
    version = int.from_bytes(entries["format"].data, "little")
    if version > FORMAT_VERSION:
        raise ModelError(
            f"{path}: the model has format {version}, and this hinshi reads up to "
            f"{FORMAT_VERSION}: upgrade hinshi"
        )
    return version


def _description(path: str | os.PathLike[str], entries: dict[str, TensorEntry]) -> dict[str, Any]:
    try:
        return dict(json.loads(bytes(entries["description"].data)))
    except (KeyError, TypeError, ValueError, RecursionError):
        raise ModelError(f"{path}: the model is damaged: it has no description") from None


def _integer_entry(name: str, value: int) -> TensorEntry:
    return TensorEntry(name, "U32", [1], value.to_bytes(4, "little"))


def _shared_tensors(
    entries: dict[str, TensorEntry], storage: Storage, checksum: int
) -> _native.Tensors:
    """Return native tensors for the entries, reusing those of an equal model that is in use."""
    size = sum(len(entry.data) for entry in entries.values())
    tensors = _loaded.get((checksum, size))
    if tensors is None:
        tensors = _native_tensors(entries.values(), storage)
        _loaded[checksum, size] = tensors
    return tensors


def _native_tensors(
    entries: Iterable[TensorEntry], storage: Storage | None = None
) -> _native.Tensors:
    """Hand the entries to the native module. Data that is a view of `storage` is not copied."""
    tensors = _native.Tensors()
    for name, dtype, shape, data in entries:
        tensors.add(name, dtype, shape, data, storage)
    return tensors


def _unpickle(description: str, entries: list[TensorEntry]) -> Model:
    """Rebuild a pickled model. Saved pickles name this function, so it must not move."""
    return Model(json.loads(description), _native_tensors(entries))
