"""A check of a finished model against the lemmas that its treebank is sure of."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from hinshi import _native
from hinshi.formats import Sentence
from hinshi.io.files import FilePath
from hinshi.model import Model
from hinshi.training.arrays import to_arrays
from hinshi.training.data.dictionary_file import read_dictionary
from hinshi.training.lemmas.analyses import Analyses
from hinshi.training.lemmas.spelling import Orthography
from hinshi.training.lemmas.treebank import consistent_occurrences, occurrences


class WrongLemma(NamedTuple):
    form: str
    upos: str
    expected: str
    found: str


def wrong_lemmas(
    model: Model, treebank: Iterable[Sentence], dictionaries: Iterable[FilePath] = ()
) -> list[WrongLemma]:
    """The words that a treebank always gives one lemma, three times or more, and the model another.

    Each word is given its right tags. A word is left out if the model has a lemma that the
    dictionaries list for it and the treebank does not, since that is the treebank's slip.
    """
    analyses = Analyses(_native.analyses(model.tensors))
    orthography = Orthography(to_arrays(model.tensors))
    fold = orthography.fold
    rows = chain.from_iterable(read_dictionary(path).rows for path in dictionaries)
    listed: dict[tuple[str, str], set[str]] = defaultdict(set)  # lemmas, by form and UPOS
    for row in rows:
        listed[fold(row.form), row.tags.upos].add(fold(row.lemma))
    listed_lemmas = set[str]().union(*listed.values())
    counts = Counter(chain.from_iterable(occurrences(each, analyses) for each in treebank))
    lemmatiser = _native.Lemmatizer(model.tensors)
    wrong = set()
    for each in consistent_occurrences(counts, orthography):
        expected = orthography.read(each.lemma or "")
        if each.analysis is None or not expected:
            continue
        [found] = lemmatiser.lemmas([each.form], [each.analysis])
        # Dictionaries list auxiliaries as verbs, and a row need not have a UPOS.
        parts_of_speech = (each.upos or "", "VERB" if each.upos == "AUX" else "", "")
        own = set[str]().union(
            *(listed.get((fold(each.form), upos), ()) for upos in parts_of_speech)
        )
        is_unlisted = bool(own) and expected.word not in own
        is_slip = is_unlisted and fold(found) in listed_lemmas and fold(found) != expected.word
        is_acronym = found.isupper() and found == each.form and fold(found) in own
        if found != expected.written and not is_slip and not is_acronym:
            wrong.add(WrongLemma(each.form, each.upos or "_", expected.written, found))
    return sorted(wrong)
