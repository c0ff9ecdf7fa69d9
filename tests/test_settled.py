"""The table of settled analyses, which lets a word skip the head."""

from dataclasses import replace

import pytest

import hinshi
from hinshi.formats import Sentence
from hinshi.model import Model
from hinshi.training import train
from hinshi.training.arrays import to_arrays, to_tensors
from hinshi.training.export.settled import with_settled_analyses

NOUNS = [start + end for start in "bdfgklmnprst" for end in ("ab", "ed", "ik", "om", "ul")]
SINGULAR = "Number=Sing"
DUAL = "Number=Dual"
PAST = {"I": "Person=1|Tense=Past", "she": "Person=3|Tense=Past"}


def sentence(subject, noun, number=SINGULAR):
    upos = ["PRON", "AUX", "NOUN"]
    xpos = ["PRP", "VBD", "NN"]
    return Sentence([subject, "was", noun], upos, xpos, feats=["_", PAST[subject], number])


@pytest.fixture(scope="module")
def gold():
    singular = [sentence(subject, noun) for subject in PAST for noun in NOUNS * 2]
    return singular + [sentence(subject, "twins", DUAL) for subject in PAST] * 15


@pytest.fixture(scope="module")
def trained(gold):
    return train(gold, dev=gold, settings={"epochs": 3}, raw_text=False, report=None)


def with_blind_head(model):
    """Make the heads score all analyses alike, so that only the table can make one certain."""
    arrays = to_arrays(model.tensors)
    for name in arrays:
        if name.startswith("heads.") and name.endswith(("output.scales", "output.biases")):
            arrays[name] = arrays[name] * 0
    return Model({}, to_tensors(arrays))


@pytest.mark.parametrize("effort", ["accurate", "fast"])
def test_only_words_whose_features_vary_reach_the_head(trained, effort):
    tagger = hinshi.Tagger(with_blind_head(trained.model), effort=effort)
    _, was, noun = tagger.best_tags(["I", "was", "Zab"], 1, "feats")
    assert was[0][1] == pytest.approx(0.5, abs=0.05)
    assert noun[0] == (SINGULAR, pytest.approx(1, abs=0.1))


@pytest.mark.parametrize("subject", PAST)
@pytest.mark.parametrize(("noun", "number"), [("bab", SINGULAR), ("twins", DUAL)])
def test_context_and_exceptions_still_count(trained, subject, noun, number):
    assert trained.tag([subject, "was", noun], "feats") == ["_", PAST[subject], number]


def test_a_given_analysis_wins_in_every_interface(trained, gold):
    given = [("bab", ("NOUN", "NN", DUAL))]
    tagger = hinshi.Tagger(with_settled_analyses(trained.model, [s.forms for s in gold], given))
    words = ["I", "was", "bab"]
    assert tagger.tag(words, "feats")[2] == DUAL
    assert tagger.best_tags(words, 1, "feats")[2][0][0] == DUAL
    assert tagger.tag_words(words)[2].feats == DUAL
    assert tagger.tag(["I", "was", "bed"], "feats")[2] == SINGULAR


def test_a_correction_wins_in_an_adapted_model(trained, gold):
    corrected = [sentence(subject, "bab", DUAL) for subject in PAST] * 10
    others = [example for example in gold if "bab" not in example.forms]
    adapted = train(corrected + others, init=trained, report=None)
    assert adapted.tag(["I", "was", "bab"], "feats")[2] == DUAL
    assert adapted.tag(["I", "was", "bed"], "feats")[2] == SINGULAR


def test_a_new_convention_sends_even_unseen_words_to_the_head(trained, gold):
    changed = [replace(s, feats=[*s.feats[:2], "Number=Coll"]) for s in gold[:200]]
    adapted = train(changed, init=trained, settings={"epochs": 1}, report=None)
    tagger = hinshi.Tagger(with_blind_head(adapted.model))
    _, _, noun = tagger.best_tags(["I", "was", "zab"], 3, "feats")
    assert dict(noun)["Number=Coll"] == pytest.approx(1 / 3, abs=0.05)
