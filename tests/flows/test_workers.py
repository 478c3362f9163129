import os
import threading
from concurrent.futures import ThreadPoolExecutor

from flows.runtime.workers import on_every_core


def test_a_batch_goes_to_another_process_only_while_this_one_is_busy():
    started, done = threading.Event(), threading.Event()
    with on_every_core(2) as run, ThreadPoolExecutor(1) as threads:
        threads.submit(run, lambda: (started.set(), done.wait(60)))
        started.wait(60)
        other = run(os.getpid)
        done.set()
        threads.shutdown()
        assert other != run(os.getpid) == os.getpid()
