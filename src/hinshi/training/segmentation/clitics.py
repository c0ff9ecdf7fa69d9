"""Learn the endings that mark a clitic on an unknown word, such as the 's of "Okafor's"."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np

from hinshi import _native
from hinshi.training.arrays import Arrays

MAX_ENDING_LENGTH = 6
# A rule must hold for this fraction of the distinct tokens with its ending.
MIN_AGREEMENT = 0.7
# It also needs a number of them: most if the ending is all letters, which words have by chance,
# and fewest if it has a mark, as 's does. An exception to such a rule needs one more.
MIN_TOKENS_FOR_LETTERS = 6
MIN_TOKENS_FOR_MARK = 2
MIN_TOKENS_FOR_EXCEPTION = 3

NO_CLITIC = 0  # as a clitic's length

# For each ending, how many distinct tokens have a clitic of each length within it.
LengthVotes = dict[str, Counter[int]]


def learn_clitic_endings(usual_words: Mapping[str, tuple[str, ...]]) -> Arrays:
    """Return a table from an ending to the length of the clitic to split off.

    `usual_words` has the words that each token is usually split into, or none if it is one word.
    The longest ending that a token has decides.
    """
    votes = _count_votes(usual_words)
    rules = _choose_rules(votes)
    # The engine reads a token backwards until it finds no entry, so every shorter ending needs one.
    lengths = {}
    for ending in rules:
        for start in range(len(ending)):
            suffix = ending[start:]
            lengths[_native.token_key(suffix[::-1])] = _apply_rules(rules, suffix)
    keys = sorted(lengths)
    return {
        "text.endings": np.array(keys, np.uint32),
        "text.clitic_lengths": np.array([lengths[key] for key in keys], np.uint8),
    }


def _count_votes(usual_words: Mapping[str, tuple[str, ...]]) -> LengthVotes:
    """Count only the endings that are a clitic, or that end in one."""
    clitic_of = {}
    for token, words in usual_words.items():
        if words and "".join(words) == token:
            clitic_of[token] = words[-1]
    clitics = set(clitic_of.values())

    votes: LengthVotes = defaultdict(Counter)
    for token in usual_words:
        clitic_length = len(clitic_of.get(token, ""))
        ends_in_clitic = False
        for length in range(1, min(len(token) - 1, MAX_ENDING_LENGTH) + 1):
            ending = token[-length:]
            if ending in clitics:
                ends_in_clitic = True
            if ends_in_clitic:
                vote = clitic_length if clitic_length <= length else NO_CLITIC
                votes[ending][vote] += 1
    return votes


def _choose_rules(votes: LengthVotes) -> dict[str, int]:
    """Give an ending a rule if its tokens agree on something that no shorter ending predicts."""
    rules: dict[str, int] = {}
    for ending in sorted(votes, key=len):
        [(length, count)] = votes[ending].most_common(1)
        if ending.isalpha():
            min_count = MIN_TOKENS_FOR_LETTERS
        elif length == NO_CLITIC:
            min_count = MIN_TOKENS_FOR_EXCEPTION
        else:
            min_count = MIN_TOKENS_FOR_MARK
        is_reliable = count >= max(min_count, MIN_AGREEMENT * votes[ending].total())
        if is_reliable and length != _apply_rules(rules, ending):
            rules[ending] = length

    # A bare apostrophe is a clitic only after certain letters: in "parents'", but not in "talkin'".
    if "'" in rules:
        del rules["'"]
        for ending, counts in votes.items():
            if ending[1:] == "'" and counts[1] > counts[NO_CLITIC]:
                rules[ending] = 1
    return rules


def _apply_rules(rules: Mapping[str, int], text: str) -> int:
    """Return the clitic's length according to the longest ending of `text` that has a rule."""
    for start in range(len(text)):
        if text[start:] in rules:
            return rules[text[start:]]
    return NO_CLITIC
