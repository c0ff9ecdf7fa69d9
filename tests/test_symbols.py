"""Rare symbols do not get the tags of words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hinshi
from hinshi.formats import Sentence

pytestmark = pytest.mark.extra("train")

NAMES = ["Anna", "Berlin", "Carl", "Dover", "Eva", "Fulda"]
QUICK = {"epochs": 3, "stages.word.templates": []}

symbols = st.text(
    st.characters(categories=["P", "S"], max_codepoint=0x2BFF), min_size=1, max_size=3
)


def sentence(text):
    """Parse "Anna/PROPN ./PUNCT"."""
    forms, upos = zip(*(word.rsplit("/", 1) for word in text.split()), strict=True)
    return Sentence(list(forms), list(upos), [None] * len(forms))


def names_treebank(*other_sentences):
    """A treebank in which the word between two names is nearly always a name."""
    texts = [f"{a}/PROPN {b}/PROPN {a}/PROPN" for a in NAMES for b in NAMES]
    texts += [f"Eva/PROPN sleeps/VERB {mark}/PUNCT" for mark in ".!?;:,"]
    return [sentence(text) for text in (*texts, *other_sentences)]


def train(sentences, **options):
    from hinshi.training import train

    return train(sentences, dev=sentences, report=None, **options)


def tag_between_names(tagger, word):
    return tagger.tag(["Anna", word, "Berlin"])[1]


@pytest.fixture(scope="module")
def model_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("symbols") / "model.hinshi"
    sentences = names_treebank(*["Anna/PROPN &/CCONJ Carl/PROPN"] * 8, "costs/VERB $/SYM")
    train(sentences, output=path, settings=QUICK)
    return path


@pytest.mark.parametrize("effort", ["accurate", "fast"])
@given(symbol=symbols.filter(lambda text: text not in "&＆"))
def test_a_rare_symbol_is_punctuation_or_a_symbol(model_path, effort, symbol):
    tagger = hinshi.load(model_path, effort=effort)
    best_tags = tagger.best_tags(["Anna", symbol, "Berlin"], k=9)[1]
    assert {tag for tag, _ in best_tags} <= {"PUNCT", "SYM"}
    assert tag_between_names(tagger, symbol) in {"PUNCT", "SYM"}


@pytest.mark.parametrize("word", ["Zed", "#Zed", "-x-", "+1", "§²"])
def test_a_word_with_a_letter_or_number_is_not_restricted(model_path, word):
    best_tags = hinshi.load(model_path).best_tags(["Anna", word, "Berlin"], k=9)[1]
    assert "PROPN" in dict(best_tags)


@pytest.mark.parametrize("sign", ["€", "%", "％", "°"])
def test_a_sign_that_is_read_as_a_word_is_not_punctuation(model_path, sign):
    assert hinshi.load(model_path).tag(["Eva", "sleeps", sign])[2] == "SYM"


def test_a_symbol_keeps_the_tag_that_the_treebank_gives_it(model_path):
    assert tag_between_names(hinshi.load(model_path), "&") == "CCONJ"


def test_a_lexicon_overrides_the_rule_and_is_not_changed_by_it(model_path):
    tagger = hinshi.load(model_path, lexicon={"→": "VERB"}, lemmas={"|": "bar"})
    assert tag_between_names(tagger, "→") == "VERB"
    assert tag_between_names(tagger, "|") in {"PUNCT", "SYM"}
    assert "&" not in tagger.lexicon


def test_a_convention_for_many_symbols_applies_to_new_ones():
    with_emoji = [f"Anna/PROPN {emoji}/INTJ Carl/PROPN" for emoji in "😀😂😊😍😉😅"]
    tagger = train(names_treebank(*with_emoji * 4), settings=QUICK)
    assert tag_between_names(tagger, "😎") == "INTJ"


def test_adapting_teaches_a_symbol_and_keeps_the_rule(model_path):
    texts = [f"{name}/PROPN →/VERB Berlin/PROPN {mark}/PUNCT" for name in NAMES for mark in ".!?;"]
    adapted = train([sentence(text) for text in texts], init=model_path)
    assert adapted.tag(["Anna", "→", "Berlin", "."])[1] == "VERB"
    assert tag_between_names(adapted, "&") == "CCONJ"
    assert tag_between_names(adapted, "|") in {"PUNCT", "SYM"}
