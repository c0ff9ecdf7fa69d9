"""What a teacher's labels add: how rarer words are used, and capitals that start no sentence."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from random import Random

from hinshi.io.files import FilePath
from hinshi.training.data.silver_file import first_sentences, likeliest
from hinshi.training.segmentation.spelling import Paragraph, WrittenToken, guess_spacing
from hinshi.training.segmentation.usage import Tag, Usage, Use

MOST_WORDS = 5_000_000
SENTENCES_IN_PARAGRAPH = 3


class SilverText:
    """The first few million words of silver files, which training has already checked."""

    def __init__(
        self, paths: Iterable[FilePath], encoding: str | None, most_sentences: int
    ) -> None:
        self._most_sentences = most_sentences
        self._sentences: list[list[str]] = []
        self.usage = Usage(self._read(paths, encoding))

    def paragraphs(self, random: Random) -> list[Paragraph]:
        """Whole sentences with names in them."""
        written = [
            guess_spacing([WrittenToken(form, (form,), True, None, None) for form in forms], random)
            for forms in self._sentences
        ]
        size = SENTENCES_IN_PARAGRAPH
        return [written[start : start + size] for start in range(0, len(written), size)]

    def _read(self, paths: Iterable[FilePath], encoding: str | None) -> Iterator[Use]:
        tag_of = lru_cache(1 << 12)(_likeliest_tags)
        for forms, labels in first_sentences(paths, encoding, MOST_WORDS):
            is_first = True
            for form, text in zip(forms, labels, strict=True):
                if form.isalpha():
                    yield form, tag_of(text), is_first
                    is_first = False
                elif form in '"“:':  # What follows is capitalised as a sentence is.
                    is_first = True
            self._consider(forms)

    def _consider(self, forms: list[str]) -> None:
        is_whole = len(forms) > 5 and forms[0][0].isupper() and forms[-1] == "."
        if (
            is_whole
            and len(self._sentences) < self._most_sentences
            and not "".join(forms[1:]).islower()
        ):
            self._sentences.append(forms)


def _likeliest_tags(labels: str) -> Tag:
    upos, xpos = map(likeliest, f"{labels}\t".split("\t")[:2])
    return None if upos == "_" else upos, None if xpos == "_" else xpos
