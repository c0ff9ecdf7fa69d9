"""How many inflected English forms get the right lemma when that lemma is held out of training.

The forms come from LemmInflect, and each is given its correct tag. A checksum divides the lemmas
into folds. For each fold, a lemmatizer is trained without that fold's lemmas: once with them
removed from the treebanks, and once with them removed from the dictionary too.
"""

from __future__ import annotations

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.metadata import PackageNotFoundError, distribution
from typing import NamedTuple

from benchmarks.run import Run
from benchmarks.table import ResultRow, ResultTable
from benchmarks.taggers import gold_tags
from hinshi import _native
from hinshi.errors import HinshiError
from hinshi.formats import Sentence, read_tagged
from hinshi.io.files import read_lines
from hinshi.training.arrays import to_tensors
from hinshi.training.data.corpus import encode_corpus
from hinshi.training.data.dictionary_file import read_dictionary
from hinshi.training.data.normal_form import normal_form_arrays
from hinshi.training.data.vectors import read_vectors
from hinshi.training.lemmas import LemmaSources, learn_lemmatizer
from hinshi.training.lemmas.analyses import Analyses

TREEBANKS = ("en_ewt", "en_gum_open")
FOLDS = 3
# A lemma is common if the treebanks have it this often with the same part of speech.
MIN_COMMON_COUNT = 2
# The tags of the columns in LemmInflect's table, for each part of speech.
INFLECTION_TAGS = {"NOUN": ["NNS"], "VERB": ["VBD", "VBN", "VBG", "VBZ"], "ADJ": ["JJR", "JJS"]}


class InflectedForm(NamedTuple):
    form: str
    upos: str
    xpos: str


def measure(run: Run) -> Iterator[ResultTable]:
    if not run.options.dictionary:
        raise HinshiError("it needs --dictionary, which recipes.english.dictionary writes")
    true_lemmas = read_inflections()
    sentences: list[Sentence] = []
    for name in TREEBANKS:
        sentences += read_tagged(run.data.treebank(name, "train"))
    dictionary = read_dictionary(run.options.dictionary).rows
    corpus = encode_corpus(sentences, run.options.silver)
    silver_words = corpus.count_silver_words()
    word_list = read_vectors(run.options.vectors).words if run.options.vectors else []
    analyses = list_analyses(sentences)

    tested: set[InflectedForm] = set()
    correct: dict[str, set[InflectedForm]] = defaultdict(set)
    for fold in range(FOLDS):
        forms = [form for form, lemmas in true_lemmas.items() if all_in_fold(lemmas, fold)]
        tested.update(forms)
        training_set = [without_fold(sentence, fold) for sentence in sentences]
        dictionaries = {
            "the treebanks": dictionary,
            "the dictionary too": [entry for entry in dictionary if fold_of(entry.lemma) != fold],
        }
        for held_out_of, entries in dictionaries.items():
            sources = LemmaSources(training_set, entries, silver_words, word_list=word_list)
            predicted = train_and_lemmatize(sources, analyses, forms)
            for form, lemma in zip(forms, predicted, strict=True):
                if lemma in true_lemmas[form]:
                    correct[held_out_of].add(form)

    columns = group_forms(tested, true_lemmas, sentences)
    rows = []
    for held_out_of, correct_forms in correct.items():
        row: ResultRow = {"held out of": held_out_of}
        for heading, group in columns.items():
            row[heading] = 100 * len(group & correct_forms) / len(group)
        rows.append(row)
    title = "Percentage of correct lemmas for held-out words"
    yield ResultTable("lemmas", title, rows, decimals=dict.fromkeys(columns, 2))


def read_inflections() -> dict[InflectedForm, set[str]]:
    """Return LemmInflect's inflected forms, each with the lemmas that it may have."""
    try:
        package = distribution("lemminflect")
    except PackageNotFoundError:
        raise HinshiError("it needs LemmInflect; run: pip install --no-deps lemminflect") from None
    lemmas = defaultdict(set)
    for line in read_lines(str(package.locate_file("lemminflect/resources/infl_lu.csv.gz"))):
        lemma, part_of_speech, *cells = line.split(",")
        upos = part_of_speech.upper()
        # The table leaves out a past participle that is the same as the past tense.
        if upos == "VERB" and len(cells) > 1 and not cells[1]:
            cells[1] = cells[0]
        for xpos, cell in zip(INFLECTION_TAGS.get(upos, []), cells, strict=False):
            for form in cell.split("/"):
                if form.isalpha() and form.islower() and form != lemma:
                    lemmas[InflectedForm(form, upos, xpos)].add(lemma)
    return lemmas


def fold_of(lemma: str | None) -> int:
    return zlib.crc32((lemma or "").lower().encode()) % FOLDS


def all_in_fold(lemmas: set[str], fold: int) -> bool:
    return all(fold_of(lemma) == fold for lemma in lemmas)


def without_fold(sentence: Sentence, fold: int) -> Sentence:
    """Return a copy of the sentence in which the fold's lemmas are unknown."""
    lemmas = [None if fold_of(lemma) == fold else lemma for lemma in sentence.lemmas]
    return replace(sentence, lemmas=lemmas)


def list_analyses(sentences: Sequence[Sentence]) -> list[tuple[str, str, str]]:
    """Return each combination of UPOS, XPOS and features, with the most frequent first."""
    counts: Counter[tuple[str, str, str]] = Counter()
    for sentence in sentences:
        columns = [gold_tags(sentence, tagset) for tagset in ("upos", "xpos", "feats")]
        counts.update(zip(*columns, strict=True))
    return [analysis for analysis, _ in counts.most_common()]


def train_and_lemmatize(
    sources: LemmaSources, analyses: list[tuple[str, str, str]], forms: Sequence[InflectedForm]
) -> list[str]:
    """Train a lemmatizer, and give it each form with the most frequent features of its tags."""
    arrays, _ = learn_lemmatizer(sources, analyses)
    arrays = arrays | Analyses(analyses).to_arrays() | normal_form_arrays()
    lemmatizer = _native.Lemmatizer(to_tensors(arrays))

    index_of_tags: dict[tuple[str, str], int] = {}
    for index, (upos, xpos, _) in enumerate(analyses):
        index_of_tags.setdefault((upos, xpos), index)
    words = [form.form for form in forms]
    analysis_indexes = [index_of_tags[form.upos, form.xpos] for form in forms]
    return lemmatizer.lemmas(words, analysis_indexes)


def group_forms(
    forms: set[InflectedForm],
    true_lemmas: dict[InflectedForm, set[str]],
    sentences: Sequence[Sentence],
) -> dict[str, set[InflectedForm]]:
    """Return the forms that each column of the table counts, by its heading."""
    counts: Counter[tuple[str | None, str | None]] = Counter()
    for sentence in sentences:
        counts.update(zip(sentence.lemmas, sentence.upos, strict=True))

    def is_common(form: InflectedForm) -> bool:
        return any(counts[lemma, form.upos] >= MIN_COMMON_COUNT for lemma in true_lemmas[form])

    common = set(filter(is_common, forms))
    groups = {
        "nouns": {form for form in common if form.upos == "NOUN"},
        "verbs": {form for form in common if form.upos == "VERB"},
        "adjectives": {form for form in common if form.upos == "ADJ"},
        "all three": common,
        "with rare lemmas": forms,
    }
    return {f"{name} ({len(group):,})": group for name, group in groups.items()}
