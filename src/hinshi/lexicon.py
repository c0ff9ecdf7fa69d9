"""A user's lexicon: the tags that each of its words may get."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from unicodedata import normalize

from hinshi.errors import HinshiError

Lexicon = Mapping[str, "str | Iterable[str]"]
TidyLexicon = dict[str, tuple[str, ...]]


def tidy(lexicon: Lexicon) -> TidyLexicon:
    """The same lexicon in sorted order, so that it pickles to the same bytes everywhere."""
    if not isinstance(lexicon, Mapping) or not all(
        isinstance(word, str) and isinstance(tags, Iterable) for word, tags in lexicon.items()
    ):
        raise TypeError("a lexicon must map each word to its tags, as in {'Rust': ['PROPN']}")
    return {
        word: (tags,) if isinstance(tags, str) else tuple(sorted(set(tags)))
        for word, tags in sorted(lexicon.items())
    }


def constraints(
    lexicon: TidyLexicon, pairs: Sequence[tuple[str, str]]
) -> tuple[dict[str, int], list[list[int]]]:
    """For the engine: each word's constraint, counted from 1, and the pairs that each allows."""
    known = {tag for pair in pairs for tag in pair} - {"_"}
    numbers: dict[tuple[str, ...], int] = {}
    for word, tags in lexicon.items():
        if not tags or not known.issuperset(tags):
            fault = f"the tag {min(set(tags) - known)!r}" if tags else "no tag"
            raise HinshiError(
                f"the lexicon gives {word!r} {fault}; the model has {' '.join(sorted(known))}"
            )
        numbers.setdefault(tags, len(numbers) + 1)
    return (
        {  # A text may have its accents composed differently.
            spelling: numbers[tags]
            for word, tags in lexicon.items()
            for spelling in {word, normalize("NFC", word), normalize("NFD", word)}
            if spelling == word or spelling not in lexicon
        },
        [_allowed_pairs(tags, pairs) for tags in numbers],
    )


def _allowed_pairs(tags: tuple[str, ...], pairs: Sequence[tuple[str, str]]) -> list[int]:
    """A tag allows every pair that has it; one that both columns use (SYM) counts as UPOS."""
    upos_tags = {upos for upos, _ in pairs}
    matches = [
        number
        for number, (upos, xpos) in enumerate(pairs)
        if upos in tags or (xpos in tags and xpos not in upos_tags)
    ]
    # Tags of both columns that go together narrow each other: VERB with VBG is that pair alone.
    exact = [number for number in matches if set(pairs[number]) <= set(tags)]
    narrowed = {tag for number in exact for tag in pairs[number] if len(set(pairs[number])) > 1}
    return [n for n in matches if n in exact or narrowed.isdisjoint(pairs[n])]
