"""What every compressor must do."""

import json
from collections.abc import Callable
from inspect import signature
from typing import Any

import pytest

from stillroom.text import count_tokens

_PROSE = (
    "The ferry leaves the north pier at 7:40. Basically, it does not run in January. "
    "Bicycles travel free on the lower deck. The café opens once the harbour is behind you. "
)
_TEXTS = {
    "prose": _PROSE * 8,
    "chinese": "渡轮七点四十分从北码头出发。其实，一月份不开。自行车免费。出港以后咖啡厅才营业。" * 8,
    "json": json.dumps({"sailings": [{"pier": "north", "minute": n} for n in range(60)]}),
    "code": "```python\n" + "total = add(total, fare)\n" * 40 + "```\n",
    "one word": "x" * 3000,
    "odd": "\0 <a [ { ` \r\n🎈\u2028" * 60,
}


class CompressorContract:
    """Subclass this, and override `plugin`."""

    @pytest.fixture
    def plugin(self) -> Any:
        raise NotImplementedError

    @pytest.fixture
    def compress(self, plugin: Any) -> Callable[..., Any]:
        """Call the hook as the core does, with only the arguments that it names."""

        def call(text: str, tokens: int, query: str | None = None) -> Any:
            given = {"text": text, "tokens": tokens, "query": query, "count": count_tokens}
            return plugin.compress(**{name: given[name] for name in signature(plugin.compress).parameters})

        return call

    @pytest.mark.parametrize("name", _TEXTS)
    @pytest.mark.parametrize("query", [None, "When does the ferry leave?"])
    def test_returns_text_that_is_no_longer(self, compress: Callable[..., Any], name: str, query: str | None) -> None:
        result = compress(_TEXTS[name], 40, query)
        assert isinstance(result, str)
        assert count_tokens(result) <= count_tokens(_TEXTS[name])

    def test_gives_the_same_answer_again(self, compress: Callable[..., Any]) -> None:
        assert compress(_TEXTS["prose"], 40, "ferry") == compress(_TEXTS["prose"], 40, "ferry")

    @pytest.mark.parametrize("tokens", [0, 1])
    def test_copes_with_no_room(self, compress: Callable[..., Any], tokens: int) -> None:
        assert count_tokens(compress(_PROSE, tokens)) <= count_tokens(_PROSE)

    def test_makes_nothing_out_of_blank_text(self, compress: Callable[..., Any]) -> None:
        assert not compress(" \n" * 200, 10, "").strip()
