"""Merging spaCy's tokens, without harm to the annotations of earlier components."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain, pairwise

from spacy.tokens import Doc, Span


def merge_tokens(doc: Doc, offsets: Iterable[tuple[int, int]], allow_partial: bool) -> bool:
    """Makes one token of each range of characters, and says whether the document changed.

    No token may cross the start of a sentence, or an edge of an entity or span. A range that
    would is left alone or, with `allow_partial`, merged on each side of the boundary.
    """
    # The words of a multiword token share one range.
    candidates = (doc.char_span(start, end) for start, end in dict.fromkeys(offsets))
    spans = [span for span in candidates if span is not None and len(span) > 1]
    if not spans:
        return False

    boundaries = _boundaries(doc)
    merges: list[Span] = []
    for span in spans:
        inside = [index for index in range(span.start + 1, span.end) if index in boundaries]
        if inside and not allow_partial:
            continue
        for start, end in pairwise([span.start, *inside, span.end]):
            if end - start > 1:
                merges.append(doc[start:end])
    if merges:
        _retokenize(doc, merges)
    return bool(merges)


def _boundaries(doc: Doc) -> set[int]:
    """The indices of the tokens that must not be merged with the token before them."""
    boundaries = {token.i for token in doc if token.is_sent_start}
    for span in chain(doc.ents, *doc.spans.values()):
        boundaries.update((span.start, span.end))
    return boundaries


def _retokenize(doc: Doc, merges: list[Span]) -> None:
    # spaCy updates `doc.ents`, but `doc.spans` would keep their old token indices.
    saved = [
        (group, index, span.start_char, span.end_char, span.label, span.kb_id, span.id)
        for group in doc.spans.values()
        for index, span in enumerate(group)
    ]
    with doc.retokenize() as retokenizer:
        for span in merges:
            retokenizer.merge(span)
    for group, index, start, end, label, kb_id, span_id in saved:
        moved = doc.char_span(start, end, label, kb_id, span_id=span_id)
        if moved is not None:  # An empty span has no characters to be found by.
            group[index] = moved
