"""Tagging raw text, and getting tokens for a list of words."""

import gc
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hinshi import _native
from hinshi.errors import ModelError
from hinshi.model import Model
from hinshi.tagger import Tagger
from hinshi.tokens import Token

PIECES = ["Dogs", "don't", "café", "😀", "\ud800", "\0", " ", " ", "\n", "\n\n", ". ", "\u2028"]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=30).map("".join)


def without(tagger, prefix):
    """Return a tagger for the same model, without the tensors whose names have this prefix."""
    tensors = _native.Tensors()
    for name, dtype, shape, data in tagger.model.tensors.entries():
        if not name.startswith(prefix):
            tensors.add(name, dtype, shape, data)
    return Tagger(Model(tagger.model.description, tensors))


def test_tokens_have_tags_lemmas_and_offsets(tagger):
    first, second = tagger.tag_text("The dogs don't sleep.\n\nÉ 😀 is here.")
    assert [token.form for token in first] == ["The", "dogs", "do", "n't", "sleep", "."]
    assert first[1]._replace(confidence=1) == Token(
        "dogs", "NOUN", "NNS", "dog", 1, 4, 8, "Number=Plur"
    )
    assert [(token.start, token.end) for token in second[:3]] == [(23, 24), (25, 26), (27, 29)]


def test_a_token_is_an_ordinary_named_tuple(tagger):
    (sentence,) = tagger.tag_text("Dogs")
    assert gc.is_tracked(sentence)  # A user may put it in a cycle.
    (token,) = sentence
    assert type(token) is Token
    assert pickle.loads(pickle.dumps(token)) == token
    assert hash(token) == hash(tuple(token))


@settings(max_examples=150)
@given(texts, st.booleans())
def test_offsets_are_exact_and_tags_are_those_of_the_words(tagger, text, per_line):
    end = 0
    for sentence in tagger.tag_text(text, per_line):
        forms = [token.form for token in sentence]
        assert [token.upos for token in sentence] == tagger.tag(forms)
        for token, word in zip(sentence, tagger.tag_words(forms), strict=True):
            assert token == word._replace(start=token.start, end=token.end)
            assert text[token.start : token.end] == token.form
            assert end <= token.start < token.end
            assert 0 < token.confidence <= 1
            end = token.end


@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
def test_a_long_text_keeps_its_offsets_across_chunks(tagger, gap):
    text = gap.join(f"Zoë’s {number} cafés 😀 don’t open." for number in range(10_000))
    tokens = [token for sentence in tagger.tag_text(text) for token in sentence]
    assert all(text[token.start : token.end] == token.form for token in tokens)
    assert "".join(token.form for token in tokens) == "".join(text.split())


@given(st.lists(texts, max_size=8), st.integers(1, 3), st.booleans())
def test_many_texts_give_what_each_does(tagger, many, threads, per_line):
    expected = [tagger.tag_text(text, per_line) for text in many]
    assert tagger.tag_texts(iter(many), threads, per_line) == expected


def test_long_texts_among_many_keep_their_order(tagger):
    many = [f"Café {number} isn’t open. " * (9000 if number == 7 else 4) for number in range(1500)]
    assert tagger.tag_texts(many, 2) == list(map(tagger.tag_text, many))


@pytest.mark.parametrize(("many", "message"), [("a", "list of texts"), (["a", None], "index 1")])
def test_anything_but_texts_says_what_to_pass(tagger, many, message):
    with pytest.raises(TypeError, match=message):
        tagger.tag_texts(many)


def test_threads_get_the_same_tokens(tagger):
    texts = [f"Text {number} is read by a thread. " * 100 for number in range(8)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tagger.tag_text, texts)) == [tagger.tag_text(text) for text in texts]


def test_a_users_words_are_kept_as_given(tagger):
    words = ["New York", "", "doesn't", "\ud800"]
    tokens = tagger.tag_words(iter(words))
    assert [token.form for token in tokens] == words
    assert [" ".join(words)[token.start : token.end] for token in tokens] == words
    assert tagger.tag_words([]) == []
    assert tagger.pipeline.tag_words(words) == tokens


@pytest.mark.parametrize("text", [None, b"Dogs bark.", ["Dogs", "bark"]])
def test_anything_but_a_string_says_what_to_pass(tagger, text):
    with pytest.raises(TypeError, match="expected one text as a str"):
        tagger.tag_text(text)


def test_a_model_without_lemmas_gives_none(tagger):
    assert without(tagger, "lemmas.").tag_text("Dogs")[0][0].lemma is None


def test_a_model_that_cannot_segment_asks_for_tokens(tagger):
    no_tokenizer = without(tagger, "text.")
    with pytest.raises(ModelError, match="give it tokens"):
        no_tokenizer.tag_text("Dogs bark.")
    assert no_tokenizer.tag_words(["the", "dogs"])[1].lemma == "dog"
