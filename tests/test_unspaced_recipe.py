"""How the Japanese and Chinese silver text is made."""

from random import Random

import pytest

from hinshi.formats import Sentence
from recipes.languages.silver import SilverWord
from recipes.languages.unspaced.build import sentences_with_rare_words
from recipes.languages.unspaced.casual_chinese import retype
from recipes.languages.unspaced.casual_japanese import CasualWriter
from recipes.languages.unspaced.japanese import JapaneseTeacher
from recipes.languages.unspaced.unidic import Mecab, UnidicWord


def test_mecab_gives_words_and_lemmas_with_the_treebank_s_upos():
    upos = ["NOUN", "ADP", "VERB", "AUX"]
    treebank = [
        Sentence(text.split(), upos, [None] * 4) for text in ["犬 が 走っ た", "猫 は 寝 た"]
    ]
    teacher = JapaneseTeacher(treebank * 9)
    rows = teacher.label(teacher.mecab.tokenize("ねえ犬は走った"))
    assert [(row[0], row[1].split()[0]) for row in rows] == [
        ("ねえ", "INTJ"),
        *zip(["犬", "は", "走っ", "た"], upos, strict=True),
    ]
    assert rows[3][2:] == ("動詞-一般-五段-ラ行", "", "走る")


@pytest.fixture(scope="module")
def rewrites():
    """The lemmas of each new sentence, by its text without a final mark."""
    entries = [
        *(UnidicWord(form, "動詞-一般-五段-ラ行", "走る", "命令形") for form in ("走ろ", "走れ")),
        *(UnidicWord(form, "動詞-一般-下一段-ナ行", "寝る", "命令形") for form in ("寝よ", "寝ろ")),
        UnidicWord("テスト", "名詞-普通名詞-一般"),
    ]
    texts = ["犬が走りました。", "早く寝ます。", "本を読んでおいた。"]
    sentences = list(map(Mecab().tokenize, texts)) * 200
    return {
        "".join(word.form for word in words).rstrip("。！よ"): [word.lemma for word in words]
        for words in CasualWriter(entries, Random(0)).rewrite(sentences, [])
    }


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("犬が走れ", "走る"),
        ("早く寝ろ", "寝る"),
        ("本を読んどいた", "どく"),
        ("はやくねます", "ねる"),
        ("犬がテストりました", "テストる"),
    ],
)
def test_sentences_are_rewritten_as_speech(rewrites, text, lemma):
    assert lemma in rewrites[text]


def test_sentences_are_kept_only_while_they_have_a_rare_word():
    sentences = [["a", "b"], ["b", "a"], ["a"], ["a", "c"], []]
    assert list(sentences_with_rare_words(sentences, 2)) == [["a", "b"], ["b", "a"], ["a", "c"]]


def test_typed_sentences_may_lack_their_stop_and_no_word_is_punctuation():
    adjective = SilverWord("好", "ADJ", "_", "_")
    good = [adjective, SilverWord("。", "PUNCT", "_", "_")]
    bad = [adjective, SilverWord("吧", "PUNCT 0.6 PART 0.4", "_", "_")]
    typed = list(retype([good, bad] * 50, 0.5, ()))
    assert len(typed) == 50 and good in typed and good[:1] in typed
