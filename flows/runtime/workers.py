"""Processes that train beside the run's own. They import this module, so it must not import Prefect."""

import gc
import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

Batch = Callable[[], Any]


@contextmanager
def on_every_core(cores: int) -> Iterator[Callable[[Batch], Any]]:
    """What it yields runs a batch in this process or, while that is busy, in another. Call it from threads."""
    own_core = threading.Lock()

    def run(batch: Batch) -> Any:
        if not own_core.acquire(blocking=False):
            return pool.submit(batch).result()
        try:
            return batch()
        finally:
            own_core.release()

    # LightGBM hangs in a forked child.
    pool = ProcessPoolExecutor(cores - 1, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield run
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _start_worker() -> None:
    # Its imports make a great many objects and free none, and would be searched for garbage again and again.
    gc.set_threshold(50_000)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Otherwise a worker would wait for work for ever after its parent is killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
