"""rustling's hidden Markov model."""

from __future__ import annotations

from pathlib import Path

from rustling.hmm import HiddenMarkovModel

from benchmarks.taggers import Sentences, TaggerWrapper, gold_tags

TYPE_CHECKING = False  # As in typing, which is slow to import.
if TYPE_CHECKING:
    from hinshi.formats import Sentence

MODEL_FILE = "hmm.fb.zst"
TAGS_FILE = "tags.txt"
SMOOTHING = 0.1


def train(sentences: list[Sentence], tagset: str, folder: Path) -> None:
    words = [sentence.forms for sentence in sentences]
    tags = [gold_tags(sentence, tagset) for sentence in sentences]
    # The model numbers its states in the sorted order of the tags.
    state_names = sorted({tag for sentence in tags for tag in sentence})
    model = HiddenMarkovModel(n_states=len(state_names), gamma=SMOOTHING)
    model.fit(words, tags)
    model.save(folder / MODEL_FILE)
    (folder / TAGS_FILE).write_text("\n".join(state_names), encoding="utf-8")


class Tagger(TaggerWrapper):
    def __init__(self, model: str, tagset: str) -> None:
        self.state_names = Path(model, TAGS_FILE).read_text(encoding="utf-8").split("\n")
        self.model = HiddenMarkovModel(n_states=len(self.state_names))
        self.model.load(Path(model, MODEL_FILE))

    def tag_batch(self, batch: Sentences) -> list[list[int]]:
        return self.model.predict(batch)

    def tag_names(self, tagged_sentence: list[int]) -> list[str]:
        return [self.state_names[state] for state in tagged_sentence]
