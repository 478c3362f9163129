"""Running a flow from the command line."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from carbon_core.errors import UserError
from deployments.cli.terminal import show, show_problems, showing_progress
from deployments.service.connection import prefect_server
from deployments.startup import without_garbage_collection
from flows.output.report.vega import prepare_library
from flows.settings.file import prepare_home
from flows.settings.service import ServiceSettings
from storage.home import Home


@contextmanager
def session(home: Home, flow_module: str, starter: str | None = None) -> Iterator[Any]:
    """Yield the module of a flow, imported only now that Prefect is configured for this home."""

    def get_ahead() -> None:
        with without_garbage_collection():
            prepare_home(home)
            importlib.import_module(flow_module)
            # If it cannot be loaded, training says why.
            with suppress(OSError):
                importlib.import_module("lightgbm")
        prepare_library(home)

    # Writing a new home's settings takes the readers, which can load while the server starts.
    service = prepare_home(home, starter).service if starter or home.settings.exists() else ServiceSettings()
    with showing_progress(), prefect_server(home, service, meanwhile=get_ahead):
        with without_garbage_collection():
            module = importlib.import_module(flow_module)
        yield module


def run_flow(flow: Any, **parameters: object) -> bool:
    """Run it, print its summary, and say whether all went well."""
    from deployments.prefect_internals import flush_logs, wait_until_recorded
    from flows.runtime.failures import explain

    try:
        state = flow(**parameters, return_state=True)
        journal = state.result(raise_on_failure=False)
        if isinstance(journal, BaseException):
            raise journal
        show(journal.sections)
        show_problems(journal.problems)
        wait_until_recorded(state.state_details.flow_run_id, journal.stages.tasks)
    except Exception as error:
        raise UserError(explain(error)) from None
    finally:
        flush_logs()
    return not journal.problems
