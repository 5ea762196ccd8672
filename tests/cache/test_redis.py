import socket

import pytest
from support.fakes import HashEmbedder
from support.programs import closed_port, free_port, running

from stillroom import Stillroom
from stillroom.errors import ConfigError
from stillroom.testing.cache import CacheContract
from stillroom_redis.cache import RedisCache

PASSWORD = "s3same-for-tests"


def redis_server(port, folder):
    return running(
        ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--requirepass", PASSWORD], port, folder
    )


def address(port, password=PASSWORD):
    return f"redis://:{password}@127.0.0.1:{port}/0"


def connect(port):
    from redis import Redis

    return Redis.from_url(address(port))


@pytest.fixture
def port(tmp_path):
    port = free_port()
    with redis_server(port, tmp_path):
        yield port


@pytest.mark.services
class TestContract(CacheContract):
    @pytest.fixture
    def plugin(self, port):
        return RedisCache(url=address(port), timeout=10)


@pytest.mark.services
def test_machines_share_vectors_and_forgetting_erases_them(port, tmp_path, monkeypatch):
    config = {"embedder": HashEmbedder(), "cache": {"use": "redis", "url": address(port), "timeout": 10.0}}
    client = connect(port)
    with Stillroom(tmp_path / "a", config=config) as first, Stillroom(tmp_path / "b", config=config) as second:
        first.remember("The kettle is new")
        before = set(client.keys())
        first.remember("Nadia likes olives")
        [key] = set(client.keys()) - before
        assert 0 < client.ttl(key) <= 86_400
        assert b"olives" not in key + client.get(key)
        writes = client.info("commandstats")["cmdstat_set"]["calls"]
        receipt = second.remember("Nadia likes olives")
        assert client.info("commandstats")["cmdstat_set"]["calls"] == writes
        second.forget(receipt.id)
        assert not client.exists(key)


@pytest.mark.services
def test_a_drop_during_an_outage_happens_when_redis_is_back(tmp_path):
    port = free_port()
    cache = RedisCache(url=address(port), timeout=10, pause=0)
    with redis_server(port, tmp_path):
        cache.cache_put({"gone": b"1", "kept": b"2"})
        connect(port).save()
    cache.cache_drop(["gone"])
    with redis_server(port, tmp_path):
        assert connect(port).exists("stillroom:gone")
        assert cache.cache_get(["gone", "kept"]) == [None, b"2"]


@pytest.mark.services
def test_a_wrong_password_is_a_miss_and_a_warning(port, caplog):
    assert RedisCache(url=address(port, "wr0ng-one"), timeout=10).cache_get(["a"]) == [None]
    assert "AuthenticationError" in caplog.text
    assert "wr0ng-one" not in caplog.text


def test_memory_works_while_redis_is_down(tmp_path, caplog):
    with closed_port() as port:
        config = {"embedder": HashEmbedder(), "cache": {"use": "redis", "url": address(port)}}
        with Stillroom(tmp_path, config=config) as room:
            receipt = room.remember("Nadia likes olives")
            assert room.recall("olives").hits[0].id == receipt.id
            room.forget(receipt.id)
    assert "could not be erased" in caplog.text
    assert PASSWORD not in caplog.text


def test_a_silent_server_is_waited_for_once(caplog):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        cache = RedisCache(url=address(silent.getsockname()[1]), timeout=0.05)
        for _ in range(50):
            cache.cache_put({"a": b"1"})
            assert cache.cache_get(["a"]) == [None]
    assert caplog.text.count("TimeoutError") == 1


def test_a_bad_address_is_refused_unquoted():
    cache = RedisCache(url=f"ftp://:{PASSWORD}@127.0.0.1")
    with pytest.raises(ConfigError) as caught:
        cache.cache_get(["a"])
    assert PASSWORD not in str(caught.value) + repr(cache)
