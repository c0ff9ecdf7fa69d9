"""Running and timing a function in a new process, which starts with empty caches."""

from __future__ import annotations

import json
import marshal
import os
import subprocess
import sys
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from hinshi.errors import HinshiError

ROOT = Path(__file__).resolve().parents[1]
ONE_THREAD = {f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL", "BLIS", "RAYON")}
# A process that got less of its time on a CPU than this was waiting for other programs.
MIN_CPU_FRACTION = 0.9

Name = TypeVar("Name", bound=Hashable)


@dataclass(frozen=True)
class Measurement:
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak resident memory of the process
    count: int  # what was processed: tokens, unless the task says otherwise

    @property
    def rate(self) -> float:
        return self.count / self.seconds


def call_in_new_process(
    function: Callable[..., Any],
    *,
    kernel: str | None = None,
    build: Path | None = None,
    **arguments: object,
) -> Any:
    """Call a module's function in a new Python process with one thread, and return its result.

    `kernel` chooses hinshi's kernel, and `build` is a folder to import another hinshi from.
    The function receives paths as strings, and must return something that JSON can hold.
    """
    environment = os.environ | ONE_THREAD
    if kernel:
        environment["HINSHI_KERNEL"] = kernel
    folders = [build, ROOT, os.environ.get("PYTHONPATH")]
    environment["PYTHONPATH"] = os.pathsep.join(str(folder) for folder in folders if folder)

    request = {
        "module": function.__module__,
        "function": function.__name__,
        "arguments": json.loads(json.dumps(arguments, default=os.fspath)),
    }
    process = subprocess.run(
        [sys.executable, "-c", "from benchmarks.child import main; main()"],
        input=marshal.dumps(request),
        capture_output=True,
        env=environment,
    )
    if process.returncode:
        message = process.stderr.decode(errors="replace").strip()
        raise HinshiError(f"{function.__name__} ended with status {process.returncode}: {message}")
    # A library may have printed lines of its own before the result.
    return json.loads(process.stdout.splitlines()[-1])


def time_in_new_process(function: Callable[..., Any], **arguments: Any) -> Measurement:
    """Like `call_in_new_process`, for a function that returns a `Stopwatch`'s report."""
    return Measurement(**call_in_new_process(function, **arguments))


def median_measurements(
    jobs: Mapping[Name, Callable[[], Measurement]], rounds: int
) -> dict[Name, Measurement]:
    """Run each job `rounds` times, and return its measurement with the median time.

    The jobs take turns, so that a slow period on the machine affects all of them.
    """
    measurements: dict[Name, list[Measurement]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            measurements[name].append(job())

    medians = {}
    for name in jobs:
        by_time = sorted(measurements[name], key=lambda measurement: measurement.seconds)
        median = by_time[rounds // 2]
        if median.cpu_seconds < MIN_CPU_FRACTION * median.seconds:
            print(f"warning: {name} had to wait; is the machine busy?", file=sys.stderr)
        medians[name] = median
    return medians
