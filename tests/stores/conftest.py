import pytest
from support.backends import Backends


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.filterwarnings("ignore:Api key is used with an insecure connection"))


@pytest.fixture(scope="session")
def backends():
    with Backends() as running:
        yield running


@pytest.fixture
def backend(request, backends):
    with backends.fresh(request.param) as fresh:
        yield fresh


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "memory"


@pytest.fixture
def short_pauses(monkeypatch):
    monkeypatch.setattr("stillroom.remote.service.FIRST_PAUSE", 0.001)
