"""Learning lemmas from small made-up treebanks and dictionaries."""

import itertools
from collections import Counter
from unicodedata import normalize

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hinshi import _native
from hinshi.formats import Sentence
from hinshi.training.arrays import to_tensors
from hinshi.training.data.dictionary_file import DictionaryRow, DictionaryTags, read_dictionary
from hinshi.training.data.normal_form import normal_form_arrays
from hinshi.training.lemmas import LemmaSources, export, learn_lemmatizer
from hinshi.training.lemmas.analyses import Analyses
from hinshi.training.lemmas.tables import word_key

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
    *((name, name, "NNP") for name in ("Boston", "Houston", "Preston")),
    *[("went", "go", "VBD")] * 3,
    ("mice", "mouse", "NNS"),
    ("me", "I", "PRP"),
    ("I", "I", "PRP"),
    ("'s", "be", "VBZ"),
    ("French", "French", "JJ"),
    *((word, word, "JJ") for word in ("red", "big", "old")),
    *((f"{n},000", f"{n}000", "CD") for n in range(1, 9)),
]


ANALYSES = [(upos, xpos, "_") for xpos, upos in PAIRS.items()]


def sentence(words, **lists):
    """Make a sentence from triples of a form, a lemma and an XPOS."""
    forms, lemmas, xpos = map(list, zip(*words, strict=True))
    return Sentence(forms, [PAIRS[tag] for tag in xpos], xpos, lemmas, **lists)


def learn(*sentences, dictionaries=(), analyses=ANALYSES, **sources):
    rows = [row for path in dictionaries for row in read_dictionary(path).rows]
    arrays, _ = learn_lemmatizer(LemmaSources(sentences, rows, **sources), analyses)
    return arrays


def native_lemmatizer(arrays, analyses):
    tags = Analyses(analyses).to_arrays()
    return _native.Lemmatizer(to_tensors(arrays | tags | normal_form_arrays()))


def lemmatizer(arrays, analyses=ANALYSES):
    """Return a function that gives the lemma of a form with an XPOS, or else with features."""
    lemmas = native_lemmatizer(arrays, analyses).lemmas
    numbers = {tag: number for number, analysis in enumerate(analyses) for tag in analysis[1:]}
    return lambda form, tag: lemmas([form], [numbers[tag]])[0]


@pytest.fixture
def dictionary(tmp_path):
    def write(*rows):
        path = tmp_path / "dictionary.tsv"
        path.write_text("".join(row.replace(" ", "\t") + "\n" for row in rows), "utf-8")
        return [path]

    return write


@pytest.fixture(scope="module")
def arrays():
    return learn(sentence(WORDS))


@pytest.fixture(scope="module")
def lemma(arrays):
    return lemmatizer(arrays)


def test_training_words_get_their_lemmas_in_any_case(lemma):
    for form, expected, tag in WORDS:
        for spelling in (form, form.upper(), form.lower()):
            assert lemma(spelling, tag) == expected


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
        ("UNHCR", "NNP", "UNHCR"),
        ("API", "NN", "API"),
        ("APIs", "NNS", "API"),
        ("ÉVORA", "NNP", "Évora"),
        ("E\u0301VORA", "NNP", "Évora"),
        ("cafe\u0301s", "NNS", "café"),
        ("UNHQ", "NNP", "UNHQ"),
        ("DeVito", "NNP", "DeVito"),
        ("1,234,000.5", "CD", "1234000.5"),
        ("1,23", "CD", "1,23"),
        ("0,125", "CD", "0,125"),
        ("s", "NNS", "s"),
        ("x" * 100 + "s", "NNS", "x" * 100 + "s"),
    ],
)
def test_rules_carry_over(lemma, form, tag, expected):
    assert lemma(form, tag) == expected


def test_prefixes_are_learned():
    verbs = ["loop", "werk", "maak", "speel", "kook", "bou", "praat", "sing", "dans", "lees"]
    lemma = lemmatizer(learn(sentence([("ge" + verb, verb, "VBN") for verb in verbs])))
    assert [lemma(form, "VBN") for form in ("Geskryf", "verkoop")] == ["skryf", "verkoop"]


def test_typos_and_split_words_do_not_spoil_real_words():
    typo = sentence([("cat", "cart", "NN")] * 2 + [("wal", "wall", "NN"), ("cat", "cat", "NN")] * 3)
    split = sentence(
        [("note", "notebook", "NN"), ("book", None, "NN")], relations=["root", "goeswith"]
    )
    lemma = lemmatizer(learn(sentence(WORDS), typo, split))
    found = [lemma(form, "NN") for form in ("cat", "wal", "narwal", "note")]
    assert found == ["cat", "wall", "narwal", "note"]


def test_a_word_list_settles_what_endings_cannot():
    """In this language, nothing in "XYZing" shows whether its lemma ends in e."""
    stems = ["".join(letters) for letters in itertools.product("bdfgklmst", "aiou", "bdgmnprt")]
    np.random.default_rng(0).shuffle(stems)
    verbs = {}
    for stem, kind in zip(stems, itertools.cycle(["plain", "silent e", "doubled"])):
        form = stem + stem[-1] + "ing" if kind == "doubled" else stem + "ing"
        verbs[form] = stem + "e" if kind == "silent e" else stem
    verbs |= {"zaping": "zape", "zapping": "zap"}
    seen = list(verbs)[:240]
    new = list(verbs)[240:]
    treebank = sentence([(form, verbs[form], "VBG") for form in seen])
    alone = lemmatizer(learn(treebank))
    helped = lemmatizer(learn(treebank, word_list=[*verbs.values(), *verbs]))
    assert sum(alone(form, "VBG") == verbs[form] for form in new) < 0.8 * len(new)
    assert [helped(form, "VBG") for form in new] == [verbs[form] for form in new]


@pytest.mark.parametrize(
    "marks", [{"feats": ["Tense=Past|Typo=Yes"] * 9}, {"correct_forms": ["learned"] * 9}]
)
def test_a_correction_is_no_lemma_of_a_word_that_may_be_real(marks, dictionary):
    typos = sentence([("leaned", "learn", "VBD")] * 9, **marks)
    for nouns in ([], dictionary(*(f"{noun} NOUN" for noun in NOUNS.split()))):
        lemma = lemmatizer(learn(sentence(WORDS), typos, dictionaries=nouns))
        assert lemma("leaned", "VBD") == "lean"


def test_a_correction_is_kept_for_what_a_full_dictionary_shows_to_be_no_word(dictionary):
    typos = [("leaned", "learn", "VBD"), ("wlaked", "walk", "VBD"), ("s", "be", "VBZ")]
    treebank = sentence(WORDS), sentence(typos, feats=["Typo=Yes"] * 3)
    verbs = dictionary(*(f"{verb} VERB" for verb in ["lean", *VERBS.split()]))
    helped = lemmatizer(learn(*treebank, dictionaries=verbs))
    alone = lemmatizer(learn(*treebank))
    assert [helped(form, tag) for form, _, tag in typos] == ["lean", "walk", "be"]
    assert [alone(form, tag) for form, _, tag in typos] == ["lean", "wlak", "be"]


SILENT_E = [(verb + "d", verb, "VBD") for verb in ["bake", "hope", "move", "save", "name", "dance"]]


@pytest.mark.parametrize("tag", ["", " VERB", " v.", " VB"])
def test_a_list_of_lemmas_shows_where_a_stem_ends(dictionary, tag):
    treebank = sentence(WORDS + SILENT_E)
    verbs = {"owed": "owe", "soaked": "soak", "eked": "eke"}
    header = "lemma tag" if tag else "lemma"
    listed = dictionary(header, *(verb + tag for verb in verbs.values()))
    alone = lemmatizer(learn(treebank))
    helped = lemmatizer(learn(treebank, dictionaries=listed))
    assert {form: alone(form, "VBD") for form in verbs} != verbs
    assert {form: helped(form, "VBD") for form in verbs} == verbs


def test_the_lemmas_of_a_treebank_serve_for_their_other_forms():
    lemma = lemmatizer(learn(sentence([*WORDS, *SILENT_E, ("owe", "owe", "VB")])))
    assert lemma("owed", "VBD") == "owe"


def test_a_dictionary_gives_irregular_forms_by_part_of_speech(dictionary):
    rows = "geese goose NOUN", "leaves leaf NOUN", "wound wind VERB", "wound wound VERB"
    lemma = lemmatizer(learn(sentence(WORDS), dictionaries=dictionary(*rows)))
    words = [
        ("Geese", "NNS"),
        ("leaves", "NNS"),
        ("wound", "VBN"),
        ("wound", "VB"),
        ("wound", "NN"),
    ]
    assert [lemma(*word) for word in words] == ["goose", "leaf", "wind", "wound", "wound"]


def test_a_word_without_a_upos_changes_nothing(dictionary):
    rows = dictionary("owe NOUN", "geese goose NOUN")
    untagged = Sentence(["ran"], upos=[None], xpos=[None], lemmas=["run"])
    usual = learn(sentence(WORDS + SILENT_E), dictionaries=rows)
    mixed = learn(sentence(WORDS + SILENT_E), untagged, dictionaries=rows)
    np.testing.assert_equal(mixed, usual)


def test_a_dictionary_may_name_the_tag_of_a_form(dictionary):
    rows = dictionary("form lemma xpos", "lay lie VBD", "lay lay VBN")
    lemma = lemmatizer(learn(sentence(WORDS), dictionaries=rows))
    assert [lemma("lay", "VBD"), lemma("lay", "VBN")] == ["lie", "lay"]


def test_the_commoner_lemma_takes_a_form_that_two_have(dictionary):
    for counts, expected in [((1, 90), "axis"), ((90, 1), "ax")]:
        rows = dictionary(
            "form lemma upos count",
            f"axes ax NOUN {counts[0]}",
            f"axes axis NOUN {counts[1]}",
            "ax ax NOUN 1",
        )
        assert lemmatizer(learn(sentence(WORDS), dictionaries=rows))("axes", "NNS") == expected


@pytest.mark.parametrize(
    ("form", "wrong_lemma", "tag", "expected"),
    [
        ("fled", "flead", "VBD", "flee"),
        ("fled", "fled", "VBD", "flee"),
        ("fled", "walk", "VBD", "flee"),
        ("good", "goo", "JJ", "good"),
    ],
)
def test_an_error_of_the_treebank_does_not_overrule_the_dictionary(
    dictionary, form, wrong_lemma, tag, expected
):
    rows = dictionary("fled flee VERB", "walked walk VERB", "good good ADJ")
    treebank = sentence(WORDS + [(form, wrong_lemma, tag)] * 9)
    assert lemmatizer(learn(treebank, dictionaries=rows))(form, tag) == expected


@pytest.mark.parametrize("chosen", ["data", "datum"])
def test_the_treebank_chooses_among_the_lemmas_of_a_dictionary(dictionary, chosen):
    rows = dictionary("data datum NOUN", "data data NOUN")
    treebank = sentence([*WORDS, ("data", chosen, "NNS")])
    assert lemmatizer(learn(treebank, dictionaries=rows))("data", "NNS") == chosen


def test_closed_classes_follow_the_treebank_and_then_the_dictionary(dictionary):
    lemma = lemmatizer(learn(sentence(WORDS), dictionaries=dictionary("me me PRON", "u you PRON")))
    assert [lemma("me", "PRP"), lemma("u", "PRP")] == ["I", "you"]


def test_a_compound_follows_its_last_part(dictionary):
    words = WORDS + [(stem + "es", stem, "NNS") for stem in ("dish", "box", "bench")]
    words += [(stem + "s", stem, "NNS") for stem in ("house", "plate", "table", "niche", "cache")]
    alone = lemmatizer(learn(sentence(words)))
    helped = lemmatizer(learn(sentence(words), dictionaries=dictionary("brush brush NOUN")))
    assert alone("toothbrushes", "NNS") == "toothbrushe"
    assert helped("toothbrushes", "NNS") == "toothbrush"


def test_a_lemma_that_tagged_text_has_as_a_word_is_preferred():
    text = {("owe", ("VERB", "VB", "_")): 4}
    treebank = sentence(WORDS + SILENT_E)
    alone = lemmatizer(learn(treebank))
    helped = lemmatizer(learn(treebank, silver_words=text))
    assert [alone("owed", "VBD"), helped("owed", "VBD")] == ["ow", "owe"]


def test_one_typo_makes_no_rival_of_a_listed_lemma(dictionary):
    """The typo "spel" must not take "spelled" from "spell", though that has the form "spelt"."""
    doubled = [(verb + "led", verb, "VBD") for verb in ("travel", "cancel", "label", "model")]
    rows = [f"{verb} VERB" for verb in ["spell", *VERBS.split()]] + ["spelt spell VERB"]
    treebank = sentence([*WORDS, *doubled, ("spel", "spel", "VB")])
    text = {("spelled", ("VERB", "VBD", "_")): 5}
    lemma = lemmatizer(learn(treebank, dictionaries=dictionary(*rows), silver_words=text))
    assert lemma("spelled", "VBD") == "spell"


def test_a_form_takes_the_lemma_of_its_sibling():
    """No word of the treebank loses -ssa with a change in its stem."""
    stems = ["talo", "auto", "kana", "kala", "sana", "peli"]
    words = [(stem + "t", stem, "NNS") for stem in stems] + [("kengät", "kenkä", "NNS")]
    words += [(stem + "ssa", stem, "NN") for stem in stems]
    text = {("kengässa", ("NOUN", "NN", "_")): 1}
    assert lemmatizer(learn(sentence(words), silver_words=text))("kengässa", "NN") == "kenkä"


def clashing_words(context):
    """Return two words whose exceptions have the same 32-bit key."""
    first_with = {}
    for letters in itertools.product("bcdfghklmnprstvz", repeat=5):
        word = "".join(letters) + "ed"
        other = first_with.setdefault(word_key(word, context), word)
        if other != word:
            return other, word
    raise AssertionError("no clash was found")


@pytest.mark.parametrize("second_lemma", ["regular", "irregular"])
def test_a_word_keeps_its_lemma_when_its_hash_is_that_of_an_exception(arrays, second_lemma):
    verbs = arrays["lemmas.pairs"][list(PAIRS).index("VBD")][0]
    irregular, other = clashing_words(int(verbs))
    lemmas = {irregular: "go", other: other[:-2] if second_lemma == "regular" else "see"}
    learned = learn(sentence(WORDS + [(form, lemma, "VBD") for form, lemma in lemmas.items()]))
    assert learned["lemmas.pairs"][list(PAIRS).index("VBD")][0] == verbs
    assert {form: lemmatizer(learned)(form, "VBD") for form in lemmas} == lemmas


stems = st.text("abeiklmnorstü", min_size=1, max_size=7)


@given(st.dictionaries(st.tuples(stems, st.sampled_from(["NNS", "VBD", "JJ"])), stems, min_size=1))
def test_every_listed_form_gets_its_listed_lemma(listed):
    rows = [
        DictionaryRow(form, lemma, DictionaryTags(xpos=tag))
        for (form, tag), lemma in listed.items()
    ]
    lemma = lemmatizer(learn_lemmatizer(LemmaSources([sentence(WORDS)], rows), ANALYSES)[0])
    assert {key: lemma(*key) for key in listed} == listed


def test_a_dictionary_serves_a_treebank_without_lemmas(dictionary):
    treebank = sentence([(form, None, tag) for form, _, tag in WORDS])
    rows = dictionary(*(f"{form} {lemma}" for form, lemma, _ in WORDS), "geese goose")
    lemma = lemmatizer(learn(treebank, dictionaries=rows))
    words = [("zebras", "NNS"), ("geese", "NNS"), ("Paris", "NNP")]
    assert [lemma(*word) for word in words] == ["zebra", "goose", "Paris"]


def test_a_teacher_fills_gaps_but_overrules_no_source(dictionary):
    taught = {"oxen": "ox", "mice": "mic", "geese": "geez", "collages": "college"}
    silver = Counter({(form, "NOUN", "NNS", "_", lemma): 5 for form, lemma in taught.items()})
    rows = dictionary("geese goose NOUN", "collage collage NOUN", "college college NOUN")
    lemma = lemmatizer(learn(sentence(WORDS), silver_lemmas=silver, dictionaries=rows))
    assert [lemma(form, "NNS") for form in taught] == ["ox", "mouse", "goose", "collage"]


def test_a_teacher_gives_no_other_lemma_to_a_word_of_the_treebank():
    silver = Counter({("mice", "NOUN", "NN", "_", "mice"): 5})
    assert lemmatizer(learn(sentence(WORDS), silver_lemmas=silver))("mice", "NN") == "mouse"


def test_full_tables_lose_the_rarest_listed_words_and_none_of_the_treebank(monkeypatch):
    forms = ["".join(letters) for letters in itertools.product("bdfgh", "aeiou", "klmn", "aeiou")]
    rows = [DictionaryRow(form, form[::-1] + "x", DictionaryTags("NOUN")) for form in forms]
    text = {(form, ("NOUN", "NNS", "_")): 1000 - rank for rank, form in enumerate(forms)}
    sources = LemmaSources([sentence(WORDS)], rows, text)
    size = sum(array.nbytes for array in learn_lemmatizer(sources, ANALYSES)[0].values())
    monkeypatch.setattr(export, "MAX_BYTES", size - 1000)
    messages = []
    lemma = lemmatizer(learn_lemmatizer(sources, ANALYSES, report=messages.append)[0])
    kept = [row.form for row in rows if lemma(row.form, "NNS") == row.lemma]
    assert 0 < len(kept) < len(forms)
    assert kept == forms[: len(kept)]
    assert lemma("mice", "NNS") == "mouse"
    assert "tables are full" in messages[0]


def learn_declension(*extra):
    """In this language, -a ends feminine lemmas and the genitives of masculine ones."""
    stems = ["".join(letters) for letters in itertools.product("bdgkm", "aiou", "lnr")]
    words = [(stem + "a", stem + "a", "Gender=Fem") for stem in stems[::2]]
    words += [(stem + "a", stem, "Case=Gen|Gender=Masc") for stem in stems[1::2]]
    words += [(stem + "a", stem, "Case=Acc|Gender=Masc") for stem in stems[1::2]]
    forms, lemmas, feats = map(list, zip(*words, *extra, strict=True))
    analyses = [("NOUN", "_", bundle) for bundle in dict.fromkeys(feats)]
    treebank = Sentence(forms, ["NOUN"] * len(forms), [None] * len(forms), lemmas, feats=feats)
    return learn(treebank, analyses=analyses), analyses


def test_features_choose_the_rule():
    lemma = lemmatizer(*learn_declension())
    assert lemma("zorna", "Gender=Fem") == "zorna"
    assert lemma("zorna", "Case=Gen|Gender=Masc") == "zorn"


def test_features_choose_among_the_lemmas_of_one_word():
    lemma = lemmatizer(
        *learn_declension(
            ("ega", "on", "Case=Gen|Gender=Masc"), ("ega", "ono", "Case=Acc|Gender=Masc")
        )
    )
    assert [lemma("ega", f"Case={case}|Gender=Masc") for case in ("Gen", "Acc")] == ["on", "ono"]


def test_analyses_added_later_follow_those_with_like_features():
    arrays, analyses = learn_declension()
    added = ["Case=Gen|Gender=Masc|Number=Sing", "Gender=Fem|Number=Sing"]
    lemma = lemmatizer(arrays, analyses + [("NOUN", "_", feats) for feats in added])
    assert [lemma("zorna", feats) for feats in added] == ["zorn", "zorna"]


def clause(form, lemma, word, tag):
    return sentence([("I", "I", "PRP"), (form, lemma, "VBZ"), (word, word, tag)])


CLAUSES = [
    *(clause(form, "have", verb + "ed", "VBN") for verb in VERBS.split() for form in ("'s", "has")),
    *(clause(form, "be", noun + "ish", "JJ") for noun in NOUNS.split() for form in ("'s", "is")),
]


def test_neighbours_choose_among_the_lemmas_of_one_word():
    lemmas = native_lemmatizer(learn(*CLAUSES), ANALYSES).lemmas
    tags = [list(PAIRS).index(tag) for tag in ("VBZ", "VBN", "VBZ", "JJ") * 9]
    assert lemmas(["’S", "yelled", "’S", "loud"] * 9, tags)[::2] == ["have", "be"] * 9


def test_text_without_lemmas_shows_which_neighbours_go_with_which():
    text = [clause("is", None, "born", "VBN")] * 50
    tags = [list(PAIRS).index(tag) for tag in ("VBZ", "VBN")]
    alone = native_lemmatizer(learn(*CLAUSES), ANALYSES)
    helped = native_lemmatizer(learn(*CLAUSES, silver_sentences=text), ANALYSES)
    assert alone.lemmas(["'s", "born"], tags)[0] == "have"
    assert helped.lemmas(["'s", "born"], tags)[0] == "be"


def test_turkish_capitals_have_their_own_small_letters():
    nouns = ["ırmak", "ılık", "kapı", "altın", "balık", "inek", "iş", "ipek", "kitap", "yol"]
    words = [(noun + "lar", noun, "NNS") for noun in nouns] + [("İzmir", "İzmir", "NNP")]
    lemma = lemmatizer(learn(sentence(words)))
    forms = ["Irmaklar", "ISIRIKLAR", "İlaçlar", normalize("NFD", "İLAÇLAR")]
    assert [lemma(form, "NNS") for form in forms] == ["ırmak", "ısırık", "ilaç", "ilaç"]
    assert [lemma(form, "NNP") for form in ("izmir", "İZMİR")] == ["İzmir"] * 2


def test_a_treebank_with_decomposed_accents_gives_the_same_lemmas():
    words = [("maß", "messen", "VBD"), (normalize("NFD", "trüge"), "tragen", "VBD")]
    assert lemmatizer(learn(sentence(words)))("trüge", "VBD") == "tragen"


def test_acronyms_follow_a_treebank_that_has_no_capitals_in_lemmas():
    words = [
        (name, name.lower(), "NNP") for name in ["ONU", "OTAN", "Madrid", "Lima", "McCoy", "DeLuca"]
    ]
    lemma = lemmatizer(learn(sentence(words)))
    found = [lemma(form, "NNP") for form in ("PNV", "CONMEBOL", "McNairy")]
    assert found == ["pnv", "conmebol", "mcnairy"]


def test_data_without_lemmas_gives_no_tensors():
    assert learn(Sentence(["a"], ["NOUN"], ["NN"]), sentence([("a", None, "NN")])) == {}


def test_a_column_that_the_model_lacks_is_ignored():
    arrays = learn(sentence(WORDS), analyses=[("VERB", "_", "_")])
    assert lemmatizer(arrays, [("VERB", "_", "_")])("yelled", "_") == "yell"


def test_pairs_added_later_follow_their_upos(arrays):
    lemma = lemmatizer(arrays, [*ANALYSES, ("VERB", "PAST", "_"), ("INTJ", "UH", "_")])
    assert lemma("went", "PAST") == "go"
    assert lemma("yelled", "PAST") == "yell"
    assert lemma("Oops", "UH") == "Oops"


any_text = st.text(st.characters() | st.sampled_from("sedİΣßǅ’\0\ud800"), min_size=1, max_size=70)


@settings(max_examples=300)
@given(any_text, st.sampled_from(list(PAIRS)))
def test_a_lemma_is_never_empty(lemma, form, tag):
    assert lemma(form, tag)


@given(st.lists(st.tuples(any_text, any_text, st.sampled_from(["NN", "NNS"])), min_size=1))
def test_any_treebank_can_be_learned(words):
    lemma = lemmatizer(learn(sentence(words), word_list=["", *(word[1] for word in words)]))
    assert all(lemma(form, tag) for form, _, tag in words)


@pytest.mark.parametrize(
    "name",
    [
        "pairs",
        "rules",
        "capitals",
        "words.rules",
        "words.keys",
        "endings.nodes",
        "casings.roots",
        "ambiguous.starts",
        "lists.starts",
        "lists.edits",
    ],
)
def test_numbers_out_of_range_are_refused(arrays, name):
    damaged = np.full_like(arrays[f"lemmas.{name}"], 2**31, np.uint32)
    with pytest.raises(_native.ModelError, match="lemmas"):
        lemmatizer(arrays | {f"lemmas.{name}": damaged})


def test_two_models_in_one_thread_keep_their_own_lemmas():
    models = [lemmatizer(learn(sentence([("axes", base, "NNS")]))) for base in ("ax", "axis")]
    assert [lemma("axes", "NNS") for lemma in models * 2] == ["ax", "axis"] * 2
