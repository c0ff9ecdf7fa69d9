"""Rewrites of labelled sentences, with what speech has and written text has too little of."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random

from recipes.languages.unspaced.unidic import Word

Words = list[Word]

HIRAGANA = re.compile("[ぁ-ゖー]{2,}")
KANJI = re.compile("[一-鿿々]")
TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
SPOKEN = {"わたくし": "わたし"}  # where MeCab chooses a formal reading
TWO_OR_THREE_MORAE = re.compile("(?:[ア-ワ][ャュョァィェォ]?){2,3}")

COMMA = Word("、", "補助記号-読点", "、")
STOPS = [Word(mark, "補助記号-句点", mark) for mark in "。。！"]
TE = Word("て", "助詞-接続助詞", "て")
YO = Word("よ", "助詞-終助詞", "よ")

INTERJECTIONS = 300  # the commonest in the text
USES_OF_INTERJECTION = 20
IMPERATIVES_OF_VERB = 5
KANA_PROBABILITY = 0.1
MAX_KANA_WORDS = 14  # Only short sentences are written without kanji.
NEW_VERB_PROBABILITY = 0.06


class CasualWriter:
    def __init__(self, entries: Sequence[Word], random: Random) -> None:
        """`entries` are the dictionary's, the likeliest first."""
        self._random = random
        self._imperatives: dict[tuple[str, str], Word] = {}
        stems: dict[str, None] = {}
        for word in entries:
            if word.inflection == "命令形" and _is_spoken_imperative(word):
                self._imperatives.setdefault((word.lemma, word.xpos), word)
            elif word.xpos.startswith("名詞") and (stem := TWO_OR_THREE_MORAE.match(word.form)):
                stems[stem[0]] = None
        self._stems = list(stems)

    def rewrites(self, everyday: list[Words], prose: list[Words]) -> list[Words]:
        made = [*self._greetings(everyday), *self._commands(everyday + prose)]
        made += filter(None, map(self._contracted, everyday))
        made += filter(None, map(self._with_new_verb, everyday))
        made += filter(None, map(self._in_kana, everyday + made))
        self._random.shuffle(made)
        return made

    def _greetings(self, sentences: list[Words]) -> Iterator[Words]:
        short = [words for words in sentences if len(words) < 10]
        uses = Counter(
            word
            for words in sentences
            for word in words
            if word.xpos.startswith("感動詞") and HIRAGANA.fullmatch(word.form)
        )
        for word, _ in uses.most_common(INTERJECTIONS) * USES_OF_INTERJECTION:
            rest = self._random.choice(short)
            yield self._random.choice(
                [[word, COMMA, *rest], [word, COMMA, *rest], [word, self._stop()], [word]]
            )

    def _commands(self, sentences: list[Words]) -> Iterator[Words]:
        """The last clause, with its verb in the imperative and nothing after it."""
        uses: Counter[str] = Counter()
        for words in sentences:
            index = _main_verb(words)
            verb = words[index]
            imperative = self._imperatives.get((verb.lemma, verb.xpos))
            if not index or not imperative or uses[verb.lemma] >= IMPERATIVES_OF_VERB:
                continue
            uses[verb.lemma] += 1
            start = max((at + 1 for at in range(index) if words[at].form in "、は"), default=0)
            ending = self._random.choice([[YO, self._stop()], [self._stop()], []])
            yield [*words[start:index], imperative, *ending]

    def _contracted(self, words: Words) -> Words | None:
        """ておく as とく, which takes the place of ている too, so that it is met often enough."""
        for index, (te, verb) in enumerate(pairwise(words)):
            if te.xpos != TE.xpos or te.form not in "てで":
                continue
            stem = "と" if te.form == "て" else "ど"
            rest = words[index + 2 :]
            is_past = verb.form == "い" and rest and rest[0].form in "たて"
            if verb.lemma == "おく":
                ending = verb.form[1:]
            elif is_past and self._random.random() < 0.2:
                ending = "い"
            elif verb.form == "ください" and self._random.random() < 0.3:
                ending, rest = self._random.choice([("い", [TE, *rest]), ("け", rest)])
            else:
                continue
            return [*words[:index], Word(stem + ending, "助動詞-五段-カ行", f"{stem}く"), *rest]
        return None

    def _with_new_verb(self, words: Words) -> Words | None:
        """New verbs are made from the start of a loanword, as サボる was."""
        for index, word in enumerate(words):
            is_regular = word.xpos == "動詞-一般-五段-ラ行" and word.form[:-1] == word.lemma[:-1]
            if is_regular and self._random.random() < NEW_VERB_PROBABILITY:
                stem = self._random.choice(self._stems)
                verb = Word(stem + word.form[-1], word.xpos, f"{stem}る")
                return [*words[:index], verb, *words[index + 1 :]]
        return None

    def _in_kana(self, words: Words) -> Words | None:
        if len(words) > MAX_KANA_WORDS or self._random.random() > KANA_PROBABILITY:
            return None
        rewritten = list(map(_in_hiragana, words))
        return rewritten if rewritten != words else None

    def _stop(self) -> Word:
        return self._random.choice(STOPS)


def _is_spoken_imperative(word: Word) -> bool:
    """UniDic also lists written and dialect forms, such as 見よ and 見い for 見ろ."""
    if "五段" in word.xpos:
        return word.form[-1] in "えけげせてねべめれ"
    return word.form.endswith("い" if "カ行変格" in word.xpos else "ろ")


def _main_verb(words: Words) -> int:
    """The index of the verb before the sentence's endings, or 0."""
    index = len(words) - 1
    while index and words[index].xpos.startswith(("助動詞", "助詞", "補助記号", "動詞-非自立")):
        index -= 1
    return index if words[index].xpos.startswith("動詞") else 0


def _in_hiragana(word: Word) -> Word:
    if not word.kana or not KANJI.search(word.form) or "固有名詞" in word.xpos:
        return word
    form = word.kana.translate(TO_HIRAGANA)
    lemma = word.lemma_kana.translate(TO_HIRAGANA)
    return word._replace(form=SPOKEN.get(form, form), lemma=SPOKEN.get(lemma, lemma))
