"""The benchmarks of the language packages run, and read their peers' output correctly."""

import json
import sys

import pytest

from benchmarks.__main__ import main
from benchmarks.sections import everyday
from hinshi.io.files import writing
from hinshi.model import BUNDLED_PATH
from recipes.words import UNSEEN_TEXTS

# One sentence for each language. A word has a form, a lemma, a UPOS and an XPOS.
SENTENCES = {
    "ja": [
        ("猫", "猫", "NOUN", "名詞-普通名詞-一般"),
        ("が", "が", "ADP", "助詞-格助詞"),
        ("パン", "パン", "NOUN", "名詞-普通名詞-一般"),
        ("を", "を", "ADP", "助詞-格助詞"),
        ("食べ", "食べる", "VERB", "動詞-一般-下一段-バ行"),
        ("た", "た", "AUX", "助動詞-助動詞-タ"),
    ],
    "zh": [("我们", "我们", "PRON", "_"), ("喜欢", "喜欢", "VERB", "_"), ("猫", "猫", "NOUN", "_")],
    "cs": [("Ano", "ano", "PART", "_")],
}


def write_compressed(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    with writing(path) as write:
        write(text.encode())


def to_conllu(words):
    lines = []
    for number, (form, lemma, upos, xpos) in enumerate(words, start=1):
        lines.append(f"{number}\t{form}\t{lemma}\t{upos}\t{xpos}\t_\t_\t_\t_\tSpaceAfter=No\n")
    return "".join(lines)


def run_section(section, folder):
    """Run a section with the English model in place of each language's, and return its rows."""
    for code, words in SENTENCES.items():
        language = folder / "languages" / code
        write_compressed(language / f"{code}-test.conllu.xz", to_conllu(words))
        for name in UNSEEN_TEXTS:
            write_compressed(language / "text" / f"{name}.txt.zst", f"a b\n{name[:4]}\n")
    models = [f"{code}={BUNDLED_PATH}" for code in SENTENCES]
    options = ["--work", str(folder), "--rounds", "1", "--sections", section]
    assert main([str(folder), *options, "--languages", *models]) == 0
    [table] = json.loads((folder / "results.json").read_text("utf-8"))["tables"]
    return table["rows"]


@pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")
def test_each_language_is_timed_beside_its_peer(tmp_path, capsys):
    rows = run_section("packages", tmp_path)
    assert [row["peer"] for row in rows] == ["MeCab", "rjieba", None]
    assert ["× peer" in row for row in rows] == [True, True, False]
    assert [row["tokens"] for row in rows] == [4, 4, 4]  # The line in both files counts once.
    assert "spaCy is left out: --spacy-model has nothing for cs" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")
def test_peers_are_scored_only_on_what_they_give(tmp_path):
    mecab, jieba = run_section("package-accuracy", tmp_path)
    assert [mecab[f"{name} %"] for name in ("words", "XPOS", "lemmas")] == [100, 100, 100]
    assert mecab["UPOS %"] is None
    assert jieba["words %"] == 100
    assert jieba["UPOS %"] is None
    # The English model cannot find the words of these languages, so it is far behind.
    assert mecab["words: lead"] < -50
    assert jieba["words: lead"] < -50


def test_a_lemma_is_invented_only_if_its_form_is_a_word(tagger):
    [tokens] = tagger.tag_text("Big dogs chase blorfs")
    lemmas = ["big", "dogg", "chase", "blorf"]
    changed = [token._replace(lemma=lemma) for token, lemma in zip(tokens, lemmas, strict=True)]
    assert everyday.invented_lemmas_per_thousand(changed, "en") == 250


def test_only_plain_sentences_are_paired(tagger):
    lines = ["We went home.", "Why?", "It was late."]
    assert everyday.percent_of_pairs_split(tagger, lines) == 100
