"""The pool of large buffers."""

import numpy as np

from framework.backends.numba.runtime.pool import LEAST_SIZE, Pool

BYTE = np.dtype(np.uint8)


def test_a_buffer_is_reused_only_once_its_last_view_is_gone():
    pool = Pool(1 << 30)
    first = pool.empty((4, LEAST_SIZE), BYTE)
    place, view = first.ctypes.data, first[1:].T.reshape(-1, 3)[::2]
    assert place % 64 == 0 and type(view) is np.ndarray
    del first
    second = pool.empty((4, LEAST_SIZE), BYTE)
    assert second.ctypes.data != place
    del view
    assert pool.empty((LEAST_SIZE,), np.dtype(np.float32)).ctypes.data == place
    assert (pool.requests, pool.misses) == (3, 2)


def test_idle_memory_stays_within_the_limit():
    pool = Pool(10 * LEAST_SIZE)
    arrays = [pool.empty((count * LEAST_SIZE,), BYTE) for count in (2, 3, 4, 4, 12)]
    del arrays
    assert pool.lent_bytes == 0 and 0 < pool.idle_bytes <= pool.limit
    pool.release()
    assert pool.idle_bytes == 0


def test_sizes_that_never_repeat_do_not_pile_up():
    pool = Pool(1 << 30)
    for count in range(1, 100):
        pool.empty((count * LEAST_SIZE,), BYTE)
    assert pool.idle_bytes < 1.6 * 99 * LEAST_SIZE
