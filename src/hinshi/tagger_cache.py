"""Turning an adapter's `model` argument into a tagger, without loading a model on every call."""

from __future__ import annotations

import os

from hinshi.errors import HinshiError
from hinshi.model import registry
from hinshi.tagger import Tagger, load
from hinshi.tokens import Effort

# A tagger, or what `hinshi.load` takes: a model's name or path, or None for English.
TaggerOrName = Tagger | str | os.PathLike[str] | None

_installed: dict[tuple[str, str], Tagger] = {}  # The keys are a name and an effort.


def as_tagger(model: TaggerOrName, effort: Effort | None = None) -> Tagger:
    """Return a tagger for `model`.

    An installed model is loaded only once. A file is read each time, since it may have changed.
    """
    if isinstance(model, Tagger):
        if effort not in (None, model.effort):
            raise HinshiError(
                f"this tagger's effort is {model.effort!r}; choose it in hinshi.load()"
            )
        return model
    if not isinstance(model, str | os.PathLike | None):
        raise TypeError(f"model must be a Tagger, a name or a path, not {type(model).__name__}")
    effort = effort or "accurate"
    name = registry.find(model).name
    if name is None:
        return load(model, effort=effort)
    if (name, effort) not in _installed:
        _installed[name, effort] = load(model, effort=effort)
    return _installed[name, effort]
