"""Refusing a corpus that is well formed but has no tags, or has something else in their place."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from hinshi.errors import InputError
from hinshi.formats.columns import (
    UPOS,
    UPOS_OR_NONE,
    has_tags,
    resembles,
    share,
    with_first_sentences,
)
from hinshi.formats.sentence import Sentence

SHIFTED = "are the columns shifted?"


def checked(sentences: Iterable[Sentence], source: str) -> Iterator[Sentence]:
    head, sentences = with_first_sentences(sentences)
    if not head:
        raise InputError(source, None, "the file has no sentences")
    if fault := _fault_of_columns(head):
        raise InputError(source, head[0].line, fault)

    universal = _are_universal([tag for sentence in head for tag in sentence.upos], 0.5)
    for sentence in sentences:
        if universal and not UPOS_OR_NONE.issuperset(sentence.upos):
            _check_rows(sentence)
        yield sentence


def _fault_of_columns(sentences: Sequence[Sentence]) -> str | None:
    forms, lemmas, upos, xpos = (
        [value for sentence in sentences for value in getattr(sentence, column)]
        for column in ("forms", "lemmas", "upos", "xpos")
    )
    if not _are_universal(upos):
        if _are_universal(forms):
            return f"the word column holds tags, such as {forms[0]!r}; {SHIFTED}"
        if _are_universal(lemmas):
            return f"the lemma column holds tags, such as {next(filter(None, lemmas))!r}; {SHIFTED}"
    if not any(map(has_tags, sentences)):
        return "no word in the file has a tag"
    for tags in (upos, xpos):
        pairs = [(form, tag) for form, tag in zip(forms, tags, strict=True) if tag]
        if pairs and (content := _other_content(pairs)):
            form, tag = pairs[0]
            return f"a tag column holds {content}, such as {tag!r} for {form!r}; {SHIFTED}"
    if any(upos) and _are_universal(xpos, 1) and not _are_universal(upos, 0.5):
        return "the UPOS tags are in column 5 and belong in column 4; are the two swapped?"
    return None


def _are_universal(values: Sequence[str | None], least_share: float = 0.8) -> bool:
    return share(value in UPOS for value in values if value) >= least_share


def _other_content(pairs: Sequence[tuple[str, str]]) -> str | None:
    """What a column holds beside these words, if it is not tags."""
    counts = Counter(pairs)
    forms, tags = Counter(form for form, _ in pairs), {tag for _, tag in pairs}
    if tags <= UPOS:
        return None
    lettered = (
        resembles(form, tag) and not (tag.isupper() and form.islower())
        for form, tag in pairs
        if form[0].isalpha()
    )
    if len(tags) > max(len(forms) / 3, 1) and share(lettered) > 0.6:
        return "words or lemmas"
    if share(tag.isdecimal() for _, tag in pairs) > 0.8:
        # Numbers can be tags. Then a word mostly has the same one, unlike its position or head.
        repeats, same = len(pairs) - len(forms), len(pairs) - len(counts)
        commonest = {form: count for (form, _), count in reversed(counts.most_common())}
        if not same or sum(commonest.values()) - len(forms) < 0.6 * repeats:
            return "numbers"
    return None


def _check_rows(sentence: Sentence) -> None:
    """Finds a word whose UPOS tag has slipped into the column before or after."""
    for at, lemma in enumerate(sentence.lemmas):
        form, upos, xpos = sentence.forms[at], sentence.upos[at], sentence.xpos[at]
        if upos is None or upos in UPOS:
            continue
        if (lemma in UPOS and not resembles(form, lemma)) or (
            xpos in UPOS and upos.casefold() == form.casefold()
        ):
            ranges = sum(token.first <= at for token in sentence.multiword_tokens)
            fault = f"{form!r} has {upos!r} for its UPOS tag, and a tag beside it; {SHIFTED}"
            raise InputError(sentence.source, sentence.line + at + ranges, fault)
