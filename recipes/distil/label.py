"""Label text with a teacher, and write silver files for `hinshi train --silver`.

The text has one paragraph on each line. A student model tokenizes it, and the sentences that the
student doubts most are labelled first. Sentences that are already in the output folder are skipped.
So run the command again to resume, or with more words and a better student for another round.
"""

from __future__ import annotations

import argparse
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from tqdm import tqdm

import hinshi
from hinshi.formats import read_tagged
from hinshi.io.files import read_lines, writing
from hinshi.training.data.silver_file import read_silver
from recipes.distil.selection import Novelty, most_doubted_first
from recipes.distil.transformer import Teacher
from recipes.words import text_files

WORDS_AT_ONCE = 50_000  # This is enough to fill batches with sentences of one length.
WORDS_IN_FILE = 500_000  # An interruption loses at most this much work.


def take_words(sentences: Iterator[list[str]], word_count: float) -> list[list[str]]:
    """Take the next sentences, until they have `word_count` words or there are no more."""
    taken = []
    while word_count > 0 and (sentence := next(sentences, None)):
        taken.append(sentence)
        word_count -= len(sentence)
    return taken


def write_silver(teacher: Teacher, sentences: Iterable[list[str]], path: Path) -> None:
    remaining = iter(sentences)
    progress = tqdm(desc=path.name, unit=" words", unit_scale=True, disable=None)
    with writing(path) as write, progress:
        while chunk := take_words(remaining, WORDS_AT_ONCE):
            write(teacher.silver_text(chunk).encode())
            progress.update(sum(map(len, chunk)))


def hold_out_files(novelty: Novelty, paths: Iterable[Path]) -> None:
    for path in paths:
        for sentence in read_tagged(path):
            novelty.hold_out(sentence.forms)
            # With multiword tokens, the text of a sentence differs from its words.
            novelty.hold_out([token.form for token in sentence.tokens()])


def add_silver_files(novelty: Novelty, paths: Iterable[Path]) -> int:
    """Record sentences that are labelled already, and return their number of words."""
    word_count = 0
    for path in paths:
        for sentence in read_silver(path):
            novelty.add(sentence.forms)
            word_count += len(sentence.forms)
    return word_count


def next_output_path(folder: Path) -> Path:
    number = 1
    while (path := folder / f"silver-{number:03}.tsv.gz").exists():
        number += 1
    return path


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", type=Path, help="the folder that recipes.distil.teacher wrote")
    parser.add_argument(
        "text", type=Path, nargs="+", help="text files or folders of them; they may be compressed"
    )
    parser.add_argument("--student", required=True, help="a model of the text's language")
    parser.add_argument(
        "--held-out",
        type=Path,
        nargs="+",
        required=True,
        help="dev and test files, whose sentences are skipped",
    )
    parser.add_argument(
        "--labelled",
        type=Path,
        nargs="+",
        default=[],
        help="other silver files, whose sentences are skipped",
    )
    parser.add_argument(
        "--words", type=int, default=math.inf, help="stop when the output has this many words"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, help="a folder")
    return parser.parse_args(argv)


def main(argv: Sequence[str] | None = None) -> None:
    options = parse_arguments(argv)
    teacher = Teacher.load(options.teacher)
    student = hinshi.load(options.student)
    paragraphs = chain.from_iterable(map(read_lines, text_files(*options.text)))

    novelty = Novelty()
    hold_out_files(novelty, options.held_out)
    add_silver_files(novelty, options.labelled)
    words_done = add_silver_files(novelty, options.output.glob("silver-*.tsv.gz"))

    options.output.mkdir(parents=True, exist_ok=True)
    ranked = most_doubted_first(student, paragraphs, novelty)
    while sentences := take_words(ranked, min(options.words - words_done, WORDS_IN_FILE)):
        path = next_output_path(options.output)
        write_silver(teacher, sentences, path)
        word_count = sum(map(len, sentences))
        print(f"{path}: {word_count:,} words")
        words_done += word_count


if __name__ == "__main__":
    main()
