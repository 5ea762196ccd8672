"""Cases, and the patterns that count them.

A case is a fact under `CASES` that belongs to a group of like situations. A group's pattern is worked
out afresh from its cases each time that they change, so its counts cannot drift.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from attrs import evolve, frozen

from stillroom import arguments, drafts, writing
from stillroom.errors import InputError
from stillroom.lifecycle.places import CASES, PATTERNS
from stillroom.lifecycle.results import Learned
from stillroom.neighbours import pair
from stillroom.records import Entry, Record, digest, micros
from stillroom.space import Shelf, Space
from stillroom.text import terms

RECURS = 3
"""How many cases make a pattern."""
_LIKE = 0.75
"""The closeness, or the share of terms, from which two situations are alike."""
_MOST_COMPARED = 32
_MOST_APPROACHES = 4
_SUCCESSES = ("accepted", "succeeded", "success", "worked", "resolved", "fixed", "passed", "成功", "接受", "采纳")
_NEGATIONS = frozenset(("no", "not", "without", "never"))

_Wording = tuple[frozenset[str], bool]
"""An approach's terms, and whether it is negated."""


@frozen
class Case:
    situation: str
    approaches: tuple[str, ...]
    outcome: str


def check(space: Space, situation: object, approach: object, outcome: object) -> Case:
    if situation is None or outcome is None or approach is None:
        raise InputError("A case needs a situation, an approach and an outcome.")
    if isinstance(outcome, bool):
        outcome = "accepted" if outcome else "rejected"
    given = [arguments.text(situation, "situation", 500), arguments.name(outcome, "outcome")]
    given += arguments.names(approach, "approach")
    situation, outcome, *approaches = (_tidy(each.text) for each in space.stages.screen(given))
    return Case(situation, tuple(approaches), outcome.lower())


def record(space: Space, case: Case, session: str, last: Record | None) -> tuple[Learned, Learned | None]:
    """Store a case, and return it with its pattern. The same case after the same turn is a retry."""
    stages = space.stages
    with space.reading() as shelf:
        group = _group(space, shelf, case.situation)
    id = digest("case", session, last.id if last else "", case.situation, case.outcome, *case.approaches)
    text = f"{case.situation}: with {' and '.join(case.approaches) or 'nothing in particular'}, {case.outcome}."
    note = {"group": group, "situation": case.situation, "approaches": case.approaches, "outcome": case.outcome}
    # A key of its own keeps each case from being merged with, or superseded by, another.
    item = {"text": text, "id": id, "key": id, "path": CASES, "session": session, "metadata": note}
    [draft] = drafts.prepare(stages, [item | {"source": last and last.id}], space.now())
    draft.fields["refs"] = (last.id,) if last else ()
    with space.writing() as shelf:
        writing.file(shelf, stages, [draft])
    pattern = _refresh(space, group)
    shown = pattern and shelf.shows(pattern) and Learned(pattern.id, pattern.text, PATTERNS, id)
    return Learned(id, draft.fields["text"], CASES, last.id if last else ""), shown or None


def forgotten(space: Space, gone: Collection[Record]) -> None:
    """Recount the groups that lost a case. A pattern that was itself forgotten starts again from nothing."""
    cases = {record.metadata["group"] for record in gone if _is_case(record)}
    if closed := {record.key for record in gone if _is_pattern(record)} - cases:
        with space.writing() as shelf:
            spent = [entry for entry in shelf.entries(paths=[CASES]) if entry.record.metadata.get("group") in closed]
            notes = ({key: value for key, value in each.record.metadata.items() if key != "group"} for each in spent)
            shelf.put([evolve(e, record=evolve(e.record, metadata=n)) for e, n in zip(spent, notes, strict=True)])
    for group in sorted(cases):
        _refresh(space, group)


def repair(space: Space) -> None:
    """Recount every group, after a crash, a race or the expiry of a case."""
    with space.reading() as shelf:
        groups = _groups(shelf)
        stored = {record.key: record for record in shelf.records(paths=[PATTERNS]) if _is_pattern(record)}
    for group in sorted({*groups, *stored}):
        if not _agree(stored.get(group), _pattern(group, groups.get(group, []))):
            _refresh(space, group)


def _agree(stored: Record | None, wanted: Record | None) -> bool:
    return (stored and (stored.text, stored.refs)) == (wanted and (wanted.text, wanted.refs))


def _tidy(text: str) -> str:
    return " ".join(text.split()).rstrip(" .。") or text.strip()


def _is_case(record: Record) -> bool:
    return record.kind == "fact" and record.key == record.id and {"group", "situation"} <= record.metadata.keys()


def _is_pattern(record: Record) -> bool:
    return record.kind == "fact" and record.id == digest("pattern", record.key)


def _groups(shelf: Shelf) -> dict[str, list[Record]]:
    groups = defaultdict(list)
    cases = filter(_is_case, shelf.records(kinds=("fact",), paths=[CASES], live_at=micros(shelf.now)))
    for case in sorted(cases, key=lambda case: (case.arrival, case.id)):
        groups[case.metadata["group"]].append(case)
    return groups


def _group(space: Space, shelf: Shelf, situation: str) -> str:
    """Return the group whose first situation is most like this one, or else a new group."""
    own = set(terms(situation))

    def shared(text: str) -> float:
        return len(own.intersection(terms(text))) / len(own.union(terms(text)))

    known = [(group, cases[0].metadata["situation"]) for group, cases in _groups(shelf).items()]
    firsts = dict(sorted(known, key=lambda each: shared(each[1]))[-_MOST_COMPARED:])
    likeness = list(map(shared, firsts.values()))
    if firsts and max(likeness) < 1 and space.stages.embedder.model:
        vectors = space.stages.embedder.embed([situation, *firsts.values()], "document")
        for n, (text, similarity) in enumerate(zip(firsts.values(), vectors[1:] @ vectors[0], strict=True)):
            compared = pair(Record(id="", text=text), Record(id="", text=situation), float(similarity), shelf.model)
            likeness[n] = likeness[n] if compared.closeness is None else compared.closeness
    best, group = max(zip(likeness, firsts, strict=True), default=(0, ""))
    return group if best >= _LIKE else digest("group", *sorted(own))


def _refresh(space: Space, group: str) -> Record | None:
    """Make the group's pattern say what its cases now do. The text is embedded outside the write, so check it again."""
    id = digest("pattern", group)
    entry: Entry | None = None
    while True:
        with space.writing() as shelf:
            cases = _groups(shelf).get(group, [])
            stored, wanted = shelf.by_id([id]).get(id), _pattern(group, cases)
            if wanted is None:
                shelf.delete([id] if stored else [])
                return None
            if _agree(stored, wanted):
                return stored
            if entry and entry.record == wanted:
                # From here on the pattern answers for its cases, which would only crowd it out of a reply.
                searchable = [each for each in shelf.entries(ids=[case.id for case in cases]) if each.searchable]
                shelf.put([entry, *(Entry(each.record) for each in searchable)])
                return wanted
        embedder = space.stages.embedder
        embedder.check(shelf.model)
        vector = embedder.embed([wanted.text], "document")[0] if embedder.model else None
        entry = Entry(wanted, terms(wanted.text), vector)


def _pattern(group: str, cases: Sequence[Record]) -> Record | None:
    if len(cases) < RECURS:
        return None
    outcomes = Counter(case.metadata["outcome"] for case in cases)
    counted = next((word for word in _SUCCESSES if word in outcomes), outcomes.most_common(1)[0][0])
    tried: defaultdict[_Wording, dict[str, Record]] = defaultdict(dict)
    names: dict[_Wording, str] = {}
    for case in cases:
        for approach in case.metadata["approaches"]:
            key = frozenset(terms(approach)), bool(_NEGATIONS.intersection(approach.lower().split()))
            tried[key][case.id] = case
            names.setdefault(key, approach)

    def hits(some: Collection[Record]) -> int:
        return sum(case.metadata["outcome"] == counted for case in some)

    best = sorted(tried, key=lambda key: -len(tried[key]))[:_MOST_APPROACHES]
    best.sort(key=lambda key: -hits(tried[key].values()) / len(tried[key]))
    parts = []
    for key in best:
        used, others = tried[key].values(), [case for case in cases if case.id not in tried[key]]
        without = f"; without, {hits(others)} of {len(others)}" if others else ""
        parts.append(f"with {names[key]}, {counted} {hits(used)} of {len(used)} times{without}")
    parts = parts or [f"{counted} {hits(cases)} of {len(cases)} times"]
    said = ". ".join([parts[0], *(part[0].upper() + part[1:] for part in parts[1:])])
    # It refers to the cases whose words it quotes, and so is erased with any of them.
    quoted = [
        cases[0].id,
        next(c.id for c in cases if c.metadata["outcome"] == counted),
        *(next(iter(tried[k])) for k in best),
    ]
    return Record(
        id=digest("pattern", group),
        text=f"{cases[0].metadata['situation']}: {said}.",
        path=PATTERNS,
        key=group,
        at=cases[-1].at,
        arrival=cases[-1].arrival,
        sensitivity=max(case.sensitivity for case in cases),
        metadata={"cases": len(cases)},
        refs=tuple(dict.fromkeys(quoted)),
    )
