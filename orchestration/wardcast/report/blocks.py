"""What pages are made of. A block without data is false, and its section says why instead."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from wardcast.report.published import Row
from wardcast.report.words import ABSENT

Figure = dict[str, Any]
Width = Literal["full", "half", "third"]
Column = str | tuple[str, Callable[[Any], str]] | Callable[[Row], str]
"""A row's key, a key with its format, or a function of the row."""

_NUMBER = re.compile(rf"{ABSENT}|(< )?[+−]?[\d,.]+(%| h| of \d+|%? \(.*\))?")


@dataclass(frozen=True)
class Table:
    """Rows whose `is_marked` is true stand out."""

    title: str
    rows: Sequence[Row]
    columns: Mapping[str, Column]
    note: str = ""
    width: Width = "full"
    kind = "table"

    def __bool__(self) -> bool:
        return bool(self.rows)

    @cached_property
    def cells(self) -> list[list[str]]:
        return [[_cell(row, column) for column in self.columns.values()] for row in self.rows]

    @cached_property
    def is_numeric(self) -> list[bool]:
        columns = map(set, zip(*self.cells, strict=True))
        return [cells != {ABSENT} and all(map(_NUMBER.fullmatch, cells)) for cells in columns]


@dataclass(frozen=True)
class Chart:
    title: str
    figure: Figure | None
    note: str = ""
    width: Width = "half"
    kind = "chart"

    def __bool__(self) -> bool:
        return self.figure is not None


@dataclass(frozen=True)
class Section:
    """`source` names the tables drawn; `if_empty` stands in when no block has data."""

    title: str
    text: str
    blocks: Sequence[Table | Chart]
    source: str
    if_empty: str


@dataclass(frozen=True)
class Page:
    """Pages with the same `tab` share one entry in the menu, which leads to the first of them."""

    file: str
    tab: str
    title: str
    sections: Sequence[Section] = ()
    template: str = "page.html"
    context: Mapping[str, Any] = field(default_factory=dict)


def _cell(row: Row, column: Column) -> str:
    if isinstance(column, str):
        return ABSENT if row.get(column) is None else str(row[column])
    if isinstance(column, tuple):
        key, form = column
        return form(row.get(key))
    return column(row)
