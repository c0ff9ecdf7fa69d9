"""The spaCy component: `nlp.add_pipe("hinshi")`.

spaCy imports this module whenever it makes a pipeline, so importing it loads no model.
"""

# Annotations are not postponed here, because spaCy before 3.8.12 cannot resolve a factory's.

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
from hinshi.spacy.compatibility import Splitting, check_tokenizer, choose_model, splitting_of
from hinshi.tagger import Tagger, load
from hinshi.tokens import Effort

MODEL_FILE = "model.hinshi"
WORDS_FILE = "words.json"


class HinshiComponent:
    """Sets tags, features and lemmas on spaCy's tokens, and sentence starts where none are set.

    It merges the tokens of a lexicon entry, and the characters of a Chinese word.
    `splitting` describes the pipeline's tokenizer. The other arguments are those of `hinshi.load`.
    """

    def __init__(
        self, model: str | None = None, *, splitting: Splitting = Splitting.OTHER, **options: Any
    ) -> None:
        self._model = model
        self._splitting = splitting
        self._options = options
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
            check_tokenizer(self._splitting, self.tagger)
            annotator = Annotator(doc.vocab, self.tagger)
            self._annotator = annotator
        annotator.annotate(doc)
        return doc

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_annotator": None}

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        """For `nlp.evaluate`: the scores of the components that this one replaces."""
        examples = list(examples)
        return {
            **Scorer.score_token_attr(examples, "tag", **options),
            **Scorer.score_token_attr(examples, "lemma", **options),
            **morphologizer_score(examples, **options),
            **senter_score(examples, **options),
        }

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return bytes(srsly.msgpack_dumps(self._user_files()))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "HinshiComponent":
        with TemporaryDirectory() as folder:
            _write(Path(folder), _unpack(data))
            return self.from_disk(folder)

    def to_disk(self, path: str | os.PathLike[str], *, exclude: Iterable[str] = ()) -> None:
        _write(Path(path), self._user_files())

    def from_disk(
        self, path: str | os.PathLike[str], *, exclude: Iterable[str] = ()
    ) -> "HinshiComponent":
        model_path = Path(path, MODEL_FILE)
        words_path = Path(path, WORDS_FILE)
        if model_path.exists():
            self._model = str(model_path)
        if words_path.exists():
            lexicon, lemmas = json.loads(words_path.read_bytes())
            self._options.update(lexicon=lexicon, lemmas=lemmas)
        if model_path.exists() or words_path.exists():
            self._tagger = load(self._model, **self._options)
            self._annotator = None
        return self

    def _user_files(self) -> dict[str, bytes]:
        """A user's model and words are saved with the pipeline. An installed model is not."""
        words = self.tagger.lexicon.mappings()
        return {
            MODEL_FILE: b"" if self.tagger.name else self.tagger.model.to_bytes(),
            WORDS_FILE: json.dumps(words).encode() if any(words) else b"",
        }


def _unpack(data: bytes) -> dict[str, bytes]:
    """The files in the result of `to_bytes`."""
    # With a format-1 model, the bytes are just the user's model file, or empty if there is none.
    # In such a file, a JSON header follows its 8-byte length.
    if not data or data[8:9] == b"{":
        return {MODEL_FILE: data}
    return dict(srsly.msgpack_loads(data))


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
    retokenizes=True,
)
def make_component(
    nlp: Language, name: str, model: str | None, effort: Effort, lexicon: Any, lemmas: Any
) -> HinshiComponent:
    return HinshiComponent(
        choose_model(nlp, model),
        splitting=splitting_of(nlp),
        effort=effort,
        lexicon=lexicon,
        lemmas=lemmas,
    )
