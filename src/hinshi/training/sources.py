"""The files of a run: reading its treebanks, and checking where it will write."""

from __future__ import annotations

import errno
import os
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from hinshi.corpus import Sentence, read_tagged
from hinshi.errors import HinshiError
from hinshi.files import FilePath, read_bytes
from hinshi.model import looks_like_model
from hinshi.training.examples import parts_of
from hinshi.training.settings import Settings
from hinshi.training.vectors import Vectors, read_vectors

# Files, or sentences already in memory.
Treebank = FilePath | Iterable[FilePath] | Iterable[Sentence]
Paths = FilePath | Iterable[FilePath]

# One sentence in this many is held out, up to the limit.
HELD_OUT_PARTS = 20
MOST_HELD_OUT = 2000
# Vector files are searched this many times further than `most_words` for the treebank's words.
VECTOR_SEARCH = 4


@dataclass
class Sources:
    everything: list[Sentence]  # the training files, with any sentences that are held out
    sentences: list[Sentence]
    dev: list[Sentence]
    vectors: list[FilePath]
    text: list[FilePath]
    silver: list[FilePath]
    encoding: str | None

    @staticmethod
    def read(
        treebank: Treebank,
        dev: Treebank | None,
        others: tuple[Paths, Paths, Paths],
        format: str | None,
        encoding: str | None,
    ) -> Sources:
        """`others` are the vector, text and silver files, which are only looked for here."""
        vectors, text, silver = (
            [each] if isinstance(each, str | os.PathLike) else list(each) for each in others
        )
        for path in (*vectors, *text, *silver):
            Path(path).stat()
        everything = _read_treebank(treebank, format, encoding)
        split = (
            _hold_out(everything)
            if dev is None
            else (everything, _read_treebank(dev, format, encoding))
        )
        return Sources(everything, *split, vectors, text, silver, encoding)

    def embeddings(self, settings: Settings) -> Iterator[Vectors]:
        limit = VECTOR_SEARCH * settings.most_words
        return (read_vectors(path, limit, self.encoding) for path in self.vectors)

    def checksum(self) -> int:
        """Of all that a model depends on, so that no run resumes another's work."""
        crc = 0
        for each in (*self.sentences, *self.dev):
            crc = zlib.crc32(repr((each.forms, each.upos, each.xpos, each.heads)).encode(), crc)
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
        for other in (*treebanks, *self.vectors, *self.text, *self.silver, *inputs):
            if (
                other
                and isinstance(other, str | os.PathLike)
                and Path(other).resolve() == path.resolve()
            ):
                raise HinshiError(f"{path} is already one of this run's files; choose another name")

    def check_model_output(self, path: FilePath, *inputs: object) -> None:
        self.check_output(path, *inputs)
        if path == "-":
            raise HinshiError("a model needs a file's name; for standard output, use /dev/stdout")
        # As after `-o *.conllu`, where the model's name was forgotten.
        if Path(path).is_file() and Path(path).stat().st_size:
            with Path(path).open("rb") as file:
                if not looks_like_model(file):
                    raise HinshiError(f"{path} exists and is not a model; choose another name")


def is_tagged(sentence: Sentence) -> bool:
    return any(sentence.upos) or any(sentence.xpos)


def _read_treebank(treebank: Treebank, format: str | None, encoding: str | None) -> list[Sentence]:
    sentences: list[Sentence] = []
    for item in [treebank] if isinstance(treebank, str | os.PathLike) else treebank:
        sentences += (
            read_tagged(item, format, encoding)
            if isinstance(item, str | os.PathLike)
            else [_checked(item)]
        )
    sentences = [sentence for sentence in sentences if sentence.forms]
    if not any(map(is_tagged, sentences)):
        raise HinshiError("there are no tagged sentences to learn from")
    return sentences


def _checked(sentence: object) -> Sentence:
    if not isinstance(sentence, Sentence):
        raise TypeError(
            f"expected files or hinshi.corpus.Sentence(words, upos, xpos), not {sentence!r:.60}"
        )
    if not len(sentence.forms) == len(sentence.upos) == len(sentence.xpos):
        raise HinshiError(f"each word needs a UPOS and an XPOS, or None: {sentence.forms!r:.60}")
    if "_" not in sentence.upos and "_" not in sentence.xpos:
        return sentence
    upos, xpos = (
        [None if t == "_" else t for t in tags] for tags in (sentence.upos, sentence.xpos)
    )
    return replace(sentence, upos=upos, xpos=xpos)


def _hold_out(sentences: list[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Training and dev sentences, the latter from all over the data."""
    tagged = [index for index, sentence in enumerate(sentences) if is_tagged(sentence)]
    if len(tagged) < HELD_OUT_PARTS:
        return sentences, sentences
    parts = max(HELD_OUT_PARTS, len(tagged) // MOST_HELD_OUT)
    held = {i for i, part in zip(tagged, parts_of(len(tagged), parts), strict=True) if part == 7}
    return (
        [sentence for index, sentence in enumerate(sentences) if index not in held],
        [sentences[index] for index in sorted(held)],
    )
