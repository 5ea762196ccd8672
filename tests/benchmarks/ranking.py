"""Measure the hybrid ranker on labelled conversations, and fit its weights.

    python tests/benchmarks/ranking.py CONVERSATIONS.jsonl

Each line is one conversation: "turns", each with text, speaker, session and at, and "questions", each
with a query and its "evidence", a list of positions in "turns".
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from attrs import Factory, define, fields

from stillroom import Stillroom, hookimpl
from stillroom_hybrid.ranker import Hybrid
from stillroom_hybrid.weights import Weights

STEPS = {
    "Meaning and words": "meaning words identifier name verbatim directory tags sentence fact",
    "+ speaker": "speaker",
    "+ dates": "date told_date",
    "+ surrounding turns": "nearby_words nearby_meaning reply",
    "+ wording": "phrase word_forms examples asked_time asked_name personal",
    "+ priors": "length news asking opening echo",
}
NAMES = [field.name for field in fields(Weights)]
FITTED = ["meaning", "words", *" ".join(list(STEPS.values())[1:]).split()]


@define(eq=False)
class Probe:
    """Ranks as `ranker` does, and keeps the last shortlist."""

    ranker: Hybrid = Factory(Hybrid)
    shortlist: object = None

    @hookimpl
    def rank(self, query, view):
        self.shortlist = self.ranker.shortlist(query, view)
        return self.ranker.rank(query, view)


def fit(tables):
    """Return the weights under which a softmax over each shortlist best picks its evidence, by Newton's method."""
    weights, ridge = np.zeros(len(FITTED)), 0.05
    for _ in range(20):
        slope, curve = ridge * weights, ridge * np.eye(len(weights))
        for signals, wanted in tables:
            scores = signals @ weights
            odds = np.exp(scores - scores.max())
            odds /= odds.sum()
            centred = signals - odds @ signals
            slope -= centred[wanted].mean(axis=0)
            curve += centred.T * odds @ centred
        step = np.linalg.solve(curve, slope)
        # Far from the answer, a whole step overshoots.
        weights -= step / max(np.linalg.norm(step) / 1.5, 1)
    return weights


def ask(room, probe, questions, ids):
    """Return each question's recall at 5 and at 10, and the signals of each shortlist that holds evidence."""
    marks, tables = [], []
    for question in questions:
        evidence = [ids[n] for n in question["evidence"]]
        hits = [hit.id for hit in room.recall(question["query"], limit=10, budget=None).hits]
        marks.append([np.isin(evidence, hits[:k]).mean() for k in (5, 10)])
        if (found := probe.shortlist) and (wanted := np.isin([record.id for record in found.records], evidence)).any():
            tables.append((np.array([found.signals.get(name, 0 * wanted) for name in FITTED]).T, wanted))
    return marks, tables


def main(path):
    conversations = [json.loads(line) for line in Path(path).read_bytes().splitlines()]
    probe = Probe()
    with tempfile.TemporaryDirectory() as folder, Stillroom(folder, config={"ranker": probe}) as room:
        cases = []
        for n, conversation in enumerate(conversations):
            space = room.within(f"conversation-{n}")
            receipts = space.remember_many([{**turn, "kind": "turn"} for turn in conversation["turns"]])
            cases.append((space, probe, conversation["questions"], [receipt.id for receipt in receipts]))

        def report(name, marks):
            print("| {} | {:.3f} | {:.3f} |".format(name, *np.mean(marks, axis=0)))

        off = set(NAMES)
        for name, added in STEPS.items():
            off -= set(added.split())
            probe.ranker = Hybrid(**dict.fromkeys(off, 0.0))
            answers = [ask(*case) for case in cases]
            report(name, [mark for marks, _ in answers for mark in marks])

        held_out = []
        for n, case in enumerate(cases):
            weights = fit([table for other, (_, tables) in enumerate(answers) if other != n for table in tables])
            probe.ranker = Hybrid(**dict(zip(FITTED, weights.tolist(), strict=True)))
            held_out += ask(*case)[0]
        report("Weights fitted on the other conversations", held_out)
        weights = fit([table for _, tables in answers for table in tables])
        print(*(f"{name} = {weight:.1f}" for name, weight in zip(FITTED, weights, strict=True)), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
