"""Words and sentences in languages that are written without spaces."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from unspaced_fixtures import NOUNS, cut, treebank

from hinshi.training import train

QUICK = {"epochs": 1, "stages.sentence": None}


def trained(sentences, **options):
    return train(list(sentences), settings=QUICK, report=None, **options)


@pytest.fixture(scope="module")
def toy():
    return trained(treebank())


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
