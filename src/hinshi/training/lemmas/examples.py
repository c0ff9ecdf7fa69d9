"""Collect the words whose lemma is certain, and find out from them which contexts inflect."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from hinshi.training.lemmas.analyses import Matches
from hinshi.training.lemmas.contexts import Contexts, LemmaExample, WordInContext
from hinshi.training.lemmas.dictionary import Dictionary
from hinshi.training.lemmas.edits import NO_EDITS, Edit, find_edits
from hinshi.training.lemmas.evidence import Evidence
from hinshi.training.lemmas.treebank import MIN_CONVENTION_COUNT, lemma_counts

# A word's rare lemma is no example if another of its lemmas is over this many times as frequent.
MAX_FREQUENCY_RATIO = 10
# A context inflects if this fraction of its words differ from their lemmas. Typos and
# abbreviations alone stay well below it.
MIN_INFLECTION_RATE = 0.1
# The regular endings of a context are this many of its most frequent ones.
MAX_REGULAR_ENDINGS = 5


def certain_examples(evidence: Evidence) -> list[LemmaExample]:
    """Return an example for each word whose lemma a source gives. The attested come first."""
    return [
        *_attested_examples(evidence),
        *_listed_examples(evidence),
        *_examples_with_tags_from_text(evidence),
    ]


def _attested_examples(evidence: Evidence) -> Iterator[LemmaExample]:
    for (word, upos), attestations in evidence.attested.items():
        counts = lemma_counts(attestations)
        is_in_treebank = (word, upos) in evidence.treebank
        for analysis, lemma in attestations:
            if counts[lemma] * MAX_FREQUENCY_RATIO >= max(counts.values()):
                edits = find_edits(word, lemma)
                is_common = is_in_treebank and counts[lemma] >= MIN_CONVENTION_COUNT
                yield LemmaExample(word, upos, Matches.of(analysis), edits, is_common)


def _listed_examples(evidence: Evidence) -> Iterator[LemmaExample]:
    for (word, upos), entries in evidence.dictionary.entries.items():
        for entry in entries:
            # An entry without tags may be of another part of speech, so it is a last resort.
            if entry.is_tagged or not evidence.attested:
                yield LemmaExample(word, upos, entry.matches, find_edits(word, entry.lemma))


def _examples_with_tags_from_text(evidence: Evidence) -> Iterator[LemmaExample]:
    """Yield the words whose lemma comes from a source, and whose analysis from tagged text."""
    for word, analysis in evidence.word_counts:
        upos = evidence.analyses.upos[analysis]
        attestations = evidence.attested.get((word, upos), Counter())
        if any(attested_analysis is not None for attested_analysis, _ in attestations):
            continue
        if any(entry.matches.is_exact for entry in evidence.dictionary.entries_of(word, upos)):
            continue
        lemmas = list(lemma_counts(attestations)) or evidence.dictionary.lemmas_of(word, upos)
        # A bare lemma may also be a form of another lemma, so it too is only a last resort.
        is_bare_lemma = not attestations and lemmas == [word]
        if len(lemmas) == 1 and not (is_bare_lemma and evidence.attested):
            yield LemmaExample(word, upos, Matches.of(analysis), find_edits(word, lemmas[0]))


class InflectionRates:
    """How often the words of each context differ from their lemmas.

    Attributes:
        of_context: The fraction of each context's words that do.
        inflecting: The contexts with a high rate, among those that an analysis belongs to.
    """

    def __init__(self, examples: Sequence[LemmaExample], contexts: Contexts) -> None:
        totals: Counter[int] = Counter()
        inflected: Counter[int] = Counter()
        for example in examples:
            if not example.matches.is_exact:
                continue
            for context in {*contexts.of_matches(example.matches), contexts.group[example.upos]}:
                totals[context] += 1
                if example.edits != NO_EDITS:
                    inflected[context] += 1
        self.of_context = [
            inflected[context] / max(totals[context], 1) for context in range(len(contexts))
        ]
        self.inflecting = {context for context in contexts.representative if self.is_high(context)}

    def is_high(self, context: int) -> bool:
        return self.of_context[context] >= MIN_INFLECTION_RATE


def contested_forms(
    examples: Sequence[LemmaExample],
    dictionary: Dictionary,
    contexts: Contexts,
    rates: InflectionRates,
) -> list[WordInContext]:
    """Return the regular forms that two bare lemmas could have: "pined", of "pin" or "pine"."""
    endings: dict[int, Counter[Edit]] = defaultdict(Counter)
    for example in examples:
        if example.matches.is_exact:
            for context in contexts.of_matches(example.matches) & rates.inflecting:
                endings[context][example.edits.ending] += 1

    contested = []
    for context, counts in endings.items():
        lemmas = dictionary.bare_lemmas.get(contexts.upos[context], [])
        regular = [edit for edit, count in counts.most_common(MAX_REGULAR_ENDINGS) if count > 1]
        forms: Counter[str] = Counter()
        for edit in regular:
            for lemma in lemmas:
                if lemma.endswith(edit.added):
                    forms[lemma.removesuffix(edit.added) + edit.removed] += 1
        contested += [(form, context) for form, count in forms.items() if count > 1]
    return contested
