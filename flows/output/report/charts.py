"""Each chart, defined once in Vega-Lite for the page, the saved picture and the Prefect artifact.

Whoever draws one adds its `width`, its `datasets` by name, and the values in `params`: `heading` and
`subheading`, the lines of the `credit`, and whatever else its expressions name. Users' text reaches a chart
only as data or as such a value, never as an expression.
"""

from typing import Any

Spec = dict[str, Any]

INK, MUTED, GRID = "#1c2733", "#5b6875", "#e4e8ec"
ORANGE, TEAL, RED = "#d9730d", "#0f7b6c", "#b42318"
STATUS_COLOURS = {"reported": INK, "estimated": ORANGE, "projected": "#3d7dc4"}
SCENARIO_COLOURS = ["#0f9d76", "#9655b8", "#c2477f", "#8a7a12", "#17a2c4", "#7a4b2a"]
MOST_SERIES = 8
YEARS_SHOWN = 35
"""How far back from the newest known year the chart of emissions goes, unless all years are asked for."""

_CONFIG = {
    "font": "'Segoe UI', Arial, 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif",
    "view": {"stroke": None},
    "axis": {"labelFontSize": 12, "labelColor": MUTED, "title": None, "tickColor": "#b8c0c8"},
    "axisX": {"grid": False, "domainColor": "#b8c0c8", "labelOverlap": "greedy", "labelSeparation": 6},
    "axisY": {"gridColor": GRID, "domain": False, "ticks": False, "labelPadding": 6},
    "legend": {
        "orient": "top",
        "title": None,
        "labelFontSize": 12,
        "labelColor": INK,
        "labelLimit": 190,
        "offset": 12,
    },
    "text": {"fontSize": 12, "color": INK},
    "title": {
        "anchor": "start",
        "fontSize": 18,
        "subtitleFontSize": 13,
        "subtitleColor": MUTED,
        "offset": 14,
    },
}
_FEW_TICKS = {"expr": "max(3, width / 90)"}
_AMOUNT_AXIS = {"tickCount": 5, "format": ",~r"}


def _chart(height: int | Spec, *layers: Spec, **shared: Any) -> Spec:
    credit = _layer(
        "text",
        {"text": {"expr": "credit"}, "x": 0, "y": {"expr": "height + 34"}, "fontSize": 11, "color": MUTED}
        | {"align": "left", "baseline": "top", "aria": False},
        data={"values": [{}]},
        transform=[{"filter": "length(credit)"}],
    )
    return {
        "config": _CONFIG,
        "background": "white",
        "autosize": {"type": "fit-x", "contains": "padding"},
        "title": {"text": {"expr": "heading"}, "subtitle": {"expr": "subheading"}},
        "height": height,
        "layer": [{"data": {"name": "rows"}, "layer": list(layers), **shared}, credit],
    }


def _layer(mark: str, style: Spec, encoding: Spec | None = None, **more: Any) -> Spec:
    return {"mark": {"type": mark, **style}, "encoding": encoding or {}, **more}


def _number(field: str, **more: Any) -> Spec:
    return {"field": field, "type": "quantitative", **more}


def _where(condition: str) -> list[Spec]:
    return [{"filter": condition}]


def _time(field: str, padding: int = 8) -> Spec:
    """`ticks` holds the places to label, and `tick_labels` their text by place."""
    axis = {"values": {"expr": "ticks"}, "labelExpr": "tick_labels[datum.value]", "labelFlush": False}
    return _number(field, scale={"zero": False, "nice": False, "padding": padding}, axis=axis)


def _named_colours(symbol: str) -> Spec:
    """`names` and `colours` list the series. `columns` says how many names fit side by side."""
    # Vega-Lite takes an expression for each entry of a range, and none for the whole.
    colours = [{"expr": f"colours[{place}]"} for place in range(MOST_SERIES)]
    return {
        "field": "name",
        "type": "nominal",
        "scale": {"domain": {"expr": "names"}, "range": colours},
        "legend": {"symbolType": symbol, "symbolOpacity": 1, "columns": {"expr": "columns"}},
    }


def _emissions() -> Spec:
    """It takes `rows`, `scenarios`, `ceilings` and `overrides` as `picture.py` reads them, in Mt.

    `size` is the unit in Mt, and `words` the page's words.
    """

    def in_unit(name: str, value: str) -> Spec:
        return {"calculate": f"isValid({value}) ? ({value}) / size : null", "as": name}

    def band(level: int, opacity: float) -> Spec:
        bounds = [
            in_unit(side, f"isValid(datum.{side}{level}_mt) ? datum.{side}{level}_mt : datum.co2_mt")
            for side in ("lo", "hi")
        ]
        style = {"color": STATUS_COLOURS["projected"], "opacity": opacity, "aria": False}
        return _layer("area", style, {"y": _number("lo"), "y2": {"field": "hi"}}, transform=[*shown, *bounds])

    before = [{"op": "lag", "field": field, "as": f"{field}_before"} for field in ("year", "amount")]
    # A prefix keeps a scenario apart from a status of the same name.
    series = {"calculate": "isValid(datum.scenario) ? '+' + datum.scenario : datum.status", "as": "series"}
    shown = [in_unit("amount", "datum.co2_mt"), series]
    steps = [
        *shown,
        {"window": before, "sort": [{"field": "year"}]},
        {"filter": "datum.year_before == datum.year - 1 && isValid(datum.amount_before)"},
    ]
    amount = {"y": _number("amount", axis=_AMOUNT_AXIS)}
    by_series = amount | {
        "color": {
            "field": "series",
            "sort": None,
            "scale": {
                "domain": {"unionWith": list(STATUS_COLOURS)},
                "range": [*STATUS_COLOURS.values(), *SCENARIO_COLOURS],
            },
            "legend": {
                "labelExpr": "words.status[datum.value] || slice(datum.value, 1)",
                "symbolType": "stroke",
                "symbolStrokeWidth": 3,
                "columns": {"expr": "width < 500 ? 3 : 6"},
                "labelLimit": {"expr": "min(240, width / 3)"},
            },
        }
    }
    ceilings = {
        "data": {"name": "ceilings"},
        "transform": [
            *_where("datum.scenario == 'baseline' && isValid(datum.co2_mt)"),
            in_unit("amount", "datum.ceiling_mt"),
        ],
    }
    overrides = {
        "data": {"name": "rows"},
        "transform": [
            *shown,
            {"lookup": "year", "from": {"data": {"name": "overrides"}, "key": "year", "fields": ["value"]}},
            *_where("isValid(datum.value)"),
        ],
    }
    label = {"color": RED, "dy": 14}
    years = {"format": "d", "tickCount": _FEW_TICKS, "tickMinStep": 1}
    return _chart(
        300,
        band(95, 0.1),
        band(80, 0.17),
        _layer("line", {"strokeWidth": 1.8}, by_series, data={"name": "scenarios"}, transform=shown),
        _layer(
            "rule",
            {"strokeWidth": 2.2, "strokeCap": "round", "aria": False},
            by_series | {"x2": {"field": "year_before"}, "y2": {"field": "amount_before"}},
            transform=steps,
        ),
        _layer(
            "circle",
            {"opacity": 1, "size": {"expr": "datum.status == 'estimated' ? 48 : 12"}},
            by_series,
            transform=[*shown, *_where("datum.status != 'projected'")],
        ),
        _layer(
            "tick", {"color": RED, "orient": "horizontal", "size": 26, "thickness": 2.5}, amount, **ceilings
        ),
        _layer("text", label | {"text": {"expr": "words.ceiling"}}, amount, **ceilings),
        _layer("point", {"color": RED, "shape": "diamond", "size": 90}, amount, **overrides),
        _layer("text", label | {"dy": -16, "text": {"expr": "words.overridden"}}, amount, **overrides),
        encoding={"x": _number("year", scale={"zero": False, "nice": False, "padding": 8}, axis=years)},
    )


def _bars() -> Spec:
    """Rows have `key`, `value`, its `text`, and perhaps `low` and `high`. `labels` has the lines of each name."""
    end = "max(0, datum.value, isValid(datum.high) ? datum.high : 0)"
    axis = {"tickCount": 4, "format": ",~r", "grid": True, "gridColor": GRID}
    # The longest bar leaves room for its text.
    value = _number("value", axis=axis, scale={"nice": False, "range": [6, {"expr": "width - 52"}]})
    names = {
        "labelExpr": "labels[datum.value]",
        "labelLineHeight": 12,
        "labelOffset": {"expr": "6 - 6 * length(labels[datum.value])"},
        "labelColor": INK,
        "labelLimit": {"expr": "label_width"},
    }
    colour = {"expr": f"datum.is_total ? '{INK}' : datum.value > 0 ? '{ORANGE}' : '{TEAL}'"}
    return _chart(
        {"step": 26},
        _layer(
            "bar",
            {"color": colour, "opacity": {"expr": "datum.is_unsure ? 0.35 : 0.85"}, "height": 15},
            {"x": value},
        ),
        _layer("rule", {"color": INK}, {"x": _number("low"), "x2": {"field": "high"}}),
        _layer(
            "text",
            {"align": "left", "dx": 5},
            {"x": _number("end"), "text": {"field": "text"}},
            transform=[{"calculate": end, "as": "end"}],
        ),
        encoding={"y": {"field": "key", "type": "ordinal", "axis": names}},
    )


def _stack() -> Spec:
    """Rows have `time`, `name`, its `place` in the stack, `value` and `status`. `span` counts the years."""
    opacity = "datum.status == 'reported' ? 1 : datum.status == 'estimated' ? 0.7 : 0.35"
    return _chart(
        220,
        _layer(
            "bar",
            {"width": {"expr": "min(24, 0.8 * width / span)"}, "opacity": {"expr": opacity}},
            {
                "x": _time("time", padding=14),
                "y": _number("value", axis=_AMOUNT_AXIS),
                "color": _named_colours("square"),
                "order": _number("place"),
            },
        ),
    )


def _lines(height: int, *, has_legend: bool = True) -> Spec:
    """Rows have `time`, `name` and `value`; a line joins those of one `stretch`, and `is_unsure` ones are hollow.

    `marks` ring and label single figures.
    """
    colour = _named_colours("stroke") | ({} if has_legend else {"legend": None})
    point = {"size": 26, "opacity": 1, "strokeWidth": 1.5}
    marks = {"data": {"name": "marks"}}
    mark_colour = {"expr": f"datum.is_expected ? '{TEAL}' : '{RED}'"}
    beside = {
        "align": {"expr": "datum.is_late ? 'right' : 'left'"},
        "dx": {"expr": "datum.is_late ? -11 : 11"},
    }
    text = beside | {"dy": {"expr": "datum.is_upper ? -9 : 9"}, "fontWeight": 600}
    return _chart(
        height,
        _layer("line", {"strokeWidth": 2, "aria": False}, {"color": colour, "detail": {"field": "stretch"}}),
        _layer("circle", point, {"color": colour}, transform=_where("!datum.is_unsure")),
        _layer("point", point | {"fill": "white"}, {"color": colour}, transform=_where("datum.is_unsure")),
        _layer("point", {"size": 130, "strokeWidth": 2, "opacity": 1, "color": mark_colour}, **marks),
        _layer("text", text | {"stroke": "white", "strokeWidth": 4}, {"text": {"field": "text"}}, **marks),
        _layer("text", text | {"color": mark_colour}, {"text": {"field": "text"}}, **marks),
        encoding={"x": _time("time"), "y": _number("value", axis=_AMOUNT_AXIS)},
    )


CHARTS = {
    "emissions": _emissions(),
    "bars": _bars(),
    "stack": _stack(),
    "lines": _lines(190),
    "line": _lines(120, has_legend=False),
}
