"""`hinshi.nltk` behaves like NLTK."""

import inspect
import pickle
import subprocess
import sys
from operator import attrgetter

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hinshi
from hinshi.nltk import (
    HinshiTagger,
    WordNetLemmatizer,
    pos_tag,
    pos_tag_sents,
    sent_tokenize,
    use,
    word_tokenize,
)

PENN = (
    "# $ '' ( ) , . : CC CD DT EX FW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR "
    "RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB ``"
)
UNIVERSAL = ". ADJ ADP ADV CONJ DET NOUN NUM PRON PRT VERB X"


def tokenize(text):
    """Run NLTK's `word_tokenize` without its sentence splitter, which needs a download."""
    return nltk.word_tokenize(text, preserve_line=True)


@pytest.mark.parametrize(
    "name",
    ["pos_tag", "pos_tag_sents", "word_tokenize", "sent_tokenize", "WordNetLemmatizer.lemmatize"],
)
def test_signatures_are_nltks(name):
    def parameters(module):
        signature = inspect.signature(attrgetter(name)(module))
        return [(item.name, item.default, item.kind) for item in signature.parameters.values()]

    assert parameters(hinshi.nltk) == parameters(nltk)


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("She went to Paris to work.", "PRP VBD TO NNP TO VB ."),
        ('He said, "It is good."', "PRP VBD , `` PRP VBZ JJ . ''"),
        ("Dogs (and cats) are here; birds are not.", "NNS ( CC NNS ) VBP RB : NNS VBP RB ."),
        ("Prices rose 5% -- to $20.", "NNS VBD CD NN : TO $ CD ."),
        ("It is a well-known, long-term plan.", "PRP VBZ DT JJ , JJ NN ."),
        ("Her mother-in-law re-opened the shop.", "PRP$ NN VBD DT NN ."),
        ("We met Jean-Paul twenty-five times.", "PRP VBD NNP CD NNS ."),
    ],
)
def test_word_tokenize_output_gets_nltks_tags(text, tags):
    tokens = tokenize(text)
    assert pos_tag(tokens) == list(zip(tokens, tags.split(), strict=True))


def test_the_universal_tag_set_is_nltks_twelve():
    tagged = pos_tag(tokenize("John's dog went to the old shop and ate."), tagset="universal")
    assert " ".join(tag for _, tag in tagged) == "NOUN PRT NOUN VERB PRT DET ADJ NOUN CONJ VERB ."


def test_other_tag_sets_behave_as_in_nltk():
    assert pos_tag(["dog"], "brown") == [("dog", nltk.map_tag("en-ptb", "brown", "NN"))]


odd_tokens = st.sampled_from(["-", "a-", "-LRB-", "x--y", "re-do", "``", ":)", "a@b.org", "", "<"])


@given(st.lists(odd_tokens | st.text("ab-1.' ") | st.text()))
def test_every_token_comes_back_with_one_of_nltks_tags(tokens):
    for tagset, allowed in ((None, PENN), ("universal", UNIVERSAL)):
        tagged = pos_tag(iter(tokens), tagset)
        assert [token for token, _ in tagged] == tokens
        assert {tag for _, tag in tagged} <= set(allowed.split())
        assert pos_tag_sents(iter([tuple(tokens), []]), tagset) == [tagged, []]


def test_errors_are_nltks():
    with pytest.raises(TypeError, match="expected a list of strings, got a string"):
        pos_tag("Dogs bark")
    with pytest.raises(TypeError, match="expected a list of strings, got a string"):
        pos_tag_sents(["Dogs", "bark"])
    with pytest.raises(TypeError, match="str"):
        pos_tag(["well-known", 3])
    with pytest.raises(NotImplementedError, match="'tlh'"):
        pos_tag(["targh"], lang="tlh")


def test_a_chunk_grammar_keeps_working():
    tagged = pos_tag(tokenize("The long-haired dog ran to a small house."))
    tree = nltk.RegexpParser("NP: {<DT><JJ>*<NN>}\nPP: {<TO><NP>}").parse(tagged)
    chunks = [(node.label(), len(node.leaves())) for node in tree if isinstance(node, nltk.Tree)]
    assert chunks == [("NP", 3), ("PP", 4)]


def test_the_class_is_a_tagger_i():
    tagger = pickle.loads(pickle.dumps(HinshiTagger()))
    assert isinstance(tagger, nltk.tag.api.TaggerI)
    gold = [[("Go", "VB"), ("to", "TO"), ("the", "DT"), ("shop", "WRONG")]]
    assert tagger.accuracy(gold) == 0.75
    assert tagger.confusion(gold)["WRONG", "NN"] == 1


@pytest.mark.parametrize(
    ("tagset", "tag"), [(None, "TO"), ("universal", "PRT"), ("xpos", "IN"), ("upos", "ADP")]
)
def test_the_class_gives_any_tag_set(tagger, tagset, tag):
    assert HinshiTagger(tagger, tagset).tag(["Go", "to", "the", "shop"])[1] == ("to", tag)


def test_the_class_rejects_an_unknown_tag_set(tagger):
    with pytest.raises(hinshi.HinshiError, match="universal"):
        HinshiTagger(tagger, "brown")


def test_sentences_are_slices_and_their_words_are_tokenized_as_in_nltk():
    sentences = ['Dr. Lee said, "I can\'t pay $3.50."', "Her well-known dog (a pug) cannot  swim."]
    text = f" {sentences[0]}\n\n{sentences[1]}\n"
    assert sent_tokenize(text) == sentences
    assert word_tokenize(text) == tokenize(sentences[0]) + tokenize(sentences[1])
    assert word_tokenize(text, preserve_line=True) == tokenize(text.replace("\n", " "))
    assert sent_tokenize(" ") == []
    assert word_tokenize("") == []
    assert word_tokenize("", preserve_line=True) == []
    with pytest.raises(hinshi.ModelError, match="no model has this name"):
        word_tokenize("Koirat", "turkish")


WORDS = "can't I'm DON'T dogs' cannot gonna U.S. 3,000 9:30 a/b x-ray o'clock a@b.org 5% -- ... &"
FRAMES = ["{}", "({})", '"{}"', "“{}”", "{},", "{}:", "{}?!", '"{},"', "[{}];", "${}", "#{}"]


@given(
    st.lists(st.builds(str.format, st.sampled_from(FRAMES), st.sampled_from(WORDS.split()))),
    st.sampled_from(["", " end.", ' end."', " (end.)", "..."]),
)
def test_words_are_nltks(chunks, end):
    text = " ".join(chunks) + end
    assert word_tokenize(text, preserve_line=True) == tokenize(text)


@given(st.text("ab'’.,-( \n") | st.text())
def test_no_character_is_lost(text):
    def letters(text):
        return "".join(c for c in text if not c.isspace() and c not in "\"'`")

    if sent_tokenize(text):
        assert letters("".join(word_tokenize(text))) == letters(text)


def test_a_curly_apostrophe_is_an_apostrophe():
    tokens = word_tokenize("It’s ‘odd’, isn’t it")
    assert tokens == ["It", "’s", "‘", "odd", "’", ",", "is", "n’t", "it"]


@pytest.mark.parametrize(
    ("word", "pos", "lemma"),
    [
        ("churches", "n", "church"),
        ("running", "n", "running"),
        ("running", "v", "run"),
        ("are", "v", "be"),
        ("taken", "v", "take"),
        ("better", "a", "good"),
        ("better", "r", "well"),
        ("was", "n", "was"),
        ("Dogs", "n", "Dogs"),
        ("", "s", ""),
    ],
)
def test_a_lemma_depends_on_the_word_class(word, pos, lemma):
    assert WordNetLemmatizer().lemmatize(word, pos) == lemma


def test_an_unknown_word_class_is_a_key_error_as_in_nltk():
    with pytest.raises(KeyError, match="n, v, a, s, r"):
        WordNetLemmatizer().lemmatize("dogs", "NN")


def test_a_users_words_reach_every_function():
    own = {"IL-6": "NNP", "New York": "NNP", "asst.": "NN", "%": "CC"}
    use(hinshi.load(lexicon=own, lemmas={"APIs": "interface"}, effort="fast"))
    try:
        tagged = pos_tag(word_tokenize('In "New York", 5% of IL-6 went to the asst.'))
        assert own.items() <= set(tagged)
        assert [word for word, _ in tagged[1:4]] == ["``", "New York", "''"]
        assert WordNetLemmatizer().lemmatize("APIs") == "interface"
        assert HinshiTagger().tag(["%"]) == [("%", "CC")]
    finally:
        use(None)
    assert pos_tag(["%"]) == [("%", "NN")]


@pytest.mark.extra("test")
def test_textblob_takes_the_tagger():
    import textblob

    sentence = textblob.Sentence("We don't like cats.", pos_tagger=HinshiTagger())
    assert " ".join(tag for _, tag in sentence.tags) == "PRP VBP RB VB NNS"
    blob = textblob.TextBlob("I sing. We go.", pos_tagger=HinshiTagger(tagset="upos"))
    tagged = blob.pos_tagger.tag(blob)
    assert " ".join(tag for _, tag in tagged) == "PRON VERB PUNCT PRON VERB PUNCT"


def test_the_functions_work_without_nltk():
    code = (
        "import sys; sys.modules['nltk'] = None\n"
        "from hinshi.nltk import *; print(pos_tag(word_tokenize('the'), 'universal'))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[('the', 'DET')]\n"
