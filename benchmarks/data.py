"""The benchmarks' input files, and the cache of what is slow to make from them."""

from __future__ import annotations

import hashlib
import random
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

from hinshi.errors import InputError
from hinshi.io.files import read_lines
from recipes.words import UNSEEN_TEXTS, WORD, text_files

SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")
RANDOM_WORD_LENGTH = 7


class EnglishText(NamedTuple):
    """Files made from English text that no model has learned from, in a shuffled order."""

    paragraphs: Path  # one paragraph per line
    sentences: Path  # one sentence per line, with spaces between its words, and none repeated
    random_words: Path  # like `sentences`, with random letters in place of each word


@dataclass(frozen=True)
class DataFolder:
    """The folder DATA that docs/benchmarks.md describes, and the work folder for the cache."""

    folder: Path
    work: Path

    def treebank(self, name: str, *parts: str) -> Path:
        """Return the file of the first of `parts` ("train", "dev", "test") that a treebank has."""
        paths = []
        for part in parts:
            paths.append(self.folder / "treebanks" / name / f"{name}-ud-{part}.conllu")
            paths.append(self.folder / "languages" / name / f"{name}-{part}.conllu.xz")
        for path in paths:
            if path.is_file():
                return path
        raise InputError(paths[0], None, f"this treebank is missing, and so is {paths[1]}")

    def english_files(self) -> list[Path]:
        """Return the files of English text that no model has learned from."""
        folder = self.folder / "unseen"
        if not folder.is_dir():
            raise InputError(folder, None, "this folder of English text is missing")
        return text_files(folder)

    def english_lines(self) -> list[str]:
        """Return the paragraphs of `english_files`, in their own order."""
        return [line for file in self.english_files() for line in read_lines(file) if line.strip()]

    def english_text(self) -> EnglishText:
        def files_in(folder: Path) -> EnglishText:
            return EnglishText(
                paragraphs=folder / "paragraphs.txt",
                sentences=folder / "sentences.txt",
                random_words=folder / "unknown.txt",
            )

        def write_files(folder: Path) -> None:
            _write_english_text(self.english_lines(), files_in(folder))

        return files_in(self.cached("unseen", self.english_files(), write_files))

    def language_lines(self, code: str, names: Sequence[str] = UNSEEN_TEXTS) -> list[str]:
        """Return the lines of a language's texts that no model has learned from."""
        lines: list[str] = []
        for name in names:
            path = self.folder / "languages" / code / "text" / f"{name}.txt.zst"
            if not path.is_file():
                raise InputError(path, None, "this text is missing")
            lines += read_lines(path)
        return lines

    def cached(
        self,
        name: str,
        sources: Sequence[Path],
        make: Callable[[Path], None],
        *,
        reuse: bool = True,
    ) -> Path:
        """Return a folder that `make` has filled. It is made again when its sources change."""
        digest = hashlib.sha256()
        for source in sources:
            digest.update(source.read_bytes())
        folder = self.work / f"{name}-{digest.hexdigest()[:8]}"
        if reuse and folder.exists():
            return folder

        print(f"making {folder.name}", file=sys.stderr)
        # An interrupted run must not leave a folder that looks complete.
        draft = folder.with_name(f"{folder.name}.part")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        make(draft)
        shutil.rmtree(folder, ignore_errors=True)
        return draft.rename(folder)


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def _write_english_text(paragraphs: list[str], files: EnglishText) -> None:
    generator = random.Random(0)
    generator.shuffle(paragraphs)
    write_lines(files.paragraphs, paragraphs)

    # A regular expression tokenizes, so that the words favour none of the taggers.
    sentences = []
    for paragraph in paragraphs:
        for sentence in SENTENCE_END.split(paragraph):
            sentences.append(" ".join(WORD.findall(sentence)))
    distinct_sentences = list(dict.fromkeys(sentences))
    write_lines(files.sentences, distinct_sentences)

    def random_word() -> str:
        return "".join(generator.choices(ascii_lowercase, k=RANDOM_WORD_LENGTH))

    random_sentences = []
    for sentence in distinct_sentences:
        random_sentences.append(" ".join(random_word() for _ in sentence.split()))
    write_lines(files.random_words, random_sentences)
