"""One run that may write to a home: its lock, its record, and what became of each thing it tried."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from carbon_core.dataset import Dataset
from carbon_core.errors import UserError
from flows.output.sections import Section
from flows.runtime.failures import explain
from flows.runtime.stages import Stages
from flows.settings.schema import Settings
from storage.database.connection import Database
from storage.home import Home
from storage.ledger.release import stored_datasets
from storage.ledger.releases import Releases
from storage.sources.registry import POLLERS


@dataclass
class Journal:
    """What a flow hands back to the command that called it."""

    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    changed: bool = False
    since_run: int | None = None
    """The first run whose work this one publishes: itself, unless earlier ones died."""
    crashed_runs: list[int] = field(default_factory=list)
    checked: list[str] = field(default_factory=list)
    """Where a run that changed nothing looked."""
    logged: set[str] = field(default_factory=set)
    stages: Stages = field(default_factory=Stages)
    sections: list[Section] = field(default_factory=list)
    pictures: Callable[[], dict[str, str]] = dict
    """Waits for each refreshed dataset's chart."""

    def did(self, note: str) -> None:
        self.notes.append(note)
        self.changed = True

    @contextmanager
    def attempt(self, failure: str = "") -> Iterator[None]:
        """Turn a failure into a problem of the run, so that the rest of the run goes on."""
        try:
            yield
        except Exception as error:
            self.problems.append(f"{failure}: {explain(error)}" if failure else explain(error))


@dataclass
class Run:
    home: Home
    settings: Settings
    database: Database
    number: int
    journal: Journal
    _datasets: dict[str, Dataset] = field(default_factory=dict)

    @property
    def stage(self) -> Stages:
        return self.journal.stages

    def dataset(self, name: str) -> Dataset:
        if name not in self._datasets:
            self._datasets[name] = Dataset(name, self.settings.dataset(name))
        return self._datasets[name]

    def check_settings(self) -> None:
        for name, dataset in self.settings.datasets.items():
            self.dataset(name)
            for number, source in enumerate(dataset.sources, 1):
                if source.kind not in POLLERS:
                    raise self.dataset(name).fault(
                        f"sources[{number}].kind", f"choose from {', '.join(POLLERS)}"
                    )

    def require_known(self, name: str | None) -> None:
        with_inbox = [folder.name for folder in self.home.inbox.iterdir() if folder.is_dir()]
        known = sorted({*self.settings.datasets, *stored_datasets(self.database), *with_inbox})
        if name and name not in known:
            raise UserError(f"There is no dataset {name!r}. This home has: {', '.join(known) or 'none yet'}.")

    @cached_property
    def releases(self) -> Releases:
        aliases = {name: dataset.aliases for name, dataset in self.settings.datasets.items()}
        return Releases(
            self.home, self.database, self.number, lambda name: self.dataset(name).factors, aliases
        )
