"""Plotly figures from rows. Each is None where there is nothing to draw.

Series differ in dash and marker as well as in colour (Okabe and Ito's), so that they can be told
apart in grey and by colour-blind readers.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, groupby
from typing import Any

from wardcast.report.blocks import Figure
from wardcast.report.published import Row
from wardcast.report.words import model_name

Axis = dict[str, Any]
Trace = dict[str, Any]

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#3d4852", "#56b4e9")
_DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
_MARKERS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "x")
_GUIDE = {"color": "#6b7785", "width": 1, "dash": "dash"}
_MOST_MARKERS = 14
_MOST_LINES = 4


def axis(title: str = "", **options: object) -> Axis:
    return {"title": {"text": title}, **options}


def percent_axis(title: str, **options: object) -> Axis:
    return axis(title, **{"tickformat": ".2~%", "rangemode": "tozero", **options})


def month_axis(months: int) -> Axis:
    return axis(type="date", tickformat="%b\n%Y", dtick=f"M{1 + months // 13}")


def grouped(rows: Iterable[Row], key: Callable[[Row], Any]) -> dict[Any, list[Row]]:
    groups: dict[Any, list[Row]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def level(name: str, **position: float) -> dict[str, Any]:
    """A named line right across a chart, at one `x` or one `y`."""
    ((along, value),) = position.items()
    across = "y" if along == "x" else "x"
    return {
        "type": "line",
        **{f"{along}0": value, f"{along}1": value},
        **{f"{across}0": 0, f"{across}1": 1, f"{across}ref": "paper"},
        "line": _GUIDE,
        "name": name,
        "showlegend": bool(name),
    }


def guide(name: str, x: Sequence[object], y: Sequence[object], dash: str = "dash") -> Trace:
    return {"name": name, "x": x, "y": y, "mode": "lines", "line": _GUIDE | {"dash": dash}}


def lines(
    rows: Sequence[Row],
    x: Axis,
    y: Axis,
    *,
    whiskers: bool = False,
    guides: Sequence[Trace] = (),
    **layout: object,
) -> Figure | None:
    """Rows of `x` and `y`, a line for each `series` or `model`. The first shows its interval.

    Of too many lines to read, two are drawn and the rest wait in the legend.
    """
    if all(row["y"] is None for row in rows):
        return None
    traces = list(guides)
    series = list(_styled(rows))
    for place, (name, points, colour, dash, marker) in enumerate(series):
        trace = {
            "name": name,
            "showlegend": bool(name),
            "legendrank": place,
            "visible": place < 2 or len(series) <= _MOST_LINES or "legendonly",
            "x": _column(points, "x"),
            "y": _column(points, "y"),
            "mode": "lines+markers",
            "line": {"color": colour, "dash": dash, "width": 1.5 if place else 2.5},
            "marker": {"symbol": marker, "size": 3 if len(points) > _MOST_MARKERS else 7},
        }
        if place == 0 and whiskers:
            trace["error_y"] = _whiskers(points, "y", colour)
        elif place == 0:
            traces += _bands(points, colour)
        traces.append(trace)
    return _figure(traces, x, y, **layout)


def forest(rows: Sequence[Row], x: Axis, **layout: object) -> Figure | None:
    """Rows of `label` and `x`, from the top down. A point without an interval is hollow."""
    rows = [row for row in rows if row["x"] is not None]
    symbols = ["square" if _has_interval(row) else "circle-open" for row in rows]
    trace = {
        "x": _column(rows, "x"),
        "y": _column(rows, "label"),
        "mode": "markers",
        "cliponaxis": False,
        "marker": {"color": _COLOURS[0], "symbol": symbols, "size": 8},
        "error_x": _whiskers(rows, "x", _COLOURS[0]),
        "showlegend": False,
        "hoverinfo": "x+y",
    }
    return _listing([trace], x, len(rows), **layout)


def bars(rows: Sequence[Row], x: Axis, **layout: object) -> Figure | None:
    """Rows of `label` and `x`, with a bar for each `series`."""
    rows = [row for row in rows if row["x"] is not None]
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "showlegend": bool(name),
            "x": _column(points, "x"),
            "y": _column(points, "label"),
            "marker": {"color": colour, "pattern": {"shape": pattern}},
        }
        for (name, points, colour, *_), pattern in zip(_styled(rows), cycle(["", "/"]))
    ]
    return _listing(traces, x, len(set(_column(rows, "label"))), **layout)


def boxes(rows: Sequence[Row], x: Axis) -> Figure | None:
    """Rows of `label` and `box`, which lists five percentiles from whisker to whisker."""
    parts = ("lowerfence", "q1", "median", "q3", "upperfence")
    trace = {
        "type": "box",
        "orientation": "h",
        "y": _column(rows, "label"),
        **{part: [row["box"][place] for row in rows] for place, part in enumerate(parts)},
        "marker": {"color": _COLOURS[0]},
        "showlegend": False,
        "hoverinfo": "x",
    }
    return _listing([trace], x, len(rows), height=100 + 40 * len(rows))


def heat_map(rows: Sequence[Row], x: Axis) -> Figure | None:
    """Rows of `label`, `x` and a share `z`: blue, then grey at zero, then yellow."""
    trace = {
        "type": "heatmap",
        "x": _column(rows, "x"),
        "y": _column(rows, "label"),
        "z": _column(rows, "z"),
        "zmid": 0,
        "colorscale": [[0, "#08306b"], [0.25, "#4292c6"], [0.5, "#dde2e7"], [1, "#fff7b0"]],
        "colorbar": {"tickformat": "+.1~%", "thickness": 12, "outlinewidth": 0},
        "zhoverformat": "+.1%",
        "hoverinfo": "x+y+z",
        "xgap": 1,
        "ygap": 1,
    }
    return _listing([trace], x | {"showgrid": False}, len(set(_column(rows, "label"))))


def strips(
    rows: Sequence[Row], x: Axis, names: dict[str, str], shaded: Sequence[float]
) -> Figure | None:
    """One strip for each named column of the rows, over a shared `x` with one span shaded."""
    traces = [
        {"name": name, "x": _column(rows, "x"), "y": _column(rows, key), "marker": {"size": 2}}
        for key, name in names.items()
        if any(row[key] is not None for row in rows)
    ]
    return {"data": traces, "layout": {"xaxis": x}, "shaded": shaded} if traces else None


def _figure(traces: Sequence[Trace], x: Axis, y: Axis, **layout: object) -> Figure:
    return {"data": traces, "layout": {"xaxis": x, "yaxis": y, "height": 330, **layout}}


def _listing(traces: Sequence[Trace], x: Axis, length: int, **layout: object) -> Figure | None:
    y = axis(type="category", range=[length - 0.5, -0.5], dtick=1, showgrid=False, ticklen=8)
    return _figure(traces, x, y, **{"height": 110 + 24 * length, **layout}) if length else None


def _column(rows: Sequence[Row], key: str) -> list[Any]:
    values = (row[key] for row in rows)
    return [float(f"{value:.4g}") if isinstance(value, float) else value for value in values]


def _styled(rows: Sequence[Row]) -> Iterator[tuple[str, list[Row], str, str, str]]:
    series = grouped(rows, lambda row: row.get("series") or model_name(row.get("model", "")))
    return zip(series, series.values(), cycle(_COLOURS), cycle(_DASHES), cycle(_MARKERS))


def _has_interval(row: Row) -> bool:
    return row.get("lower") is not None


def _whiskers(rows: Sequence[Row], key: str, colour: str) -> dict[str, Any]:
    return {
        "array": [row["upper"] - row[key] if _has_interval(row) else None for row in rows],
        "arrayminus": [row[key] - row["lower"] if _has_interval(row) else None for row in rows],
        "color": colour,
        "thickness": 1.2,
        "width": 3,
    }


def _bands(rows: Sequence[Row], colour: str) -> Iterator[Trace]:
    """A band for each run of rows with an interval, so that none bridges a gap."""
    for has_interval, group in groupby(rows, _has_interval):
        if has_interval:
            run = list(group)
            yield {
                "x": _column(run + run[::-1], "x"),
                "y": _column(run, "upper") + _column(run[::-1], "lower"),
                "mode": "lines",
                "fill": "toself",
                "fillcolor": f"{colour}24",
                "line": {"color": f"{colour}24", "width": 0 if len(run) > 1 else 6},
                "hoverinfo": "skip",
                "showlegend": False,
            }
