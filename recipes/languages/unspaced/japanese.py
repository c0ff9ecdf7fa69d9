"""The Japanese build. MeCab with UniDic gives words, XPOS and lemmas, as for the treebank."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from random import Random
from typing import NamedTuple

from hinshi.formats import Sentence
from recipes.distil.silver import join_unspaced, tag_cell
from recipes.languages.build import LabelledText
from recipes.languages.dictionary import Reading, ReadingsByForm, index_by_form
from recipes.languages.unspaced import unidic
from recipes.languages.unspaced.build import (
    UnspacedBuild,
    character_spans,
    sentences_with_rare_words,
)
from recipes.languages.unspaced.casual_japanese import (
    INTERJECTION,
    VERB,
    CasualWriter,
    UnidicSentence,
)
from recipes.languages.unspaced.converter import ConversionExample, TagConverter
from recipes.languages.unspaced.unidic import UnidicWord

SENTENCE = re.compile(r".+?(?:[。！？]+(?![。！？」』）])|$)")
# A sentence is kept if it has a word that has been used less often than this.
MAX_PROSE_WORD_USES = 4
MAX_EVERYDAY_WORD_USES = 16
# The volitional, conditional, imperative and realis. They are listed only for verbs in the text.
RARE_INFLECTIONS = ("意志推量形", "仮定形", "命令形", "已然形")


class SilverWordWithLemma(NamedTuple):
    form: str
    upos: str
    xpos: str
    feats: str
    lemma: str


class JapaneseTeacher:
    """MeCab, and a converter from its tags to the treebank's UPOS."""

    def __init__(self, treebank: Sequence[Sentence]) -> None:
        self.mecab = unidic.Mecab()
        self._converter = TagConverter(map(self._conversion_example, treebank))

    def label(self, words: UnidicSentence) -> list[SilverWordWithLemma]:
        predictions = self._converter.convert([(word.form, word.xpos) for word in words])
        labelled = []
        for word, best_tags in zip(words, predictions, strict=True):
            # The treebank has too few interjections for the converter to learn them.
            upos = "INTJ" if word.xpos.startswith(INTERJECTION) else tag_cell(best_tags)
            xpos = word.xpos if word.lemma else "_"
            labelled.append(SilverWordWithLemma(word.form, upos, xpos, feats="", lemma=word.lemma))
        return labelled

    def _conversion_example(self, sentence: Sentence) -> ConversionExample:
        """Return MeCab's words, with the treebank's UPOS for those that the treebank has too."""
        words = self.mecab.tokenize(join_unspaced(sentence.forms))
        upos_by_span = dict(zip(character_spans(sentence.forms), sentence.upos, strict=True))
        upos = [upos_by_span.get(span) for span in character_spans(word.form for word in words)]
        return ConversionExample([(word.form, word.xpos) for word in words], upos)


class JapaneseBuild(UnspacedBuild):
    def _label_text(self) -> LabelledText:
        teacher = JapaneseTeacher(self._main_treebank)

        def select(paragraphs: list[str], max_word_uses: int) -> list[UnidicSentence]:
            texts = chain.from_iterable(map(SENTENCE.findall, paragraphs))
            sentences = map(teacher.mecab.tokenize, texts)
            return [
                words
                for words in sentences_with_rare_words(sentences, max_word_uses)
                if self._novelty.add([word.form for word in words])
            ]

        prose = select(self._paragraphs(is_everyday=False), MAX_PROSE_WORD_USES)
        everyday = select(self._paragraphs(is_everyday=True), MAX_EVERYDAY_WORD_USES)
        everyday += CasualWriter(self._entries, Random(0)).rewrite(everyday, prose)
        return LabelledText(
            prose=[teacher.label(words) for words in prose],
            everyday=[teacher.label(words) for words in everyday],
        )

    def _word_list(self) -> list[str]:
        return [
            word.form
            for word in self._entries
            if not word.inflection.startswith(RARE_INFLECTIONS) or self._form_counts[word.lemma]
        ]

    @cached_property
    def _readings(self) -> ReadingsByForm:
        """UniDic's word classes, which become part of each word's vector."""
        readings = dict.fromkeys(
            Reading(word.form, word.form, _word_class(word), "_") for word in self._entries
        )
        return index_by_form(readings)

    @cached_property
    def _entries(self) -> list[UnidicWord]:
        return [word for word in unidic.read_entries() if word.form.isalpha()]


def _word_class(word: UnidicWord) -> str:
    """Shorten an XPOS. For a verb or auxiliary, that drops most of the inflection type."""
    levels = 2 if VERB in word.xpos else 4
    return "-".join(word.xpos.split("-")[:levels])
