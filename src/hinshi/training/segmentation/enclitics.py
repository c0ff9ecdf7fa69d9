"""Learn the pronouns that are written onto verbs, as in Spanish "dámelo" and Portuguese "dão-se".

native/segmenting/enclitics.hpp splits them off. Unlike the clitics of `clitics.py`, they can
change the spelling of the word that they attach to, which is called their host.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from hinshi import _native
from hinshi.training.arrays import Arrays, pack_strings
from hinshi.training.segmentation.hints import is_enclitic_hint
from hinshi.training.segmentation.written_text import WrittenSentence

# A language needs these rules if this many distinct verbs gain a hyphen or an accent with their
# pronouns. Otherwise the table of clitic endings is enough.
MIN_RESPELLED_TOKENS = 5
MAX_ENCLITICS = 64  # The engine tries each in turn.
# Hosts are recognized by a short ending, such as -ar, or a long one, such as -endo.
HOST_ENDING_LENGTHS = (2, 4)
# An ending is typical of hosts if more than this fraction of them have it, and at least this many.
MIN_HOST_FRACTION = 0.04
MIN_HOST_COUNT = 3


def learn_enclitics(sentences: list[WrittenSentence], hints: Sequence[str]) -> Arrays:
    """Return the tensors of enclitics and their hosts, or none if the language needs none."""
    enclitics: Counter[str] = Counter()
    hosts = set()
    respelled_count = 0
    for form, verb, *pronouns in _multiword_verbs(sentences):
        if not all(pronoun.isalpha() for pronoun in pronouns):
            continue
        after_verb = form[len(verb) :]
        hyphenated = ["-" + pronoun for pronoun in pronouns]
        if after_verb == "".join(hyphenated):
            enclitics.update(hyphenated)
        elif after_verb == "".join(pronouns):
            enclitics.update(pronouns)
            hosts.add(verb)
        else:
            continue
        if form != verb + "".join(pronouns):
            respelled_count += 1

    hinted = [_native.fold_token(hint[1:]) for hint in hints if is_enclitic_hint(hint)]
    if respelled_count < MIN_RESPELLED_TOKENS and not hinted:
        return {}
    enclitics.update(hinted)
    commonest = [enclitic for enclitic, _ in enclitics.most_common(MAX_ENCLITICS)]
    return {
        "text.enclitics": pack_strings(commonest),
        "text.enclitic_hosts": pack_strings(_typical_endings(hosts)),
    }


def _multiword_verbs(sentences: list[WrittenSentence]) -> list[tuple[str, ...]]:
    """Return each distinct multiword token that starts with a verb: its form, then its words."""
    tokens = set()
    for token in chain.from_iterable(sentences):
        if token.is_multiword and token.upos in ("VERB", "AUX"):
            tokens.add(tuple(_native.fold_token(text) for text in (token.form, *token.words)))
    return sorted(tokens)


def _typical_endings(hosts: set[str]) -> list[str]:
    counts: Counter[str] = Counter()
    for host in sorted(hosts):
        counts.update(host[-length:] for length in HOST_ENDING_LENGTHS)
    endings = [
        ending
        for ending, count in counts.items()
        if count >= MIN_HOST_COUNT and count > MIN_HOST_FRACTION * len(hosts)
    ]
    # The first ending that fits decides, and only a long one restores "haciendo" in "haciéndolo".
    return sorted(endings, key=len, reverse=True)
