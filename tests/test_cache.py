from threading import Barrier

from clausewise.cache import Work
from clausewise.runtime.threads import thread_map


def test_separate_work_runs_at_once():
    both_running = Barrier(2, timeout=30)
    pieces = [Work(both_running.wait), Work(both_running.wait)]
    assert sorted(thread_map(lambda work: work.value, pieces, 2)) == [0, 1]


def test_work_that_threads_share_is_done_once():
    calls = []
    shared = Work(calls.append, "made")
    thread_map(lambda work: work.value, [shared] * 8, 4)
    assert calls == ["made"]
