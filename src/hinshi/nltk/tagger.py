"""A tagger for the parts of NLTK that take one."""

from __future__ import annotations

from collections.abc import Iterable

from nltk.tag.api import TaggerI  # type: ignore[import-untyped]

from hinshi.errors import HinshiError
from hinshi.nltk.conventions import PennTagger, TaggedSentence
from hinshi.tagger import Tagger, load
from hinshi.tokens import TAGSETS

PENN_TAGS = frozenset(("DT", "NN", "NNS", "VBZ", "VBD"))


class HinshiTagger(TaggerI):  # type: ignore[misc]
    """NLTK's `TaggerI` over a hinshi tagger, by default the bundled one.

    A model with Penn Treebank tags follows `pos_tag`, and takes `tagset="universal"`. Any other,
    and any with `tagset="upos"` or `"xpos"`, gives its own tags.
    """

    def __init__(self, tagger: Tagger | None = None, tagset: str | None = None) -> None:
        self._tagger, self._tagset = tagger or load(), tagset
        is_penn = "xpos" in self._tagger.tagsets and PENN_TAGS.issubset(self._tagger.tags("xpos"))
        self._penn = PennTagger(self._tagger) if is_penn and tagset not in TAGSETS else None
        choices = (None, *self._tagger.tagsets, *["universal"] * is_penn)
        if tagset not in choices:
            raise HinshiError(f"tagset must be one of {choices} for this model, not {tagset!r}")

    def tag(self, tokens: Iterable[str]) -> TaggedSentence:
        if self._penn:
            return self._penn.tag(tokens, self._tagset)
        words = tokens if isinstance(tokens, str) else list(tokens)
        return list(zip(words, self._tagger.tag(words, self._tagset), strict=True))
