"""Raw text through the bundled model. Expected words stand between spaces, sentences between ‖."""

import textwrap

import pytest


@pytest.fixture
def tokenize(tagger):
    def tokenize(text, **options):
        sentences = tagger.tag_text(text, **options)
        assert all(text[t.start : t.end] == t.form for sentence in sentences for t in sentence)
        return " ‖ ".join(" ".join(token.form for token in sentence) for sentence in sentences)

    return tokenize


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("don't", "do n't"),
        ("CAN’T", "CA N’T"),
        ("shouldn't've", "should n't 've"),
        ("needn't", "need n't"),
        ("Nakamura’s", "Nakamura ’s"),
        ("O'Malley'll", "O'Malley 'll"),
        ("the wombats' den", "the wombats ' den"),
        ("cannot", "can not"),
        ("gonna", "gon na"),
        ("gimme", "gim me"),
        ("hasnt", "has nt"),
        ("'quoted'", "' quoted '"),
        ("‘the margin’", "‘ the margin ’"),
        ("self-taught", "self - taught"),
        ("this—that", "this — that"),
        ("this--that", "this -- that"),
        ("1914–1918", "1914 – 1918"),
        ("and/or", "and / or"),
        ("750ml", "750 ml"),
        ("3.5km", "3.5 km"),
        ("64GB", "64 GB"),
        ("9:45pm", "9:45 pm"),
        ("$1,299.99", "$ 1,299.99"),
        ("€4,50", "€ 4,50"),
        ("12%", "12 %"),
        ("0.5-1.5", "0.5 - 1.5"),
        ("9:30-10:30", "9:30 - 10:30"),
        ("9p.m.", "9 p.m."),
        ("he/she/they", "he / she / they"),
        ("React/Vue.js", "React / Vue.js"),
        ("--and heard--", "-- and heard --"),
        ("(--depth=2)", "( --depth=2 )"),
        ("(really)", "( really )"),
        ("red,green", "red , green"),
        ("(https://a.org/wiki/Set_(maths))", "( https://a.org/wiki/Set_(maths) )"),
        ("<ann.lee+news@mail.co.uk>,", "< ann.lee+news@mail.co.uk > ,"),
        ("www.a.de/x?y=1&z=2;", "www.a.de/x?y=1&z=2 ;"),
        ("@ann_lee's", "@ann_lee 's"),
        ("fun:)", "fun :)"),
        ("fun🎉🎉", "fun 🎉 🎉"),
        ("🇯🇵🇧🇷", "🇯🇵 🇧🇷"),
        ("1️⃣2️⃣", "1️⃣ 2️⃣"),
        ("one\u2009two\u3000three\u200bfour\0five", "one two three four five"),
        ("\u200eone\u200f", "one"),
    ],
)
def test_splits(tokenize, written, words):
    assert tokenize(f"We saw {written} there.") == f"We saw {words} there ."


WHOLE = """
    well its were shell hell ill whose lets o'clock O'Brien ma'am walkin' singin’ 'em ’til '80s
    e-mail co-author non-profit 21st 3rd 1960s mp3 B2B 3.14 1,000,000 10:30 9/11 12/31/1999
    2031-05-09 555-867-5309 AT&T C++ snake_case report-v2.pdf example.com /usr/local/bin
    a.org?q=1&r=2 a.org#top index.php?id=3 os.path.join --dry-run --force -v -rf
    app/models/user.rb src/cli ./run.sh ../lib/a.py ~/.bashrc .github/ci.yml C:\\Users\\ann
    #TeamBlue @ann_lee &amp; :-) ;) :D <3 ^_^ U.N. Ph.D. approx. naïve cafe\u0301 co\u00adoperate
    👩🏽‍🚀 👨‍👩‍👧 🏳️‍🌈 ❤️ 🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f \udc80
"""


@pytest.mark.parametrize("word", WHOLE.split(), ids=ascii)
def test_keeps_whole(tokenize, word):
    assert tokenize(f"We saw {word} there.") == f"We saw {word} there ."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sgt. Bell met Prof. Ito. They talked.", "Sgt. Bell met Prof. Ito . ‖ They talked ."),
        ("See Fig. 2 and vol. 3. It helps.", "See Fig. 2 and vol. 3 . ‖ It helps ."),
        ("She said no. Tom agreed.", "She said no . ‖ Tom agreed ."),
        ("It came on the 3rd. Tom signed.", "It came on the 3rd . ‖ Tom signed ."),
        ("Ask J. M. Barrie or E.B. White.", "Ask J. M. Barrie or E.B. White ."),
        ("Take vitamin D. It helps.", "Take vitamin D . ‖ It helps ."),
        ("The U.S. Senate met.", "The U.S. Senate met ."),
        ("Bring pens, ink, etc. We have paper.", "Bring pens , ink , etc . ‖ We have paper ."),
        ("Is it the U.K.? Is it Acme Inc.?!", "Is it the U.K. ? ‖ Is it Acme Inc. ?!"),
        ("Is it a.org?It is.", "Is it a.org ? ‖ It is ."),
        ("1. Peel a pear 2. Slice it", "1 . Peel a pear ‖ 2 . Slice it"),
        ("1. Turn it on 2. Log in 3. Leave", "1 . Turn it on ‖ 2 . Log in ‖ 3 . Leave"),
        ("a. Peel a pear b. Slice it", "a . Peel a pear ‖ b . Slice it"),
        ("iii. Peel\niv. Slice\nv. Serve", "iii . Peel ‖ iv . Slice ‖ v . Serve"),
        ("Get (a) milk and (b) eggs.", "Get ( a ) milk and ( b ) eggs ."),
        ("He scored 1. She scored 2. Good.", "He scored 1 . ‖ She scored 2 . ‖ Good ."),
        ("A. Smith and B. Jones wrote.", "A. Smith and B. Jones wrote ."),
        ("It rained.We stayed in.", "It rained . ‖ We stayed in ."),
        ("Go to https://a.org/b. It is free.", "Go to https://a.org/b . ‖ It is free ."),
        ('"Stop!" she cried. "Why?" Tom asked.', '" Stop ! " she cried . ‖ " Why ? " Tom asked .'),
        ("He said, “We won.” Nobody cheered.", "He said , “ We won . ” ‖ Nobody cheered ."),
        ("We left. (It was late.) They stayed.", "We left . ‖ ( It was late . ) ‖ They stayed ."),
        ("We won! 🎉 See you soon.", "We won ! 🎉 ‖ See you soon ."),
        ("it broke. can you fix it? thanks", "it broke . ‖ can you fix it ? ‖ thanks"),
        ("Really?! That is odd...", "Really ?! ‖ That is odd ..."),
        ("half a\n \t\nsentence", "half a ‖ sentence"),
        ("half a\u2029sentence", "half a ‖ sentence"),
    ],
)
def test_sentence_ends(tokenize, text, expected):
    assert tokenize(text) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\u2028"], ids=ascii)
@pytest.mark.parametrize(
    "lines",
    [
        ["cheap flights to oslo", "how long do eggs keep", "set an alarm for six"],
        ["Water the plants", "Book the dentist"],
        [
            "Council approves new bridge after a decade of argument over its cost",
            "Harbour reopens to ferries",
            "Local baker wins national prize for her rye bread",
        ],
        ["Things to bring :", "- a warm coat", "- two pens"],
    ],
)
def test_a_list_has_a_sentence_a_line(tokenize, lines, newline):
    assert tokenize(newline.join(lines)) == " ‖ ".join(lines)


PROSE = (
    "The ferry from Harwich was late again, and Margaret Olsen had begun to doubt that she would "
    "reach Rotterdam before the office closed. She rang Dr. Visser from the quay and told him that "
    "the papers from the Ministry of Transport were in her bag. He was not worried. Nobody in the "
    "Netherlands, he said, expected anything from England to arrive before Tuesday."
)


@pytest.mark.parametrize("width", [40, 60, 72, 80, 100])
def test_wrapping_changes_nothing(tokenize, width):
    assert tokenize(PROSE).count("‖") == 3
    assert tokenize(textwrap.fill(PROSE, width)) == tokenize(PROSE)
    assert tokenize("A Late Ferry\n" + textwrap.fill(PROSE, width)) == "A Late Ferry ‖ " + tokenize(
        PROSE
    )


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("recom-\nmended", "recommended"),
        ("recom\u2010 \r\n   mended", "recommended"),
        ("recom\u00ad\nmended", "recommended"),
        ("govern-\nment's", "government 's"),
        ("recom-\nmend-\ned", "recommended"),
        ("well-\nknown", "well - known"),
        ("non-\nprofit", "non-profit"),
        ("mother-\nin-law", "mother - in - law"),
        ("Anglo-\nSaxon", "Anglo - Saxon"),
        ("short-\nand long-term", "short - and long - term"),
    ],
    ids=ascii,
)
def test_a_word_may_be_hyphenated_across_lines(tagger, written, words):
    text = f"We saw {written} there."
    (sentence,) = tagger.tag_text(text)
    assert " ".join(token.form for token in sentence) == f"We saw {words} there ."
    assert text[sentence[2].start : sentence[-3].end] == written


@pytest.mark.parametrize("gap", ["\r\r", "\u2029"], ids=ascii)
def test_an_option_does_not_depend_on_the_next_paragraph(tokenize, gap):
    assert tokenize(f"Use --force{gap}well-- no").startswith("Use --force ‖")


def test_hyphenation_ends_no_sentence(tagger):
    text = textwrap.fill(PROSE, 72).replace("to\ndoubt that", "to su-\nspect that")
    assert "su-" in text
    assert len(tagger.tag_text(text)) == 4


def test_one_sentence_a_line_can_be_forced(tokenize):
    text = "We left. They stayed in the\nhouse."
    assert tokenize(text, sentence_per_line=True) == "We left . They stayed in the ‖ house ."
    assert tokenize("recom-\nmended", sentence_per_line=True).endswith("‖ mended")
