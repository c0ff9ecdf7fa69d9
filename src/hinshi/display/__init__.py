"""Showing tagged text to people: in a notebook, and on a terminal."""

from hinshi.tokens import Token


# Saved pickles of results name this class, so it must not move.
class TaggedText(list[list[Token]]):
    """A list of sentences, each a list of tokens. Jupyter shows it as words with colored tags."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        from hinshi.display.notebook import sentences_html

        return sentences_html(self)
