"""The benchmark's inputs, and the work folder that keeps what is slow to make from them."""

from __future__ import annotations

import hashlib
import importlib
import random
import re
import shutil
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.taggers import Sentences
from hinshi.errors import InputError
from hinshi.files import read_lines
from hinshi.formats import read_tagged
from recipes.words import WORD, text_files

SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")


def read_gold(treebank: Path, tagset: str) -> tuple[Sentences, Sentences]:
    """The words of each sentence, and their tags."""
    sentences = list(read_tagged(treebank))
    tags = [[tag or "_" for tag in getattr(sentence, tagset)] for sentence in sentences]
    return [sentence.forms for sentence in sentences], tags


def accuracy(found: Sentences, gold: Sentences) -> float:
    """In per cent of words."""
    sentences = zip(found, gold, strict=True)
    right = [a == b for ours, theirs in sentences for a, b in zip(ours, theirs, strict=True)]
    return 100 * sum(right) / len(right)


@dataclass(frozen=True)
class Data:
    folder: Path
    work: Path

    def treebank(self, name: str, part: str) -> Path:
        path = self.folder / "treebanks" / name / f"{name}-ud-{part}.conllu"
        if not path.is_file():
            raise InputError(path, None, "the benchmark needs this treebank")
        return path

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
        """A folder with all the text shuffled, as `paragraphs.txt` and as `sentences.txt`.

        The second has a sentence a line, no sentence twice, and spaces between its words.
        """
        files = text_files(self.folder / "text")

        def shuffle(folder: Path) -> None:
            lines = [line for file in files for line in read_lines(file) if line.strip()]
            random.Random(0).shuffle(lines)
            (folder / "paragraphs.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
            parts = (part for line in lines for part in SENTENCE_END.split(line))
            sentences = dict.fromkeys(" ".join(WORD.findall(part)) for part in parts)
            (folder / "sentences.txt").write_text("\n".join(sentences) + "\n", encoding="utf-8")

        return self._cached("text", files, shuffle)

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
