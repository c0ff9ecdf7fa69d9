"""Learn a segmenter, which splits raw text into sentences, tokens and words as a treebank does.

The segmenter itself is in native/segmenting/. It scans text with fixed rules, and puts each
doubtful case, such as "does a sentence end here?", to a classifier. `learn_segmenter`, in
`learner.py`, makes what it needs in these steps:

1. Rebuild the text of the treebank, with its spacing and paragraphs (`written_text.py`).
2. Build the vocabulary (`vocabulary.py`). It has each word's usual tag and capitalization
   (`usage.py`), the abbreviations (`abbreviations.py`), and the tokens that stand for several
   words (`multiword.py`, `clitics.py`, `enclitics.py`). The user's hints (`hints.py`) and silver
   text (`silver.py`) add to it.
3. For a language without spaces, learn where words end (`unspaced/`).
4. Add kinds of text that treebanks lack (`augmentation.py`). Lay all of it out as prose, wrapped
   lines and lists, with the right answer to each question (`layouts.py`).
5. Run the segmenter over that text to collect its questions, and train the classifiers on them
   (`classifiers.py`).

docs/raw-text.md describes the result for users.
"""

from hinshi.training.segmentation.hints import read_hints
from hinshi.training.segmentation.learner import learn_segmenter

__all__ = ["learn_segmenter", "read_hints"]
