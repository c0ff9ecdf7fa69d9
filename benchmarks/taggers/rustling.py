"""rustling's hidden Markov model."""

from __future__ import annotations

from pathlib import Path

from rustling.hmm import HiddenMarkovModel

from benchmarks.taggers import Base, Sentences


def train(treebank: Path, words: Sentences, tags: Sentences, folder: Path) -> None:
    names = sorted({tag for sentence in tags for tag in sentence})  # The order of its states.
    model = HiddenMarkovModel(n_states=len(names), gamma=0.1)
    model.fit(words, tags)
    model.save(folder / "hmm.fb.zst")
    (folder / "tags.txt").write_text("\n".join(names), encoding="utf-8")


class Tagger(Base):
    def __init__(self, model: str, tagset: str) -> None:
        self.names = Path(model, "tags.txt").read_text(encoding="utf-8").split("\n")
        self.model = HiddenMarkovModel(n_states=len(self.names))
        self.model.load(Path(model, "hmm.fb.zst"))

    def tag_batch(self, batch: Sentences) -> list[list[int]]:
        return self.model.predict(batch)

    def tag_names(self, tagged: list[int]) -> list[str]:
        return [self.names[state] for state in tagged]
