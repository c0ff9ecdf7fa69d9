"""Tagged sentences, as training and evaluation read them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class SurfaceToken(NamedTuple):
    """A token as it is written in the text, such as "don't" for the words "do" and "n't".

    Attributes:
        form: The written token.
        first: The index of its first word in the sentence.
        stop: The index after its last word.
        space_after: Whether a space follows it.
    """

    form: str
    first: int
    stop: int
    space_after: bool


@dataclass(slots=True)
class Sentence:
    """A sentence with its tags and any other annotation.

    The lists have an item for each word, with None for a value that is missing. Those after `xpos`
    are empty if the file's format does not have them.

    Attributes:
        forms: The words.
        upos: Their universal part-of-speech tags.
        xpos: Their language-specific tags.
        lemmas: Their lemmas.
        heads: The number of each word's head. The first word is 1, and 0 is the root.
        relations: Their dependency relations.
        space_after: Whether a space follows each word.
        multiword_tokens: Only the written tokens that stand for several words.
        text: The sentence as raw text, if the file gives it.
        starts_paragraph: Whether it is the first sentence of a paragraph.
        source: The name of the file that it was read from.
        line: The line of that file on which its first token is.
        feats: Each word's features, such as "Number=Plur". "_" means that a word has none, unless
            no word in the file has any. Then the file is taken to be without this annotation.
        correct_forms: The right spelling of each misspelled word, from `CorrectForm=` in CoNLL-U.
            It is empty if the sentence has no such word.
        document: What the file says about the sentence's document or record, such as its id.
    """

    forms: list[str]
    upos: list[str | None]
    xpos: list[str | None]
    lemmas: list[str | None] = field(default_factory=list)
    heads: list[int | None] = field(default_factory=list)
    relations: list[str | None] = field(default_factory=list)
    space_after: list[bool] = field(default_factory=list)
    multiword_tokens: list[SurfaceToken] = field(default_factory=list)
    text: str | None = None
    starts_paragraph: bool = False
    source: str = ""
    line: int = 0
    feats: list[str | None] = field(default_factory=list)
    correct_forms: list[str | None] = field(default_factory=list)
    document: Mapping[str, object] = field(default_factory=dict, compare=False)

    def tokens(self) -> list[SurfaceToken]:
        """Return the tokens as they are written: each multiword token, and each other word."""
        multiword_tokens = {token.first: token for token in self.multiword_tokens}
        tokens: list[SurfaceToken] = []
        index = 0
        while index < len(self.forms):
            token = multiword_tokens.get(index)
            if token is None:
                space_after = self.space_after[index] if self.space_after else True
                token = SurfaceToken(self.forms[index], index, index + 1, space_after)
            tokens.append(token)
            index = token.stop
        return tokens
