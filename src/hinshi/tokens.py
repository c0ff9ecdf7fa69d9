"""What `tag_text` gives for each word."""

from typing import Literal, NamedTuple

Tagset = Literal["upos", "xpos", "feats"]
Effort = Literal["accurate", "fast"]

# The columns of tags, from coarse to fine. Each is a field of `Token` and of `formats.Sentence`.
TAGSETS: tuple[Tagset, ...] = ("upos", "xpos", "feats")


# native/pipeline/token_fields.hpp lists the same fields, and loading a model checks that it does.
class Token(NamedTuple):
    """A word with its tags. A tag or lemma is None if the model has none of its kind.

    `text[start:end]` is the form, except where a word is no slice of the text: French "de" and
    "le" both carry the offsets of "du", and a word that is broken across lines those of both parts.
    `confidence` is the probability that the tags are right.
    `feats` is as in CoNLL-U: "Number=Plur", or "_" for a word without features.
    """

    form: str
    upos: str | None
    xpos: str | None
    lemma: str | None
    confidence: float
    start: int
    end: int
    feats: str | None = None


TOKEN_COLUMNS = ("sentence", *Token._fields)  # Those of a table with a row for each token.
