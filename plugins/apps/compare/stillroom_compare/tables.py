"""A summary as a terminal table, Markdown, CSV or JSON."""

import csv
import io
import json
import re
from typing import Any

from attrs import asdict

from stillroom_cli.views import table
from stillroom_compare.summary import Estimate, Figure, Summary

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&!]")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def heading(summary: Summary) -> str:
    cases = summary.data.cases
    counts = {
        "cases": len(cases),
        "notes": sum(len(case.notes) for case in cases),
        "questions": sum(len(case.questions) for case in cases),
        "pairs": sum(len(case.pairs) for case in cases),
    }
    return f"On {summary.data.name} ({', '.join(f'{name}: {count:,}' for name, count in counts.items() if count)})"


def text(summary: Summary) -> str:
    rows = [["metric", "config", "n", "mean", "95% interval", "difference", "95% interval", ""]]
    for metric, figures in summary.headlines():
        for n, each in enumerate(figures.values()):
            change = each.difference
            difference = [metric.spell(change.value, "+"), change.interval(metric, "+")] if change else ["", ""]
            mean = [str(each.items), metric.spell(each.mean.value), each.mean.interval(metric)]
            rows.append(["" if n else metric.name, each.config, *mean, *difference, each.verdict])
    return "\n".join([heading(summary), *summary.data.remarks, "", table(rows)])


def markdown(summary: Summary) -> str:
    def cell(figure: Figure | None) -> str:
        if figure is None:
            return ""
        metric, change = figure.metric, figure.difference
        mean = f"{metric.spell(figure.mean.value)} {figure.mean.interval(metric)}".strip()
        if not change or not change.value:
            return mean
        difference = f"{metric.spell(change.value, '+')} {change.interval(metric, '+')}".strip()
        return f"{mean}<br>**{difference}**" if figure.verdict else f"{mean}<br>{difference}"

    names = [run.setup.name for run in summary.runs]
    rows = [
        ["Metric", *(_MARKDOWN.sub(r"\\\g<0>", " ".join(name.split())) for name in names)],
        ["---"] * (len(names) + 1),
    ]
    rows += [[f"`{metric.name}`", *(cell(row.get(name)) for name in names)] for metric, row in summary.headlines()]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def records(summary: Summary) -> list[dict[str, Any]]:
    def flat(figure: Figure) -> dict[str, Any]:
        change = asdict(figure.difference) if figure.difference else dict.fromkeys(asdict(Estimate(0, 0, 0)))
        return {
            "metric": figure.metric.name,
            "config": figure.config,
            "n": figure.items,
            "mean": figure.mean.value,
            "low": figure.mean.low,
            "high": figure.mean.high,
            "difference": change["value"],
            "difference_low": change["low"],
            "difference_high": change["high"],
        }

    return [flat(figure) for row in summary.figures.values() for figure in row.values()]


def comma_separated(summary: Summary) -> str:
    rows, output = records(summary), io.StringIO()
    writer = csv.DictWriter(output, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    # The quote keeps a spreadsheet from running a name as a formula.
    writer.writerows(row | {"config": "'" * row["config"].startswith(_FORMULA_STARTS) + row["config"]} for row in rows)
    return output.getvalue()


def document(summary: Summary) -> dict[str, Any]:
    runs = [
        {"run": run.id, "name": run.setup.name, "config": run.setup.described(), "versions": run.setup.versions()}
        for run in summary.runs
    ]
    data = {"name": summary.data.name, "hash": summary.data.hash, "remarks": summary.data.remarks}
    return {"data": data, "protocol": asdict(summary.protocol), "runs": runs, "figures": records(summary)}


def as_json(summary: Summary) -> str:
    return json.dumps(document(summary), indent=2, ensure_ascii=False, default=str) + "\n"
