"""Fitting a config's numbers to cases, one at a time, keeping only the steps that stand out from noise."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from random import Random

import numpy as np
from attrs import evolve, frozen

from stillroom import ConfigError, InputError
from stillroom.records import digest
from stillroom_compare.cases import Case, Data
from stillroom_compare.marking import Result
from stillroom_compare.metrics import Metric, metrics
from stillroom_compare.running import Bench
from stillroom_compare.scratch import Scratch, filled, quiet
from stillroom_compare.setups import Setup, declared_options
from stillroom_compare.summary import Summary, marks, resampled

_WRITING = ("deduplicator", "conflict")
_READING = ("ranker", "selector")
_FACTORS = (0.5, 1.5)
_STEP_FROM_ZERO = 0.5
_ROUNDS = 3
_LEAST_GAIN = 1.5
"""In standard errors of the paired difference. One changed item alone makes about 1."""
_CASES_TO_SPLIT_WHOLE = 5
_LEAST_ITEMS = 10


@frozen
class Change:
    option: str
    before: float
    after: float


def split(data: Data, held_out: float) -> tuple[Data, Data]:
    """Return the part to fit and the part to hold out: whole cases if there are enough, or else their items."""
    whole = len(data.cases) >= _CASES_TO_SPLIT_WHOLE

    def unit(case: Case, item: str) -> tuple[str, str]:
        """A pair and its question have one id, so they stay together."""
        return case.name, "" if whole else item

    ids = [(case, id) for case in data.cases for id in {q.id for q in case.questions} | {p.id for p in case.pairs}]
    if len(ids) < _LEAST_ITEMS:
        raise InputError(f"Tuning needs at least {_LEAST_ITEMS} questions or pairs, and a few hundred to find much.")
    units = sorted({unit(case, id) for case, id in ids})
    held = set(Random(0).sample(units, min(max(round(held_out * len(units)), 1), len(units) - 1)))

    def part(is_held: bool, title: str) -> Data:
        cases = [
            evolve(
                case,
                questions=[each for each in case.questions if (unit(case, each.id) in held) == is_held],
                pairs=[each for each in case.pairs if (unit(case, each.id) in held) == is_held],
            )
            for case in data.cases
        ]
        asked = [case for case in cases if case.questions or case.pairs]
        return Data(
            f"the {title} part of {data.name}",
            f"{data.hash} {title} {digest(*map(repr, sorted(held)))}",
            asked,
            data.remarks,
        )

    return part(False, "fitted"), part(True, "held-out")


def knobs(setup: Setup, wanted: Sequence[str]) -> dict[str, float]:
    """Return the value of each float option that `wanted` names, by `stage` or `stage.option`; or of all."""
    found: dict[str, float] = {}
    for stage in (*_WRITING, *_READING):
        chain = list(setup.choices(stage))
        if len(chain) == 1 and not isinstance(setup.tables.get(stage), list):
            floats = [each for each in declared_options(chain[0]) if type(each.default) is float]
            found |= {f"{stage}.{f.alias}": float(chain[0].options.get(f.alias or "", f.default)) for f in floats}
    for name in wanted:
        if not any(name in (option, option.partition(".")[0]) for option in found):
            raise ConfigError(f"{name!r} has no number to fit. These have: {', '.join(found) or 'none'}.")
    if not found:
        raise ConfigError(f"{setup.name} has no threshold or weight to fit, outside a chain. Start from another.")
    return {o: value for o, value in found.items() if not wanted or {o, o.partition(".")[0]} & set(wanted)}


def goal(bench: Bench, wanted: Sequence[str]) -> list[Metric]:
    """Return the metrics whose mean is raised: those named, or else all of quality, with nDCG standing for recall."""
    shares = {each.name: each for each in metrics(bench.protocol) if each.is_share and each.is_headline}
    if unknown := [name for name in wanted if name not in shares]:
        raise InputError(f"{unknown[0]!r} is not a goal. The goals are: {', '.join(shares)}.")
    return [shares[name] for name in wanted or [each for each in shares if not each.startswith("recall@")]]


def most_trials(options: int) -> int:
    return _ROUNDS * len(_FACTORS) * options


def fit(
    bench: Bench,
    data: Data,
    start: Setup,
    options: dict[str, float],
    aims: Sequence[Metric],
    tried: Callable[[int], None],
) -> tuple[Setup, list[Change]]:
    values, best = dict(options), start
    with ExitStack() as stack:
        trials = _Trials(bench, data, stack)
        results = trials.run(best)
        if not any(aim.name in each.marks for aim in aims for each in results):
            raise InputError(
                f"These cases give no mark for {', '.join(aim.name for aim in aims)}. Choose another goal."
            )
        for _ in range(_ROUNDS):
            before = dict(values)
            for option in values:
                steps = (
                    [round(values[option] * factor, 4) for factor in _FACTORS] if values[option] else [_STEP_FROM_ZERO]
                )
                for value in steps:
                    # A value outside the plugin's range is simply no candidate.
                    with suppress(ConfigError):
                        candidate = trials.run(setup := best.changed(option, value))
                        if _is_gain(results, candidate, aims):
                            best, results, values[option] = setup, candidate, value
                    tried(1)
            if values == before:
                break
    return best, [
        Change(option, options[option], value) for option, value in values.items() if value != options[option]
    ]


class _Trials:
    """Marks configs, and fills the stores again only for one that writes differently from the last."""

    def __init__(self, bench: Bench, data: Data, stores: ExitStack) -> None:
        self._bench, self._data, self._stores = bench, data, stores
        self._protocol = evolve(bench.protocol, curve=())
        self._written = ""
        self._filled: list[Scratch] = []

    def run(self, setup: Setup) -> list[Result]:
        if (writing := setup.fingerprint(*_WRITING)) != self._written:
            self._stores.close()
            self._written = ""
            scratches = (filled(case, setup, self._bench.cache, self._protocol, quiet) for case in self._data.cases)
            self._filled, self._written = [self._stores.enter_context(each) for each in scratches], writing
        return [result for scratch in self._filled for result in scratch.results(setup, quiet)]


def _is_gain(old: Sequence[Result], new: Sequence[Result], aims: Sequence[Metric]) -> bool:
    """A wrong merge takes a fact out of recall, so no other gain makes up for more of them."""
    merges_before, merges_after = marks([old, new], "wrong_merges").sum(axis=1)
    if merges_after > merges_before:
        return False
    gains = []
    for aim in aims:
        if (table := marks([old, new], aim.name)).size:
            before, after = resampled(table)
            gains.append(aim.better * np.nan_to_num(after - before))
    total = np.sum(gains, axis=0)
    return bool(total.mean() > _LEAST_GAIN * total.std() + 1e-9)


def verdict(summary: Summary, aims: Sequence[Metric]) -> str:
    """Say whether the second run, on the held-out part, beats the first."""
    if _is_gain(summary.runs[0].results, summary.runs[1].results, aims):
        return "The gain holds on the held-out part."
    return "The held-out part shows no clear gain. Keep your old config, or tune on more cases."
