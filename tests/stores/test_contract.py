import pytest
from support.backends import EVERY, among

from stillroom.testing.store import StoreContract

HEAVY = ("ten_thousand", "may_hold_thousands", "large_document", "many_common")


def pytest_generate_tests(metafunc):
    is_heavy = any(part in metafunc.function.__name__ for part in HEAVY)
    quick = ("duckdb",) if is_heavy else ("duckdb", "qdrant", "pinecone-fake")
    metafunc.parametrize("backend", among(EVERY, quick), indirect=True)


class TestStores(StoreContract):
    @pytest.fixture
    def plugin(self, backend):
        return backend.plugin()
