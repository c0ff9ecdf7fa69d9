"""Where the messages of a training run go."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress

Report = Callable[[str], None]


def report_to_stderr(message: str) -> None:
    with suppress(BrokenPipeError):  # Training goes on even if nobody reads its messages.
        print(message, file=sys.stderr, flush=True)


def report_nothing(message: str) -> None:
    pass
