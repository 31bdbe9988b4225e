import pytest
import windows_rig
from pc import Pc, started_agent


@pytest.fixture(scope="session")
def agent():
    for program in [windows_rig.NVCCW, windows_rig.STANDIN]:
        assert program.exists(), f"{program} is not built; tests/windows/run builds it"
    with started_agent() as started:
        yield started


@pytest.fixture
def pc(agent):
    yield Pc(agent)
    agent.ask("forget_values")
