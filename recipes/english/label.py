"""Label a folder of text with the teacher, on hinshi's own tokens and sentences.

Each NAME.txt, with a paragraph a line, gives a silver file NAME.tsv.xz for `hinshi train --silver`.
Finished files are skipped, so run the same command again to resume.
"""

from __future__ import annotations

import argparse
import lzma
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from torch import Tensor
from tqdm import tqdm

import hinshi
from hinshi.files import read_lines, replacing
from recipes.english.roberta import TAGSETS, Teacher
from recipes.words import text_files

SURE = 0.98  # From here up, a cell holds the tag alone.
LEAST_LISTED = 0.02
MOST_LISTED = 4
SENTENCES_AT_ONCE = 4000  # Enough for batches of one length, with next to no padding.


def cells(probabilities: Tensor, tags: Sequence[str]) -> Iterator[str]:
    """`NOUN` or `NOUN 0.84 ADJ 0.13` for each word."""
    best = probabilities.topk(min(MOST_LISTED, len(tags)))
    for shares, numbers in zip(best.values.tolist(), best.indices.tolist(), strict=True):
        if shares[0] >= SURE:
            yield tags[numbers[0]]
        else:
            least = min(LEAST_LISTED, shares[0])
            ranked = zip(numbers, shares, strict=True)
            yield " ".join(f"{tags[tag]} {share:.2f}" for tag, share in ranked if share >= least)


def silver_text(teacher: Teacher, sentences: Sequence[Sequence[str]]) -> str:
    found = teacher.probabilities(sentences)
    upos, xpos = (cells(found[name], teacher.tags[name]) for name in TAGSETS)
    return "".join(
        "".join(f"{word}\t{next(upos)}\t{next(xpos)}\n" for word in sentence) + "\n"
        for sentence in sentences
    )


def label_file(teacher: Teacher, tagger: hinshi.Tagger, text: Path, silver: Path) -> None:
    sentences = (
        [token.form for token in sentence]
        for paragraph in read_lines(text)
        for sentence in tagger.tag_text(paragraph)
    )
    with (
        replacing(silver) as file,
        lzma.open(file, "wb") as compressed,
        tqdm(desc=text.name, unit=" words", unit_scale=True, disable=None) as progress,
    ):
        while some := list(islice(sentences, SENTENCES_AT_ONCE)):
            compressed.write(silver_text(teacher, some).encode())
            progress.update(sum(map(len, some)))


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", type=Path, help="the folder that recipes.english.teacher wrote")
    parser.add_argument("text", type=Path, help="a folder of .txt files")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a folder")
    parser.add_argument("--model", help="the model that cuts the text (default: the bundled one)")
    arguments = parser.parse_args(argv)

    teacher, tagger = Teacher.load(arguments.teacher), hinshi.load(arguments.model)
    arguments.output.mkdir(parents=True, exist_ok=True)
    for text in text_files(arguments.text):
        silver = arguments.output / f"{text.stem}.tsv.xz"
        if silver.exists():
            print(f"{silver} is finished already")
        else:
            label_file(teacher, tagger, text, silver)


if __name__ == "__main__":
    main()
