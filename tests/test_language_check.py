"""`hinshi tag` and `hinshi search` say when a text is plainly not in the model's language."""

import json
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hinshi
from hinshi.cli import main
from hinshi.cli.language_check.common_words import COMMON_WORDS
from hinshi.cli.language_check.detector import LanguageDetector
from hinshi.model import registry

GERMAN = "Der Hund schläft auf dem Sofa, und die Katze ist nicht im Garten."
TEXTS = {
    "de": GERMAN,
    "es": "El perro duerme en el sofá, pero su gato está fuera y no hay una puerta para él.",
    "fr": "Le chien dort sur le canapé, mais il ne sait pas que les chats sont dans la cour.",
    "pt": "O cão dorme no sofá, mas ele não sabe que os gatos também estão com uma bola.",
    "ru": "Собака спит на диване, а кошка уже в саду, и она не хочет домой.",
    "ja": "犬はソファで寝ているが、猫は庭にいる。",
    "zh": "狗在沙发上睡觉，我们的猫也不在家。",
    "it": "Il cane dorme sul divano, ma i gatti della vicina sono nel giardino con gli altri.",
    "uk": "Собака спить, але кішка вже не тут, і вона знає, що це для неї.",
    "cs": "Pes spí na gauči, ale kočka už není doma, když jsme se vrátili ze školy.",
    "da": "Hunden sover på sofaen, men katten er gået ud af huset, og jeg ved ikke hvad den vil.",
    "fi": "Koira nukkuu sohvalla, mutta kissa ei ole vielä kotona, koska se on aina ulkona.",
    "id": "Anjing itu tidur di sofa, dan kucing saya tidak ada di dalam rumah.",
    "nb": "Hunden sover på sofaen, men katten har gått ut av huset, og jeg vet ikke hva den vil.",
    "nl": "De hond slaapt op de bank, maar de kat is niet in het huis en ik weet niet waar hij is.",
    "ro": "Câinele doarme pe canapea, dar pisica nu este în casă și nu vrea să vină.",
    "sv": "Hunden sover på soffan, men katten har gått ut, och jag vet inte vad den vill.",
    "und": "강아지는 소파에서 잠을 자고 고양이는 정원에서 조용히 놀고 있습니다.",
}
ODD_ENGLISH = [
    "Der Hund",
    "c'est la vie, mon ami, et voilà",
    "Juan de la Cruz, Ursula von der Leyen, Leonardo da Vinci, María del Mar y Los Lobos",
    "AL AZ CO DE HI IL IN LA MA MI NE OR",
    "\n".join(["de", "es", "fr", "it", "ja", "ko", "nl", "pl", "pt", "ru", "sv", "zh"]),
    "do re mi fa sol la si do " * 30,
    "for e in os.walk(o): y = a(e) ; se = un + de ; del y",
    "lol u r so rite omg ಠ_ಠ ¯\\_(ツ)_/¯ brb ya no",
    "α β γ δ ε ζ η θ ι κ λ μ ν ξ ο π ρ σ τ υ φ χ ψ ω",
    f"The book opens with “{GERMAN}” and it is not clear to me what that has to do with the plot.",
    "He wrote 猫は庭にいる on the wall of the house.",
    "",
]


@pytest.fixture(scope="module")
def detector(tagger):
    return LanguageDetector(tagger.knows)


@pytest.fixture
def stderr_of(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(registry, "installed", lambda: ["en", "fr", "it"])

    def run(*arguments):
        assert main(arguments) == 0
        return capsys.readouterr().err

    return run


@pytest.mark.parametrize("code", TEXTS)
def test_a_sentence_shows_its_language(detector, code):
    assert detector.foreign_language(TEXTS[code]) == code


@pytest.mark.parametrize("text", ODD_ENGLISH)
def test_odd_english_is_accepted(detector, text):
    assert detector.foreign_language(text) is None


@given(st.sampled_from(sorted(TEXTS)), st.sets(st.sampled_from(sorted(COMMON_WORDS))))
def test_a_model_that_knows_the_words_is_accepted_whatever_else_it_knows(code, others):
    known = {*TEXTS[code].lower().replace(",", "").split(), *TEXTS[code]}
    known = known.union(*(COMMON_WORDS[other] for other in others))
    assert LanguageDetector(known.__contains__).foreign_language(TEXTS[code]) is None


def test_a_model_from_very_little_data_is_accepted():
    assert LanguageDetector({"Der", "Hund", "und"}.__contains__).foreign_language(GERMAN) is None


def test_a_german_model_notices_english():
    english = "The dog is asleep on the sofa, and we have not seen the cat."
    assert LanguageDetector(COMMON_WORDS["de"].__contains__).foreign_language(english) == "en"


def test_every_ready_made_language_is_tried():
    assert TEXTS.keys() >= registry.READY_MADE.keys() - {"en"}


def test_a_model_notices_its_neighbour():
    danish = LanguageDetector(COMMON_WORDS["da"].__contains__)
    assert danish.foreign_language(TEXTS["da"]) is None
    assert danish.foreign_language(TEXTS["nb"]) == "nb"


def test_neither_neighbour_is_named_for_a_text_that_could_be_both(detector):
    assert detector.foreign_language("Jeg har ikke en hund, men han skal også være med") == "und"


WORDS = GERMAN.split()
FILES = {
    "a.txt": f"{GERMAN}\n" * 200,
    "a.tokens": GERMAN,
    "a.conllu": "".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(WORDS, 1)),
    "a.vert": "<s>\n" + "".join(f"{word}\tX\tthe\n" for word in WORDS) + "</s>\n",
    "a.inline": " ".join(f"{word}/X" for word in WORDS),
    "a.csv": f'title,text\n{"the of and to " * 20},"{GERMAN}"\n',
    "a.jsonl": f'{{"text": null}}\n{json.dumps({"text": WORDS})}\n',
    "a.html": f"<html><script>{'if this is not a or ' * 20}</script><p>{GERMAN}</p></html>",
}


@pytest.mark.parametrize("name", FILES)
def test_the_words_of_every_format_are_checked(stderr_of, name):
    Path(name).write_text(FILES[name], "utf-8")
    assert stderr_of("tag", name, "--to", "jsonl") == (
        f"hinshi: {name}: this text is not in the model's language, English; it looks like German, "
        "so pass --model de (in a clone of hinshi, run: pip install ./models/de)\n"
    )


def test_parquet_is_checked(stderr_of):
    pq.write_table(pa.table({"text": [None, GERMAN]}), "in.parquet")
    assert "--model de" in stderr_of("tag", "in.parquet", "-o", "out.parquet")


def test_each_language_of_a_folder_is_named_once(stderr_of):
    Path("texts").mkdir()
    texts = ["Dogs bark.", TEXTS["fr"], TEXTS["fr"], TEXTS["it"], TEXTS["und"]]
    for number, text in enumerate(texts):
        Path(f"texts/{number}.txt").write_text(text, "utf-8")
    french, italian, korean = stderr_of("tag", "texts").splitlines()
    assert "1.txt" in french and french.endswith("looks like French, so pass --model fr")
    assert italian.endswith("looks like Italian, so pass --model it")
    assert "hinshi train" in korean


def test_search_warns_unless_the_file_has_its_own_tags(stderr_of):
    for name in "a.txt", "a.inline":
        Path(name).write_text(FILES[name], "utf-8")
    assert "--model de" in stderr_of("search", "X", "a.txt")
    assert stderr_of("search", "X", "a.inline") == ""


def test_a_pipe_is_checked_before_it_ends_and_loses_nothing():
    command = [sys.executable, "-m", "hinshi", "tag", "--from", "tokens", "--to", "inline"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, encoding="utf-8", **pipes) as process:
        process.stdin.write(f"{GERMAN}\n" * 100)
        process.stdin.flush()
        assert "--model de" in process.stderr.readline()
        output, rest = process.communicate(GERMAN)
    line = " ".join(map("/".join, zip(WORDS, hinshi.load().tag(WORDS), strict=True)))
    assert (output, rest) == (f"{line}\n" * 101, "")
