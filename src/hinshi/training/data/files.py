"""The files of a run: what it reads, and checks on where it will write."""

from __future__ import annotations

import errno
import os
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from hinshi.errors import HinshiError
from hinshi.formats import Sentence
from hinshi.io.files import FilePath, read_bytes
from hinshi.model.file import looks_like_model
from hinshi.training.data.dictionary_file import DictionaryFile
from hinshi.training.data.treebanks import columns_of
from hinshi.training.data.vectors import Vectors, read_vectors

Paths = FilePath | Iterable[FilePath]

# Vector files are searched this many times further than `most_words` for the treebank's words.
VECTOR_SEARCH = 4


def existing(paths: Paths) -> list[FilePath]:
    """A missing file is named now, and not after others have been read."""
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    for path in listed:
        Path(path).stat()
    return listed


@dataclass
class Inputs:
    everything: list[Sentence]  # the training files, with any sentences that are held out
    sentences: list[Sentence]
    dev: list[Sentence]
    vectors: list[FilePath]
    text: list[FilePath]
    silver: list[FilePath]
    dictionaries: list[DictionaryFile]
    encoding: str | None

    @property
    def other_files(self) -> list[FilePath]:
        return [
            *self.vectors,
            *self.text,
            *self.silver,
            *(each.source for each in self.dictionaries),
        ]

    def read_vectors(self, most_words: int) -> list[Vectors]:
        return [
            read_vectors(each, VECTOR_SEARCH * most_words, self.encoding) for each in self.vectors
        ]

    def checksum(self) -> int:
        """Of all that a network depends on, so that no run resumes another's work."""
        crc = 0
        for each in (*self.sentences, *self.dev):
            crc = zlib.crc32(repr((each.forms, columns_of(each), each.heads)).encode(), crc)
        for path in (*self.vectors, *self.text, *self.silver):
            # A pipe can be read only once.
            for chunk in filter(None, read_bytes(path) if Path(path).is_file() else ()):
                crc = zlib.crc32(chunk, crc)
        return crc

    def check_output(self, path: FilePath, *inputs: object) -> None:
        """Refuses, before the work and not after it, a path that cannot or must not be written."""
        path = Path(path)
        if path.is_dir():
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            code = errno.EACCES if path.parent.is_dir() else errno.ENOENT
            raise OSError(code, os.strerror(code), str(path))
        treebanks = {each.source for each in (*self.everything, *self.dev)}
        for other in (*treebanks, *self.other_files, *inputs):
            if (
                other
                and isinstance(other, str | os.PathLike)
                and Path(other).resolve() == path.resolve()
            ):
                raise HinshiError(f"{path} is already one of this run's files; choose another name")

    def check_model_output(self, path: FilePath, *inputs: object, force: bool = False) -> None:
        """Only with `force` may it replace a file that is not a model."""
        self.check_output(path, *inputs)
        if path == "-":
            raise HinshiError("a model needs a file's name; for standard output, use /dev/stdout")
        # As after `-o *.conllu`, where the model's name was forgotten.
        if not force and Path(path).is_file() and Path(path).stat().st_size:
            with Path(path).open("rb") as file:
                if not looks_like_model(file):
                    raise HinshiError(f"{path} exists and is not a model; choose another name")
