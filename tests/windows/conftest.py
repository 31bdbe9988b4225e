import pytest
import windows_rig
from pc import Pc, started_agent
from products import old_toolkit, real_toolkit, visual_studio_2022


@pytest.fixture(scope="session")
def agent():
    for program in [windows_rig.NVCCW, windows_rig.STANDIN]:
        assert program.exists(), f"{program} is not built; tests/windows/run builds it"
    with started_agent() as started:
        yield started


@pytest.fixture
def pc(agent):
    agent.ask("forget_values")
    yield Pc(agent)
    agent.ask("forget_values")


@pytest.fixture
def real(pc):
    """NVIDIA's own nvcc.exe of CUDA 13.0, in PATH of a developer prompt."""
    nvcc = real_toolkit(pc)
    visual_studio_2022(pc).enter(pc)
    pc.path.append(nvcc.removesuffix(r"\nvcc.exe"))
    return nvcc


@pytest.fixture
def vs2022(pc):
    """Stand-ins for CUDA 12.1 and a Visual Studio that suits it. Returns its prompt's folders."""
    old_toolkit(pc, "12.1", 1939)
    return visual_studio_2022(pc)
