"""Print the tables of docs/versions.md: each set of cases in one store, under each set-up."""

import json
import tempfile
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import fmean

from stillroom import Stillroom

CASES = Path(__file__).parents[1] / "versions" / "cases"
START = datetime(2026, 3, 2, tzinfo=UTC)
SETUPS = {
    "Default": {},
    "`reworded = false`": {"conflict": {"use": "rules", "reworded": False}},
    "No resolver": {"conflict": {"use": "none"}},
    "No embedder": {"embedder": {"use": "none"}},
    "`cosine` and `band`": {"deduplicator": {"use": "cosine"}, "conflict": {"use": "band"}},
}


def marks(room, rows):
    firsts = room.remember_many({"text": row["first"], "at": START} for row in rows)
    seconds = room.remember_many({"text": row["second"], "at": START + timedelta(days=7)} for row in rows)
    for row, first, second in zip(rows, firsts, seconds, strict=True):
        merged, replaced = first.id == second.id, first.id in second.replaced
        linked = replaced or first.id in second.rivals
        top = [hit.id for hit in room.recall(row["query"], limit=1, budget=None).hits]
        if row["kind"] == "update":
            yield "Update: first", not merged and top == [second.id]
            yield "Update: linked", linked
            yield "Update: superseded", replaced
            yield "Update: merged away", merged
        elif row["kind"] == "both":
            yield "Look-alike: first", not merged and top == [first.id]
            yield "Look-alike: linked", linked
            yield "Look-alike: hidden", merged or replaced
        else:
            yield "Restatement: merged", merged
            yield "Restatement: linked", linked
        yield "Any: linked to another case", bool({*second.rivals, *second.replaced} - {first.id})


def measure(rows, config):
    found = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, Stillroom(folder, config=config) as room:
        for name, mark in marks(room, rows):
            found[name].append(mark)
    return {name: fmean(values) for name, values in found.items()}


def main():
    for name, setups in (("unseen", SETUPS), ("plain-unseen", {"Default": {}}), ("fit", {"Default": {}})):
        rows = map(json.loads, (CASES / f"everyday-{name}.jsonl").read_text("utf-8").splitlines())
        rows = [row for row in rows if row["kind"] != "unrelated"]
        columns = [measure(rows, config) for config in setups.values()]
        print(f"\n| {name} ({len(rows)} cases) | {' | '.join(setups)} |\n" + "| --- " * (len(setups) + 1) + "|")
        for figure in columns[0]:
            print(f"| {figure} | " + " | ".join(f"{column[figure]:.2f}" for column in columns) + " |")


if __name__ == "__main__":
    main()
