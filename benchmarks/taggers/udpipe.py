"""UDPipe 1's tagger, with its own defaults but for the number of iterations."""

from __future__ import annotations

from pathlib import Path

from ufal import udpipe

from benchmarks.taggers import Base, Sentences

ITERATIONS = 3  # Its default is 20.


def train(treebank: Path, words: Sentences, tags: Sentences, folder: Path) -> None:
    """It reads the treebank itself, as it learns from lemmas and features too."""
    from hinshi.io.files import read_text

    reader, error = udpipe.InputFormat.newConlluInputFormat(), udpipe.ProcessingError()
    reader.setText("".join(read_text(treebank)))
    sentences, sentence = udpipe.Sentences(), udpipe.Sentence()
    while reader.nextSentence(sentence, error):
        sentences.append(sentence)
        sentence = udpipe.Sentence()
    if error.occurred():
        raise RuntimeError(f"UDPipe cannot read {treebank}: {error.message}")
    options = ("none", f"iterations={ITERATIONS}", "none")  # Tokeniser, tagger and parser.
    model = udpipe.Trainer.train(
        "morphodita_parsito", sentences, udpipe.Sentences(), *options, error
    )
    if error.occurred():
        raise RuntimeError(f"UDPipe cannot learn from {treebank}: {error.message}")
    (folder / "model.udpipe").write_bytes(model)


class Tagger(Base):
    def __init__(self, model: str, tagset: str) -> None:
        self.model = udpipe.Model.load(str(Path(model, "model.udpipe")))
        self.field = tagset if tagset == "feats" else f"{tagset}tag"

    def tag(self, words: list[str]) -> list[str]:
        sentence = udpipe.Sentence()
        for word in words:
            sentence.addWord(word)
        self.model.tag(sentence, udpipe.Model.DEFAULT)
        return [getattr(word, self.field) for word in sentence.words][1:]  # The first is the root.
