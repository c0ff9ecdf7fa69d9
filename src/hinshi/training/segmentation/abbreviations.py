"""Find the abbreviations of a treebank and its hints, and the contexts in which they occur."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from hinshi import _native
from hinshi.training.segmentation.hints import is_abbreviation_hint
from hinshi.training.segmentation.traits import Trait
from hinshi.training.segmentation.written_text import WrittenSentence

# A form such as "no." is mostly an ordinary word if it is this many times more frequent without
# its full stop, or this many times more frequent at the end of a sentence than inside one.
MAX_UNDOTTED_RATIO = 3
MAX_FINAL_RATIO = 2
# A single number or name after a form may be chance.
MIN_CONTEXT_COUNT = 2
# An ordinary word is an abbreviation before numbers, if numbers follow it this often.
MIN_NUMBER_FRACTION = 0.5
# A title is nearly always followed by a name. Each use that ends a sentence counts double against.
MIN_NAME_FRACTION = 0.8
FINAL_USE_WEIGHT = 2
# A shorter form, such as "J.", is an initial.
MIN_TITLE_LENGTH = 3


def find_abbreviations(sentences: list[WrittenSentence], hints: Sequence[str]) -> dict[str, Trait]:
    """Return the traits of each abbreviation, by its folded form."""
    counts = _FullStopCounts(sentences)
    abbreviations = {}
    # "sat." sorts after "Sat." and replaces it, so that a form seen in both cases needs no capital.
    for form in sorted(counts.next_words):
        traits = counts.traits_of(form)
        if traits is not None:
            abbreviations[_native.fold_token(form)] = traits

    for hint in filter(is_abbreviation_hint, hints):
        form, _, context = hint.partition(" ")
        traits = _basic_traits(form)
        if context == "1":
            traits |= Trait.NEEDS_NUMBER
        elif context == "Name":
            traits |= Trait.TITLE
        abbreviations[_native.fold_token(form)] = traits
    return abbreviations


def _basic_traits(form: str) -> Trait:
    if form[0].isupper():
        return Trait.ABBREVIATION | Trait.NEEDS_CAPITAL
    return Trait.ABBREVIATION


class _FullStopCounts:
    """How a treebank uses words with and without a full stop."""

    def __init__(self, sentences: list[WrittenSentence]) -> None:
        # For each word that keeps its full stop inside a sentence, the words that follow it.
        self.next_words: dict[str, list[str]] = defaultdict(list)
        self._forms: Counter[str] = Counter()
        self._final_forms: Counter[str] = Counter()  # each with the sentence's full stop
        for sentence in sentences:
            forms = [token.form for token in sentence]
            self._forms.update(forms)
            for form, next_word in pairwise(forms):
                if form.endswith(".") and form[0].isalpha():
                    self.next_words[form].append(next_word)
            if len(forms) > 1:
                final_form = forms[-2] + "." if forms[-1] == "." else forms[-1]
                self._final_forms[final_form] += 1

    def traits_of(self, form: str) -> Trait | None:
        """Return the traits of a word with its full stop, or None if it is no abbreviation."""
        next_words = self.next_words[form]
        traits = _basic_traits(form)
        if self._is_ordinary_word(form):
            numbers = sum(word[0].isdigit() for word in next_words)
            if numbers < max(MIN_CONTEXT_COUNT, MIN_NUMBER_FRACTION * len(next_words)):
                return None
            return traits | Trait.NEEDS_NUMBER

        names = sum(word[0].isupper() for word in next_words)
        uses = len(next_words) + FINAL_USE_WEIGHT * self._final_forms[form]
        precedes_names = names >= max(MIN_CONTEXT_COUNT, MIN_NAME_FRACTION * uses)
        if precedes_names and len(form) >= MIN_TITLE_LENGTH:
            return traits | Trait.TITLE
        return traits

    def _is_ordinary_word(self, form: str) -> bool:
        inner_count = len(self.next_words[form])
        undotted = form.removesuffix(".")
        is_known_word = undotted.lower() in self._forms or undotted.title() in self._forms
        return (
            (inner_count == 1 and is_known_word)  # The one full stop may be a typo.
            or self._forms[undotted] > MAX_UNDOTTED_RATIO * inner_count
            or self._final_forms[form] > MAX_FINAL_RATIO * inner_count
        )
