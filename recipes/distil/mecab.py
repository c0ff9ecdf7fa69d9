"""MeCab with UniDic as a teacher of Japanese. It cuts words, and gives XPOS and lemmas."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, count, pairwise
from pathlib import Path
from typing import NamedTuple

import fugashi

from hinshi.formats import Sentence, read_tagged
from hinshi.training import train
from recipes.distil.silver import MOST_LISTED, joined, tag_cell

PRIVATE_USE = 0xE000
CONVERTER = {"epochs": 2, "stages.word.templates": [], "word.blocks": []}


class Word(NamedTuple):
    form: str
    xpos: str
    lemma: str


class Mecab:
    """UPOS depends on XPOS, the word and its neighbours, in ways that a small tagger learns."""

    def __init__(self, treebank: Path) -> None:
        self._mecab = fugashi.Tagger()
        self._marks: dict[str, int] = defaultdict(count(PRIVATE_USE).__next__)
        examples = list(map(self._example, read_tagged(treebank)))
        self._converter = train(examples, settings=CONVERTER, raw_text=False)

    def words(self, forms: Sequence[str]) -> list[Word]:
        nodes = self._mecab(joined(forms))
        return [Word(node.surface, *_analysis(node.feature_raw)) for node in nodes]

    def silver_text(self, sentences: Sequence[Sequence[str]]) -> str:
        lines = []
        for words in filter(None, map(self.words, sentences)):
            found = self._converter.best_tags(self._marked(words), MOST_LISTED)
            for (form, xpos, lemma), upos in zip(words, found, strict=True):
                # The XPOS of a word that UniDic lacks is a guess.
                rest = f"{xpos}\t_\t{lemma}" if lemma else "_"
                lines.append(f"{form}\t{tag_cell(upos)}\t{rest}\n")
            lines.append("\n")
        return "".join(lines)

    def _marked(self, words: list[Word]) -> list[str]:
        """A first character stands for the XPOS, which the converter then reads as a prefix."""
        return [chr(self._marks[word.xpos]) + word.form for word in words]

    def _example(self, sentence: Sentence) -> Sentence:
        """MeCab's words, with the treebank's UPOS where it cuts the same ones."""
        words = self.words(sentence.forms)
        tags = dict(zip(_spans(sentence.forms), sentence.upos, strict=True))
        upos = [tags.get(span) for span in _spans([word.form for word in words])]
        return Sentence(self._marked(words), upos, [None] * len(words))


@cache
def _analysis(features: str) -> tuple[str, str]:
    """The XPOS and the lemma. A word that UniDic lacks has no lemma."""
    cells = features.split(",")
    return "-".join(cell for cell in cells[:5] if cell not in ("*", "")), "".join(cells[10:11])


def _spans(forms: Sequence[str]) -> Iterator[tuple[int, int]]:
    return pairwise(accumulate((len(form.replace(" ", "")) for form in forms), initial=0))
