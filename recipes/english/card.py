"""The model card's tables: accuracy by genre, calibration, and the share of each stage."""

from __future__ import annotations

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import hinshi
from hinshi.evaluation import evaluate
from hinshi.formats import Sentence, read_tagged
from hinshi.io.files import read_lines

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
        "| genre | words | UPOS | XPOS | features | UPOS, unknown words | XPOS, unknown words |\n"
        + "|---" * 7
        + "|"
    )
    for name in sorted(genres):
        upos, xpos, feats = evaluate(tagger, genres[name]).tagsets.values()
        scores = [upos.words, xpos.words, feats.words, upos.unknown_words, xpos.unknown_words]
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


def stages(tagger: hinshi.Tagger, path: Path) -> None:
    places = Counter(at for s in read_tagged(path) for at in tagger.engine.deciding_stages(s.forms))
    shares = ", ".join(f"{places[at] / places.total():.1%}" for at in sorted(places))
    print(f"\nThe stages decide, in their order, {shares} of the words.")


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="a file of EWT")
    parser.add_argument("--model", type=Path, help="default: the bundled model")
    parser.add_argument("--effort", default="accurate")
    arguments = parser.parse_args(argv)
    tagger = hinshi.load(arguments.model, effort=arguments.effort)
    by_genre(tagger, arguments.gold)
    calibration(tagger, arguments.gold)
    stages(tagger, arguments.gold)


if __name__ == "__main__":
    main()
