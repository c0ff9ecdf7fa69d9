"""The Chinese teacher: an earlier hinshi model, which spaCy's pipeline corrects on everyday text.

The earlier model learned from Wikipedia. spaCy's also learned from speech, but has its own tags.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import spacy
from spacy.tokens import Doc

import hinshi
from hinshi.formats import Sentence
from hinshi.training.data.silver_file import Probabilities
from recipes.distil.silver import MAX_LISTED_TAGS, join_unspaced, tag_cell
from recipes.languages.silver import SilverSentence, SilverWord
from recipes.languages.unspaced.build import character_spans
from recipes.languages.unspaced.converter import ConversionExample, TagConverter, TaggedWords

HAN_WORD = re.compile("[一-鿿]{2,4}")
SMOOTHING = 0.003  # This is added to each probability, so that neither tagger can veto a tag.


class ChineseTeacher:
    def __init__(self, model: Path, spacy_pipeline: Path, gold: Sequence[Sentence]) -> None:
        self.tagger = hinshi.load(model)
        self._spacy = spacy.load(spacy_pipeline, exclude=["parser", "ner", "attribute_ruler"])
        tagged = self._tag_with_spacy([sentence.forms for sentence in gold])
        self._converter = TagConverter(
            ConversionExample(words, sentence.upos)
            for words, sentence in zip(tagged, gold, strict=True)
        )

    def label_prose(self, forms: Sequence[str]) -> SilverSentence:
        return self.add_features(forms, self.tagger.best_tags(forms, MAX_LISTED_TAGS))

    def label_everyday(self, sentences: Sequence[Sequence[str]]) -> Iterator[SilverSentence]:
        """Label sentences with the mean of the model's and spaCy's probabilities."""
        sentences = [self._split_phrases(forms) for forms in sentences]
        for forms, tagged in zip(sentences, self._tag_with_spacy(sentences), strict=True):
            from_model = self.tagger.best_tags(forms, MAX_LISTED_TAGS)
            from_spacy = self._converter.convert(tagged)
            yield self.add_features(forms, list(map(_geometric_mean, from_model, from_spacy)))

    def add_features(self, forms: Sequence[str], upos: Sequence[Probabilities]) -> SilverSentence:
        """Label words with the given UPOS, and with the model's features where its UPOS agrees."""
        words = []
        for token, best_tags in zip(self.tagger.tag_words(forms), upos, strict=True):
            best_tag, _ = best_tags[0]
            if best_tag == token.upos:
                feats = token.feats or "_"
            elif best_tag == "INTJ":
                feats = "_"
            else:
                feats = ""
            words.append(SilverWord(token.form, tag_cell(best_tags), xpos="_", feats=feats))
        return words

    def _split_phrases(self, forms: Sequence[str]) -> list[str]:
        """Split the model's unknown words where spaCy does.

        The model tends to take two short words that it has not seen together for one new word.
        """
        spacy_words = [token.text.strip() for token in self._spacy.tokenizer(join_unspaced(forms))]
        boundaries = {0, *(end for _, end in character_spans(spacy_words))}

        words: list[str] = []
        tags = self.tagger.tag(forms)
        for form, upos, (start, end) in zip(forms, tags, character_spans(forms), strict=True):
            is_unknown = HAN_WORD.fullmatch(form) and not self.tagger.knows(form)
            is_aligned = start in boundaries and end in boundaries
            if is_unknown and is_aligned and upos not in ("PROPN", "NUM"):
                offsets = [
                    offset for offset in range(len(form) + 1) if start + offset in boundaries
                ]
                words += [form[first:stop] for first, stop in pairwise(offsets)]
            else:
                words.append(form)
        return words

    def _tag_with_spacy(self, sentences: Sequence[Sequence[str]]) -> Iterator[TaggedWords]:
        docs = (
            Doc(self._spacy.vocab, words=list(forms), spaces=[False] * len(forms))
            for forms in sentences
        )
        for doc in self._spacy.pipe(docs):
            yield [(token.text, token.tag_) for token in doc]


def _geometric_mean(first: Probabilities, second: Probabilities) -> Probabilities:
    first_probabilities = dict(first)
    second_probabilities = dict(second)
    means = {}
    for tag in first_probabilities | second_probabilities:
        first_probability = first_probabilities.get(tag, 0) + SMOOTHING
        second_probability = second_probabilities.get(tag, 0) + SMOOTHING
        means[tag] = (first_probability * second_probability) ** 0.5
    total = sum(means.values())
    ranked = sorted(means, key=means.__getitem__, reverse=True)
    return [(tag, means[tag] / total) for tag in ranked[:MAX_LISTED_TAGS]]
