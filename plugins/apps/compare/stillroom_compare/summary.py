"""From marks to figures: means, bootstrap intervals, and paired differences from the first config."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from stillroom_compare.cases import Data
from stillroom_compare.marking import Result
from stillroom_compare.metrics import Metric, Protocol, metrics
from stillroom_compare.running import Run

RESAMPLES = 2000
_AT_ONCE = 100

Floats = NDArray[np.float64]


@frozen
class Estimate:
    value: float
    low: float | None
    high: float | None
    """The ends of a 95% interval; None with fewer than two items."""

    @property
    def excludes_zero(self) -> bool:
        return self.low is not None and self.high is not None and (self.low > 0 or self.high < 0)

    def interval(self, metric: Metric, sign: str = "") -> str:
        if self.low is None or self.high is None:
            return ""
        return f"[{metric.spell(self.low, sign)}, {metric.spell(self.high, sign)}]"


@frozen
class Figure:
    metric: Metric
    config: str
    items: int
    mean: Estimate
    difference: Estimate | None
    """From the first config's mean, on the same resamples."""

    @property
    def verdict(self) -> str:
        if not (self.difference and self.difference.excludes_zero):
            return ""
        return "better" if self.difference.value * self.metric.better > 0 else "worse"


@frozen
class Summary:
    data: Data
    protocol: Protocol
    runs: Sequence[Run]
    figures: dict[str, dict[str, Figure]]
    """By metric, then by config."""

    def headlines(self) -> list[tuple[Metric, dict[str, Figure]]]:
        rows = [(next(iter(row.values())).metric, row) for row in self.figures.values()]
        return [(metric, row) for metric, row in rows if metric.is_headline]


def marks(runs: Sequence[Sequence[Result]], metric: str) -> Floats:
    """Return a row per run and a column per item, with NaN where a run gives that item no such mark."""
    rows = [{(r.case, r.kind, r.item): r.marks[metric] for r in results if metric in r.marks} for results in runs]
    items = sorted({item for row in rows for item in row})
    return np.array([[row.get(item, np.nan) for item in items] for row in rows], np.float64)


def resampled(table: Floats) -> Floats:
    """Return each row's mean on each resample of the columns. All rows share the resamples, so they pair."""
    size, random = table.shape[1], np.random.default_rng(0)
    values, present = np.nan_to_num(table), np.isfinite(table).astype(np.float64)
    means = []
    for _ in range(RESAMPLES // _AT_ONCE):
        counts = random.multinomial(size, np.full(size, 1 / size), _AT_ONCE).T
        with np.errstate(invalid="ignore"):
            means.append((values @ counts) / (present @ counts))
    return np.concatenate(means, axis=1)


def summarise(data: Data, protocol: Protocol, runs: Sequence[Run]) -> Summary:
    figures: dict[str, dict[str, Figure]] = {}
    for metric in metrics(protocol):
        table = marks([run.results for run in runs], metric.name)
        if not table.size:
            continue
        draws, counts = resampled(table), np.isfinite(table).sum(axis=1)
        for n in np.flatnonzero(counts).tolist():
            mean, name = np.nanmean(table[n]), runs[n].setup.name
            difference = None
            if n and counts[0]:
                difference = _estimate(mean - np.nanmean(table[0]), draws[n] - draws[0], min(counts[n], counts[0]))
            figure = Figure(metric, name, int(counts[n]), _estimate(mean, draws[n], counts[n]), difference)
            figures.setdefault(metric.name, {})[name] = figure
    return Summary(data, protocol, runs, figures)


def _estimate(value: float, draws: Floats, items: int) -> Estimate:
    # Rounding clears the last bits, which would make equal runs differ.
    low, high = np.nanpercentile(draws, [2.5, 97.5]).round(9).tolist() if items > 1 else (None, None)
    return Estimate(round(float(value), 9), low, high)
