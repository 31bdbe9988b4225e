"""Help lines for Python builds, each pasted into a shell, with real pip and uv."""

import sys

import pytest

import rig
from installers import use_installer
from python_index import BACKEND, Index
from steps import use_torch
from workspace import NO_LOCAL

RUN = ["nvccw", "run", "--"]
PROJECT = '[build-system]\nrequires = ["setuptools"{}]\n[project]\nname = "p"\nversion = "1"\n'
SETUP = "import setuptools\nsetuptools.setup(py_modules=[])\n"


@pytest.fixture(params=["pip", "uv"])
def install(request, healthy):
    """The command that installs into a .venv that is not activated."""
    use_installer(healthy, "uv").write("pyproject.toml", PROJECT.format(""))
    if request.param == "uv":
        healthy.ok("uv", "venv", "--python", sys.executable)
        return [*RUN, "uv", "pip", "install"]
    healthy.ok(sys.executable, "-m", "venv", ".venv")
    return [*RUN, ".venv/bin/pip", "install"]


@pytest.mark.parametrize("module", ["psutil", "pkg_resources"])
@pytest.mark.matrix
def test_a_package_that_the_build_does_not_declare(healthy, install, module):
    healthy.env["NVCCW_SKIP_REPAIRS"] = "build-constraints"
    healthy.ok(*install, "--upgrade", "setuptools")
    healthy.write("setup.py", f"import {module}\n{SETUP}")
    healthy.pastes_and_builds([*install, "."], "pip install", "--no-build-isolation", then=[])


@pytest.mark.matrix
def test_a_library_that_only_the_isolated_environment_has(healthy, install):
    healthy.write("pyproject.toml", PROJECT.format(', "nvidia-nvtx-cu12"'))
    healthy.write("k.cu", "#include <nvtx3/nvToolsExt.h>")
    healthy.write("setup.py", f"import os\nassert os.system('nvcc --cubin k.cu') == 0\n{SETUP}")

    assert "nvToolsExt.h" in healthy.fails(*NO_LOCAL, *install[len(RUN) :], ".").err
    healthy.ok(*NO_LOCAL, *install, ".")


def test_the_torch_of_uvs_environment_chooses_the_toolkit(box):
    use_installer(box, "uv").use_toolkit("12.9").use_toolkit("13.0")
    use_torch(box, "12.8").path.remove(box.project / "env/bin")
    del box.env["VIRTUAL_ENV"]
    box.ok("uv", "venv", "--python", sys.executable)
    rig.call("cp", "-r", box.project / "env/lib", box.project / ".venv")

    assert "release 12.9" in box.ok(*RUN, "uv", "run", "--no-project", "nvcc", "--version").out


@pytest.mark.slow
def test_doctor_judges_the_toolkit_that_torch_takes(healthy):
    use_torch(healthy, "12.8").env["CUDA_HOME"] = rig.toolkit("13.0")
    report = healthy.run(*NO_LOCAL, "nvccw", "doctor")
    assert "the build found CUDA 13.0 [torch-cuda-mismatch]" in report.out

    ask = [*RUN, "sh", "-c", "$CUDA_HOME/bin/nvcc --version"]
    assert "release 12.4" in healthy.pastes(report, ["NVCCW_TOOLKIT"], ask).out


@pytest.mark.slow
def test_a_build_tool_that_is_not_in_path(healthy):
    healthy.use_package_index().ok(sys.executable, "-m", "venv", ".venv")
    healthy.path = [healthy.bin, healthy.nvcc.parent]
    healthy.link("bash", "/bin/bash")
    build = [
        *RUN,
        ".venv/bin/python",
        "-c",
        "import subprocess; subprocess.run(['ninja', '--version'])",
    ]

    healthy.pastes_and_builds(build, "pip install", then=[])
    healthy.pastes_and_builds(build, "--yes", then=[])
    healthy.pastes_and_builds(build, "export PATH", NVCCW_SKIP_REPAIRS="build-variables")


@pytest.mark.slow
def test_a_cmake_that_is_too_old(healthy):
    healthy.use_package_index().ok(sys.executable, "-m", "venv", ".venv")
    healthy.use_environment(healthy.project / ".venv")
    healthy.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.30)\nproject(p NONE)")
    healthy.pastes_and_builds([*RUN, "cmake", "-B", "b"], "pip install")


@pytest.mark.slow
def test_a_setuptools_that_needs_the_wheel_package(healthy):
    healthy.use_package_index().ok(sys.executable, "-m", "venv", ".venv")
    healthy.ok(".venv/bin/pip", "install", "setuptools==65.5.0")
    healthy.write("setup.py", SETUP)
    healthy.pastes_and_builds(
        [*RUN, ".venv/bin/pip", "install", "--no-build-isolation", "."], "tool wheel", then=[]
    )


def test_a_runtime_that_is_nowhere_on_the_machine(box):
    box.use_package_index().ok(sys.executable, "-m", "venv", ".venv")
    program = [*RUN, ".venv/bin/python", "-c", "import ctypes; ctypes.CDLL('libcudart.so.11.0')"]
    box.pastes_and_builds(program, "pip install", then=[])
    box.pastes_and_builds(program, "--yes", then=[])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tools", "source", "advice"),
    [
        (["setuptools==70.0.0", "wheel"], "from pkg_resources import packaging", "an earlier one"),
        (["setuptools==65.5.0"], "", "the usual ones"),
    ],
)
def test_a_setuptools_that_is_too_new_or_too_old(healthy, tools, source, advice):
    healthy.use_package_index().ok(sys.executable, "-m", "venv", ".venv")
    healthy.ok(".venv/bin/pip", "install", *tools)
    healthy.write("setup.py", f"{source}\n{SETUP}")
    healthy.write("pyproject.toml", BACKEND)

    install = [*RUN, ".venv/bin/pip", "install", "--no-build-isolation", "."]
    healthy.pastes_and_builds(install, advice, NVCCW_SKIP_REPAIRS="build-tools")


@pytest.mark.slow
@pytest.mark.parametrize(
    "error",
    [
        "The detected CUDA version (12.9) mismatches the version that was used to compile "
        "PyTorch (13.0)",
        "Torch not compiled with CUDA enabled",
    ],
    ids=["mismatch", "no-cuda"],
)
def test_an_isolated_build_that_fetches_another_torch(box, error):
    """The script ends with torch's own error, where it has the later of the two stand-ins."""
    index = Index(box)
    install = index.activate("pip", "torch==1", "setuptools", "wheel")
    box.write("pyproject.toml", PROJECT.format(', "torch"'))
    check = f"import torch.version\nassert torch.version.__version__ == '1', {error!r}\n"
    box.write("setup.py", check + SETUP)

    box.env["NVCCW_SKIP_REPAIRS"] = "active-torch"
    box.pastes_and_builds([*RUN, *install, "."], "against the active torch", then=[])
