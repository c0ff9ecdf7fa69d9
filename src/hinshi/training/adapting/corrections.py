"""Checking a user's corrected tags, and learning their corrected lemmas."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from hinshi import _native
from hinshi.errors import InputError
from hinshi.formats import Sentence
from hinshi.tagger import Tagger
from hinshi.training.arrays import Arrays, to_tensors
from hinshi.training.data.tag_set import Analysis
from hinshi.training.lemmas import LemmaSources, learn_lemmatizer
from hinshi.training.lemmas.analyses import Analyses
from hinshi.training.lemmas.spelling import CachedOrthography, Spelling
from hinshi.training.lemmas.tables import ExceptionTables
from hinshi.training.lemmas.treebank import Occurrence, occurrences
from hinshi.training.reporting import Report


class _AnalysedForm(NamedTuple):
    form: Spelling
    analysis: int


class _LemmaPair(NamedTuple):
    given: str  # The lemma in the user's sentences.
    predicted: str  # The base model's lemma.


def check_pairs(base: Tagger, sentences: Sequence[Sentence]) -> None:
    """Reject a word whose UPOS was corrected but not its XPOS, or the other way round."""
    if "upos" not in base.tagsets or "xpos" not in base.tagsets:
        return
    known_pairs = {(analysis[0], analysis[1]) for analysis in base.analyses}
    known_upos = {upos for upos, _ in known_pairs}
    known_xpos = {xpos for _, xpos in known_pairs}
    for sentence in sentences:
        for index, (upos, xpos) in enumerate(zip(sentence.upos, sentence.xpos, strict=True)):
            if upos not in known_upos or xpos not in known_xpos or (upos, xpos) in known_pairs:
                continue
            token = base.tag_words(sentence.forms)[index]
            if upos == token.upos or xpos == token.xpos:
                message = (
                    f"{sentence.forms[index]!r} is tagged {upos}/{xpos}, a pair that the model has "
                    f"never seen; it gives {token.upos}/{token.xpos}. Correct both tags, or "
                    "write _ for the one that you are not sure of"
                )
                source = sentence.source or "the sentences"
                raise InputError(source, _line_number(sentence, index), message)


def corrected_lemmas(
    base: Arrays, sentences: Sequence[Sentence], analysis_names: Sequence[Analysis], report: Report
) -> Arrays:
    """Return the base model's lemma tensors, with an override wherever the sentences disagree."""
    if "lemmas.pairs" not in base:
        return _learn_first_lemmas(base, sentences, analysis_names, report)
    arrays = {
        name: array for name, array in base.items() if name.startswith(("lemmas.", "normal_form."))
    }
    analyses = Analyses(analysis_names)
    orthography = CachedOrthography(arrays)
    lemmatizer = _native.Lemmatizer(to_tensors(arrays | analyses.to_arrays()))
    observed = _compare_lemmas(sentences, analyses, orthography, lemmatizer)
    corrections = _majority_corrections(observed)
    if not corrections:
        return arrays

    tables = ExceptionTables(arrays)
    # The same mistake is also fixed where the word has other features or other capitals.
    for word, lemmas in corrections.items():
        related_analyses = analyses.of_upos[analyses.upos[word.analysis]]
        for form in _casings(word.form, orthography):
            predicted = lemmatizer.lemmas([form.written] * len(related_analyses), related_analyses)
            for analysis, lemma in zip(related_analyses, predicted, strict=True):
                if lemma == lemmas.predicted and _AnalysedForm(form, analysis) not in observed:
                    tables.add_override(form, analysis, lemmas.given)
    # The corrections themselves come last, so that they win.
    for word, lemmas in corrections.items():
        tables.add_override(word.form, word.analysis, lemmas.given)

    corrected_words = {word.form.word for word in corrections}
    report(f"Lemmas corrected: {len(corrected_words):,}.")
    return arrays | tables.to_arrays()


def _line_number(sentence: Sentence, index: int) -> int | None:
    """Return a word's line. Formats with two tags have a line per word and per multiword token."""
    if not sentence.line:
        return None
    tokens_before = [token for token in sentence.multiword_tokens if token.first <= index]
    return sentence.line + index + len(tokens_before)


def _learn_first_lemmas(
    base: Arrays, sentences: Sequence[Sentence], analysis_names: Sequence[Analysis], report: Report
) -> Arrays:
    """Learn a lemmatizer for a model that has none. This needs a model with a normal form."""
    if "normal_form.variants" in base:
        arrays, _ = learn_lemmatizer(LemmaSources(sentences), analysis_names, base)
        return arrays
    if any(any(sentence.lemmas) for sentence in sentences):
        report("The data's lemmas are left out, as this older model has none.")
    return {}


def _compare_lemmas(
    sentences: Sequence[Sentence],
    analyses: Analyses,
    orthography: CachedOrthography,
    lemmatizer: _native.Lemmatizer,
) -> dict[_AnalysedForm, Counter[_LemmaPair]]:
    """Count the lemmas that the sentences give each word, each with the base model's lemma."""
    observed: dict[_AnalysedForm, Counter[_LemmaPair]] = defaultdict(Counter)
    for sentence in sentences:
        words = list(occurrences(sentence, analyses))
        word_analyses = [_analysis_of(word, analyses) for word in words]
        predicted_lemmas = lemmatizer.lemmas(sentence.forms, word_analyses)
        for word, analysis, predicted in zip(words, word_analyses, predicted_lemmas, strict=True):
            form = orthography.read(word.form)
            lemma = orthography.read(word.lemma or "")
            if form and lemma and not word.is_misspelt:
                observed[_AnalysedForm(form, analysis)][_LemmaPair(lemma.written, predicted)] += 1
    return observed


def _majority_corrections(
    observed: dict[_AnalysedForm, Counter[_LemmaPair]],
) -> dict[_AnalysedForm, _LemmaPair]:
    """Return the words whose lemma is corrected in the same way more than half the time."""
    corrections = {}
    for word, counts in observed.items():
        [(lemmas, count)] = counts.most_common(1)
        if lemmas.given != lemmas.predicted and count > counts.total() / 2:
            corrections[word] = lemmas
    return corrections


def _casings(form: Spelling, orthography: CachedOrthography) -> list[Spelling]:
    texts = [form.written, form.word, form.word.capitalize(), form.word.upper()]
    return [spelling for spelling in map(orthography.read, texts) if spelling]


def _analysis_of(word: Occurrence, analyses: Analyses) -> int:
    """Return a word's analysis. A partly tagged word gets the most frequent one of its UPOS."""
    if word.analysis is not None:
        return word.analysis
    return analyses.of_upos[word.upos][0] if word.upos else 0
