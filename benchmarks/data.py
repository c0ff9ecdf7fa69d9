"""The benchmark's inputs, and the work folder that keeps what is slow to make from them."""

from __future__ import annotations

import hashlib
import importlib
import random
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

from benchmarks.taggers import Sentences
from hinshi.errors import InputError
from hinshi.evaluation import compare
from hinshi.formats import Sentence, read_tagged
from hinshi.io.files import read_lines
from recipes.words import WORD, text_files

SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")


def read_gold(treebank: Path, tagset: str) -> tuple[Sentences, Sentences]:
    """The words of each sentence, and their tags."""
    sentences = list(read_tagged(treebank))
    tags = [[tag or "_" for tag in getattr(sentence, tagset)] for sentence in sentences]
    return [sentence.forms for sentence in sentences], tags


def accuracy(found: Sentences, gold: Sentences, tagset: str) -> float:
    """In per cent of words, as `hinshi evaluate` counts it."""

    def tagged(tags: list[str]) -> Sentence:
        columns = {"upos": [None] * len(tags), "xpos": [None] * len(tags), tagset: tags}
        return Sentence(["word"] * len(tags), **columns)

    given = [[tag or "_" for tag in tags] for tags in found]
    return compare(map(tagged, gold), map(tagged, given)).tagsets[tagset].words.f1 or 0.0


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


@dataclass(frozen=True)
class Data:
    folder: Path
    work: Path

    def treebank(self, name: str, *parts: str) -> Path:
        """The first of these parts that the treebank has."""
        paths = []
        for part in parts:
            paths.append(self.folder / "treebanks" / name / f"{name}-ud-{part}.conllu")
            paths.append(self.folder / "languages" / name / f"{name}-{part}.conllu.xz")
        if found := next(filter(Path.is_file, paths), None):
            return found
        raise InputError(paths[0], None, "the benchmark needs this treebank")

    def trained(self, peer: str, treebank: Path, tagset: str) -> Path:
        """The folder of a peer's model. Its `seconds` file holds the CPU time of the training."""

        def train(folder: Path) -> None:
            module = importlib.import_module(f"benchmarks.taggers.{peer}")
            words, tags = read_gold(treebank, tagset)
            start = time.process_time()
            module.train(treebank, words, tags, folder)
            (folder / "seconds").write_text(f"{time.process_time() - start:.2f}")

        return self._cached(f"{peer}-{treebank.stem}-{tagset}", [treebank], train)

    def text(self) -> Path:
        """A folder with the unseen text, shuffled, in three files.

        `paragraphs.txt` has a paragraph a line. `sentences.txt` has a sentence a line, no sentence
        twice, and spaces between its words. `unknown.txt` has random letters for each such word.
        """
        files = text_files(self.folder / "unseen")

        def shuffle(folder: Path) -> None:
            lines = [line for file in files for line in read_lines(file) if line.strip()]
            draw = random.Random(0)
            draw.shuffle(lines)
            parts = (part for line in lines for part in SENTENCE_END.split(line))
            sentences = dict.fromkeys(" ".join(WORD.findall(part)) for part in parts)
            unknown = (
                " ".join("".join(draw.choices(ascii_lowercase, k=7)) for _ in sentence.split())
                for sentence in sentences
            )
            write_lines(folder / "paragraphs.txt", lines)
            write_lines(folder / "sentences.txt", sentences)
            write_lines(folder / "unknown.txt", unknown)

        return self._cached("unseen", files, shuffle)

    def _cached(self, name: str, sources: Sequence[Path], make: Callable[[Path], None]) -> Path:
        digest = hashlib.sha256()
        for source in sources:
            digest.update(source.read_bytes())
        folder = self.work / f"{name}-{digest.hexdigest()[:8]}"
        if not folder.exists():
            print(f"making {folder.name}", file=sys.stderr)
            draft = folder.with_name(f"{folder.name}.part")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            make(draft)
            draft.rename(folder)
        return folder
