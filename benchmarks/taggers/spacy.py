"""spaCy, with only the components that a job needs."""

from __future__ import annotations

import spacy
from spacy.tokens import Doc, Token

from benchmarks.taggers import Sentences, TaggerWrapper

UNUSED_COMPONENTS = {
    "upos": ["parser", "senter", "ner", "lemmatizer"],
    "xpos": ["parser", "senter", "ner", "lemmatizer", "attribute_ruler"],  # The last sets UPOS.
    "text": ["parser", "ner"],
    "phrases": ["ner", "lemmatizer"],
}


class Tagger(TaggerWrapper):
    """`job` is "upos" or "xpos" for lists of words, and "text" or "phrases" for raw text."""

    def __init__(self, model: str, job: str) -> None:
        self.nlp = spacy.load(model, exclude=UNUSED_COMPONENTS[job])
        if job == "text":
            self.nlp.enable_pipe("senter")  # It finds sentences faster than the parser does.
        self.attribute = "tag_" if job == "xpos" else "pos_"

    def tag(self, words: list[str]) -> Doc:
        return self.nlp(Doc(self.nlp.vocab, words))

    def tag_batch(self, batch: Sentences) -> list[Doc]:
        return list(self.nlp.pipe(Doc(self.nlp.vocab, words) for words in batch))

    def tag_texts(self, texts: list[str]) -> list[Doc]:
        return list(self.nlp.pipe(texts))

    def noun_phrases(self, texts: list[str]) -> list[str]:
        return [chunk.text for doc in self.nlp.pipe(texts) for chunk in doc.noun_chunks]

    def tag_names(self, tagged_sentence: Doc) -> list[str]:
        return [getattr(token, self.attribute) for token in tagged_sentence]

    def fields(self, token: Token) -> dict[str, str]:
        # The German pipeline gives all punctuation the lemma "--".
        lemma = token.text if token.lemma_ == "--" else token.lemma_
        return {"form": token.text, "upos": token.pos_, "lemma": lemma}
