"""The verbs `compare`, `tune`, `preset` and `new-plugin`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stillroom.commands import Invocation
from stillroom.errors import InputError
from stillroom_compare import presets, scaffold

if TYPE_CHECKING:
    from stillroom_compare.metrics import Protocol
    from stillroom_compare.setups import Setup

_FILE = click.Path(dir_okay=False, path_type=Path)
_FORMATS = (".html", ".md", ".csv", ".json", ".svg")
_RUN_OPTIONS = (
    click.argument("inputs", nargs=-1, metavar="[CASES]... [CONFIG]..."),
    click.option("--config", "configs", multiple=True, metavar="FILE", help="The same as a CONFIG argument."),
    click.option(
        "-k",
        "ks",
        type=click.IntRange(1, 1000),
        multiple=True,
        default=(5, 10),
        help="A depth for recall@k.  [default: 5, 10]",
    ),
    click.option(
        "--budget", type=click.IntRange(1, 10**6), default=500, show_default=True, help="The main token budget."
    ),
    click.option(
        "--days-later", type=click.IntRange(0, 36500), default=0, help="Ask this many days later, after `maintain`."
    ),
    click.option("--first", type=click.IntRange(1), metavar="N", help="Use only each file's first N cases."),
    click.option(
        "--results", type=_FILE, default="stillroom-compare.duckdb", show_default=True, help="The DuckDB file of runs."
    ),
)


def _run_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_RUN_OPTIONS):
        command = option(command)
    return command


@click.command()
@_run_options
@click.option(
    "--vary", multiple=True, metavar="STAGE.OPTION=A,B", help="Try each value. Several give every combination."
)
@click.option("--out", type=_FILE, multiple=True, help=f"Also write this file: {', '.join(_FORMATS)}. Repeatable.")
@click.option("--fresh", is_flag=True, help="Run again what the results file already holds.")
@click.option(
    "--remote-stores", is_flag=True, help="Use each [store] as written, in a scratch space that is then erased."
)
@click.pass_obj
def compare(
    invocation: Invocation, /, vary: Sequence[str], out: Sequence[Path], fresh: bool, remote_stores: bool, **run: Any
) -> None:
    """Compare configs on cases, each in a scratch store.

    CASES is a .jsonl file, LoCoMo's or LongMemEval's .json, or a BEIR folder; by default, a small sample.
    CONFIG is a .toml file or a preset; by default, all four presets. Differences are from the first.
    """
    from stillroom_compare import loading, report, running, setups, summary, tables

    files, configs = _sorted_out(invocation, run)
    for file in out:
        if file.suffix.lower() not in _FORMATS:
            raise InputError(f"--out {file} must end in one of {', '.join(_FORMATS)}.")
        _check_target(file, [*files, run["results"]])
    asked = setups.swept(setups.named(configs or (["default"] if vary else presets.NAMES)), vary)
    data = loading.load(files, run["first"])
    with running.bench(run["results"], _protocol(run)) as bench:
        runs = bench.run(data, [_isolated(each, remote_stores) for each in asked], fresh=fresh)
    if resumed := sum(each.resumed for each in runs):
        _warn(f"Took {resumed} of {len(runs) * len(data.cases)} cases from {run['results']}. --fresh runs them again.")
    figures = summary.summarise(data, bench.protocol, runs)
    writers = dict(
        zip(_FORMATS, (report.html, tables.markdown, tables.comma_separated, tables.as_json, report.svg), strict=True)
    )
    for file in out:
        file.write_text(writers[file.suffix.lower()](figures), "utf-8")
    invocation.show(tables.document(figures), tables.text(figures))


@click.command()
@_run_options
@click.option("--out", type=_FILE, default="tuned.toml", show_default=True, help="The new config file to write.")
@click.option("--fit", multiple=True, metavar="STAGE[.OPTION]", help="Fit only this. Repeatable.")
@click.option("--goal", multiple=True, metavar="METRIC", help="Raise only this metric. Repeatable.")
@click.option(
    "--hold-out",
    type=click.FloatRange(0.05, 0.95),
    default=0.3,
    show_default=True,
    help="The share kept for the report.",
)
@click.pass_obj
def tune(
    invocation: Invocation, /, out: Path, fit: Sequence[str], goal: Sequence[str], hold_out: float, **run: Any
) -> None:
    """Fit thresholds and ranker weights to your cases.

    It starts from one CONFIG, by default the preset `default`, and reports on a part that the fit never saw.
    """
    import tomli_w
    from attrs import evolve

    from stillroom_compare import loading, running, setups, summary, tables, tuning
    from stillroom_compare.progress import Bar

    files, configs = _sorted_out(invocation, run)
    if len(configs) > 1:
        raise InputError("tune starts from one config. Use compare to choose it.")
    if out.exists():
        raise InputError(f"{out} already exists. Remove it, or choose another --out.")
    _check_target(out, [run["results"]])
    [written] = setups.named(configs or ["default"])
    start = _isolated(written, remote_stores=False)
    fitted, held = tuning.split(loading.load(files, run["first"]), hold_out)
    options = tuning.knobs(start, fit)
    with running.bench(run["results"], _protocol(run)) as bench:
        aims = tuning.goal(bench, goal)
        bench.try_out(start)
        with Bar("fitting", tuning.most_trials(len(options))) as bar:
            best, changes = tuning.fit(bench, fitted, start, options, aims, bar.advance)
        runs = bench.run(held, [evolve(start, name="before"), evolve(best, name="after")])
    figures = summary.summarise(held, bench.protocol, runs)
    for change in changes:
        written = written.changed(change.option, change.after)
    out.touch(0o600)
    out.write_text(f"# Written by stillroom tune.\n\n{tomli_w.dumps(written.tables)}", "utf-8")
    lines = [f"{each.option}: {each.before:g} -> {each.after:g}" for each in changes]
    verdict = tuning.verdict(figures, aims) if changes else "No change gave a clear gain, so the config is as it was."
    text = "\n".join([tables.text(figures), "", *lines, verdict, f"Wrote {out}."])
    invocation.show(tables.document(figures) | {"changes": changes, "verdict": verdict, "config": str(out)}, text)


@click.command()
@click.argument("name", type=click.Choice(presets.NAMES))
@click.pass_obj
def preset(invocation: Invocation, name: str) -> None:
    """Print a preset config, to start from."""
    text = presets.FILES[name].read_text("utf-8")
    invocation.show({"name": name, "toml": text}, text)


@click.command("new-plugin")
@click.argument("stage", type=click.Choice(scaffold.STAGES))
@click.argument("name")
@click.option("--into", type=click.Path(file_okay=False, path_type=Path), default=".", help="Where to make its folder.")
@click.pass_obj
def new_plugin(invocation: Invocation, stage: str, name: str, into: Path) -> None:
    """Write a working plugin package, with its contract test."""
    folder = scaffold.write(stage, name, into)
    steps = ['pip install -e ".[test]"', "pytest", "stillroom compare default stillroom.toml"]
    invocation.show({"folder": str(folder)}, "\n  ".join([f"Wrote {folder}. In that folder, run:", *steps]))


def _sorted_out(invocation: Invocation, run: dict[str, Any]) -> tuple[list[Path], list[str]]:
    """Return the files of cases, and the configs."""
    from stillroom_compare.setups import is_config

    configs = [each for each in run["inputs"] if is_config(each)] + list(run["configs"])
    files = [Path(each) for each in run["inputs"] if not is_config(each)]
    if missing := [file for file in files if not file.exists()]:
        raise InputError(f"{missing[0]} is neither a file nor a preset. The presets are: {', '.join(presets.NAMES)}.")
    return files, [str(invocation.config), *configs] if invocation.config else configs


def _protocol(run: dict[str, Any]) -> Protocol:
    from stillroom_compare.metrics import Protocol

    return Protocol(ks=tuple(sorted(set(run["ks"]))), budget=run["budget"], days_later=run["days_later"])


def _isolated(setup: Setup, remote_stores: bool) -> Setup:
    isolated = setup.isolated(remote_stores)
    if isolated.tables.get("store") != setup.tables.get("store"):
        [store] = isolated.choices("store")
        _warn(f"{setup.name}: running on a scratch {store.use} store with no options, not the [store] that it names.")
    return isolated


def _check_target(file: Path, precious: Sequence[Path]) -> None:
    if not file.parent.is_dir():
        raise InputError(f"The folder of {file} does not exist. Create it first.")
    if file.resolve() in [each.resolve() for each in precious]:
        raise InputError(f"--out {file} would overwrite the cases or the results. Choose another name.")


def _warn(text: str) -> None:
    from stillroom_cli.terminal import warn

    warn(text)
