"""Running jobs on several threads, with the results in order and a bound on memory."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from threading import Event, Semaphore, Thread
from typing import TypeVar

from hinshi.errors import HinshiError

T = TypeVar("T")

# A job and the size of its input. A size of 0 says that the next job may be long in coming.
Job = tuple[Callable[[], T], int]

MOST_BYTES_IN_FLIGHT = 16_000_000


def check_threads(threads: int) -> None:
    if not hasattr(threads, "__index__") or threads < 1:
        raise HinshiError(f"threads must be a whole number from 1 up, not {threads!r}")


def run_in_order(jobs: Iterable[Job[T]], use: Callable[[T], object], threads: int) -> None:
    """Calls `use` with each result as soon as it can, even while `jobs` waits for input."""
    if threads == 1:
        for job, _ in jobs:
            use(job())
        return
    # Plain threads, since `concurrent.futures` would slow `import hinshi` down by a third, and a
    # child that is forked during a lazy import hangs.
    cores, is_stopped = Semaphore(threads), Event()
    faults: list[BaseException] = []

    def work(job: Callable[[], T], previous: Thread | None) -> None:
        try:
            try:
                with cores:
                    results = [] if is_stopped.is_set() else [job()]
            finally:
                if previous:
                    previous.join()
            if results and not is_stopped.is_set():
                use(results[0])
        except BaseException as fault:
            faults.append(fault)  # They come in order, and nothing is used after the first.
            is_stopped.set()

    in_flight: deque[tuple[Thread, int]] = deque()
    last = None
    try:
        for job, size in jobs:
            thread = Thread(target=work, args=(job, last))
            thread.start()
            in_flight.append((last := thread, size))
            while in_flight and (
                not size
                or len(in_flight) > 2 * threads
                or sum(size for _, size in in_flight) > MOST_BYTES_IN_FLIGHT
            ):
                in_flight.popleft()[0].join()
            if faults:
                break
    except (KeyboardInterrupt, SystemExit):
        is_stopped.set()
        raise
    finally:
        if last:
            last.join()
        if faults:  # The earliest fault is reported, as with one thread.
            raise faults[0]
