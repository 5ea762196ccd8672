import pytest
from support.serving import client, in_thread

from stillroom_server.access import Access, Key

KEYS = [
    Key(name="ines", secret="ines-0123456789abcdef", spaces=("ines",), access="write"),
    Key(name="pavel", secret="pavel-0123456789abcdef", spaces=("pavel", "team"), access="write"),
    Key(name="reader", secret="reader-0123456789abcdef", spaces=("ines",)),
    Key(name="capped", secret="capped-0123456789abcdef", spaces=("ines",), access="write", max_sensitivity="none"),
]


@pytest.fixture
def api(tmp_path, clock):
    """A client of a server with no keys."""
    with in_thread(tmp_path / "served", clock=clock) as url, client(url) as opened:
        yield opened


@pytest.fixture
def tenants(tmp_path, clock):
    """A client for each key, and one for a stranger, of a server with keys."""
    access = Access(keys=KEYS, hosts=["Memory.example"], max_body=100_000)
    with in_thread(tmp_path / "served", clock=clock, access=access) as url:
        clients = {key.name: client(url, key.secret) for key in KEYS} | {"stranger": client(url)}
        yield clients
        for each in clients.values():
            each.close()
