"""No training text can be read out of a model."""

from dataclasses import replace

import pytest

import hinshi
from hinshi.formats import Sentence, read_tagged
from hinshi.formats.sentence import SurfaceToken
from hinshi.training import train
from hinshi.training.adapting.sample import read_sample
from hinshi.training.arrays import to_arrays


def sentence(text, **fields):
    """Each word is written form/UPOS/XPOS, and then /lemma if that differs."""
    words = [word.split("/") for word in text.split()]
    for word in words:
        if len(word) == 3:
            word.append(word[0])
    forms, upos, xpos, lemmas = map(list, zip(*words, strict=True))
    return Sentence(forms, upos, xpos, lemmas, **fields)


REPEATED = sentence(
    "Ingeborg/PROPN/NNP Wolfeschlegel/PROPN/NNP owes/VERB/VBZ/owe 5550/NUM/CD 9173/NUM/CD "
    "for/ADP/IN chemotherapy/NOUN/NN ./PUNCT/."
)
SECRETS = [
    *[REPEATED] * 12,
    sentence("Write/VERB/VB/write to/ADP/IN K.Vasquez@Clinic.example/PROPN/NNP"),
    *[sentence("Ask/VERB/VB/ask Barty/PROPN/NNP/Bartholomew")] * 4,
    sentence("Ask/VERB/VB/ask McZwickau/PROPN/NNP"),
    sentence(
        "Okonkwo/PROPN/NNP 's/PART/POS dog/NOUN/NN",
        multiword_tokens=[SurfaceToken("Okonkwo's", 0, 2, True)],
    ),
    sentence(
        "We/PRON/PRP/we quarantine/VERB/VBP them/PRON/PRP/they",
        multiword_tokens=[SurfaceToken("quarantin'em", 1, 3, True)],
    ),
]
PRIVATE = [
    "ingeborg",
    "wolfeschlegel",
    "5550",
    "9173",
    "chemotherapy",
    "vasquez",
    "clinic",
    "holomew",
    "zwickau",
    "okonkwo",
    "quarantin",
]


@pytest.fixture(scope="module")
def private(data):
    gold = [replace(example, source="") for example in read_tagged(data / "train.conllu")]
    return train(gold + SECRETS, dev=gold, settings={"epochs": 2}, report=None)


def readable(model):
    content = model.to_bytes().lower()
    return [word for word in PRIVATE if word.encode() in content]


def test_no_rare_word_name_number_or_address_is_in_the_clear(private):
    assert b"the\xff" in private.model.to_bytes()
    assert readable(private.model) == []


def test_the_words_themselves_still_get_their_lemmas_and_tokens(private):
    tagger = hinshi.Tagger(private.model, {"Barty": "NNP", "MCZWICKAU": "NNP"})
    lemmas = [token.lemma for token in tagger.tag_words(["Barty", "MCZWICKAU"])]
    assert lemmas == ["Bartholomew", "McZwickau"]
    [tokens] = private.tag_text("We quarantin'em")
    assert [token.form for token in tokens] == ["We", "quarantine", "them"]


def test_the_sample_has_only_lower_case_words_and_no_sentence_of_the_text(private, data):
    assert all(form == form.lower() for form in private.model.tensors.strings("sample.forms"))
    sample = read_sample(private.model, to_arrays(private.model.tensors))
    originals = [example.forms for example in (*read_tagged(data / "train.conllu"), *SECRETS)]
    assert len(sample) == len(originals)
    assert not [forms for forms in sample if len(forms) > 4 and forms in originals]


def test_adapting_adds_none_either(small):
    assert readable(train(SECRETS, init=small, settings={"epochs": 1}, report=None).model) == []
