"""How the plots look. Each is plain data in Plotly's form, for the page and for Python alike."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from docfreq_index.arrays import Floats, Ints

type Figure = dict[str, Any]
type Curves = Mapping[str, Floats | Ints]

OBSERVED = "Observed"
MIXTURE = "Polya mixture"
INDEPENDENCE = "Independence"
TOPICS = "Polya mixture, less templates"

_INK, _GRID, _BAR = "#1c2430", "#e9ecf0", "#c3cbd7"
_LINES = {
    "Katz": ("#d55e00", "solid"),
    "Poisson": ("#7b8494", "dot"),
    "Negative binomial": ("#009e73", "dash"),
    "Beta-binomial": ("#b5589a", "dashdot"),
    INDEPENDENCE: ("#d55e00", "dash"),
    MIXTURE: ("#2458c6", "solid"),
    TOPICS: ("#2458c6", "solid"),
}
_FEWEST = 0.1  # documents, at the foot of a log axis


def repeat_curve(observed: Ints, decay: float) -> Figure:
    """`observed` has the documents with k occurrences, from 0; the last is for that k or more."""
    at_least = observed[::-1].cumsum()[::-1]
    with np.errstate(invalid="ignore"):
        chances = at_least[2:] / at_least[1:-1]
    k = list(range(1, len(chances) + 1))
    own = {"type": "scatter", "name": OBSERVED, "x": k, "y": _rounded(chances)}
    return _figure(
        [
            own | {"mode": "lines+markers", "line": {"color": _INK}, "marker": {"size": 8}},
            _line("Katz", k, np.full(len(k), decay)),
        ],
        _axis("Occurrences so far, k", dtick=1),
        _axis("Chance of one more", range=[-0.04, 1.04], tickformat=".0%"),
        hovermode="x unified",
    )


def distribution(curves: Curves, first_k: int, n_documents: int, label: str) -> Figure:
    """Observed documents as bars and each model's as a line. The last k stands for it or more."""
    k = list(range(first_k, first_k + len(curves[OBSERVED])))
    bars = {"type": "bar", "name": OBSERVED, "x": k, "y": curves[OBSERVED].tolist()}
    lines = [
        _line(name, k, np.maximum(values, _FEWEST / 100))
        for name, values in curves.items()
        if name != OBSERVED
    ]
    heights = np.log10([_FEWEST, 1.5 * n_documents]).tolist()
    return _figure(
        [bars | {"marker": {"color": _BAR}}, *lines],
        _axis(
            label,
            tickvals=k,
            ticktext=[*map(str, k[:-1]), f"{k[-1]}+"],
            showgrid=False,
            tickangle=0,
        ),
        _log_axis("Documents", range=heights, hoverformat=",.2~f"),
        hovermode="x unified",
    )


def joint_counts(table: Floats | Ints, a: str, b: str, n_documents: int) -> Figure:
    """Documents by their counts of a (rows) and of b. The colours suit any table of this corpus."""
    cells = {
        "type": "heatmap",
        "z": np.log1p(table.T).round(2).tolist(),
        "text": [list(map(_short, row)) for row in table.T.tolist()],
        "texttemplate": "%{text}",
        "textfont": {"size": 11, "color": _INK},
        "hoverinfo": "skip",
        "zmin": 0,
        "zmax": float(np.log1p(n_documents)),
        "colorscale": [[0, "#f6f8fb"], [1, "#6b9bf2"]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    axes = (
        _axis(f"Occurrences of {as_text(term)}", dtick=1, showgrid=False, ticks="")
        for term in (a, b)
    )
    return _figure([cells], *axes)


def pair_scatter(observed: Ints, predicted: Curves, labels: Sequence[str]) -> Figure:
    """A point for each pair and each model, and the line on which a prediction is right."""
    ends = [0.7, 1.5 * int(observed.max(initial=1))]
    points = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": observed.tolist(),
            "y": _rounded(values),
            "text": list(map(as_text, labels)),
            "hovertemplate": "%{text}<br>observed %{x:,}, predicted %{y:,}",
            "marker": {"color": _LINES[name][0], "size": 5, "opacity": 0.45},
        }
        for name, values in predicted.items()
    ]
    diagonal = {"type": "scatter", "mode": "lines", "name": "Exact", "x": ends, "y": ends}
    return _figure(
        [*points, diagonal | {"line": {"color": _INK, "width": 1}, "hoverinfo": "skip"}],
        _log_axis("Documents with both, observed"),
        _log_axis("Predicted"),
    )


def as_text(text: str) -> str:
    """Text in which Plotly will find neither its HTML tags nor TeX."""
    return html.escape(text, quote=False).replace("$", "&#36;")


def _figure(
    traces: list[dict[str, Any]], x: dict[str, Any], y: dict[str, Any], **more: Any
) -> Figure:
    layout = {
        "xaxis": x,
        "yaxis": y,
        "font": {"family": "system-ui, Helvetica, Arial, sans-serif", "size": 12, "color": _INK},
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1.02,
            "yanchor": "bottom",
            "font": {"size": 11},
        },
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
    }
    return {"data": traces, "layout": layout | more}


def _axis(title: str, **more: Any) -> dict[str, Any]:
    label = {"text": title, "standoff": 8, "font": {"size": 12}}
    return {"title": label, "gridcolor": _GRID, "zeroline": False, "automargin": True} | more


def _log_axis(title: str, **more: Any) -> dict[str, Any]:
    return _axis(title, type="log", dtick=1, tickformat=",~f", **more)


def _line(name: str, x: list[int], y: Floats | Ints) -> dict[str, Any]:
    colour, dash = _LINES[name]
    style = {"color": colour, "dash": dash, "width": 2}
    return {
        "type": "scatter",
        "mode": "lines",
        "name": name,
        "x": x,
        "y": _rounded(y),
        "line": style,
    }


def _rounded(values: Floats | Ints) -> list[float | None]:
    return [float(f"{value:.4g}") if np.isfinite(value) else None for value in values.tolist()]


def _short(documents: float) -> str:
    if documents >= 9_999.5:
        return f"{documents / 1000:.0f}k"
    return f"{documents:.0f}" if documents > 0.5 else ""
