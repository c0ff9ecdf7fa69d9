"""A tagger's output for the words or the text of gold sentences."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain, groupby

from hinshi.evaluation.alignment import visible
from hinshi.formats import Sentence, SurfaceToken
from hinshi.tagger import Tagger
from hinshi.tokens import TAGSETS, Tagset, Token


def tag_words(tagger: Tagger, gold: Sequence[Sentence]) -> list[Sentence]:
    """Tags the gold's words. The result is one long sentence, which saves making many lists."""
    sentences = [sentence.forms for sentence in gold]
    analysis_indices, lemmas = tagger.pipeline.label_words(
        sentences, tuple(range(len(tagger.analyses)))
    )

    def column(tagset: Tagset) -> list[str | None]:
        if tagset not in tagger.tagsets:
            return [None] * len(analysis_indices)
        field = TAGSETS.index(tagset)
        tags = [analysis[field] for analysis in tagger.analyses]
        return [tags[index] for index in analysis_indices]

    upos, xpos, feats = map(column, TAGSETS)
    return [Sentence(list(chain(*sentences)), upos, xpos, list(lemmas), feats=feats)]


def tag_raw_text(tagger: Tagger, text: str) -> list[Sentence]:
    sentences = []
    for tokens in tagger.tag_text(text):
        sentences.append(_sentence(tokens))
        first = 0
        # The words of a multiword token have the same offsets.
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
    pieces = [token.form + " " if token.space_after else token.form for token in sentence.tokens()]
    rebuilt = "".join(pieces).rstrip()
    # The words are the gold, so a `# text` line that has drifted from them is no use.
    if sentence.text and visible(sentence.text) == visible(rebuilt):
        return sentence.text
    return rebuilt


def _sentence(tokens: Sequence[Token]) -> Sentence:
    forms, upos, xpos, lemmas, *_, feats = zip(*tokens, strict=True)
    return Sentence(list(forms), list(upos), list(xpos), list(lemmas), feats=list(feats))
