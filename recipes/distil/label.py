"""Label text with a teacher, as silver files for `hinshi train --silver`.

A student model cuts the text, which has a paragraph a line. The sentences that it doubts most are
labelled first. What the output folder holds is never labelled again, so run the command again to
resume, or with more words and a better student for another round.
"""

from __future__ import annotations

import argparse
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from pathlib import Path

from tqdm import tqdm

import hinshi
from hinshi.formats import read_tagged
from hinshi.io.files import read_lines, writing
from recipes.distil.selection import Novelty, most_doubted_first
from recipes.distil.silver import silver_sentences
from recipes.distil.transformer import Teacher
from recipes.words import text_files

WORDS_AT_ONCE = 50_000  # Enough for batches of one length, with next to no padding.
WORDS_IN_FILE = 500_000  # The most work that an interruption loses.


def take(sentences: Iterator[list[str]], words: float) -> list[list[str]]:
    """The next sentences, until they hold so many words."""
    taken = []
    while words > 0 and (sentence := next(sentences, None)):
        taken.append(sentence)
        words -= len(sentence)
    return taken


def write_silver(teacher: Teacher, sentences: Iterable[list[str]], path: Path) -> None:
    rest = iter(sentences)
    progress = tqdm(desc=path.name, unit=" words", unit_scale=True, disable=None)
    with writing(path) as write, progress:
        while some := take(rest, WORDS_AT_ONCE):
            write(teacher.silver_text(some).encode())
            progress.update(sum(map(len, some)))


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add, files = parser.add_argument, {"type": Path, "nargs": "+"}
    add("teacher", type=Path, help="the folder that recipes.distil.teacher wrote")
    add("text", **files, help="text files, or folders of .txt files; they may be compressed")
    add("--student", required=True, help="a model of the text's language")
    add("--held-out", **files, required=True, help="dev and test files, whose sentences stay out")
    add("--labelled", **files, default=[], help="other silver files, whose sentences stay out")
    add("--words", type=int, default=math.inf, help="stop when the output has so many")
    add("-o", "--output", type=Path, required=True, help="a folder")
    options = parser.parse_args(argv)

    teacher = Teacher.load(options.teacher)
    student = hinshi.load(options.student)
    texts = text_files(*options.text)
    novelty, wanted = Novelty(), options.words
    for sentence in chain.from_iterable(map(read_tagged, options.held_out)):
        novelty.hold_out(sentence.forms)
        novelty.hold_out([token.form for token in sentence.tokens()])
    for forms in chain.from_iterable(map(silver_sentences, options.labelled)):
        novelty.add(forms)
    for forms in chain.from_iterable(map(silver_sentences, options.output.glob("silver-*.tsv.gz"))):
        novelty.add(forms)
        wanted -= len(forms)

    options.output.mkdir(parents=True, exist_ok=True)
    names = (options.output / f"silver-{number:03}.tsv.gz" for number in count(1))
    ranked = most_doubted_first(student, chain.from_iterable(map(read_lines, texts)), novelty)
    while sentences := take(ranked, min(wanted, WORDS_IN_FILE)):
        path, words = next(name for name in names if not name.exists()), sum(map(len, sentences))
        write_silver(teacher, sentences, path)
        print(f"{path}: {words:,} words")
        wanted -= words


if __name__ == "__main__":
    main()
