"""Find the cells of a paradigm that a dictionary has, but the training text lacks or seldom has.

A cell is one combination of features, such as the first person singular of the future tense.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from hinshi.feats import Features, format_feats
from hinshi.training.arrays import Arrays, pack_strings, unpack_strings
from hinshi.training.data.dictionary_file import DictionaryTags
from hinshi.training.data.tag_set import FEATS, Analysis
from hinshi.training.lemmas.analyses import Analyses
from hinshi.training.lemmas.dictionary import Dictionary
from hinshi.training.lemmas.treebank import LemmaKey, WordKey

# A cell that a smaller fraction of its part of speech's lemmas have is taken for an error.
MIN_LEMMA_FRACTION = 0.01
# If tagged text has this many of a cell's forms, it just labels that cell in another way.
MIN_TAGGED_FORMS = 3
# A network that saw an analysis less often than this cannot be relied on to predict it.
MIN_LEARNT_USES = 20
MAX_FORMS = 15_000  # at 6 bytes each
# A new analysis scores this much less than the one that it copies, so the head never predicts it.
SCORE_PENALTY = 5.0


@dataclass
class AddedCells:
    """What a dictionary adds to a model's analyses.

    Attributes:
        analyses: Each new analysis, with the index of the most similar one that the model has.
        forms: The words that are only in new or rare cells, each with the analysis to give it.
    """

    analyses: dict[Analysis, int] = field(default_factory=dict)
    forms: list[tuple[str, Analysis]] = field(default_factory=list)


class _Cell(NamedTuple):
    upos: str
    tags: DictionaryTags


class _CellForm(NamedTuple):
    word: str
    lemma: str


def find_cells(
    dictionary: Dictionary, tagged_words: Iterable[tuple[str, int]], analyses: Analyses
) -> AddedCells:
    """Compare a dictionary's cells with `tagged_words`, the text's words and their analyses."""
    in_text = {(word, analyses.upos[analysis]) for word, analysis in tagged_words}
    forms_by_cell = _forms_by_cell(dictionary)
    lemma_counts = Counter(upos for _, upos in dictionary.frequencies)
    listed_features: dict[str, set[str]] = defaultdict(set)  # their names, for each UPOS
    for upos, tags in forms_by_cell:
        listed_features[upos].update(analyses.known_features(upos, tags.feats))

    added = AddedCells()
    rare_cells: dict[_Cell, Analysis] = {}
    for cell, forms in forms_by_cell.items():
        features = analyses.known_features(cell.upos, cell.tags.feats)
        if not features or any(len(values) > 1 for values in features.values()):
            continue  # These tags do not name a single cell.
        if len(forms) < MIN_LEMMA_FRACTION * lemma_counts[cell.upos]:
            continue
        matches = [
            index
            for index in analyses.match(cell.upos, cell.tags).analyses
            if features.keys() <= analyses.features[index].keys()
        ]
        if len(matches) == 1 and analyses.uses[matches[0]] < MIN_LEARNT_USES:
            rare_cells[cell] = analyses.names[matches[0]]
        elif not matches and not _is_in_text(cell, forms, dictionary, in_text):
            nearest = _nearest_analysis(analyses, cell, features)
            analysis = _new_analysis(analyses, nearest, features, listed_features[cell.upos])
            if analysis not in analyses.names:
                added.analyses[analysis] = nearest
                rare_cells[cell] = analysis

    added.forms = _forms_only_in(rare_cells, forms_by_cell, dictionary, in_text)
    return added


def _forms_by_cell(dictionary: Dictionary) -> dict[_Cell, list[_CellForm]]:
    forms = defaultdict(list)
    for (word, upos), entries in dictionary.entries.items():
        for entry in entries:
            if entry.tags.feats:
                forms[_Cell(upos, entry.tags)].append(_CellForm(word, entry.lemma))
    return forms


def _is_in_text(
    cell: _Cell, forms: list[_CellForm], dictionary: Dictionary, in_text: set[WordKey]
) -> bool:
    """Return whether the text has several of the forms that belong to this cell alone."""
    keys = [(form.word, cell.upos) for form in forms]
    found = [key for key in keys if key in in_text and len(dictionary.entries[key]) == 1]
    return len(found) >= MIN_TAGGED_FORMS


def _nearest_analysis(analyses: Analyses, cell: _Cell, features: Features) -> int:
    """Prefer the same XPOS, then the most similar features, and then the most uses."""

    def similarity(index: int) -> tuple[bool, int, int]:
        _, xpos, _ = analyses.names[index]
        other = analyses.features[index]
        shared_names = len(other.keys() & features.keys())
        shared_values = len(other.items() & features.items())
        unshared_names = len(other.keys() ^ features.keys())
        score = shared_names + shared_values - unshared_names
        return xpos == cell.tags.xpos, score, analyses.uses[index]

    return max(analyses.of_upos[cell.upos], key=similarity)


def _new_analysis(
    analyses: Analyses, nearest: int, features: Features, listed_features: set[str]
) -> Analysis:
    """Copy an analysis with new features. Those that the dictionary never mentions are kept."""
    upos, xpos, _ = analyses.names[nearest]
    old_features = analyses.features[nearest]
    kept = {name: old_features[name] for name in old_features if name not in listed_features}
    return upos, xpos, format_feats(kept | features)


def _forms_only_in(
    rare_cells: Mapping[_Cell, Analysis],
    forms_by_cell: Mapping[_Cell, list[_CellForm]],
    dictionary: Dictionary,
    in_text: set[WordKey],
) -> list[tuple[str, Analysis]]:
    """Return the unseen words that are only in rare cells, each with the first of its cells.

    The forms of the lemmas that the text uses most come first, as there is no room for all.
    """
    lemma_uses: Counter[LemmaKey] = Counter()
    for word, upos in in_text:
        for entry in dictionary.entries_of(word, upos):
            lemma_uses[entry.lemma, upos] += 1

    ranked = []
    for cell, analysis in rare_cells.items():
        for word, lemma in forms_by_cell[cell]:
            entries = dictionary.entries_of(word, cell.upos)
            if entries[0].tags != cell.tags or (word, cell.upos) in in_text:
                continue
            if all(_Cell(cell.upos, entry.tags) in rare_cells for entry in entries):
                ranked.append((-lemma_uses[lemma, cell.upos], word, analysis))
    ranked.sort()
    return [(word, analysis) for _, word, analysis in ranked[:MAX_FORMS]]


def with_added_analyses(arrays: Arrays, cells: AddedCells) -> Arrays:
    """Return an exported network's tensors, with a row for each new analysis."""
    if not cells.analyses:
        return arrays
    copied = list(cells.analyses.values())
    feats_numbers = {feats: i for i, feats in enumerate(unpack_strings(arrays["tags.feats"]))}
    tags = arrays["tags.analyses"][copied]
    for row, (_, _, feats) in zip(tags, cells.analyses, strict=True):
        row[FEATS] = feats_numbers.setdefault(feats, len(feats_numbers))

    new_rows = {"tags.analyses": tags, "pairs.of_analyses": arrays["pairs.of_analyses"][copied]}
    for name, array in arrays.items():
        if name.startswith("heads.") and ".output." in name:
            new_rows[name] = array[copied]
            if name.endswith(".biases"):
                new_rows[name] -= np.float32(SCORE_PENALTY)
    extended = {name: np.concatenate([arrays[name], rows]) for name, rows in new_rows.items()}
    return arrays | extended | {"tags.feats": pack_strings(feats_numbers)}
