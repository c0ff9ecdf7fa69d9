"""fastnltk, which runs NLTK's tokenizers and averaged perceptron in Rust."""

from __future__ import annotations

from fastnltk import pos_tag, pos_tag_sents, sent_tokenize, word_tokenize

from benchmarks.taggers import Sentences
from benchmarks.taggers.nltk import NltkWrapper, TaggedSentence


class Tagger(NltkWrapper):
    def tag(self, words: list[str]) -> TaggedSentence:
        return pos_tag(words)

    def tag_batch(self, batch: Sentences) -> list[TaggedSentence]:
        return pos_tag_sents(batch)

    def tag_texts(self, texts: list[str]) -> list[list[TaggedSentence]]:
        tagged_texts = []
        for text in texts:
            sentences = sent_tokenize(text)
            batch = [word_tokenize(sentence, preserve_line=True) for sentence in sentences]
            tagged_texts.append(pos_tag_sents(batch))
        return tagged_texts
