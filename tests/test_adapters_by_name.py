"""An installed model can be named wherever a model is chosen."""

import sys

import pytest
import spacy

import hinshi
import hinshi.spacy
from hinshi.arrow import tag_array
from hinshi.nltk import HinshiTagger, pos_tag, pos_tag_sents, sent_tokenize, word_tokenize
from hinshi.tagger_cache import as_tagger

WORDS = ["The", "dogs", "sleep", "."]


@pytest.fixture(autouse=True)
def german(data, tmp_path, monkeypatch):
    """A small model, installed under the name "de"."""
    small = hinshi.load(data / "format-2" / "default.hinshi")
    (tmp_path / "hinshi_de").mkdir()
    (tmp_path / "hinshi_de" / "__init__.py").touch()
    small.model.write(tmp_path / "hinshi_de" / "model.hinshi")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("hinshi.tagger_cache._installed", {})
    return small


def test_it_is_loaded_once_for_each_effort(german):
    assert as_tagger("de") is as_tagger("German")
    assert as_tagger("de") is not as_tagger("de", "fast")
    assert as_tagger("de").analyses == german.analyses
    assert german.analyses != hinshi.load().analyses


def test_arrow_nltk_and_spacy(german):
    tokens = german.tag_words(WORDS)
    found = tag_array([WORDS], "de", full=True)[0].as_py()
    assert [token["confidence"] for token in found] == [token.confidence for token in tokens]
    assert HinshiTagger("de", "feats").tag(WORDS) == [(t.form, t.feats) for t in tokens]
    assert sent_tokenize("The dogs sleep.", "german") == ["The dogs sleep."]
    assert word_tokenize("The dogs sleep.", "german") == WORDS
    nlp = spacy.blank("de")
    assert nlp.add_pipe("hinshi").tagger.name == "de"
    assert [token.tag_ for token in nlp(" ".join(WORDS))] == [token.xpos for token in tokens]


@pytest.mark.filterwarnings("error:the pipeline's language")
def test_spacy_warns_of_a_model_for_another_language():
    with pytest.warns(UserWarning, match="language is 'en', but hinshi's model is 'de'"):
        assert spacy.blank("en").add_pipe("hinshi", config={"model": "de"}).tagger.name == "de"
    spacy.blank("xx").add_pipe("hinshi", config={"model": "de"})
    spacy.blank("de").add_pipe("hinshi", config={"model": "German"})


def test_spacy_says_how_to_install_its_languages_model(monkeypatch):
    monkeypatch.setitem(sys.modules, "hinshi_fi", None)  # Hides it, if it is installed.
    monkeypatch.setattr("importlib.metadata.entry_points", lambda group: [])
    with pytest.raises(hinshi.ModelError, match="Finnish model is not installed"):
        spacy.blank("fi").add_pipe("hinshi")


def test_pos_tag_takes_the_name_of_any_language(german):
    tagged = list(zip(WORDS, german.tag(WORDS, "upos"), strict=True))
    assert pos_tag(WORDS, lang="deu") == tagged
    assert pos_tag_sents([iter(WORDS), []], lang="de-DE") == [tagged, []]
    assert pos_tag(WORDS, "universal", "deu")[-1] == (".", ".")
    assert pos_tag(WORDS, lang="en-GB") == pos_tag(WORDS)
    assert pos_tag(WORDS) != tagged
    with pytest.raises(TypeError, match="got a string"):
        pos_tag("Hunde bellen", lang="deu")
