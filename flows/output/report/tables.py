"""Queries on the published views, answered as the compact JSON that `page/scripts/data.js` unpacks."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from storage.database.connection import Database, scalar
from storage.publishing.reader import read_copy
from storage.publishing.views import VIEWS

DIGITS = 7
"""Significant digits in the page's data: enough for the world's total in 万吨. The page shows fewer."""
_ROUNDED = f"""
CREATE TEMP MACRO rounded(x) AS CASE WHEN x = 0 THEN 0
    WHEN isfinite(x) THEN round(x, {DIGITS - 1} - floor(log10(abs(x)))::INTEGER) END
"""
_IN_DATASET = "dataset = getvariable('dataset')"
_IN_RANGE = "(getvariable('first') IS NULL OR region BETWEEN getvariable('first') AND getvariable('last'))"


@contextmanager
def scoped_views(published: Path) -> Iterator[Database]:
    """A published database, in which each view but `runs` holds only what `choose` has named."""
    with read_copy(published) as database:
        catalogue = scalar(database, "SELECT current_database()")
        for name, view in VIEWS.items():
            if name != "runs":
                has_regions = any(column.name == "region" for column in view.table.columns)
                scope = f"{_IN_DATASET} AND {_IN_RANGE}" if has_regions else _IN_DATASET
                database.execute(f"CREATE TEMP VIEW {name} AS FROM {catalogue}.main.{name} WHERE {scope}")
        database.execute(f"CREATE TEMP VIEW all_releases AS FROM {catalogue}.main.releases; {_ROUNDED}")
        yield database


def choose(database: Database, dataset: str, first: str | None = None, last: str | None = None) -> None:
    """Narrow the views to a dataset, and to its regions from `first` to `last` if these are given."""
    for name, value in {"dataset": dataset, "first": first, "last": last}.items():
        database.execute(f"SET VARIABLE {name} = ?::VARCHAR", [value])


def published_datasets(database: Database) -> list[str]:
    """The one that received something last comes first."""
    query = "SELECT dataset FROM all_releases GROUP BY dataset ORDER BY max(run) DESC, count(*) DESC, dataset"
    return [name for (name,) in database.execute(query).fetchall()]


@dataclass(frozen=True)
class Table:
    """Packed as a list of groups. A group has its `shared` values once, then a list for each other column.

    Groups, and the rows in each, are sorted by their columns from the left.
    """

    query: str
    shared: tuple[str, ...] = ()
    _types: dict[str, str] = field(default_factory=dict, init=False)
    """Of the query's columns, once they are known. Asking takes as long as running it on a small home."""

    def layout(self, database: Database, *, by_region: bool = False) -> dict[str, list[str]]:
        return {"shared": list(self.shared), "listed": list(self._listed(database, by_region))}

    def whole(self, database: Database) -> str:
        """With its layout, for a table that the page holds once."""
        rows = database.execute(self._packing(database, by_region=False)).fetchall()
        return json_object({"layout": to_json(self.layout(database)), "groups": rows[0][1] if rows else "[]"})

    def by_region(self, database: Database) -> dict[str, str]:
        return dict(database.execute(self._packing(database, by_region=True)).fetchall())

    def _listed(self, database: Database, by_region: bool) -> dict[str, str]:
        if not self._types:
            rows = database.sql(self.query)
            self._types.update(zip(rows.columns, map(str, rows.types), strict=True))
        left_out = [*self.shared, *["region"] * by_region]
        return {name: kind for name, kind in self._types.items() if name not in left_out}

    def _packing(self, database: Database, *, by_region: bool) -> str:
        listed, shared = self._listed(database, by_region), [f'"{name}"' for name in self.shared]
        fields = [f'"{name}" := {"rounded" * (kind == "DOUBLE")}("{name}")' for name, kind in listed.items()]
        lists = [f'list_transform(entries, lambda entry: entry."{name}")' for name in listed]
        return f"""
            SELECT owner, '[' || string_agg(packed, ',' ORDER BY packed) || ']' FROM (
                SELECT owner, json_array({", ".join([*shared, *lists])})::VARCHAR AS packed FROM (
                    SELECT {", ".join(["region AS owner" if by_region else "NULL AS owner", *shared])},
                           list_sort(list(struct_pack({", ".join(fields)}))) AS entries
                    FROM ({self.query}) GROUP BY ALL HAVING count(*) > 0
                )
            ) GROUP BY owner
        """


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def json_object(members: Mapping[str, str]) -> str:
    """From members that are JSON already."""
    return "{" + ",".join(f"{to_json(name)}:{value}" for name, value in members.items()) + "}"


def data_block(name: str, content: str) -> str:
    """JSON as one line of the page. With no `<` in it, no name or note can end the element."""
    escaped = content.replace("<", "\\u003c")
    return f'<script type="application/json" id="{name}">{escaped}</script>\n'
