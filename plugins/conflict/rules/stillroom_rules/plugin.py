"""The default conflict resolver."""

from collections.abc import Sequence

from attrs import frozen

from stillroom import hookimpl, option
from stillroom.records import Record
from stillroom.values import Pair, Query, Verdict
from stillroom_rules import judging, triage


@frozen(eq=False)
class Rules:
    """Supersedes where grammar leaves no doubt, and links as rivals what only looks like an update."""

    supersede: bool = option(True, "Let a clear update replace a fact. If false, the two become rivals.")
    reworded: bool = option(True, "Also link a likely update that is worded differently from the fact.")

    @hookimpl
    def reach(self, records: Sequence[Record]) -> list[float]:
        return [triage.reach(record.text) for record in records]

    @hookimpl
    def resolve(self, pairs: Sequence[Pair], verdicts: Sequence[Verdict | None]) -> list[Verdict | None]:
        found = list(verdicts)
        guesses: list[tuple[float, int, Verdict]] = []
        for at, pair in enumerate(pairs):
            older, newer = pair.older.text, pair.newer.text
            if found[at] or triage.hopeless(older, newer, pair.closeness):
                continue
            ruling = judging.by_rule(older, newer)
            if isinstance(ruling, Verdict):
                found[at] = ruling if self.supersede else Verdict("rivals", ruling.reason)
            elif ruling is None and self.reworded:
                odds, verdict = judging.by_evidence(older, newer, pair.closeness)
                guesses += [(odds, -at, verdict)] * (odds > 0)
        # An update is seldom about two facts, so only the likeliest guess stands.
        if guesses:
            _, at, verdict = max(guesses)
            found[-at] = verdict
        return found

    @hookimpl
    def arbitrate(self, query: Query, pairs: Sequence[Pair]) -> list[bool]:
        return [judging.asks_for_older(query.text, pair.older.text, pair.newer.text) for pair in pairs]
