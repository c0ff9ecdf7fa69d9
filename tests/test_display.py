import json
import pickle
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hinshi
from hinshi import Token
from hinshi.display import TaggedText
from hinshi.display.terminal import token_table
from hinshi.glossary import FEATURES, STTS, UPOS, XPOS

SENTENCE = [
    Token("Dogs", "NOUN", "NNS", "dog", 0.99, 0, 4, "Number=Plur"),
    Token("東京", "PROPN", "NNP", "東京", 0.5, 5, 7, "_"),
]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements |= {tag, *dict(attributes)}

    def handle_data(self, data):
        self.text += data


def test_a_tagged_text_is_a_list_that_shows_as_html(tagger):
    text = tagger.tag_text("The dogs barked.")
    assert Page(text._repr_html_()).text == "TheDET dogsNOUN barkedVERB .PUNCT"
    assert isinstance(text, list) and repr(text) == repr(list(text))
    assert pickle.loads(pickle.dumps(text)) == list(text) and json.dumps(text)


def test_doubtful_tags_are_marked_and_a_long_text_is_cut():
    assert Page(TaggedText([SENTENCE])._repr_html_()).text == "DogsNOUN 東京PROPN?"
    page = Page(TaggedText([SENTENCE * 600] * 3)._repr_html_())
    assert page.text.count("Dogs") == 1000 and page.text.endswith("and 1,600 more words")


@given(st.lists(st.sampled_from(["<img src=x>", '" onclick="', "&amp;", "'", "</span>", "a"])))
def test_a_users_text_stays_text_in_html(parts):
    word = "".join(parts)
    page = Page(TaggedText([[Token(word, word, word, word, 1.0, 0, 1, word)]])._repr_html_())
    assert page.text == word * 2
    assert page.elements <= {"div", "span", "br", "class", "dir", "style", "title"}


def test_a_tag_is_explained_by_the_tag_set_that_the_text_has():
    def html(*tags):
        return TaggedText([[SENTENCE[0]._replace(xpos=tag) for tag in tags]])._repr_html_()

    assert "NN: noun, singular" in html("DT", "NN") and "NN: common noun" in html("ART", "NN")
    assert "NN:" not in html("VV", "NN")


def test_the_table_is_aligned_and_colour_changes_nothing_else():
    plain = token_table([SENTENCE, SENTENCE[:1]], color=False)
    assert plain == (
        "Dogs            NOUN   NNS    dog             0.99   Number=Plur\n"
        "東京            PROPN  NNP    東京            0.50?\n\n"
        "Dogs            NOUN   NNS    dog             0.99   Number=Plur\n\n"
    )
    coloured = token_table([SENTENCE, SENTENCE[:1]], color=True)
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == plain != coloured


def test_a_long_word_widens_only_its_own_line():
    long = Token("x" * 50, "X", "ADD", "x", 1.0, 0, 50, "Foreign=" + "y" * 50)
    lines = token_table([[*SENTENCE, long]], color=False).splitlines()
    assert lines[:2] == token_table([SENTENCE], color=False).splitlines()[:2]
    assert long.feats in token_table([[long]], color=False)


def test_the_table_escapes_what_a_terminal_would_obey():
    token = Token("a\x1b[2J\u202e\ud800", "X", None, None, 1.0, 0, 1)
    assert token_table([[token]], color=False).split() == [r"a\x1b[2J\u202e\ud800", "X", "1.00"]


@pytest.mark.parametrize(
    ("tag", "meaning"),
    [
        ("VBN", "verb, past participle (taken)"),
        ("VVPP", "verb, past participle (gegangen)"),
        ("PROPN", "proper noun (Mary, London)"),
        ("Case=Acc,Nom|Own=Yes", "case: accusative or nominative; Own=Yes"),
        ("Polarity", "polarity: Pos (affirmative), Neg (negative)"),
    ],
)
def test_explain(tag, meaning):
    assert hinshi.explain(tag) == meaning


@pytest.mark.parametrize("tag", ["NUON", "Tense=Soon", ""])
def test_explain_refuses_what_it_does_not_know(tag):
    with pytest.raises(hinshi.HinshiError, match="no universal tag"):
        hinshi.explain(tag)


def table_under(heading):
    """The rows of the first table under a heading of docs/tags.md."""
    page = (Path(__file__).parent.parent / "docs" / "tags.md").read_text("utf-8")
    table = page.partition(f"# {heading}\n")[2].partition("---|\n")[2]
    return table.partition("\n\n")[0].splitlines()


@pytest.mark.parametrize(("heading", "tags"), [("UPOS", UPOS), ("English", XPOS), ("German", STTS)])
def test_the_docs_list_the_glossarys_tags(heading, tags):
    def as_code(tag):
        return f"``` {tag} ```" if "`" in tag else f"`{tag}`"

    assert table_under(heading) == [f"| {as_code(tag)} | {text} |" for tag, text in tags.items()]


def test_the_docs_list_the_glossarys_features():
    rows = []
    for name, (meaning, values) in FEATURES.items():
        listed = ", ".join(f"`{value}` {text}" for value, text in values.items())
        rows.append(f"| `{name}` | {meaning} | {listed.replace('`Yes` yes', '`Yes`')} |")
    assert table_under("Features") == rows
