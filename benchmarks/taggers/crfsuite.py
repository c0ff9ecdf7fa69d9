"""python-crfsuite, with the usual features: affixes, shapes and a window of five words."""

from __future__ import annotations

from pathlib import Path

import pycrfsuite

from benchmarks.taggers import TaggerWrapper, gold_tags

TYPE_CHECKING = False  # As in typing, which is slow to import.
if TYPE_CHECKING:
    from hinshi.formats import Sentence

MODEL_FILE = "model.crfsuite"
SETTINGS = {"c1": 0.05, "c2": 0.05, "max_iterations": 80}


def features(words: list[str]) -> list[list[str]]:
    """Return the features of each word of a sentence."""
    lowered = ["<s>", "<s>", *map(str.lower, words), "</s>", "</s>"]
    shapes = ["<s>", "<s>", *map(shape, words), "</s>"]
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
            "shape-1 " + shapes[index - 1],
            "shape " + shapes[index],
            "shape+1 " + shapes[index + 1],
            "word-2 " + lowered[index - 2],
            "word-1 " + lowered[index - 1],
            "word+1 " + lowered[index + 1],
            "word+2 " + lowered[index + 2],
            "suffix-1 " + lowered[index - 1][-3:],
            "suffix+1 " + lowered[index + 1][-3:],
        ]
        for index, word in enumerate(lowered[2:-2], start=2)
    ]


def shape(word: str) -> str:
    """Describe a word's letter case, a leading digit and a hyphen: "3-D" gives "upper0-"."""
    if word.islower():
        description = "lower"
    elif word.isupper():
        description = "upper"
    elif word.istitle():
        description = "title"
    else:
        description = "other"
    if word[:1].isdigit():
        description += "0"
    if "-" in word:
        description += "-"
    return description


def train(sentences: list[Sentence], tagset: str, folder: Path) -> None:
    trainer = pycrfsuite.Trainer(algorithm="lbfgs", params=SETTINGS, verbose=False)
    for sentence in sentences:
        trainer.append(features(sentence.forms), gold_tags(sentence, tagset))
    trainer.train(str(folder / MODEL_FILE))


class Tagger(TaggerWrapper):
    def __init__(self, model: str, tagset: str) -> None:
        self.model = pycrfsuite.Tagger()
        self.model.open(str(Path(model, MODEL_FILE)))

    def tag(self, words: list[str]) -> list[str]:
        return self.model.tag(features(words))
