"""The spaCy component: `nlp.add_pipe("hinshi")`.

spaCy imports this module whenever it makes a pipeline, so no model is loaded until it is needed.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.language import Language
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS  # type: ignore[import-not-found]
from spacy.tokens import Doc, Token

from hinshi.tagger import Tagger, load

MODEL_FILE = "model.hinshi"


class HinshiComponent:
    """Sets `tag_`, `pos_` and `lemma_`, as far as the model has them, on spaCy's own tokens."""

    def __init__(self, model: str | None = None) -> None:
        self._model = model

    @cached_property
    def tagger(self) -> Tagger:
        return load(self._model)

    def __call__(self, doc: Doc) -> Doc:
        for sentence in self._sentences(doc):
            words = [token for token in sentence if not token.is_space]
            tagged = self.tagger.pipeline.tag_words([token.text for token in words])
            for token, (_, upos, xpos, lemma, *_) in zip(words, tagged, strict=True):
                token.tag_ = xpos or upos or ""
                if upos and upos in UNIVERSAL_TAGS:  # spaCy refuses any other.
                    token.pos_ = upos
                if lemma:
                    token.lemma_ = lemma
            for token in sentence:
                if token.is_space:
                    token.tag_, token.pos_, token.lemma_ = "_SP", "SPACE", token.text
        return doc

    def _sentences(self, doc: Doc) -> list[list[Token]]:
        """The document's own sentences, or else those that the model finds in its text."""
        tokens = list(doc)
        if doc.has_annotation("SENT_START"):
            starts = [token.i for token in tokens if token.is_sent_start]
        elif self.tagger.pipeline.native.can_segment:
            offsets = {sentence[0].start for sentence in self.tagger.tag_text(doc.text)}
            starts = [token.i for token in tokens if token.idx in offsets]
        else:
            starts = []
        return [tokens[start:end] for start, end in pairwise([0, *starts, len(tokens)])]

    # A user's own model is saved with the pipeline. The bundled one comes with hinshi.

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return b"" if self._model is None else self.tagger.model.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> HinshiComponent:
        with TemporaryDirectory() as folder:
            if data:
                Path(folder, MODEL_FILE).write_bytes(data)
            return self.from_disk(folder)

    def to_disk(self, path: str | os.PathLike[str], *, exclude: Iterable[str] = ()) -> None:
        file = Path(path, MODEL_FILE)
        file.parent.mkdir(exist_ok=True)
        if self._model is None:
            file.unlink(missing_ok=True)
        else:
            self.tagger.model.write(file)

    def from_disk(
        self, path: str | os.PathLike[str], *, exclude: Iterable[str] = ()
    ) -> HinshiComponent:
        if (file := Path(path, MODEL_FILE)).exists():
            self._model, self.tagger = str(file), load(file)
        return self


@Language.factory(
    "hinshi", default_config={"model": None}, assigns=["token.tag", "token.pos", "token.lemma"]
)
def make_component(nlp: Language, name: str, model: str | None) -> HinshiComponent:
    return HinshiComponent(model)
