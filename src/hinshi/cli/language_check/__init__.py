"""Telling the user when an input is plainly not in the model's language."""

from __future__ import annotations

import sys

from hinshi.cli.language_check.judgement import Judge
from hinshi.display.terminal import printable
from hinshi.model import registry
from hinshi.tagger import Tagger


class LanguageCheck:
    """Is given the start of each input as it is tagged, and speaks once of each language."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger
        self._judge = Judge(tagger.knows)
        self._reported: set[str] = set()

    def __call__(self, source: str, sample: str) -> None:
        code = self._judge.foreign_language(sample)
        if code and code not in self._reported:
            self._reported.add(code)
            print(f"hinshi: {printable(source)}: {self._advice(code)}", file=sys.stderr)

    def _advice(self, code: str) -> str:
        own = registry.READY_MADE.get(self._tagger.name or "")
        fault = f"this text is not in the model's language{f', {own}' if own else ''}"
        if code in registry.READY_MADE:
            fault += f"; it looks like {registry.READY_MADE[code]}"
        if code in registry.installed():
            return f"{fault}, so pass --model {code}"
        if code in registry.READY_MADE:
            return f"{fault}, so pass --model {code} ({registry.how_to_install(code)})"
        return f"{fault}; `hinshi info` lists the models, and `hinshi train` makes one"
