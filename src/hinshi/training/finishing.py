"""Lemmas and a sample for a network that is trained already, so that they can change without it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from hinshi import _native
from hinshi.formats import Sentence
from hinshi.io.files import FilePath
from hinshi.model import Model
from hinshi.training.adapting.sample import sample_text
from hinshi.training.arrays import to_arrays, to_tensors
from hinshi.training.data.corpus import Corpus
from hinshi.training.data.dictionary_file import read_dictionary
from hinshi.training.data.labels import TagCollector
from hinshi.training.export.settled import training_sentences, with_settled_analyses
from hinshi.training.lemmas import LemmaSources, learn_lemmatizer, with_added_analyses
from hinshi.training.saving import report_to_stderr


def with_lemmas(
    network: Model,
    treebank: Sequence[Sentence],
    silver: Sequence[FilePath] = (),
    dictionaries: Iterable[FilePath] = (),
    word_list: Iterable[str] = (),
    seed: int = 0,
) -> Model:
    """What `train` would add. `word_list` has words without tags, the commonest first."""
    corpus = Corpus(list(treebank), silver, TagCollector(), None)
    arrays = {
        name: array
        for name, array in to_arrays(network.tensors).items()
        if not name.startswith(("lemmas.", "sample.", "settled."))
    }
    files = [read_dictionary(path) for path in dictionaries]
    sources = LemmaSources.from_corpus(
        treebank, corpus, files, word_list, "text.alphabet" in arrays
    )
    analyses = _native.analyses(network.tensors)
    has_head = len(arrays["pairs.classes"]) < len(analyses)
    lemmas, cells = learn_lemmatizer(sources, analyses, arrays, has_head, report_to_stderr)
    arrays = with_added_analyses(arrays, cells) | lemmas | sample_text(corpus, seed)
    model = Model(network.description, to_tensors(arrays))
    return with_settled_analyses(model, training_sentences(corpus), cells.forms)
