"""The model card's tables: accuracy by genre, calibration, and the words that each look gets."""

from __future__ import annotations

import argparse
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import hinshi
from hinshi.corpus import Sentence
from hinshi.evaluation import evaluate
from hinshi.files import read_lines
from hinshi.formats import read_tagged
from hinshi.training import restoration
from hinshi.training.data import TrainingData
from hinshi.training.prediction import FIRST_LOOK, SECOND_LOOK, predict

BANDS = (0, 0.5, 0.7, 0.9, 0.99, 1)


def by_genre(tagger: hinshi.Tagger, path: Path) -> None:
    """EWT's sentence ids start with their genre."""
    names = [
        found[1] for line in read_lines(path) if (found := re.match(r"# sent_id = (\w+)", line))
    ]
    genres: dict[str, list[Sentence]] = defaultdict(list)
    for name, sentence in zip(names, read_tagged(path), strict=True):
        genres[name].append(sentence)
        genres["all"].append(sentence)
    print(
        "| genre | words | UPOS | XPOS | UPOS, unknown words | XPOS, unknown words |\n"
        + "|---" * 6
        + "|"
    )
    for name in sorted(genres):
        upos, xpos = evaluate(tagger, genres[name]).tagsets.values()
        scores = [upos.words, xpos.words, upos.unknown_words, xpos.unknown_words]
        cells = [f"{score.f1:.2f}" if score and score.gold else "-" for score in scores]
        print(f"| {name} | {upos.words.gold:,} | {' | '.join(cells)} |")


def calibration(tagger: hinshi.Tagger, path: Path) -> None:
    words = [
        (token.confidence, (token.upos, token.xpos) == (upos, xpos))
        for each in read_tagged(path)
        for token, upos, xpos in zip(
            tagger.pipeline.tag_words(each.forms), each.upos, each.xpos, strict=True
        )
    ]
    print(
        "\n| confidence | share of words | mean confidence | both tags right |\n" + "|---" * 4 + "|"
    )
    for low, high in pairwise(BANDS):
        if band := [word for word in words if low < word[0] <= high]:
            shares = len(band) / len(words), *map(fmean, zip(*band, strict=True))
            print(f"| {low} to {high} | {' | '.join(f'{share:.1%}' for share in shares)} |")


def looks(tagger: hinshi.Tagger, path: Path) -> None:
    """The engine does not tell them, so this runs the same weights as a float network."""
    sentences, model = list(read_tagged(path)), tagger.model
    data = TrainingData(sentences, [], restoration.collected_tags(model), None)
    data.silver.close()
    network = restoration.restore(model, restoration.adapting_settings(model), data)
    closest = predict(network, [each.forms for each in sentences]).looks
    first, second = ((closest >= look).mean() for look in (FIRST_LOOK, SECOND_LOOK))
    print(f"\n{first:.1%} of words get a first look, and {second:.1%} a second.")


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="a file of EWT")
    parser.add_argument("--model", type=Path, help="default: the bundled model")
    arguments = parser.parse_args(argv)
    tagger = hinshi.load(arguments.model)
    by_genre(tagger, arguments.gold)
    calibration(tagger, arguments.gold)
    looks(tagger, arguments.gold)


if __name__ == "__main__":
    main()
