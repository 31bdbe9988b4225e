import pytest

import rig
from workspace import Workspace


@pytest.fixture
def box(tmp_path):
    assert rig.BINARY.exists(), f"{rig.BINARY} is not built; tests/run builds it"
    return Workspace(tmp_path)
