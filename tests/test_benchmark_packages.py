"""The benchmark of the language packages runs, and puts its peers' output in the right terms."""

import json

import pytest

import hinshi
from benchmarks import everyday, packages
from hinshi.io.files import writing
from hinshi.model import BUNDLED_PATH

WORDS = {
    "ja": [
        ("猫", "猫", "NOUN", "名詞-普通名詞-一般"),
        ("が", "が", "ADP", "助詞-格助詞"),
        ("パン", "パン", "NOUN", "名詞-普通名詞-一般"),
        ("を", "を", "ADP", "助詞-格助詞"),
        ("食べ", "食べる", "VERB", "動詞-一般-下一段-バ行"),
        ("た", "た", "AUX", "助動詞-助動詞-タ"),
    ],
    "zh": [("我们", "我们", "PRON", "_"), ("喜欢", "喜欢", "VERB", "_"), ("猫", "猫", "NOUN", "_")],
}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    with writing(path) as put:
        put(text.encode())


def test_the_english_model_stands_in_for_two_languages(tmp_path):
    write(tmp_path / "unseen" / "dogs.txt", "Dogs bark.\n" * 50)
    for code, words in WORDS.items():
        rows = (
            "\t".join([str(n), *word, *"____", "SpaceAfter=No\n"])
            for n, word in enumerate(words, 1)
        )
        write(tmp_path / "languages" / code / f"{code}-test.conllu.xz", "".join(rows))
        for name in packages.UNSEEN_TEXTS:
            write(tmp_path / "languages" / code / "text" / f"{name}.txt.zst", f"a b\n{name[:4]}\n")
    models = [f"{code}={BUNDLED_PATH}" for code in WORDS]
    packages.main([str(tmp_path), "--work", str(tmp_path), "--rounds", "1", "--languages", *models])
    tables = json.loads((tmp_path / "packages.json").read_text("utf-8"))["tables"]
    accuracy, speed, peers = (table["rows"] for table in tables)

    assert [row["raw: words %"] < 50 for row in accuracy] == [True, True]
    assert [row["tokens"] for row in speed] == [4, 4]  # The line that both files have counts once.
    own, _, mecab, _, _, jieba = peers
    assert [mecab[f"{name} %"] for name in ("words", "XPOS", "lemmas")] == [100] * 3
    assert (jieba["words %"], jieba["UPOS %"]) == (100, None)
    assert own["× the peer"] == pytest.approx(own["characters/s"] / mecab["characters/s"])


def test_a_lemma_is_invented_only_if_its_form_is_a_word():
    [tokens] = hinshi.load().tag_text("Big dogs chase blorfs")
    lemmas = ["big", "dogg", "chase", "blorf"]
    changed = [token._replace(lemma=lemma) for token, lemma in zip(tokens, lemmas, strict=True)]
    assert everyday.invented_lemmas(changed, "en") == 250
    assert everyday.parted_pairs(hinshi.load(), ["We went home.", "It was late.", "Why?"]) == 100
