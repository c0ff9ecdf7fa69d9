"""Tagging tokens with the bundled model."""

import random
import typing
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hinshi
from hinshi import _native
from hinshi.cli import main

SAMPLE = "The old man books a table , and we ca n't watch that play at 7:30 in Paris . ’s 😀"
WORDS = SAMPLE.split()
any_word = st.text(st.characters(), max_size=20) | st.sampled_from(WORDS)
batches = st.lists(st.lists(any_word, max_size=12), max_size=6)


def varied_sentences(count, seed=0):
    """Return sentences with so many made-up words that the engine's cache has to drop some."""
    rng = random.Random(seed)

    def word():
        if rng.random() < 0.5:
            return rng.choice(WORDS)
        return "".join(rng.choices("abcdeilnorstuéA1-", k=rng.choice([3, 5, 8, 11, 12, 17])))

    return [[word() for _ in range(rng.randrange(25))] for _ in range(count)]


def test_both_tag_sets(tagger):
    words = ["The", "dogs", "bark", "."]
    assert tagger.tag(words) == ["DET", "NOUN", "VERB", "PUNCT"]
    assert tagger.tag(words, tagset="xpos") == ["DT", "NNS", "VBP", "."]
    assert tagger.tag_batch([words, [], words[:2]], "XPOS") == [
        ["DT", "NNS", "VBP", "."],
        [],
        ["DT", "NNS"],
    ]


def test_the_annotations_of_load_can_be_resolved():
    """Libraries that validate arguments, or build documentation, do this."""
    assert typing.get_type_hints(hinshi.load)["effort"] == typing.Literal["accurate", "fast"]


def test_any_iterables_are_accepted(tagger):
    expected = [tagger.tag(WORDS)]
    assert tagger.tag_batch(iter([iter(WORDS)])) == tagger.tag_batch((tuple(WORDS),)) == expected


@given(batches)
def test_every_word_gets_one_tag_whatever_the_batch(tagger, batch):
    tags = tagger.tag_batch(batch)
    assert tags == [tagger.tag(words) for words in batch]
    assert list(map(len, tags)) == list(map(len, batch))


def test_odd_words_are_tagged(tagger):
    words = ["", "\0", "a\0b", "\ud800", "\udfff\ud800", "x" * 3_000_000, "é" * 70, " ", "\n"]
    tags = tagger.tag(words)
    assert len(tags) == len(words)
    assert set(tags) <= set(tagger.tags())


def test_a_long_sentence_is_tagged_throughout(tagger):
    unit = ["The", "dogs", "bark", "loudly", "at", "night", "."]
    assert tagger.tag(unit * 3000) == tagger.tag(unit) * 3000


def test_tags_depend_on_neither_threads_nor_what_came_before(tagger):
    batch = varied_sentences(8000)
    expected = hinshi.load().tag_batch(batch, "xpos")
    assert tagger.tag_batch(batch[::-1], "xpos")[::-1] == expected
    assert tagger.tag_batch(batch, "xpos", threads=3) == expected
    assert [tagger.tag(words, "xpos") for words in batch[:300]] == expected[:300]


def test_words_that_differ_in_one_byte_are_kept_apart():
    stem = "internationalisations"
    prefixes = [stem[:size] for size in range(len(stem) + 1)]
    words = list(prefixes)
    for prefix in prefixes:
        for index in range(len(prefix) + 1):
            words += [prefix[:index] + char + prefix[index + 1 :] for char in "\0Q"]
    # If two words shared a cache entry, their tags would depend on which came first.
    forwards = hinshi.load()
    backwards = hinshi.load()
    expected = [forwards.best_tags([word]) for word in words]
    assert [backwards.best_tags([word]) for word in reversed(words)][::-1] == expected


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=12))
def test_asking_for_confidences_changes_no_tag(tagger, words):
    for tokens in tagger.tag_text(" ".join(words)):
        assert [token.xpos for token in tokens] == tagger.tag(
            [token.form for token in tokens], "xpos"
        )
        assert all(0 < token.confidence <= 1 for token in tokens)


@pytest.mark.parametrize(
    ("sentence", "index", "tag"),
    [
        ("I want to go .", 2, "PART"),
        ("We went to the shop .", 2, "ADP"),
        ("I read the book .", 3, "NOUN"),
    ],
)
def test_context_settles_an_ambiguous_word(tagger, sentence, index, tag):
    best, probability = tagger.best_tags(sentence.split())[index][0]
    assert best == tag
    assert probability > 0.98


@pytest.mark.parametrize("kernel", _native.kernel_names())
def test_every_kernel_gives_the_same_bits(tagger, kernel, monkeypatch):
    monkeypatch.setenv("HINSHI_KERNEL", kernel)
    other = hinshi.load()
    assert other.engine.kernel == kernel
    for words in varied_sentences(150):
        assert other.tag(words, "xpos") == tagger.tag(words, "xpos")
        assert other.best_tags(words, 5, "xpos") == tagger.best_tags(words, 5, "xpos")


def test_a_kernel_that_the_cpu_lacks_is_rejected(monkeypatch):
    monkeypatch.setenv("HINSHI_KERNEL", "abacus")
    with pytest.raises(hinshi.HinshiError, match="portable"):
        hinshi.load()


def test_decomposed_accents_and_invisible_characters_change_nothing(tagger):
    words = ["Zoë", "sautéed", "crêpes", "in", "Việt", "Nam", "한국", "and", "didn't"]
    expected = tagger.best_tags(words)
    assert tagger.best_tags([unicodedata.normalize("NFD", word) for word in words]) == expected
    assert tagger.best_tags([f"\ufeff{word[0]}\u00ad{word[1:]}" for word in words]) == expected
    assert tagger.best_tags([word.replace("'", "’") for word in words]) == expected


@pytest.mark.parametrize(
    ("method", "argument", "advice"),
    [
        ("tag", "Dogs bark.", "tag_text"),
        ("tag", b"Dogs", "list of str"),
        ("tag", None, "list of str"),
        ("tag", ["Dogs", 3], "word 1 .* int"),
        ("tag", [["Dogs"]], "tag_batch"),
        ("tag_batch", "Dogs bark.", "list of sentences"),
        ("tag_batch", None, "list of sentences"),
        ("tag_batch", ["Dogs", "bark"], "list of words"),
        ("tag_batch", [["Dogs"], None], "list of str"),
        ("tag_batch", [["Dogs", None]], "as a str"),
        ("best_tags", "Dogs", "list of words"),
    ],
)
def test_wrong_types_say_what_to_pass(tagger, method, argument, advice):
    with pytest.raises(TypeError, match=advice):
        getattr(tagger, method)(argument)


@pytest.mark.parametrize("options", [{"tagset": "penn"}, {"threads": 0}, {"threads": 1.5}])
def test_wrong_options_are_named(tagger, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        tagger.tag_batch([WORDS], **options)


@given(st.lists(any_word, max_size=8), st.integers(1, 20))
def test_best_tags_are_ranked_probabilities(tagger, words, k):
    for best, every in zip(tagger.best_tags(words, k), tagger.best_tags(words, 99), strict=True):
        probabilities = [probability for _, probability in every]
        assert best == every[:k]
        assert probabilities == sorted(probabilities, reverse=True)
        assert sum(probabilities) == pytest.approx(1, abs=1e-4)


def test_a_lexicon_constrains_its_words_alone(tagger):
    words = ["The", "dogs", "bark", "at", "Rust"]
    own = hinshi.load(lexicon={"bark": "NOUN", "Rust": ["NN", "JJ"], "at": ["ADP", "RP"]})
    assert own.tag(words)[:3] == ["DET", "NOUN", "NOUN"]
    assert own.tag(words, "xpos")[3] == "RP"
    assert own.tag(words, "xpos")[4] in ("NN", "JJ")
    assert own.best_tags(words)[2] == [("NOUN", pytest.approx(1))]
    assert own.tag(["We", "BARK"]) == tagger.tag(["We", "BARK"])


@given(st.data())
def test_a_lexicon_is_always_obeyed(tagger, data):
    tags = st.lists(st.sampled_from(tagger.tags()), min_size=1, max_size=3)
    lexicon = data.draw(st.dictionaries(st.sampled_from(WORDS), tags))
    for word, tag in zip(WORDS, hinshi.Tagger(tagger.model, lexicon).tag(WORDS), strict=True):
        assert tag in lexicon.get(word, [tag])


@pytest.mark.parametrize(("tags", "message"), [(["NOUNE"], "'NOUNE'"), ([], "no tag")])
def test_a_lexicon_with_a_wrong_tag_is_rejected(tags, message):
    with pytest.raises(hinshi.HinshiError, match=f"'dog' .*{message}"):
        hinshi.load(lexicon={"dog": tags})


def test_info_names_the_kernel_and_the_licence(tagger, capsys):
    assert main(["info"]) == 0
    output = capsys.readouterr().out
    assert f"kernel     {tagger.engine.kernel}" in output
    assert "CC BY-SA 4.0" in output
