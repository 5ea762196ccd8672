"""LangGraph's filters on values and conditions on namespaces."""

import operator
from collections.abc import Mapping
from typing import Any

from langgraph.store.base import MatchCondition

from stillroom import InputError

_ORDERINGS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


def meets(value: Any, wanted: Any) -> bool:
    """Whether a value meets a filter. Values that cannot be ordered, such as a missing one, do not."""
    if isinstance(wanted, list | tuple):
        return isinstance(value, list) and len(value) == len(wanted) and all(map(meets, value, wanted))
    if not isinstance(wanted, Mapping):
        return bool(value == wanted)
    if any(str(name).startswith("$") for name in wanted):
        return all(_holds(value, name, operand) for name, operand in wanted.items())
    return isinstance(value, dict) and all(meets(value.get(name), each) for name, each in wanted.items())


def fits(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    spare = len(namespace) - len(condition.path)
    part = namespace[spare:] if condition.match_type == "suffix" else namespace
    return spare >= 0 and all(wanted in ("*", label) for label, wanted in zip(part, condition.path, strict=False))


def _holds(value: Any, name: str, operand: Any) -> bool:
    if name in ("$eq", "$ne"):
        return bool(value == operand) == (name == "$eq")
    if name not in _ORDERINGS:
        raise InputError(f"Unknown filter operator {name!r}. The operators are: $eq, $ne, {', '.join(_ORDERINGS)}.")
    comparable = any(isinstance(value, kind) and isinstance(operand, kind) for kind in (int | float, str))
    return comparable and bool(_ORDERINGS[name](value, operand))
