"""`hinshi tag` with HTML, Markdown and XML, and with documents that it does not read."""

import io
import sys
import zipfile
from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hinshi.io import byte_stream
from hinshi.streaming.readers import html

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
    monkeypatch.setattr(byte_stream, "CHUNK_BYTES", chunk_bytes)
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


def test_no_text_is_lost_silently(words, tag, save):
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
        ("a.html", '<meta http-equiv=content-type content="text/html; charset=cp1252"><p>“Café”'),
        (
            "a.html",
            '<!-- <meta charset="koi8-r"> --><meta charset="us-ascii"><p>“Café”',
        ),
    ],
)
def test_a_declared_encoding_is_used(words, name, text):
    assert words(name, text.encode("cp1252")) == words(name, text.encode("utf-16")) == ["“ Café ”"]


@pytest.fixture
def outline(tag, save):
    def outline(xml):
        """Return the words and XML tags of the vertical output."""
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


# Each entity is ten times as long as the one before it.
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
        ("a.docx", b"PK\x03\x04", "cannot be read as a Word document"),
        ("a.txt", "\ufeffCats nap".encode("utf-32-le"), "this is UTF-32 text; save it as UTF-8"),
        ("a.csv", "\ufefftext\nHi".encode("utf-32-be"), "this is UTF-32 text; save it as UTF-8"),
        ("a", b"PK\x03\x04", "this is a zip archive; unpack it"),
        ("a", b"\x89PNG\r\n\x1a\n", "this is an image"),
        ("a.txt", r"{\rtf1 Hi}", "this is RTF"),
        ("a.txt", "1\r\n00:00:01,000 --> 00:00:02,000\r\nHi", "this is a subtitle file"),
        ("a.txt", "\nКошки спят".encode("utf-16-le"), "pass --encoding utf-16"),
    ],
    ids=range(17),
)
def test_what_cannot_be_read_is_named(error_for, name, content, message):
    assert message in error_for(name, content)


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
    ("name", "package"),
    [
        ("a.html", "lxml"),
        ("a.md", "cmarkgfm"),
        ("a.xlsx", "python_calamine"),
        ("a.docx", "mammoth"),
    ],
)
def test_a_missing_library_names_its_extra(error_for, monkeypatch, name, package):
    for module in "html", "markdown", "markdown_tags", "word":
        monkeypatch.delitem(sys.modules, f"hinshi.streaming.readers.{module}", raising=False)
    monkeypatch.setitem(sys.modules, package, None)
    content = b"PK\x03\x04" if name == "a.xlsx" else "Hi"
    assert "pip install 'hinshi[documents]'" in error_for(name, content)


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [("Shift_JIS", "cp932", "髙橋"), ("Windows-31J", "cp932", "髙橋"), ("gb2312", "gbk", "朱镕基")],
)
def test_a_declared_encoding_is_read_as_a_browser_reads_it(words, label, codec, text):
    assert words("a.html", f'<meta charset="{label}"><p>{text}</p>'.encode(codec)) == [text]


def test_a_line_break_in_japanese_is_no_space(words):
    assert words("a.html", "<p>公\n  園 a\nb</p>") == ["公園 a b"]


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (
            '!!! tip "Be quick"\n\n    Run now\n\n        no()\n\nThen rest',
            "Be quick|Run now|Then rest",
        ),
        (
            '=== "Mac"\n\n    ??? note\n        Go on\n        ```\n        no\n        ```',
            "Mac|Go on",
        ),
        ("- one\n\n    !!! note\n\n        Go on\n\n- two", "one|Go on|two"),
        ("```{warning}\nGo on\n```\n\n```{code}\nno\n```\n\n:::tip\nRest\n:::", "Go on|Rest"),
        ("````\n!!! note\n    ```\n    no\n````\nGo on", "Go on"),
        ("Mill\n:   A house\n\n    It grinds", "Mill|A house|It grinds"),
        ("Add a <Style> here\n\nGo on", "Add a < Style > here|Go on"),
        ("<style> is a tag\n\n*Go* on", "< style > is a tag|Go on"),
        ("Open <svg>\n\nGo on\n\nClose </svg>", "Open < svg >|Go on|Close"),
        ('<Script src="a" />\n\n<Title>Go on</Title>\n\n<script>no()</script>', "Go on"),
        ("---\nPart one: mills\n\nGo on\n\n---\nRest", "Part one : mills|Go on|Rest"),
        ("---\nlast edit: no\ntags:\n- no\n---\nGo on", "Go on"),
        ("Let $x_i$ cost $5 or $6\n\n$$\n\\no{x}\n$$", "Let cost $ 5 or $ 6"),
        ("Rest\n\n[^unused]: Go on", "Rest|Go on"),
        ("| a | b |\n|--|--|\n| `x|y` | Go on |\n| z | Rest | here", "a|b|x ¦ y|Go on|z|Rest here"),
        (
            'import No from "@no/no";\n\n<Tabs>\n  <Tab a="b">\n\n    *Go* on\n\n    ```\n    no\n'
            "    ```\n  </Tab>\n</Tabs>\n\n    no()\n\nRest",
            "Go on|Rest",
        ),
        ("/// html | div.no\nGo on\n///", "Go on"),
        ("Rest\n\n    <Tab>\n      no\n    </Tab>", "Rest"),
        (
            "```{figure} no.png\n:alt: no\nGo on\n```\n```{dropdown} More\nRest\n```",
            "Go on|More|Rest",
        ),
        (
            "# Mills {#no}\n\n/// note | Hint\nGo on\n///\n\n> [!tip]\n> Rest",
            "Mills|Hint|Go on|Rest",
        ),
    ],
)
def test_markdown_loses_no_prose(words, markdown, expected):
    """In `expected`, "|" separates sentences, and "¦" stands for a "|" in the text."""
    sentences = [sentence.replace("|", "¦") for sentence in words("a.md", markdown)]
    assert sentences == expected.split("|")


def test_an_unclosed_comment_in_markdown_hides_no_prose(words):
    assert words("a.md", "<!-- never closed\n\nGo on")[-1] == "Go on"


@pytest.mark.parametrize("chunk_bytes", [5, 1 << 16])
@pytest.mark.parametrize(
    ("name", "markup", "expected"),
    [
        ("a.html", "<ruby><rb>to<rt>no<rb>day<rp>(<rt>no<rp>)</ruby> is", "today is"),
        ("a.html", "\n<p>Cats <![CDATA[nap <a> lot]]> here</p>", "Cats nap < a > lot here"),
        (
            "a.html",
            '<p>Cats<a href="#n"><sup>2</sup></a> nap<sup>3, 4</sup> here<sup>[a]</sup>',
            "Cats nap here",
        ),
        (
            "a.html",
            '<h2>The 1<sup>st</sup> x<sup>2</sup> of <a href="#s">3</a><a href="#t">¶</a>',
            "The 1st x2 of 3",
        ),
        ("a.html", '<script src="a"/><p hidden="until-found">Cats nap', "Cats nap"),
        ("a.xml", "<r><style>Ca</style><style>ts</style> <script>nap</script></r>", "Cats nap"),
        ("a.xml", "<para><code>cat</code><flag>s</flag> naps</para>", "cat s naps"),
        ("a.xml", "<r><a>Cats</a> <cmd>nap</cmd> here</r>", "Cats nap here"),
        ("a.xml", "<p>Hit <keys><key>Alt</key>\n<key>C</key></keys> now</p>", "Hit Alt C now"),
        ("a.xml", "<p>Cats <app><rdg>no</rdg><lem>nap</lem></app></p>", "Cats nap"),
        (
            "a.xml",
            "<p><app>\n<rdgGrp><rdg>Cats <app><rdg>nap</rdg><rdg>no</rdg></app></rdg></rdgGrp>"
            "<rdg>no</rdg></app> here</p>",
            "Cats nap here",
        ),
    ],
)
def test_markup_loses_and_joins_no_words(words, monkeypatch, chunk_bytes, name, markup, expected):
    monkeypatch.setattr(byte_stream, "CHUNK_BYTES", chunk_bytes)
    assert words(name, markup) == [expected]


chunked = pytest.mark.skipif(not html.CAN_PARSE_CHUNKS, reason="a whole page needs no such limit")


@pytest.mark.parametrize("name", [pytest.param("a.html", marks=chunked), "a.xml"])
def test_a_comment_past_the_limit_is_rejected(words, error_for, monkeypatch, name):
    monkeypatch.setattr("hinshi.streaming.readers.paragraphs.MAX_RECORD_SIZE", 500_000)
    assert words(name, f"<p>Hi{'<!-- a -->' * 100_000}</p>") == ["Hi"]
    assert "a tag or comment is longer" in error_for(name, f"<p>Hi<!-- {'a ' * 400_000}--></p>")


def test_index_terms_and_descriptions_of_pictures_do_not_interrupt_a_sentence(words):
    term = "<indexterm><primary>pets</primary><secondary>small</secondary></indexterm>"
    picture = (
        "<inlinemediaobject><textobject><phrase>A cat</phrase></textobject></inlinemediaobject>"
    )
    sentences = words("a.xml", f"<para>Cats{term} nap {picture} here</para>")
    assert sentences == ["Cats nap here", "pets", "small", "A cat"]


def word_file(body, footnotes=""):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        document = f"<w:document {space}><w:body>{body}</w:body></w:document>"
        archive.writestr("word/document.xml", document)
        archive.writestr("word/footnotes.xml", f"<w:footnotes {space}>{footnotes}</w:footnotes>")
    return file.getvalue()


def run(text):
    """Return a run, which is what Word calls a stretch of text."""
    return f"<w:r><w:t>{text}</w:t></w:r>"


@pytest.mark.parametrize(
    "middle",
    [
        f'<w:fldSimple w:instr="REF no">{run(" nap ")}</w:fldSimple>',
        f'<w:dir w:val="ltr"><w:bdo>{run(" nap ")}</w:bdo></w:dir>',
        f"<w:r><w:ruby><w:rt>{run('no')}</w:rt>"
        f"<w:rubyBase>{run(' nap ')}</w:rubyBase></w:ruby></w:r>",
        '<w:r><w:br w:type="page"/><w:t>nap</w:t><w:br w:type="column"/></w:r>',
        "<w:r><w:cr/><w:t>nap</w:t><w:ptab/></w:r>",
    ],
)
def test_word_loses_and_joins_no_words(words, middle):
    body = f"<w:p>{run('Cats')}{middle}{run('here')}</w:p>"
    assert " ".join(words("a.docx", word_file(body))) == "Cats nap here"


def test_word_gives_paragraphs_cells_and_footnotes(words):
    body = (
        f'<w:p>{run("Ca")}{run("ts &lt;3")}<w:r><w:footnoteReference w:id="2"/></w:r></w:p>'
        f"<w:p><w:del>{run('no')}</w:del><w:ins>{run('Dogs bark')}</w:ins></w:p>"
        f"<w:tbl><w:tr><w:tc><w:p>{run('left')}</w:p></w:tc></w:tr></w:tbl>"
    )
    note = f'<w:footnote w:id="2"><w:p>{run("A note")}</w:p></w:footnote>'
    assert words("a.docx", word_file(body, note)) == ["Cats <3", "Dogs bark", "left", "A note"]


def test_vertical_follows_the_corpus_workbench(tag, save):
    save("é 1.xml", '<TEI><text><persName xml:id="a">Ann</persName><段>Hi</段></text></TEI>')
    save("e-1.xml", "<p>Hi</p>")
    save("b.vert", '<TEXT id="x-1">\nHi\n</TEXT>\n')
    _, out, err = tag("é 1.xml", "e-1.xml", "b.vert", "--to", "vertical")
    texts = ElementTree.fromstring(f"<all>{out}</all>")
    assert [text.get("id") for text in texts] == ["e_1_xml", "e_1_xml_2", "b_vert"]
    names = {element.tag for text in texts for element in text.iterfind(".//*")}
    assert names == {"tei", "inner_text", "persname", "element_1", "p", "s"}
    assert "the element '段' is written as element_1" in err
    assert tag("b.vert", "--to", "vertical")[1].startswith('<text id="x_1" original_id="x-1">')
