"""What is known of single tokens: case, tag, whether they abbreviate. See native/text/token.hpp."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from hinshi import _native
from hinshi.training.arrays import Arrays
from hinshi.training.segmentation.multiword import learn_multiword_tokens
from hinshi.training.segmentation.spelling import Written

SEEN_LOWER, SEEN_CAPITAL, STARTER, VERB = 1, 2, 4, 8
ABBREVIATION, NEEDS_CAPITAL, NEEDS_NUMBER, TITLE = 16, 32, 64, 128
OTHER_TAG = 1
MOST_TAGS = 60

Tag = tuple[str | None, str | None]


def learn_vocabulary(sentences: list[Written], hints: Sequence[str]) -> Arrays:
    fold = cache(_native.fold_token)
    tags: defaultdict[str, Counter[Tag]] = defaultdict(Counter)
    inner = Counter((t.form, t.upos, t.xpos) for sentence in sentences for t in sentence[1:])
    capitals: Counter[str] = Counter()
    for (form, upos, xpos), count in inner.items():
        tags[fold(form)][upos, xpos] += count
        capitals[fold(form)] += count * form[0].isupper()
    starts = Counter(fold(s[0].form) for s in sentences if s[0].form[0].isupper())

    # Words seen once are left out, so that training meets unknown words too.
    usual = {word: seen.most_common(1)[0][0] for word, seen in tags.items() if seen.total() > 1}
    numbers = _number_tags(tags)
    cells = {}
    for word, tag in usual.items():
        share = capitals[word] / tags[word].total()
        traits = SEEN_LOWER * (share < 0.9) | SEEN_CAPITAL * (share > 0.25)
        traits |= STARTER * (starts[word] >= max(3, 1.5 * capitals[word]))
        traits |= VERB * (tag[0] in ("VERB", "AUX"))
        cells[word] = numbers.get(tag, OTHER_TAG) << 8 | traits
    for word, traits in _abbreviations(sentences, hints).items():
        cells[word] = cells.get(word, OTHER_TAG << 8) | traits
    for hint in hints:
        if hint.startswith("'"):
            cells.setdefault(fold(hint), OTHER_TAG << 8)

    expansions, arrays = learn_multiword_tokens(sentences, hints)
    counts = {word: seen.total() for word, seen in tags.items()}
    rows = {
        _native.token_key(word): (cells.get(word, OTHER_TAG << 8), expansions.get(word, 0))
        for word in sorted({*cells, *expansions}, key=lambda word: (-counts.get(word, 0), word))
    }
    return {
        **arrays,
        "text.keys": np.array(list(rows), np.uint32),
        "text.words": np.array(list(rows.values()), np.uint16).reshape(-1, 2),
        "text.inner_spaces": np.array(_inner_spaces(tags), np.uint8),
    }


def _number_tags(tags: dict[str, Counter[Tag]]) -> dict[Tag, int]:
    """A small number for each pair of tags; for each UPOS, if pairs are too many to learn from."""
    counts: Counter[Tag] = Counter()
    for seen in tags.values():
        counts.update(seen)
    common = counts.most_common(MOST_TAGS)
    numbers = {tag: number for number, (tag, _) in enumerate(common, OTHER_TAG + 1)}
    if sum(count for _, count in common) >= 0.97 * counts.total() or not common[0][0][0]:
        return numbers
    upos = list(dict.fromkeys(tag[0] for tag, _ in counts.most_common()))[:MOST_TAGS]
    return {tag: OTHER_TAG + 1 + upos.index(tag[0]) for tag in counts if tag[0] in upos}


def _inner_spaces(tags: dict[str, Counter[Tag]]) -> tuple[bool, bool]:
    gaps = [(a[-1], b[0]) for word in tags for a, b in pairwise(word.split())]
    letters = sum(a.isalpha() and b.isalpha() for a, b in gaps)
    return letters > 0.01 * len(tags), ("0", "0") in gaps


def _abbreviations(sentences: list[Written], hints: Sequence[str]) -> dict[str, int]:
    forms = Counter(token.form for sentence in sentences for token in sentence)
    followers: defaultdict[str, list[str]] = defaultdict(list)
    for sentence in sentences:
        for token, following in pairwise(sentence):
            if token.form[-1] == "." and token.form[0].isalpha():
                followers[token.form].append(following.form)
    last = Counter(
        s[-2].form + "." if s[-1].form == "." else s[-1].form for s in sentences if s[1:]
    )

    found: dict[str, int] = {}
    # Lower case comes last, and stands for both.
    for form, after in sorted(followers.items()):
        before_number = sum(word[0].isdigit() for word in after)
        before_name = sum(word[0].isupper() for word in after)
        traits = ABBREVIATION | NEEDS_CAPITAL * form[0].isupper()
        stem = form[:-1]
        is_fluke = len(after) == 1 and forms[stem.lower()] + forms[stem.title()] > 0
        if is_fluke or 3 * len(after) < forms[stem] or 2 * len(after) < last[form]:
            if before_number < max(2, len(after) / 2):
                continue
            traits |= NEEDS_NUMBER
        elif len(form) > 2 and before_name >= max(2, 0.8 * (len(after) + 2 * last[form])):
            traits |= TITLE
        found[_native.fold_token(form)] = traits
    for hint in hints:
        form, _, usage = hint.partition(" ")
        if not form.endswith("."):
            continue
        traits = ABBREVIATION | NEEDS_CAPITAL * form[0].isupper()
        traits |= NEEDS_NUMBER * usage.isdigit() | TITLE * usage.isalpha()
        found[_native.fold_token(form)] = traits
    return found
