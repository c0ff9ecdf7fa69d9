"""Learning lemmas from dictionaries, a treebank and tagged text. docs/lemmas.md describes it."""

from hinshi.training.data.dictionary_file import DictionaryFile, read_dictionary
from hinshi.training.lemmas.cells import Cells, with_analyses
from hinshi.training.lemmas.learner import learn_lemmatiser
from hinshi.training.lemmas.sources import Sources
from hinshi.training.lemmas.verification import wrong_lemmas

__all__ = [
    "Cells",
    "DictionaryFile",
    "Sources",
    "learn_lemmatiser",
    "read_dictionary",
    "with_analyses",
    "wrong_lemmas",
]
