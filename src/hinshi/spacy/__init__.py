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
from hinshi.model.file import HEADER_LENGTH_BYTES
from hinshi.spacy.annotation import Annotator, labels_of
from hinshi.spacy.compatibility import Splitting, check_tokenizer, choose_model, splitting_of
from hinshi.tagger import Tagger, load
from hinshi.tokens import Effort

MODEL_FILE = "model.hinshi"
WORDS_FILE = "words.json"


class HinshiComponent:
    """A spaCy component that sets tags, features, lemmas, and any sentence starts that are unset.

    It merges the tokens of a lexicon entry, and the characters of a Chinese or Japanese word.
    Add it to a pipeline with `nlp.add_pipe("hinshi")`.

    Args:
        model: A model's name or path. It is loaded on first use.
        splitting: Where the pipeline's tokenizer splits text.
        options: `effort`, `lexicon` and `lemmas`, as for `hinshi.load`.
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
        """The `hinshi.Tagger` that the component uses."""
        # This is not a cached_property, whose lock could be held at the moment of a fork.
        if self._tagger is None:
            self._tagger = load(self._model, **self._options)
        return self._tagger

    @property
    def labels(self) -> list[str]:
        """The possible values of `Token.tag_`."""
        try:
            return labels_of(self.tagger)
        except (FileNotFoundError, HinshiError):
            # spacy.load reads this before it calls `from_disk`, and the files that the config names
            # may no longer exist.
            return []

    def __call__(self, doc: Doc) -> Doc:
        """Annotate the document in place, and return it."""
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
        """Return, for `nlp.evaluate`, the scores of the components that this one replaces."""
        examples = list(examples)
        return {
            **Scorer.score_token_attr(examples, "tag", **options),
            **Scorer.score_token_attr(examples, "lemma", **options),
            **morphologizer_score(examples, **options),
            **senter_score(examples, **options),
        }

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Serialize the user's own model and words, if there are any."""
        return bytes(srsly.msgpack_dumps(self._user_files()))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "HinshiComponent":
        """Restore what `to_bytes` returned."""
        with TemporaryDirectory() as folder:
            _write(Path(folder), _unpack(data))
            return self.from_disk(folder)

    def to_disk(self, path: str | os.PathLike[str], *, exclude: Iterable[str] = ()) -> None:
        """Save the user's own model and words, if there are any, in a folder."""
        _write(Path(path), self._user_files())

    def from_disk(
        self, path: str | os.PathLike[str], *, exclude: Iterable[str] = ()
    ) -> "HinshiComponent":
        """Restore what `to_disk` saved."""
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
        """Return the content of each file to save. It is empty if the file is not needed."""
        files = {MODEL_FILE: b"", WORDS_FILE: b""}
        if self.tagger.name is None:  # An installed model is not copied.
            files[MODEL_FILE] = self.tagger.model.to_bytes()
        if self.tagger.lexicon:
            files[WORDS_FILE] = json.dumps(self.tagger.lexicon.mappings()).encode()
        return files


def _unpack(data: bytes) -> dict[str, bytes]:
    """Return the files in the result of `to_bytes`."""
    # A pipeline with a model of format 1 was saved as just the user's model file, if it had one.
    if not data or data.startswith(b"{", HEADER_LENGTH_BYTES):
        return {MODEL_FILE: data}
    return dict(srsly.msgpack_loads(data))


def _write(folder: Path, files: dict[str, bytes]) -> None:
    """Write the files that have content, and remove any earlier copy of the others."""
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
    """Create the component for `nlp.add_pipe`. The default model is that of `nlp.lang`."""
    return HinshiComponent(
        choose_model(nlp, model),
        splitting=splitting_of(nlp),
        effort=effort,
        lexicon=lexicon,
        lemmas=lemmas,
    )
