import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hinshi.errors import InputError
from hinshi.training.lemmas import check_dictionary
from hinshi.training.lemmas.dictionary import read_dictionary, upos_of

WORDS = [("geese", "goose", "NOUN"), ("flees", "flee", "VERB"), ("fled", "flee", "VERB")]
WORDS += [("cafés", "café", "NOUN")]
UNIMORPH = {"NOUN": "N;PL", "VERB": "V;PST"}


def table(layout, first="", end="\n"):
    rows = (layout.format(f=f, l=lemma, t=tag, u=UNIMORPH[tag]) for f, lemma, tag in WORDS)
    return first + "".join(row + end for row in rows)


@pytest.fixture
def read(tmp_path):
    def read(data, encoding=None):
        path = tmp_path / "words.txt"
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        rows = read_dictionary(path, encoding)
        return [(row.form, row.lemma, *filter(None, map(upos_of, row.tags))) for row in rows]

    return read


@pytest.mark.parametrize(
    "data",
    [
        table("{f}\t{l}\t{t}"),
        table("{f}\t{t}\t{l}"),
        table("{l}\t{f}\t{t}"),
        table("{l}\t{f}\t{u}", end="\n\n"),
        table("{l} {f} {u}"),
        table("{f}  {l}  {t}"),
        table("{f},{l},{t}", end="\r\n,,\r\n"),
        table("{f};{l};{t}", end="\r"),
        table("{f} | {l} | {t}"),
        table('"{f}", "{l}", "{t}"'),
        table("{f}\t{l}\t{t}\t\t"),
        table("{f}\t{l}\t{t}\t12"),
        table("{f}\t{l}\t{t}", "# made in 2020\n"),
        table("{f}\t{l}\t{t}", "Irregular words\n\n"),
        table("{f},{l},{t}", "Irregular words,,\n"),
        table("{t},a gloss,{l},{f}", "My words\nPOS,Meaning,Lemma,Word form\n"),
        table("{f}\t{l}\t{t}", "form\tlemma\tupos\n").encode("utf-8-sig"),
        table("{f}\t{l}\t{t}", end="\r\n").encode("utf-16"),
        gzip.compress(table("{f}\t{l}\t{t}").encode(), mtime=0),
    ],
    ids=lambda data: repr(data[:24]),
)
def test_a_table_is_read_however_it_was_saved(read, data):
    assert read(data) == WORDS


@pytest.mark.parametrize("layout", ["{f}\t{l}", "{l}\t{f}", "{f} {l}", "{f},{l}"])
def test_the_lemma_is_found_in_either_of_two_columns(read, layout):
    assert read(table(layout)) == [word[:2] for word in WORDS]


@pytest.mark.parametrize(
    "text",
    [
        "goose\nice cream\nflee\n",
        "lemma\ngoose\nice cream\nflee\n",
        "3\ngoose/M\nice cream\nflee/SG",
    ],
)
def test_a_list_has_only_lemmas(read, text):
    assert read(text) == [(word, word) for word in ("goose", "ice cream", "flee")]


def test_a_list_may_have_tags_and_counts(read):
    assert read("goose\tn.\t4\nflee\tverb\t2\n") == [
        *(("goose", "goose", "NOUN"), ("flee", "flee", "VERB"))
    ]


def test_a_table_may_have_bare_lemmas_among_its_forms(read):
    assert read("geese\tgoose\nowe\nfled\tflee\n") == [
        *(("geese", "goose"), ("owe", "owe"), ("fled", "flee"))
    ]


def test_another_encoding_can_be_named(read):
    data = table("{f}\t{l}\t{t}").encode("cp1252")
    assert read(data, "cp1252") == WORDS
    with pytest.raises(InputError, match=r"words\.txt:4: .*--encoding"):
        read(data)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("\n# none\n", "words.txt: the dictionary has no words"),
        ("form,lemma\n", "words.txt: the dictionary has no words"),
        ("1\t2\n3\t4\n", "words.txt:1: found no column of lemmas"),
        (table("{f}\t{l}\t{t}") + "\t\tNOUN\n", "words.txt:5: expected a lemma in column 2"),
        ('{"geese": "goose", "fled": "flee"}', "words.txt:1: .*JSON"),
    ],
)
def test_faults_are_named(read, text, fault):
    with pytest.raises(InputError, match=fault):
        read(text)


@given(st.text('ab AV1\t\n,;"|#=/'))
def test_any_text_is_read_or_refused(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_text(text)
    try:
        check_dictionary(path)
    except InputError:
        return
    assert all(row.form and row.lemma for row in read_dictionary(path))
