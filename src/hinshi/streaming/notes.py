"""The warnings that a command prints when it ends, such as which files it left out."""

from __future__ import annotations

from collections import Counter


class Notes:
    """Collects warnings. Each message is kept once, however often it is given."""

    def __init__(self) -> None:
        self._counts = Counter[str]()

    def add(self, message: str) -> None:
        """Note a message that is shown as it is."""
        self._counts.setdefault(message, 0)

    def count(self, message: str, count: int = 1) -> None:
        """Note a message that is shown with its total, as in "a.csv: records with no words: 3"."""
        self._counts[message] += count

    def lines(self) -> list[str]:
        """Return the messages in alphabetical order, which groups them by file."""
        return [
            f"{message}: {count:,}" if count else message
            for message, count in sorted(self._counts.items())
        ]
