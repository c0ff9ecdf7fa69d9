"""Tokens that stand for several words: a list of them, and the endings that mark unknown ones."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache

import numpy as np

from hinshi import _native
from hinshi.training.arrays import Arrays, pack_strings
from hinshi.training.segmentation.spelling import Written

LONGEST_ENDING = 6
LONGEST_TOKEN = 40
MOST_EXPANSIONS = 65_535
LEAST_HOMOGRAPHS = 10
# As in native/segmenting/writing.cpp: this character plus n stands for a token's nth letter.
COPY = 0x100000
MIN_COPIED_LETTERS = 3

Words = tuple[str, ...]
Readings = dict[str, Counter[Words]]  # for each token; () stands for "one word"


def learn_multiword_tokens(
    sentences: list[Written], hints: Sequence[str]
) -> tuple[dict[str, int], Arrays]:
    """Each multiword token's number, counted from 1, and the tensors that those refer to."""
    fold = cache(_native.fold_token)
    readings: Readings = defaultdict(Counter)
    nouns = set()
    seen = Counter((t.form, t.words, t.upos) for sentence in sentences for t in sentence)
    for (form, words, upos), count in seen.items():
        folded = tuple(" ".join(fold(word).split()) for word in words)
        splits = len(words) > 1 and all(folded) and len("".join(words)) <= LONGEST_TOKEN
        readings[fold(form)][folded if splits else ()] += count
        if splits and upos in ("NOUN", "PROPN"):
            nouns.add(fold(form))

    chosen = _choose(readings, nouns)
    for hint in hints:
        if "|" in hint and not hint.startswith("|"):  # That is an enclitic.
            token, _, parts = fold(hint).removesuffix("?").rpartition("=")
            words = tuple(parts.split("|"))
            chosen[token or "".join(words)] = words, not hint.endswith("?")
    tokens = sorted(chosen, key=lambda token: -readings.get(token, Counter()).total())
    tokens = tokens[:MOST_EXPANSIONS]
    numbers: dict[tuple[str, bool, bool], int] = {}
    number_of = {}
    for token in tokens:
        words, is_certain = chosen[token]
        is_slices = "".join(words) == token
        expansion = _template(token, words, is_slices), is_slices, is_certain
        number_of[token] = numbers.setdefault(expansion, len(numbers) + 1)
    spellings = [each for text, _, _ in numbers for each in (text, text.capitalize(), text.upper())]
    kinds = [expansion[1:] for expansion in numbers]
    endings = {_native.token_key(end[::-1]): cut for end, cut in _clitic_endings(readings).items()}
    return number_of, {
        "text.expansions": pack_strings(spellings),
        "text.expansion_kinds": np.array(kinds, np.uint8).reshape(-1, 2),
        "text.endings": np.array(sorted(endings), np.uint32),
        "text.clitic_lengths": np.array([endings[key] for key in sorted(endings)], np.uint8),
    }


def _template(token: str, words: Words, is_slices: bool) -> str:
    """The words between tabs, without the token's own letters: it may be somebody's name."""
    if is_slices:  # Only their lengths are read.
        return "\t".join("x" * len(word) for word in words)
    letters = list("\t".join(words))
    for start, first, size in SequenceMatcher(None, token, letters, False).get_matching_blocks():
        if size >= MIN_COPIED_LETTERS:
            letters[first : first + size] = map(chr, range(COPY + start, COPY + start + size))
    return "".join(letters)


def _choose(readings: Readings, nouns: set[str]) -> dict[str, tuple[Words, bool]]:
    """Each token's words, and whether it has them whatever the context."""
    contractions = {
        token.replace("'", ""): tuple(word.replace("'", "") for word in words)
        for token, seen in readings.items()
        for words in seen
        if "'" in token and token not in nouns and "".join(words) == token and "'" not in words
    }
    chosen = {}
    for token, seen in readings.items():
        words = max(filter(None, seen), key=seen.__getitem__, default=())
        if not words:
            continue
        is_slices = "".join(words) == token
        # A digit's value is lost in folding, so only slices can keep it. An abbreviation may
        # stand for several words in one place ("z." for "zu dem"), but seldom does in all.
        if not is_slices and ("0" in token or token.endswith(".")):
            continue
        # A typo splits some ordinary word now and then: "travellers" for "traveller's".
        least = 10 if token in nouns else 1 if token in contractions or len(token) > 4 else 2
        if is_slices and token.isalpha() and seen[words] < least:
            continue
        # The converse typo leaves a few tokens whole: "company's" for "companies".
        is_mistyped = seen[()] < 3 or (token in nouns and "'" in token)
        # Portuguese "nos" is mostly "em os", but where it is a pronoun, that is no typo.
        is_homograph = not is_slices and seen[()] >= LEAST_HOMOGRAPHS
        is_usual = seen[words] >= 4 * seen[()] and not is_homograph
        if is_usual or (seen[words] > seen[()] and is_mistyped):
            chosen[token] = words, True
        elif seen[words] >= max(10, 0.1 * seen[()]):
            chosen[token] = words, False
    # Where writers often drop a clitic's apostrophe ("dont"), they will in unseen words ("hasnt").
    dropped = Counter(words[-1] for token, (words, _) in chosen.items() if token in contractions)
    for token, words in contractions.items():
        if token not in readings and len(words[-1]) > 1 and dropped[words[-1]] >= 4:
            chosen[token] = words, True
    return chosen


def _clitic_endings(readings: Readings) -> dict[str, int]:
    """For each telling ending, and each of its own, how many characters to split off."""
    cuts = {}
    for token, seen in readings.items():
        words = seen.most_common(1)[0][0]
        cuts[token] = len(words[-1]) if words and "".join(words) == token else 0
    clitics = {token[-cut:] for token, cut in cuts.items() if cut}
    votes: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for token, cut in cuts.items():
        is_relevant = False
        for length in range(1, min(len(token) - 1, LONGEST_ENDING) + 1):
            is_relevant |= token[-length:] in clitics
            if is_relevant:
                votes[token[-length:]][cut if cut <= length else 0] += 1

    rules: dict[str, int] = {}

    def inherited(ending: str) -> int:
        return next((rules[ending[at:]] for at in range(len(ending)) if ending[at:] in rules), 0)

    for ending in sorted(votes, key=len):
        cut, count = votes[ending].most_common(1)[0]
        least = 6 if ending.isalpha() else 2 if cut else 3
        if cut != inherited(ending) and count >= max(least, 0.7 * votes[ending].total()):
            rules[ending] = cut
    # A bare apostrophe is a clitic only after some letters ("parents'", but "talkin'").
    if rules.pop("'", 0):
        rules |= {end: 1 for end in votes if end[1:] == "'" and votes[end][1] > votes[end][0]}
    return {end[at:]: inherited(end[at:]) for end in rules for at in range(len(end))}
