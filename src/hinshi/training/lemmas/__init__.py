"""Learning lemmas from dictionaries, a treebank and tagged text. docs/lemmas.md describes it."""

from hinshi.training.lemmas.cells import AddedCells, with_added_analyses
from hinshi.training.lemmas.learner import learn_lemmatizer
from hinshi.training.lemmas.sources import LemmaSources
from hinshi.training.lemmas.verification import wrong_lemmas

__all__ = [
    "AddedCells",
    "LemmaSources",
    "learn_lemmatizer",
    "with_added_analyses",
    "wrong_lemmas",
]
