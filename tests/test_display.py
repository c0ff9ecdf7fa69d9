"""Tagged text in a notebook and on a terminal."""

import json
import pickle
import re
from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from hinshi import Token
from hinshi.display import TaggedText
from hinshi.display.terminal import token_table

SENTENCE = [
    Token("Dogs", "NOUN", "NNS", "dog", 0.99, 0, 4, "Number=Plur"),
    Token("東京", "PROPN", "NNP", "東京", 0.5, 5, 7, "_"),
]


class Page(HTMLParser):
    """Collects the text of some HTML, and the names of its elements and attributes."""

    def __init__(self, html):
        super().__init__()
        self.elements = set()
        self.text = ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements |= {tag, *dict(attributes)}

    def handle_data(self, data):
        self.text += data


def test_a_tagged_text_is_a_list_that_shows_as_html(tagger):
    text = tagger.tag_text("The dogs barked.")
    assert Page(text._repr_html_()).text == "TheDET dogsNOUN barkedVERB .PUNCT"
    assert isinstance(text, list)
    assert repr(text) == repr(list(text))
    assert pickle.loads(pickle.dumps(text)) == list(text)
    assert json.dumps(text) == json.dumps(list(text))


def test_doubtful_tags_are_marked_and_a_long_text_is_truncated():
    assert Page(TaggedText([SENTENCE])._repr_html_()).text == "DogsNOUN 東京PROPN?"
    page = Page(TaggedText([SENTENCE * 600] * 3)._repr_html_())
    assert page.text.count("Dogs") == 1000
    assert page.text.endswith("and 1,600 more words")


@given(st.lists(st.sampled_from(["<img src=x>", '" onclick="', "&amp;", "'", "</span>", "a"])))
def test_a_users_text_stays_text_in_html(parts):
    word = "".join(parts)
    page = Page(TaggedText([[Token(word, word, word, word, 1.0, 0, 1, word)]])._repr_html_())
    assert page.text == word * 2
    assert page.elements <= {"div", "span", "br", "class", "dir", "style", "title"}


def test_a_tag_is_explained_by_the_tag_set_that_the_text_has():
    def html(*tags):
        return TaggedText([[SENTENCE[0]._replace(xpos=tag) for tag in tags]])._repr_html_()

    assert "NN: noun, singular" in html("DT", "NN")
    assert "NN: common noun" in html("ART", "NN")
    assert "NN:" not in html("VV", "NN")


def test_the_table_is_aligned_and_color_changes_nothing_else():
    plain = token_table([SENTENCE, SENTENCE[:1]], color=False)
    assert plain == (
        "Dogs            NOUN   NNS    dog             0.99   Number=Plur\n"
        "東京            PROPN  NNP    東京            0.50?\n\n"
        "Dogs            NOUN   NNS    dog             0.99   Number=Plur\n\n"
    )
    colored = token_table([SENTENCE, SENTENCE[:1]], color=True)
    assert colored != plain
    assert re.sub(r"\x1b\[[\d;]*m", "", colored) == plain


def test_a_long_word_widens_only_its_own_line():
    long = Token("x" * 50, "X", "ADD", "x", 1.0, 0, 50, "Foreign=" + "y" * 50)
    lines = token_table([[*SENTENCE, long]], color=False).splitlines()
    assert lines[:2] == token_table([SENTENCE], color=False).splitlines()[:2]
    assert long.feats in token_table([[long]], color=False)


def test_the_table_escapes_what_a_terminal_would_obey():
    token = Token("a\x1b[2J\u202e\ud800", "X", None, None, 1.0, 0, 1)
    assert token_table([[token]], color=False).split() == [r"a\x1b[2J\u202e\ud800", "X", "1.00"]
