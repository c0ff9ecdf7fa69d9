"""What a treebank says about the lemma of each word."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress

from hinshi.corpus import Sentence
from hinshi.training.lemmas.rules import LONGEST_WORD, Shape, find_edits, fold, lower, shape_of

# How often each lemma was given to a word, for each shape of its form.
Sightings = Counter[tuple[Shape, str]]


class Entry:
    """A word under one tag, with the lemma that most of its occurrences have."""

    __slots__ = ("beginning", "count", "ending", "lemma", "spelling", "spellings", "word")

    def __init__(self, word: str, sightings: Sightings) -> None:
        lemmas: Counter[str] = Counter()
        for (_, lemma), count in sightings.items():
            lemmas[lower(lemma)] += count
        self.word = word
        self.lemma, self.count = lemmas.most_common(1)[0]
        self.beginning, self.ending = find_edits(word, self.lemma)
        self.spellings = {key: n for key, n in sightings.items() if lower(key[1]) == self.lemma}
        totals: Counter[str] = Counter()
        for (_, spelling), count in self.spellings.items():
            totals[spelling] += count
        self.spelling = totals.most_common(1)[0][0]


def collect(
    sentences: Iterable[Sentence], pairs: Sequence[tuple[str, str]]
) -> list[dict[str, Sightings]]:
    """For each pair, the sightings of each folded word."""
    counts = Counter(chain.from_iterable(map(_whole_words, sentences)))
    has_upos, has_xpos = (any(pair[column] != "_" for pair in pairs) for column in (0, 1))
    numbers = {pair: number for number, pair in enumerate(pairs)}
    words: list[dict[str, Sightings]] = [defaultdict(Counter) for _ in pairs]
    for (form, lemma, upos, xpos), count in counts.items():
        pair = (upos if upos and has_upos else "_", xpos if xpos and has_xpos else "_")
        if form and lemma and pair in numbers and max(len(form), len(lemma)) <= LONGEST_WORD:
            words[numbers[pair]][fold(form)][shape_of(form), lemma] += count
    return words


def _whole_words(sentence: Sentence) -> Iterator[tuple[str, str | None, str | None, str | None]]:
    words = zip(sentence.forms, sentence.lemmas, sentence.upos, sentence.xpos, strict=False)
    if "goeswith" not in sentence.relations:
        return words
    # The first part of a word that was typed with a space holds the lemma of the whole.
    return compress(words, (name != "goeswith" for name in (*sentence.relations[1:], None)))
