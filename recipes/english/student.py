"""Train the bundled model on the English treebanks, a teacher's labels and word vectors.

Run it again to go on after an interruption.
"""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from hinshi import Tagger
from hinshi.training import train
from recipes.english.odd_text import REWRITES, SHORT_REWRITES, rewrite
from recipes.english.silver_words import read_silver, write_silver

HINTS = Path(__file__).with_name("segmenter-hints.txt")
CREDITS = {
    "licence": "CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/)",
    "treebanks": "UD English EWT (Silveira et al., 2014; CC BY-SA 4.0) and the open part of GUM "
    "(Zeldes, 2017; annotations CC BY 4.0)",
    "text": "openly licensed text, model-labelled by a fine-tuned FacebookAI/roberta-base; "
    "MODEL-NOTICE.md credits its sources",
    "vectors": "those of spaCy's en_core_web_lg (Explosion; CC0)",
    "dictionary": "WordNet 3.0 (Princeton University; WordNet licence)",
}
FINISHING = {
    "epochs": 2,
    "batch_words": 2048,
    "gold_share": 0.4,
    "optimiser": {"name": "adam", "rate": 1e-4, "sparse_rate": 1e-3},
    "word": {"least_count": 8, "row_dropout": 0.1, "word_dropout": 0.4},
}
SENTENCES_TO_SHORTEN = 300_000


def silver_files(sources: Sequence[Path], work: Path) -> list[Path]:
    """The teacher's labels with quotes put right, and odd text made from them."""
    plain, odd = work / "silver-plain.tsv", work / "silver-odd.tsv"
    write_silver(read_silver(sources), plain)
    write_silver(rewrite(read_silver([plain]), REWRITES, seed=0), odd)
    return [plain, odd]


def finish(student: Tagger, treebank: Path, dev: Path, work: Path) -> Tagger:
    """A last stretch, from the rounded weights, that settles the first treebank's conventions."""
    short, plain = work / "silver-short.tsv", read_silver([work / "silver-plain.tsv"])
    write_silver(rewrite(islice(plain, SENTENCES_TO_SHORTEN), SHORT_REWRITES, seed=1), short)
    finished = train(treebank, dev=dev, silver=short, init=student, settings=FINISHING)
    facts = {"finishing": FINISHING, "dev_accuracy": finished.model.description["dev_accuracy"]}
    finished.model.description = student.model.description | facts
    return finished


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path, help="the treebank whose conventions are followed")
    parser.add_argument("--extra", type=Path, nargs="*", default=[], help="other treebanks")
    parser.add_argument("--dev", type=Path, required=True)
    parser.add_argument("--silver", type=Path, nargs="+", required=True)
    parser.add_argument("--vectors", type=Path, required=True)
    parser.add_argument("--dictionary", type=Path, nargs="*", default=[])
    parser.add_argument("--settings", type=Path, help="a JSON file of changes to the settings")
    parser.add_argument("--work", type=Path, required=True, help="a folder for checkpoints")
    parser.add_argument("-o", "--output", type=Path, required=True)
    arguments = parser.parse_args(argv)

    arguments.work.mkdir(parents=True, exist_ok=True)
    student = train(
        [arguments.treebank, *arguments.extra],
        dev=arguments.dev,
        silver=silver_files(arguments.silver, arguments.work),
        vectors=arguments.vectors,
        dictionary=arguments.dictionary,
        hints=HINTS,
        settings=arguments.settings,
        credits=CREDITS,
        checkpoint=arguments.work / "student.checkpoint",
    )
    finish(student, arguments.treebank, arguments.dev, arguments.work).model.write(arguments.output)


if __name__ == "__main__":
    main()
