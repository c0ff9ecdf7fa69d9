"""spaCy, with only the components that the job needs."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TextIO

import spacy
from spacy.tokens import Doc

from benchmarks.taggers import Base, Sentences


class Tagger(Base):
    def __init__(self, model: str, tagset: str) -> None:
        unused = ["parser", "senter", "ner", "lemmatizer"]
        if tagset == "xpos":
            unused.append("attribute_ruler")  # It derives UPOS from XPOS.
        self.nlp = spacy.load(model, exclude=unused)
        self.field = "tag_" if tagset == "xpos" else "pos_"

    def tag(self, words: list[str]) -> list[str]:
        return [getattr(token, self.field) for token in self.nlp(Doc(self.nlp.vocab, words))]

    def tag_batch(self, batch: Sentences) -> Sentences:
        documents = self.nlp.pipe(Doc(self.nlp.vocab, words) for words in batch)
        return [[getattr(token, self.field) for token in document] for document in documents]


class TextTagger:
    """The job of `hinshi tag`. Sentences come from `senter`, which is faster than the parser."""

    def __init__(self, model: str, tagset: str) -> None:
        self.nlp = spacy.load(model, exclude=["parser", "ner"])
        self.nlp.enable_pipe("senter")

    def tag_texts(self, texts: list[str]) -> object:
        return [list(document.sents) for document in self.nlp.pipe(texts)]

    def write_conllu(self, paragraphs: Iterable[str], output: TextIO) -> int:
        count = 0
        for document in self.nlp.pipe(paragraphs):
            for sentence in document.sents:
                output.write(f"# text = {sentence.text}\n")
                for number, token in enumerate(sentence, 1):
                    tags = f"{token.lemma_}\t{token.pos_}\t{token.tag_}"
                    space = "_" if token.whitespace_ else "SpaceAfter=No"
                    output.write(f"{number}\t{token.text}\t{tags}\t_\t_\t_\t_\t{space}\n")
                output.write("\n")
            count += len(document)
        return count
