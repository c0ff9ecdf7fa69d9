"""Rewrite Japanese sentences with forms that are common in speech and rare in written text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random

from recipes.languages.unspaced.unidic import UnidicWord

UnidicSentence = list[UnidicWord]

HIRAGANA_WORD = re.compile("[ぁ-ゖー]{2,}")
KANJI = re.compile("[一-鿿々]")
TWO_OR_THREE_KATAKANA_MORAE = re.compile("(?:[ア-ワ][ャュョァィェォ]?){2,3}")
KATAKANA_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
SPOKEN_READINGS = {"わたくし": "わたし"}  # MeCab chooses the formal reading of 私.

# UniDic's tags, or their beginnings.
INTERJECTION = "感動詞"
NOUN = "名詞"
PROPER_NOUN = "固有名詞"
VERB = "動詞"
REGULAR_RU_VERB = "動詞-一般-五段-ラ行"
KU_AUXILIARY = "助動詞-五段-カ行"
SENTENCE_ENDINGS = ("助動詞", "助詞", "補助記号", "動詞-非自立")  # what may follow the main verb
IMPERATIVE = "命令形"

COMMA = UnidicWord("、", "補助記号-読点", "、")
FULL_STOP = UnidicWord("。", "補助記号-句点", "。")
EXCLAMATION_MARK = UnidicWord("！", "補助記号-句点", "！")
TE = UnidicWord("て", "助詞-接続助詞", "て")
YO = UnidicWord("よ", "助詞-終助詞", "よ")

INTERJECTION_COUNT = 300  # The most common ones in the text are used.
SENTENCES_PER_INTERJECTION = 20
MAX_GREETED_SENTENCE_WORDS = 9
IMPERATIVES_PER_VERB = 5
KANA_PROBABILITY = 0.1
MAX_KANA_SENTENCE_WORDS = 14  # People write only short sentences without kanji.
NEW_VERB_PROBABILITY = 0.06
# ておく is too rare to learn its contraction from, so these are sometimes rewritten with it too.
TE_ITA_PROBABILITY = 0.2
TE_KUDASAI_PROBABILITY = 0.3


class CasualWriter:
    def __init__(self, entries: Sequence[UnidicWord], random: Random) -> None:
        """`entries` are the dictionary's words, the most probable first."""
        self._random = random
        self._imperatives: dict[tuple[str, str], UnidicWord] = {}
        stems = []
        for word in entries:
            if word.inflection == IMPERATIVE and _is_spoken_imperative(word):
                self._imperatives.setdefault((word.lemma, word.xpos), word)
            elif word.xpos.startswith(NOUN):
                stem = TWO_OR_THREE_KATAKANA_MORAE.match(word.form)
                if stem:
                    stems.append(stem[0])
        self._loanword_stems = list(dict.fromkeys(stems))

    def rewrite(
        self, everyday: list[UnidicSentence], prose: list[UnidicSentence]
    ) -> list[UnidicSentence]:
        """Return the new sentences, in random order."""
        rewritten = list(self._greetings(everyday))
        rewritten += self._commands(everyday + prose)
        rewritten += filter(None, map(self._contract_te_oku, everyday))
        rewritten += filter(None, map(self._coin_verb, everyday))
        rewritten += filter(None, map(self._write_in_kana, everyday + rewritten))
        self._random.shuffle(rewritten)
        return rewritten

    def _greetings(self, sentences: list[UnidicSentence]) -> Iterator[UnidicSentence]:
        """Yield the common interjections alone, and before short sentences."""
        short = [words for words in sentences if len(words) <= MAX_GREETED_SENTENCE_WORDS]
        counts: Counter[UnidicWord] = Counter()
        for words in sentences:
            for word in words:
                if word.xpos.startswith(INTERJECTION) and HIRAGANA_WORD.fullmatch(word.form):
                    counts[word] += 1
        for word, _ in counts.most_common(INTERJECTION_COUNT) * SENTENCES_PER_INTERJECTION:
            before_sentence = [word, COMMA, *self._random.choice(short)]
            with_stop = [word, self._random_stop()]
            yield self._random.choice([before_sentence, before_sentence, with_stop, [word]])

    def _commands(self, sentences: list[UnidicSentence]) -> Iterator[UnidicSentence]:
        """Yield the last clause of some sentences, with its verb in the imperative."""
        counts: Counter[str] = Counter()
        for words in sentences:
            verb_index = _find_main_verb(words)
            if verb_index is None:
                continue
            verb = words[verb_index]
            imperative = self._imperatives.get((verb.lemma, verb.xpos))
            if not imperative or counts[verb.lemma] >= IMPERATIVES_PER_VERB:
                continue
            counts[verb.lemma] += 1
            ending = self._random.choice([[YO, self._random_stop()], [self._random_stop()], []])
            yield [*_last_clause(words[:verb_index]), imperative, *ending]

    def _contract_te_oku(self, words: UnidicSentence) -> UnidicSentence | None:
        """Rewrite ておく as とく and でおく as どく, as in 読んどいた."""
        for index, (te, verb) in enumerate(pairwise(words)):
            if te.xpos != TE.xpos or te.form not in "てで":
                continue
            stem = "と" if te.form == "て" else "ど"
            rest = words[index + 2 :]
            is_te_ita = verb.form == "い" and rest and rest[0].form in "たて"
            if verb.lemma == "おく":
                ending = verb.form[1:]
            elif is_te_ita and self._random.random() < TE_ITA_PROBABILITY:
                ending = "い"
            elif verb.form == "ください" and self._random.random() < TE_KUDASAI_PROBABILITY:
                ending = self._random.choice("いけ")  # the request といて, or the command とけ
                if ending == "い":
                    rest = [TE, *rest]
            else:
                continue
            contraction = UnidicWord(stem + ending, KU_AUXILIARY, lemma=f"{stem}く")
            return [*words[:index], contraction, *rest]
        return None

    def _coin_verb(self, words: UnidicSentence) -> UnidicSentence | None:
        """Replace a verb with one made from the start of a loanword, as サボる was."""
        for index, word in enumerate(words):
            is_regular = word.xpos == REGULAR_RU_VERB and word.form[:-1] == word.lemma[:-1]
            if is_regular and self._random.random() < NEW_VERB_PROBABILITY:
                stem = self._random.choice(self._loanword_stems)
                verb = UnidicWord(stem + word.form[-1], word.xpos, lemma=f"{stem}る")
                return [*words[:index], verb, *words[index + 1 :]]
        return None

    def _write_in_kana(self, words: UnidicSentence) -> UnidicSentence | None:
        if len(words) > MAX_KANA_SENTENCE_WORDS or self._random.random() > KANA_PROBABILITY:
            return None
        rewritten = [_in_hiragana(word) for word in words]
        return rewritten if rewritten != words else None

    def _random_stop(self) -> UnidicWord:
        return self._random.choice([FULL_STOP, FULL_STOP, EXCLAMATION_MARK])


def _is_spoken_imperative(word: UnidicWord) -> bool:
    """Tell 見ろ from UniDic's written and dialect forms, such as 見よ and 見い."""
    if "五段" in word.xpos:
        return word.form[-1] in "えけげせてねべめれ"
    if "カ行変格" in word.xpos:
        return word.form.endswith("い")
    return word.form.endswith("ろ")


def _find_main_verb(words: UnidicSentence) -> int | None:
    """Return the index of the verb before the sentence's endings, unless it is the first word."""
    index = len(words) - 1
    while index > 0 and words[index].xpos.startswith(SENTENCE_ENDINGS):
        index -= 1
    if index > 0 and words[index].xpos.startswith(VERB):
        return index
    return None


def _last_clause(words: UnidicSentence) -> UnidicSentence:
    """Return the words after the last comma or topic marker."""
    start = 0
    for index, word in enumerate(words):
        if word.form in "、は":
            start = index + 1
    return words[start:]


def _in_hiragana(word: UnidicWord) -> UnidicWord:
    if not word.kana or not KANJI.search(word.form) or PROPER_NOUN in word.xpos:
        return word
    form = word.kana.translate(KATAKANA_TO_HIRAGANA)
    lemma = word.lemma_kana.translate(KATAKANA_TO_HIRAGANA)
    return word._replace(
        form=SPOKEN_READINGS.get(form, form), lemma=SPOKEN_READINGS.get(lemma, lemma)
    )
