"""Cells of a paradigm, such as a first-person future, that only a dictionary has."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from hinshi.feats import Features, format_feats
from hinshi.training.arrays import Arrays, pack_strings, unpack_strings
from hinshi.training.data.dictionary_file import Tags
from hinshi.training.lemmas.analyses import Analyses, Analysis
from hinshi.training.lemmas.dictionary import Dictionary

# A cell that fewer of a part of speech's lemmas have is taken for a slip.
MIN_LEMMA_FRACTION = 0.01
# If tagged text has this many of a cell's forms, it has its own way of labelling them.
MIN_TAGGED_FORMS = 3
# A network that saw an analysis less often than this cannot be relied on to give it.
MIN_LEARNT_USES = 20
MAX_FORMS = 15_000  # at 6 bytes each
# The head never gives a new analysis by itself: it scores this much less than the one it copies.
SCORE_PENALTY = 5.0


@dataclass
class AddedCells:
    # Each new analysis, with the index of the known one that is most like it.
    analyses: dict[Analysis, int] = field(default_factory=dict)
    # The forms that have one reading, which the network has not learnt.
    forms: list[tuple[str, Analysis]] = field(default_factory=list)


def find_cells(
    dictionary: Dictionary, text: Mapping[tuple[str, int], int], analyses: Analyses
) -> AddedCells:
    """`text` counts tagged words with their analyses."""
    tagged = {(word, analyses.upos[analysis]) for word, analysis in text}
    members: dict[tuple[str, Tags], list[tuple[str, str]]] = defaultdict(list)
    for (word, upos), entries in dictionary.entries.items():
        for entry in entries:
            if entry.tags.feats:
                members[upos, entry.tags].append((word, entry.lemma))
    lemma_counts = Counter(upos for _, upos in dictionary.frequencies)
    listed_names: dict[str, set[str]] = defaultdict(set)
    for upos, tags in members:
        listed_names[upos] |= analyses.comparable(upos, tags.feats).keys()

    cells = AddedCells()
    rare: dict[tuple[str, Tags], Analysis] = {}
    for (upos, tags), forms in members.items():
        features = analyses.comparable(upos, tags.feats)
        is_one_cell = features and all(len(values) == 1 for values in features.values())
        if not is_one_cell or len(forms) < MIN_LEMMA_FRACTION * lemma_counts[upos]:
            continue
        own = [word for word, _ in forms if len(dictionary.entries[word, upos]) == 1]
        fitting = [
            index
            for index in analyses.match(upos, tags).analyses
            if features.keys() <= analyses.features[index].keys()
        ]
        if len(fitting) == 1 and analyses.uses[fitting[0]] < MIN_LEARNT_USES:
            rare[upos, tags] = analyses.names[fitting[0]]
        elif not fitting and sum((word, upos) in tagged for word in own) < MIN_TAGGED_FORMS:
            nearest = _nearest(analyses, upos, tags.xpos, features)
            # It keeps the features that the dictionary says nothing about, such as Polarity.
            kept = {
                n: v for n, v in analyses.features[nearest].items() if n not in listed_names[upos]
            }
            analysis = (*analyses.names[nearest][:2], format_feats(kept | features))
            if analysis not in analyses.names:
                cells.analyses[analysis] = nearest
                rare[upos, tags] = analysis

    cells.forms = _forms_with_one_reading(dictionary, members, rare, tagged)
    return cells


def _forms_with_one_reading(
    dictionary: Dictionary,
    members: Mapping[tuple[str, Tags], Iterable[tuple[str, str]]],
    rare: Mapping[tuple[str, Tags], Analysis],
    tagged: set[tuple[str, str]],
) -> list[tuple[str, Analysis]]:
    """A form that is only in rare cells takes the first. Those of common lemmas come first."""
    uses = Counter(
        (entry.lemma, upos)
        for word, upos in tagged
        for entry in dictionary.entries.get((word, upos), ())
    )
    found = []
    for (upos, tags), analysis in rare.items():
        for word, lemma in members[upos, tags]:
            entries = dictionary.entries[word, upos]
            is_only_rare = all((upos, entry.tags) in rare for entry in entries)
            if is_only_rare and entries[0].tags == tags and (word, upos) not in tagged:
                found.append((-uses[lemma, upos], word, analysis))
    return [(word, analysis) for _, word, analysis in sorted(found)[:MAX_FORMS]]


def _nearest(analyses: Analyses, upos: str, xpos: str, features: Features) -> int:
    def likeness(index: int) -> tuple[bool, int, int]:
        own = analyses.features[index]
        shared = len(own.keys() & features.keys()) + len(own.items() & features.items())
        missing = len(own.keys() ^ features.keys())
        return analyses.names[index][1] == xpos, shared - missing, analyses.uses[index]

    return max(analyses.of_upos[upos], key=likeness)


def with_added_analyses(arrays: Arrays, cells: AddedCells) -> Arrays:
    """An exported network that also has the new analyses."""
    if not cells.analyses:
        return arrays
    copied = list(cells.analyses.values())
    feats = {name: index for index, name in enumerate(unpack_strings(arrays["tags.feats"]))}
    rows = arrays["tags.analyses"][copied]
    rows[:, 2] = [feats.setdefault(analysis[2], len(feats)) for analysis in cells.analyses]
    added = {"tags.analyses": rows, "pairs.of_analyses": arrays["pairs.of_analyses"][copied]}
    for name, array in arrays.items():
        if name.startswith("heads.") and ".output." in name:
            is_bias = name.endswith(".biases")
            added[name] = array[copied] - np.float32(SCORE_PENALTY) if is_bias else array[copied]
    extended = {name: np.concatenate([arrays[name], more]) for name, more in added.items()}
    return arrays | extended | {"tags.feats": pack_strings(feats)}
