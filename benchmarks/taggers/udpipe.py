"""UDPipe 1's tagger, with its default settings except for the number of iterations."""

from __future__ import annotations

from pathlib import Path

from ufal import udpipe

from benchmarks.taggers import TaggerWrapper
from hinshi.formats import Sentence

MODEL_FILE = "model.udpipe"
ITERATIONS = 3  # Its default of 20 takes too long to train.
ATTRIBUTES = {"upos": "upostag", "xpos": "xpostag", "feats": "feats"}


def train(sentences: list[Sentence], tagset: str, folder: Path) -> None:
    """Train a model. Whatever `tagset` is, UDPipe learns all the tag sets and the lemmas."""
    training_set = udpipe.Sentences()
    for sentence in sentences:
        training_set.append(_to_udpipe(sentence))
    dev_set = udpipe.Sentences()
    tokenizer_options = "none"
    tagger_options = f"iterations={ITERATIONS}"
    parser_options = "none"
    error = udpipe.ProcessingError()
    model = udpipe.Trainer.train(
        "morphodita_parsito",
        training_set,
        dev_set,
        tokenizer_options,
        tagger_options,
        parser_options,
        error,
    )
    if error.occurred():
        raise RuntimeError(f"UDPipe cannot learn from this treebank: {error.message}")
    (folder / MODEL_FILE).write_bytes(model)


def _to_udpipe(sentence: Sentence) -> udpipe.Sentence:
    converted = udpipe.Sentence()
    for index, form in enumerate(sentence.forms):
        word = converted.addWord(form)
        word.lemma = sentence.lemmas[index] or "_"
        for tagset, attribute in ATTRIBUTES.items():
            tag = getattr(sentence, tagset)[index]
            if tag not in (None, "_"):
                setattr(word, attribute, tag)
    return converted


class Tagger(TaggerWrapper):
    def __init__(self, model: str, tagset: str) -> None:
        self.model = udpipe.Model.load(str(Path(model, MODEL_FILE)))
        self.attribute = ATTRIBUTES[tagset]

    def tag(self, words: list[str]) -> list[str]:
        sentence = udpipe.Sentence()
        for word in words:
            sentence.addWord(word)
        self.model.tag(sentence, udpipe.Model.DEFAULT)
        tags = [getattr(word, self.attribute) for word in sentence.words]
        return tags[1:]  # The first word is an artificial root.
