"""Finding a model by its name.

English is bundled. Any other model is the file `model.hinshi` in an installed package. The package
declares the model's name by an entry point of the group `hinshi.models`: `it = "hinshi_it"`.
"""

# ruff: noqa: PTH113, PTH118, PTH123 (pathlib is slow to import)

from __future__ import annotations

import os
from typing import NamedTuple

from hinshi.errors import MissingModelError, ModelError
from hinshi.model import BUNDLED_PATH
from hinshi.model.file import looks_like_model
from hinshi.model.languages import READY_MADE as READY_MADE
from hinshi.model.languages import language_code

ENTRY_POINT_GROUP = "hinshi.models"
MODEL_FILE = "model.hinshi"
BUNDLED_NAME = "en"


class Location(NamedTuple):
    """Where a model's file is. An installed model also has its canonical name, such as "de"."""

    path: str | os.PathLike[str]
    name: str | None = None


def find(model: str | os.PathLike[str] | None) -> Location:
    """Return the location of a model, given its name or path. None stands for English.

    If the working directory has a model file with the same name as an installed model, the file is
    used. Any other file or folder of that name is ignored.
    """
    if model is None:
        return find_installed(BUNDLED_NAME)
    if not isinstance(model, str) or not _could_be_name(model) or _is_model_file(model):
        return Location(model)
    try:
        return find_installed(model)
    except MissingModelError:
        if _canonical_name(model) not in READY_MADE and os.path.lexists(model):
            return Location(model)  # It may be a pipe. If not, reading it reports what is wrong.
        raise


def find_installed(name: str) -> Location:
    """Return the location of an installed model, or raise `MissingModelError`."""
    canonical = _canonical_name(name)
    if canonical == BUNDLED_NAME:
        return Location(BUNDLED_PATH, canonical)
    # Reading the entry points would double the time to start, so first try our own package's name.
    if canonical in READY_MADE:
        path = _model_path(f"hinshi_{canonical}")
        if path:
            return Location(path, canonical)

    packages_by_name = _packages_by_name()
    if name.lower() in packages_by_name:  # A package for "pt-br" is preferred to one for "pt".
        canonical = name.lower()
    if canonical in packages_by_name:
        return Location(_declared_model_path(name, packages_by_name[canonical]), canonical)
    if canonical in READY_MADE:
        raise MissingModelError(
            f"the {READY_MADE[canonical]} model is not installed; {how_to_install(canonical)}"
        )
    other_names = sorted(packages_by_name.keys() - READY_MADE.keys())
    names = ", ".join([*READY_MADE, *other_names])
    raise MissingModelError(f"{name}: no such file, and no model has this name (known: {names})")


def installed() -> list[str]:
    """Return the names of the installed models, English first."""
    names = {code for code in READY_MADE if _model_path(f"hinshi_{code}")}
    names.update(_packages_by_name())
    names.discard(BUNDLED_NAME)
    return [BUNDLED_NAME, *sorted(names)]


def how_to_install(code: str) -> str:
    """Return the advice for a ready-made model that is not installed."""
    return f"in a clone of hinshi, run: pip install ./models/{code}"


def _canonical_name(name: str) -> str:
    return language_code(name) or name.lower()


def _could_be_name(text: str) -> bool:
    """Return False for what can only be a path, such as "./de" or "my.hinshi"."""
    return text.replace("-", "").replace("_", "").isalnum() or language_code(text) is not None


def _is_model_file(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return looks_like_model(file)


def _packages_by_name() -> dict[str, set[str]]:
    """Return the packages that declare each model name in an entry point."""
    from importlib.metadata import entry_points

    packages: dict[str, set[str]] = {}
    for entry_point in entry_points(group=ENTRY_POINT_GROUP):
        name = entry_point.name.lower()
        if name.isalnum():  # A model for "pt-br" does not claim all of "pt".
            name = _canonical_name(name)
        packages.setdefault(name, set()).add(entry_point.value)
    return packages


def _declared_model_path(name: str, packages: set[str]) -> str:
    """Return the model file of the packages that declare a name. There must be exactly one."""
    if len(packages) > 1:
        listed = " and ".join(sorted(packages))
        raise ModelError(f"{listed} each have a model {name!r}; uninstall one")
    [package] = packages
    path = _model_path(package)
    if path is None:
        raise ModelError(f"{name}: the package {package} has no {MODEL_FILE}; install it again")
    return path


def _model_path(package: str) -> str | None:
    """Return the package's model file, if it has one, without importing the package."""
    from importlib.util import find_spec

    try:
        spec = find_spec(package)
    except ImportError:  # Its parent package is missing.
        return None
    if spec is None or spec.submodule_search_locations is None:
        return None
    for folder in spec.submodule_search_locations:
        path = os.path.join(folder, MODEL_FILE)
        if os.path.isfile(path):
            return path
    return None
