"""The words whose lemma is sure, and what they show about each class."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from hinshi.training.lemmas.analyses import Matches
from hinshi.training.lemmas.classes import Classes, Example
from hinshi.training.lemmas.dictionary import Dictionary
from hinshi.training.lemmas.edits import NO_EDIT, Edit, find_edits
from hinshi.training.lemmas.evidence import Evidence
from hinshi.training.lemmas.treebank import WELL_ATTESTED, lemma_counts

MAX_REGULAR_ENDINGS = 5  # of each class
# Typos and abbreviations stay well below this fraction of a class's words.
MIN_INFLECTED_FRACTION = 0.1
# A word's rare lemma teaches nothing if another is this many times as common.
MAX_RARITY = 10


def sure_examples(evidence: Evidence) -> list[Example]:
    """The treebank's come first."""
    return [*_attested(evidence), *_listed(evidence), *_with_features_from_text(evidence)]


def _attested(evidence: Evidence) -> Iterator[Example]:
    for (word, upos), seen in evidence.attested.items():
        totals = lemma_counts(seen)
        for analysis, lemma in seen:
            if totals[lemma] * MAX_RARITY >= max(totals.values()):
                matches = Matches(() if analysis is None else (analysis,), True)
                is_common = totals[lemma] >= WELL_ATTESTED and (word, upos) not in evidence.taught
                yield Example(word, upos, matches, find_edits(word, lemma), is_common)


def _listed(evidence: Evidence) -> Iterator[Example]:
    for (word, upos), entries in evidence.dictionary.entries.items():
        for entry in entries:
            if entry.is_tagged or not evidence.attested:
                yield Example(word, upos, entry.matches, find_edits(word, entry.lemma))


def _with_features_from_text(evidence: Evidence) -> Iterator[Example]:
    """Tagged text shows the features of the words whose lemma comes without them."""
    for word, analysis in evidence.text:
        upos = evidence.analyses.upos[analysis]
        seen = evidence.attested.get((word, upos), Counter())
        entries = evidence.dictionary.entries.get((word, upos), [])
        has_features = any(each is not None for each, _ in seen)
        if has_features or any(entry.matches.is_exact for entry in entries):
            continue
        lemmas = list(lemma_counts(seen)) or evidence.dictionary.lemmas_of(word, upos)
        # A bare lemma may be another's form too, so it counts only where nothing else does.
        is_bare = not seen and lemmas == [word]
        if len(lemmas) == 1 and not (is_bare and evidence.attested):
            yield Example(word, upos, Matches((analysis,), True), find_edits(word, lemmas[0]))


def inflected_fractions(examples: Sequence[Example], classes: Classes) -> list[float]:
    """For each context, the fraction of its words that differ from their lemmas."""
    totals = [0] * len(classes.upos)
    inflected = [0] * len(classes.upos)
    for example in examples:
        if example.matches.is_exact:
            for context in {*classes.contexts(example.matches), classes.group[example.upos]}:
                totals[context] += 1
                if example.edits != (NO_EDIT, NO_EDIT):
                    inflected[context] += 1
    return [count / max(total, 1) for count, total in zip(inflected, totals, strict=True)]


def inflecting_contexts(fractions: Sequence[float], classes: Classes) -> set[int]:
    return {each for each in classes.representative if fractions[each] >= MIN_INFLECTED_FRACTION}


def contested_forms(
    examples: Sequence[Example], dictionary: Dictionary, classes: Classes, inflecting: set[int]
) -> list[tuple[str, int]]:
    """The regular forms that two bare lemmas may both have, as "pin" and "pine" may "pined"."""
    endings: dict[int, Counter[Edit]] = defaultdict(Counter)
    for example in examples:
        if example.matches.is_exact:
            for context in classes.contexts(example.matches) & inflecting:
                endings[context][example.edits[1]] += 1
    contested = []
    for context, counts in endings.items():
        lemmas = dictionary.bare_lemmas.get(classes.upos[context], ())
        forms = Counter(
            lemma.removesuffix(added) + removed
            for (removed, added), count in counts.most_common(MAX_REGULAR_ENDINGS)
            if count > 1
            for lemma in lemmas
            if lemma.endswith(added)
        )
        contested += [(form, context) for form, count in forms.items() if count > 1]
    return contested
