"""One wrapper for each tagger: a module with a class `Tagger`, and `train` if we train it.

Start-up time and memory are measured through the wrappers, so each imports little more than its
own library.
"""

from __future__ import annotations

import importlib

TYPE_CHECKING = False  # As in typing, which is slow to import.
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from hinshi.formats import Sentence

Sentences = list[list[str]]


class TaggerWrapper:
    """The interface of the wrappers. Each implements the part that its library can do.

    The timed methods return whatever the library returns, so that no conversion is timed.
    The other methods convert those results afterwards.
    """

    def tag(self, words: list[str]) -> Any:
        """Tag one sentence. This is timed. A wrapper overrides this, `tag_batch`, or both."""
        return self.tag_batch([words])[0]

    def tag_batch(self, batch: Sentences) -> list[Any]:
        """Tag many sentences. This is timed."""
        return [self.tag(words) for words in batch]

    def tag_texts(self, texts: list[str]) -> list[Any]:
        """Tokenize and tag raw texts. This is timed."""
        raise NotImplementedError

    def noun_phrases(self, texts: list[str]) -> list[Any]:
        """Return one item for each noun phrase in the raw texts. This is timed."""
        raise NotImplementedError

    def tag_names(self, tagged_sentence: Any) -> list[str]:
        """Return the tags in a result of `tag`."""
        return list(tagged_sentence)

    def tokens(self, tagged_text: Any) -> Sequence[Any]:
        """Return the tokens in one result of `tag_texts`."""
        return tagged_text

    def fields(self, token: Any) -> dict[str, str]:
        """Return a token's "form", and those of "upos", "xpos" and "lemma" that can be scored."""
        raise NotImplementedError


def load_tagger(module: str, options: dict[str, Any]) -> Any:
    """Import the wrapper `module`, and create its `Tagger` with the options."""
    return importlib.import_module(f"{__name__}.{module}").Tagger(**options)


def gold_tags(sentence: Sentence, tagset: str) -> list[str]:
    """Return a treebank sentence's tags in one tag set, with "_" where it has none."""
    return [tag or "_" for tag in getattr(sentence, tagset)]
