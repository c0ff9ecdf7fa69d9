"""A module for each tagger, with a class `Tagger` and, if the benchmark trains it, `train`.

Start-up time and memory are measured through these modules, so they import next to nothing but
their own library.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Sentences = list[list[str]]


def peak_megabytes() -> float:
    """Linux's own record, as `getrusage` would count the memory of the parent process too."""
    with open("/proc/self/status") as status:  # noqa: PTH123
        return next(int(line.split()[1]) for line in status if "VmHWM" in line) * 1024 / 1e6


class Base:
    """Only `tag` and `tag_batch` are timed. They return whatever the library itself returns."""

    def tag(self, words: list[str]) -> Any:
        return self.tag_batch([words])[0]

    def tag_batch(self, batch: Any) -> Any:
        return [self.tag(words) for words in batch]

    def tag_names(self, tagged: Any) -> list[str]:
        return list(tagged)
