"""However a word's letters are encoded, it is looked up as the same word."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hinshi
from hinshi.errors import HinshiError
from hinshi.training import train


def full_width(word):
    return "".join(chr(ord(letter) + 0xFEE0) if letter.isascii() else letter for letter in word)


RESPELLINGS = {
    "decomposed": lambda word: unicodedata.normalize("NFD", word),
    "soft hyphen": lambda word: word[:2] + "\u00ad" + word[2:] if len(word) > 2 else word,
    "word joiner": lambda word: word[:1] + "\u2060" + word[1:] if len(word) > 1 else word,
    "ligatures": lambda word: word.replace("fi", "ﬁ").replace("fl", "ﬂ").replace("st", "ﬆ"),
    "full width": full_width,
    **{mark: lambda word, mark=mark: word.replace("'", mark) for mark in "’‘ʼ´`"},
}
WORDS = ["The", "dogs", "n't", "'s", "fished", "flowers", "cafés", "stopped", "walking", "MI6"]


def results(tagger, words):
    return [(t.upos, t.xpos, t.feats, t.lemma) for t in tagger.pipeline.tag_words(words)]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6), st.sampled_from(list(RESPELLINGS)))
def test_tags_and_lemmas_do_not_depend_on_the_encoding(small, words, respelling):
    respelt = list(map(RESPELLINGS[respelling], words))
    assert results(small, respelt) == results(small, words)
    assert [token.form for token in small.pipeline.tag_words(respelt)] == respelt


@pytest.mark.parametrize("symbol", ["👩\u200d🚀", "❤\ufe0f", "，", "``"])
def test_a_symbol_is_its_own_lemma(small, symbol):
    assert results(small, [symbol])[0][-1] == symbol


def test_a_joiner_that_belongs_to_the_spelling_stays_in_the_lemma(small):
    word = "کتاب\u200cخانه"
    assert results(small, [word])[0][-1] == word


@pytest.mark.parametrize(
    ("entry", "written"),
    [
        ("MI6", "ＭＩ６"),
        ("ＭＩ６", "MI6"),
        ("Wi-fi", "Wi‑ﬁ"),
        ("テレビ", "ﾃﾚﾋﾞ"),
        ("O'Neil", "O´Neil"),
    ],
)
def test_a_lexicon_entry_matches_any_encoding(tagger, entry, written):
    own = hinshi.Tagger(tagger.model, {entry: "INTJ"}, lemmas={entry: "mine"})
    [sentence] = own.tag_text(f"We saw {written} there")
    assert (sentence[2].form, sentence[2].upos, sentence[2].lemma) == (written, "INTJ", "mine")


def test_variants_are_read_as_their_replacements_and_stay_in_the_lemma(data):
    variants = {"ō": "o"}
    own = train(data / "train.conllu", variants=variants, settings={"epochs": 3}, report=None)
    plain, variant = (own.pipeline.tag_words(["The", word]) for word in ("dogs", "dōgs"))
    assert variant[1] == plain[1]._replace(form="dōgs", lemma="dōg")
    with_entry = hinshi.Tagger(own.model, {"dogs": "INTJ"})
    assert with_entry.tag(["dōgs"]) == ["INTJ"]
    with pytest.raises(HinshiError, match="one character"):
        train(data / "train.conllu", variants={"ab": "c"}, report=None)


def test_the_penn_treebanks_brackets_are_read_as_brackets(small, data):
    escaped = ["Dogs", "-LRB-", "a", "-RRB-", "-LSB-", "b", "-RSB-", "-LCB-", "c", "-RCB-", "bark"]
    plain = ["Dogs", "(", "a", ")", "[", "b", "]", "{", "c", "}", "bark"]
    assert small.best_tags(escaped, 3, "xpos") == small.best_tags(plain, 3, "xpos")
    assert [token.form for token in small.tag_words(escaped)] == escaped
    assert results(small, escaped) == results(small, plain)
    assert [token.lemma for token in hinshi.load().tag_words(escaped)][1:-1] == plain[1:-1]
    older = hinshi.load(data / "format-2" / "default.hinshi")  # It keeps its results.
    assert older.best_tags(escaped, 3, "xpos") != older.best_tags(plain, 3, "xpos")
    assert older.tag_words(escaped)[1].lemma != "("
