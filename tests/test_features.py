"""Morphological features, and tag sets too big for the stages to score."""

import random
from dataclasses import replace
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hinshi
from hinshi.cli import main
from hinshi.formats import Sentence, read_tagged
from hinshi.training import train
from hinshi.training.export.settled import with_settled_analyses

CASES = ["Nom", "Acc", "Gen", "Dat", "Loc", "Abl", "Ins", "Equ"]


def quickly(treebank, epochs=3, **options):
    return train(treebank, settings={"epochs": epochs}, report=None, raw_text=False, **options)


@pytest.fixture(scope="module")
def gold(data):
    return list(read_tagged(data / "train.conllu"))


@pytest.mark.parametrize("effort", ["accurate", "fast"])
@given(
    st.lists(st.sampled_from(["the", "a", "dog", "We", "it", "Book", "run", "zq", "."]), max_size=9)
)
def test_features_fit_their_tags_and_asking_changes_no_tag(small, gold, effort, words):
    tagger = hinshi.Tagger(small.model, effort=effort)
    seen = {word for s in gold for word in zip(s.upos, s.xpos, s.feats, strict=True)}
    columns = list(zip(*(tagger.tag(words, tagset) for tagset in tagger.tagsets), strict=True))
    assert seen.issuperset(columns)
    assert [(t.upos, t.xpos, t.feats) for t in tagger.tag_words(words)] == columns
    for best in tagger.best_tags(words, 99, "feats"):
        assert sum(probability for _, probability in best) == pytest.approx(1, abs=0.01)


def test_features_that_the_tags_leave_open_are_learned(gold):
    tagger = quickly(gold)
    assert tagger.tagsets == ("upos", "xpos", "feats")
    feats = tagger.tag(["We", "saw", "a", "dog", "in", "the", "garden", "."], "feats")
    assert feats[0] == "Number=Plur|Person=1|PronType=Prs"
    assert feats[2:6] == [
        "Definite=Ind|PronType=Art",
        "Number=Sing",
        "_",
        "Definite=Def|PronType=Art",
    ]


def test_info_lists_features_that_have_no_value(tmp_path, capsys):
    sentence = Sentence(["Dogs", "bark"], ["NOUN", "VERB"], [None, None], feats=["n|pl", "_"])
    path = tmp_path / "bare.hinshi"
    quickly([sentence] * 40, epochs=1).model.write(path)
    assert main(["info", str(path)]) == 0
    assert "2 tags: n pl\n" in capsys.readouterr().out


def test_a_file_without_any_features_does_not_teach_that_words_have_none(gold):
    blank = [replace(s, feats=["_"] * len(s.forms), source="extra.conllu") for s in gold * 2]
    assert quickly(gold + blank, epochs=1).tag(["The", "dogs"], "feats")[1] == "Number=Plur"
    assert quickly(blank[:9], epochs=1).tagsets == ("upos", "xpos")


@pytest.mark.parametrize(("cell", "feats"), [("Foreign=Yes 0.9 _ 0.1", "Foreign=Yes"), ("_", None)])
def test_silver_gives_features_and_lemmas(gold, tmp_path, cell, feats):
    lines = [f"zorb\tINTJ\tUH\t{column}\tzorbed\n\n" for column in (feats or "_", cell)]
    (tmp_path / "silver.tsv").write_text("".join(lines) * 30)
    plain = [replace(sentence, feats=[]) for sentence in gold]
    tagger = train(plain, silver=tmp_path / "silver.tsv", settings={"epochs": 1}, report=None)
    [[token]] = tagger.tag_text("zorb")
    assert (token.upos, token.feats, token.lemma) == ("INTJ", feats, "zorbed")


def test_a_lemma_in_the_place_of_features_is_named(gold, tmp_path):
    (tmp_path / "silver.tsv").write_text("dogs\tNOUN\tNNS\tdog\n")
    with pytest.raises(hinshi.InputError, match=r"silver\.tsv:1: expected features"):
        quickly(gold, silver=tmp_path / "silver.tsv")


def agglutinating(count, seed):
    """Each ending stands for a part of the XPOS, of which there are 192."""
    rng = random.Random(seed)
    for _ in range(count):
        forms = []
        upos = []
        xpos = []
        for _ in range(6):
            kind = rng.randrange(4)
            person = rng.randrange(6)
            case = rng.randrange(8)
            forms.append("bdgk"[kind] + rng.choice("aeiou") + "lmnrsv"[person] + "acefhijo"[case])
            upos.append(["NOUN", "VERB", "ADJ", "PRON"][kind])
            xpos.append(f"{upos[-1].title()}+P{person}+{CASES[case]}")
        yield Sentence(forms, upos, xpos)


def test_a_big_tag_set_is_learned_and_can_be_constrained():
    tagger = quickly(list(agglutinating(400, seed=0)))
    assert len(tagger.tags("xpos")) == 192
    is_correct = []
    confidences = []
    for sentence in agglutinating(50, seed=1):
        for token, xpos in zip(tagger.tag_words(sentence.forms), sentence.xpos, strict=True):
            is_correct.append(token.xpos == xpos)
            confidences.append(token.confidence)
    accuracy = fmean(is_correct)
    assert accuracy > 0.95
    assert fmean(confidences) == pytest.approx(accuracy, abs=0.1)
    assert tagger.best_tags(["bala"], 1, "xpos")[0][0][0] == "Noun+P0+Nom"
    forced = hinshi.Tagger(tagger.model, lexicon={"bala": "Noun+P0+Gen"})
    assert forced.tag(["bala"], "xpos") == ["Noun+P0+Gen"]


def test_a_lexicon_wins_over_a_settled_analysis():
    tagger = quickly(list(agglutinating(100, seed=0)), epochs=1)
    [settled] = (analysis for analysis in tagger.analyses if analysis[1] == "Noun+P0+Nom")
    model = with_settled_analyses(tagger.model, [["bala"]], [("bala", settled)])
    forced = hinshi.Tagger(model, lexicon={"bala": "Noun+P0+Gen"})
    assert forced.tag(["bala"], "xpos") == ["Noun+P0+Gen"]
