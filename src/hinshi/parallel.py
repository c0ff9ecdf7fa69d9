"""Running jobs on several threads, with the results in order and a bound on memory."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from threading import Condition, Thread
from typing import Generic, TypeVar

from hinshi.errors import HinshiError

T = TypeVar("T")

# A job and the size of its input. A size of 0 says that the next job may be long in coming.
Job = tuple[Callable[[], T], int]

MAX_BYTES_IN_FLIGHT = 16_000_000
JOBS_IN_FLIGHT_PER_THREAD = 3


def check_threads(threads: int) -> None:
    if not hasattr(threads, "__index__") or threads < 1:
        raise HinshiError(f"threads must be a whole number from 1 up, not {threads!r}")


def run_in_order(jobs: Iterable[Job[T]], use: Callable[[T], object], threads: int) -> None:
    """Calls `use` with each result as soon as it can, even while `jobs` waits for input."""
    if threads == 1:
        for job, _ in jobs:
            use(job())
        return
    run = _Run(use, threads)
    try:
        for job, size in jobs:
            if not run.add(job, size):
                break
    except (KeyboardInterrupt, SystemExit):
        run.stop()
        raise
    finally:
        run.finish()


class _Run(Generic[T]):
    """The threads of one call. Whichever finishes the earliest job uses the results that are due.

    `concurrent.futures` would slow `import hinshi` down by a third, and a child that is forked
    during a lazy import hangs.
    """

    def __init__(self, use: Callable[[T], object], max_threads: int) -> None:
        self._use, self._max_threads = use, max_threads
        self._threads: list[Thread] = []
        self._changed = Condition()  # It guards all that follows.
        self._waiting: deque[tuple[int, Callable[[], T]]] = deque()
        self._outcomes: dict[int, Callable[[], object]] = {}  # Each uses a result, or stops.
        self._sizes: deque[int] = deque()  # of the jobs whose results have not been used
        self._used_count = 0
        self._is_complete = False  # No more jobs will come.
        self._is_stopped = False
        self._error: BaseException | None = None

    def add(self, job: Callable[[], T], size: int) -> bool:
        """Waits until there is room for another job, and says whether to go on."""
        with self._changed:
            self._waiting.append((self._used_count + len(self._sizes), job))
            self._sizes.append(size)
            self._changed.notify_all()
            if len(self._threads) < min(len(self._sizes), self._max_threads):
                thread = Thread(target=self._work)
                thread.start()
                self._threads.append(thread)
            max_jobs = JOBS_IN_FLIGHT_PER_THREAD * self._max_threads if size else 0
            while not self._is_stopped and (
                len(self._sizes) > max_jobs or sum(self._sizes) > MAX_BYTES_IN_FLIGHT
            ):
                self._changed.wait()
            return not self._is_stopped

    def stop(self, error: BaseException | None = None) -> None:
        """No job starts after this, and no result is used."""
        with self._changed:
            self._is_stopped = True
            self._error = self._error or error
            self._changed.notify_all()

    def finish(self) -> None:
        """Waits for the threads, and raises the earliest job's error, as one thread would."""
        with self._changed:
            self._is_complete = True
            self._changed.notify_all()
        try:
            for thread in self._threads:
                thread.join()
        finally:
            self.stop()  # The wait may have been interrupted.
        if self._error:
            raise self._error

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(
                    lambda: self._waiting or self._is_complete or self._is_stopped
                )
                if self._is_stopped or not self._waiting:
                    return
                number, job = self._waiting.popleft()
            outcome: Callable[[], object]
            try:
                outcome = partial(self._use, job())
            except BaseException as error:
                outcome = partial(self.stop, error)
            with self._changed:
                self._outcomes[number] = outcome
            self._use_due_outcomes()

    def _use_due_outcomes(self) -> None:
        while True:
            # While one is being used the count stays, so no other thread finds one that is due.
            with self._changed:
                outcome = self._outcomes.pop(self._used_count, None)
                if outcome is None or self._is_stopped:
                    return
            try:
                outcome()
            except BaseException as error:
                self.stop(error)
            with self._changed:
                self._used_count += 1
                self._sizes.popleft()
                self._changed.notify_all()
