"""Help lines that install something, followed in a Debian root with the real apt and channel."""

import pytest

import rig
from installers import use_installer
from roots import RootedWorkspace

RUN = ["nvccw", "run", "--"]
BARE = ["nvcc", "--cubin", "app.cu"]
PYTHON_HEADERS = "#include <Python.h>\n"
ASK_PYTHON = "-I$(python3 -c 'import sysconfig; print(sysconfig.get_path(\"include\"))')"
# The error with which Triton ends, when it cannot compile its helper.
LIKE_TRITON = """import subprocess, sysconfig
flags = ["-I" + sysconfig.get_path("include"), "-c", "-lcuda"]
subprocess.check_call(["gcc", "./cuda_utils.c", *flags], stderr=subprocess.DEVNULL)
"""


@pytest.fixture
def debian(tmp_path_factory):
    """Debian 13 with gcc 14 and Python, in a copy that the test may install into."""
    system = tmp_path_factory.mktemp("system") / "root"
    rig.call("cp", "-a", rig.debian_root("trixie", "g++", "sudo", "python3"), system)
    box = RootedWorkspace(tmp_path_factory.mktemp("user"), system).use_network()
    box.path.append("/usr/sbin")
    box.env["XDG_CACHE_HOME"] = box.home / ".cache"
    box.ok("apt", "update")
    yield box
    rig.call("rm", "-r", "--one-file-system", system)


@pytest.mark.parametrize(
    "header",
    [
        "glm/glm.hpp",
        "Eigen/Core",
        "GL/glut.h",
        "libaio.h",
        "mpi.h",
        "cblas.h",
        "pybind11/pybind11.h",
    ],
)
def test_a_library_of_the_system(debian, header):
    debian.write("a.cpp", f"#include <{header}>")
    build = [*RUN, "g++", "-I/usr/include/python3.13", "-E", "-o", "a.ii", "a.cpp"]
    debian.pastes_and_builds(build, "apt install")


def test_make(debian):
    debian.write("Makefile", "all:\n")
    debian.pastes_and_builds([*RUN, "sh", "-c", "make"], "apt install")


@pytest.mark.parametrize(("mode", "package"), [("-c", "python3-dev"), ("-xc", "python3.13-dev")])
def test_pythons_headers(debian, mode, package):
    debian.write("a.c", PYTHON_HEADERS)
    debian.pastes_and_builds([*RUN, "sh", mode, f"gcc {ASK_PYTHON} -c a.c"], package)


def test_the_headers_for_a_helper_like_tritons(debian):
    debian.write("cuda_utils.c", PYTHON_HEADERS)
    debian.write("helper.py", LIKE_TRITON)
    debian.pastes_and_builds([*RUN, "python3", "helper.py"], "Python's headers")


def test_pythons_venv_module_for_fix(debian):
    debian.pastes_and_builds(["nvccw", "fix", "--dry-run"], "python3-venv")


@pytest.mark.parametrize("advice", ["apt install g..-13", "nvccw fix"])
def test_a_gcc_that_the_toolkit_accepts(debian, advice):
    with_installer(debian).use_toolkit("12.4")
    debian.pastes_and_builds(["nvccw", *BARE[1:]], advice)


def with_installer(box):
    box.env["MAMBA_ROOT_PREFIX"] = box.home / "mamba"
    return use_installer(box, "micromamba")


def no_cxx(box):
    box.ok("sh", "-c", "rm /usr/bin/*g++* /usr/libexec/gcc/*/*/cc1plus")
    return BARE


def clang_too_new(_):
    return [*BARE, "-ccbin", rig.clangxx(21)]


@pytest.mark.parametrize("fault", [lambda _: BARE, no_cxx, clang_too_new])
def test_a_compiler_for_a_build_whose_log_was_explained(debian, fault):
    build = fault(with_installer(debian).use_toolkit("12.4"))
    debian.pastes_and_builds(build, "nvccw fix$", from_log=True, then=[*RUN, *build])


def test_a_c_library_that_nvcc_cannot_read(debian):
    """One line makes this glibc fail as that for Arm does."""
    header = debian.system / "usr/include/x86_64-linux-gnu/bits/math-vector.h"
    header.write_text(header.read_text() + "#ifdef __CUDACC__\ntypedef __Float32x4_t v;\n#endif\n")
    with_installer(debian).use_toolkit("13.2").pastes_and_builds([*RUN, *BARE], "older glibc")


def test_a_compiler_that_the_profile_names(debian):
    with_installer(debian).use_toolkit("13.2").write("nvccw.toml", 'host = "gcc-12"')
    debian.pastes_and_builds([*RUN, *BARE], "nvccw fix")
