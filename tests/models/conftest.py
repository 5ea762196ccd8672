import pytest
from support.model_service import model_service


@pytest.fixture
def service():
    with model_service() as server:
        yield server
