"""The recipe for the language packages, on small fixtures."""

import bz2
import json
import lzma
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hinshi
from hinshi.formats import Sentence, SurfaceToken, read_tagged
from recipes.languages import __main__ as command
from recipes.languages import package, portuguese
from recipes.languages.contractions import copies_with_contractions
from recipes.languages.corrections import (
    FeatureCorrector,
    correct_by_ending,
    verbs_mistaken_for_nouns,
)
from recipes.languages.dictionary import Reading, index_by_form
from recipes.languages.language import all_codes, read_settings
from recipes.languages.packaged_dictionaries import opencorpora
from recipes.languages.rare_verb_forms import copies_with_other_verbs
from recipes.languages.silver import SilverWord
from recipes.languages.treebanks import correct_lemma, in_main_conventions
from recipes.languages.typed_text import Typist, typed_readings

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "data"


def words_of(text):
    """From "Hola/NOUN !/PUNCT", with features after a second slash."""
    cells = [(*word.split("/"), "_") for word in text.split()]
    return [SilverWord(form, upos, "_", feats) for form, upos, feats, *_ in cells]


def text_of(words):
    return " ".join(f"{word.form}/{word.upos}" for word in words)


def gold_of(text, source="gold"):
    forms, upos, _, feats = map(list, zip(*words_of(text), strict=True))
    return Sentence(forms, upos, [None] * len(forms), forms, feats=feats, source=source)


def typist_of(code):
    return Typist(read_settings(code)["typed"], Random(0))


@pytest.fixture
def data(tmp_path):
    """The English fixtures, under the name of a language that needs no vectors."""
    folder = tmp_path / "data" / "languages" / "id"
    (folder / "silver").mkdir(parents=True)
    for part, name in {"train": "train", "dev": "dev", "test": "dev"}.items():
        content = (FIXTURES / f"{name}.conllu").read_bytes()
        (folder / f"id-{part}.conllu.xz").write_bytes(lzma.compress(content))
    silver = "".join(
        "".join(f"{form}\t{upos}\t_\t_\n" for form, upos in zip(s.forms, s.upos, strict=True))
        + "\n"
        for s in read_tagged(FIXTURES / "train.conllu")
    )
    for name in ("prose", "everyday", "dev"):
        (folder / "silver" / f"{name}.tsv.bz2").write_bytes(bz2.compress(silver.encode()))
    (folder / "forms.tsv.xz").write_bytes(lzma.compress(b"mice\tmouse\tNOUN\t_\n"))
    return tmp_path / "data"


def test_a_language_is_built_once_and_packaged_only_above_its_floors(data, tmp_path, monkeypatch):
    settings = read_settings("id")
    settings["network"]["epochs"] = 2
    monkeypatch.setattr(command, "read_settings", lambda _: settings)
    page = tmp_path / "docs" / "languages.md"
    page.parent.mkdir()
    page.write_text("Before\n<!-- results -->\nold\n<!-- end of results -->\n")
    folders = ["--spacy-models", tmp_path, "--work", tmp_path / "work", "--checkout", tmp_path]
    arguments = [str(each) for each in (data, "id", *folders)]

    settings["floors"] = {"upos": 100.1}
    with pytest.raises(SystemExit, match=r"id is not packaged: upos is .* below its floor"):
        command.main(arguments)
    assert not (tmp_path / "models").exists()

    trained = (tmp_path / "work" / "id" / "network.hinshi").stat().st_mtime_ns
    settings["floors"] = {"upos": 70}
    command.main(arguments)
    assert (tmp_path / "work" / "id" / "network.hinshi").stat().st_mtime_ns == trained
    folder = tmp_path / "models" / "id"
    [tokens] = hinshi.load(folder / "hinshi_id" / "model.hinshi").tag_text("Halo, the dogs bark.")
    assert (tokens[0].upos, tokens[3].lemma) == ("INTJ", "dog")
    score = f"{json.loads((folder / 'results.json').read_text())['upos']:.2f}"
    assert score in (folder / "README.md").read_text("utf-8")
    assert score in page.read_text("utf-8") and "old" not in page.read_text("utf-8")
    notice = (folder / "NOTICE.md").read_text("utf-8")
    own, teacher = notice.split("## The teacher")
    assert "Indonesian-GSD" in own and "Polish-PUD" in teacher and "Polish" not in own


@pytest.mark.parametrize("code", all_codes())
def test_each_language_has_a_card_and_credits(code):
    settings = read_settings(code)
    assert settings["name"] and settings["floors"] and settings["card"]["example"]
    if settings["card"]["notice"] == "NOTICE.md":
        parts = package.notice_fields(code)
        assert settings["card"]["treebank"] in parts["treebanks"] and parts["text"]
        assert ("spaCy" in parts["vectors"]) == bool(settings["vectors"])


@pytest.mark.parametrize(
    ("code", "form", "lemma", "upos", "expected"),
    [
        ("es", "Madrid", "madrid", "PROPN", "Madrid"),
        ("es", "Casas", "casa", "NOUN", "casa"),
        ("fr", "J’", "il", "PRON", "je"),
        ("fr", "nous", "lui", "PRON", "nous"),
        ("fi", "kirjakaupassa", "kirja#kauppa", "NOUN", "kirjakauppa"),
        ("fi", "#talvi", "#talvi", "SYM", "#talvi"),
        ("nl", "huisdeuren", "huis_deur", "NOUN", "huisdeur"),
        ("nl", "Parlementsleden", "parlement_lid", "NOUN", "parlementslid"),
        ("nl", "opgestaan", "op_staan", "VERB", "opstaan"),
        ("nl", "sta", "op_staan", "VERB", "staan"),
        ("fi", "ihmisoikeudet", "ihminen#oikeus", "NOUN", "ihmisoikeus"),
        ("it", "armi", "arma|arme", "NOUN", "arma"),
        ("ro", "UE", "Uniunea_Europeană", "NOUN", "UE"),
    ],
)
def test_a_treebank_s_lemmas_are_put_right(code, form, lemma, upos, expected):
    assert correct_lemma(form, lemma, upos, read_settings(code)["lemmas"]) == expected


def test_silver_text_shows_where_another_treebank_has_other_conventions():
    main = [gold_of("Ana/PROPN ríe/VERB")]
    other = [gold_of("su/PRON casa/NOUN Ana/PROPN/Gender=Fem", "other")] * 5
    kept = in_main_conventions(main, other, [words_of("su/DET casa/NOUN")] * 20)
    assert (kept[0], kept[1].upos, kept[1].feats[2]) == (main[0], [None, "NOUN", "PROPN"], None)


@pytest.mark.parametrize(
    ("teacher", "expected"),
    [
        ("Gender=Masc|Number=Plur", "Gender=Masc|Number=Plur"),
        ("Gender=Fem|Number=Plur 0.7 Gender=Masc|Number=Plur 0.2", "Gender=Masc|Number=Plur"),
        ("Case=Acc|Gender=Fem|Number=Plur", "Case=Acc|Gender=Masc|Number=Plur"),
        ("Gender=Masc|Number=Sing", "Gender=Masc|Number=Sing"),
    ],
)
def test_the_dictionary_overrules_the_teacher_only_where_it_agrees_with_gold(teacher, expected):
    dictionary = index_by_form([Reading("Tage", "Tag", "NOUN", "Gender=Masc|Number=Plur")])
    gold = [gold_of("Tage/NOUN/Gender=Masc|Number=Plur Tage/NOUN/Gender=Masc|Number=Sing")] * 100
    corrector = FeatureCorrector(dictionary, gold, 0.99)
    assert corrector.correct(SilverWord("Tage", "NOUN", "NN", teacher)).feats == expected


def test_a_verb_s_ending_overrules_the_teacher():
    endings = read_settings("cs")["verb_endings"]
    words = words_of("Máš/VERB/Tense=Fut|VerbForm=Fin budeš/AUX/Tense=Fut|VerbForm=Fin spíš/ADV")
    first, *others = [correct_by_ending(word, endings) for word in words]
    assert "Person=2|Tense=Pres" in first.feats and others == words[1:]


def test_a_noun_that_the_dictionary_has_only_as_a_verb_is_a_mistake():
    rows = [("vamos", "VERB"), ("canto", "VERB"), ("canto", "NOUN"), ("console", "VERB")]
    dictionary = index_by_form(Reading(form, "_", upos, "_") for form, upos in rows)
    nouns = words_of("Vamos/NOUN canto/NOUN console/NOUN")
    assert verbs_mistaken_for_nouns(
        [nouns, *[words_of("vamos/AUX canto/VERB")] * 2], dictionary
    ) == {"vamos"}


def test_a_rare_verb_form_is_shown_with_other_verbs():
    past, present = "Person=2|Tense=Past|VerbForm=Fin", "Person=3|Tense=Pres|VerbForm=Fin"
    rows = [("comiste", "comer", past), ("viviste", "vivir", past), ("vive", "vivir", present)]
    dictionary = index_by_form(Reading(form, lemma, "VERB", feats) for form, lemma, feats in rows)
    sentences = [words_of(f"Comiste/VERB/{past} ya/ADV"), *[words_of(f"vive/VERB/{present}")] * 400]
    copies = list(copies_with_other_verbs(sentences, dictionary, Random(0)))
    assert "Viviste/VERB ya/ADV" in map(text_of, copies)
    assert {words[0].feats for words in copies} == {past}


def test_some_silver_sentences_are_given_again_with_whole_contractions():
    gold = gold_of("in/ADP dem/DET Haus/NOUN")
    gold.multiword_tokens.append(SurfaceToken("im", 0, 2, True))
    copies = copies_with_contractions([words_of("in/ADP dem/DET Park/NOUN")] * 30, [gold])
    assert list(map(text_of, copies)) == ["im/ADP Park/NOUN"] * 2


@given(st.integers())
def test_retyping_keeps_each_word_s_labels(seed):
    words = words_of("Él/PRON comió/VERB aquí/ADV ./PUNCT")
    typed = Typist(read_settings("es")["typed"], Random(seed)).retype(words, 1)
    assert [word[1:] for word in typed[:3]] == [word[1:] for word in words[:3]]
    assert {word.upos for word in typed[3:]} <= {"PUNCT", "SYM"}


def test_retyping_drops_capitals_accents_and_the_stop():
    typist, words = typist_of("es"), words_of("Él/PRON comió/VERB ./PUNCT")
    assert "el/PRON comio/VERB" in {text_of(typist.retype(words, 1)) for _ in range(100)}


def test_a_listed_word_is_an_interjection_only_on_its_own():
    words = words_of("Gracias/NOUN ,/PUNCT dio/VERB las/DET gracias/NOUN ./PUNCT")
    marked = typist_of("es").mark_interjections(words)
    assert (marked[0].upos, marked[1:]) == ("INTJ", words[1:])


def test_a_typed_spelling_gets_its_word_s_lemma_unless_it_is_another_word():
    rows = [("canción", "canción"), ("papá", "papá"), ("papa", "papa"), ("alféizar", "alféizar")]
    listed = [Reading(form, lemma, "NOUN", "_") for form, lemma in rows]
    counts = Counter({"canción": 3, "papá": 3, "que": 3})
    typed = typed_readings(listed, [gold_of("que/SCONJ")] * 3, counts, typist_of("es"))
    assert [each[:2] for each in typed] == [("cancion", "canción"), ("q", "que")]


def test_a_portuguese_pronoun_inside_a_verb_makes_three_words():
    split = portuguese.split_mesoclisis(words_of("Dar-te-ei/VERB/Tense=Fut guarda-sol/NOUN"))
    assert text_of(split) == "Dar/VERB te/PRON ei/AUX guarda-sol/NOUN"
    assert (split[0].feats, split[2].feats) == ("VerbForm=Inf", "Tense=Fut")


def test_russian_readings_have_the_treebank_s_features_and_no_guesses():
    readings = list(opencorpora(["вернёмся", "москвой", "бутявковедами"]))
    future = "Aspect=Perf|Mood=Ind|Number=Plur|Person=1|Tense=Fut|VerbForm=Fin|Voice=Mid"
    assert Reading("вернёмся", "вернуться", "VERB", future) in readings
    assert {each[:3] for each in readings if each.upos != "VERB"} == {
        ("Москвой", "Москва", "PROPN")
    }
