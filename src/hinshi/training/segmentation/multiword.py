"""Learn which tokens stand for several words, as "don't" does for "do n't" and "du" for "de le"."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from hinshi import _native
from hinshi.training.arrays import Arrays, pack_strings
from hinshi.training.segmentation.clitics import learn_clitic_endings
from hinshi.training.segmentation.hints import is_multiword_hint
from hinshi.training.segmentation.written_text import WrittenSentence

MAX_EXPANSION_LENGTH = 40  # characters in all its words
MAX_EXPANSIONS = 65_535  # Their numbers have 16 bits.

# Typos split an ordinary word now and then, as when "travellers" is meant as "traveller's". So a
# token of letters alone must be split this often if it is a noun, or if it is short.
MIN_SPLITS_OF_NOUN = 10
MIN_SPLITS_OF_SHORT_TOKEN = 2
MAX_SHORT_TOKEN_LENGTH = 4
# A token is always split if the treebank splits it this many times as often as it keeps it whole.
MIN_SPLIT_RATIO = 4
# Typos also leave a token whole, as when "company's" is meant as "companies", but only this often.
MAX_WHOLE_TYPOS = 2
# Portuguese "nos" is mostly "em os". A token that is whole this often is also a word of its own.
MIN_WHOLE_COUNT_OF_HOMOGRAPH = 10
# The classifier needs this many splits, and this many for each whole use, to learn the contexts.
MIN_AMBIGUOUS_SPLITS = 10
MIN_AMBIGUOUS_SPLIT_RATIO = 0.1
# If this many contractions with one clitic lose their apostrophe ("dont"), so will all ("hasnt").
MIN_TOKENS_WITHOUT_APOSTROPHE = 4

# As in native/segmenting/writing.cpp, this code point plus n stands for a token's nth character.
COPY_BASE = 0x100000
MIN_COPIED_LETTERS = 3

WordForms = tuple[str, ...]
WHOLE: WordForms = ()  # stands for a token that is one word
# For each folded token, how often the treebank splits it into each sequence of words.
SplitCounts = dict[str, Counter[WordForms]]


class Expansion(NamedTuple):
    words: WordForms
    is_certain: bool  # If not, a classifier decides from the context whether to split the token.


class _StoredExpansion(NamedTuple):
    """An expansion as the engine reads it. Several tokens may share one."""

    template: str
    is_slices: bool  # whether the words are just the token, split up
    is_certain: bool


def learn_multiword_tokens(
    sentences: list[WrittenSentence], hints: Sequence[str]
) -> tuple[dict[str, int], Arrays]:
    """Return the number of each token's expansion, counted from 1, and the expansions' tensors."""
    splits, nouns = _count_splits(sentences)
    expansions = _choose_expansions(splits, nouns)
    for hint in filter(is_multiword_hint, hints):
        token, expansion = _parse_hint(hint)
        expansions[token] = expansion

    counts = Counter({token: token_splits.total() for token, token_splits in splits.items()})
    tokens = sorted(expansions, key=lambda token: -counts[token])[:MAX_EXPANSIONS]
    numbers: dict[_StoredExpansion, int] = {}
    token_numbers = {}
    for token in tokens:
        stored = _to_stored(token, expansions[token])
        token_numbers[token] = numbers.setdefault(stored, len(numbers) + 1)

    templates = []
    kinds = []
    for template, is_slices, is_certain in numbers:
        templates += [template, template.capitalize(), template.upper()]
        kinds.append((is_slices, is_certain))
    arrays: Arrays = {
        "text.expansions": pack_strings(templates),
        "text.expansion_kinds": np.array(kinds, np.uint8).reshape(-1, 2),
    }
    usual_words = {token: splits[token].most_common(1)[0][0] for token in splits}
    return token_numbers, arrays | learn_clitic_endings(usual_words)


def _count_splits(sentences: list[WrittenSentence]) -> tuple[SplitCounts, set[str]]:
    """Return how each token is split, and the tokens whose first word is sometimes a noun."""
    fold = cache(_native.fold_token)
    tokens = chain.from_iterable(sentences)
    counts = Counter((token.form, token.words, token.upos) for token in tokens)
    splits: SplitCounts = defaultdict(Counter)
    nouns = set()
    for (form, words, upos), count in counts.items():
        folded = tuple(" ".join(fold(word).split()) for word in words)
        if len(words) > 1 and all(folded) and len("".join(words)) <= MAX_EXPANSION_LENGTH:
            splits[fold(form)][folded] += count
            if upos in ("NOUN", "PROPN"):
                nouns.add(fold(form))
        else:
            splits[fold(form)][WHOLE] += count
    return splits, nouns


def _parse_hint(hint: str) -> tuple[str, Expansion]:
    """Return the token and expansion of a hint such as "gim|me", "del=de|el" or "i|ll?"."""
    folded = _native.fold_token(hint).removesuffix("?")
    token, _, parts = folded.rpartition("=")
    words = tuple(parts.split("|"))
    return token or "".join(words), Expansion(words, is_certain=not hint.endswith("?"))


def _choose_expansions(splits: SplitCounts, nouns: set[str]) -> dict[str, Expansion]:
    contractions = _contractions_without_apostrophes(splits, nouns)
    expansions = {}
    for token, counts in splits.items():
        expansion = _choose_expansion(
            token, counts, is_noun=token in nouns, is_contraction=token in contractions
        )
        if expansion:
            expansions[token] = expansion

    seen_clitics = Counter(
        expansion.words[-1] for token, expansion in expansions.items() if token in contractions
    )
    for token, words in contractions.items():
        clitic = words[-1]
        is_usual_typo = len(clitic) > 1 and seen_clitics[clitic] >= MIN_TOKENS_WITHOUT_APOSTROPHE
        if is_usual_typo and token not in splits:
            expansions[token] = Expansion(words, is_certain=True)
    return expansions


def _contractions_without_apostrophes(splits: SplitCounts, nouns: set[str]) -> dict[str, WordForms]:
    """Return {"dont": ("do", "nt")} for a treebank that splits "don't" into "do n't"."""
    contractions = {}
    for token, counts in splits.items():
        if "'" not in token or token in nouns:
            continue
        for words in counts:
            if "".join(words) == token and "'" not in words:
                bare_words = tuple(word.replace("'", "") for word in words)
                contractions["".join(bare_words)] = bare_words
    return contractions


def _choose_expansion(
    token: str, counts: Counter[WordForms], is_noun: bool, is_contraction: bool
) -> Expansion | None:
    """Return how a token should be split, or None if it should stay whole."""
    candidates = [words for words in counts if words != WHOLE]
    if not candidates:
        return None
    words = max(candidates, key=lambda words: counts[words])
    split_count = counts[words]
    whole_count = counts[WHOLE]

    is_slices = "".join(words) == token
    if is_slices and token.isalpha() and split_count < _min_splits(token, is_noun, is_contraction):
        return None
    # Folding has lost the values of digits, which only slices can keep. An abbreviation may stand
    # for several words in one sentence ("z." for "zu dem"), but seldom does in all.
    if not is_slices and ("0" in token or token.endswith(".")):
        return None

    is_homograph = not is_slices and whole_count >= MIN_WHOLE_COUNT_OF_HOMOGRAPH
    if split_count >= MIN_SPLIT_RATIO * whole_count and not is_homograph:
        return Expansion(words, is_certain=True)
    is_whole_by_typo = whole_count <= MAX_WHOLE_TYPOS or (is_noun and "'" in token)
    if split_count > whole_count and is_whole_by_typo:
        return Expansion(words, is_certain=True)
    if split_count >= max(MIN_AMBIGUOUS_SPLITS, MIN_AMBIGUOUS_SPLIT_RATIO * whole_count):
        return Expansion(words, is_certain=False)
    return None


def _min_splits(token: str, is_noun: bool, is_contraction: bool) -> int:
    if is_noun:
        return MIN_SPLITS_OF_NOUN
    if len(token) <= MAX_SHORT_TOKEN_LENGTH and not is_contraction:
        return MIN_SPLITS_OF_SHORT_TOKEN
    return 1


def _to_stored(token: str, expansion: Expansion) -> _StoredExpansion:
    """Join the words with tabs, and hide the token's own letters: it may be somebody's name."""
    is_slices = "".join(expansion.words) == token
    if is_slices:  # The engine reads only the words' lengths.
        template = "\t".join("x" * len(word) for word in expansion.words)
    else:
        template = _with_copied_letters("\t".join(expansion.words), token)
    return _StoredExpansion(template, is_slices, expansion.is_certain)


def _with_copied_letters(text: str, token: str) -> str:
    """Replace each stretch of `text` that the token also has with references to the token."""
    characters = list(text)
    matcher = SequenceMatcher(a=token, b=text, autojunk=False)
    for token_start, text_start, length in matcher.get_matching_blocks():
        if length >= MIN_COPIED_LETTERS:
            for offset in range(length):
                characters[text_start + offset] = chr(COPY_BASE + token_start + offset)
    return "".join(characters)
