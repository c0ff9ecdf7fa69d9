"""Rehearsal: text that the base model labels, so that adapting does not make it forget."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from hinshi.formats import Sentence
from hinshi.tagger import Tagger
from hinshi.tokens import TAGSETS
from hinshi.training.data.labels import EMPTY_CELL, TAGS_IN_CELL, EncodedSentence, TagCollector
from hinshi.training.data.silver_file import Probabilities
from hinshi.training.data.tag_set import SCORED_COLUMNS, UPOS, XPOS
from hinshi.training.data.treebanks import tag_columns

# A sentence this short is taken to be a term, such as a product name. So that it is also learned in
# context, it is put into sentences of the sample. The more terms there are, the fewer each gets.
MAX_TERM_WORDS = 3
MIN_SENTENCES_PER_TERM = 2
MAX_SENTENCES_PER_TERM = 30
SENTENCES_FOR_ALL_TERMS = 3000

# A tag is disputed if the new sentences change more than this fraction of its occurrences.
MIN_CHANGED_FRACTION = 0.3
# To be disputed on all words, rather than on one, it must also be changed this often.
MIN_CHANGES = 5

UNLABELLED_WORD = EMPTY_CELL * len(TAGSETS)


class _TagUse(NamedTuple):
    """A tag of the base model, either on one lowercase word or on any word."""

    column: int
    tag: str | None
    word: str | None = None


class _Slot(NamedTuple):
    """A word of the sample that a term can replace."""

    sentence: int
    position: int


def is_term(sentence: Sentence) -> bool:
    """Return whether a sentence is so short that it shows its words without a context."""
    return len(sentence.forms) <= MAX_TERM_WORDS


def rehearsal(
    base: Tagger,
    sample: list[list[str]],
    sentences: list[Sentence],
    collector: TagCollector,
    seed: int,
) -> Iterator[EncodedSentence]:
    """Yield the sample with the base model's labels, and then copies with the new terms put in.

    Where the new `sentences` disagree with the base model, the sample's words are left unlabelled.
    """
    disputed = _find_disputed(base, sentences)
    sample_cells: list[list[bytes]] = []
    slots: dict[_TagUse, list[_Slot]] = defaultdict(list)
    for number, forms in enumerate(sample):
        predictions = _predict(base, forms)
        cells = [
            _encode_word(form, prediction, disputed, collector)
            for form, prediction in zip(forms, predictions, strict=True)
        ]
        sample_cells.append(cells)
        for index in _single_word_phrases(predictions, _main_column(base)):
            for tag in _best_tags(predictions[index]):
                slots[tag].append(_Slot(number, index))
        yield EncodedSentence(forms, b"".join(cells))

    random = Random(seed)
    terms = [sentence for sentence in sentences if is_term(sentence)]
    for term in terms:
        term_slots = _slots_for(term, base, slots)
        count = MIN_SENTENCES_PER_TERM + SENTENCES_FOR_ALL_TERMS // len(terms)
        count = min(count, MAX_SENTENCES_PER_TERM, len(term_slots))
        for number, index in random.sample(term_slots, count):
            forms = list(sample[number])
            forms[index : index + 1] = term.forms
            cells = list(sample_cells[number])
            term_tags = zip(*tag_columns(term), strict=True)
            cells[index : index + 1] = map(collector.encode_certain, term_tags)
            yield EncodedSentence(forms, b"".join(cells))


def _main_column(base: Tagger) -> int:
    """Return UPOS, or XPOS for a model that has no UPOS."""
    return TAGSETS.index(base.tagsets[0])


def _predict(base: Tagger, forms: list[str]) -> list[tuple[Probabilities, ...]]:
    """Return each word's likeliest tags in each column. A column that the model lacks has none."""
    columns: list[list[Probabilities]] = []
    for tagset in TAGSETS:
        if tagset in base.tagsets:
            columns.append(base.best_tags(forms, TAGS_IN_CELL, tagset))
        else:
            columns.append([[] for _ in forms])
    return list(zip(*columns, strict=True))


def _best_tags(prediction: tuple[Probabilities, ...]) -> list[_TagUse]:
    return [_TagUse(column, tags[0][0]) for column, tags in enumerate(prediction) if tags]


def _encode_word(
    form: str,
    prediction: tuple[Probabilities, ...],
    disputed: set[_TagUse],
    collector: TagCollector,
) -> bytes:
    """Return a word's cells, which are empty if one of its predicted tags is disputed."""
    for tag in _best_tags(prediction):
        if tag in disputed or _TagUse(tag.column, tag.tag, form.lower()) in disputed:
            return UNLABELLED_WORD
    return b"".join(
        collector.encode_cell(column, tags) if tags else EMPTY_CELL
        for column, tags in enumerate(prediction)
    )


def _single_word_phrases(predictions: list[tuple[Probabilities, ...]], column: int) -> list[int]:
    """Return the indices of the words whose tag neither neighbour has, so none is half a name."""
    tags = ["", *(prediction[column][0][0] for prediction in predictions), ""]
    triples = zip(tags, tags[1:], tags[2:], strict=False)
    return [index for index, (left, tag, right) in enumerate(triples) if tag not in (left, right)]


def _slots_for(term: Sentence, base: Tagger, slots: dict[_TagUse, list[_Slot]]) -> list[_Slot]:
    """Return the slots with the XPOS of a term's last word, or its UPOS, or its predicted tag."""
    columns = tag_columns(term)
    candidates = [
        _TagUse(XPOS, columns[XPOS][-1]),
        _TagUse(UPOS, columns[UPOS][-1]),
        _TagUse(_main_column(base), base.tag(term.forms)[-1]),
    ]
    for tag in candidates:
        if tag in slots:
            return slots[tag]
    return []


def _find_disputed(base: Tagger, sentences: list[Sentence]) -> set[_TagUse]:
    """Return the base model's tags that the new sentences often change, on one word or on all."""
    counts: Counter[_TagUse] = Counter()
    changes: Counter[_TagUse] = Counter()
    for tagset in base.tagsets[:SCORED_COLUMNS]:
        column = TAGSETS.index(tagset)
        predictions = base.tag_batch([sentence.forms for sentence in sentences], tagset)
        for sentence, predicted_tags in zip(sentences, predictions, strict=True):
            gold_tags = tag_columns(sentence)[column]
            for form, gold, predicted in zip(
                sentence.forms, gold_tags, predicted_tags, strict=True
            ):
                if not gold:
                    continue
                uses = [_TagUse(column, predicted, form.lower())]
                # Terms are listed because they were mistagged, so they say nothing of other words.
                if not is_term(sentence):
                    uses.append(_TagUse(column, predicted))
                counts.update(uses)
                if gold != predicted:
                    changes.update(uses)

    disputed = set()
    for use, count in changes.items():
        has_evidence = use.word is not None or count >= MIN_CHANGES
        if has_evidence and count > MIN_CHANGED_FRACTION * counts[use]:
            disputed.add(use)
    return disputed
