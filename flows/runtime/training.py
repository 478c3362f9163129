"""Where training batches run: in threads, in processes, or on a Dask cluster. The outcome is the same."""

import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from typing import Any

from prefect.task_runners import TaskRunner, ThreadPoolTaskRunner

from carbon_core.errors import UserError
from flows.runtime.stages import Stages
from flows.runtime.workers import on_every_core

# A few batches are done before new processes could import LightGBM.
MOST_BATCHES_IN_THREADS = 4


def train(
    stages: Stages, dataset: str, batches: Mapping[str, Callable[[], Any]], dask_scheduler: str | None
) -> dict[str, Any]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with stages.timed("train", dataset), ExitStack() as stack:
        if dask_scheduler:
            runner = _dask_runner(dask_scheduler, stack)
        else:
            if len(batches) > MOST_BATCHES_IN_THREADS and cores > 1:
                run = stack.enter_context(on_every_core(cores))
                batches = {name: partial(run, work) for name, work in batches.items()}
            runner = stack.enter_context(ThreadPoolTaskRunner(max_workers=cores))
        futures = {
            name: runner.submit(stages.task("train", f"{dataset}: {name}", work), {})
            for name, work in batches.items()
        }
        return {name: future.result() for name, future in futures.items()}


def _dask_runner(address: str, stack: ExitStack) -> TaskRunner[Any]:
    try:
        from prefect_dask import DaskTaskRunner
    except ImportError:
        raise UserError("service.dask_scheduler needs the `dask` extra: pip install '.[dask]'") from None
    try:
        runner = stack.enter_context(DaskTaskRunner(address=address))
        runner.client.wait_for_workers(1, timeout=60)
    except OSError as error:
        raise UserError(f"service.dask_scheduler: no scheduler with a worker answers ({error})") from None
    return runner
