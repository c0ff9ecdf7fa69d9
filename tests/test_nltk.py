import inspect
import pickle
import subprocess
import sys

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hinshi
from hinshi.nltk import HinshiTagger, pos_tag, pos_tag_sents

PENN = (
    "# $ '' ( ) , . : CC CD DT EX FW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR "
    "RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB ``"
)
UNIVERSAL = ". ADJ ADP ADV CONJ DET NOUN NUM PRON PRT VERB X"


def tokenize(text):
    """`word_tokenize` without its sentence splitter, which is a download."""
    return nltk.word_tokenize(text, preserve_line=True)


@pytest.mark.parametrize("function", [pos_tag, pos_tag_sents])
def test_signatures_are_nltks(function):
    ours, theirs = (
        [(p.name, p.default, p.kind) for p in inspect.signature(f).parameters.values()]
        for f in (function, getattr(nltk, function.__name__))
    )
    assert ours == theirs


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


def test_other_tag_sets_go_as_in_nltk():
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
    with pytest.raises(NotImplementedError, match="'eng'"):
        pos_tag(["Hunde"], lang="deu")


def test_a_chunk_grammar_keeps_working():
    tagged = pos_tag(tokenize("The long-haired dog ran to a small house."))
    tree = nltk.RegexpParser("NP: {<DT><JJ>*<NN>}\nPP: {<TO><NP>}").parse(tagged)
    chunks = [(c.label(), len(c.leaves())) for c in tree if isinstance(c, nltk.Tree)]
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


def test_the_class_refuses_an_unknown_tag_set(tagger):
    with pytest.raises(hinshi.HinshiError, match="universal"):
        HinshiTagger(tagger, "brown")


def test_the_functions_work_without_nltk():
    code = (
        "import sys; sys.modules['nltk'] = None\n"
        "from hinshi.nltk import pos_tag; print(pos_tag(['the'], 'universal'))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[('the', 'DET')]\n"
