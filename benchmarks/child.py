"""The entry point and the stopwatch of a process that is being measured.

Start-up time and memory are measured in such a process. This module, `tasks` and `taggers`
therefore import almost nothing: a module that they loaded would cost the tagger no time.
"""

# ruff: noqa: PTH123 (pathlib is slow to import)

from __future__ import annotations

import gc
import importlib
import marshal
import sys
import time


class Stopwatch:
    """Times the body of a `with` statement, or whatever runs between `start` and `stop`.

    With `pause_gc`, the garbage collector is off meanwhile. Its cost depends on how many objects
    the process holds, which says little about the code that is timed.
    """

    def __init__(self, *, pause_gc: bool = True) -> None:
        self.pause_gc = pause_gc
        self.seconds = 0.0
        self.cpu_seconds = 0.0

    def __enter__(self) -> Stopwatch:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def start(self) -> None:
        if self.pause_gc:
            gc.collect()
            gc.disable()
        self._start = time.perf_counter()
        self._cpu_start = time.process_time()

    def stop(self) -> None:
        self.seconds = time.perf_counter() - self._start
        self.cpu_seconds = time.process_time() - self._cpu_start
        gc.enable()

    def report(self, count: int = 0) -> dict[str, float]:
        """Return the fields of a `timing.Measurement`."""
        return {
            "seconds": self.seconds,
            "cpu_seconds": self.cpu_seconds,
            "megabytes": peak_megabytes(),
            "count": count,
        }


def peak_megabytes() -> float:
    """Return this process's peak resident memory. `getrusage` would count its parent's too."""
    with open("/proc/self/status") as status:
        line = next(line for line in status if line.startswith("VmHWM:"))
    kibibytes = int(line.split()[1])
    return kibibytes * 1024 / 1e6


def main() -> None:
    """Call the function that standard input names, and print its result as one line of JSON."""
    request = marshal.load(sys.stdin.buffer)  # Unlike json, marshal is built in.
    try:
        module = importlib.import_module(request["module"])
        function = getattr(module, request["function"])
        result = function(**request["arguments"])
    except ModuleNotFoundError as error:
        sys.exit(f"{error.name} is not installed")

    import json

    print(json.dumps(result))
