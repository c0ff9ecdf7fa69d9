"""The `Token` type, and the names of the tag sets."""

from operator import itemgetter
from typing import Literal, NamedTuple

Tagset = Literal["upos", "xpos", "feats"]
Effort = Literal["accurate", "fast"]

# The tag sets, from coarse to fine. Each is a field of `Token` and of `formats.Sentence`.
TAGSETS: tuple[Tagset, ...] = ("upos", "xpos", "feats")


# native/pipeline/token_fields.hpp lists the same fields, and loading a model checks that it does.
class Token(NamedTuple):
    """A word with its tags. A tag or lemma is None if the model does not predict it.

    Attributes:
        form: The word.
        upos: Its universal tag, such as "NOUN".
        xpos: Its tag in the treebank's own tag set, such as "NNS".
        lemma: Its dictionary form.
        confidence: The probability that UPOS and XPOS are both right.
        start, end: Its offsets in the text. Usually `text[start:end]` is the form, but the words
            of a multiword token share its offsets: French "de" and "le" both have those of "du".
            The offsets of a word that is broken across lines cover both parts.
        feats: Its features as in CoNLL-U, such as "Number=Plur", or "_" if it has none.
    """

    form: str
    upos: str | None
    xpos: str | None
    lemma: str | None
    confidence: float
    start: int
    end: int
    feats: str | None = None


# The columns of a table that has a row for each token.
TOKEN_COLUMNS = ("sentence", *Token._fields)


def field_getter(name: str) -> "itemgetter[int]":
    """Return a function that gets this field of a token. By index is faster than by name."""
    return itemgetter(Token._fields.index(name))
