"""Build the English model. Each step leaves its result in the work folder, for the next step."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import hinshi
from hinshi.formats import Sentence
from hinshi.model import Model
from hinshi.training import train
from hinshi.training.arrays import to_arrays, to_tensors
from hinshi.training.data.inputs import Inputs, read_inputs
from hinshi.training.data.silver_file import read_likeliest
from hinshi.training.data.treebanks import group_by_file, without_column
from hinshi.training.data.vectors import read_vectors
from hinshi.training.finishing import with_lemmas
from hinshi.training.lemmas.learner import MAX_WORD_LIST_SIZE
from hinshi.training.reporting import report_to_stderr
from hinshi.training.segmentation import learn_segmenter, read_hints
from hinshi.training.train import fit
from recipes.distil import vectors
from recipes.english.continuation import prepare_continuation
from recipes.english.corrections import correct_gold, correct_silver
from recipes.english.headlines import Headlines, noun_title
from recipes.english.odd_text import REWRITES, SHORT_REWRITES, rewrite_sentences
from recipes.english.silver_words import read_sentences, write_sentences
from recipes.words import UNSEEN_TEXTS, text_files

# The methods of `Recipe`, in the order in which they run.
STEPS = ("silver", "student", "headlines", "shrink", "finish", "export")

TREEBANKS = ("en_ewt/en_ewt-ud-train.conllu", "en_gum_open/en_gum_open-ud-train.conllu")
DEV = "en_ewt/en_ewt-ud-dev.conllu"
HINTS = Path(__file__).with_name("segmenter-hints.txt")
# A word's vector also says how common the word is with each of these, which hints at its tag.
ENDINGS = ("s", "ed", "ing", "ly", "ness", "est")

# How many of each are made from a thousand silver sentences, at most.
HEADLINE_RATE = 80
TITLE_RATE = 20
# The last step's text: short rewrites of this many sentences, and one in so many of the others.
SENTENCES_TO_SHORTEN = 300_000
PLAIN_SAMPLE_STEP = 20
REWRITTEN_SAMPLE_STEP = 10

# The changes that the steps `shrink` and `finish` make to the settings.
SHRINKING: dict[str, Any] = {
    "stages.sentence.hidden_units": [320],
    "epochs": 8,
    "optimiser": {"rate": 0.005, "sparse_rate": 0.003},
    "word.row_dropout": 0.05,
}
FINISHING: dict[str, Any] = {
    "epochs": 1,
    "batch_words": 2048,
    "gold_share": 0.4,
    "optimiser": {"name": "adam", "rate": 1e-4, "sparse_rate": 1e-3, "l2": 0},
    "word.row_dropout": 0.1,
    # With one scan block this stage is cheap, so these margins send more words to it.
    "stages.sentence": {"window_margin": 7.0, "margin": 3.5},
}
CREDITS = {
    "licence": "CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/)",
    "treebanks": "UD English EWT (Silveira et al., 2014; CC BY-SA 4.0) and the open part of GUM "
    "(Zeldes, 2017; annotations CC BY 4.0)",
    "text": "openly licensed text, model-labelled by a fine-tuned FacebookAI/roberta-base; "
    "MODEL-NOTICE.md credits its sources",
    "vectors": "those of spaCy's en_core_web_lg (Explosion; CC0)",
    "dictionary": "WordNet 3.0 (Princeton University; WordNet licence)",
}


class Recipe:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.work: Path = options.work
        self.treebanks = [options.data / "treebanks" / name for name in TREEBANKS]
        self.dev = options.data / "treebanks" / DEV
        self.plain_silver = self.work / "silver-plain.tsv"
        self.odd_silver = self.work / "silver-odd.tsv"
        self.headline_silver = self.work / "silver-headlines.tsv"

    def silver(self) -> None:
        """Correct the teacher's known errors, and rewrite some sentences as short and odd text."""
        labelled = read_sentences(self.options.silver)
        write_sentences(map(correct_silver, labelled), self.plain_silver)
        plain = read_sentences([self.plain_silver])
        write_sentences(rewrite_sentences(plain, REWRITES, seed=0), self.odd_silver)

    def student(self) -> None:
        """Train the `distilled` preset, which has two scan blocks, from random weights."""
        train(
            self._read_inputs().sentences,
            self.work / "student.hinshi",
            dev=self.dev,
            silver=[self.plain_silver, self.odd_silver],
            vectors=self._vectors_path(),
            settings={"epochs": self.options.epochs} if self.options.epochs else None,
            checkpoint=self.work / "student.checkpoint",
        )

    def headlines(self) -> None:
        """Rewrite some sentences as headlines. That needs lemmas, which the student now gives."""
        student = hinshi.load(self.work / "student.hinshi")
        rates = {Headlines(student): HEADLINE_RATE, noun_title: TITLE_RATE}
        plain = read_sentences([self.plain_silver])
        write_sentences(rewrite_sentences(plain, rates, seed=2), self.headline_silver)

    def shrink(self) -> None:
        """Drop the student's first scan block, which every word pays for, and train further."""
        inputs = self._read_inputs(self.plain_silver, self.odd_silver, self.headline_silver)
        if self.options.silver_dev:
            inputs = replace(inputs, dev=_read_as_gold(self.options.silver_dev))
        self._continue_training("student", "shrunk", inputs, SHRINKING)

    def finish(self) -> None:
        """Train briefly on EWT, so that its conventions win, and on short text.

        Samples of the other silver text keep the network from forgetting it.
        """
        plain = read_sentences([self.plain_silver])
        short = rewrite_sentences(islice(plain, SENTENCES_TO_SHORTEN), SHORT_REWRITES, seed=1)
        # This continues where `short` stops reading, so no sentence is used twice.
        plain_sample = islice(plain, 0, None, PLAIN_SAMPLE_STEP)
        rewritten = read_sentences([self.odd_silver, self.headline_silver])
        rewritten_sample = islice(rewritten, 0, None, REWRITTEN_SAMPLE_STEP)
        path = self.work / "silver-last.tsv"
        write_sentences(chain(short, plain_sample, rewritten_sample), path)

        inputs = self._read_inputs(path)
        ewt, _ = group_by_file(inputs.sentences)
        self._continue_training("shrunk", "finished", replace(inputs, sentences=ewt), FINISHING)

    def export(self) -> None:
        """Learn the tokenizer and lemmatizer. As a separate step, this can be redone quickly."""
        gold = self._read_inputs().sentences
        silver = [self.plain_silver]
        arrays = to_arrays(self._load("finished").tensors)
        arrays |= learn_segmenter(gold, hints=read_hints(HINTS), silver=read_likeliest(silver))
        model = Model(self._description(), to_tensors(arrays))
        word_list = read_vectors(self._vectors_path(), MAX_WORD_LIST_SIZE).words
        model = with_lemmas(model, gold, silver, self.options.dictionary, word_list)
        model.write(self.options.output)

    def _load(self, name: str) -> Model:
        return hinshi.load(self.work / f"{name}.hinshi").model

    def _description(self) -> dict[str, Any]:
        """Return the student's description, updated with the training that followed it."""
        student = self._load("student").description
        shrunk = self._load("shrunk").description
        finished = self._load("finished").description
        return student | {
            "credits": CREDITS,
            "settings": student["settings"] | {"stages": finished["settings"]["stages"]},
            "shrinking": SHRINKING,
            "finishing": FINISHING,
            "silver_words": shrunk["silver_words"],
            "network_parameters": finished["network_parameters"],
            "dev_accuracy": finished["dev_accuracy"],
        }

    def _read_inputs(self, *silver: Path) -> Inputs:
        """Read and correct the treebanks, to be trained on with these silver files."""
        inputs = read_inputs(self.treebanks, self.dev, silver=silver, report=report_to_stderr)
        ewt, gum = group_by_file(map(correct_gold, inputs.sentences))
        # GUM's features follow other conventions, such as a plural "you".
        return replace(inputs, sentences=ewt + without_column(gum, "feats"))

    def _vectors_path(self) -> Path:
        """Return the file of word vectors, which is made the first time that it is needed."""
        path = self.work / "vectors.bin"
        if not path.exists():
            texts = text_files(self.options.data / "text", self.options.data / "more-text")
            counted = [file for file in texts if not file.name.startswith(UNSEEN_TEXTS)]
            arguments = [self.options.spacy_model, *counted, "--treebanks", *self.treebanks]
            arguments += ["--endings", *ENDINGS, "-o", path]
            vectors.main([str(argument) for argument in arguments])
        return path

    def _continue_training(
        self, source: str, target: str, inputs: Inputs, changes: dict[str, Any]
    ) -> None:
        """Train the work folder's model `source` further, and write it there as `target`."""
        if self.options.epochs:
            changes = changes | {"epochs": self.options.epochs}
        start = prepare_continuation(self._load(source), inputs, changes)
        checkpoint = self.work / f"{target}.checkpoint"
        tagger = fit(start, checkpoint_path=checkpoint, report=report_to_stderr)
        tagger.model.write(self.work / f"{target}.hinshi")


def _read_as_gold(path: Path) -> list[Sentence]:
    """Read and correct a silver file, and keep only each word's likeliest labels."""
    return [
        Sentence(
            forms=[word.form for word in words],
            upos=[word.best_upos for word in words],
            xpos=[word.best_xpos for word in words],
            feats=[word.best_feats or None for word in words],
        )
        for words in map(correct_silver, read_sentences([path]))
    ]


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with treebanks/, text/ and more-text/")
    parser.add_argument(
        "--silver", type=Path, nargs="+", required=True, help="silver files, the plainest first"
    )
    parser.add_argument(
        "--silver-dev", type=Path, help="a held-out silver file, to choose the best epoch by"
    )
    parser.add_argument(
        "--spacy-model", type=Path, required=True, help="the folder of a spaCy model with vectors"
    )
    parser.add_argument(
        "--dictionary", type=Path, nargs="+", default=[], help="as for hinshi train --dictionary"
    )
    parser.add_argument(
        "--steps", nargs="+", choices=STEPS, default=STEPS, help="the steps to run (default: all)"
    )
    parser.add_argument("--epochs", type=int, help="the epochs of every step, for a trial run")
    parser.add_argument("--work", type=Path, required=True, help="a folder for each step's results")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the model file to write")
    options = parser.parse_args(argv)
    options.work.mkdir(parents=True, exist_ok=True)
    recipe = Recipe(options)
    for step in STEPS:
        if step in options.steps:
            getattr(recipe, step)()


if __name__ == "__main__":
    main()
