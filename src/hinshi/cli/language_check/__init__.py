"""Telling the user when an input is plainly not in the model's language."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import TypeVar

from hinshi import registry
from hinshi.cli.language_check.judgement import Judge
from hinshi.streaming.options import Reading
from hinshi.streaming.records import Record
from hinshi.streaming.sources import Source
from hinshi.tagger import Tagger

Item = TypeVar("Item")

SAMPLE_CHARACTERS = 4000
SAMPLE_ROWS = 100  # Of a Parquet table.
# Where the words are in a file that has tags.
WORD_IN_FORMAT = {
    "conllu": r"(?m)^\d+\s+(\S+)",
    "vertical": r"(?m)^[^\s<]+",
    "inline": r"(\S+)[/_]",
}


def with_language_check(reading: Reading, tagger: Tagger) -> Reading:
    return reading._replace(watch=_LanguageCheck(tagger, reading.keeps_tags).watch)


class _LanguageCheck:
    """Judges the start of each input as it streams past, and speaks once of each language."""

    def __init__(self, tagger: Tagger, keeps_tags: bool) -> None:
        self._tagger, self._judge = tagger, Judge(tagger.knows)
        self._keeps_tags = keeps_tags
        self._reported: set[str] = set()

    def watch(self, source: Source) -> Source:
        def sampled(items: Iterator[Item], text_of: Callable[[Item], str]) -> Iterator[Item]:
            sample = ""
            for item in items:
                sample += text_of(item)[: SAMPLE_CHARACTERS - len(sample)]
                yield item
                if len(sample) == SAMPLE_CHARACTERS:
                    break
            self._check(sample, source)
            yield from items

        if table := source.parquet:  # Its rows may pass as whole columns, and never as records.
            for batch in islice(table.batches(), 1):
                with suppress(UnicodeError):
                    values = batch[table.key][:SAMPLE_ROWS].to_pylist()
                    self._check("".join(map(_text_of, values))[:SAMPLE_CHARACTERS], source)
            return source
        if source.records:
            return source._replace(records=sampled(source.records, _text_of_record))
        if source.paragraphs:
            blocks = sampled(
                source.paragraphs, lambda block: f"{block.data.decode(errors='ignore')} "
            )
            return source._replace(paragraphs=blocks)
        if self._keeps_tags and source.format in WORD_IN_FORMAT:  # The model is not asked.
            return source
        return source._replace(text=sampled(source.text, str))

    def _check(self, sample: str, source: Source) -> None:
        if word := WORD_IN_FORMAT.get(source.format):
            sample = " ".join(re.findall(word, sample))
        code = self._judge.foreign_language(sample)
        if code and code not in self._reported:
            self._reported.add(code)
            print(f"hinshi: {source.name}: {self._advice(code)}", file=sys.stderr)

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


def _text_of_record(record: Record | None) -> str:
    return _text_of(record.fields[record.key]) if record and record.key else ""


def _text_of(value: object) -> str:
    """A field holds a text or a list of words. What else it holds is reported elsewhere."""
    if isinstance(value, list):
        value = " ".join(map(str, value))
    return f"{value} " if isinstance(value, str) else ""
