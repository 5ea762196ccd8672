"""Trying each configured plugin and back end."""

from collections.abc import Callable
from functools import partial

from attrs import frozen

from stillroom.errors import StillroomError, StoreError
from stillroom.filters import Filter
from stillroom.hooks import REQUIRED
from stillroom.records import Record
from stillroom.space import Space
from stillroom.values import Query, Scored
from stillroom.view import View

_SAMPLE = "The kettle is in the kitchen. It was bought in spring. It has a whistle."


@frozen
class Check:
    name: str
    ok: bool
    detail: str


def check(space: Space) -> list[Check]:
    return [
        _attempt(stage, partial(_probe, space, stage)) for stage, chain in space.stages.plugins.config.items() if chain
    ]


def _attempt(name: str, probe: Callable[[], str]) -> Check:
    try:
        return Check(name, True, probe())
    except StillroomError as error:
        return Check(name, False, str(error))


def _probe(space: Space, stage: str) -> str:
    stages = space.stages
    calls = stages.plugins.calls(stage, REQUIRED[stage][-1])
    names = ", ".join(choice.use for choice in stages.plugins.config[stage])
    sample = Record(id="sample", kind="turn", speaker="user", text=_SAMPLE, at=space.now())
    if stage == "store":
        with space.reading():
            return f"{names}: answers"
    if stage == "embedder":
        # Past the caches, which could answer for a service that is down.
        size = len(calls[0](texts=[_SAMPLE], purpose="query")[0])
        with space.reading() as shelf:
            stages.embedder.check(shelf.model, size)
        return f"{names}: {stages.embedder.model and stages.embedder.model.name}, {size} dimensions"
    if stage == "cache":
        stages.plugins.calls(stage, "cache_put")[0](values={"check": b"ok"})
        if stages.plugins.calls(stage, "cache_get")[0](keys=["check"]) != [b"ok"]:
            raise StoreError(f"The cache {names} does not answer. Calls still work, but embed afresh.")
        calls[0](keys=["check"])
    elif stage == "ranker" and len(calls) > 1:
        view = View(stages.store, space.name, Filter(ids=()), None, lambda _: None, lambda _: None)
        for call in calls[1:]:
            call(query=Query(text="kettle", now=sample.at, limit=1), view=view, ranked=[Scored(sample, 1.0)])
    elif stage == "compressor":
        stages.compress(_SAMPLE, 10, None, space.count)
    elif stage == "extractor":
        stages.extract([sample])
    return names
