"""The Chinese build."""

from __future__ import annotations

import subprocess
from collections.abc import Iterator
from functools import cached_property
from importlib.resources import files
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import hinshi
from hinshi.formats import Sentence, read_tagged
from hinshi.io.files import replacing
from recipes.distil.vectors import find_vocabulary, read_rows
from recipes.languages.build import LabelledText
from recipes.languages.dictionary import Reading, ReadingsByForm, index_by_form
from recipes.languages.silver import SilverSentence
from recipes.languages.unspaced import casual_chinese, traditional
from recipes.languages.unspaced.build import (
    UnspacedBuild,
    sentences_with_rare_words,
)
from recipes.languages.unspaced.chinese_teacher import HAN_WORD, ChineseTeacher

# This model was distilled from bert-base-chinese, by the recipe of the same commit.
TEACHER_IN_GIT = "9dd554e:models/zh/hinshi_zh/model.hinshi"

# Model-labelled everyday sentences. They are few, so they are repeated.
EXAMPLES_FILE = Path(__file__).with_name("everyday-zh.inline")
EXAMPLE_REPEATS_IN_SILVER = 12
EXAMPLE_REPEATS_IN_CONVERTER = 5

# A sentence is kept if it has a word that has been used less often than this.
MAX_PROSE_WORD_USES = 10
MAX_EVERYDAY_WORD_USES = 60
PROSE_RETYPING_PROBABILITY = 0.04
EVERYDAY_RETYPING_PROBABILITY = 0.3

MAX_WORDS_FROM_VECTORS = 60_000
JIEBA_DEFAULT_COUNT = 3  # Uncounted entries have this, and many of the short ones are phrases.


class JiebaEntry(NamedTuple):
    word: str
    frequency: int
    tag: str


class ChineseBuild(UnspacedBuild):
    @cached_property
    def _variants(self) -> dict[str, str]:
        return traditional.simplified_characters()

    def _tokenizer_sentences(self) -> list[Sentence]:
        return self._main_treebank + self._examples

    def _label_text(self) -> LabelledText:
        gold = self._main_treebank[::2] + self._examples * EXAMPLE_REPEATS_IN_CONVERTER
        teacher = ChineseTeacher(self._teacher_model(), self._spacy_vocabulary.parent, gold)
        prose = self._select(teacher, self._paragraphs(is_everyday=False), MAX_PROSE_WORD_USES)
        labelled_prose = map(teacher.label_prose, prose)
        return LabelledText(
            prose=list(casual_chinese.retype(labelled_prose, PROSE_RETYPING_PROBABILITY)),
            everyday=self._label_everyday_text(teacher),
        )

    def _label_everyday_text(self, teacher: ChineseTeacher) -> list[SilverSentence]:
        random = Random(0)
        interjections = self.settings["typed"]["interjections"].split()
        selected = self._select(teacher, self._paragraphs(is_everyday=True), MAX_EVERYDAY_WORD_USES)
        sentences = list(teacher.label_everyday(selected))
        sentences += casual_chinese.make_greetings(sentences, interjections, random)
        for example in self._examples:
            certain_tags = [[(str(tag), 1.0)] for tag in example.upos]
            words = teacher.add_features(example.forms, certain_tags)
            sentences += [words] * EXAMPLE_REPEATS_IN_SILVER
        random.shuffle(sentences)
        sentences += casual_chinese.copies_with_latin_names(sentences, random)
        return list(
            casual_chinese.retype(sentences, EVERYDAY_RETYPING_PROBABILITY, set(interjections))
        )

    def _select(
        self, teacher: ChineseTeacher, paragraphs: list[str], max_word_uses: int
    ) -> list[list[str]]:
        sentences = self._tokenize(teacher.tagger, paragraphs)
        return [
            forms
            for forms in sentences_with_rare_words(sentences, max_word_uses)
            if self._novelty.add(forms)
        ]

    def _tokenize(self, tagger: hinshi.Tagger, paragraphs: list[str]) -> Iterator[list[str]]:
        """Yield each sentence's words, in simplified characters, as the teacher needs them."""
        only_traditional = self._variants.keys() - traditional.ALSO_IN_SIMPLIFIED_TEXT.keys()
        to_simplified = str.maketrans(self._variants)
        for paragraph in paragraphs:
            if not only_traditional.isdisjoint(paragraph):
                paragraph = paragraph.translate(to_simplified)
            for tokens in tagger.tag_text(paragraph):
                yield [token.form for token in tokens]

    def _teacher_model(self) -> Path:
        path = self.work / "teacher.hinshi"
        if not path.exists():
            command = ["git", "show", TEACHER_IN_GIT]
            with replacing(path) as file:
                file.write(subprocess.check_output(command, cwd=Path(__file__).parent))
        return path

    def _word_list(self) -> list[str]:
        """List the most common words that have vectors, which are newer, and then jieba's."""
        with_vectors = read_rows(self._spacy_vocabulary)
        words = list(islice(filter(HAN_WORD.fullmatch, with_vectors), MAX_WORDS_FROM_VECTORS))
        for entry in self._jieba_entries:
            is_counted = entry.frequency > JIEBA_DEFAULT_COUNT
            if is_counted or len(entry.word) > 2 or entry.word in with_vectors:
                words.append(entry.word)
        return words

    @cached_property
    def _readings(self) -> ReadingsByForm:
        """jieba's tags, which become part of each word's vector."""
        return index_by_form(
            Reading(entry.word, entry.word, entry.tag, "_") for entry in self._jieba_entries
        )

    @cached_property
    def _examples(self) -> list[Sentence]:
        return list(read_tagged(EXAMPLES_FILE))

    @cached_property
    def _spacy_vocabulary(self) -> Path:
        return find_vocabulary(self._spacy_model)

    @cached_property
    def _jieba_entries(self) -> list[JiebaEntry]:
        entries = []
        for line in (files("jieba") / "dict.txt").read_text("utf-8").splitlines():
            word, frequency, tag = line.split()
            entries.append(JiebaEntry(word, int(frequency), tag))
        return entries
