"""Japanese: MeCab with UniDic gives the words, XPOS and lemmas, as it did for the treebank."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise
from pathlib import Path
from random import Random

from hinshi.formats import Sentence
from recipes.distil.silver import joined, tag_cell
from recipes.languages.dictionary import Dictionary, Reading, by_form
from recipes.languages.unspaced import unidic
from recipes.languages.unspaced.build import Rows, UnspacedBuild, with_rare_words, write_word_list
from recipes.languages.unspaced.casual_japanese import CasualWriter
from recipes.languages.unspaced.converter import Converter
from recipes.languages.unspaced.unidic import Word

SENTENCE = re.compile(r".+?(?:[。！？]+(?![。！？」』）])|$)")
MAX_PROSE_USES = 4
MAX_EVERYDAY_USES = 16
# An entry's cost says little of how common its inflection is, and most verbs are rare in these.
RARE_INFLECTIONS = ("意志推量形", "仮定形", "命令形", "已然形")


class Labeller:
    def __init__(self, treebank: Sequence[Sentence]) -> None:
        self.mecab = unidic.Mecab()
        self._converter = Converter(map(self._example, treebank))

    def rows(self, words: Sequence[Word]) -> Rows:
        rows: Rows = []
        found = self._converter.upos([(word.form, word.xpos) for word in words])
        for word, likeliest in zip(words, found, strict=True):
            # The treebank has too few interjections to learn from.
            upos = "INTJ" if word.xpos.startswith("感動詞") else tag_cell(likeliest)
            xpos = word.xpos if word.lemma else "_"
            rows.append((word.form, upos, xpos, "", word.lemma))
        return rows

    def _example(self, sentence: Sentence) -> tuple[list[tuple[str, str]], list[str | None]]:
        """MeCab's words, with the treebank's UPOS where it cuts the same ones."""
        words = self.mecab.words(joined(sentence.forms))
        tags = dict(zip(_spans(sentence.forms), sentence.upos, strict=True))
        upos = [tags.get(span) for span in _spans([word.form for word in words])]
        return [(word.form, word.xpos) for word in words], upos


class JapaneseBuild(UnspacedBuild):
    def label(self) -> tuple[list[Rows], list[Rows]]:
        labeller = Labeller(self._gold[0])

        def sentences(is_everyday: bool, max_uses: int) -> list[list[Word]]:
            texts = chain.from_iterable(map(SENTENCE.findall, self.paragraphs(is_everyday)))
            chosen = with_rare_words(map(labeller.mecab.words, texts), max_uses)
            return [words for words in chosen if self.novelty.add([word.form for word in words])]

        prose = sentences(False, MAX_PROSE_USES)
        everyday = sentences(True, MAX_EVERYDAY_USES)
        everyday += CasualWriter(self._entries, Random(0)).rewrites(everyday, prose)
        return list(map(labeller.rows, prose)), list(map(labeller.rows, everyday))

    @cached_property
    def _entries(self) -> list[Word]:
        return [word for word in unidic.entries() if word.form.isalpha()]

    @cached_property
    def _readings(self) -> Dictionary:
        """The network is told which of UniDic's classes each word may have."""
        classes = dict.fromkeys(
            (word.form, "-".join(word.xpos.split("-")[: 2 if "動詞" in word.xpos else 4]))
            for word in self._entries
        )
        return by_form(Reading(form, form, name, "_") for form, name in classes)

    def dictionary(self) -> Path:
        """A bare list of UniDic's words."""
        path = self.work / "words.txt"
        if not path.exists():
            words = (
                word.form
                for word in self._entries
                if not word.inflection.startswith(RARE_INFLECTIONS) or self._counts[word.lemma]
            )
            write_word_list(words, path)
        return path


def _spans(forms: Sequence[str]) -> Iterator[tuple[int, int]]:
    return pairwise(accumulate((len(form.replace(" ", "")) for form in forms), initial=0))
