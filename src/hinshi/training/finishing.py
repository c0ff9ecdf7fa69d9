"""Learning the lemmas of a trained model again, without training its network again."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from hinshi import _native
from hinshi.formats import Sentence
from hinshi.io.files import FilePath
from hinshi.model import Model
from hinshi.training.adapting.sample import sample_text
from hinshi.training.arrays import to_arrays, to_tensors, unpack_strings
from hinshi.training.data.corpus import encode_corpus
from hinshi.training.data.dictionary_file import read_dictionary
from hinshi.training.export.settled import training_sentences, with_settled_analyses
from hinshi.training.lemmas import LemmaSources, learn_lemmatizer, with_added_analyses
from hinshi.training.reporting import report_to_stderr
from hinshi.training.symbols import learn_symbols

REPLACED_TENSORS = ("lemmas.", "sample.", "settled.", "symbols.")


def with_lemmas(
    model: Model,
    treebank: Sequence[Sentence],
    silver: Sequence[FilePath] = (),
    dictionaries: Iterable[FilePath] = (),
    word_list: Iterable[str] = (),
    seed: int = 0,
) -> Model:
    """Return the model with the lemmatizer, and the other tables that `train` adds to a network.

    `word_list` holds untagged words of the language, the most frequent first.
    """
    corpus = encode_corpus(list(treebank), silver)
    arrays = {
        name: array
        for name, array in to_arrays(model.tensors).items()
        if not name.startswith(REPLACED_TENSORS)
    }
    sources = LemmaSources.from_corpus(
        treebank,
        corpus,
        [read_dictionary(path) for path in dictionaries],
        word_list,
        is_unspaced=model.is_unspaced,
    )
    analyses = _native.analyses(model.tensors)
    has_head = len(arrays["pairs.classes"]) < len(analyses)
    lemma_arrays, added_cells = learn_lemmatizer(
        sources, analyses, model=arrays, has_head=has_head, report=report_to_stderr
    )
    arrays = with_added_analyses(arrays, added_cells) | lemma_arrays | sample_text(corpus, seed)
    arrays |= learn_symbols(treebank, corpus, unpack_strings(arrays["tags.upos"]))
    finished = Model(model.description, to_tensors(arrays))
    return with_settled_analyses(finished, training_sentences(corpus), added_cells.forms)
