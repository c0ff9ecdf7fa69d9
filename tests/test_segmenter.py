"""What holds for any text: offsets, coverage, and independence from how a stream is read."""

import unicodedata
from random import Random

import numpy as np
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st
from unspaced_fixtures import treebank

from hinshi import _native
from hinshi.formats import read_tagged
from hinshi.training.arrays import to_tensors
from hinshi.training.segmentation import learn_segmenter

PARTS = [
    *["The", "dog", "don't", "Mr", "U.S", "25", "kg", "é", "http://a.b/c", "a@b.org", "#", "@"],
    *["猫", "学生", "が", "テレビ", "ﾃﾚﾋﾞ", "ＡＢ", "１", "𠮷", "\u3099", "\u3000", *"。、「」？"],
    *["-\n", "1. ", "2. ", "src/", "--x"],
    *".,!?'’\"“()-—/:;<3",
    *["👩", "\u200d", "\ufe0f", "🇫", "\u0301", "\u00ad", "\u200b", "\ufeff", "\0", "\ud800"],
    *[" ", " ", " ", "\u00a0", "\t", "\n", "\n", "\r\n", "\r", "\u2028", "\u2029", "\x85"],
    *["\f", "\n\n", "²", "[1]"],
]
TEXTS = st.lists(st.sampled_from(PARTS) | st.characters(), max_size=60).map("".join)


only_spaced = pytest.mark.parametrize("arrays", ["spaced"], indirect=True)


@pytest.fixture(scope="module", params=["spaced", "unspaced"])
def arrays(data, request):
    is_spaced = request.param == "spaced"
    return learn_segmenter(list(read_tagged(data / "train.conllu") if is_spaced else treebank()))


@pytest.fixture(scope="module")
def segmenter(arrays):
    return _native.Segmenter(to_tensors(arrays))


def encode(text):
    return text.encode(errors="surrogatepass")


def visible(text):
    return [c for c in text if unicodedata.category(c) not in ("Zs", "Zl", "Zp", "Cc", "Cf")]


def moved(sentences, offset):
    """Return the sentences with `offset` added to the start and end of each word."""
    return [
        [(form, start + offset, end + offset, continues) for form, start, end, continues in words]
        for words in sentences
    ]


def stream(segmenter, text, per_line, step):
    """Read a text `step` bytes at a time. Return its sentences, and the most bytes ever held."""
    sentences = []
    offset = 0  # of the first byte that is not segmented yet
    read = 0
    held = 0
    while True:
        pending = text[offset:read]
        held = max(held, len(pending))
        end, following = segmenter.find_split(pending, per_line)
        if following:
            sentences += moved(segmenter.segment(pending[:end], per_line), offset)
            offset += following
        elif read < len(text):
            read += step
        else:
            return sentences + moved(segmenter.segment(pending, per_line), offset), held


@given(TEXTS, st.booleans())
def test_words_are_slices_in_order_and_hold_all_that_is_visible(segmenter, text, per_line):
    sentences = segmenter.segment(encode(text), per_line)
    assert all(sentences)
    words = [word for sentence in sentences for word in sentence]
    previous_end = 0
    slices = []
    for form, start, end, _ in words:
        assert previous_end <= start < end
        written = encode(text)[start:end].decode(errors="surrogatepass")
        if written != form:  # Only a line break, with its hyphen, may be left out.
            assert not per_line
            assert len(written.splitlines()) > 1
            assert visible(written.replace("-", "")) == visible(form.replace("-", ""))
        assert form.split() == [form]
        slices.append(written)
        previous_end = end
    assert visible("".join(slices)) == visible(text)


@given(TEXTS, st.booleans(), st.integers(1, 40))
def test_streaming_changes_nothing(segmenter, text, per_line, step):
    whole = segmenter.segment(encode(text), per_line)
    assert stream(segmenter, encode(text), per_line, step)[0] == whole


@given(TEXTS, TEXTS)
@example("", "-v")
def test_a_paragraph_does_not_depend_on_its_neighbours(segmenter, first, second):
    first = encode(first + "\n\n")
    second = encode(second)
    assume(b"\f" not in first + second)  # Blank lines beside a page break do not end a paragraph.
    apart = segmenter.segment(first, False) + moved(segmenter.segment(second, False), len(first))
    assert segmenter.segment(first + second, False) == apart


@pytest.mark.parametrize("per_line", [False, True])
@pytest.mark.parametrize(
    "parts",
    [
        ["The dog barks. ", "Dogs don't bark at “friends”. "],
        ["the dog\n", "Cats sleep all day.\r\n"],
        ["endless ", "words "],
        ["one page\n\n\f", "and the next. "],
        ["猫が魚を見た。", "学生と、先生です"],
        ["é"],
        ["alpha,", "beta."],
        ["!"],
        ["👩‍🚀"],
        [" " * 70_000, "\n", "word"],
        ["\n" * 70_000, "word"],
        ["http://a.org/("],
    ],
    ids=lambda parts: ascii(parts[0][:12]),
)
def test_long_text_streams_in_bounded_memory(segmenter, parts, per_line):
    random = Random(0)
    text = bytearray()
    while len(text) < 200_000:
        text += encode(random.choice(parts) * 3)
    whole = segmenter.segment(bytes(text), per_line)
    streamed, held = stream(segmenter, bytes(text), per_line, 9973)
    assert streamed == whole
    assert held < 145_000
    assert "".join(word[0] for s in whole for word in s) == "".join(text.decode().split())


@only_spaced
def test_forced_splits_fall_between_sentences(segmenter):
    sentences = segmenter.segment(b"The dog barks at the cat. " * 8000, False)
    assert [len(sentence) for sentence in sentences] == [7] * 8000


@only_spaced
def test_a_sentence_without_an_end_is_capped(segmenter):
    assert [len(s) for s in segmenter.segment(b"dog " * 2500, False)] == [1000, 1000, 500]


@only_spaced
def test_a_damaged_tensor_is_refused(arrays):
    for name, array in arrays.items():
        if not len(array):  # It has no first row to repeat.
            continue
        with pytest.raises(_native.ModelError, match=r"text\."):
            _native.Segmenter(to_tensors({**arrays, name: np.concatenate([array, array[:1]])}))
    words = arrays["text.words"].copy()
    words[0, 1] = 60_000
    with pytest.raises(_native.ModelError, match="out of range"):
        _native.Segmenter(to_tensors({**arrays, "text.words": words}))
