"""`train(init=...)`: learning new examples, and keeping the rest."""

import re
from statistics import fmean

import pytest

import hinshi
from hinshi.formats import Sentence, read_tagged
from hinshi.training import train

TERMS = ["lantern", "harbor", "quillbase", "sprocket", "zenflow"]


def test_a_list_of_terms_is_learned_and_nothing_else_is_lost(tagger, data):
    messages = []
    terms = [Sentence([term], ["PROPN"], ["NNP"]) for term in TERMS]
    adapted = train(terms, init="english", settings={"epochs": 1}, report=messages.append)
    for term in TERMS:
        tags = adapted.tag(["We", "moved", "our", "jobs", "to", term, "last", "week", "."])
        assert tags[5] == "PROPN"

    pairs = []
    for sentence in read_tagged(data / "train.conllu"):
        pairs += zip(
            tagger.tag_words(sentence.forms), adapted.tag_words(sentence.forms), strict=True
        )
    changed = [after for before, after in pairs if before[:4] != after[:4]]
    assert len(changed) <= 2
    assert fmean(abs(before.confidence - after.confidence) for before, after in pairs) < 0.02
    assert float(re.search(r"([\d.]+)% of the words of general text", messages[-1])[1]) < 1


def test_a_list_of_terms_can_bring_a_new_tag():
    terms = [Sentence([term], ["PROPN"], ["NNP"]) for term in TERMS]
    terms += [Sentence([word], ["NOUN"], ["NN"]) for word in ("dog", "cat", "pen", "cup")]
    terms.append(Sentence(["notion"], ["PROPN"], ["PRODUCT"]))
    adapted = train(terms, init="english", report=None)
    assert adapted.tag(["We", "use", "notion", "daily"], "xpos") == ["PRP", "VBP", "PRODUCT", "RB"]


def test_new_words_and_tags_are_learned(small):
    upos = ["PRON", "VERB", "GENE", "PUNCT"]
    xpos = ["PRP", "VBP", "GN", "."]
    sentences = [
        Sentence(["We", "like", gene, "."], upos, xpos) for gene in ("sonic", "dunce")
    ] * 60
    adapted = train(sentences, init=small, report=None)
    assert adapted.tag(["We", "like", "sonic", "."]) == upos
    kept = ["Anna", "walked", "to", "the", "garden"]
    assert adapted.tag(kept) == small.tag(kept)
    assert adapted.tag(kept, "feats") == small.tag(kept, "feats")
    assert adapted.knows("sonic")
    assert adapted.knows("dog")
    [tokens] = adapted.tag_text("We don't")
    assert [token.form for token in tokens] == ["We", "do", "n't"]
    assert tokens[0].lemma == "we"


def test_the_shape_cannot_change(small, data):
    with pytest.raises(hinshi.HinshiError, match=r"stages\.window\.radius cannot change"):
        train(data / "dev.conllu", init=small, settings={"stages.window.radius": 4})


@pytest.mark.parametrize("base", ["small", "format-1/default.hinshi", "format-2/default.hinshi"])
def test_corrected_lemmas_are_learned_and_the_others_stay(base, small, data):
    base = small if base == "small" else hinshi.load(data / base)
    words = ["The", "dogs", "watched", "the", "cats", "."]
    before = base.tag_words(words)
    upos = [token.upos for token in before]
    xpos = [token.xpos for token in before]
    lemmas = [token.lemma for token in before]
    lemmas[1] = "hound"
    messages = []
    corrected = Sentence(words, upos, xpos, lemmas)
    adapted = train([corrected], init=base, settings={"epochs": 1}, report=messages.append)
    assert [token.lemma for token in adapted.tag_words(words)] == lemmas
    as_noun = hinshi.Tagger(adapted.model, {"Dogs": upos[1]})
    assert as_noun.tag_words(["Dogs", "bark"])[0].lemma == "hound"
    assert "Lemmas corrected: 1." in messages


def test_half_a_correction_is_refused_with_its_line(small, tmp_path):
    rows = ["1\tThe\t_\tDET\tDT", "2\tdog\t_\tNOUN\tNNP", "3\tbarks\t_\tVERB\tVBZ"]
    path = tmp_path / "terms.conllu"
    path.write_text("# A note\n" + "".join(row + "\t_" * 5 + "\n" for row in rows))
    with pytest.raises(hinshi.InputError, match=r"terms\.conllu:3: 'dog' is tagged NOUN/NNP"):
        train(path, init=small, report=None)
