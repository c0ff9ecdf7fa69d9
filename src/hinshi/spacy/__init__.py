"""The spaCy component: `nlp.add_pipe("hinshi")`.

spaCy imports this module whenever it makes a pipeline, so no model is loaded until it is needed.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import srsly  # type: ignore[import-untyped]
from spacy.language import Language
from spacy.pipeline.morphologizer import morphologizer_score  # type: ignore[import-not-found]
from spacy.pipeline.senter import senter_score  # type: ignore[import-not-found]
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example

from hinshi.errors import HinshiError
from hinshi.io.files import replacing
from hinshi.spacy.annotation import Annotator, labels_of
from hinshi.tagger import Tagger, load

MODEL_FILE, WORDS_FILE = "model.hinshi", "words.json"


class HinshiComponent:
    """Sets tags, features and lemmas on spaCy's tokens, and sentence starts where none are set.

    Its arguments are those of `hinshi.load`.
    """

    def __init__(self, model: str | None = None, **options: Any) -> None:
        self._model, self._options = model, options
        self._tagger: Tagger | None = None
        self._annotator: Annotator | None = None

    @property
    def tagger(self) -> Tagger:
        # Not a cached_property, whose lock a forked child could inherit while it is held.
        if self._tagger is None:
            self._tagger = load(self._model, **self._options)
        return self._tagger

    @property
    def labels(self) -> list[str]:
        try:
            return labels_of(self.tagger)
        except (FileNotFoundError, HinshiError):
            # spacy.load asks before `from_disk`, when the config may name files that are gone.
            return []

    def __call__(self, doc: Doc) -> Doc:
        annotator = self._annotator
        if annotator is None or annotator.vocab is not doc.vocab:
            annotator = self._annotator = Annotator(doc.vocab, self.tagger)
        annotator.annotate(doc)
        return doc

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_annotator": None}

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        """For `nlp.evaluate`: the scores of the components that this one stands in for."""
        examples = list(examples)
        return {
            **Scorer.score_token_attr(examples, "tag", **options),
            **Scorer.score_token_attr(examples, "lemma", **options),
            **morphologizer_score(examples, **options),
            **senter_score(examples, **options),
        }

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return bytes(srsly.msgpack_dumps(self._own_files()))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> HinshiComponent:
        is_bare_model = data[8:9] in (b"{", b"")  # as hinshi 0.1 stored it
        files = {MODEL_FILE: data} if is_bare_model else srsly.msgpack_loads(data)
        with TemporaryDirectory() as folder:
            _write(Path(folder), files)
            return self.from_disk(folder)

    def to_disk(self, path: str | os.PathLike[str], *, exclude: Iterable[str] = ()) -> None:
        _write(Path(path), self._own_files())

    def from_disk(
        self, path: str | os.PathLike[str], *, exclude: Iterable[str] = ()
    ) -> HinshiComponent:
        if (model := Path(path, MODEL_FILE)).exists():
            self._model = str(model)
        if (words := Path(path, WORDS_FILE)).exists():
            self._options["lexicon"], self._options["lemmas"] = json.loads(words.read_bytes())
        if model.exists() or words.exists():
            self._tagger, self._annotator = load(self._model, **self._options), None
        return self

    def _own_files(self) -> dict[str, bytes]:
        """A user's model and words are saved with the pipeline. An installed model is not."""
        words = self.tagger.lexicon.mappings()
        return {
            MODEL_FILE: b"" if self.tagger.name else self.tagger.model.to_bytes(),
            WORDS_FILE: json.dumps(words).encode() if any(words) else b"",
        }


def _write(folder: Path, files: dict[str, bytes]) -> None:
    folder.mkdir(exist_ok=True)
    for name in (MODEL_FILE, WORDS_FILE):
        if data := files.get(name):
            with replacing(folder / name) as file:
                file.write(data)
        else:
            (folder / name).unlink(missing_ok=True)


@Language.factory(
    "hinshi",
    default_config={"model": None, "effort": "accurate", "lexicon": None, "lemmas": None},
    assigns=["token.tag", "token.pos", "token.morph", "token.lemma", "token.is_sent_start"],
)
def make_component(
    nlp: Language, name: str, model: str | None, effort: str, lexicon: Any, lemmas: Any
) -> HinshiComponent:
    return HinshiComponent(model, effort=effort, lexicon=lexicon, lemmas=lemmas)
