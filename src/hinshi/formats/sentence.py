"""Tagged sentences, as training and evaluation read them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class SurfaceToken(NamedTuple):
    """A token as it is written, which stands for the words `first` to `stop - 1`."""

    form: str
    first: int
    stop: int
    space_after: bool


@dataclass(slots=True)
class Sentence:
    """Each list has an item for each word; None marks a value that the file leaves out."""

    forms: list[str]
    upos: list[str | None]
    xpos: list[str | None]
    # The lists below are empty where the whole format lacks them.
    lemmas: list[str | None] = field(default_factory=list)
    heads: list[int | None] = field(default_factory=list)  # 0 is the root, 1 the first word
    relations: list[str | None] = field(default_factory=list)
    space_after: list[bool] = field(default_factory=list)
    multiword_tokens: list[SurfaceToken] = field(default_factory=list)
    text: str | None = None
    starts_paragraph: bool = False
    source: str = ""
    line: int = 0
    # "_" is a word without features, unless no word of its file has any.
    feats: list[str | None] = field(default_factory=list)
    # The right spelling of each misspelt word, from CorrectForm=. Empty if the sentence has none.
    correct_forms: list[str | None] = field(default_factory=list)
    # What the file says of the document or record that the sentence is in, such as its "id".
    document: Mapping[str, object] = field(default_factory=dict, compare=False)

    def tokens(self) -> list[SurfaceToken]:
        """The sentence as it is written: multiword tokens whole, other words as they are."""
        multiword = {token.first: token for token in self.multiword_tokens}
        tokens: list[SurfaceToken] = []
        at = 0
        while at < len(self.forms):
            spaced = self.space_after[at] if self.space_after else True
            tokens.append(multiword.get(at) or SurfaceToken(self.forms[at], at, at + 1, spaced))
            at = tokens[-1].stop
        return tokens
