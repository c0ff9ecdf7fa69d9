"""Silver sentences with their contractions whole, as `im` is in the output of other tokenisers."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from hinshi.formats import Sentence
from recipes.languages.silver import Words

ONE_SENTENCE_IN = 24


def with_contractions(silver: Sequence[Words], gold: Iterable[Sentence]) -> Iterator[Words]:
    """Copies of some sentences. A contraction gets the labels of its first word."""
    spellings = defaultdict(Counter)
    for sentence in gold:
        for token in sentence.multiword_tokens:
            spellings[tuple(sentence.forms[token.first : token.stop])][token.form] += 1
    for words in silver[::ONE_SENTENCE_IN]:
        contracted = []
        index = 0
        while index < len(words):
            pair = tuple(word.form for word in words[index : index + 2])
            if pair in spellings:
                [(form, _)] = spellings[pair].most_common(1)
                contracted.append(words[index]._replace(form=form))
                index += 2
            else:
                contracted.append(words[index])
                index += 1
        if len(contracted) < len(words):
            yield contracted
