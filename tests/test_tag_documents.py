"""`hinshi tag` with HTML, Markdown and XML, and with documents that it does not read."""

import sys
from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hinshi.io import files

pytest_plugins = ["tag_fixtures"]

PAGE = """<!doctype html><title>Tab</title><style>p {}</style>
<H1>Old mills</H1><script>if (a < b) run("<p>no</p>")</script>
<p>They <a href="http://a.org/">gr<b>in</b>d</a>
   corn &amp; r&#121;e<!-- no --><p hidden>no<p>Caf&eacute;s
<pre>x = 1</pre><ul><li>one<li>two</ul><table><tr><td>left<td>right</table>"""
NOTES = """---
title: no
---
# Old mills
They [gr**in**d](http://a.org/ "no")[^1]
corn &amp; `rye` ![no](a.png)

```python
no = 1
```
- one
- two

| left | right |
|---|---|

[^1]: Cafés
"""
TEI = """<?xml version="1.0"?>
<!DOCTYPE TEI SYSTEM "absent.dtd" [<!ENTITY grain "rye">]>
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>no</title></teiHeader>
<text><head>Old mills</head>
<p xml:id="p1"><persName><forename>Ann</forename> <surname>Lee</surname></persName> likes
   <choice><sic>teh</sic> <corr>the</corr></choice><note>A guess</note> gr<lb break="no"/>
   ey <pb n="2"/><fw>no</fw><hi>c</hi>orn &amp; &grain; in caf&eacute;s</p></text></TEI>"""


@pytest.mark.parametrize("chunk_bytes", [7, 1 << 16])
def test_documents_give_their_running_text(words, monkeypatch, chunk_bytes):
    monkeypatch.setattr(files, "CHUNK_BYTES", chunk_bytes)
    blocks = ["Old mills", "They grind corn & rye", "one", "two", "left", "right"]
    assert words("a.html", PAGE) == words("page", PAGE) == [*blocks[:2], "Cafés", *blocks[2:]]
    assert words("a.md", NOTES) == [*blocks, "Cafés"]
    sentence = "Ann Lee likes the grey corn & rye in cafés"
    assert words("a.xml", TEI) == words("a.txt", TEI) == ["Old mills", sentence, "A guess"]


@pytest.mark.parametrize("name", ["a.html", "a.md", "a.xml"])
def test_a_soft_hyphen_is_no_part_of_a_word(words, name):
    assert words(name, "<p>We recom&shy;mended a govern&shy;\nment</p>") == [
        "We recommended a government"
    ]


def test_no_text_is_lost_in_silence(words, tag, save):
    assert words("a.md", "Use <script> tags\n\nMore")[-1] == "More"
    assert "holds no running text" in tag(save("a.xml", '<row body="Hi"/>'))[2]


def test_unknown_elements_are_blocks_unless_they_stand_in_text(words):
    xml = "<post><topic>Mills</topic><all><x>Old</x> mills <y>grind</y></all></post><i>Hi</i>"
    assert words("a.xml", xml) == ["Mills", "Old mills grind", "Hi"]
    assert words("a.xml", "<s><w>Cats</w><w>nap</w><pc>.</pc></s>") == ["Cats nap ."]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.xml", '<?xml version="1.0" encoding="ISO-8859-1"?><p>“Café”</p>'),
        ("a.html", '<meta content="text/html; charset=windows-1252"><p>“Café”'),
    ],
)
def test_a_declared_encoding_is_used(words, name, text):
    assert words(name, text.encode("cp1252")) == words(name, text.encode("utf-16")) == ["“ Café ”"]


@pytest.fixture
def outline(tag, save):
    def outline(xml):
        status, out, err = tag(save("a.xml", xml), "--to", "vertical")
        assert status == 0, err
        return [line.partition("\t")[0] for line in out.splitlines()]

    return outline


def test_vertical_keeps_the_elements(outline):
    xml = (
        '<p N="1">The <hi>old</hi> mill <q>closed. It<pb/> fell</q> down.</p><s id="a">No. Go.</s>'
    )
    assert " ".join(outline(xml)) == (
        '<p n="1"> <s> The <hi> old </hi> mill <q> closed . </q> </s> '
        '<s> <q> It <pb/> fell </q> down . </s> </p> <s id="a"> No . Go . </s>'
    )


leaves = st.sampled_from(["Cats nap", ". ", " ", "We do", "n't ", "é &lt; ", "<pb/>", "<x> </x>"])
trees = st.recursive(
    leaves,
    lambda inner: st.builds(
        lambda name, parts: f"<{name}>{''.join(parts)}</{name}>",
        st.sampled_from(["p", "hi", "x", "s", "note"]),
        st.lists(inner, max_size=5),
    ),
)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(trees, min_size=2, max_size=5).map("".join))
def test_vertical_is_well_formed_and_has_the_same_words(outline, words, xml):
    root = ElementTree.fromstring(f"<all>{' '.join(outline(f'<doc>{xml}</doc>'))}</all>")
    assert "".join(root.itertext()).split() == " ".join(words("a.xml", f"<doc>{xml}</doc>")).split()


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", "<p>\nA & B</p>", "a.xml:2: cannot be read as XML"),
        ("a.xml", "<p>&mine;</p>", "the entity &mine; is not defined"),
        ("a.xml", '<!DOCTYPE p [<!ENTITY x SYSTEM "b.txt">]><p>&x;</p>', "'b.txt', which is not"),
        ("a.xml", f'<!DOCTYPE p [<!ENTITY e0 "{"ha" * 50}">{LAUGHS}]><p>&e9;</p>', "the limit"),
        ("a.xml", "<a>" * 10**6, "nested deeper than the limit"),
        ("a.html", "<div>" * 10**6, "nested deeper than the limit"),
        ("a.md", ">" * 10**5, "nested deeper than the limit"),
        ("a.pdf", "", "this is PDF; convert it to text first"),
        ("a.txt", b"%PDF-1.7\n%\xe2\xe3", "this is PDF"),
        ("a.docx", b"PK\x03\x04", "this is a Word document; convert it to text"),
        ("a", b"PK\x03\x04", "this is a zip archive; unpack it"),
        ("a", b"\x89PNG\r\n\x1a\n", "this is an image"),
        ("a.txt", r"{\rtf1 Hi}", "this is RTF"),
        ("a.txt", "1\r\n00:00:01,000 --> 00:00:02,000\r\nHi", "this is a subtitle file"),
        ("a.txt", "\nКошки спят".encode("utf-16-le"), "pass --encoding utf-16"),
    ],
    ids=range(15),
)
def test_what_cannot_be_read_is_named(refusal, name, content, message):
    assert message in refusal(name, content)


def test_from_text_overrides_a_refusal(words):
    assert words("a.srt", "Hi", "--from", "text") == ["Hi"]


@pytest.mark.parametrize(
    "text",
    [
        "<Bob> hi there\n<Ann> hi\n",
        '{"a": 1} is an object.\n',
        "Hello,text\nand more\n",
        "[1] See below.\n",
        "Well, text is hard\nYes, it is\nNo, it is not\n",
        "Ann\tHello there\nBob\tHi you\nAnn\tBye now\n",
        "Use TCP/IP and/or I/O\n",
    ],
)
def test_prose_is_not_taken_for_another_format(words, text):
    assert words("a.txt", text) == words("a.txt", text, "--from", "text")


@pytest.mark.parametrize(
    ("name", "package"), [("a.html", "lxml"), ("a.md", "cmarkgfm"), ("a.xlsx", "python_calamine")]
)
def test_a_missing_library_names_its_extra(refusal, monkeypatch, name, package):
    monkeypatch.delitem(sys.modules, "hinshi.streaming.markup.html", raising=False)
    monkeypatch.setitem(sys.modules, package, None)
    content = b"PK\x03\x04" if name == "a.xlsx" else "Hi"
    assert "pip install 'hinshi[documents]'" in refusal(name, content)


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [("Shift_JIS", "cp932", "髙橋"), ("Windows-31J", "cp932", "髙橋"), ("gb2312", "gbk", "朱镕基")],
)
def test_a_declared_encoding_is_read_as_a_browser_reads_it(words, label, codec, text):
    assert words("a.html", f'<meta charset="{label}"><p>{text}</p>'.encode(codec)) == [text]


def test_a_line_break_in_japanese_is_no_space(words):
    assert words("a.html", "<p>公\n  園 a\nb</p>") == ["公園 a b"]
