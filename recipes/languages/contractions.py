"""Teach the model contractions such as German "im" as single words.

hinshi splits "im" into "in" and "dem", but users may pass tokens from a tokenizer that does not.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from hinshi.formats import Sentence
from recipes.languages.silver import SilverSentence

SENTENCE_STEP = 24  # Only one sentence in this many is copied.


def copies_with_contractions(
    silver: Sequence[SilverSentence], gold: Iterable[Sentence]
) -> Iterator[SilverSentence]:
    """Yield copies of some sentences, with pairs of words contracted as the treebank does."""
    contractions = _find_contractions(gold)
    for words in silver[::SENTENCE_STEP]:
        contracted = _contract(words, contractions)
        if len(contracted) < len(words):
            yield contracted


def _find_contractions(gold: Iterable[Sentence]) -> dict[tuple[str, ...], str]:
    """Map the words of each multiword token to its most common spelling."""
    spellings: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for sentence in gold:
        for token in sentence.multiword_tokens:
            forms = tuple(sentence.forms[token.first : token.stop])
            spellings[forms][token.form] += 1
    return {forms: max(counts, key=counts.__getitem__) for forms, counts in spellings.items()}


def _contract(words: SilverSentence, contractions: dict[tuple[str, ...], str]) -> SilverSentence:
    """Replace pairs of words with their contraction, which gets the first word's labels."""
    contracted = []
    index = 0
    while index < len(words):
        pair = tuple(word.form for word in words[index : index + 2])
        if pair in contractions:
            contracted.append(words[index]._replace(form=contractions[pair]))
            index += 2
        else:
            contracted.append(words[index])
            index += 1
    return contracted
