"""Learn which UPOS tags a symbol may get.

A symbol is a word without letters or numbers, such as "|" or "->". The network has seen too little
of most symbols, and would often take them for names. So the engine restricts a rare symbol to
PUNCT, SYM, and the tags that the treebanks give it.

The table is stored as two tensors. `symbols.forms` lists the symbols that are exceptions, and ""
for all the others. `symbols.upos` has a row for each, with 1 for each UPOS tag that is allowed.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from hinshi import _native
from hinshi.formats import Sentence
from hinshi.training.arrays import Arrays, pack_strings, unpack_strings
from hinshi.training.data.corpus import Corpus

OTHER_SYMBOLS = ""
# A symbol that the training data has this often may get any tag. That is also faster, because a
# restricted word has to go through every stage of the network.
MIN_COMMON_COUNT = 100
# If this fraction of a treebank's distinct symbols have some tag, every symbol may get that tag.
# For example, a treebank may tag emoji as INTJ.
MIN_CONVENTION_FRACTION = 0.25
# These are read aloud as words, so they are not punctuation unless a treebank says so.
WORD_SIGNS = "$¢£¥€₽₴₹₩₺₿%‰°§©®™+±×÷"

TagsBySymbol = dict[str, set[str]]


def learn_symbols(sentences: Iterable[Sentence], corpus: Corpus, upos: Sequence[str]) -> Arrays:
    """Return the table for a new model with the tags `upos`, or none if those are not UD's."""
    if "PUNCT" not in upos:
        return {}
    table = {OTHER_SYMBOLS: {"PUNCT", "SYM"}}
    for sign in WORD_SIGNS:
        table[sign] = {"SYM"} if "SYM" in upos else set(upos)
    _add_treebank_tags(table, sentences)
    for index in np.flatnonzero(corpus.form_counts >= MIN_COMMON_COUNT):
        form = corpus.forms[index]
        if _native.is_symbol_word(form):
            table[form] = set(upos)
    return _to_arrays(table, upos)


def adapt_symbols(base: Arrays, sentences: Iterable[Sentence], upos: Sequence[str]) -> Arrays:
    """Return the base model's table, if it has one, with the tags of the new sentences added."""
    if "symbols.forms" not in base:
        return {}
    base_upos = np.array(unpack_strings(base["tags.upos"]))
    table = {}
    for form, row in zip(unpack_strings(base["symbols.forms"]), base["symbols.upos"], strict=True):
        is_unrestricted = row.all()
        table[form] = set(upos if is_unrestricted else base_upos[row > 0])
    _add_treebank_tags(table, sentences)
    return _to_arrays(table, upos)


def _add_treebank_tags(table: TagsBySymbol, sentences: Iterable[Sentence]) -> None:
    """Allow each symbol its own tags, and allow all symbols the tags that many of them have."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for form, tag in zip(sentence.forms, sentence.upos, strict=True):
            if tag and _native.is_symbol_word(form):
                counts[form][tag] += 1

    symbols_by_usual_tag: Counter[str] = Counter()
    for form, tag_counts in counts.items():
        table[form] = table.get(form, table[OTHER_SYMBOLS]) | set(tag_counts)
        symbols_by_usual_tag[max(tag_counts, key=tag_counts.__getitem__)] += 1

    for tag, symbol_count in symbols_by_usual_tag.items():
        if tag != "PUNCT" and symbol_count >= MIN_CONVENTION_FRACTION * len(counts):
            for tags in table.values():
                tags.add(tag)


def _to_arrays(table: TagsBySymbol, upos: Sequence[str]) -> Arrays:
    exceptions = sorted(form for form, tags in table.items() if tags != table[OTHER_SYMBOLS])
    forms = [OTHER_SYMBOLS, *exceptions]
    rows = [[tag in table[form] for tag in upos] for form in forms]
    return {"symbols.forms": pack_strings(forms), "symbols.upos": np.array(rows, np.uint8)}
