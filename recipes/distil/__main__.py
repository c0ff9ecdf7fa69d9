"""Make a language's model, as its settings file says. Run the same command again to resume."""

from __future__ import annotations

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

from hinshi.formats import read_tagged
from hinshi.training import train
from recipes.distil import label, teacher, vectors
from recipes.english import finishing
from recipes.words import UNSEEN_TEXTS, text_files

# The first student only cuts the text and says which sentences it doubts.
FIRST_STUDENT_WORDS = 300_000


class Recipe:
    def __init__(self, options: argparse.Namespace) -> None:
        self.settings = json.loads(options.settings.read_text(encoding="utf-8"))
        self.options, self.work = options, options.work
        self.treebanks, [self.dev], self.test, text = (
            [options.data / name for name in self.settings[key]]
            for key in ("treebanks", "dev", "test", "text")
        )
        self.text = [file for file in text_files(*text) if not file.name.startswith(UNSEEN_TEXTS)]
        hints = self.settings.get("hints")
        self.hints = hints and options.settings.parent / hints

    def run(self, step: str, *arguments: object) -> None:
        """A step's own options come from the settings file, and win."""
        module = {"teacher": teacher, "label": label, "vectors": vectors}[step]
        module.main([str(each) for each in (*arguments, *self.settings[step].split())])

    def first_student(self) -> Path:
        path = self.work / "first.hinshi"
        if not path.exists():
            words = sum(len(each.forms) for file in self.treebanks for each in read_tagged(file))
            settings = {"epochs": max(1, min(FIRST_STUDENT_WORDS // words, 6))}
            student = train(self.treebanks, dev=self.dev, hints=self.hints, settings=settings)
            student.model.write(path)
        return path

    def teacher(self) -> Path:
        main, *others = self.treebanks
        if "teacher" not in self.settings:
            return main  # MeCab needs only the treebank.
        folder, base = self.work / "teacher", self.settings["base"]
        extra = [f"--extra={path}" for path in others]
        self.run("teacher", main, *extra, "--dev", self.dev, "--base", base, "-o", folder)
        return folder

    def silver(self) -> list[Path]:
        folder, held_out = self.work / "silver", ("--held-out", self.dev, *self.test)
        student = "--student", self.first_student()
        self.run("label", self.teacher(), *self.text, *student, *held_out, "-o", folder)
        return sorted(folder.glob("silver-*"))

    def vectors(self) -> Path:
        path = self.work / "vectors.bin"
        if not path.exists():
            counted = *self.text, "--treebanks", *self.treebanks
            self.run("vectors", self.options.spacy_model, *counted, "-o", path)
        return path

    def student(self) -> None:
        silver, is_english = self.options.silver or self.silver(), self.settings.get("english")
        if is_english:
            silver = finishing.silver_files(silver, self.work)
        student = train(
            self.treebanks,
            dev=self.dev,
            silver=silver,
            vectors=self.vectors(),
            dictionary=self.options.dictionary,
            hints=self.hints,
            settings=self.settings["student"],
            credits=self.settings["credits"],
            checkpoint=self.work / "student.checkpoint",
        )
        if is_english:
            student = finishing.finish(student, self.treebanks[0], self.dev, self.work)
        student.model.write(self.options.output)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add, files = parser.add_argument, {"type": Path, "nargs": "+", "default": []}
    add("settings", type=Path, help="a file of recipes/languages")
    add("data", type=Path, help="the folder that the settings' paths start from")
    add("--spacy-model", type=Path, required=True, help="a folder, for its vectors")
    add("--dictionary", **files, help="lemmas or word lists, as for hinshi train")
    add("--silver", **files, help="text that is labelled already, in place of a teacher")
    add("--work", type=Path, required=True, help="a folder for each step's results")
    add("-o", "--output", type=Path, required=True)
    options = parser.parse_args(argv)
    options.work.mkdir(parents=True, exist_ok=True)
    Recipe(options).student()


if __name__ == "__main__":
    main()
