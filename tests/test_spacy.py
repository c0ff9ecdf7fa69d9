import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc

import hinshi.spacy  # noqa: F401 (registers the factory where hinshi is not installed)
from hinshi.corpus import Sentence
from hinshi.training import train

TEXTS = ["The dogs barked.", "", "She  sings\n\nwell.", " "]


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("hinshi", config=config)
    return nlp


def analyses(doc):
    return [(token.tag_, token.pos_, token.lemma_) for token in doc]


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


def test_tags_and_lemmas_are_set(nlp):
    assert analyses(nlp("The dogs barked.")) == [
        ("DT", "DET", "the"),
        ("NNS", "NOUN", "dog"),
        ("VBD", "VERB", "bark"),
        (".", "PUNCT", "."),
    ]


def test_whitespace_tokens_are_marked_and_change_nothing(nlp):
    spaced = analyses(nlp(" We  saw the\ndogs."))
    assert [a for a in spaced if a[1] == "SPACE"] == [("_SP", "SPACE", s) for s in "  \n"]
    assert [a for a in spaced if a[1] != "SPACE"] == analyses(nlp("We saw the dogs."))


def test_each_sentence_is_tagged_alone(nlp, tagger):
    sentences = [["I", "like", "the"], ["Book", "a", "flight"], ["a"], ["run"]]
    words = [word for sentence in sentences for word in sentence]
    starts = [at == 0 for sentence in sentences for at in range(len(sentence))]
    doc = nlp(Doc(nlp.vocab, words, sent_starts=starts))
    assert [[token.tag_ for token in s] for s in doc.sents] == tagger.tag_batch(sentences, "xpos")
    found = nlp("I like the\n\nBook a flight\n\na\n\nrun")
    assert [token.tag_ for token in found if not token.is_space] == [token.tag_ for token in doc]


def test_several_processes_and_pickling_give_the_same(nlp):
    expected = [analyses(nlp(text)) for text in TEXTS]
    assert [analyses(doc) for doc in nlp.pipe(TEXTS, n_process=2, batch_size=1)] == expected
    component = pickle.loads(pickle.dumps(nlp.get_pipe("hinshi")))
    assert [analyses(component(nlp.make_doc(text))) for text in TEXTS] == expected


def test_a_saved_pipeline_loads_through_the_entry_point(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    assert not list(tmp_path.rglob("*.hinshi"))
    code = "import spacy, sys; print(spacy.load(sys.argv[1])('The dogs barked.')[1].lemma_)"
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True) == "dog\n"


def test_a_users_own_model_is_saved_with_the_pipeline(tmp_path):
    model = tmp_path / "own.hinshi"
    treebank = [Sentence(["ba", "du"], ["THING", "VERB"], [None, None])] * 60
    train(treebank, model, report=None)
    nlp = pipeline(model=str(model))
    nlp.to_disk(tmp_path / "saved")
    data = nlp.to_bytes()
    model.unlink()
    for loaded in (spacy.load(tmp_path / "saved"), pipeline(model=str(model)).from_bytes(data)):
        assert analyses(loaded("ba du")) == [("THING", "", ""), ("VERB", "VERB", "")]
