import gzip

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from hinshi.errors import InputError
from hinshi.training.data.dictionary_file import read_dictionary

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
        rows = read_dictionary(path, encoding).rows
        return [(row.form, row.lemma, *filter(None, [row.tags.upos])) for row in rows]

    return read


@pytest.mark.parametrize(
    "data",
    [
        table("{f}\t{l}\t{t}"),
        table("{f}\t{t}\t{l}", "word\tpos\tlemma\n"),
        table("{l}\t{f}\t{t}", "LEMMA\tFORM\tUPOS\n"),
        table("{f}\t{l}\t{t}\t_"),
        table("{l}\t{f}\t{u}", end="\n\n"),
        table("{l} {f} {u}"),
        table("{f}  {l}  {t}"),
        table("{f},{l},{t}", end="\r\n,,\r\n"),
        table("{f};{l};{t}", end="\r"),
        table("{f} | {l} | {t}"),
        table('"{f}", "{l}", "{t}"'),
        table("{f}\t{l}\t{t}\t\t"),
        table("{f}\t{l}\t{t}\t12", "form\tlemma\tupos\tcount\n"),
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


@pytest.mark.parametrize("layout", ["{f}\t{l}", "{f},{l}"])
def test_two_columns_are_a_form_and_its_lemma(read, layout):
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
    rows = read("lemma\tpos\tcount\ngoose\tn.\t4\nflee\tverb\t2\n")
    assert rows == [("goose", "goose", "NOUN"), ("flee", "flee", "VERB")]


def test_a_table_may_have_bare_lemmas_among_its_forms(read):
    rows = read("geese\tgoose\nowe\nfled\tflee\n")
    assert rows == [("geese", "goose"), ("owe", "owe"), ("fled", "flee")]


@pytest.mark.parametrize(
    "row",
    [
        "irai\taller\tVERB\tMood=Ind|Number=Sing|Person=1|Tense=Fut|VerbForm=Fin",
        "irai\taller\tVERB\tV;IND;FUT;1;SG",
        "aller\tirai\tV;IND;FUT;1;SG",
    ],
)
def test_features_are_those_of_universal_dependencies_or_of_unimorph(tmp_path, row):
    (tmp_path / "words.tsv").write_text(row)
    [found] = read_dictionary(tmp_path / "words.tsv").rows
    feats = "Mood=Ind|Number=Sing|Person=1|Tense=Fut|VerbForm=Fin"
    assert found[:3] == ("irai", "aller", ("VERB", "", feats))


@pytest.mark.parametrize(
    ("cell", "count"), [("1,200", 1200), ("1.200", 1200), ("1\u00a0200", 1200), ("0,125", 0.125)]
)
def test_a_count_may_have_separators(tmp_path, cell, count):
    (tmp_path / "words.tsv").write_text(f"lemma\tcount\ngoose\t{cell}\n", "utf-8")
    assert read_dictionary(tmp_path / "words.tsv").rows[0].frequency == count


def test_many_irregular_pairs_are_still_forms_and_lemmas(read):
    pairs = [(f"{letter}ent", f"go{letter}") for letter in "abcdefghijklmnopqrstuvwxyz"]
    assert read("".join(f"{form}\t{lemma}\n" for form, lemma in pairs)) == pairs


def test_another_encoding_can_be_named(read):
    data = table("{f}\t{l}\t{t}").encode("cp1252")
    assert read(data, "cp1252") == WORDS
    with pytest.raises(InputError, match=r"words\.txt:4: .*--encoding"):
        read(data)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n# none\n", "words.txt: the dictionary has no words"),
        ("form,lemma\n", "words.txt: the dictionary has no words"),
        ("goose\t2\nflee\t4\n", "words.txt:1: expected a lemma in column 2.*add a header"),
        (table("{f}\t{t}\t{l}"), "words.txt:1: expected a lemma in column 2.*add a header"),
        (table("{f}\t{l}\t{t}\t12"), "words.txt:1: expected features.*add a header"),
        (table("{f} {l}"), "words.txt:1: cannot tell whether the spaces.*add a header"),
        (table("{f}\t{l}\t{t}") + "\t\tNOUN\n", "words.txt:5: expected a word"),
        ('{"geese": "goose", "fled": "flee"}', "words.txt:1: .*JSON"),
        ("```\ngoose\nflee\n```\n", "words.txt:1: this is Markdown"),
        (table("{f}\t{l}\t{t}", "```tsv\n") + "```\n", "words.txt:1: this is Markdown"),
        (table("{l},{f}", "```csv\nlemma,form\n") + "```\n", "words.txt:7: this is Markdown"),
    ],
)
def test_errors_are_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@given(st.text('ab AV1\t\n,;"|#=/'))
@example(";=")
def test_any_text_is_read_or_refused(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_text(text)
    try:
        rows = read_dictionary(path).rows
    except InputError:
        return
    assert all(row.form and row.lemma for row in rows)
