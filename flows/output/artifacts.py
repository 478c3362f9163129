"""What a run shows in the Prefect UI: its summary, its new flags and a chart."""

import base64
import re
from collections.abc import Iterable, Sequence

from prefect.artifacts import create_image_artifact, create_markdown_artifact
from prefect.context import FlowRunContext
from prefect.runtime import flow_run

from flows.output.sections import Section, printable
from flows.output.summary import refreshed_datasets
from flows.runtime.run import Journal
from storage.database.connection import Database

FLAGS_SHOWN = 100


def attach_artifacts(published: Database | None, journal: Journal) -> None:
    if not (journal.changed or journal.problems):
        return
    problems = [Section("Problems", journal.problems)] if journal.problems else []
    attach_sections("summary", [*problems, *journal.sections])
    if published is None:
        return
    if datasets := refreshed_datasets(published, journal):
        _name_run(datasets)
    flags = Section.of_query(
        f"New flags, the {FLAGS_SHOWN} most important at most",
        published,
        "SELECT flag, dataset, severity, kind, message FROM flags WHERE status = 'open' AND opened_run >= ? "
        f"ORDER BY score DESC, flag LIMIT {FLAGS_SHOWN}",
        journal.since_run,
    )
    if flags.rows:
        attach_sections("new-flags", [flags])
    for dataset, svg in journal.pictures().items():
        image = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
        key = f"chart-{re.sub('[^a-z0-9]+', '-', dataset.lower())}".strip("-")
        create_image_artifact(image, key=key, description=f"Emissions of {escape(dataset)}")


def _name_run(datasets: list[str]) -> None:
    """A name typed in the UI's form stays as it is."""
    context = FlowRunContext.get()
    if context and (run := context.flow_run) and (not run.deployment_id or run.name == flow_run.flow_name):
        context.client.update_flow_run(run.id, name=f"{run.name}: {', '.join(datasets)}")


def attach_sections(key: str, sections: Iterable[Section]) -> None:
    create_markdown_artifact("\n\n".join(map(as_markdown, sections)), key=key)


def as_markdown(section: Section) -> str:
    def row(cells: Sequence[object]) -> str:
        return f"| {' | '.join(map(escape, cells))} |"

    lines = [f"### {_sentence(section.title)}", "", *(f"- {_sentence(line)}" for line in section.lines)]
    if section.rows:
        lines += ["", row(section.columns), "|---" * len(section.columns) + "|", *map(row, section.rows)]
    return "\n".join(lines)


def _sentence(text: str) -> str:
    """Messages put commands in backticks, for the terminal."""
    return escape(re.sub("`([^`]+)`", r"“\1”", text))


def escape(cell: object) -> str:
    """Character references show as themselves, whatever Markdown or HTML would make of the characters."""
    return re.sub(r"[\\`*_\[\]<>|&#~!$@\n]", lambda match: f"&#{ord(match[0])};", printable(cell))
