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

import hinshi.spacy  # noqa: F401 (registers the factory where hinshi is not installed)
from hinshi.formats import Sentence, read_tagged
from hinshi.training import train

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
    assert [a for a in spaced if a[1] == "SPACE"] == [("_SP", "SPACE", s) for s in "  \n"]
    assert [a for a in spaced if a[1] != "SPACE"] == analyses(nlp("We saw the dogs."))


def test_each_sentence_is_tagged_alone(nlp, tagger):
    sentences = [["I", "like", "the"], ["Book", "a", "flight"], ["a"], ["run"]]
    words = [word for sentence in sentences for word in sentence]
    starts = [at == 0 for sentence in sentences for at in range(len(sentence))]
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
    doc[8].is_sent_start, doc[10].is_sent_start = True, False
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
    assert whole == [apart[at] for at in (0, 1, 3, 4, 5, 7)]


def test_words_that_share_a_place_in_the_cache_stay_apart(nlp, tagger):
    words = [f"wug{number}s" for number in range(20_000)]
    for some in words, words[::-1]:
        doc = nlp(Doc(nlp.vocab, some, sent_starts=[at % 4 == 0 for at in range(len(some))]))
        for sentence in list(doc.sents)[::50]:
            tokens = tagger.pipeline.tag_words(token.text for token in sentence)
            assert analyses(sentence) == [(t.xpos, t.upos, t.lemma) for t in tokens]


def test_features_are_set_and_can_be_matched(small, data, tmp_path):
    small.model.write(tmp_path / "small.hinshi")
    nlp = pipeline(model=str(tmp_path / "small.hinshi"))
    matcher = Matcher(nlp.vocab)
    matcher.add("past", [[{"MORPH": {"IS_SUPERSET": ["Tense=Past"]}}]])
    matches = 0
    for sentence in read_tagged(data / "dev.conllu"):
        starts = [at == 0 for at in range(len(sentence.forms))]
        doc = nlp(Doc(nlp.vocab, sentence.forms, sent_starts=starts))
        feats = [set(each.split("|")) - {"_"} for each in small.tag(sentence.forms, "feats")]
        assert [set(token.morph) for token in doc] == feats
        past = [at for at, own in enumerate(feats) if "Tense=Past" in own]
        assert [start for _, start, _ in matcher(doc)] == past
        matches += len(past)
    assert matches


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
    (lexicon := tmp_path / "words.tsv").write_text("New York\tX\n")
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
    # Nor may its first call import anything: a child forked meanwhile would wait for ever.
    code = """if True:
        import spacy, sys
        nlp, loaded = spacy.load(sys.argv[1]), set(sys.modules)
        print(nlp("The dogs  barked.")[1].lemma_, *set(sys.modules) - loaded)
    """
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True) == "dog\n"


def test_a_users_own_model_is_saved_with_the_pipeline(tmp_path):
    model = tmp_path / "own.hinshi"
    treebank = [Sentence(["ba", "du"], ["THING", "VERB"], [None, None])] * 60
    train(treebank, model, settings={"epochs": 1}, report=None)
    nlp = pipeline(model=str(model))
    nlp.to_disk(tmp_path / "saved")
    data = nlp.to_bytes()
    model.unlink()
    for loaded in (spacy.load(tmp_path / "saved"), pipeline(model=str(model)).from_bytes(data)):
        assert analyses(loaded("ba du")) == [("THING", "", ""), ("VERB", "VERB", "")]
