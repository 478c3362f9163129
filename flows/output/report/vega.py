"""What vl-convert does for the page and the Prefect UI: bundling Vega, and drawing a chart.

Each takes up to a second and 100 MB, and holds Python's lock. So each runs in a process of its own, while the
run does its work. A home keeps its bundle.
"""

import json
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from storage.files import replacing
from storage.home import Home

VEGA_LITE = "6.1"
_BUNDLE = f"vl_convert.javascript_bundle(None, {VEGA_LITE!r})"
_DRAW = f"[vl_convert.vegalite_to_svg(chart, {VEGA_LITE!r}, allowed_base_urls=[]) for chart in given]"


def prepare_library(home: Home) -> None:
    if not _library_file(home).exists():
        _bundling()


def library(home: Home) -> str:
    """A script that defines `vegaEmbed`."""
    path = _library_file(home)
    if path.exists():
        return path.read_text(encoding="utf-8")
    if _bundling().exception():
        _bundling.cache_clear()
    script = _bundling().result()
    path.parent.mkdir(exist_ok=True)
    for outdated in path.parent.glob("*.js"):
        outdated.unlink()
    with replacing(path) as draft:
        draft.write_text(script, encoding="utf-8")
    return script


def start_drawing(charts: list[dict[str, Any]]) -> Future[list[str]]:
    """Each as SVG."""
    return _start(_DRAW, charts)


def _library_file(home: Home) -> Path:
    return home.state / "chart-library" / f"vega-lite-{VEGA_LITE}-{version('vl-convert-python')}.js"


@cache
def _bundling() -> Future[str]:
    return _start(_BUNDLE, None)


def _start(expression: str, given: object) -> Future[Any]:
    program = f"import json, sys, vl_convert; given = json.load(sys.stdin); print(json.dumps({expression}))"

    def run() -> Any:
        command = [sys.executable, "-P", "-c", program]
        done = subprocess.run(command, input=json.dumps(given), capture_output=True, encoding="utf-8")
        if done.returncode:
            raise RuntimeError(f"vl-convert failed (status {done.returncode}): {done.stderr[-300:]}")
        return json.loads(done.stdout)

    return ThreadPoolExecutor(1).submit(run)
