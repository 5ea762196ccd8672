import pytest

from stillroom.testing.store import StoreContract
from stillroom_sqlite.store import Sqlite


class TestSqlite(StoreContract):
    @pytest.fixture
    def plugin(self):
        return Sqlite()
