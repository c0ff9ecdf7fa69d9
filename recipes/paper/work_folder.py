"""A folder that keeps an experiment's finished results, so that the experiment can be resumed."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hinshi.errors import HinshiError
from hinshi.io.files import replacing


class WorkFolder:
    def __init__(self, path: Path, options: dict[str, object]) -> None:
        """`options` are all that the results depend on. They must be the same on every run."""
        self.path = path
        path.mkdir(parents=True, exist_ok=True)
        current = {name: str(value) for name, value in options.items()}
        saved = self.cached("options", lambda: current)
        if saved != current:
            raise HinshiError(f"{path} has the results of other options; use another work folder")

    def cached(self, name: str, compute: Callable[[], Any]) -> Any:
        """Return the content of `name`.json. If there is no such file, compute and save it."""
        path = self.path / f"{name}.json"
        if not path.exists():
            content = json.dumps(compute())
            with replacing(path) as file:
                file.write(content.encode())
        return json.loads(path.read_text("utf-8"))
