"""Jobs on several threads, with their results in order."""

from functools import partial
from threading import Event, get_ident

import pytest

from hinshi.parallel import run_in_order

WAIT = 30  # Only a test that fails waits for this many seconds.


def numbered_jobs(job, count):
    """Yield jobs of size 1 that call `job` with 0, 1, 2 and so on."""
    for number in range(count):
        yield partial(job, number), 1


def test_a_slow_job_holds_back_the_results_after_it_but_not_their_jobs():
    fourth_is_done = Event()
    used = []
    threads = set()

    def job(number):
        threads.add(get_ident())
        if number == 0:
            assert fourth_is_done.wait(WAIT)
        if number == 3:
            fourth_is_done.set()
        return number

    run_in_order(numbered_jobs(job, 200), used.append, threads=2)
    assert used == list(range(200))
    assert len(threads) == 2


def test_the_earliest_error_is_raised_and_nothing_after_it_is_used():
    later_has_failed = Event()
    used = []

    def job(number):
        if number == 2:
            later_has_failed.wait(WAIT)
            raise KeyError(number)
        if number == 4:
            later_has_failed.set()
            raise IndexError(number)
        return number

    with pytest.raises(KeyError):
        run_in_order(numbered_jobs(job, 1000), used.append, threads=2)
    assert used == [0, 1]


def test_results_are_used_while_the_input_waits_and_before_its_error():
    is_used = Event()

    def jobs():
        yield str, 1
        assert is_used.wait(WAIT)
        is_used.clear()
        yield str, 1
        raise OSError("unreadable")

    with pytest.raises(OSError, match="unreadable"):
        run_in_order(jobs(), lambda _: is_used.set(), threads=2)
    assert is_used.is_set()
