"""Choosing a model that fits a pipeline's language and tokenizer."""

from __future__ import annotations

import warnings
from enum import Enum, auto

from spacy.language import Language
from spacy.tokenizer import Tokenizer  # type: ignore[import-not-found]

from hinshi.errors import HinshiError, MissingModelError
from hinshi.model import registry
from hinshi.tagger import Tagger
from hinshi.tagger_cache import as_tagger

MULTILINGUAL = ("xx", "mul")  # spaCy's codes for a pipeline of no particular language.


class Splitting(Enum):
    """Where a pipeline's tokenizer splits text."""

    AT_SPACES = auto()  # spaCy's default tokenizer, which also splits at punctuation.
    AT_CHARACTERS = auto()  # spaCy's default for Chinese.
    OTHER = auto()


def splitting_of(nlp: Language) -> Splitting:
    if type(nlp.tokenizer) is Tokenizer:
        return Splitting.AT_SPACES
    if getattr(nlp.tokenizer, "segmenter", None) == "char":
        return Splitting.AT_CHARACTERS
    return Splitting.OTHER


def choose_model(nlp: Language, model: str | None) -> str:
    """Return the configured model, or else that of the pipeline's language.

    An installed model is checked now. A file is checked on first use, because `spacy.load` makes
    the component before it hands over the saved copy of the file.
    """
    language = nlp.lang or MULTILINGUAL[0]
    if model is None:
        _require_model_for(language)
        model = language
    try:
        name = registry.find(model).name
    except MissingModelError:
        return model  # It may be the name of a file that no longer exists.
    if name is None:  # The model is a file.
        return model

    check_tokenizer(splitting_of(nlp), as_tagger(model))
    if name in registry.READY_MADE and language not in (name, *MULTILINGUAL):
        warnings.warn(
            f"the pipeline's language is {language!r}, but hinshi's model is {name!r}",
            stacklevel=2,
        )
    return model


def check_tokenizer(splitting: Splitting, tagger: Tagger) -> None:
    """Raise `HinshiError` if the tokens would be nothing like the model's words."""
    if splitting is Splitting.AT_SPACES and tagger.model.is_unspaced:
        raise HinshiError(
            "this model is for text without spaces, but the pipeline's tokenizer splits at spaces; "
            "use spacy.blank('zh') or spacy.blank('ja'), or set nlp.tokenizer before add_pipe"
        )
    if splitting is Splitting.AT_CHARACTERS and not tagger.model.is_unspaced:
        raise HinshiError(
            "the pipeline's tokenizer splits text into characters, and this model cannot join them "
            "into words; use a pipeline of the model's language, or spacy.blank('xx')"
        )


def _require_model_for(language: str) -> None:
    try:
        registry.find_installed(language)
    except MissingModelError:
        if language in registry.READY_MADE:
            raise  # Its message says how to install the model.
        raise MissingModelError(
            f"hinshi has no model for the pipeline's language {language!r}; choose one with "
            "nlp.add_pipe('hinshi', config={'model': NAME_OR_PATH})"
        ) from None
