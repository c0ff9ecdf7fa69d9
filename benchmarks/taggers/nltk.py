"""NLTK's averaged perceptron. It is loaded once, whereas `pos_tag` may load it for each call."""

from __future__ import annotations

from pathlib import Path

import nltk

from benchmarks.taggers import TaggerWrapper

TaggedSentence = list[tuple[str, str]]  # each word with its tag


class NltkWrapper(TaggerWrapper):
    """The base of the wrappers whose libraries use NLTK's data and return NLTK's results."""

    def __init__(self, model: str) -> None:
        nltk_data = Path(model).parents[1]  # The model is nltk_data/taggers/NAME.
        nltk.data.path.insert(0, str(nltk_data))

    def tag_names(self, tagged_sentence: TaggedSentence) -> list[str]:
        return [tag for _, tag in tagged_sentence]

    def tokens(self, tagged_text: list[TaggedSentence]) -> TaggedSentence:
        return [token for sentence in tagged_text for token in sentence]


class Tagger(NltkWrapper):
    def __init__(self, model: str) -> None:
        super().__init__(model)
        self.model = nltk.tag.PerceptronTagger()

    def tag(self, words: list[str]) -> TaggedSentence:
        return self.model.tag(words)

    def tag_texts(self, texts: list[str]) -> list[list[TaggedSentence]]:
        tagged_texts = []
        for text in texts:
            sentences = nltk.sent_tokenize(text)
            batch = [nltk.word_tokenize(sentence, preserve_line=True) for sentence in sentences]
            tagged_texts.append(self.tag_batch(batch))
        return tagged_texts
