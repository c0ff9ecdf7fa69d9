"""`train(init=...)`: learning new examples, and keeping the rest."""

import re
from dataclasses import replace

import pytest

import hinshi
from hinshi.formats import Sentence, read_tagged
from hinshi.training import train

TERMS = ["lantern", "harbor", "quillbase", "sprocket", "zenflow"]


def test_a_list_of_terms_is_learnt_and_nothing_else_is_lost(tagger, data):
    messages = []
    terms = [Sentence([term], ["PROPN"], ["NNP"]) for term in TERMS]
    adapted = train(terms, init="english", settings={"epochs": 1}, report=messages.append)
    for term in TERMS:
        assert (
            adapted.tag(["We", "moved", "our", "jobs", "to", term, "last", "week", "."])[5]
            == "PROPN"
        )
    words = [sentence.forms for sentence in read_tagged(data / "train.conllu")]
    before, after = (
        [token for each in words for token in t.pipeline.tag_words(each)] for t in (tagger, adapted)
    )
    assert sum(a[:4] != b[:4] for a, b in zip(before, after, strict=True)) <= 2
    assert sum(
        abs(a.confidence - b.confidence) for a, b in zip(before, after, strict=True)
    ) < 0.02 * len(before)
    assert float(re.search(r"([\d.]+)% of the words of general text", messages[-1])[1]) < 3


def test_new_words_and_tags_are_learnt(small):
    upos, xpos = ["PRON", "VERB", "GENE", "PUNCT"], ["PRP", "VBP", "GN", "."]
    sentences = [
        Sentence(["We", "like", gene, "."], upos, xpos) for gene in ("sonic", "dunce")
    ] * 60
    adapted = train(sentences, init=small, report=None)
    assert adapted.tag(["We", "like", "sonic", "."]) == upos
    kept = ["Anna", "walked", "to", "the", "garden"]
    assert adapted.tag(kept) == small.tag(kept)
    assert adapted.tag(kept, "feats") == small.tag(kept, "feats")
    assert adapted.knows("sonic")
    assert adapted.knows("dog")
    [tokens] = adapted.tag_text("We don't")
    assert [token.form for token in tokens] == ["We", "do", "n't"]
    assert tokens[0].lemma == "we"


def test_the_shape_cannot_change(small, data):
    with pytest.raises(hinshi.HinshiError, match=r"stages\.window\.radius cannot change"):
        train(data / "dev.conllu", init=small, settings={"stages.window.radius": 4})


def test_a_model_gives_no_rare_word_or_number_away(data):
    secret = Sentence(
        ["Call", "Wolfeschlegel", "on", "5550123456"], ["VERB", "PROPN", "ADP", "NUM"], [None] * 4
    )
    gold = list(read_tagged(data / "train.conllu"))
    model = train(
        [secret, *[replace(secret, forms=["Call", "us", *secret.forms[2:]])] * 9, *gold],
        dev=gold,
        settings={"epochs": 1},
        raw_text=False,
        report=None,
    ).model
    assert b"the\xff" in model.to_bytes()
    assert not re.search(b"Wolfeschlegel|5550123456", model.to_bytes())
