"""Reading the input files of a training run."""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from hinshi import _native
from hinshi.formats import Sentence
from hinshi.io.files import FilePath, read_bytes, read_lines
from hinshi.training.data.conventions import in_first_conventions
from hinshi.training.data.dictionary_file import DictionaryFile, read_dictionary
from hinshi.training.data.treebanks import (
    Treebank,
    hold_out,
    in_one_tag_set,
    read_treebank,
    tag_columns,
    with_blank_xpos,
)
from hinshi.training.data.vectors import Vectors, read_vectors
from hinshi.training.reporting import Report

Paths = FilePath | Iterable[FilePath]

# To find the treebank's rarer words, a vector file is read this many times past `most_words`.
VECTOR_SEARCH_FACTOR = 4


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """The data of a run. Files that can be very large are listed here, and streamed later."""

    sentences: list[Sentence]  # The network is trained on these.
    dev: list[Sentence]
    all_sentences: list[Sentence]  # The training files, including any held-out sentences.
    dictionaries: list[DictionaryFile]
    vectors: list[FilePath]
    text: list[FilePath]
    silver: list[FilePath]
    encoding: str | None

    @property
    def has_separate_dev(self) -> bool:
        return self.dev is not self.sentences

    @property
    def files(self) -> list[FilePath]:
        sentences = self.all_sentences + self.dev
        treebanks = {sentence.source for sentence in sentences if sentence.source}
        dictionaries = [dictionary.source for dictionary in self.dictionaries]
        return [*treebanks, *dictionaries, *self.vectors, *self.text, *self.silver]

    def read_vectors(self, max_words: int) -> list[Vectors]:
        limit = VECTOR_SEARCH_FACTOR * max_words
        return [read_vectors(path, limit, self.encoding) for path in self.vectors]

    def tokenize_text(self, tokenizer_tensors: _native.Tensors) -> Iterator[list[str]]:
        """Yield the words of each sentence in the unlabelled text."""
        segmenter = _native.Segmenter(tokenizer_tensors)
        for path in self.text:
            for line in read_lines(path, self.encoding):
                if not line.strip():
                    continue
                for sentence in segmenter.segment(line.encode(), False):
                    yield [word for word, *_ in sentence]

    def checksum(self) -> int:
        """Return a checksum of the data that the network depends on."""
        crc = 0
        for sentence in self.sentences + self.dev:
            content = (sentence.forms, tag_columns(sentence), sentence.heads)
            crc = zlib.crc32(repr(content).encode(), crc)
        for path in self.vectors + self.text + self.silver:
            if not Path(path).is_file():  # A pipe can be read only once.
                continue
            for chunk in read_bytes(path):
                if chunk:
                    crc = zlib.crc32(chunk, crc)
        return crc


def read_inputs(
    treebank: Treebank,
    dev: Treebank | None,
    *,
    vectors: Paths = (),
    text: Paths = (),
    silver: Paths = (),
    dictionaries: Paths = (),
    format: str | None = None,
    encoding: str | None = None,
    is_adapting: bool = False,
    report: Report,
) -> Inputs:
    """Read the treebanks and dictionaries, and hold out a dev set if none is given.

    When a model is adapted, the sentences are taken as they are, and none is held out.
    """
    # A missing file is reported before any time is spent on the others.
    vector_paths = _existing_paths(vectors)
    text_paths = _existing_paths(text)
    silver_paths = _existing_paths(silver)
    dictionary_files = [read_dictionary(path, encoding) for path in _existing_paths(dictionaries)]

    all_sentences = in_one_tag_set(read_treebank(treebank, format, encoding), report)
    if not is_adapting:
        all_sentences = in_first_conventions(with_blank_xpos(all_sentences), report)

    sentences = all_sentences
    if dev is not None:
        dev_sentences = read_treebank(dev, format, encoding)
    elif is_adapting:
        dev_sentences = all_sentences
    else:
        sentences, dev_sentences = hold_out(all_sentences)

    return Inputs(
        sentences=sentences,
        dev=dev_sentences,
        all_sentences=all_sentences,
        dictionaries=dictionary_files,
        vectors=vector_paths,
        text=text_paths,
        silver=silver_paths,
        encoding=encoding,
    )


def _existing_paths(paths: Paths) -> list[FilePath]:
    """Return the paths as a list. Raise FileNotFoundError if one does not exist."""
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    for path in listed:
        Path(path).stat()
    return listed
