"""Running jobs on several threads, with the results in order and a bound on memory."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")

# A job and the size of its input. A size of 0 says that the next job may be long in coming.
Job = tuple[Callable[[], T], int]

MOST_BYTES_IN_FLIGHT = 16_000_000


def run_in_order(jobs: Iterable[Job[T]], use: Callable[[T], object], threads: int) -> None:
    """Calls `use` with each result as soon as it can, even while `jobs` waits for input."""
    if threads == 1:
        for job, _ in jobs:
            use(job())
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    def use_after(previous: Future[None] | None, result: Future[T]) -> None:
        if previous:
            previous.result()  # Nothing is used after a failure.
        use(result.result())

    workers, user = ThreadPoolExecutor(threads), ThreadPoolExecutor(1)
    in_flight: deque[tuple[Future[None], int]] = deque()
    used = None
    try:
        try:
            for job, size in jobs:
                used = user.submit(use_after, used, workers.submit(job))
                in_flight.append((used, size))
                while in_flight and (
                    not size
                    or len(in_flight) > 2 * threads
                    or sum(size for _, size in in_flight) > MOST_BYTES_IN_FLIGHT
                ):
                    in_flight.popleft()[0].result()
        except Exception:
            if used:
                used.result()  # The earliest fault is reported, as with one thread.
            raise
        if used:
            used.result()
    finally:
        workers.shutdown(cancel_futures=True)
        user.shutdown(cancel_futures=True)
