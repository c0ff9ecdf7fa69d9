"""Print the model card's figures: accuracy by genre, calibration, and each stage's part."""

from __future__ import annotations

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import hinshi
from hinshi.evaluation import evaluate
from hinshi.formats import Sentence, read_tagged
from hinshi.io.files import read_lines
from recipes.markdown import markdown_table

# EWT's sentence ids start with their genre, as in "weblog-blogspot.com_...".
GENRE = re.compile(r"# sent_id = (\w+)")
CONFIDENCE_BANDS = (0, 0.5, 0.7, 0.9, 0.99, 1)


class _Outcome(NamedTuple):
    confidence: float
    is_right: bool


def read_genres(path: Path) -> list[str]:
    """Return the genre of each sentence."""
    matches = map(GENRE.match, read_lines(path))
    return [match[1] for match in matches if match]


def print_accuracy(tagger: hinshi.Tagger, sentences: list[Sentence], genres: list[str]) -> None:
    by_genre = defaultdict(list)
    for genre, sentence in zip(genres, sentences, strict=True):
        by_genre[genre].append(sentence)
    by_genre["all"] = sentences
    rows = []
    for genre in sorted(by_genre):
        upos, xpos, feats = evaluate(tagger, by_genre[genre]).tagsets.values()
        scores = [upos.words, xpos.words, feats.words, upos.unknown_words, xpos.unknown_words]
        cells = [f"{score.f1:.2f}" if score and score.gold else "-" for score in scores]
        rows.append([genre, f"{upos.words.gold:,}", *cells])
    score_headings = ["UPOS", "XPOS", "features", "UPOS, unknown words", "XPOS, unknown words"]
    print(markdown_table(["genre", "words", *score_headings], rows))


def print_calibration(tagger: hinshi.Tagger, sentences: list[Sentence]) -> None:
    outcomes = []
    for sentence in sentences:
        tokens = tagger.tag_words(sentence.forms)
        for token, upos, xpos in zip(tokens, sentence.upos, sentence.xpos, strict=True):
            is_right = token.upos == upos and token.xpos == xpos
            outcomes.append(_Outcome(token.confidence, is_right))

    rows = []
    for low, high in pairwise(CONFIDENCE_BANDS):
        band = [outcome for outcome in outcomes if low < outcome.confidence <= high]
        if band:
            fraction = len(band) / len(outcomes)
            confidence = fmean(outcome.confidence for outcome in band)
            accuracy = fmean(outcome.is_right for outcome in band)
            cells = [f"{value:.1%}" for value in (fraction, confidence, accuracy)]
            rows.append([f"{low} to {high}", *cells])
    header = ["confidence", "share of words", "mean confidence", "both tags right"]
    print(markdown_table(header, rows))


def print_stages(tagger: hinshi.Tagger, sentences: list[Sentence]) -> None:
    counts: Counter[int] = Counter()
    for sentence in sentences:
        counts.update(tagger.engine.deciding_stages(sentence.forms))
    fractions = [f"{counts[stage] / counts.total():.1%}" for stage in sorted(counts)]
    print(f"The stages decide, in their order, {', '.join(fractions)} of the words.")


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="a CoNLL-U file of EWT")
    parser.add_argument("--model", type=Path, help="default: the bundled model")
    parser.add_argument("--effort", default="accurate", help="default: accurate")
    arguments = parser.parse_args(argv)
    tagger = hinshi.load(arguments.model, effort=arguments.effort)
    sentences = list(read_tagged(arguments.gold))
    print_accuracy(tagger, sentences, read_genres(arguments.gold))
    print_calibration(tagger, sentences)
    print_stages(tagger, sentences)


if __name__ == "__main__":
    main()
