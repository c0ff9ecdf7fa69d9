"""Words and sentences in languages that are written without spaces."""

from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from unspaced_fixtures import NOUNS, treebank

import hinshi
from hinshi.training import train

JAPANESE = Path(__file__).parent.parent / "models" / "ja" / "hinshi_ja" / "model.hinshi"
QUICK = {"epochs": 1, "stages.sentence": None}


def cut(tagger, text):
    return " ‖ ".join("|".join(t.form for t in sentence) for sentence in tagger.tag_text(text))


def trained(sentences, **options):
    return train(list(sentences), settings=QUICK, report=None, **options)


@pytest.fixture(scope="module")
def toy():
    return trained(treebank())


@pytest.fixture(scope="module")
def japanese():
    if not JAPANESE.exists():
        pytest.skip("an sdist has no models/")
    return hinshi.load(JAPANESE)


@given(st.lists(st.sampled_from(list(treebank())), min_size=1, max_size=6))
def test_any_run_of_sentences_is_cut_as_the_treebank_is(toy, sentences):
    found = toy.tag_text("".join(form for each in sentences for form in each.forms))
    assert [[token.form for token in each] for each in found] == [s.forms for s in sentences]


def test_another_script_is_learnt_as_well():
    used = sorted({letter for s in treebank() for form in s.forms for letter in form} - set("。、"))
    lao_and_thai = [*range(0xE01, 0xE2F), *range(0xE94, 0xE98), *range(0xE99, 0xEA0)]
    table = dict(zip(map(ord, used), lao_and_thai, strict=False))
    thai = trained(replace(s, forms=[f.translate(table) for f in s.forms]) for s in treebank())
    text, words = "先生が新聞を見た。", "先生|が|新聞|を|見|た|。"
    assert cut(thai, text.translate(table)) == words.translate(table)


def test_silver_text_teaches_words_that_the_treebank_lacks(toy, tmp_path):
    text, silver = "猫がお皿を見た。", tmp_path / "silver.tsv"
    rows = (f"{word}\tNOUN\t_\n" for noun in NOUNS for word in (noun, "が", "お皿", "を", "。"))
    silver.write_text("".join(rows).replace("。\tNOUN\t_\n", "。\tPUNCT\t_\n\n") * 5, "utf-8")
    assert "|お皿|" not in cut(toy, text)
    assert cut(trained(treebank(), silver=silver), text) == "猫|が|お皿|を|見|た|。"


def test_a_word_list_is_no_list_of_lemmas(tmp_path):
    (tmp_path / "words.txt").write_text("走っ\n泳い\nお皿\n", "utf-8")
    lemmas = {"見": "見る", "逃げ": "逃げる"}
    sentences = [replace(s, lemmas=[lemmas.get(f, f) for f in s.forms]) for s in treebank()]
    plain, listed = (
        {name: data for name, _, _, data in trained(sentences, **options).model.tensors.entries()}
        for options in ({}, {"dictionary": tmp_path / "words.txt"})
    )
    changed = {name for name in plain if plain[name] != listed[name]}
    assert "text.word_list" in changed and not any(name.startswith("lemmas.") for name in changed)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("「雨だ。」「傘がない。」", "「|雨|だ|。|」 ‖ 「|傘|が|ない|。|」"),
        ("彼は「帰る。」と言った。", "彼|は|「|帰る|。|」|と|言っ|た|。"),
        ("本当？それは困る！", "本当|？ ‖ それ|は|困る|！"),
        ("Pythonで３個のファイルを読む。", "Python|で|３|個|の|ファイル|を|読む|。"),
        ("詳細はhttps://example.org/aを見て。", "詳細|は|https://example.org/a|を|見|て|。"),
        ("楽しい😀ね", "楽しい|😀|ね"),
    ],
)
def test_quotes_and_mixed_scripts(japanese, text, expected):
    assert cut(japanese, text) == expected


def test_full_width_forms_are_cut_as_the_usual_ones(japanese):
    narrow = "NASAは2031年に15%の予算を使った。"
    wide = narrow.translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)})
    first, second = ([t[5:7] for t in japanese.tag_text(text)[0]] for text in (narrow, wide))
    assert first == second and len(first) > 10


def test_an_entry_of_a_lexicon_is_one_word(japanese):
    own = hinshi.load(JAPANESE, lexicon={"東京都庁": ["PROPN"]})
    assert "|東京都庁|" not in cut(japanese, "昨日東京都庁に行った。")
    assert cut(own, "昨日東京都庁に行った。") == "昨日|東京都庁|に|行っ|た|。"
