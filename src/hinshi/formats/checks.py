"""Rejecting a corpus that parses, but has no tags or has something else in their column."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from hinshi.errors import InputError
from hinshi.formats.columns import (
    UPOS,
    UPOS_OR_NONE,
    could_be_lemma,
    fraction,
    has_tags,
    peek_sample,
)
from hinshi.formats.sentence import Sentence

SHIFTED = "are the columns shifted?"
# A column is in the wrong place if at least this fraction of it is UPOS tags, or is numbers.
MISPLACED_FRACTION = 0.8
MAX_LEMMA_LIKE_FRACTION = 0.6  # More tags than this do not start like their words by chance.
MIN_CONSISTENT_FRACTION = 0.6  # A repeated word has its most common tag at least this often.

TaggedWord = tuple[str, str]  # A word and its tag.


def check_sentences(sentences: Iterable[Sentence], source: str) -> Iterator[Sentence]:
    """Yield the sentences, and raise `InputError` if their columns are not what they should be."""
    sample, sentences = peek_sample(sentences)
    if not sample:
        raise InputError(source, None, "the file has no sentences")
    problem = _find_column_problem(sample)
    if problem:
        raise InputError(source, sample[0].line, problem)

    uses_upos = _upos_fraction([tag for sentence in sample for tag in sentence.upos]) >= 0.5
    for sentence in sentences:
        if uses_upos and not UPOS_OR_NONE.issuperset(sentence.upos):
            _check_for_shifted_row(sentence)
        yield sentence


def _find_column_problem(sentences: Sequence[Sentence]) -> str | None:
    forms = [form for sentence in sentences for form in sentence.forms]
    lemmas = [lemma for sentence in sentences for lemma in sentence.lemmas if lemma]
    upos = [tag for sentence in sentences for tag in sentence.upos]
    xpos = [tag for sentence in sentences for tag in sentence.xpos]

    if _upos_fraction(upos) < MISPLACED_FRACTION:
        if _upos_fraction(forms) >= MISPLACED_FRACTION:
            return f"the word column holds tags, such as {forms[0]!r}; {SHIFTED}"
        if _upos_fraction(lemmas) >= MISPLACED_FRACTION:
            return f"the lemma column holds tags, such as {lemmas[0]!r}; {SHIFTED}"
    if not any(map(has_tags, sentences)):
        return "no word in the file has a tag"
    for tags in (upos, xpos):
        pairs = [(form, tag) for form, tag in zip(forms, tags, strict=True) if tag]
        content = _describe_non_tags(pairs)
        if content:
            form, tag = pairs[0]
            return f"a tag column holds {content}, such as {tag!r} for {form!r}; {SHIFTED}"
    if any(upos) and _upos_fraction(xpos) == 1 and _upos_fraction(upos) < 0.5:
        return "the UPOS tags are in column 5 and belong in column 4; are the two swapped?"
    return None


def _upos_fraction(values: Sequence[str | None]) -> float:
    return fraction(value in UPOS for value in values if value)


def _describe_non_tags(pairs: Sequence[TaggedWord]) -> str | None:
    """Return what a column of supposed tags really holds, or None if they may be tags."""
    if all(tag in UPOS for _, tag in pairs):
        return None
    if _are_words(pairs):
        return "words or lemmas"
    is_numeric = fraction(tag.isdecimal() for _, tag in pairs) > MISPLACED_FRACTION
    if is_numeric and not _are_consistent(pairs):
        return "numbers"
    return None


def _are_words(pairs: Sequence[TaggedWord]) -> bool:
    """Return whether the tags are too varied to be tags, and mostly start like their words."""
    distinct_forms = {form for form, _ in pairs}
    distinct_tags = {tag for _, tag in pairs}
    if len(distinct_tags) <= max(len(distinct_forms) / 3, 1):
        return False
    lemma_like = fraction(
        could_be_lemma(form, tag) and not (tag.isupper() and form.islower())
        for form, tag in pairs
        if form[0].isalpha()
    )
    return lemma_like > MAX_LEMMA_LIKE_FRACTION


def _are_consistent(pairs: Sequence[TaggedWord]) -> bool:
    """Return whether repeated words mostly keep the same tag.

    Numbers can be tags. This distinguishes them from a column of positions or heads.
    """
    pair_counts = Counter(pairs)
    if len(pair_counts) == len(pairs):
        return False
    top_counts: dict[str, int] = {}  # For each word, the count of its most common tag.
    for (form, _), count in pair_counts.most_common():
        top_counts.setdefault(form, count)
    # A word's first occurrence is no evidence.
    repeat_count = len(pairs) - len(top_counts)
    consistent_count = sum(top_counts.values()) - len(top_counts)
    return consistent_count >= MIN_CONSISTENT_FRACTION * repeat_count


def _check_for_shifted_row(sentence: Sentence) -> None:
    """Reject a word whose UPOS tag has slipped into the column before or after its own."""
    for index, lemma in enumerate(sentence.lemmas):
        form = sentence.forms[index]
        upos = sentence.upos[index]
        if upos is None or upos in UPOS:
            continue
        slipped_left = lemma is not None and lemma in UPOS and not could_be_lemma(form, lemma)
        slipped_right = sentence.xpos[index] in UPOS and upos.casefold() == form.casefold()
        if slipped_left or slipped_right:
            range_lines = sum(1 for token in sentence.multiword_tokens if token.first <= index)
            message = f"{form!r} has {upos!r} for its UPOS tag, and a tag beside it; {SHIFTED}"
            raise InputError(sentence.source, sentence.line + index + range_lines, message)
