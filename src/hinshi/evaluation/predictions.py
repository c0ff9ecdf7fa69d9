"""Running a tagger on the words, or on the text, of gold sentences."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain, groupby

from hinshi.evaluation.alignment import visible
from hinshi.formats import Sentence, SurfaceToken
from hinshi.tagger import Tagger
from hinshi.tokens import TAGSETS, Tagset, Token


def tag_gold_words(tagger: Tagger, gold: Sequence[Sentence]) -> list[Sentence]:
    """Tag the gold's words. The result is one long sentence, which saves making many lists."""
    sentences = [sentence.forms for sentence in gold]
    all_indices = tuple(range(len(tagger.analyses)))
    analysis_indices, lemmas = tagger.pipeline.label_words(sentences, labels=all_indices)

    def column(tagset: Tagset) -> list[str | None]:
        if tagset not in tagger.tagsets:
            return [None] * len(analysis_indices)
        field = TAGSETS.index(tagset)
        tags = [analysis[field] for analysis in tagger.analyses]
        return [tags[index] for index in analysis_indices]

    predicted = Sentence(
        forms=list(chain.from_iterable(sentences)),
        upos=column("upos"),
        xpos=column("xpos"),
        lemmas=list(lemmas),
        feats=column("feats"),
    )
    return [predicted]


def tag_raw_text(tagger: Tagger, text: str) -> list[Sentence]:
    """Split and tag a text, and return its sentences in the form of a corpus."""
    return [_to_sentence(tokens, text) for tokens in tagger.tag_text(text)]


def raw_text(sentences: Iterable[Sentence]) -> str:
    """Return a corpus as text, with spaces between sentences and blank lines between paragraphs."""
    parts: list[str] = []
    for sentence in sentences:
        if parts:
            parts.append("\n\n" if sentence.starts_paragraph else " ")
        parts.append(_text_of(sentence))
    return "".join(parts)


def _text_of(sentence: Sentence) -> str:
    pieces = [token.form + " " if token.space_after else token.form for token in sentence.tokens()]
    rebuilt = "".join(pieces).rstrip()
    # The words are what is scored, so a `# text` line that differs from them is ignored.
    if sentence.text and visible(sentence.text) == visible(rebuilt):
        return sentence.text
    return rebuilt


def _to_sentence(tokens: Sequence[Token], text: str) -> Sentence:
    sentence = Sentence(
        forms=[token.form for token in tokens],
        upos=[token.upos for token in tokens],
        xpos=[token.xpos for token in tokens],
        lemmas=[token.lemma for token in tokens],
        feats=[token.feats for token in tokens],
    )
    first = 0
    # The words of a multiword token have the same offsets.
    for (start, end), words in groupby(tokens, key=lambda token: (token.start, token.end)):
        stop = first + len(list(words))
        if stop - first > 1:
            multiword_token = SurfaceToken(text[start:end], first, stop, space_after=True)
            sentence.multiword_tokens.append(multiword_token)
        first = stop
    return sentence
