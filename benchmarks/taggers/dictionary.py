"""A lookup of each word's most frequent tag: the cheapest tagger that returns Python lists."""

from __future__ import annotations

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.taggers import Sentences, TaggerWrapper, gold_tags

TYPE_CHECKING = False  # As in typing, which is slow to import.
if TYPE_CHECKING:
    from hinshi.formats import Sentence

MODEL_FILE = "tags.json"


def train(sentences: list[Sentence], tagset: str, folder: Path) -> None:
    tag_counts: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for word, tag in zip(sentence.forms, gold_tags(sentence, tagset), strict=True):
            tag_counts[word][tag] += 1
    best_tags = {word: max(counts, key=counts.__getitem__) for word, counts in tag_counts.items()}
    (folder / MODEL_FILE).write_text(json.dumps(best_tags))


class Tagger(TaggerWrapper):
    def __init__(self, model: str, tagset: str) -> None:
        best_tags = json.loads(Path(model, MODEL_FILE).read_text())
        # Share one string for each tag, which keeps the lookup as fast as it can be.
        self.best_tags = {word: sys.intern(tag) for word, tag in best_tags.items()}
        self.default_tag = "NN" if tagset == "xpos" else "NOUN"

    def tag(self, words: list[str]) -> list[str]:
        look_up = self.best_tags.get
        default_tag = self.default_tag
        return [look_up(word, default_tag) for word in words]

    def tag_batch(self, batch: Sentences) -> Sentences:
        # This does not call `tag`, as a call for each sentence would be a large part of the time.
        look_up = self.best_tags.get
        default_tag = self.default_tag
        return [[look_up(word, default_tag) for word in words] for words in batch]
