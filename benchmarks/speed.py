"""Time carbontally beside its peers, and print the table of docs/speed.md: `python -m benchmarks.speed --help`."""

import argparse
import importlib
import json
import os
import secrets
import statistics
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache, cached_property, partial
from pathlib import Path

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")

import pandas as pd
from playwright.sync_api import Browser
from python_calamine import CalamineWorkbook

from benchmarks.speed_inputs import monthly_world_files, save, twice_monthly_editions
from benchmarks.stopwatch import Cost, cost, quickest, run, seconds
from carbon_core import analyse
from carbon_core.evaluation.simulation import simulate_months, simulate_panel
from deployments.prefect_internals import flush_logs
from deployments.service.connection import prefect_server
from flows.runtime.version import code_version
from flows.settings.file import prepare_home
from flows.settings.service import ServiceSettings
from storage import open_home
from storage.database.connection import open_database
from storage.home import HOME_VARIABLE, Home
from storage.ledger import runs
from storage.parsing.options import NO_OPTIONS
from storage.publishing.reader import read_published
from storage.sources.recognition import read_release
from tests.browser import chromium
from tests.flows.output.report.reader import reading

CORES = 2
MODELLING = ("train", "estimate", "project")
PAPER_REGIONS = 20
YEARS_OF_RELEASES, REGIONS_RELEASED = 5, 20

Row = tuple[str, str, str, str]
"""What is compared, what each side took, the outcome and the target."""


def faster(what: str, ours: float, theirs: float, *, at_least: float) -> Row:
    ratio = theirs / ours
    outcome = _judged(f"{ratio:.3g}× faster", ratio >= at_least)
    return what, f"{ours:.3g} s, {theirs:.4g} s", outcome, f"{at_least}×"


def as_long(what: str, ours: float, theirs: float, *, at_most: float) -> Row:
    ratio = ours / theirs
    outcome = _judged(f"{ratio:.2f}× the time", ratio <= at_most)
    return what, f"{ours:.3g} s, {theirs:.3g} s", outcome, f"at most {at_most}×"


def memory(what: str, used: Cost, *, under: float) -> Row:
    outcome = _judged(f"{used.gigabytes:.2f} GB", used.gigabytes < under)
    return what, f"{used.seconds:.3g} s", outcome, f"under {under} GB"


def _judged(outcome: str, is_met: bool) -> str:
    return outcome if is_met else f"**{outcome}: missed**"


class Bench:
    """The inputs and homes that the parts share, each made when it is first wanted."""

    def __init__(self, folder: Path, seed: int, statsforecast_python: str, cleanup: ExitStack) -> None:
        self.folder, self.seed, self.statsforecast_python = folder, seed, statsforecast_python
        self.data, self._cleanup = Path(os.environ["CARBONTALLY_TEST_DATA"]).resolve(), cleanup
        self.panel, self.months, self.loaded = cache(self._panel), cache(self._months), cache(self._loaded)

    def _panel(self, regions: int) -> Path:
        return save(self.folder / f"{regions}.csv", simulate_panel(regions, seed=self.seed))

    def _months(self, regions: int) -> Path:
        months = simulate_months(simulate_panel(regions, seed=self.seed), seed=self.seed)
        return save(self.folder / f"{regions}-months.csv", months)

    def _loaded(self, regions: int) -> Cost:
        """The first update of a home that is named by its number of regions."""
        return self.update(regions, self.panel(regions))

    def home(self, name: object) -> Home:
        return Home(self.folder / f"home-{name}")

    def command(self, home: object, *arguments: object) -> list[object]:
        return [Path(sys.executable).with_name("carbontally"), "--home", self.home(home).root, *arguments]

    def update(self, home: object, *paths: Path) -> Cost:
        return cost(*self.command(home, "update", "--dataset", "mine", *paths))

    def query(self, home: object, query: str) -> list[tuple]:
        with read_published(self.home(home)) as database:
            return database.execute(query).fetchall()

    def modelling_seconds(self, home: object) -> float:
        ((timings,),) = self.query(home, "SELECT timings FROM runs WHERE run = 1")
        return sum(json.loads(timings)[stage] for stage in MODELLING)

    def peer(self, name: str, sample: int, python: str = sys.executable) -> tuple[float, float]:
        """Its start-up and its seconds a region, from one run with a region for each core and one with `sample`."""
        least, most = (
            cost(python, "-m", "benchmarks.peers", name, self.panel(300), regions, CORES).seconds
            for regions in (CORES, sample)
        )
        each = (most - least) / (sample - CORES)
        return max(least - CORES * each, 0), each

    def flow_seconds(self, home: str, path: Path) -> float:
        """An update in this process, where Prefect has started already."""
        update = self._update_flow
        os.environ[HOME_VARIABLE] = str(self.home(home).root)
        return seconds(partial(update, "mine", paths=[path]))

    @cached_property
    def _update_flow(self):
        self._cleanup.enter_context(prefect_server(self.home("server"), ServiceSettings()))
        self._cleanup.callback(flush_logs)
        update = importlib.import_module("flows.update").update
        os.environ[HOME_VARIABLE] = str(self.home("warm-up").root)
        update("mine", paths=[self.panel(30)])
        return update


def peers(bench: Bench) -> Iterator[Row]:
    start, each = bench.peer("plain", sample=12)
    yield faster(
        "A whole `update` of 300 regions, against the plain loop",
        *(bench.loaded(300).seconds, start + 300 * each),
        at_least=60,
    )
    bench.home("paper").root.mkdir()
    bench.home("paper").settings.write_text("[datasets.mine]\nmethod = 'paper'")
    bench.update("paper", bench.panel(PAPER_REGIONS))
    yield faster(
        f"`paper`'s modelling of {PAPER_REGIONS} regions, against the plain loop",
        *(bench.modelling_seconds("paper"), start + PAPER_REGIONS * each),
        at_least=10,
    )
    start, each = bench.peer("statsforecast", sample=26, python=bench.statsforecast_python)
    yield faster(
        "The default's modelling of 300 regions, against statsforecast",
        *(bench.modelling_seconds(300), start + 300 * each),
        at_least=50,
    )


def world(bench: Bench) -> Iterator[Row]:
    yearly = [bench.data / "owid/owid-energy-data_2023-07.csv", bench.data / "owid/owid-co2-data_2022-04.csv"]
    monthly = monthly_world_files(bench.folder / "monthly", yearly[0], bench.seed)
    yield as_long(
        "`world` with every publisher's monthly files at full size, against yearly files alone",
        *(bench.update("world-months", *yearly, monthly).seconds, bench.update("world", *yearly).seconds),
        at_most=2,
    )


def large(bench: Bench) -> Iterator[Row]:
    yield memory("3,000 regions, yearly", bench.loaded(3000), under=1)
    few, many = (
        bench.update(f"{size}-months", bench.panel(size), bench.months(size)) for size in (300, 3000)
    )
    yield memory("3,000 regions with ten years of six monthly series", many, under=2)
    yield as_long("The same, against 300 such regions", many.seconds, few.seconds, at_most=10)


def readers(bench: Bench) -> Iterator[Row]:
    def read(*paths: Path) -> None:
        for path in paths:
            read_release(path, dataset="mine", aliases={})

    def fetch_cells(*paths: Path) -> None:
        for book in map(CalamineWorkbook.from_path, paths):
            for name in book.sheet_names:
                book.get_sheet_by_name(name, load_merged_cells=False).to_python()

    table = bench.months(3000)
    books = sorted(
        path
        for kind in ("sectoral_emissions", "energy_inventory")
        for path in (bench.data / "ceads" / kind).iterdir()
    )
    yield as_long(
        "Reading a CSV file of 2.16 million rows, against `pandas.read_csv`",
        *quickest(partial(read, table), partial(pd.read_csv, table), rounds=3),
        at_most=2,
    )
    yield as_long(
        f"Reading {len(books)} CEADs workbooks, against a calamine loop that fetches their cells",
        *quickest(partial(read, *books), partial(fetch_cells, *books), rounds=3),
        at_most=1.3,
    )


def commands(bench: Bench) -> Iterator[Row]:
    bench.loaded(300)
    ((flag,),) = bench.query(300, "SELECT min(flag) FROM flags")
    calls = {
        "sql": ["sql", "FROM estimates LIMIT 20"],
        "status": ["status"],
        "--help": ["--help"],
        "inspect": ["inspect", bench.panel(3)],
        "flags acknowledge": ["flags", "acknowledge", flag],
    }
    imports, *ours = quickest(
        partial(run, sys.executable, "-c", "import duckdb, pandas"),
        *(partial(run, *bench.command(300, *arguments)) for arguments in calls.values()),
        rounds=4,
    )
    for name, taken in zip(calls, ours, strict=True):
        yield as_long(f"`{name}`, against importing duckdb and pandas", taken, imports, at_most=2)


def interfaces(bench: Bench) -> Iterator[Row]:
    """What has no target, on a small home and a large one."""

    def costs(regions: int) -> dict[str, float]:
        bench.loaded(regions)
        figures, home = pd.read_csv(bench.panel(regions)), bench.home(regions)

        def command(*arguments: object) -> float:
            return seconds(partial(run, *bench.command(regions, *arguments)))

        return {
            "`analyse` in Python": seconds(partial(analyse, figures)),
            "`open_home` and its `emissions` as a frame": seconds(lambda: open_home(home.root).emissions),
            "A region's `observations_as_of` a date, in DuckDB": seconds(
                partial(
                    bench.query,
                    regions,
                    f"FROM observations_as_of(now()) WHERE region = '{figures['region'][0]}'",
                )
            ),
            "`sql` of all `observations` to CSV": command(
                "sql", "FROM observations", "-o", bench.folder / "all.csv"
            ),
            "`sql` of all `emissions` to xlsx": command(
                "sql", "FROM emissions", "-o", bench.folder / "all.xlsx"
            ),
            "`snapshot`": command("snapshot", "timed"),
            "`compare`, with no change": command("compare", "timed"),
            "`snapshots verify`": command("snapshots", "verify"),
        }

    analyse(pd.read_csv(bench.panel(3)))  # The first call imports the models.
    few, many = costs(30), costs(3000)
    for what in few:
        taken = f"{many[what]:.3g} s, {few[what]:.3g} s"
        yield f"{what}: 3,000 regions, against 30", taken, f"{many[what] / few[what]:.3g}× the time", ""


def report(bench: Bench) -> Iterator[Row]:
    def choosing(browser: Browser, regions: int) -> float:
        """From the change of address until every chart on screen is drawn."""
        bench.loaded(regions)
        names = bench.query(regions, "SELECT DISTINCT region FROM estimates ORDER BY hash(region) LIMIT 12")
        with reading(browser, bench.home(regions).report) as reader:
            reader.open()

            def choose(region: str) -> None:
                reader.page.evaluate(
                    "(region) => { location.hash = new URLSearchParams({ region }); }", region
                )
                reader.page.get_by_role("heading", level=1, name=region).wait_for()
                reader.wait_for_charts()

            return statistics.median(seconds(partial(choose, name)) for (name,) in names)

    with chromium() as browser:
        many, few = (choosing(browser, regions) for regions in (3000, 30))
    yield as_long("Choosing a region in the report of 3,000, against that of 30", many, few, at_most=2)
    large, small = (bench.home(regions).report.stat().st_size / 1e6 for regions in (3000, 30))
    yield "The size of those reports", f"{large:.3g} MB, {small:.3g} MB", "", ""


def idle(bench: Bench) -> Iterator[Row]:
    full, *repeats = (bench.flow_seconds("idle", bench.panel(300)) for _ in range(8))
    yield faster(
        "An update of 300 regions with nothing new, against a full one, Prefect's start-up aside",
        *(statistics.median(repeats), full),
        at_least=20,
    )


def years(bench: Bench) -> Iterator[Row]:
    home, count = bench.home("years"), 24 * YEARS_OF_RELEASES
    times, received, sizes = [], [], []
    for number, edition in enumerate(twice_monthly_editions(REGIONS_RELEASED, YEARS_OF_RELEASES, bench.seed)):
        path = save(bench.folder / "edition.csv", edition)
        received.append(path.stat().st_size / 1e6)
        if 8 <= number < count - 6:
            _update_without_publishing(home, path)
        else:
            times.append(bench.flow_seconds("years", path))
            sizes.append([_megabytes_in(each) for each in (home.root, home.state / "archive")])
    early, late = statistics.median(times[2:8]), statistics.median(times[-6:])
    yield (
        f"An update after {YEARS_OF_RELEASES} years of twice-monthly releases, against one in the first months",
        *(f"{late:.3g} s, {early:.3g} s", f"{late / early:.2f}× the time", ""),
    )
    # From the second release on, since the home keeps two published copies.
    for name, second, last in zip(["the whole home", "its archive"], sizes[1], sizes[-1], strict=True):
        growth, brought = last - second, sum(received[2:])
        yield (
            f"The growth of {name} in those years, against the size of the {count - 2} files",
            *(f"{growth:.3g} MB, {brought:.3g} MB", f"{growth / brought:.1%}", ""),
        )


def _update_without_publishing(home: Home, path: Path) -> None:
    """It takes half the time and leaves the same behind, since each publication replaces the last."""
    # Prefect reads its settings when it is imported, so that must wait for its server.
    from flows.runtime.run import Journal, Run
    from flows.steps.ingest import ingest_paths
    from flows.steps.refresh import refresh_datasets

    with open_database(home) as database:
        number = runs.start_run(database, command="update", code_version=code_version())
        update = Run(home, prepare_home(home), database, number, Journal())
        ingest_paths(update, [path], "mine", NO_OPTIONS)
        refresh_datasets(update)
        assert not update.journal.problems, update.journal.problems
        runs.finish_run(database, number, [], update.stage.seconds)
        runs.mark_published(database)


def _megabytes_in(folder: Path) -> float:
    return sum(path.lstat().st_size for path in folder.rglob("*")) / 1e6


# Those that start a Prefect server in this process come last.
PARTS = {
    part.__name__: part for part in (peers, world, large, readers, commands, interfaces, report, idle, years)
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Needs the `test` extra and CARBONTALLY_TEST_DATA.")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument(
        "--statsforecast-python",
        default=sys.executable,
        help="A Python that has the `benchmarks` extra, which holds pandas back. Default: this one.",
    )
    given = parser.parse_args()
    print(f"Seed {given.seed}, Python {sys.version.split()[0]}, pandas {pd.__version__}.\n")
    print("| Measure | Taken | Outcome | Target |\n|---|---|---|---|")
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        bench = Bench(folder, given.seed, given.statsforecast_python, cleanup)
        for name in (name for name in PARTS if name in given.parts):
            for row in PARTS[name](bench):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
