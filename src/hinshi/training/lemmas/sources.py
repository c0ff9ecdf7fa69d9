"""The inputs of the lemma learner."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from hinshi.errors import InputError
from hinshi.formats import Sentence
from hinshi.training.data.corpus import Corpus
from hinshi.training.data.dictionary_file import DictionaryFile, DictionaryRow
from hinshi.training.data.labels import PartialAnalysis

# Only the neighbours' classifiers read whole sentences. This bounds the time that they take.
MAX_SILVER_SENTENCES = 150_000


@dataclass
class LemmaSources:
    """Everything that lemmas are learned from.

    Attributes:
        treebank: Tagged sentences, usually with lemmas.
        dictionary: The rows of all dictionaries.
        silver_words: How often silver text has each form with each UPOS, XPOS and features.
        silver_lemmas: How often it has each form, UPOS, XPOS, features and lemma, if it has lemmas.
        silver_sentences: Tagged sentences, which need no lemmas. They show which neighbours go
            with which lemma.
        word_list: Words without tags, the most frequent first.
    """

    treebank: Sequence[Sentence]
    dictionary: Sequence[DictionaryRow] = ()
    silver_words: Mapping[tuple[str, PartialAnalysis], int] = field(default_factory=dict)
    silver_lemmas: Mapping[tuple[str, ...], int] = field(default_factory=dict)
    silver_sentences: Iterable[Sentence] = ()
    word_list: Iterable[str] = ()

    @staticmethod
    def from_corpus(
        treebank: Sequence[Sentence],
        corpus: Corpus,
        dictionaries: Sequence[DictionaryFile],
        word_list: Iterable[str],
        is_unspaced: bool,
    ) -> LemmaSources:
        """Gather the sources of a training run, whose silver text is in `corpus`.

        Raises:
            InputError: If a dictionary without a header seems to have its lemmas first.
        """
        rows = []
        for dictionary in dictionaries:
            if not dictionary.has_header:
                _check_column_order(dictionary, treebank)
            rows += dictionary.rows
        if is_unspaced:
            # A plain list of words is then meant for the segmenter, and has inflected forms too.
            rows = [row for row in rows if any(row.tags) or row.form != row.lemma]
        return LemmaSources(
            treebank=treebank,
            dictionary=rows,
            silver_words=corpus.count_silver_words(),
            silver_lemmas=corpus.silver_lemmas,
            silver_sentences=corpus.silver_sentences(MAX_SILVER_SENTENCES),
            word_list=word_list,
        )

    def has_lemmas(self) -> bool:
        """Return whether any source pairs forms with their lemmas."""
        return (
            any(any(sentence.lemmas) for sentence in self.treebank)
            or any(row.form != row.lemma for row in self.dictionary)
            or bool(self.silver_lemmas)
        )


def _check_column_order(dictionary: DictionaryFile, treebank: Sequence[Sentence]) -> None:
    """Reject a file if the treebank agrees with more of its rows when they are read backwards."""
    attested: set[tuple[str, str | None]] = set()
    for sentence in treebank:
        attested.update(zip(sentence.forms, sentence.lemmas, strict=False))
    inflected = [row for row in dictionary.rows if row.form != row.lemma]
    in_order = [row for row in inflected if (row.form, row.lemma) in attested]
    swapped = [row for row in inflected if (row.lemma, row.form) in attested]
    if len(swapped) > len(in_order):
        message = (
            f"the treebank has {swapped[0].form!r} as the lemma of {swapped[0].lemma!r}, but "
            "without a header the form comes first; add a header that names the columns"
        )
        raise InputError(dictionary.source, None, message)
