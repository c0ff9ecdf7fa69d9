"""Learning lemmas from form and tag.

Each tag pair has trees that choose a rule from a word's affixes, and a table of the words that the
trees get wrong. The pairs of one UPOS also form a group. Those that inflect share its irregular
words, so "went" need not have been seen under each of them, and rare ones borrow its trees.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice

from hinshi.corpus import Sentence
from hinshi.files import FilePath, read_lines
from hinshi.training.arrays import Arrays
from hinshi.training.lemmas.context import Context
from hinshi.training.lemmas.evidence import Sightings, collect
from hinshi.training.lemmas.rules import LONGEST_WORD, NO_EDIT, Rule, fold
from hinshi.training.lemmas.tables import PairRoute, pack
from hinshi.training.lemmas.vocabulary import Candidates, guess_endings

FEWEST_WORDS_FOR_TREES = 10
MOST_KNOWN_WORDS = 300_000


def learn_lemmatiser(
    sentences: Iterable[Sentence],
    analyses: Sequence[tuple[str, ...]],
    known_words: Iterable[str] = (),
    dictionaries: Iterable[FilePath] = (),
    silver: Mapping[tuple[str, str, str, str, str], int] | None = None,
    encoding: str | None = None,
) -> Arrays:
    """The `lemmas.*` tensors for a model's (UPOS, XPOS) pairs; none if the data has no lemmas.

    `known_words` lists words of the language, the commonest first. It improves the lemmas of those
    that the treebank lacks.
    """
    pairs = [(upos, xpos) for upos, xpos, *_ in analyses]
    sightings = collect(sentences, pairs)
    if not any(sightings):
        return {}
    learner = _Learner(sightings, [upos for upos, _ in pairs])
    learner.add_attested_words()
    learner.add_guessed_words(known_words)
    return pack(learner.contexts, learner.routes, learner.words)


def check_dictionary(path: FilePath, encoding: str | None = None) -> None:
    """Raises `InputError` unless the file can be read as a dictionary."""
    for _ in read_lines(path, encoding):
        pass


class _Learner:
    def __init__(self, sightings: list[dict[str, Sightings]], upos: list[str]) -> None:
        self.contexts = [Context(words) for words in sightings]
        members = defaultdict(list)
        for pair, name in enumerate(upos):
            members[name].append(pair)
        groups = {}
        for name, group in members.items():
            groups[name] = group[0] if len(group) == 1 else len(self.contexts)
            if len(group) > 1:
                self.contexts.append(Context(_merge(sightings[pair] for pair in group)))
        self.routes = []
        for pair, name in enumerate(upos):
            context, group_number = self.contexts[pair], groups[name]
            rare = len(context.entries) < FEWEST_WORDS_FOR_TREES
            shares = group_number != pair and (context.inflects or rare)
            self.routes.append(PairRoute(group_number, shares, group_number if rare else pair))
        self.words: dict[tuple[int, str], Rule] = {}

    def add_attested_words(self) -> None:
        common = {
            entry.word
            for context in self.contexts
            if not context.names
            for entry in context.entries.values()
            if entry.spelling == entry.lemma
        }
        # The groups come last, and must be known first.
        for number, context in reversed(list(enumerate(self.contexts))):
            for word, entry in context.entries.items():
                fallback = self._fallback(number, word)
                is_group = number >= len(self.routes)
                if is_group and context.is_regular(entry, fallback):
                    continue
                rule = context.attested(entry, fallback, word in common)
                if is_group or rule != fallback:
                    self.words[number, word] = rule

    def add_guessed_words(self, known_words: Iterable[str]) -> None:
        attested = (word for context in self.contexts for word in context.entries)
        listed = map(fold, islice(known_words, MOST_KNOWN_WORDS))
        words = [w for w in dict.fromkeys(chain(listed, attested)) if 0 < len(w) <= LONGEST_WORD]
        ranks = {word: rank for rank, word in enumerate(words, 1)}
        lemmas = {
            group: Counter(entry.lemma for entry in self.contexts[group].entries.values())
            for group in {route.group for route in self.routes}
        }
        tags = {
            pair: Candidates(self.contexts[pair], lemmas[route.group], ranks)
            for pair, route in enumerate(self.routes)
            if route.trees == pair
            and self.contexts[pair].inflects
            and not self.contexts[pair].names
        }
        for pair, word, ending in guess_endings(tags, words):
            context, group = self.contexts[pair], self.routes[pair].group
            if word in context.entries or (group, word) in self.words:
                continue
            if (entry := self.contexts[group].entries.get(word)) and entry.beginning == NO_EDIT:
                ending = entry.ending
            if ending != context.endings.label(word[::-1]):
                self.words[pair, word] = context.predict(word)._replace(ending=ending)

    def _fallback(self, number: int, word: str) -> Rule:
        """What a word gets if a context has no entry of its own for it."""
        if number >= len(self.routes):
            return self.contexts[number].predict(word)
        group, shares_words, trees = self.routes[number]
        if shares_words and (group, word) in self.words:
            return self.words[group, word]
        return self.contexts[trees].predict(word)


def _merge(tables: Iterable[dict[str, Sightings]]) -> dict[str, Sightings]:
    merged: dict[str, Sightings] = defaultdict(Counter)
    for table in tables:
        for word, sightings in table.items():
            merged[word].update(sightings)
    return merged
