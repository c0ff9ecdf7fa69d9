"""The English recipe's steps, on the small fixtures."""

import json
import re
import shutil
from pathlib import Path
from random import Random

import numpy as np
import pytest
import srsly
from spacy.strings import hash_string

import hinshi
from hinshi.formats import read_tagged
from hinshi.training.data.vectors import read_vectors
from recipes import adaptation
from recipes.distil import vectors
from recipes.english import __main__ as english
from recipes.english import card
from recipes.english.corrections import correct_silver
from recipes.english.headlines import Headlines
from recipes.english.silver_words import EnglishWord, read_sentences

TRAIN = Path(__file__).parent / "data" / "train.conllu"


def run(step, *arguments):
    step.main([str(argument) for argument in arguments])


def text_folder(parent, **texts):
    folder = parent / "text"
    folder.mkdir(exist_ok=True)
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def spacy_model(tmp_path):
    spellings = ["zebra", "Dog", "dog", "12:59", "\n", "7", "aardvark", "a.com", "cat", "Zebra"]
    vocabulary = tmp_path / "package" / "vocab"
    vocabulary.mkdir(parents=True)
    (vocabulary / "strings.json").write_text(json.dumps(sorted(spellings)))
    rows = {hash_string(spelling): row for row, spelling in enumerate(spellings)}
    srsly.write_msgpack(vocabulary / "key2row", rows)
    with (vocabulary / "vectors").open("wb") as file:
        np.save(file, np.repeat(np.arange(10, dtype=np.float32), 2).reshape(10, 2))
    return vocabulary.parent


def test_spacy_vectors_are_merged_and_put_in_order(spacy_model, tmp_path):
    text = text_folder(tmp_path, a="cat cat cat cat Dog dog's dog 7 unknown")

    run(vectors, spacy_model, text, "-o", tmp_path / "vectors.bin")
    found = read_vectors(tmp_path / "vectors.bin")
    assert found.words == ["cat", "dog", "7", "zebra", "aardvark"]
    assert found.values[:, 0].tolist() == [8, 1.5, 5, 0, 6]
    lower, capitalised, upper = found.values[found.words.index("dog"), 3:6]
    assert capitalised > lower > upper == 0


@pytest.mark.parametrize(
    ("word", "ending", "relative"),
    [
        ("stop", "ing", "stopping"),
        ("tape", "ed", "taped"),
        ("box", "s", "boxes"),
        ("happy", "ly", "happily"),
        ("fly", "s", "flies"),
    ],
)
def test_relatives_follow_english_spelling(word, ending, relative):
    assert relative in vectors.relatives(word, ending)


def test_the_recipe_makes_a_model_with_one_scan_block(spacy_model, tmp_path):
    for name in (*english.TREEBANKS, english.DEV):
        path = tmp_path / "treebanks" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(TRAIN, path)
    shutil.copytree(text_folder(tmp_path, a="cat"), tmp_path / "more-text")
    rows = [map("\t".join, zip(s.forms, s.upos, s.xpos, strict=True)) for s in read_tagged(TRAIN)]
    plain = "".join("\n".join(words) + "\n\n" for words in rows)
    silver = tmp_path / "silver.tsv"
    silver.write_text(plain * 5, encoding="utf-8")
    inputs = [tmp_path, "--silver", silver, "--silver-dev", silver, "--spacy-model", spacy_model]
    run(english, *inputs, "--epochs", 1, "--work", tmp_path, "-o", tmp_path / "m")

    tagger = hinshi.load(tmp_path / "m")
    [tokens] = tagger.tag_text("The dogs don't bark.")
    assert [token.form for token in tokens] == ["The", "dogs", "do", "n't", "bark", "."]
    assert (tokens[0].lemma, tokens[0].upos) == ("the", "DET")
    assert len(tagger.model.description["settings"]["stages"]["sentence"]["hidden_units"]) == 1
    odd = list(read_sentences([tmp_path / "silver-odd.tsv"]))
    assert any(words[0].xpos == "VB" and words[0].form.istitle() for words in odd)
    assert any(word.xpos in ("ADD", "NFP") for words in odd for word in words)


THIRD = "Mood=Ind|Number=Sing|Person=3|Tense=Past|VerbForm=Fin"
FIRST = THIRD.replace("Person=3", "Person=1")


def words(text):
    """Parse "I/PRON/PRP was/AUX/VBD/3", in which 1 or 3 is the person, and _ is a space."""
    persons = {"1": FIRST, "3": THIRD}
    sentence = []
    for word in text.split():
        form, upos, xpos, *person = word.replace("_", " ").split("/")
        feats = persons[person[0]] if person else ""
        sentence.append(EnglishWord(form, upos, xpos, feats))
    return sentence


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I/PRON/PRP never/ADV/RB was/AUX/VBD/3", FIRST),
        ("Why/ADV/WRB was/AUX/VBD/3 n't/PART/RB I/PRON/PRP", FIRST),
        ("I/PRON/PRP rang/VERB/VBD/1 and/CCONJ/CC was/AUX/VBD/3", FIRST),
        ("War/PROPN/NNP I/NUM/CD was/AUX/VBD/3", THIRD),
        ("truth/NOUN/NN was/AUX/VBD/3 I/PRON/PRP", THIRD),
        ("He/PRON/PRP rang/VERB/VBD/3 and/CCONJ/CC was/AUX/VBD/3", THIRD),
    ],
)
def test_was_agrees_with_its_subject(text, expected):
    assert [word.feats for word in correct_silver(words(text)) if word.form == "was"] == [expected]


def test_quotes_and_minus_signs_are_corrected():
    text = (
        "“/PUNCT/'' to/ADP/IN -/PUNCT/HYPH_0.6_SYM_0.3 7/NUM/CD -/PUNCT/HYPH_0.6_SYM_0.3 9/NUM/CD"
    )
    tags = [word.best_xpos for word in correct_silver(words(text))]
    assert tags == ["``", "IN", "SYM", "CD", "HYPH", "CD"]


def test_a_headline_is_in_the_present_tense_without_articles(tagger):
    text = "The/DET/DT bank/NOUN/NN has/AUX/VBZ copied/VERB/VBN its/PRON/PRP$ rivals/NOUN/NNS"
    headline = Headlines(tagger)(words(text), Random(0))
    assert headline == words("Bank/NOUN/NN copies/VERB/VBZ rivals/NOUN/NNS")
    passive = "The/DET/DT key/NOUN/NN was/AUX/VBD copied/VERB/VBN by/ADP/IN rivals/NOUN/NNS"
    assert Headlines(tagger)(words(passive), Random(0)) is None


def test_adaptation_is_scored_before_and_after(capsys):
    run(
        adaptation,
        TRAIN,
        TRAIN.with_name("dev.conllu"),
        "--sentences",
        "10",
        "--model",
        TRAIN.parent / "format-1" / "default.hinshi",
    )
    rows = re.findall(r"\| (\w+) \| (\d+)\.\d+ / .* \| (\d+)\.", capsys.readouterr().out)
    assert [name for name, *_ in rows] == ["base", "adapted"]
    assert all(int(score) > 85 for _, *scores in rows for score in scores)


def test_the_model_cards_tables(capsys):
    run(card, TRAIN)
    output = capsys.readouterr().out
    words = sum(len(sentence.forms) for sentence in read_tagged(TRAIN))
    assert f"| train | {words} | 9" in output or f"| train | {words} | 100" in output
    percentages = re.findall(r"to [\d.]+ \| ([\d.]+)%", output)
    assert sum(map(float, percentages)) == pytest.approx(100, abs=0.3)
    word, window, sentence = map(float, re.findall(r"([\d.]+)%", output.partition("stages")[2]))
    assert word + window + sentence == pytest.approx(100, abs=0.2)
    assert min(word, window) > sentence > 0

    run(card, TRAIN, "--effort", "fast")
    word, *_ = map(float, re.findall(r"([\d.]+)%", capsys.readouterr().out.partition("stages")[2]))
    assert word > 50  # This effort is fast only if its first stage decides most words.
