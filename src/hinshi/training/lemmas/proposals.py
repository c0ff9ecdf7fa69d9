"""Lemmas for the words that a treebank lacks, from the lemmas that are known to exist.

Each known lemma is inflected. Where two give one form, as "tap" and "tape" may give "taping", the
form goes to the one that is commoner, inflects so more often, and has no other form in the class.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from hinshi.training.lemmas.classes import Classes, WordClass
from hinshi.training.lemmas.evidence import Entry
from hinshi.training.lemmas.known import KnownLemmas
from hinshi.training.lemmas.paradigm import Paradigm
from hinshi.training.lemmas.rules import find_edits, generalised
from hinshi.training.lemmas.spelling import LONGEST_WORD

MAJOR_SHARE = 0.2  # of a group's lemmas, for a class that does not inflect to be given the rest
FEWEST_WORDS, LEAST_SHARE = 30, 0.05  # Either is enough for a class that inflects.
LIKELY = 0.25  # A less probable form is made only if its lemma is common, or it is a known word.
LEAST_SCORE = 1.0
USUAL = 0.9  # A less probable form yields to a dictionary that has it under another lemma.
BARE_WEIGHT = 0.1


class Proposal(NamedTuple):
    score: float
    lemma: str
    probability: float  # that the lemma has this form; 1 if a dictionary lists it


Proposals = dict[str, Proposal]  # by folded word


def propose(
    group: WordClass,
    attested: Mapping[WordClass, Mapping[str, Entry]],
    paradigms: Mapping[WordClass, Paradigm],
    known: KnownLemmas,
    classes: Classes,
) -> dict[WordClass, Proposals]:
    """For each class in `paradigms`, which are those of one group, and for the group itself,
    which gets the irregular forms.
    """
    upos, stock = group.upos, known.stocks[group.upos]
    proposals: dict[WordClass, Proposals] = defaultdict(dict)
    inflected = {each: {entry.lemma for entry in attested[each].values()} for each in paradigms}
    open_classes = {
        place: paradigm
        for place, paradigm in paradigms.items()
        if _is_open(paradigm, len(inflected[place]), len(stock.attested))
    }
    often_irregular = [place for place in paradigms if paradigms[place].is_often_irregular]

    def offer(where: WordClass, word: str, lemma: str, weight: float, probability: float) -> None:
        rival = proposals[where].get(word)
        if len(word) <= LONGEST_WORD and (rival is None or weight * probability > rival.score):
            proposals[where][word] = Proposal(weight * probability, lemma, probability)

    for word, lemma, analyses in stock.forms:
        beginning, ending = find_edits(word, lemma)
        pattern, weight = (beginning, generalised(word, ending)), known.weight(upos, lemma)
        places = [classes.of(analysis) for analysis in analyses if analysis[0] == upos]
        places = places or [each for each in paradigms if pattern in paradigms[each].regular]
        for place in set(places) & paradigms.keys():
            offer(place, word, lemma, weight, 1)
            inflected[place].add(lemma)
        if word != lemma and not any(pattern in each.common for each in paradigms.values()):
            offer(group, word, lemma, weight, 1)
            for place in () if analyses else often_irregular:
                inflected[place].add(lemma)  # "sing" has "sang", so "singed" is of "singe".

    listed_forms = {word for word, lemma, _ in stock.forms if word != lemma}
    for lemma in {**stock.attested, **stock.listed}:
        weight = known.weight(upos, lemma)
        for place, paradigm in open_classes.items():
            doubt = paradigm.second_form_share if lemma in inflected[place] else 0.99
            for word, share, is_default in paradigm.forms(lemma):
                if word in listed_forms and not is_default and share < USUAL:
                    continue  # "flown" is of "fly", though "flow" might follow "grow".
                if (
                    share >= LIKELY
                    or is_default
                    or word in known.ranks
                    or weight * share >= LEAST_SCORE
                ):
                    # WordNet has both "taxi" and "taxis", and a plural is more often of the first.
                    is_bare = word == lemma and paradigm.inflects
                    offer(
                        place, word, lemma, weight * (BARE_WEIGHT if is_bare else 1), doubt * share
                    )

    # A word that is known in the group needs a likelier lemma to be another word in this class.
    rivals = {word: each.score for word, each in proposals[group].items()}
    for word, entry in attested[group].items():
        rivals.setdefault(word, known.weight(upos, entry.lemma))
    for place, paradigm in paradigms.items():
        if paradigm.inflects:
            for word in proposals[place].keys() & rivals.keys():
                if proposals[place][word].score < rivals[word]:
                    del proposals[place][word]
    return proposals


def _is_open(paradigm: Paradigm, lemmas: int, lemmas_of_group: int) -> bool:
    """Whether any lemma of the group may have a form in this class."""
    if paradigm.inflects:
        return lemmas >= min(FEWEST_WORDS, LEAST_SHARE * lemmas_of_group)
    return lemmas >= MAJOR_SHARE * lemmas_of_group
