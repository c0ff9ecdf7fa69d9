"""What is known of single tokens: `WordInfo` in native/segmenting/raw_token.hpp."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from hinshi import _native
from hinshi.training.arrays import Arrays
from hinshi.training.segmentation.enclitics import learn_enclitics
from hinshi.training.segmentation.multiword import learn_multiword_tokens
from hinshi.training.segmentation.spelling import Written
from hinshi.training.segmentation.usage import Tag, Usage

SEEN_LOWER, SEEN_CAPITAL, STARTER, VERB = 1, 2, 4, 8
ABBREVIATION, NEEDS_CAPITAL, NEEDS_NUMBER, TITLE = 16, 32, 64, 128
OTHER_TAG = 1
MOST_TAGS = 60
RULES_VERSION = 2  # See native/segmenting/vocabulary.hpp.

FEW_USES = 10
CLASS_BITS = 5
MOST_RARE_ROWS = 10_000  # 80 kB
ABBREVIATION_HINT = r"\S+\.( Name| 1)?"


def learn_vocabulary(sentences: list[Written], hints: Sequence[str], silver: Usage) -> Arrays:
    fold = _native.fold_token
    usage = Usage(
        (token.form, (token.upos, token.xpos), at == 0)
        for sentence in sentences
        for at, token in enumerate(sentence)
    )
    tags = usage.tags
    numbers = _number_tags(tags)
    cells = {word: _cell(word, usage, numbers) for word in usage.commonest_first()}
    rare = {word: _cell(word, silver, numbers) for word in silver.commonest_first()}
    # Counts from the sentences that are learnt from would tell too much about their answers.
    cells |= {w: rare[w] for w in cells.keys() & rare.keys() if silver.tags[w].total() > FEW_USES}
    for word, traits in _abbreviations(sentences, hints).items():
        cells[word] = cells.get(word, OTHER_TAG << 8) | traits
    for hint in hints:
        if "|" not in hint and not re.fullmatch(ABBREVIATION_HINT, hint):
            cells.setdefault(fold(hint), OTHER_TAG << 8)

    expansions, arrays = learn_multiword_tokens(sentences, hints)
    counts = {word: seen.total() for word, seen in tags.items()}
    rows = {
        _native.token_key(word): (cells.get(word, OTHER_TAG << 8), expansions.get(word, 0))
        for word in sorted({*cells, *expansions}, key=lambda word: (-counts.get(word, 0), word))
    }
    return {
        **arrays,
        **learn_enclitics(sentences, hints),
        **_splits_terminals(sentences),
        **_rare_words({word: cell for word, cell in rare.items() if word not in cells}),
        "text.rules_version": np.array([RULES_VERSION], np.uint8),
        "text.keys": np.array(list(rows), np.uint32),
        "text.words": np.array(list(rows.values()), np.uint16).reshape(-1, 2),
        "text.inner_spaces": np.array(_inner_spaces(tags), np.uint8),
    }


def _cell(word: str, usage: Usage, numbers: dict[Tag, int]) -> int:
    """The number of the word's usual tag, and then a byte of traits."""
    tag = usage.tags[word].most_common(1)[0][0]
    share = usage.capitals[word] / usage.tags[word].total()
    traits = SEEN_LOWER * (share < 0.9) | SEEN_CAPITAL * (share > 0.25)
    traits |= STARTER * (usage.starts[word] >= max(3, 1.5 * usage.capitals[word]))
    traits |= VERB * (tag[0] in ("VERB", "AUX"))
    # Silver text may have a column that the treebank lacks, or lack one.
    number = numbers.get(tag) or next((numbers[t] for t in numbers if t[0] == tag[0]), OTHER_TAG)
    return number << 8 | traits


def _rare_words(cells: dict[str, int]) -> Arrays:
    """Two bytes a word: see native/segmenting/vocabulary.hpp. The commonest come first, and fit."""
    if not cells:
        return {}
    words = list(cells)[: 6 * MOST_RARE_ROWS]
    common = Counter(cells[word] for word in words).most_common((1 << CLASS_BITS) - 2)
    classes = [0, OTHER_TAG << 8, *(cell for cell, _ in common)]
    rows: list[list[int]] = [[] for _ in range(min(len(words) // 2 + 1, MOST_RARE_ROWS))]
    for word in words:
        check, place = divmod(_native.token_key(word), 1 << 16 + CLASS_BITS)
        cell = cells[word]
        number = next((classes.index(c) for c in (cell, cell & ~STARTER) if c in classes), 1)
        rows[place % len(rows)].append(check << CLASS_BITS | number)
    return {
        "text.rare_words": np.array([[*row, 0, 0, 0, 0][:4] for row in rows], np.uint16),
        "text.rare_classes": np.pad(
            np.array(classes, np.uint16), (0, 2**CLASS_BITS - len(classes))
        ),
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


def _splits_terminals(sentences: list[Written]) -> Arrays:
    """Whether "!!" is more often two tokens than one."""
    split = whole = 0
    for sentence in sentences:
        marks = [token.form for token in sentence if not token.form.strip("!?")]
        whole += any(len(mark) > 1 for mark in marks)
        split += len(marks) > 1 and any(
            not (a.form + b.form).strip("!?") and not a.space_after for a, b in pairwise(sentence)
        )
    return {"text.splits_terminals": np.ones(1, np.uint8)} if split > whole else {}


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
        if not re.fullmatch(ABBREVIATION_HINT, hint):
            continue
        form, _, usage = hint.partition(" ")
        traits = ABBREVIATION | NEEDS_CAPITAL * form[0].isupper()
        traits |= NEEDS_NUMBER * usage.isdigit() | TITLE * usage.isalpha()
        found[_native.fold_token(form)] = traits
    return found
