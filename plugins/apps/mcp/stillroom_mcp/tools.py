"""The tools as a model sees them. Every word here costs tokens in each conversation."""

from stillroom_mcp import actions
from stillroom_mcp.tool import Schema, Tool

_TEXT: Schema = {"type": "string"}
_TEXTS: Schema = {"type": "array", "items": _TEXT}
_NUMBER: Schema = {"type": "integer"}
_MESSAGE: Schema = {"type": "object", "properties": {"role": _TEXT | {"enum": ["user", "assistant"]}, "text": _TEXT}}

TOOLS = (
    Tool(
        actions.remember,
        "adds",
        "Keep one lasting fact, preference or decision, as a sentence that stands alone. Also use it for corrections: "
        "old versions become history. path is a directory: /user/profile, /user/preferences, /user/events or another. "
        "Facts with the same key replace each other. at (when it became true) and expires are ISO dates.",
        {"text": _TEXT},
        {"path": _TEXT, "key": _TEXT, "tags": _TEXTS, "at": _TEXT, "expires": _TEXT},
    ),
    Tool(
        actions.recall,
        "reads",
        "Search memory before answering anything about the user, the project or past work. Returns current, dated "
        "facts within budget tokens (default 1000). under is a directory; as_of a past ISO date. Set ids to get ids "
        "for history, settle or forget.",
        {"query": _TEXT},
        {
            "budget": _NUMBER,
            "limit": _NUMBER,
            "under": _TEXT,
            "tags": _TEXTS,
            "as_of": _TEXT,
            "ids": {"type": "boolean"},
        },
    ),
    Tool(
        actions.brief,
        "reads",
        "Call at the start of a conversation: the user's profile, preferences, recent events and open conflicts.",
        {},
        {"budget": _NUMBER},
    ),
    Tool(
        actions.ls,
        "reads",
        "Browse a memory directory, with an abstract of each entry. A fact's name is its id.",
        {},
        {"path": _TEXT, "offset": _NUMBER},
    ),
    Tool(
        actions.read,
        "reads",
        "Open a memory path or id. Tier L0 is an abstract, L1 an overview, L2 (default) all that fits budget (4000).",
        {"path": _TEXT},
        {"tier": _TEXT | {"enum": ["L0", "L1", "L2"]}, "budget": _NUMBER},
    ),
    Tool(
        actions.write,
        "adds",
        "Keep a long document at a memory path like /resources/plan.md. The earlier version is kept.",
        {"path": _TEXT, "text": _TEXT},
        {},
    ),
    Tool(actions.history, "reads", "List how a memory changed, oldest first.", {"id": _TEXT}, {}),
    Tool(actions.conflicts, "reads", "List facts that may contradict each other.", {}, {}),
    Tool(
        actions.settle,
        "adds",
        "Rule on two facts. supersede: only new_id is true. keep_both: both are. reopen: undo. Unsure? Ask the user.",
        {"old_id": _TEXT, "new_id": _TEXT, "ruling": _TEXT | {"enum": ["supersede", "keep_both", "reopen"]}},
        {},
    ),
    Tool(
        actions.forget,
        "erases",
        "Erase memories for good, only when the user asks. To correct a fact, use remember.",
        {"ids": _TEXTS},
        {},
    ),
    Tool(
        actions.session,
        "adds",
        "A named conversation. push adds messages; context returns it within budget tokens; commit turns it into "
        "lasting facts. Never push recalled text.",
        {"name": _TEXT, "action": _TEXT | {"enum": ["push", "context", "commit"]}},
        {"messages": {"type": "array", "items": _MESSAGE}, "budget": _NUMBER},
    ),
    Tool(
        actions.distill,
        "reads",
        "Shrink search results: fold repeats, keep limit (8) varied chunks, fit budget tokens. Stores nothing.",
        {"chunks": _TEXTS},
        {"query": _TEXT, "limit": _NUMBER, "budget": _NUMBER},
    ),
)
