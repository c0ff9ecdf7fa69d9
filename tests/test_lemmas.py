import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hinshi import _native
from hinshi.corpus import Sentence
from hinshi.training.arrays import pack_strings, to_tensors
from hinshi.training.lemmas import learn_lemmatiser

PAIRS = {
    "NN": "NOUN",
    "NNS": "NOUN",
    "NNP": "PROPN",
    "VB": "VERB",
    "VBD": "VERB",
    "VBN": "VERB",
    "VBG": "VERB",
    "PRP": "PRON",
    "VBZ": "AUX",
    "JJ": "ADJ",
    "CD": "NUM",
}
NOUNS = "cat dog book tree road lamp girl wall door bird ship coin"
VERBS = "walk talk jump look kick lift melt turn open paint shout climb"
WORDS = [
    *((noun, noun, "NN") for noun in NOUNS.split()),
    *((noun + "s", noun, "NNS") for noun in NOUNS.split()),
    *((stem + "ies", stem + "y", "NNS") for stem in ("cit", "part", "stor", "bab")),
    *((verb, verb, "VB") for verb in VERBS.split()),
    *((verb + "ed", verb, tag) for verb in VERBS.split() for tag in ("VBD", "VBN")),
    *((name, name, "NNP") for name in ("London", "Marie", "NASA", "McDonald", "Évora")),
    *[("went", "go", "VBD")] * 3,
    ("mice", "mouse", "NNS"),
    ("me", "I", "PRP"),
    ("I", "I", "PRP"),
    ("'s", "be", "VBZ"),
    ("French", "French", "JJ"),
    *((word, word, "JJ") for word in ("red", "big", "old")),
    *((f"{n},000", f"{n}000", "CD") for n in range(1, 9)),
]


def sentence(words, relations=()):
    forms, lemmas, xpos = map(list, zip(*words, strict=True))
    return Sentence(forms, [PAIRS[tag] for tag in xpos], xpos, lemmas, relations=list(relations))


def learn(*sentences, known_words=()):
    return learn_lemmatiser(sentences, [(upos, xpos) for xpos, upos in PAIRS.items()], known_words)


def lemmatiser(arrays, pairs=PAIRS):
    upos = sorted(set(pairs.values()))
    numbers = [(upos.index(name), xpos) for xpos, name in enumerate(pairs.values())]
    tags = {
        "tags.upos": pack_strings(upos),
        "tags.xpos": pack_strings(pairs),
        "tags.pairs": np.array(numbers, np.uint16),
    }
    native = _native.Lemmatiser(to_tensors(arrays | tags))
    return lambda form, xpos: native.lemma(form, list(pairs).index(xpos))


@pytest.fixture(scope="module")
def arrays():
    return learn(sentence(WORDS))


@pytest.fixture(scope="module")
def lemma(arrays):
    return lemmatiser(arrays)


def test_training_words_get_their_lemmas_in_any_case(lemma):
    for form, expected, tag in WORDS:
        assert {lemma(spelling, tag) for spelling in (form, form.upper(), form.lower())} == {
            expected
        }


@pytest.mark.parametrize(
    ("form", "tag", "expected"),
    [
        ("zebras", "NNS", "zebra"),
        ("Zebras", "NNS", "zebra"),
        ("PUPPIES", "NNS", "puppy"),
        ("lens", "NN", "lens"),
        ("yelled", "VBD", "yell"),
        ("underwent", "VBD", "undergo"),
        ("went", "VBN", "go"),
        ("’s", "VBZ", "be"),
        ("Zorbington", "NNP", "Zorbington"),
        ("ZORBINGTON", "NNP", "Zorbington"),
        ("UNHQ", "NNP", "UNHQ"),
        ("DeVito", "NNP", "DeVito"),
        ("1,234,000", "CD", "1,234,000"),
        ("s", "NNS", "s"),
        ("x" * 100 + "s", "NNS", "x" * 100 + "s"),
    ],
)
def test_rules_carry_over(lemma, form, tag, expected):
    assert lemma(form, tag) == expected


def test_prefixes_are_learned():
    verbs = ["loop", "werk", "maak", "speel", "kook", "bou", "praat", "sing", "dans", "lees"]
    lemma = lemmatiser(learn(sentence([("ge" + verb, verb, "VBN") for verb in verbs])))
    assert [lemma(form, "VBN") for form in ("Geskryf", "verkoop")] == ["skryf", "verkoop"]


def test_typos_and_split_words_do_not_spoil_real_words():
    typo = sentence([("cat", "cart", "NN")] * 2 + [("wal", "wall", "NN"), ("cat", "cat", "NN")] * 3)
    split = sentence([("note", "notebook", "NN"), ("book", None, "NN")], ["root", "goeswith"])
    lemma = lemmatiser(learn(sentence(WORDS), typo, split))
    assert [lemma(form, "NN") for form in ("cat", "wal", "narwal", "note")] == [
        *("cat", "wall", "narwal", "note")
    ]


def test_a_word_list_settles_what_endings_cannot():
    """In this language, nothing in "XYZing" shows whether its lemma ends in e."""
    stems = ["".join(letters) for letters in itertools.product("bdfgklmst", "aiou", "bdgmnprt")]
    np.random.default_rng(0).shuffle(stems)
    verbs = {}
    for number, stem in enumerate(stems):
        form = stem + stem[-1] * (number % 3 == 2) + "ing"
        verbs[form] = stem + "e" * (number % 3 == 1)
    verbs |= {"zaping": "zape", "zapping": "zap"}
    seen, new = list(verbs)[:240], list(verbs)[240:]
    treebank = sentence([(form, verbs[form], "VBG") for form in seen])
    alone = lemmatiser(learn(treebank))
    helped = lemmatiser(learn(treebank, known_words=[*verbs.values(), *verbs]))
    assert sum(alone(form, "VBG") == verbs[form] for form in new) < 0.8 * len(new)
    assert [helped(form, "VBG") for form in new] == [verbs[form] for form in new]


def test_data_without_lemmas_gives_no_tensors():
    assert learn(Sentence(["a"], ["NOUN"], ["NN"]), sentence([("a", None, "NN")])) == {}


def test_a_column_that_the_model_lacks_is_ignored():
    arrays = learn_lemmatiser([sentence(WORDS)], [("VERB", "_")])
    assert lemmatiser(arrays, {"_": "VERB"})("yelled", "_") == "yell"


def test_pairs_added_later_follow_their_upos(arrays):
    lemma = lemmatiser(arrays, PAIRS | {"PAST": "VERB", "UH": "INTJ"})
    assert [lemma("went", "PAST"), lemma("yelled", "PAST"), lemma("Oops", "UH")] == [
        *("go", "yell", "Oops")
    ]


any_text = st.text(st.characters() | st.sampled_from("sedİΣßǅ’\0\ud800"), min_size=1, max_size=70)


@settings(max_examples=300)
@given(any_text, st.sampled_from(list(PAIRS)))
def test_a_lemma_is_never_empty(lemma, form, tag):
    assert lemma(form, tag)


@given(st.lists(st.tuples(any_text, any_text, st.sampled_from(["NN", "NNS"])), min_size=1))
def test_any_treebank_can_be_learned(words):
    lemma = lemmatiser(learn(sentence(words), known_words=["", *(word[1] for word in words)]))
    assert all(lemma(form, tag) for form, _, tag in words)


@pytest.mark.parametrize(
    "name",
    ["pairs", "rules", "capitals", "words.rules", "words.keys", "endings.nodes", "casings.roots"],
)
def test_numbers_out_of_range_are_refused(arrays, name):
    damaged = np.full_like(arrays[f"lemmas.{name}"], 2**31)
    with pytest.raises(_native.ModelError, match="lemmas"):
        lemmatiser(arrays | {f"lemmas.{name}": damaged})
