"""Learning lemmas from a treebank, dictionaries and a teacher. docs/lemmas.md describes the whole.

Each class of analyses has trees that choose a rule from a word's affixes, and a table of the words
that the trees get wrong. The classes of one UPOS form a group, which has a table too, so that
"went" need not have been seen under each of them.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice

import numpy as np

from hinshi.formats import Sentence
from hinshi.io.files import FilePath
from hinshi.training.arrays import Arrays
from hinshi.training.lemmas.dictionary import check_dictionary, read_dictionary, the_right_way_round
from hinshi.training.lemmas.evidence import (
    Columns,
    Occurrence,
    by_analysis,
    dropped_separator,
    is_typo,
    looked_up,
    occurrences,
)
from hinshi.training.lemmas.learner import Learner
from hinshi.training.lemmas.neighbours import learn_choices
from hinshi.training.lemmas.sources import Evidence
from hinshi.training.lemmas.spelling import LONGEST_WORD, Alphabet
from hinshi.training.lemmas.tables import pack

__all__ = ["check_dictionary", "learn_lemmatiser"]

MOST_KNOWN_WORDS = 300_000


def learn_lemmatiser(
    sentences: Iterable[Sentence],
    analyses: Sequence[tuple[str, ...]],
    known_words: Iterable[str] = (),
    dictionaries: Iterable[FilePath] = (),
    silver: Mapping[tuple[str, ...], int] | None = None,
    encoding: str | None = None,
    tagged_text: Iterable[Sentence] = (),
    is_unspaced: bool = False,
) -> Arrays:
    """The `lemmas.*` tensors for a model's (UPOS, XPOS, features); none if no source has lemmas.

    `known_words` lists words of the language, the commonest first. `silver` counts a teacher's
    (form, UPOS, XPOS, features, lemma). `encoding` is that of the dictionaries. `tagged_text` needs
    no lemmas, and shows which neighbours go with which lemma.
    """
    triples = [(upos, xpos, feats) for upos, xpos, feats in analyses]
    columns = Columns(triples)
    tagged = [list(occurrences(sentence, columns)) for sentence in sentences]
    gold = Counter(word for word in chain.from_iterable(tagged) if word.lemma)
    taught: Counter[Occurrence] = Counter()
    for (form, upos, xpos, feats, lemma), count in (silver or {}).items():
        if lemma and (lemma != "_" or form == "_") and not is_typo(feats):
            taught[Occurrence(form, columns.analysis(upos, xpos, feats), lemma)] += count
    pairs = {(word.form, word.lemma) for word in gold}
    tables = (the_right_way_round(read_dictionary(path, encoding), pairs) for path in dictionaries)
    rows = list(chain.from_iterable(tables))
    if is_unspaced:  # A bare list is then for cutting words, and has inflected forms too.
        rows = [row for row in rows if row.tags or row.form != row.lemma]
    if not gold:
        gold, taught = taught or looked_up(chain.from_iterable(tagged), rows), Counter()
    if not gold:
        return {}

    alphabet = Alphabet({word.form for word in gold})
    listed = map(alphabet.fold, islice(known_words, MOST_KNOWN_WORDS))
    ranked = dict.fromkeys(word for word in listed if 0 < len(word) <= LONGEST_WORD)
    ranks = {word: rank for rank, word in enumerate(ranked, 1)}
    evidence = Evidence(
        by_analysis(((word, n) for word, n in gold.items() if not word.is_misspelt), alphabet),
        rows,
        ranks,
        alphabet,
    )
    evidence.add_silver(by_analysis(taught.items(), alphabet))
    evidence.add_corrections(
        by_analysis(((word, n) for word, n in gold.items() if word.is_misspelt), alphabet)
    )
    learner = Learner(evidence, triples, ranks)
    groups = {
        analysis[0]: route.group for analysis, route in zip(analyses, learner.routes, strict=True)
    }
    text = (list(occurrences(sentence, columns)) for sentence in tagged_text)
    capitals = alphabet.capitals(word for context in learner.contexts for word in context.entries)
    return {
        **pack(learner.contexts, learner.routes, learner.words, capitals),
        **learn_choices(tagged, text, groups, alphabet),
        "lemmas.thousands_separator": np.array([ord(dropped_separator(gold) or "\0")], np.uint8),
    }
