"""What `tag_text` gives for each word."""

from typing import NamedTuple


class Token(NamedTuple):
    """A word with its tags. A tag or lemma is None if the model has none of its kind.

    `text[start:end]` is the form, except where a word is no slice of the text: French "de" and
    "le" both carry the offsets of "du". `confidence` is the probability that the tags are right.
    """

    form: str
    upos: str | None
    xpos: str | None
    lemma: str | None
    confidence: float
    start: int
    end: int
