"""Build the table of what is known about single tokens, for native/segmenting/vocabulary.hpp."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hinshi import _native
from hinshi.training.arrays import Arrays
from hinshi.training.segmentation.abbreviations import find_abbreviations
from hinshi.training.segmentation.enclitics import learn_enclitics
from hinshi.training.segmentation.hints import is_literal_hint
from hinshi.training.segmentation.multiword import learn_multiword_tokens
from hinshi.training.segmentation.traits import Trait
from hinshi.training.segmentation.usage import TagPair, TokenUsage, TokenUse
from hinshi.training.segmentation.written_text import WrittenSentence

# The version of the engine's fixed rules that new models use.
RULES_VERSION = 2

# Tags are numbered for the classifiers. An unknown word has the number 0.
OTHER_TAG = 1
FIRST_TAG = 2
# More tags would be too rare to learn from.
MAX_TAGS = 60
# If that many pairs of UPOS and XPOS cover less of the text, only the UPOS is used.
MIN_TAG_COVERAGE = 0.97

# A word is seen in lower case, or with a capital, depending on how often it has a capital inside a
# sentence. Between these two fractions it is both.
MAX_CAPITAL_FRACTION_OF_LOWER = 0.9
MIN_CAPITAL_FRACTION = 0.25
# A starter has a capital at the start of this many sentences, and this many times as often as
# inside a sentence.
MIN_STARTER_COUNT = 3
MIN_STARTER_RATIO = 1.5
# Traits that are counted in the training sentences give away too much about their answers. So a
# word takes its traits from silver text, if that has it this often.
MIN_SILVER_COUNT = 11
# Words may contain spaces, as in Vietnamese, if there are this many such spaces for each word.
MIN_INNER_SPACE_RATE = 0.01

# The table of rare words. Each of its 16-bit cells has the top bits of a word's key, and then the
# number of a class: one of the commonest combinations of tag and traits.
CLASS_BITS = 5
CHECK_BITS = 16 - CLASS_BITS
CELLS_PER_ROW = 4
MAX_RARE_ROWS = 10_000  # 80 kB
# A small table gets a row for every two words, so that few overflow. The largest is offered more
# words than it can hold, so that few of its cells stay empty.
MIN_WORDS_PER_ROW = 2
MAX_WORDS_PER_ROW = 6


class WordInfo(NamedTuple):
    tag: int = OTHER_TAG  # the number of the word's usual tag
    traits: Trait = Trait.NONE

    def packed(self) -> int:
        return self.tag << 8 | self.traits.value


def learn_vocabulary(
    sentences: list[WrittenSentence], hints: Sequence[str], silver: TokenUsage
) -> Arrays:
    """Return all the segmenter's tensors that come from counting, rather than from training."""
    usage = TokenUsage(_token_uses(sentences))
    tag_numbers = _number_tags(usage)
    words = _describe_words(usage, tag_numbers)
    silver_words = _describe_words(silver, tag_numbers)
    for word in words:
        if silver.count(word) >= MIN_SILVER_COUNT:
            words[word] = silver_words[word]
    for word, traits in find_abbreviations(sentences, hints).items():
        info = words.get(word, WordInfo())
        words[word] = info._replace(traits=info.traits | traits)
    for hint in filter(is_literal_hint, hints):
        words.setdefault(_native.fold_token(hint), WordInfo())
    rare_words = {word: info for word, info in silver_words.items() if word not in words}

    expansion_numbers, arrays = learn_multiword_tokens(sentences, hints)
    # The engine's hash table finds the words that come first with a single probe.
    rows = {}
    for word in usage.by_frequency({*words, *expansion_numbers}):
        info = words.get(word, WordInfo())
        rows[_native.token_key(word)] = (info.packed(), expansion_numbers.get(word, 0))

    arrays |= learn_enclitics(sentences, hints)
    if _splits_repeated_marks(sentences):
        arrays["text.splits_terminals"] = np.ones(1, np.uint8)
    if rare_words:
        arrays |= _pack_rare_words(rare_words)
    return arrays | {
        "text.rules_version": np.array([RULES_VERSION], np.uint8),
        "text.keys": np.array(list(rows), np.uint32),
        "text.words": np.array(list(rows.values()), np.uint16).reshape(-1, 2),
        "text.inner_spaces": np.array(_inner_spaces(usage), np.uint8),
    }


def _token_uses(sentences: list[WrittenSentence]) -> Iterator[TokenUse]:
    for sentence in sentences:
        for index, token in enumerate(sentence):
            yield token.form, (token.upos, token.xpos), index == 0


def _number_tags(usage: TokenUsage) -> dict[TagPair, int]:
    """Give a small number to each common pair of tags or, if there are too many, to each UPOS."""
    counts: Counter[TagPair] = Counter()
    for word_counts in usage.tags.values():
        counts.update(word_counts)
    pairs = [pair for pair, _ in counts.most_common()]
    common_pairs = pairs[:MAX_TAGS]
    covered = sum(counts[pair] for pair in common_pairs)
    upos_tags = list(dict.fromkeys(upos for upos, _ in pairs))[:MAX_TAGS]
    if covered >= MIN_TAG_COVERAGE * counts.total() or not upos_tags[0]:
        return {pair: number for number, pair in enumerate(common_pairs, FIRST_TAG)}
    upos_numbers = {upos: number for number, upos in enumerate(upos_tags, FIRST_TAG)}
    return {(upos, xpos): upos_numbers[upos] for upos, xpos in counts if upos in upos_numbers}


def _describe_words(usage: TokenUsage, tag_numbers: dict[TagPair, int]) -> dict[str, WordInfo]:
    """Return the usual tag and the traits of each repeated word, the most frequent first."""
    # Silver text may have an XPOS where the treebank has none, or the other way round.
    upos_numbers: dict[str | None, int] = {}
    for (upos, _), number in tag_numbers.items():
        upos_numbers.setdefault(upos, number)

    words = {}
    for word in usage.repeated_words():
        [((upos, xpos), _)] = usage.tags[word].most_common(1)
        number = tag_numbers.get((upos, xpos)) or upos_numbers.get(upos, OTHER_TAG)
        traits = _capitalization_traits(word, usage)
        if upos in ("VERB", "AUX"):
            traits |= Trait.VERB
        words[word] = WordInfo(number, traits)
    return words


def _capitalization_traits(word: str, usage: TokenUsage) -> Trait:
    inner_capitals = usage.inner_capitals[word]
    capital_fraction = inner_capitals / usage.count(word)
    traits = Trait.NONE
    if capital_fraction < MAX_CAPITAL_FRACTION_OF_LOWER:
        traits |= Trait.SEEN_LOWER
    if capital_fraction > MIN_CAPITAL_FRACTION:
        traits |= Trait.SEEN_CAPITAL
    if usage.initial_capitals[word] >= max(MIN_STARTER_COUNT, MIN_STARTER_RATIO * inner_capitals):
        traits |= Trait.STARTER
    return traits


def _pack_rare_words(infos: dict[str, WordInfo]) -> Arrays:
    """Store words in two bytes each. A full row keeps those that come first in `infos`."""
    words = list(infos)[: MAX_WORDS_PER_ROW * MAX_RARE_ROWS]
    class_count = 1 << CLASS_BITS
    classes = [WordInfo(tag=0), WordInfo(tag=OTHER_TAG)]  # an unknown word, and any other class
    counts = Counter(infos[word] for word in words)
    classes += [info for info, _ in counts.most_common(class_count - len(classes))]

    row_count = min(len(words) // MIN_WORDS_PER_ROW + 1, MAX_RARE_ROWS)
    rows: list[list[int]] = [[] for _ in range(row_count)]
    for word in words:
        check, low_bits = divmod(_native.token_key(word), 1 << (32 - CHECK_BITS))
        row = rows[low_bits % row_count]
        if len(row) < CELLS_PER_ROW:
            row.append(check << CLASS_BITS | _nearest_class(infos[word], classes))
    padded_rows = [row + [0] * (CELLS_PER_ROW - len(row)) for row in rows]
    packed_classes = np.zeros(class_count, np.uint16)
    packed_classes[: len(classes)] = [info.packed() for info in classes]
    return {
        "text.rare_words": np.array(padded_rows, np.uint16),
        "text.rare_classes": packed_classes,
    }


def _nearest_class(info: WordInfo, classes: list[WordInfo]) -> int:
    if info not in classes:
        info = info._replace(traits=info.traits & ~Trait.STARTER)
    if info not in classes:
        info = WordInfo(tag=OTHER_TAG)
    return classes.index(info)


def _inner_spaces(usage: TokenUsage) -> tuple[bool, bool]:
    """Return whether a word may have a space between two letters, and between two digits."""
    spaces_between_letters = 0
    has_spaced_digits = False
    for word in usage.tags:
        for before, after in pairwise(word.split()):
            if before[-1].isalpha() and after[0].isalpha():
                spaces_between_letters += 1
            elif before.endswith("0") and after.startswith("0"):  # Every digit is folded to 0.
                has_spaced_digits = True
    has_spaced_letters = spaces_between_letters > MIN_INNER_SPACE_RATE * len(usage.tags)
    return has_spaced_letters, has_spaced_digits


def _splits_repeated_marks(sentences: list[WrittenSentence]) -> bool:
    """Return whether "!!" and "?!" are two tokens in more sentences than they are one."""
    split_count = 0
    whole_count = 0
    for sentence in sentences:
        if any(len(token.form) > 1 and _is_marks(token.form) for token in sentence):
            whole_count += 1
        for token, following in pairwise(sentence):
            if not token.space_after and _is_marks(token.form + following.form):
                split_count += 1
                break
    return split_count > whole_count


def _is_marks(text: str) -> bool:
    return not text.strip("!?")
