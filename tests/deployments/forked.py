"""The command in a process of its own, forked from one that has imported everything, which takes seconds."""

import multiprocessing
import os
import resource
import sys
from contextlib import contextmanager

from deployments.cli.app import main

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["deployments.cli.commands", "flows.update", "lightgbm", "pytest"])


@contextmanager
def forked(desk, *arguments, largest_file=resource.RLIM_INFINITY):
    """The process, and what it prints as a file. Its home must name the tests' own Prefect server."""
    output, its_end = _FORKS.Pipe(duplex=False)
    line = ["carbontally", "--home", str(desk.home.root), *map(str, arguments)]
    process = _FORKS.Process(target=_run, args=(line, its_end, largest_file))
    with output, open(output.fileno(), closefd=False) as printed:
        process.start()
        its_end.close()
        yield process, printed
        process.join()


def _run(line, output, largest_file):
    sys.stdout = sys.stderr = os.fdopen(output.fileno(), "w", buffering=1, closefd=False)
    resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    sys.argv = line
    main()
