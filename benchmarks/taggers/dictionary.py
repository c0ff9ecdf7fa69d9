"""Each word's most frequent tag: the least that a tagger which returns lists can cost."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.taggers import Base, Sentences


def train(treebank: Path, words: Sentences, tags: Sentences, folder: Path) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence, its_tags in zip(words, tags, strict=True):
        for word, tag in zip(sentence, its_tags, strict=True):
            counts[word][tag] += 1
    best = {word: count.most_common(1)[0][0] for word, count in counts.items()}
    (folder / "tags.json").write_text(json.dumps(best))


class Tagger(Base):
    def __init__(self, model: str, tagset: str) -> None:
        best = json.loads(Path(model, "tags.json").read_text())
        names: dict[str, str] = {}  # One object for each tag, as after training.
        self.get = {word: names.setdefault(tag, tag) for word, tag in best.items()}.get
        self.noun = "NN" if tagset == "xpos" else "NOUN"

    def tag(self, words: list[str]) -> list[str]:
        get, noun = self.get, self.noun
        return [get(word, noun) for word in words]

    def tag_batch(self, batch: Sentences) -> Sentences:
        get, noun = self.get, self.noun
        return [[get(word, noun) for word in words] for words in batch]
