"""Text that the base model labels, to train on beside the new sentences."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from random import Random

from hinshi.formats import Sentence
from hinshi.tagger import Tagger
from hinshi.tokens import TAGSETS
from hinshi.training.data.labels import EMPTY_CELL, TAGS_IN_CELL, TagCollector
from hinshi.training.data.treebanks import columns_of

# A sentence this short is taken for a term, which must also be learnt among other words.
LONGEST_TERM = 3
SENTENCES_FOR_TERM = 30
MOST_SENTENCES_FOR_TERMS = 3000
# The share of a tag's uses that the new sentences must change, to have another convention for it.
CHANGED_TAG = 0.3
UNLABELLED = EMPTY_CELL * len(TAGSETS)


def is_term(sentence: Sentence) -> bool:
    return len(sentence.forms) <= LONGEST_TERM


def rehearsal(
    base: Tagger, sample: list[list[str]], new: list[Sentence], tags: TagCollector, seed: int
) -> Iterator[tuple[list[str], bytes]]:
    """The sample with the base model's probabilities, and then with the new terms put into it."""
    disputed = _disputed(base, new)
    labelled: list[list[bytes]] = []
    places = defaultdict(list)  # of each tag's words, where no neighbour has the same
    for number, words in enumerate(sample):
        columns: list[list[list[tuple[str, float]]]] = [
            base.best_tags(words, TAGS_IN_CELL, name) if name in base.tagsets else [[]] * len(words)
            for name in TAGSETS
        ]
        best = ["", *(own[0][0] for own in columns[TAGSETS.index(base.tagsets[0])]), ""]
        labelled.append([])
        for at, (form, *cells) in enumerate(zip(words, *columns, strict=True)):
            keys = [(column, own[0][0]) for column, own in enumerate(cells) if own]
            is_disputed = any(key in disputed or (*key, form.lower()) in disputed for key in keys)
            packed = (tags.cell(c, own) if own else EMPTY_CELL for c, own in enumerate(cells))
            labelled[-1].append(UNLABELLED if is_disputed else b"".join(packed))
            for key in keys if best[at + 1] not in (best[at], best[at + 2]) else ():
                places[key].append((number, at))
        yield words, b"".join(labelled[-1])

    random, terms = Random(seed), list(filter(is_term, new))
    for term in terms:
        own = list(zip(*columns_of(term), strict=True))
        # Its finest tag that the sample has, or else the one that the base model gives it.
        guess = TAGSETS.index(base.tagsets[0]), base.tag(term.forms)[-1]
        fitting = next(filter(None, map(places.get, [(1, own[-1][1]), (0, own[-1][0]), guess])), [])
        count = min(SENTENCES_FOR_TERM, MOST_SENTENCES_FOR_TERMS // len(terms) + 2, len(fitting))
        for number, at in random.sample(fitting, count):
            words, labels = list(sample[number]), list(labelled[number])
            words[at : at + 1], labels[at : at + 1] = term.forms, map(tags.certain, own)
            yield words, b"".join(labels)


def _disputed(base: Tagger, new: list[Sentence]) -> set[tuple[object, ...]]:
    """What the new sentences tag otherwise: a tag of the base model, or that tag on one word."""
    uses: Counter[tuple[object, ...]] = Counter()
    changes: Counter[tuple[object, ...]] = Counter()
    for name in base.tagsets[:2]:
        column = TAGSETS.index(name)
        for sentence, guesses in zip(
            new, base.tag_batch([s.forms for s in new], name), strict=True
        ):
            for form, tag, guess in zip(
                sentence.forms, columns_of(sentence)[column], guesses, strict=True
            ):
                # A list of terms is chosen for its mistakes, and says nothing about tags at large.
                keys = [(column, guess, form.lower()), *[(column, guess)] * (not is_term(sentence))]
                uses.update(keys if tag else ())
                changes.update(keys if tag and tag != guess else ())
    return {
        key
        for key, count in changes.items()
        if count > CHANGED_TAG * uses[key] and (len(key) == 3 or count >= 5)
    }
