"""Words and sentences in languages that are written without spaces."""

import pickle
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from unspaced_fixtures import NOUNS, cut, treebank

import hinshi
from hinshi.training import train

QUICK = {"epochs": 1, "stages.sentence": None}


def trained(sentences, **options):
    return train(list(sentences), settings=QUICK, report=None, **options)


@pytest.fixture(scope="module")
def toy():
    return trained(treebank(), variants={"學": "学", "貓": "猫", "聞": "闻"})


@given(st.lists(st.sampled_from(list(treebank())), min_size=1, max_size=6))
def test_any_run_of_sentences_is_tokenized_as_the_treebank_is(toy, sentences):
    expected = [sentence.forms for sentence in sentences]
    found = toy.tag_text("".join("".join(forms) for forms in expected))
    assert [[token.form for token in tokens] for tokens in found] == expected


@pytest.mark.parametrize(
    ("usual", "written"),
    [("学生が猫を見た。", "學生が貓を見た。"), ("テレビと、コーヒーです。", "ﾃﾚﾋﾞと､ｺｰﾋｰです｡")],
)
def test_variants_and_half_width_kana_are_read_as_the_usual_letters(toy, usual, written):
    [expected] = toy.tag_text(usual)
    [found] = toy.tag_text(written)
    assert [(t.upos, t.confidence) for t in found] == [(t.upos, t.confidence) for t in expected]
    assert "".join(token.form for token in found) == written


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("「猫」「魚です」「「猫」と魚」", "「|猫|」 ‖ 「|魚|です|」 ‖ 「|「|猫|」|と|魚|」"),
        ("「猫」「魚」を見た。", "「|猫|」|「|魚|」|を|見|た|。"),
    ],
)
def test_quotations_in_a_row_are_sentences_unless_the_line_goes_on(toy, text, expected):
    assert cut(toy, text) == expected


@pytest.mark.parametrize(
    "entries", ["猫魚\n電車テレビ\nRed Cat\n", "猫魚 NOUN\n猫魚\n電車テレビ\nRed Cat\n"]
)
def test_a_lexicon_may_be_a_bare_list_of_words(toy, tmp_path, entries):
    (tmp_path / "words.txt").write_text(entries, "utf-8")
    text = "電車テレビがRed Catを見た。"
    assert cut(toy, text) == "電車|テレビ|が|Red|Cat|を|見|た|。"
    for lexicon in tmp_path / "words.txt", ["電車テレビ", "Red Cat"]:
        own = pickle.loads(pickle.dumps(hinshi.Tagger(toy.model, lexicon)))
        assert cut(own, text) == "電車テレビ|が|Red Cat|を|見|た|。"


def test_another_script_is_learned_as_well():
    used = sorted({letter for s in treebank() for form in s.forms for letter in form} - set("。、"))
    lao_and_thai = [*range(0xE01, 0xE2F), *range(0xE94, 0xE98), *range(0xE99, 0xEA0)]
    table = dict(zip(map(ord, used), lao_and_thai, strict=False))
    thai = trained(replace(s, forms=[f.translate(table) for f in s.forms]) for s in treebank())
    text = "先生が新聞を見た。"
    words = "先生|が|新聞|を|見|た|。"
    assert cut(thai, text.translate(table)) == words.translate(table)


def test_silver_text_teaches_words_that_the_treebank_lacks(toy, tmp_path):
    lines = []
    for noun in NOUNS:
        lines += [f"{word}\tNOUN\t_\n" for word in (noun, "が", "お皿", "を")]
        lines += ["。\tPUNCT\t_\n", "\n"]
    silver = tmp_path / "silver.tsv"
    silver.write_text("".join(lines) * 5, "utf-8")
    text = "猫がお皿を見た。"
    assert "|お皿|" not in cut(toy, text)
    assert cut(trained(treebank(), silver=silver), text) == "猫|が|お皿|を|見|た|。"


def tensor_bytes(tagger):
    return {name: data for name, _, _, data in tagger.model.tensors.entries()}


def test_a_word_list_is_no_list_of_lemmas(tmp_path):
    (tmp_path / "words.txt").write_text("走っ\n泳い\nお皿\n", "utf-8")
    lemmas = {"見": "見る", "逃げ": "逃げる"}
    sentences = [replace(s, lemmas=[lemmas.get(f, f) for f in s.forms]) for s in treebank()]
    plain = tensor_bytes(trained(sentences))
    listed = tensor_bytes(trained(sentences, dictionary=tmp_path / "words.txt"))
    changed = {name for name in plain if plain[name] != listed[name]}
    assert "text.word_list" in changed
    assert not any(name.startswith("lemmas.") for name in changed)
