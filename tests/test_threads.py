import time
from itertools import count, islice

import pytest

from clausewise.runtime.threads import thread_map, thread_stream


def test_results_keep_their_order_when_later_items_finish_first():
    def slow_start(item):
        time.sleep(0.05 * (item == 0))
        return item * item

    assert thread_map(slow_start, range(50), 3) == [item * item for item in range(50)]


def test_an_endless_input_is_read_only_a_little_ahead():
    items = count()
    assert list(islice(thread_stream(str, items, 2), 3)) == ["0", "1", "2"]
    assert next(items) < 20


def test_an_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        thread_map(lambda item: 1 / (item - 30), range(1000), 2)
