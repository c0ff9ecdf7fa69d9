"""python-crfsuite, with the usual features: affixes, shape and a window of five words."""

from __future__ import annotations

from pathlib import Path

import pycrfsuite

from benchmarks.taggers import Base, Sentences


def features(words: list[str]) -> list[list[str]]:
    lower = ["<s>", "<s>", *map(str.lower, words), "</s>", "</s>"]
    shapes = ["<s>", *map(shape, words), "</s>"]
    return [
        [
            "bias",
            "word " + word,
            "suffix1 " + word[-1:],
            "suffix2 " + word[-2:],
            "suffix3 " + word[-3:],
            "suffix4 " + word[-4:],
            "prefix1 " + word[:1],
            "prefix2 " + word[:2],
            "prefix3 " + word[:3],
            "shape-1 " + shapes[at],
            "shape " + shapes[at + 1],
            "shape+1 " + shapes[at + 2],
            "word-2 " + lower[at],
            "word-1 " + lower[at + 1],
            "word+1 " + lower[at + 3],
            "word+2 " + lower[at + 4],
            "suffix-1 " + lower[at + 1][-3:],
            "suffix+1 " + lower[at + 3][-3:],
        ]
        for at, word in enumerate(lower[2:-2])
    ]


def shape(word: str) -> str:
    case = "lower" if word.islower() else "title" if word.istitle() else "other"
    return ("upper" if word.isupper() else case) + "0" * word[:1].isdigit() + "-" * ("-" in word)


def train(treebank: Path, words: Sentences, tags: Sentences, folder: Path) -> None:
    trainer = pycrfsuite.Trainer("lbfgs", {"c1": 0.05, "c2": 0.05, "max_iterations": 80}, False)
    for sentence, its_tags in zip(words, tags, strict=True):
        trainer.append(features(sentence), its_tags)
    trainer.train(str(folder / "model.crfsuite"))


class Tagger(Base):
    def __init__(self, model: str, tagset: str) -> None:
        self.model = pycrfsuite.Tagger()
        self.model.open(str(Path(model, "model.crfsuite")))

    def tag(self, words: list[str]) -> object:
        return self.model.tag(features(words))
