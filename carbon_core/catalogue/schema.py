"""A declared table, and the check that a frame follows it."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from carbon_core.catalogue.columns import COLUMNS, Column

if TYPE_CHECKING:
    import pandas as pd

_DTYPES = {"DOUBLE": "float64", "INTEGER": "int32", "BIGINT": "int64", "BOOLEAN": "bool"}
_NULLABLE = {"int32": "Int32", "int64": "Int64", "bool": "boolean"}


class SchemaError(Exception):
    """A stage returned a frame that is not the table it promised: a fault in the code, not in the data."""


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    columns: tuple[Column, ...]
    key: tuple[str, ...] = ()
    """The columns that tell one dataset's rows apart."""

    @classmethod
    def of(cls, name: str, description: str, columns: str, *, key: str = "", **meanings: str) -> Self:
        """`columns` and `key` are names parted by spaces. `meanings` describe a column for this table only."""
        declared = (COLUMNS[each] for each in columns.split())
        described = (
            replace(each, description=meanings.get(each.name, each.description)) for each in declared
        )
        return cls(name, description, tuple(described), tuple(key.split()))

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]

    def conform(self, frame: "pd.DataFrame") -> "pd.DataFrame":
        """The table's columns of `frame`, in their order and types. The key must be whole and unique."""
        import pandas as pd

        if not len(frame):
            frame = frame.reindex(columns=self.column_names)
        if missing := [name for name in self.column_names if name not in frame]:
            raise SchemaError(f"{self.name} lacks {', '.join(missing)}")
        frame = frame.reset_index(drop=True)
        columns = {each.name: _typed(frame[each.name], each) for each in self.columns}
        if self.key and not _tell_apart([columns[name] for name in self.key]):
            raise SchemaError(f"{self.name} has rows that {', '.join(self.key)} do not tell apart")
        return pd.DataFrame(columns, copy=False)


def _tell_apart(keys: list["pd.Series"]) -> bool:
    """As `duplicated`, in a quarter of its memory. A blank tells nothing apart."""
    codes: Any = 0
    for key in keys:
        inner, distinct = key.array.factorize()
        if (inner < 0).any():
            return False
        codes *= len(distinct)
        codes += inner
    codes.sort()
    return not (codes[1:] == codes[:-1]).any()


def _typed(values: "pd.Series", column: Column) -> "pd.Series":
    if column.type not in _DTYPES:
        # Text comes as floats only where it is all blank.
        return values.astype(object).where(values.notna(), None) if values.dtype.kind == "f" else values
    dtype = _DTYPES[column.type]
    if values.dtype == dtype:
        return values
    return values.astype(_NULLABLE.get(dtype, dtype) if values.hasnans else dtype)  # type: ignore[call-overload]
