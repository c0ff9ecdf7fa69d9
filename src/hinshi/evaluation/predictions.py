"""A tagger's output for the words or the text of gold sentences."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain, groupby

from hinshi.evaluation.alignment import visible
from hinshi.formats import Sentence, SurfaceToken
from hinshi.tagger import Tagger
from hinshi.tokens import TAGSETS, Token


def tag_words(tagger: Tagger, gold: Sequence[Sentence]) -> list[Sentence]:
    """The result is one long sentence, which spares a list for each column of each."""
    sentences = [sentence.forms for sentence in gold]
    numbers, lemmas = tagger.pipeline.label_words(sentences, tuple(range(len(tagger.analyses))))

    def column(tagset: str) -> list[str | None]:
        at, is_given = TAGSETS.index(tagset), tagset in tagger.tagsets
        tags = [analysis[at] if is_given else None for analysis in tagger.analyses]
        return list(map(tags.__getitem__, numbers))

    upos, xpos, feats = map(column, TAGSETS)
    return [Sentence([*chain(*sentences)], upos, xpos, [*lemmas], feats=feats)]


def tag_raw_text(tagger: Tagger, text: str) -> list[Sentence]:
    sentences = []
    for tokens in tagger.tag_text(text):
        sentences.append(_sentence(tokens))
        first = 0
        for (start, end), words in groupby(tokens, lambda token: (token.start, token.end)):
            stop = first + len(list(words))
            if stop - first > 1:
                token = SurfaceToken(text[start:end], first, stop, space_after=True)
                sentences[-1].multiword_tokens.append(token)
            first = stop
    return sentences


def raw_text(sentences: Iterable[Sentence]) -> str:
    """A corpus as plain text: spaces between sentences, and blank lines between paragraphs."""
    parts = []
    for sentence in sentences:
        parts += ["\n\n" if sentence.starts_paragraph else " ", _text_of(sentence)]
    return "".join(parts[1:])


def _text_of(sentence: Sentence) -> str:
    rebuilt = "".join(token.form + " " * token.space_after for token in sentence.tokens()).rstrip()
    # The words are the gold, so a `# text` line that has drifted from them is no use.
    if sentence.text and visible(sentence.text) == visible(rebuilt):
        return sentence.text
    return rebuilt


def _sentence(tokens: Sequence[Token]) -> Sentence:
    forms, upos, xpos, lemmas, *_, feats = zip(*tokens, strict=True)
    return Sentence([*forms], [*upos], [*xpos], [*lemmas], feats=[*feats])
