"""Rebuild a treebank's text as it was written: tokens with their spacing, in paragraphs."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from random import Random
from typing import NamedTuple

from hinshi.formats import Sentence

APOSTROPHES = "'’"
# Each is the first word of its letters' names in Unicode.
UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")
# Unicode's categories of brackets and quotes, and of currency signs.
OPENING_CATEGORIES = ("Ps", "Pi")
CLOSING_CATEGORIES = ("Pe", "Pf")
CURRENCY_CATEGORY = "Sc"

MAX_PARAGRAPH_SENTENCES = 50
# If more of the sentences start a paragraph, the marks are ignored: they would hide sentence ends.
MAX_PARAGRAPH_START_FRACTION = 0.7
# This many sentences are enough to tell whether a language has spaces.
SPACING_SAMPLE_SIZE = 500
# In text without spaces, some writers still put one after a sentence's final mark.
FINAL_SPACE_PROBABILITY = 0.2
# Where the data has no spacing, a hyphen, slash or clitic is usually attached, but not always.
ATTACHED_PROBABILITY = 0.8
# Two words without an apostrophe make one token, such as "gonna", if they touch this often.
MIN_TOUCHING_COUNT = 5


class WrittenToken(NamedTuple):
    form: str
    words: tuple[str, ...]  # more than one for a multiword token
    space_after: bool
    upos: str | None = None  # of its first word
    xpos: str | None = None

    @property
    def is_multiword(self) -> bool:
        return len(self.words) > 1

    @property
    def text(self) -> str:
        """The form, with the space that follows it."""
        return self.form + " " if self.space_after else self.form


WrittenSentence = list[WrittenToken]
Paragraph = list[WrittenSentence]


def group_into_paragraphs(sentences: list[WrittenSentence], size: int) -> list[Paragraph]:
    return [sentences[start : start + size] for start in range(0, len(sentences), size)]


def sample_paragraphs(
    sentences: Sequence[Sentence], max_words: int, random: Random
) -> list[list[Sentence]]:
    """Group sentences into their paragraphs, and keep a sample of about `max_words` words."""
    start_count = sum(sentence.starts_paragraph for sentence in sentences)
    has_paragraphs = start_count < MAX_PARAGRAPH_START_FRACTION * len(sentences)
    paragraphs: list[list[Sentence]] = []
    for sentence in sentences:
        if not any(form.strip() for form in sentence.forms):
            continue
        is_start = has_paragraphs and sentence.starts_paragraph
        if is_start or not paragraphs or len(paragraphs[-1]) == MAX_PARAGRAPH_SENTENCES:
            paragraphs.append([])
        paragraphs[-1].append(sentence)
    word_count = sum(len(sentence.forms) for sentence in sentences)
    probability = max_words / max(word_count, 1)
    return [paragraph for paragraph in paragraphs if random.random() < probability]


def is_unspaced(sentences: list[Sentence]) -> bool:
    """Return whether words mostly touch. If the data has no spacing, the script decides."""
    step = 1 + len(sentences) // SPACING_SAMPLE_SIZE
    has_space = []  # for each gap between two letters
    is_unspaced_script = []  # for each word that starts with a letter
    for sentence in sentences[::step]:
        for token, following in pairwise(sentence.tokens()):
            if token.form[-1:].isalpha() and following.form[:1].isalpha():
                has_space.append(token.space_after)
        for form in sentence.forms:
            if form[:1].isalpha():
                name = unicodedata.name(form[0], "")
                is_unspaced_script.append(name.startswith(UNSPACED_SCRIPTS))
    words_touch = has_space.count(False) > has_space.count(True)
    return words_touch or is_unspaced_script.count(True) > is_unspaced_script.count(False)


def write_out(paragraphs: list[list[Sentence]], random: Random) -> list[Paragraph]:
    """Rebuild the text of a language that has spaces."""
    spaced_sources = _sources_with_spacing(chain.from_iterable(paragraphs))
    written = []
    touching: Counter[tuple[str, str]] = Counter()
    for sentences in paragraphs:
        paragraph = []
        for sentence in sentences:
            tokens = _written_tokens(sentence)
            if sentence.source not in spaced_sources:
                tokens = guess_spacing(tokens, random)
            for token, following in pairwise(tokens):
                if not token.space_after:
                    touching[token.form, following.form] += 1
            paragraph.append(tokens)
        written.append(paragraph)
    return [[_merge_clitics(tokens, touching) for tokens in paragraph] for paragraph in written]


def write_out_unspaced(sentences: Sequence[Sentence], random: Random) -> list[WrittenSentence]:
    """Rebuild the text of a language without spaces.

    A sentence usually touches the next one. It is always followed by a space if no mark ends it.
    """
    spaced_sources = _sources_with_spacing(sentences)
    written = []
    for sentence in sentences:
        tokens = _written_tokens(sentence)
        if not tokens:
            continue
        if sentence.source not in spaced_sources:
            tokens = [token._replace(space_after=False) for token in tokens]
        lacks_final_mark = tokens[-1].form[-1].isalnum()
        has_space = lacks_final_mark or random.random() < FINAL_SPACE_PROBABILITY
        tokens[-1] = tokens[-1]._replace(space_after=has_space)
        written.append(tokens)
    return written


def _sources_with_spacing(sentences: Iterable[Sentence]) -> set[str]:
    """Return the files that record spacing. In the others, every word has a space after it."""
    return {sentence.source for sentence in sentences if not all(sentence.space_after)}


def _written_tokens(sentence: Sentence) -> WrittenSentence:
    tokens = []
    for form, first, stop, space_after in sentence.tokens():
        if form.strip():
            words = tuple(sentence.forms[first:stop])
            upos = sentence.upos[first]
            xpos = sentence.xpos[first]
            tokens.append(WrittenToken(form, words, space_after, upos, xpos))
    return tokens


def guess_spacing(tokens: WrittenSentence, random: Random) -> WrittenSentence:
    """Apply ordinary typography to a sentence that is only a list of words."""
    spaces = [True] * len(tokens)
    in_quotes = False
    for index, token in enumerate(tokens):
        form = token.form
        touches_next = _is_opening_mark(form)
        touches_previous = _is_closing_mark(form)
        if form == '"':
            touches_previous = in_quotes
            touches_next = not in_quotes
            in_quotes = not in_quotes
        elif form in ("-", "/"):
            touches_next = random.random() < ATTACHED_PROBABILITY
            touches_previous = touches_next
        elif form[0] in APOSTROPHES + "-" and form[1:2].isalpha():  # 's, -il
            touches_previous = random.random() < ATTACHED_PROBABILITY
        elif len(form) == 3 and form[1] in APOSTROPHES and form.islower():  # n't
            touches_previous = True
        elif form[-1] in APOSTROPHES and form[:-1].isalpha():  # l'
            touches_next = random.random() < ATTACHED_PROBABILITY

        if touches_next:
            spaces[index] = False
        if touches_previous and index > 0:
            spaces[index - 1] = False
    spaces[-1] = True
    return [token._replace(space_after=space) for token, space in zip(tokens, spaces, strict=True)]


def _is_opening_mark(form: str) -> bool:
    if len(form) == 1:
        return unicodedata.category(form) in (*OPENING_CATEGORIES, CURRENCY_CATEGORY)
    return form == "``"


def _is_closing_mark(form: str) -> bool:
    if len(form) == 1 and unicodedata.category(form) in CLOSING_CATEGORIES:
        return True
    return form == "''" or not form.strip(".,;:!?%…")


def _merge_clitics(tokens: WrittenSentence, touching: Counter[tuple[str, str]]) -> WrittenSentence:
    """Merge words that touch, such as "do" and "n't", into one multiword token.

    Some treebanks have no range line for them. But the segmenter never ends a token between two
    letters: it can only split a token into several words.
    """
    merged = tokens[:1]
    for token in tokens[1:]:
        previous = merged[-1]
        if _is_clitic(token, previous, touching):
            merged[-1] = previous._replace(
                form=previous.form + token.form,
                words=previous.words + token.words,
                space_after=token.space_after,
            )
        else:
            merged.append(token)
    return merged


def _is_clitic(token: WrittenToken, host: WrittenToken, touching: Counter[tuple[str, str]]) -> bool:
    if host.space_after or not host.form[-1].isalpha() or not token.form[-1].isalpha():
        return False
    if any(apostrophe in token.form[:2] for apostrophe in APOSTROPHES):
        return True
    return token.form.isalpha() and touching[host.form, token.form] >= MIN_TOUCHING_COUNT
