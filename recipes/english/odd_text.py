"""Rewrite silver sentences as the kinds of text that treebanks lack, keeping their tags.

A rewrite takes a sentence and returns a new one, or None if the sentence does not suit it. The
rewrites are in `short_text.py`, `noisy_text.py` and `headlines.py`. This module mixes them.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from random import Random

from recipes.english import noisy_text, short_text
from recipes.english.silver_words import EnglishSentence, EnglishWord

Rewrite = Callable[[EnglishSentence, Random], EnglishSentence | None]

# The most sentences that each rewrite makes from a thousand.
REWRITES: dict[Rewrite, int] = {
    short_text.command: 45,
    short_text.caption: 25,
    short_text.statement: 25,
    short_text.headline: 30,
    noisy_text.hurried: 25,
    noisy_text.misspelt: 20,
    noisy_text.jargon: 10,
    noisy_text.renamed: 6,
    noisy_text.typeset: 4,
    noisy_text.decorated: 15,
    short_text.terse_command: 10,
    short_text.form_field: 2,
    noisy_text.negative_number: 4,
    noisy_text.footnoted: 1,
}
# The mix for the last step of training, which is brief enough to give short text more weight.
SHORT_REWRITES: dict[Rewrite, int] = {
    short_text.terse_command: 30,
    short_text.caption: 20,
    short_text.statement: 25,
    short_text.form_field: 4,
}
COMMAND_REWRITES = (short_text.command, short_text.terse_command)
# This leaves room for commands with rare verbs.
MAX_COMMANDS_PER_VERB = 40


def rewrite_sentences(
    sentences: Iterable[EnglishSentence], rates: Mapping[Rewrite, int], seed: int
) -> Iterator[EnglishSentence]:
    """Yield new sentences. `rates` says how many each rewrite should make from a thousand."""
    random = Random(seed)
    verb_counts: Counter[str] = Counter()
    # A rewrite that is due tries each sentence in turn, until one suits it.
    due = dict.fromkeys(rates, 0.0)
    for original in sentences:
        # A rewrite may make the features wrong, so they are left out.
        sentence = [EnglishWord(word.form, word.upos, word.xpos) for word in original]
        for rewrite, rate in rates.items():
            due[rewrite] += rate / 1000
            if due[rewrite] < 1:
                continue
            rewritten = rewrite(sentence, random)
            if not rewritten:
                continue
            if rewrite in COMMAND_REWRITES:
                verb = next(word.form.lower() for word in rewritten if word.upos == "VERB")
                verb_counts[verb] += 1
                if verb_counts[verb] > MAX_COMMANDS_PER_VERB:
                    continue
            due[rewrite] -= 1
            yield rewritten
