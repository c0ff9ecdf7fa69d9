"""An installed model can be named wherever a model is chosen."""

import pytest
import spacy

import hinshi
import hinshi.spacy
from hinshi.adapters import as_tagger
from hinshi.arrow import tag_array
from hinshi.nltk import HinshiTagger, pos_tag, pos_tag_sents, sent_tokenize, word_tokenize

WORDS = ["The", "dogs", "sleep", "."]


@pytest.fixture(autouse=True)
def german(small, tmp_path, monkeypatch):
    (tmp_path / "hinshi_de").mkdir()
    (tmp_path / "hinshi_de" / "__init__.py").touch()
    small.model.write(tmp_path / "hinshi_de" / "model.hinshi")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("hinshi.adapters._installed", {})


def test_it_is_loaded_once_for_each_effort(small):
    assert as_tagger("de") is as_tagger("German") is not as_tagger("de", "fast")
    assert as_tagger("de").analyses == small.analyses != hinshi.load().analyses


def test_arrow_nltk_and_spacy(small):
    tokens = small.pipeline.tag_words(WORDS)
    found = tag_array([WORDS], "de", full=True)[0].as_py()
    assert [token["confidence"] for token in found] == [token.confidence for token in tokens]
    assert HinshiTagger("de", "feats").tag(WORDS) == [(t.form, t.feats) for t in tokens]
    assert sent_tokenize("The dogs sleep.", "german") == ["The dogs sleep."]
    assert word_tokenize("The dogs sleep.", "german") == WORDS
    nlp = spacy.blank("en")
    assert nlp.add_pipe("hinshi", config={"model": "de"}).tagger.name == "de"
    assert [token.tag_ for token in nlp(" ".join(WORDS))] == [token.xpos for token in tokens]


def test_pos_tag_takes_the_name_of_any_language(small):
    tagged = list(zip(WORDS, small.tag(WORDS, "upos"), strict=True))
    assert pos_tag(WORDS, lang="deu") == tagged
    assert pos_tag_sents([iter(WORDS), []], lang="de-DE") == [tagged, []]
    assert pos_tag(WORDS, "universal", "deu")[-1] == (".", ".")
    assert pos_tag(WORDS, lang="en-GB") == pos_tag(WORDS) != tagged
    with pytest.raises(TypeError, match="got a string"):
        pos_tag("Hunde bellen", lang="deu")
