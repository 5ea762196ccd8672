"""What every cache must do."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import pytest


class CacheContract:
    """Subclass this, and override `plugin` with an empty cache."""

    @pytest.fixture
    def plugin(self) -> Any:
        raise NotImplementedError

    def test_returns_the_bytes_that_it_was_given_in_the_order_asked(self, plugin: Any) -> None:
        plugin.cache_put({"a": bytes(range(256)), "b": b"\0"})
        assert plugin.cache_get(["b", "absent", "a", "b"]) == [b"\0", None, bytes(range(256)), b"\0"]

    def test_the_last_value_wins(self, plugin: Any) -> None:
        plugin.cache_put({"a": b"old"})
        plugin.cache_put({"a": b"new"})
        assert plugin.cache_get(["a"]) == [b"new"]

    def test_drops_only_what_is_named(self, plugin: Any) -> None:
        plugin.cache_put({"a": b"1", "ab": b"2"})
        plugin.cache_drop(["a", "absent"])
        assert plugin.cache_get(["a", "ab"]) == [None, b"2"]

    @pytest.mark.parametrize("count", [0, 1200])
    def test_takes_batches_of_any_size(self, plugin: Any, count: int) -> None:
        values = {f"k{n}": b"%d" % n for n in range(count)}
        plugin.cache_put(values)
        assert plugin.cache_get(list(values)) == list(values.values())
        plugin.cache_drop(list(values))
        assert plugin.cache_get(list(values)) == [None] * count

    def test_serves_several_threads(self, plugin: Any) -> None:
        def round_trip(n: int) -> bool:
            plugin.cache_put({f"k{n}": b"%d" % n})
            return bool(plugin.cache_get([f"k{n}"]) == [b"%d" % n])

        with ThreadPoolExecutor(4) as pool:
            assert all(pool.map(round_trip, range(40)))
