"""Finding a model by its name.

English is bundled. Any other model is the file `model.hinshi` in an installed package, which an
entry point of the group `hinshi.models` names: `it = "hinshi_it"`.
"""

# ruff: noqa: PTH113, PTH118, PTH123 (pathlib is slow to import)

from __future__ import annotations

import os
from typing import NamedTuple

from hinshi.errors import MissingModelError, ModelError
from hinshi.model import BUNDLED_PATH
from hinshi.model.file import looks_like_model
from hinshi.model.languages import READY_MADE as READY_MADE
from hinshi.model.languages import code_of

ENTRY_POINT_GROUP = "hinshi.models"
MODEL_FILE = "model.hinshi"
BUNDLED_NAME = "en"


class Location(NamedTuple):
    path: str | os.PathLike[str]
    name: str | None = None  # In its usual spelling. None for a user's file.


def find(model: str | os.PathLike[str] | None) -> Location:
    """Where a model is, given its name or path. None is English.

    A model file in the working directory hides a name. No other file or folder does.
    """
    if model is None:
        return find_installed(BUNDLED_NAME)
    if not isinstance(model, str) or not _is_name(model) or _is_model_file(model):
        return Location(model)
    try:
        return find_installed(model)
    except MissingModelError:
        if _usual_spelling(model) not in READY_MADE and os.path.lexists(model):
            return Location(model)  # It may be a pipe. If not, reading says what is wrong.
        raise


def find_installed(name: str) -> Location:
    usual = _usual_spelling(name)
    if usual == BUNDLED_NAME:
        return Location(BUNDLED_PATH, usual)
    # Reading the entry points takes as long as all the rest of a start, so ours come first.
    if usual in READY_MADE and (path := _model_in(f"hinshi_{usual}")):
        return Location(path, usual)
    offered = _packages_by_name()
    if name.lower() in offered:
        usual = name.lower()
    packages = sorted(offered.get(usual, ()))
    if len(packages) > 1:
        raise ModelError(f"{' and '.join(packages)} each have a model {name!r}; uninstall one")
    if packages:
        if path := _model_in(packages[0]):
            return Location(path, usual)
        raise ModelError(f"{name}: the package {packages[0]} has no {MODEL_FILE}; install it again")
    if usual in READY_MADE:
        raise MissingModelError(
            f"the {READY_MADE[usual]} model is not installed; {how_to_install(usual)}"
        )
    names = ", ".join(dict.fromkeys([*READY_MADE, *sorted(offered)]))
    raise MissingModelError(f"{name}: no such file, and no model has this name (known: {names})")


def installed() -> list[str]:
    """The names of the models that are installed, English first."""
    ours = {code for code in READY_MADE if _model_in(f"hinshi_{code}")}
    return [BUNDLED_NAME, *sorted((ours | _packages_by_name().keys()) - {BUNDLED_NAME})]


def how_to_install(code: str) -> str:
    return f"in a clone of hinshi, run: pip install ./models/{code}"


def _usual_spelling(name: str) -> str:
    return code_of(name) or name.lower()


def _is_name(text: str) -> bool:
    return text.replace("-", "").replace("_", "").isalnum() or bool(code_of(text))


def _is_model_file(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return looks_like_model(file)


def _packages_by_name() -> dict[str, set[str]]:
    from importlib.metadata import entry_points

    packages: dict[str, set[str]] = {}
    for entry_point in entry_points(group=ENTRY_POINT_GROUP):
        name = entry_point.name.lower()
        if name.isalnum():  # A model for `pt-br` does not claim all of `pt`.
            name = _usual_spelling(name)
        packages.setdefault(name, set()).add(entry_point.value)
    return packages


def _model_in(package: str) -> str | None:
    """The package's model file, found without importing the package."""
    from importlib.util import find_spec

    try:
        spec = find_spec(package)
    except ImportError:  # The package above it is missing.
        return None
    folders = (spec and spec.submodule_search_locations) or ()
    return next(filter(os.path.isfile, (os.path.join(each, MODEL_FILE) for each in folders)), None)
