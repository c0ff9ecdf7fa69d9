"""What a user's corrections say about lemmas, and whether their tags go together."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from hinshi import _native
from hinshi.errors import InputError
from hinshi.formats import Sentence
from hinshi.tagger import Tagger
from hinshi.training.arrays import Arrays, to_tensors
from hinshi.training.lemmas import LemmaSources, learn_lemmatizer
from hinshi.training.lemmas.analyses import Analyses, Analysis
from hinshi.training.lemmas.spelling import Orthography, Spelling
from hinshi.training.lemmas.tables import ExceptionTables
from hinshi.training.lemmas.treebank import occurrences


def check_pairs(base: Tagger, sentences: Sequence[Sentence]) -> None:
    """Refuses a word whose UPOS was corrected and its XPOS forgotten, or the other way round."""
    if base.tagsets[:2] != ("upos", "xpos"):
        return
    pairs = {analysis[:2] for analysis in base.analyses}
    known_upos, known_xpos = map(set, zip(*pairs, strict=True))
    for sentence in sentences:
        for index, (upos, xpos) in enumerate(zip(sentence.upos, sentence.xpos, strict=True)):
            if upos not in known_upos or xpos not in known_xpos or (upos, xpos) in pairs:
                continue
            guess = base.pipeline.tag_words(sentence.forms)[index]
            if upos == guess.upos or xpos == guess.xpos:
                message = (
                    f"{sentence.forms[index]!r} is tagged {upos}/{xpos}, a pair that the model has "
                    f"never seen; it gives {guess.upos}/{guess.xpos}. Correct both tags, or "
                    "write _ for the one that you are not sure of"
                )
                raise InputError(
                    sentence.source or "the sentences", _line(sentence, index), message
                )


def _line(sentence: Sentence, index: int) -> int | None:
    """Every format with two tags has a line for each word, and one for each multiword token."""
    tokens = sum(token.first <= index for token in sentence.multiword_tokens)
    return sentence.line + index + tokens if sentence.line else None


def corrected_lemmas(
    base: Arrays,
    sentences: Sequence[Sentence],
    analysis_names: Sequence[Analysis],
    report: Callable[[str], None],
) -> Arrays:
    """The base model's lemma tensors, with an override wherever the sentences disagree."""
    analyses = Analyses(analysis_names)
    if "lemmas.pairs" not in base:
        if "normal_form.variants" not in base:
            if any(any(each.lemmas) for each in sentences):
                report("The data's lemmas are left out, as this older model has none.")
            return {}
        return learn_lemmatizer(LemmaSources(sentences), analysis_names, base)[0]
    arrays = {name: array for name, array in base.items() if name.startswith(("lemmas.", "normal"))}
    orthography = Orthography(arrays)
    lemmatiser = _native.Lemmatizer(to_tensors(arrays | analyses.to_arrays()))

    # For each form and analysis: the lemmas that it was given, each with the model's own.
    given: dict[tuple[Spelling, int], Counter[tuple[str, str]]] = defaultdict(Counter)
    for sentence in sentences:
        words = list(occurrences(sentence, analyses))
        indices = [_analysis_of(each.upos, each.analysis, analyses) for each in words]
        for each, index, found in zip(
            words, indices, lemmatiser.lemmas(sentence.forms, indices), strict=True
        ):
            form = orthography.read(each.form)
            spelt = orthography.read(each.lemma or "")
            if form and spelt and not each.is_misspelt:
                given[form, index][spelt.written, found] += 1

    corrections = {}
    for (form, index), counts in given.items():
        (lemma, found), count = counts.most_common(1)[0]
        if lemma != found and 2 * count > counts.total():
            corrections[form, index] = lemma, found
    tables = ExceptionTables(arrays)
    for (form, index), (lemma, found) in corrections.items():
        # The mistake is also put right where the word has other tags, or is typed in another case.
        typed = [form.written, form.word, form.word.capitalize(), form.word.upper()]
        relatives = analyses.of_upos[analyses.upos[index]]
        for other in filter(None, map(orthography.read, typed)):
            lemmas = lemmatiser.lemmas([other.written] * len(relatives), relatives)
            for relative, its_lemma in zip(relatives, lemmas, strict=True):
                if its_lemma == found and (other, relative) not in given:
                    tables.add_override(other, relative, lemma)
    for (form, index), (lemma, _) in corrections.items():
        tables.add_override(form, index, lemma)
    if not corrections:
        return arrays
    report(f"Lemmas corrected: {len({form.word for form, _ in corrections}):,}.")
    return arrays | tables.to_arrays()


def _analysis_of(upos: str | None, analysis: int | None, analyses: Analyses) -> int:
    """A word that is only partly tagged takes the commonest analysis of its UPOS."""
    if analysis is not None:
        return analysis
    return analyses.of_upos[upos][0] if upos else 0
