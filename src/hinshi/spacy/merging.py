"""Merging spaCy's tokens while keeping the annotations of earlier components."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain, pairwise
from typing import Any

from spacy.tokens import Doc, Span


def merge_tokens(doc: Doc, offsets: Iterable[tuple[int, int]], allow_partial: bool) -> bool:
    """Merge the tokens in each range of characters, and return whether the document changed.

    A token must not cross the start of a sentence, or the edge of an entity or span. A range that
    holds such a boundary is left alone. With `allow_partial`, each side of it is merged.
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
    """Return the indices of the tokens that must not be merged with the token before them."""
    boundaries = {token.i for token in doc if token.is_sent_start}
    for span in chain(doc.ents, *doc.spans.values()):
        boundaries.update((span.start, span.end))
    return boundaries


def _retokenize(doc: Doc, merges: list[Span]) -> None:
    # spaCy updates `doc.ents`, but `doc.spans` would keep their old token indices.
    saved_groups = [(group, list(map(_save_span, group))) for group in doc.spans.values()]
    with doc.retokenize() as retokenizer:
        for span in merges:
            retokenizer.merge(span)
    for group, saved_spans in saved_groups:
        for index, saved in enumerate(saved_spans):
            moved = doc.char_span(**saved)
            if moved is not None:  # An empty span cannot be found by its characters.
                group[index] = moved


def _save_span(span: Span) -> dict[str, Any]:
    """Return the arguments with which `Doc.char_span` finds the span again."""
    return {
        "start_idx": span.start_char,
        "end_idx": span.end_char,
        "label": span.label,
        "kb_id": span.kb_id,
        "span_id": span.id,
    }
