"""All that lemmas are learnt from."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from hinshi.errors import InputError
from hinshi.formats import Sentence
from hinshi.training.data.corpus import Corpus
from hinshi.training.data.dictionary_file import DictionaryFile, Row
from hinshi.training.data.labels import Partial

MAX_SILVER_SENTENCES = 150_000


@dataclass
class LemmaSources:
    treebank: Sequence[Sentence]
    dictionary: Sequence[Row] = ()
    # How often each form has each UPOS, XPOS and features in silver text.
    silver_words: Mapping[tuple[str, Partial], int] = field(default_factory=dict)
    # How often a teacher gave each form, UPOS, XPOS, features and lemma.
    silver_lemmas: Mapping[tuple[str, ...], int] = field(default_factory=dict)
    # These need no lemmas, and show which neighbours go with which lemma.
    silver_sentences: Iterable[Sentence] = ()
    # Words without tags, the commonest first.
    word_list: Iterable[str] = ()

    @staticmethod
    def from_corpus(
        treebank: Sequence[Sentence],
        corpus: Corpus,
        dictionaries: Sequence[DictionaryFile],
        word_list: Iterable[str],
        is_unspaced: bool,
    ) -> LemmaSources:
        for file in dictionaries:
            _check_column_order(file, treebank)
        rows = [row for file in dictionaries for row in file.rows]
        if is_unspaced:  # A bare list is then for cutting words, and has inflected forms too.
            rows = [row for row in rows if any(row.tags) or row.form != row.lemma]
        return LemmaSources(
            treebank,
            rows,
            corpus.count_silver_words(),
            corpus.silver_lemmas,
            corpus.silver_sentences(MAX_SILVER_SENTENCES),
            word_list,
        )


def _check_column_order(file: DictionaryFile, treebank: Sequence[Sentence]) -> None:
    if file.has_header:
        return
    pairs = {pair for each in treebank for pair in zip(each.forms, each.lemmas, strict=False)}
    inflected = [row for row in file.rows if row.form != row.lemma]
    swapped = [row for row in inflected if (row.lemma, row.form) in pairs]
    if len(swapped) > sum((row.form, row.lemma) in pairs for row in inflected):
        message = (
            f"the treebank has {swapped[0].form!r} as the lemma of {swapped[0].lemma!r}, but "
            "without a header the form comes first; add a header that names the columns"
        )
        raise InputError(file.source, None, message)
