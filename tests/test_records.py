"""What the engine keeps of a word must never change a result."""

import json
import random

import pytest

import hinshi
from hinshi import _native
from hinshi.cli import main
from hinshi.formats import read_tagged

# Words with several lemmas, with lemmas that depend on their neighbours, and with long ones.
AWKWARD = "'s 'd saw left Left leaves lay found was internationalisations incomprehensibility"


@pytest.fixture(scope="module")
def sentences(data):
    draw = random.Random(0)
    real = [sentence.forms for sentence in read_tagged(data / "train.conllu")]
    mixed = [
        [draw.choice(AWKWARD.split()) if draw.random() < 0.3 else word for word in words]
        for words in real * 4
    ]
    in_pieces = [word for words in mixed[:150] for word in words]
    more_than_the_cache_holds = [f"word{number}s" for number in range(40_000)]
    return [*mixed, in_pieces, [*in_pieces, *more_than_the_cache_holds, *in_pieces], *mixed]


def test_remembered_lemmas_are_the_lemmatisers(sentences):
    tagger = hinshi.load(effort="fast")
    lemmatiser = _native.Lemmatizer(tagger.model.tensors)
    number_of = {analysis: number for number, analysis in enumerate(tagger.analyses)}
    for words in sentences:
        tokens = tagger.tag_words(words)
        analyses = [number_of[token.upos, token.xpos, token.feats] for token in tokens]
        assert [token.lemma for token in tokens] == lemmatiser.lemmas(words, analyses)


@pytest.mark.parametrize("kernel", _native.kernel_names()[1:])
def test_confidences_have_the_same_bits_with_every_kernel(tagger, sentences, kernel, monkeypatch):
    monkeypatch.setenv("HINSHI_KERNEL", kernel)
    other = hinshi.load()
    for words in sentences[:100]:
        assert other.pipeline.tag_words(words) == tagger.pipeline.tag_words(words)


def test_no_white_space_in_a_word_reaches_a_cell_of_conllu(tmp_path):
    """Each record is a block of its own, so no odd word hides behind another."""
    spaces = [chr(code) for code in range(0x3001) if chr(code).isspace()]
    words = [[start + space + end] for space in spaces for start, end in ("ab", ("a", ""))]
    source, output = tmp_path / "words.jsonl", tmp_path / "words.conllu"
    source.write_text("".join(f"{json.dumps({'words': each})}\n" for each in words))
    assert main(["tag", str(source), "--field", "words", "-o", str(output)]) == 0
    assert [each.forms for each in read_tagged(output)] == [["a b"], ["a"]] * len(spaces)
