"""An analyst's desk: a home, files beside it, and ways to run carbontally on them."""

import io
import os
import shutil
import subprocess
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from functools import lru_cache
from unittest import mock

import duckdb
import pytest

from carbon_core.runner import Runner
from deployments.cli.app import main
from storage.home import HOME_VARIABLE, Home
from tests.examples import own_file, panel_file


class Desk:
    def __init__(self, folder):
        self.folder = folder
        self.home = Home(folder / "home")
        self.shows_in_prefect = False
        """Whether `run` makes a task of each stage, and attaches artifacts."""
        self.writes_files = False
        """Whether `run` writes the report and the exports, and checkpoints a small private database."""

    def configure(self, settings):
        self.home.root.mkdir(exist_ok=True)
        self.home.settings.write_text(settings, encoding="utf-8")

    def panel(self, figures=None, name="panel.csv"):
        return panel_file(self.folder / name, figures)

    def file(self, name, *rows):
        return own_file(self.folder / name, *rows)

    def run(self, flow, **parameters):
        """Run a flow in this process, and return its journal."""
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv(HOME_VARIABLE, str(self.home.root))
            patch.setattr("storage.fetching.inbox.SETTLE_SECONDS", 0.05)
            patch.setattr("flows.runtime.stages.release_freed_memory", lambda: None)
            if not self.shows_in_prefect:
                patch.setattr("flows.runtime.stages.Stages.__call__", _without_a_task)
                patch.setattr("flows.runtime.task_runner.TaskRunner.train", Runner.train)
                patch.setattr("flows.runtime.lifecycle.start_pictures", lambda *_: dict)
                patch.setattr("flows.runtime.lifecycle.attach_artifacts", lambda *_: None)
            if not self.writes_files:
                patch.setattr("flows.runtime.lifecycle.prepare_library", lambda *_: None)
                patch.setattr("flows.runtime.lifecycle.write_report", lambda *_: None)
                patch.setattr("flows.runtime.lifecycle.has_report", lambda *_: True)
                patch.setattr("storage.publishing.export_folder.EXPORTED", ())
                patch.setattr("storage.database.checkpoint.SMALL_LOG_BYTES", 10**6)
            self.state = flow(**parameters, return_state=True)
        return self.state.result(raise_on_failure=False)

    def update(self, *paths, dataset="mine", problems=0, **parameters):
        from flows.update import update

        journal = self.run(update, dataset=dataset, paths=list(paths) or None, **parameters)
        assert len(journal.problems) == problems, journal.problems
        return journal

    def poll(self, **parameters):
        return self.update(dataset=None, **parameters)

    def command_line(self, *arguments):
        installed = os.environ.get("CARBONTALLY_TEST_COMMAND")
        program = [installed] if installed else [sys.executable, "-P", "-m", "deployments"]
        return [*program, "--home", str(self.home.root), *map(str, arguments)]

    def command(self, *arguments, status=0, **options):
        """Run the command in a process of its own, and return all that it printed."""
        done = subprocess.run(
            self.command_line(*arguments), capture_output=True, text=True, timeout=240, **options
        )
        printed = done.stdout + done.stderr
        assert done.returncode == status, printed
        assert "Traceback" not in printed, printed
        return printed

    def call(self, *arguments, status=0):
        """Run a command in this process. Return its output and, if it failed, its errors."""
        out, errors = io.StringIO(), io.StringIO()
        line = ["carbontally", "--home", str(self.home.root), *map(str, arguments)]
        with (
            mock.patch.object(sys, "argv", line),
            mock.patch.dict(os.environ),
            redirect_stdout(out),
            redirect_stderr(errors),
            pytest.raises(SystemExit) as ended,
        ):
            main()
        assert ended.value.code == status, out.getvalue() + errors.getvalue()
        return out.getvalue() + (errors.getvalue() if status else "")

    def copy_home(self, other):
        shutil.copytree(other.home.root, self.home.root, symlinks=True, dirs_exist_ok=True)

    def sql(self, query, *parameters):
        return _opened(self.home.published.resolve()).execute(query, parameters).fetchall()

    def value(self, query, *parameters):
        ((value,),) = self.sql(query, *parameters)
        return value


@lru_cache(maxsize=1)
def _opened(published):
    """Opening takes longer than most queries, and a published copy never changes."""
    return duckdb.connect(published, read_only=True)


def _without_a_task(stages, stage, subject, work, /, *arguments, **options):
    with stages.timed(stage, subject):
        return work(*arguments, **options)


def eventually(condition, seconds=120, pause=0.4):
    """Asking a server costs it time too, so the pauses are not very short."""
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(pause)
    return outcome
