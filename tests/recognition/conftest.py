import pytest

from kinegest import train
from kinegest.recognition.starter import ready_movements


@pytest.fixture(scope="session")
def starters():
    return train(ready_movements())
