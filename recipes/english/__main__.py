"""Make the English model. Each step leaves its result in the work folder, for the next."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import hinshi
from hinshi import formats
from hinshi.model import Model
from hinshi.training import train
from hinshi.training.arrays import to_arrays, to_tensors
from hinshi.training.data.inputs import Inputs, read_inputs
from hinshi.training.data.treebanks import group_by_file, without_column
from hinshi.training.data.vectors import read_vectors
from hinshi.training.finishing import with_lemmas
from hinshi.training.lemmas.learner import MAX_WORD_LIST_SIZE
from hinshi.training.reporting import report_to_stderr
from hinshi.training.segmentation import learn_segmenter, read_hints
from hinshi.training.train import fit
from recipes.distil import vectors
from recipes.english import headlines, odd_text
from recipes.english.continuation import prepare_continuation
from recipes.english.corrections import corrected, corrected_gold
from recipes.english.silver_words import read_silver, write_silver
from recipes.words import UNSEEN_TEXTS, text_files

STEPS = ("silver", "student", "headlines", "shrink", "finish", "export")
TREEBANKS = ("en_ewt/en_ewt-ud-train.conllu", "en_gum_open/en_gum_open-ud-train.conllu")
DEV = "en_ewt/en_ewt-ud-dev.conllu"
HINTS = Path(__file__).with_name("segmenter-hints.txt")
ENDINGS = ("s", "ed", "ing", "ly", "ness", "est")
SENTENCES_TO_SHORTEN = 300_000
SEGMENTER_SEED = 0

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
    # With one block, more words can afford to reach it.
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
        self.plain = self.work / "silver-plain.tsv"
        self.odd = self.work / "silver-odd.tsv"
        self.news = self.work / "silver-headlines.tsv"

    def silver(self) -> None:
        """The teacher's labels with their known faults put right, and odd text made from them."""
        write_silver(map(corrected, read_silver(self.options.silver)), self.plain)
        odd = odd_text.rewrite(read_silver([self.plain]), odd_text.REWRITES, seed=0)
        write_silver(odd, self.odd)

    def student(self) -> None:
        """The `distilled` preset, which has two scan blocks, from random weights."""
        train(
            self._inputs().sentences,
            self.work / "student.hinshi",
            dev=self.dev,
            silver=[self.plain, self.odd],
            vectors=self._vectors(),
            settings={"epochs": self.options.epochs} if self.options.epochs else None,
            checkpoint=self.work / "student.checkpoint",
        )

    def headlines(self) -> None:
        """These need lemmas, which the student gives."""
        student = hinshi.load(self.work / "student.hinshi")
        rewrites = {headlines.Headlines(student): 80, headlines.title: 20}
        write_silver(odd_text.rewrite(read_silver([self.plain]), rewrites, seed=2), self.news)

    def shrink(self) -> None:
        """Drops the student's first scan block, which every word pays for, and trains on."""
        inputs = self._inputs(self.plain, self.odd, self.news)
        if self.options.silver_dev:
            inputs = replace(inputs, dev=_likeliest_labels(self.options.silver_dev))
        self._continue("student", "shrunk", inputs, SHRINKING)

    def finish(self) -> None:
        """A last stretch on EWT, which settles its conventions, and on short text.

        Samples of the other silver text keep the network from forgetting it.
        """
        path = self.work / "silver-last.tsv"
        plain = read_silver([self.plain])
        short = odd_text.rewrite(
            islice(plain, SENTENCES_TO_SHORTEN), odd_text.SHORT_REWRITES, seed=1
        )
        later = islice(plain, 0, None, 20)
        odd = islice(read_silver([self.odd, self.news]), 0, None, 10)
        write_silver(chain(short, later, odd), path)
        inputs = self._inputs(path)
        inputs = replace(inputs, sentences=next(group_by_file(inputs.sentences)))
        self._continue("shrunk", "finished", inputs, FINISHING)

    def export(self) -> None:
        """Learns the tokeniser and lemmas afresh, so that they can change without the network."""
        gold = self._inputs().sentences
        arrays = to_arrays(self._model("finished").tensors)
        arrays |= learn_segmenter(gold, SEGMENTER_SEED, read_hints(HINTS), [self.plain])
        network = Model(self._description(), to_tensors(arrays))
        words = read_vectors(self._vectors(), MAX_WORD_LIST_SIZE).words
        model = with_lemmas(network, gold, [self.plain], self.options.dictionary, words)
        model.write(self.options.output)

    def _model(self, name: str) -> Model:
        return hinshi.load(self.work / f"{name}.hinshi").model

    def _description(self) -> dict[str, Any]:
        """The student's, with the shape that it has now and the training that followed."""
        student, shrunk, finished = (
            self._model(name).description for name in ("student", "shrunk", "finished")
        )
        return student | {
            "credits": CREDITS,
            "settings": student["settings"] | {"stages": finished["settings"]["stages"]},
            "shrinking": SHRINKING,
            "finishing": FINISHING,
            "silver_words": shrunk["silver_words"],
            "network_parameters": finished["network_parameters"],
            "dev_accuracy": finished["dev_accuracy"],
        }

    def _inputs(self, *silver: Path) -> Inputs:
        inputs = read_inputs(self.treebanks, self.dev, silver=silver, report=report_to_stderr)
        ewt, gum = group_by_file(map(corrected_gold, inputs.sentences))
        # GUM's features follow other conventions, such as a plural "you".
        return replace(inputs, sentences=ewt + without_column(gum, "feats"))

    def _vectors(self) -> Path:
        path = self.work / "vectors.bin"
        if path.exists():
            return path
        texts = text_files(self.options.data / "text", self.options.data / "more-text")
        counted = [file for file in texts if not file.name.startswith(UNSEEN_TEXTS)]
        arguments = [self.options.spacy_model, *counted, "--treebanks", *self.treebanks]
        vectors.main([*map(str, arguments), "--endings", *ENDINGS, "-o", str(path)])
        return path

    def _continue(self, source: str, target: str, inputs: Inputs, changes: dict[str, Any]) -> None:
        if self.options.epochs:
            changes = changes | {"epochs": self.options.epochs}
        start = prepare_continuation(self._model(source), inputs, changes)
        checkpoint = self.work / f"{target}.checkpoint"
        trained = fit(start, checkpoint_path=checkpoint, report=report_to_stderr).model
        trained.write(self.work / f"{target}.hinshi")


def _likeliest_labels(path: Path) -> list[formats.Sentence]:
    return [
        formats.Sentence(
            [word.form for word in words],
            [word.upos_tag for word in words],
            [word.xpos_tag for word in words],
            feats=[word.feats_tag or None for word in words],
        )
        for words in map(corrected, read_silver([path]))
    ]


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="a folder with treebanks/, text/ and more-text/")
    add("--silver", type=Path, nargs="+", required=True, help="labelled text, the plainest first")
    add("--silver-dev", type=Path, help="more of it, to choose an epoch on with less noise")
    add("--spacy-model", type=Path, required=True, help="a folder, for its vectors")
    add("--dictionary", type=Path, nargs="+", default=[], help="lemmas, as for hinshi train")
    add("--steps", nargs="+", choices=STEPS, default=STEPS, help="default: all")
    add("--epochs", type=int, help="for a trial run")
    add("--work", type=Path, required=True, help="a folder for each step's results")
    add("-o", "--output", type=Path, required=True)
    options = parser.parse_args(argv)
    options.work.mkdir(parents=True, exist_ok=True)
    recipe = Recipe(options)
    for step in STEPS:
        if step in options.steps:
            getattr(recipe, step)()


if __name__ == "__main__":
    main()
