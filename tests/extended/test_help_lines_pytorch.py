"""Help lines for PyTorch and its neighbours, followed with the real packages."""

import sys

import pytest

import rig
from installers import use_installer
from python_index import AGREED
from torch_project import BUILD, RUN, SETUP
from workspace import NO_LOCAL, words_in_front

INSTALL = [*RUN, "pip", "install", "--no-deps", "--target", "site", "."]
AT_FIRST_USE = (
    "from torch.utils.cpp_extension import load; load('k', ['k.cu'], is_python_module=False)"
)


@pytest.fixture
def project(box):
    box.use_environment(rig.torch("12.8")).write("setup.py", SETUP)
    box.env["TORCH_CUDA_ARCH_LIST"] = "8.6"
    return box.use_package_index()


def test_a_toolkit_of_the_wrong_major_that_the_user_named(project):
    project.use_toolkit("12.9").env["CUDA_HOME"] = rig.toolkit("13.0")
    project.ok(*RUN, *BUILD)


def test_no_toolkit_of_torchs_major(project):
    use_installer(project, "micromamba").use_toolkit("13.0")
    project.env["MAMBA_ROOT_PREFIX"] = rig.PACKAGE_CACHE
    project.pastes_and_builds([*RUN, *BUILD], "--yes", then=[], inside=NO_LOCAL)


def test_a_compiler_that_torch_refuses(project):
    project.use_environment(rig.torch("13.0")).use_toolkit("13.0").use_default_gcc(16)
    project.env["NVCCW_SKIP_REPAIRS"] = "build-variables"
    project.pastes_and_builds([*RUN, *BUILD], "TORCH_DONT_CHECK_COMPILER_ABI")


@pytest.mark.parametrize("advice", ["this torch has", "early"])
def test_an_architecture_that_torch_does_not_know(project, advice):
    project.use_toolkit("12.9").pastes_and_builds(
        [*RUN, *BUILD], advice, TORCH_CUDA_ARCH_LIST="15.0"
    )


def test_no_gpu_in_a_log(project):
    del project.use_toolkit("12.9").env["TORCH_CUDA_ARCH_LIST"]
    project.pastes_and_builds(BUILD, "TORCH_CUDA_ARCH_LIST", from_log=True)


def test_no_gpu_and_a_script_that_clears_the_list(project):
    script = ["python", "-c", "import os; os.environ['TORCH_CUDA_ARCH_LIST'] = ''; " + AT_FIRST_USE]
    project.use_toolkit("12.9")
    project.pastes_and_builds([*AGREED, *script], "torch itself", then=[*RUN, *BUILD])


def test_pips_isolation_hides_torch(project):
    project.use_toolkit("12.9").write("pyproject.toml", '[build-system]\nrequires = ["setuptools"]')
    project.env["NVCCW_SKIP_REPAIRS"] = "active-torch"
    project.pastes_and_builds(INSTALL, "--no-build-isolation", then=[])


def test_a_build_that_names_none_of_torchs_folders(project):
    project.use_toolkit("12.9").write("a.cu", "#include <torch/all.h>")
    project.pastes_and_builds([*RUN, "sh", "-c", "nvcc -E a.cu -o a.ii"], "CPATH")


def test_a_macro_that_torch_has_renamed(project):
    check = '#include <c10/util/Exception.h>\nvoid {}() {{ AT_CHECK(true, ""); }}'
    project.write("k.cu", check.format("f"))
    project.write("host.cpp", check.format("g"))
    project.write("setup.py", SETUP.replace('"k.cu"', '"k.cu", "host.cpp"'))
    project.use_toolkit("12.9").pastes_and_builds([*RUN, *BUILD], "AT_CHECK", NVCCW_PORT="false")


def test_a_home_folder_that_cannot_be_written(project):
    read_only = ["unshare", "-m", "sh", "-ec", 'mount -t tmpfs -o ro none $HOME; "$@"', "sh"]
    project.use_own_cache().use_toolkit("12.9")
    project.pastes_and_builds([*RUN, "python", "-c", AT_FIRST_USE], "HOME", inside=read_only)


def test_an_older_library_in_front_of_torchs(project):
    old = rig.conda("nvjitlink-12.4", "libnvjitlink=12.4") / "lib"
    (library,) = rig.torch("12.8").glob("lib/*/site-packages/nvidia/cusparse/lib/libcusparse.so.12")
    load = [*RUN, "python", "-c", f"import ctypes; ctypes.CDLL('{library}')"]
    project.pastes_and_builds(load, "unset", LD_LIBRARY_PATH=old)


def test_an_environment_with_no_torch_and_then_one_for_cpus(box):
    """The second part starts from conda-forge's build for CPUs, since PyPI has none for Linux."""
    box.use_package_index().use_toolkit("13.0").write("setup.py", SETUP)
    box.env["PIP_CACHE_DIR"] = rig.FOLDER / "pip-cache"
    box.ok(sys.executable, "-m", "venv", "env")
    first = [*RUN, "env/bin/python", "setup.py", "--name"]
    box.pastes_and_builds(first, "install torch", then=[*RUN, "env/bin/python", *BUILD[1:]])
    rig.call("rm", "-r", box.project / "env")

    prefix = box.root / "conda"
    rig.call(*rig.conda_create(prefix), "pytorch-cpu", "libblas=*=*openblas", "pip", "python=3.12")
    box.path.insert(1, prefix / "bin")
    use = "import torch; torch.zeros(1).cuda()"
    box.pastes_and_builds([*RUN, "python", "-c", use], "--force-reinstall", then=[*RUN, *BUILD])
    rig.call("rm", "-r", prefix)


def test_a_mismatch_that_names_no_release(project):
    use_installer(project, "micromamba").use_toolkit("12.9").use_toolkit("13.0")
    project.fails(*BUILD)
    page = project.ok("nvccw", "explain", "torch-cuda-mismatch")
    project.ok(*words_in_front(page), *BUILD)
