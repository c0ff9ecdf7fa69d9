"""The usual tool for Japanese, Chinese and German, from raw text to tokens with tags and lemmas."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hinshi.formats import Sentence

Row = tuple[str, str | None, str | None, str | None, str | None]  # form, UPOS, XPOS, lemma, feats


class Peer:
    name: str
    share = 1.0  # Of the text, what it is timed on.
    has_treebank_tags = True  # If not, only its words are scored.

    def analyse(self, texts: Sequence[str]) -> list[list[Any]]:
        """The tokens of each text, in the form that is quickest to get. This is what is timed."""
        raise NotImplementedError

    def row(self, token: Any) -> Row:
        """In the treebank's terms, as far as the tool's own can be put in them."""
        raise NotImplementedError

    def sentences(self, texts: Sequence[str]) -> list[Sentence]:
        sentences = []
        for tokens in self.analyse(texts):
            rows = [row for row in map(self.row, tokens) if row[0].strip()]
            forms, upos, xpos, lemmas, feats = map(list, zip(*rows, strict=True))
            sentences.append(Sentence(forms, upos, xpos, lemmas, feats=feats))
        return sentences


class MeCab(Peer):
    name = "MeCab (fugashi, unidic-lite)"

    def __init__(self) -> None:
        from fugashi import Tagger

        self._tagger = Tagger()

    def analyse(self, texts: Sequence[str]) -> list[list[Any]]:
        # Only 11 of the 26 fields are needed. fugashi's `feature` would parse them all.
        return [
            [(word.surface, word.feature_raw.split(",", 11)) for word in self._tagger(text)]
            for text in texts
        ]

    def row(self, token: Any) -> Row:
        """XPOS is UniDic's tag and kind of conjugation. A lemma is its base form as written."""
        form, fields = token
        xpos = "-".join(field for field in fields[:5] if field != "*")
        return form, None, xpos, fields[10] if len(fields) > 10 else form, None


class Jieba(Peer):
    name, has_treebank_tags = "rjieba", False

    def analyse(self, texts: Sequence[str]) -> list[list[Any]]:
        from rjieba import tag

        return list(map(tag, texts))

    def row(self, token: Any) -> Row:
        return token[0], "X", None, None, None


class Spacy(Peer):
    name, share = "spaCy, small", 0.2

    def __init__(self, folder: Path) -> None:
        import spacy

        model = min(folder.rglob("config.cfg"), default=folder / "config.cfg").parent
        self._nlp = spacy.load(model, exclude=["parser", "ner"])

    def analyse(self, texts: Sequence[str]) -> list[list[Any]]:
        return list(self._nlp.pipe(texts))

    def row(self, token: Any) -> Row:
        """Its lemma for any punctuation is "--"."""
        lemma = token.text if token.lemma_ == "--" else token.lemma_
        return token.text, token.pos_, token.tag_, lemma, str(token.morph) or "_"
