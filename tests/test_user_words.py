"""A user's own words and lemmas."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hinshi
from hinshi.cli import main

ENTRIES = [
    "IL-6",
    "New York",
    "New York Times",
    "asst.",
    "O'Brien",
    "cannot",
    "can",
    "mg/dL",
    ".NET",
    "Windows 3",
    "café au lait",
    "rock ’n’ roll",
    "s first",
]


@pytest.fixture(scope="module")
def own(tagger):
    return hinshi.Tagger(tagger.model, dict.fromkeys(ENTRIES, "X"))


def show_tokens(tagger, text):
    """Return the text with | between words, ‖ between sentences, and * after a lexicon entry."""

    def show(token):
        is_entry = token.upos == "X" and token.form in tagger.lexicon
        return f"{token.form}*" if is_entry else token.form

    return " ‖ ".join("|".join(map(show, sentence)) for sentence in tagger.tag_text(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The New York Times left New York.", "The|New York Times*|left|New York*|."),
        ("in New\r\n  York or New\tYork", "in|New York*|or|New York*"),
        ("New\n\nYork", "New ‖ York"),
        ("a New Yorker", "a|New|Yorker"),
        ("(IL-6/IL‑6-dependent)", "(|IL-6*|/|IL‑6*|-|dependent|)"),
        ("IL-\n6", "IL-6*"),
        ("O’Brien’s and O'Brien", "O’Brien*|’s|and|O'Brien*"),
        ("rock 'n' roll", "rock 'n' roll*"),
        ("cafe\u0301 au lait", "cafe\u0301 au lait*"),
        ("Ask the asst. manager.", "Ask|the|asst.*|manager|."),
        ("He is an asst. She is not.", "He|is|an|asst.* ‖ She|is|not|."),
        ("we cannot, or can't", "we|cannot*|,|or|ca|n't"),
        ("5mg/dL in .NET", "5|mg/dL*|in|.NET*"),
        ("Windows 3.1 or Windows 3.", "Windows|3.1|or|Windows 3*|."),
        ("Ann's first", "Ann|'s|first"),
    ],
    ids=ascii,
)
def test_an_entry_is_one_token(own, text, expected):
    assert show_tokens(own, text) == expected


def test_an_entry_never_splits_a_word(own, tagger):
    text = "IL-60 and IL-6R at https://a.org/IL-6 cannoteer"
    assert own.tag_text(text) == tagger.tag_text(text)


WORD = st.text("abXY19é", min_size=1, max_size=4)
ENTRY = st.builds(
    "".join, st.tuples(WORD, st.sampled_from(" -'./&+"), WORD, st.sampled_from(["", "."]))
)


@given(ENTRY, st.sampled_from(["{}", "We saw {} there.", "({})", "“{}”, he said", "Is it {}?"]))
def test_any_entry_is_found_wherever_it_stands(small, entry, frame):
    text = frame.format(entry)
    own = hinshi.Tagger(small.model, {entry: "NOUN"})
    tokens = [token for sentence in own.tag_text(text) for token in sentence]
    found = [(token.start, token.upos) for token in tokens if token.form == entry]
    assert found == [(frame.index("{"), "NOUN")]


def lemmas_of(tagger, text):
    return " ".join(token.lemma for sentence in tagger.tag_text(text) for token in sentence)


def test_lemmas_may_depend_on_the_tag_and_apply_to_capitalized_words(tagger):
    lemmas = {"earnings": "pay", "saw": {"VERB": "view"}, "us": "we", "IL-6": "interleukin"}
    own = hinshi.Tagger(tagger.model, lemmas=lemmas)
    for copy in own, pickle.loads(pickle.dumps(own)):
        assert lemmas_of(copy, "Earnings fell in the US.") == "pay fall in the US ."
        assert lemmas_of(copy, "I saw a saw and IL-6") == "I view a saw and interleukin"


@pytest.mark.parametrize(
    "content",
    [
        "bark\tNOUN\tbaa\nbark\tVERB\twoof\nNew York\t_\tNY\n",
        "\ufeff# mine\r\nbark\tnoun\tbaa\r\n\r\nbark \tverb\twoof \r\nNew York\t\tNY",
        "Word\tLemma\tUPOS\tcount\nbark\tbaa\tNOUN\t3\nbark\twoof\tVERB\t1\nNew York\tNY\n",
    ],
)
def test_a_file_has_a_lemma_column(tagger, tmp_path, content):
    path = tmp_path / "lexicon.tsv"
    path.write_bytes(content.encode())
    own = hinshi.Tagger(tagger.model, path)
    assert own.lexicon.mappings() == (
        {"bark": ("NOUN", "VERB")},
        {"bark": {"NOUN": "baa", "VERB": "woof"}, "New York": {"": "NY"}},
    )


@pytest.mark.parametrize(
    "content",
    [
        "form\tupos\txpos\tlemma\nbark\tVERB\tVBP\nnouns\tNOUN\t\tnoun\n",
        "bark\tVERB VBP\nnouns\tNOUN\tnoun\n",
        "My own words\nbark VERB VBP\nnouns NOUN noun\n",
        'Terms\n\nbark,"VERB,VBP"\n,,\nnouns, NOUN, noun\n',
        "Terms;;\nLEMMA;Word;POS\n;bark;verb vbp\nnoun;nouns;noun\n",
    ],
)
def test_a_word_may_have_several_tags(tagger, tmp_path, content):
    path = tmp_path / "lexicon.tsv"
    path.write_text(content)
    assert hinshi.Tagger(tagger.model, path).lexicon.mappings() == (
        {"bark": ("VBP", "VERB"), "nouns": ("NOUN",)},
        {"nouns": {"NOUN": "noun"}},
    )


def test_a_lemma_that_is_spelt_like_a_tag_stays_a_lemma(tagger, tmp_path):
    path = tmp_path / "lexicon.tsv"
    path.write_text("unto\tADP\tto\n#\tSYM\n")
    assert hinshi.Tagger(tagger.model, path).lexicon.mappings() == (
        {"unto": ("ADP",), "#": ("SYM",)},
        {"unto": {"ADP": "to"}},
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cat\tNOUN\t12", "a number"),
        ("cat", "its tags"),
        ("a\tb\tc", "no tag"),
        ("onto\tADP\tIN", "found the tag 'IN'.*add a header"),
        ("a\tDET\ta\t3", "add a header"),
    ],
)
def test_a_bad_line_is_named(tagger, tmp_path, line, message):
    path = tmp_path / "lexicon.tsv"
    path.write_text(f"dog\tNOUN\n{line}\n")
    with pytest.raises(hinshi.InputError, match=f"lexicon.tsv:2: .*{message}"):
        hinshi.Tagger(tagger.model, path)


@pytest.mark.parametrize("lemma", ["", " ", "a\tb", "a\nb"])
def test_a_lemma_that_no_format_could_hold_is_rejected(tagger, lemma):
    with pytest.raises(hinshi.HinshiError, match="lemma of 'dogs'"):
        hinshi.Tagger(tagger.model, lemmas={"dogs": lemma})


def test_a_lexicon_is_utf8_whatever_the_encoding_of_the_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.txt").write_text("O’Brien’s café", "cp1252")
    (tmp_path / "own.tsv").write_text("café\tX\nO'Brien\tSYM\n", "utf-8")
    options = ["--encoding", "cp1252", "--lexicon", "own.tsv", "--to", "inline", "-o", "out.txt"]
    assert main(["tag", "in.txt", *options]) == 0
    assert (tmp_path / "out.txt").read_text("utf-8").split()[::2] == ["O’Brien/SYM", "café/X"]


def test_a_model_file_named_en_hides_only_that_name(tagger, small, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    small.model.write("en")
    assert hinshi.load("english").model.checksum == tagger.model.checksum
    assert hinshi.load("en").model.to_bytes() == small.model.to_bytes()
