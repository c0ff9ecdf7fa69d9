"""A sample of made-up text that a model carries, to rehearse when the model is adapted.

The training text may be private, so the sample holds only common words, in lower case, and
placeholders. It starts as real sentences. The most common words stay where they are. Every other
word is replaced by a common word with the same tags, and every rare name, number and address by a
placeholder.
"""

from __future__ import annotations

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from hinshi.model import Model
from hinshi.training.arrays import Arrays, Integers, pack_strings
from hinshi.training.data.batching import Pieces
from hinshi.training.data.corpus import Corpus
from hinshi.training.data.recasing import capitalize
from hinshi.training.data.tag_set import UPOS, XPOS

MAX_SAMPLE_WORDS = 40_000
MAX_COUNTED_WORDS = 1_000_000
# A word is common if it occurs between this many different pairs of neighbours. Counting contexts
# rather than occurrences means that repeating a sentence makes none of its words common.
MIN_CONTEXTS = 5
MIN_CONTEXTS_TO_STAY = 50
MAX_WORDS_TO_STAY = 200

PRIVATE_TAGS = ("PROPN", "NUM", "X", "NNP", "NNPS", "CD")
ADDRESS_MARKS = "@./:_\\"
MAX_PUNCTUATION_LENGTH = 3  # A form this short, such as "...", is not an address.
PLACEHOLDER_NUMBERS = ["2", "10", "35", "100", "1.5", "2000"]
PLACEHOLDER_NAME_COUNT = 400

# In "sample.words", a word is 1 plus its index in "sample.forms", with this bit set if it starts
# with a capital. A 0 ends a sentence.
CAPITAL_BIT = 0x8000


def sample_text(corpus: Corpus, seed: int) -> Arrays:
    """Return the tensors of a sample made from randomly chosen sentences of the corpus."""
    random = np.random.default_rng(seed)
    order = random.permutation(len(corpus.pieces.begin))
    ends = corpus.pieces.lengths[order].cumsum()
    counted = corpus.pieces.take(order[ends <= MAX_COUNTED_WORDS])
    contexts = _count_contexts(corpus, counted.positions())

    pieces = corpus.pieces.take(order[ends <= MAX_SAMPLE_WORDS])
    positions = pieces.positions()
    forms = [corpus.forms[index] for index in corpus.words[positions].tolist()]
    words = _anonymize(
        [form.lower() for form in forms],
        tags=[tuple(tags) for tags in corpus.labels(positions).best.tolist()],
        is_private=_is_private(corpus, positions).tolist(),
        contexts=contexts,
        random=random,
    )
    return _encode(words, forms, pieces)


def read_sample(model: Model, arrays: Arrays) -> list[list[str]]:
    """Return the sentences of a model's sample. An older model has none."""
    if "sample.words" not in arrays:
        return []
    forms = model.tensors.strings("sample.forms")
    sentences: list[list[str]] = [[]]
    for code in arrays["sample.words"].tolist():
        if code == 0:
            sentences.append([])
            continue
        form = forms[(code & ~CAPITAL_BIT) - 1]
        sentences[-1].append(capitalize(form) if code & CAPITAL_BIT else form)
    return [sentence for sentence in sentences if sentence]


def _anonymize(
    words: list[str],
    tags: list[tuple[int, ...]],
    is_private: list[bool],
    contexts: dict[str, int],
    random: np.random.Generator,
) -> list[str]:
    """Replace all but the most common words. The three lists have an item for each word."""
    common = [word for word, count in contexts.items() if count >= MIN_CONTEXTS]
    most_common = sorted(common, key=lambda word: -contexts[word])[:MAX_WORDS_TO_STAY]
    staying = {word for word in most_common if contexts[word] >= MIN_CONTEXTS_TO_STAY}
    placeholder_names = _make_up_words([word for word in common if word.isalpha()], random)

    replaced = [i for i, word in enumerate(words) if is_private[i] or word not in staying]
    is_common = [contexts.get(word, 0) >= MIN_CONTEXTS for word in words]
    common_by_tags = defaultdict(list)
    for i in replaced:
        if is_common[i]:
            common_by_tags[tags[i]].append(words[i])

    result = list(words)
    for i in replaced:
        if _has_digit(words[i]):
            choices = PLACEHOLDER_NUMBERS
        elif is_private[i] and not is_common[i]:
            choices = placeholder_names
        else:  # This includes names that are made of common words, such as "National Park".
            choices = common_by_tags[tags[i]] or placeholder_names
        result[i] = choices[random.integers(len(choices))]
    return result


def _encode(words: list[str], original_forms: list[str], pieces: Pieces) -> Arrays:
    word_codes: dict[str, int] = {}
    codes = []
    for word, original in zip(words, original_forms, strict=True):
        code = word_codes.setdefault(word, len(word_codes) + 1)
        codes.append(code | CAPITAL_BIT if original[:1].isupper() else code)
    with_ends = np.insert(codes, pieces.lengths.cumsum(), 0).astype(np.uint16)
    return {"sample.forms": pack_strings(word_codes), "sample.words": with_ends}


def _is_private(corpus: Corpus, positions: Integers) -> NDArray[np.bool_]:
    """Return whether each word is tagged as a name, a number or something foreign."""
    labels = corpus.labels(positions)
    is_private = np.zeros(len(positions), bool)
    for column in (UPOS, XPOS):
        is_private_tag = np.isin(corpus.tags.names[column], PRIVATE_TAGS)
        is_private |= is_private_tag[labels.best[:, column]] & labels.is_given[:, column]
    return is_private


def _count_contexts(corpus: Corpus, positions: Integers) -> dict[str, int]:
    """Count, for each plain word in lower case, the different pairs of words around it."""
    words = corpus.words[positions].astype(np.uint64)
    base = np.uint64(len(corpus.forms))
    trigram_codes = (np.roll(words, 1) * base + np.roll(words, -1)) * base + words
    is_public = ~_is_private(corpus, positions)
    _, first_indices = np.unique(trigram_codes[is_public], return_index=True)
    counts = np.bincount(words[is_public][first_indices].astype(np.int64))

    # If no tag marks names, any capitalized word may be one.
    tags_names = "PROPN" in corpus.tags.names[UPOS] or "NNP" in corpus.tags.names[XPOS]
    contexts: dict[str, int] = defaultdict(int)
    for index in np.flatnonzero(counts).tolist():
        form = corpus.forms[index]
        if _is_plain(form) and (tags_names or form == form.lower()):
            contexts[form.lower()] += int(counts[index])
    return dict(contexts)


def _is_plain(form: str) -> bool:
    """Return False for a number or an address, which may identify somebody."""
    is_address = len(form) > MAX_PUNCTUATION_LENGTH and any(mark in form for mark in ADDRESS_MARKS)
    return not is_address and not _has_digit(form)


def _has_digit(form: str) -> bool:
    return any(character.isdigit() for character in form)


def _make_up_words(words: list[str], random: np.random.Generator) -> list[str]:
    """Return new words, each of which joins the start of one word to the end of another."""
    if not words:
        return ["x"]
    made_up = []
    for first, second in random.integers(len(words), size=(PLACEHOLDER_NAME_COUNT, 2)).tolist():
        start = words[first][: (len(words[first]) + 1) // 2]
        end = words[second][len(words[second]) // 2 :]
        made_up.append(start + end)
    return made_up
