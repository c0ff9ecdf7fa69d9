"""Pronouns that are written onto verbs: see native/segmenting/enclitics.hpp."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from hinshi import _native
from hinshi.training.arrays import Arrays, pack_strings
from hinshi.training.segmentation.spelling import Written

LEAST_RESPELT = 5  # distinct tokens
MOST_ENCLITICS = 64
HOST_ENDINGS = (2, 4)  # letters
LEAST_SHARE = 0.04


def learn_enclitics(sentences: list[Written], hints: Sequence[str]) -> Arrays:
    """Nothing, unless hints list some, or verbs gain a hyphen or an accent with them.

    `text.endings` does the rest.
    """
    fold = _native.fold_token
    tokens = {
        (fold(token.form), *map(fold, token.words))
        for sentence in sentences
        for token in sentence
        if len(token.words) > 1 and token.upos in ("VERB", "AUX")
    }
    enclitics: Counter[str] = Counter()
    hosts = set()
    respelt = 0
    for form, verb, *pronouns in sorted(tokens):
        for link in ("-", ""):
            written = [link + pronoun for pronoun in pronouns]
            is_rest = form[len(verb) :] == "".join(written)
            if is_rest and all(map(str.isalpha, pronouns)):
                enclitics.update(written)
                respelt += form != verb + "".join(pronouns)
                hosts |= set() if link else {verb}
    hinted = [fold(hint[1:]) for hint in hints if hint.startswith("|") and hint[1:]]
    enclitics.update(hinted)
    if respelt < LEAST_RESPELT and not hinted:
        return {}
    endings = Counter(host[-size:] for host in sorted(hosts) for size in HOST_ENDINGS)
    usual = [end for end, count in endings.items() if count > max(LEAST_SHARE * len(hosts), 2)]
    # The first that fits decides, and a long one restores "haciendo" from "haciéndolo".
    usual.sort(key=len, reverse=True)
    return {
        "text.enclitics": pack_strings(each for each, _ in enclitics.most_common(MOST_ENCLITICS)),
        "text.enclitic_hosts": pack_strings(usual),
    }
