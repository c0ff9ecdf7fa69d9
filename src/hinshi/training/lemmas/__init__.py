"""Learn a lemmatizer from a treebank, dictionaries and silver text.

The lemmatizer itself is in native/lemmas/. It looks a word up in tables of exceptions, and gives
any other word to a guesser. docs/lemmas.md describes it for users. These terms recur:

- word: A form in lower case and in the normal form. All tables are keyed by it.
- analysis: A UPOS, an XPOS and features that occur together. It is usually given by its index.
- context: A set of analyses that share rules. It is either an inflection class, or the group of
  all analyses with one UPOS.
- edit: A change at one end of a word, such as from -ies to -y.
- reading: The lemma of one word in one context.
- attested: Seen with a lemma in the treebank, or in silver text that has lemmas.
- listed: Found in a dictionary. A bare lemma is one that is listed without its inflected forms.

`learn_lemmatizer`, in `learner.py`, takes these steps:

1. Index the inputs (`sources.py`) by word (`evidence.py`, with `treebank.py` and `dictionary.py`).
   Drop the lemmas that a dictionary shows to be wrong (`annotation_errors.py`), and add the
   analyses that only a dictionary has (`cells.py`).
2. Make an example of each word whose lemma is certain (`examples.py`, `edits.py`). Find the
   inflection classes (`contexts.py`), and the rules for capital letters (`capitals.py`).
3. Train a guesser on the examples (`guesser.py`, `affix_trees.py`). Use it to find which lemmas
   exist (`known.py`), and to settle a reading for each word (`readings.py`, with `ranker.py` and
   `siblings.py`). The new readings are examples too, and the step is repeated.
4. Add the readings of misspelt words (`typos.py`). Run every reading through the engine
   (`checks.py`), and store those that it gets wrong as exceptions (`export.py`, `tables.py`).
5. Train a classifier for each word whose lemma depends on its neighbours (`neighbours.py`).

`verification.py` checks a finished model against its treebank.
"""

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
