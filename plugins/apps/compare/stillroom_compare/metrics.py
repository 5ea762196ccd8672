"""Each metric's name and definition. A metric is the mean of the marks of the items that have one."""

from typing import Literal

from attrs import frozen


@frozen(kw_only=True)
class Protocol:
    """How the questions are asked."""

    ks: tuple[int, ...] = (5, 10)
    budget: int = 500
    curve: tuple[int, ...] = (75, 150, 300, 1000)
    """More budgets, for the curve of evidence against tokens."""
    days_later: int = 0

    @property
    def depth(self) -> int:
        return max(self.ks)

    @property
    def budgets(self) -> list[int]:
        return sorted({self.budget, *self.curve})


@frozen
class Metric:
    name: str
    definition: str
    better: Literal[1, -1] = 1
    """1 if more is better."""
    is_share: bool = True
    """Whether it measures quality, from 0 to 1, and not cost."""
    is_headline: bool = True

    def spell(self, value: float, sign: str = "") -> str:
        return f"{value:{sign}.3f}" if self.is_share else f"{value:{sign}.{2 if self.name.endswith('_ms') else 0}f}"


FIRST = "The share of questions whose one hit, with a limit of 1, is evidence."
RECALL = "The share of a question's evidence among the first k hits, with no budget."
NDCG = "The sum of grade / log2(rank + 1) over the first k hits, as a share of the best possible."
KEPT = (
    "1 if a reply within that budget holds one of the question's answers; for a question with none, the share of "
    "its evidence that the reply holds whole, or for a document in part."
)
TOKENS = "The reply's size at that budget, by Stillroom's estimate."
FIXED = (
    Metric("stale", "The share of questions with stale notes whose reply shows one before any evidence.", -1),
    Metric("noise", "The share of questions with no evidence or answer that get any reply.", -1),
    Metric("wrong_merges", "The share of `update` and `different` pairs that were merged.", -1),
    Metric("right_merges", "The share of `same` pairs that were merged."),
    Metric("conflict_precision", "Of the pairs that were linked as rivals or versions, the share labelled `update`."),
    Metric("conflict_recall", "The share of `update` pairs that were so linked."),
)
COSTS = (
    Metric("write_ms", "The time to write a case, per note, less embedding.", -1, is_share=False),
    Metric("recall_ms", "The time of a recall at the main budget, less embedding.", -1, is_share=False),
    Metric("disk_kb", "The size of a case's closed store.", -1, is_share=False),
)


def metrics(protocol: Protocol) -> list[Metric]:
    main = protocol.budget
    return [
        Metric("right_first", FIRST),
        *(Metric(f"recall@{k}", RECALL) for k in protocol.ks),
        Metric(f"ndcg@{protocol.depth}", NDCG),
        *(Metric(f"kept@{budget}", KEPT, is_headline=budget == main) for budget in protocol.budgets),
        *FIXED,
        *(Metric(f"tokens@{budget}", TOKENS, -1, False, budget == main) for budget in protocol.budgets),
        *COSTS,
    ]
