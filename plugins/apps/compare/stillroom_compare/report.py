"""The HTML report and its plots. It is one file, with no script and nothing to fetch."""

from collections.abc import Sequence
from math import ceil, floor, log10

from attrs import frozen
from jinja2 import Environment, PackageLoader, StrictUndefined

from stillroom_compare import tables
from stillroom_compare.marking import Result
from stillroom_compare.summary import Figure, Summary

_COLOURS = ("#1f7a6d", "#d9822b", "#4a6fd0", "#b8487f", "#7a5cc0", "#6b8e23", "#2f9bbf", "#6d757c")
_MOST_DIFFERENCES = 40
_TICKS = 5

_templates = Environment(
    loader=PackageLoader("stillroom_compare"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


@frozen
class Series:
    name: str
    colour: str
    points: list[tuple[Figure, Figure]]


@frozen
class Plot:
    """Shares, from 0 to 1, against a cost."""

    title: str
    across: str
    up: str
    series: list[Series]

    @property
    def ticks(self) -> list[float]:
        """Round numbers from 0 to past the largest cost."""
        largest = max((x.mean.value for each in self.series for x, _ in each.points), default=0) or 1
        unit = 10.0 ** floor(log10(largest / _TICKS))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times * _TICKS >= largest)
        return [n * step for n in range(ceil(largest / step) + 1)]


@frozen
class Difference:
    """One question or pair on which a config differs from the first."""

    first: Result
    other: Result
    changes: dict[str, float]
    gain: float


def _plot(summary: Summary, title: str, across: str, up: str, metrics: Sequence[tuple[str, str]]) -> Plot | None:
    figures = summary.figures
    if not all(x in figures and y in figures for x, y in metrics):
        return None
    names = [run.setup.name for run in summary.runs]
    series = [
        Series(name, _COLOURS[n % len(_COLOURS)], [(figures[x][name], figures[y][name]) for x, y in metrics])
        for n, name in enumerate(names)
    ]
    return Plot(title, across, up, series)


def plots(summary: Summary) -> list[Plot]:
    budgets, ndcg = summary.protocol.budgets, f"ndcg@{summary.protocol.depth}"
    quality = ndcg if ndcg in summary.figures else f"kept@{summary.protocol.budget}"
    across = f"mean tokens in the reply, at budgets of {', '.join(map(str, budgets))}"
    curve = _plot(
        summary, "Recall against tokens", across, "evidence kept", [(f"tokens@{b}", f"kept@{b}") for b in budgets]
    )
    speed = _plot(
        summary, "Quality against latency", "mean ms a recall, less embedding", quality, [("recall_ms", quality)]
    )
    return [each for each in (curve, speed) if each]


def differences(summary: Summary, other: Sequence[Result]) -> list[Difference]:
    """Return where these results differ in quality from the first config's, the largest first."""
    better = {metric.name: metric.better for metric, _ in summary.headlines() if metric.is_share}
    found = []
    for a, b in zip(summary.runs[0].results, other, strict=True):
        changes = {name: b.marks[name] - a.marks[name] for name in better if name in a.marks and name in b.marks}
        if changes := {name: change for name, change in changes.items() if abs(change) > 1e-9}:
            found.append(Difference(a, b, changes, sum(better[name] * change for name, change in changes.items())))
    return sorted(found, key=lambda each: -abs(each.gain))


def svg(summary: Summary) -> str:
    """Return the curve of recall against tokens."""
    drawn = plots(summary)
    return _templates.get_template("plot.svg").render(
        plot=drawn[0] if drawn else Plot("No question has evidence", "", "", [])
    )


def html(summary: Summary) -> str:
    return _templates.get_template("report.html").render(
        summary=summary,
        heading=tables.heading(summary),
        plots=plots(summary),
        differences={run.setup.name: differences(summary, run.results) for run in summary.runs[1:]},
        most=_MOST_DIFFERENCES,
    )
