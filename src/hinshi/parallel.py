"""Running jobs on several threads, with the results in order and a bound on memory."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from threading import Condition, Thread
from typing import Generic, TypeVar

from hinshi.errors import HinshiError

T = TypeVar("T")

# A function to run, and the size of its input in bytes. A size of 0 means that the next job may be
# a long time coming, so the pending jobs are finished before it is asked for.
Job = tuple[Callable[[], T], int]

# A job is pending from when it is submitted until its result has been consumed.
MAX_PENDING_BYTES = 16_000_000
PENDING_JOBS_PER_THREAD = 3


def check_threads(threads: int) -> None:
    """Raise `HinshiError` unless `threads` is a positive integer."""
    if not hasattr(threads, "__index__") or threads < 1:
        raise HinshiError(f"threads must be a whole number from 1 up, not {threads!r}")


def run_in_order(jobs: Iterable[Job[T]], consume: Callable[[T], object], threads: int) -> None:
    """Run the jobs on up to `threads` threads, and pass their results to `consume` in order.

    A result is consumed as soon as its turn comes, even while `jobs` is waiting for input. If jobs
    fail, the error of the earliest one is raised, as it would be with one thread.
    """
    if threads == 1:
        for job, _ in jobs:
            consume(job())
        return
    pool = _OrderedPool(consume, threads)
    try:
        for job, size in jobs:
            is_running = pool.submit(job, size)
            if not is_running:
                break
    except (KeyboardInterrupt, SystemExit):
        pool.stop()
        raise
    finally:
        pool.finish()


class _OrderedPool(Generic[T]):
    """The threads of one call. The thread that finishes the earliest job consumes the due results.

    `concurrent.futures` is not used because it would slow `import hinshi` down by a third.
    Importing it lazily is no answer: a process that forks during an import can hang.
    """

    def __init__(self, consume: Callable[[T], object], max_threads: int) -> None:
        self._consume = consume
        self._max_threads = max_threads
        self._threads: list[Thread] = []
        self._changed = Condition()  # This guards all the attributes below.
        self._queue: deque[tuple[int, Callable[[], T]]] = deque()  # Jobs with their indices.
        # For each finished job, by index: a function that consumes its result or reports its error.
        self._outcomes: dict[int, Callable[[], object]] = {}
        self._pending_sizes: deque[int] = deque()
        self._consumed_count = 0
        self._is_closed = False  # No more jobs will be submitted.
        self._is_stopped = False
        self._error: BaseException | None = None

    def submit(self, job: Callable[[], T], size: int) -> bool:
        """Queue a job, and wait until there is room for another. Return False after a stop."""
        with self._changed:
            index = self._consumed_count + len(self._pending_sizes)
            self._queue.append((index, job))
            self._pending_sizes.append(size)
            self._changed.notify_all()
            if len(self._threads) < min(len(self._pending_sizes), self._max_threads):
                thread = Thread(target=self._work)
                thread.start()
                self._threads.append(thread)
            max_pending_jobs = PENDING_JOBS_PER_THREAD * self._max_threads if size else 0
            while not self._is_stopped and self._is_full(max_pending_jobs):
                self._changed.wait()
            return not self._is_stopped

    def stop(self, error: BaseException | None = None) -> None:
        """Start no more jobs, and consume no more results."""
        with self._changed:
            self._is_stopped = True
            self._error = self._error or error
            self._changed.notify_all()

    def finish(self) -> None:
        """Wait for the threads, and raise the earliest job's error if there is one."""
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
        try:
            for thread in self._threads:
                thread.join()
        finally:
            self.stop()  # The wait may have been interrupted.
        if self._error:
            raise self._error

    def _is_full(self, max_pending_jobs: int) -> bool:
        sizes = self._pending_sizes
        return len(sizes) > max_pending_jobs or sum(sizes) > MAX_PENDING_BYTES

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._queue or self._is_closed or self._is_stopped)
                if self._is_stopped or not self._queue:
                    return
                index, job = self._queue.popleft()
            outcome: Callable[[], object]
            try:
                outcome = partial(self._consume, job())
            except BaseException as error:
                outcome = partial(self.stop, error)
            with self._changed:
                self._outcomes[index] = outcome
            self._run_due_outcomes()

    def _run_due_outcomes(self) -> None:
        while True:
            # The count goes up only after an outcome has run, so no two threads consume at once.
            with self._changed:
                outcome = self._outcomes.pop(self._consumed_count, None)
                if outcome is None or self._is_stopped:
                    return
            try:
                outcome()
            except BaseException as error:
                self.stop(error)
            with self._changed:
                self._consumed_count += 1
                self._pending_sizes.popleft()
                self._changed.notify_all()
