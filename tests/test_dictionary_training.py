"""What `train(dictionary=...)` gives, from files to tokens."""

import os
import threading

import pytest

import hinshi
from hinshi.errors import InputError
from hinshi.formats import Sentence
from hinshi.training import train
from hinshi.training.finishing import with_lemmas
from hinshi.training.lemmas import wrong_lemmas

STEMS = ["parl", "chant", "dans", "march", "jou", "mang", "lav", "port", "tomb", "gagn", "rest"]
PRESENT = "Mood=Ind|Number={}|Person={}|Tense=Pres|VerbForm=Fin"
FUTURE = "Mood=Ind|Number=Sing|Person=1|Tense=Fut|VerbForm=Fin"
# The verb's ending and features after each subject. The treebank lacks `FUTURE`.
CELLS = {
    "je": ("e", PRESENT.format("Sing", 1)),
    "nous": ("ons", PRESENT.format("Plur", 1)),
    "ils": ("eront", "Mood=Ind|Number=Plur|Person=3|Tense=Fut|VerbForm=Fin"),
}
TREEBANK = [
    Sentence(
        [subject, stem + ending, "."],
        ["PRON", "VERB", "PUNCT"],
        [None] * 3,
        [subject, stem + "er", "."],
        feats=["_", feats, "_"],
    )
    for stem in STEMS * 3
    for subject, (ending, feats) in CELLS.items()
]
OPTIONS = {"dev": TREEBANK, "settings": {"epochs": 4, "batch_words": 64}, "report": None}


@pytest.fixture(scope="module")
def dictionary(tmp_path_factory):
    path = tmp_path_factory.mktemp("dictionary") / "unimorph.tsv"
    rows = [f"{stem}er\t{stem}erai\tV;IND;FUT;1;SG\n" for stem in STEMS]
    path.write_text("".join(rows) + "aller\tirai\tV;IND;FUT;1;SG\n")
    return path


@pytest.fixture(scope="module")
def trained(dictionary):
    return train(TREEBANK, dictionary=dictionary, **OPTIONS)


def verb(tagger, text):
    [sentence] = tagger.tag_text(text)
    return sentence[1].lemma, sentence[1].feats


@pytest.mark.parametrize("effort", ["accurate", "fast"])
def test_a_cell_that_only_the_dictionary_has_can_be_given(trained, effort):
    tagger = hinshi.Tagger(trained.model, effort=effort)
    assert verb(tagger, "je parlerai .") == ("parler", FUTURE)
    assert verb(tagger, "je irai .") == ("aller", FUTURE)
    assert verb(tagger, "je parle .") == ("parler", CELLS["je"][1])


def test_such_a_model_can_be_adapted(trained):
    adapted = train(TREEBANK[:6], init=trained, settings={"epochs": 1}, report=None)
    assert verb(adapted, "je chanterai .") == ("chanter", FUTURE)


def test_a_finished_network_can_be_given_its_lemmas(dictionary):
    network = train(TREEBANK, raw_text=False, **OPTIONS).model
    model = with_lemmas(network, TREEBANK, dictionaries=[dictionary])
    token = hinshi.Tagger(model).pipeline.tag_words(["je", "irai", "."])[1]
    assert (token.lemma, token.feats) == ("aller", FUTURE)


def test_wrong_lemmas_lists_the_common_words_that_a_model_misses(trained):
    assert wrong_lemmas(trained.model, TREEBANK) == []
    other = Sentence(["parle"], ["VERB"], [None], ["parole"], feats=[CELLS["je"][1]])
    assert wrong_lemmas(trained.model, [other] * 2) == []
    assert wrong_lemmas(trained.model, [other] * 3) == [("parle", "VERB", "parole", "parler")]


def test_columns_in_the_wrong_order_are_refused(tmp_path):
    (tmp_path / "swapped.tsv").write_text("parler\tparlons\naller\tirai\n")
    with pytest.raises(InputError, match=r"swapped\.tsv.*add a header"):
        train(TREEBANK, dictionary=tmp_path / "swapped.tsv", **OPTIONS)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_dictionary_may_be_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_text, args=["vont\taller\n"]).start()
    tagger = train(TREEBANK, dictionary=tmp_path / "pipe", **OPTIONS)
    assert verb(tagger, "ils vont .")[0] == "aller"
