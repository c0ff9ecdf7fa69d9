"""The spaCy component."""

import json
import pickle
import subprocess
import sys
from contextlib import nullcontext

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.matcher import Matcher
from spacy.tokens import Doc
from spacy.training import Example

import hinshi.spacy
from hinshi.formats import Sentence, read_tagged

TEXTS = ["The dogs barked.", "", "She  sings\n\nwell.", " "]


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("hinshi", config=config)
    return nlp


def analyses(doc):
    return [(token.tag_, token.pos_, token.lemma_) for token in doc]


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


def test_tags_and_lemmas_are_set(nlp):
    assert analyses(nlp("The dogs barked.")) == [
        ("DT", "DET", "the"),
        ("NNS", "NOUN", "dog"),
        ("VBD", "VERB", "bark"),
        (".", "PUNCT", "."),
    ]


def test_whitespace_tokens_are_marked_and_change_nothing(nlp):
    spaced = analyses(nlp(" We  saw the\ndogs."))
    whitespace = [analysis for analysis in spaced if "SPACE" in analysis]
    words = [analysis for analysis in spaced if "SPACE" not in analysis]
    assert whitespace == [("_SP", "SPACE", lemma) for lemma in (" ", " ", "\n")]
    assert words == analyses(nlp("We saw the dogs."))


def test_each_sentence_is_tagged_alone(nlp, tagger):
    sentences = [["I", "like", "the"], ["Book", "a", "flight"], ["a"], ["run"]]
    words = [word for sentence in sentences for word in sentence]
    starts = [index == 0 for sentence in sentences for index in range(len(sentence))]
    doc = nlp(Doc(nlp.vocab, words, sent_starts=starts))
    assert [[token.tag_ for token in s] for s in doc.sents] == tagger.tag_batch(sentences, "xpos")
    found = nlp("I like the\n\nBook a flight\n\na\n\nrun")
    assert [token.tag_ for token in found if not token.is_space] == [token.tag_ for token in doc]


def test_sentence_starts_are_set_where_there_are_none(nlp):
    def sentences(doc):
        return [sentence.text.strip() for sentence in nlp(doc).sents]

    text = "\n The dogs barked.  We woke up. It was late."
    assert sentences(text) == ["The dogs barked.", "We woke up.", "It was late."]
    doc = nlp.make_doc(text)
    doc[8].is_sent_start = True
    doc[10].is_sent_start = False
    assert sentences(doc) == ["The dogs barked.", "We woke", "up. It was late."]


@given(st.lists(st.sampled_from(["Dogs", "bark", ".", " ", "\n\n", "a-b", "😀"])))
def test_any_tokens_get_the_tags_of_their_sentences(nlp, tagger, words):
    doc = nlp(Doc(nlp.vocab, words, spaces=[len(word) > 2 for word in words]))
    assert [token.text for token in doc] == words
    for sentence in doc.sents:
        own = [token for token in sentence if not token.is_space]
        assert [token.tag_ for token in own] == tagger.tag([token.text for token in own], "xpos")


def test_a_token_of_several_words_has_the_tags_of_the_first(nlp):
    apart = analyses(nlp(Doc(nlp.vocab, ["We", "do", "n't", "\n", "know", "it", "'s", "here"])))
    whole = analyses(nlp(Doc(nlp.vocab, ["We", "don't", "\n", "know", "it's", "here"])))
    assert whole == [apart[index] for index in (0, 1, 3, 4, 5, 7)]


def test_more_words_than_the_cache_holds(tagger, monkeypatch):
    monkeypatch.setattr("hinshi.spacy.annotation.MAX_CACHED_STRINGS", 100)
    nlp = pipeline()
    words = [f"wug{number}s" for number in range(1000)]
    starts = [index % 4 == 0 for index in range(len(words))]
    for ordered in words, words[::-1]:
        doc = nlp(Doc(nlp.vocab, ordered, sent_starts=starts))
        for sentence in list(doc.sents)[::50]:
            tokens = tagger.tag_words(token.text for token in sentence)
            assert analyses(sentence) == [(t.xpos, t.upos, t.lemma) for t in tokens]


def test_features_are_set_and_can_be_matched(nlp, tagger, data):
    matcher = Matcher(nlp.vocab)
    matcher.add("past", [[{"MORPH": {"IS_SUPERSET": ["Tense=Past"]}}]])
    matches = 0
    for sentence in read_tagged(data / "dev.conllu"):
        starts = [index == 0 for index in range(len(sentence.forms))]
        doc = nlp(Doc(nlp.vocab, sentence.forms, sent_starts=starts))
        feats = [set(bundle.split("|")) - {"_"} for bundle in tagger.tag(sentence.forms, "feats")]
        assert [set(token.morph) for token in doc] == feats
        past = [index for index, own in enumerate(feats) if "Tense=Past" in own]
        assert [start for _, start, _ in matcher(doc)] == past
        matches += len(past)
    assert matches


@pytest.mark.skipif(not hasattr(spacy.Language, "memory_zone"), reason="needs spaCy 3.8")
def test_strings_outlive_a_memory_zone():
    nlp = pipeline()
    for zone in nlp.memory_zone, nlp.memory_zone, nullcontext, nlp.memory_zone, nullcontext:
        with zone():
            dogs = nlp("The wugs barked.")[1]
            assert (dogs.tag_, dogs.lemma_, str(dogs.morph)) == ("NNS", "wug", "Number=Plur")


def test_evaluate_scores_it_and_its_labels_are_listed(nlp, tagger):
    gold = {"tags": ["DT", "NNS", "VBD", "X"], "lemmas": ["the", "dog", "X", "X"]}
    gold |= {"pos": ["DET", "NOUN", "VERB", "PUNCT"], "sent_starts": [1, -1, -1, -1]}
    scores = nlp.evaluate([Example.from_dict(nlp.make_doc("The dogs barked."), gold)])
    names = "tag_acc", "lemma_acc", "pos_acc", "sents_f"
    assert [scores[name] for name in names] == [0.75, 0.5, 1, 1]
    assert nlp.pipe_labels == {"hinshi": tagger.tags("xpos")}


def test_the_effort_and_a_users_words_are_saved_with_the_pipeline(tmp_path):
    lexicon = tmp_path / "words.tsv"
    lexicon.write_text("New York\tX\n")
    config = {"effort": "fast", "lexicon": str(lexicon), "lemmas": {"dogs": "$", "a=b": "c"}}
    nlp = pipeline(model="en", **config)
    nlp.to_disk(tmp_path / "saved")
    data = nlp.to_bytes()
    lexicon.unlink()
    for loaded in (nlp, spacy.load(tmp_path / "saved"), pipeline(**config).from_bytes(data)):
        _, city, dogs = loaded("Those New York dogs")
        assert (city.text, city.pos_, dogs.lemma_) == ("New York", "X", "$")
        assert loaded.get_pipe("hinshi").tagger.effort == "fast"


def test_several_processes_and_pickling_give_the_same(nlp):
    expected = [analyses(nlp(text)) for text in TEXTS]
    assert [analyses(doc) for doc in nlp.pipe(TEXTS, n_process=2, batch_size=1)] == expected
    component = pickle.loads(pickle.dumps(nlp.get_pipe("hinshi")))
    assert [analyses(component(nlp.make_doc(text))) for text in TEXTS] == expected


def test_a_saved_pipeline_loads_through_the_entry_point(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    assert not list(tmp_path.rglob("*.hinshi"))
    # Its first call must import nothing, since a child that is forked during an import hangs.
    code = """if True:
        import spacy, sys
        nlp = spacy.load(sys.argv[1])
        loaded = set(sys.modules)
        print(nlp("The dogs  barked.")[1].lemma_, *set(sys.modules) - loaded)
    """
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True) == "dog\n"


@pytest.mark.extra("train")
def test_a_users_own_model_is_saved_with_the_pipeline(tmp_path):
    from hinshi.training import train

    model = tmp_path / "own.hinshi"
    treebank = [Sentence(["ba", "du"], ["THING", "VERB"], [None, None])] * 60
    train(treebank, model, settings={"epochs": 1}, report=None)
    nlp = pipeline(model=str(model))
    nlp.to_disk(tmp_path / "saved")
    data = nlp.to_bytes()
    model.unlink()
    for loaded in (spacy.load(tmp_path / "saved"), pipeline(model=str(model)).from_bytes(data)):
        assert analyses(loaded("ba du")) == [("THING", "", ""), ("VERB", "VERB", "")]


@pytest.mark.parametrize("has_model", [True, False])
def test_bytes_that_hold_only_a_format_1_model_still_load(data, has_model):
    path = data / "format-1" / "default.hinshi"
    nlp = pipeline()
    nlp.get_pipe("hinshi").from_bytes(path.read_bytes() if has_model else b"")
    expected = hinshi.load(path if has_model else None)
    assert nlp.get_pipe("hinshi").tagger.analyses == expected.analyses
    assert [token.tag_ for token in nlp("The dogs")] == expected.tag(["The", "dogs"], "xpos")


def test_it_tells_spacy_that_it_merges_tokens(nlp):
    assert nlp.analyze_pipes()["summary"]["hinshi"]["retokenizes"]


def test_an_entry_is_merged_after_a_sentencizer_but_not_after_a_parser():
    nlp = pipeline(lexicon={"New York": "PROPN"})
    nlp.add_pipe("sentencizer", first=True)
    assert [token.text for token in nlp("in New York")] == ["in", "New York"]
    parsed = Doc(nlp.vocab, ["in", "New", "York"], heads=[2, 2, 2], deps=["case", "name", "ROOT"])
    assert len(nlp(parsed)) == 3
    assert len(nlp(Doc(nlp.vocab, ["in", "New", "York"], sent_starts=[1, 0, 1]))) == 3


@pytest.mark.parametrize("as_entity", [True, False])
@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("York Times", "the|New|York|Times|in|New York"),
        ("the New", "the|New|York|Times|in|New York"),
        ("New York", "the|New York|Times|in|New York"),
        ("New York Times", "the|New York|Times|in|New York"),
        ("the New York", "the|New York|Times|in|New York"),
        ("in", "the|New York|Times|in|New York"),
    ],
)
def test_merging_keeps_entities_and_spans_as_they_are(marked, expected, as_entity):
    nlp = pipeline(lexicon={"New York": "PROPN"})
    doc = nlp.make_doc("the New York Times in New York")
    start = doc.text.index(marked)
    span = doc.char_span(start, start + len(marked), "ORG", "Q1")
    if as_entity:
        doc.ents = [span]
    else:
        doc.spans["names"] = [span]
    nlp(doc)
    assert "|".join(token.text for token in doc) == expected
    [kept] = doc.ents if as_entity else doc.spans["names"]
    assert (kept.text, kept.start_char, kept.label_, kept.kb_id_) == (marked, start, "ORG", "Q1")


@pytest.fixture(scope="module")
def unspaced(data):
    """The path of a model for text without spaces, and a text with its words."""
    path = data / "format-2" / "unspaced.hinshi"
    text = json.loads(path.with_suffix(".jsonl").read_bytes().splitlines()[0])
    words = [token.form for sentence in hinshi.load(path).tag_text(text) for token in sentence]
    assert max(map(len, words)) > 1
    return str(path), text, words


@pytest.mark.parametrize("earlier", [[], ["sentencizer"]])
@pytest.mark.parametrize("ending", ["", "\n\n"])
def test_characters_are_merged_into_words(unspaced, earlier, ending):
    model, text, words = unspaced
    nlp = spacy.blank("zh")
    for name in earlier:
        nlp.add_pipe(name)
    nlp.add_pipe("hinshi", config={"model": model})
    assert [token.text for token in nlp(text + ending) if not token.is_space] == words


def test_a_word_is_divided_at_the_edge_of_an_entity(unspaced):
    model, text, words = unspaced
    nlp = spacy.blank("zh")
    nlp.add_pipe("hinshi", config={"model": model})
    word = max(words, key=len)
    doc = nlp.make_doc(text)
    start = text.index(word)
    doc.ents = [doc.char_span(start, start + 1, "NAME")]
    [entity] = nlp(doc).ents
    assert entity.text == word[0]
    assert doc[entity.end].text == word[1:]


def test_a_tokenizer_that_cannot_work_with_the_model_is_rejected(unspaced):
    with pytest.raises(hinshi.HinshiError, match="splits text into characters"):
        spacy.blank("zh").add_pipe("hinshi", config={"model": "en"})
    model, text, _ = unspaced
    with pytest.raises(hinshi.HinshiError, match="tokenizer splits at spaces"):
        pipeline(model=model)(text)


def test_a_language_without_a_model_is_rejected():
    for language in "pl", "xx":
        with pytest.raises(hinshi.ModelError, match="no model for the pipeline's language"):
            spacy.blank(language).add_pipe("hinshi")
