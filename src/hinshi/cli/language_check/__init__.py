"""Warning the user when an input is clearly not in the model's language."""

from __future__ import annotations

import sys

from hinshi.cli.language_check.detector import LanguageDetector
from hinshi.display.terminal import printable
from hinshi.model import registry
from hinshi.tagger import Tagger


class LanguageCheck:
    """Inspects the start of each input, and warns once about each foreign language."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger
        self._detector = LanguageDetector(tagger.knows)
        self._reported: set[str] = set()

    def inspect(self, source: str, sample: str) -> None:
        code = self._detector.foreign_language(sample)
        if code and code not in self._reported:
            self._reported.add(code)
            print(f"hinshi: {printable(source)}: {self._warning(code)}", file=sys.stderr)

    def _warning(self, code: str) -> str:
        warning = "this text is not in the model's language"
        model_language = registry.READY_MADE.get(self._tagger.name or "")
        if model_language:
            warning += f", {model_language}"
        if code in registry.READY_MADE:
            warning += f"; it looks like {registry.READY_MADE[code]}"
        if code in registry.installed():
            return f"{warning}, so pass --model {code}"
        if code in registry.READY_MADE:
            return f"{warning}, so pass --model {code} ({registry.how_to_install(code)})"
        return f"{warning}; `hinshi info` lists the models, and `hinshi train` makes one"
