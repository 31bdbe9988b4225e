"""Help lines for conda's Python and for libraries that compile at run time."""

import pytest

import rig
from installers import use_installer
from workspace import NO_LOCAL

RUN = ["nvccw", "run", "--"]
NEEDS_GCC_12 = """#include <condition_variable>
void f(std::condition_variable& change, std::unique_lock<std::mutex>& lock) { change.wait(lock); }
"""


@pytest.fixture
def prefix(box):
    """An active conda environment with an old C++ library and a C library of its own."""
    prefix = box.root / "conda"
    rig.call(*rig.conda_create(prefix), "python=3.11", "libstdcxx-ng=11", "sysroot_linux-64=2.17")
    use_installer(box, "micromamba").path.insert(1, prefix / "bin")
    box.env |= {"CONDA_PREFIX": prefix, "MAMBA_ROOT_PREFIX": rig.PACKAGE_CACHE}
    return prefix


def test_condas_linker(healthy, prefix):
    healthy.write(
        "parallel.c", "int omp_get_thread_num(void);\nint f() { return omp_get_thread_num(); }"
    )
    healthy.write("main.c", "int f(void);\nint main() { return f(); }")
    healthy.ok("gcc", "-shared", "-fPIC", "-fopenmp", "parallel.c", "-o", "libparallel.so")
    (prefix / "lib/libgomp.so.1").unlink()
    link = [*RUN, "sh", "-xc", f"gcc -B {prefix}/compiler_compat main.c libparallel.so"]
    healthy.pastes_and_builds(link, "mv ")


def test_condas_cxx_library_at_import(healthy, prefix):
    healthy.write("a.cpp", NEEDS_GCC_12)
    healthy.ok("g++", "-shared", "-fPIC", "a.cpp", "-o", "a.so")
    load = [*RUN, "python", "-c", "import ctypes; ctypes.CDLL('./a.so')"]
    healthy.pastes_and_builds(load, "libstdcxx-ng")


def test_numba_without_a_toolkit_in_its_usual_places(healthy):
    rig.call("cp", "-a", rig.venv("numba", "numba==0.61.*"), healthy.project / "env")
    healthy.use_environment(healthy.project / "env")
    healthy.write("jit.py", "from numba import cuda\ncuda.compile_ptx(lambda: None, (), cc=(8, 0))")
    use = ["python", "jit.py"]
    healthy.pastes_and_builds([*RUN, *use], "setup python", then=use, inside=NO_LOCAL)


def test_a_compiler_that_is_too_old_for_the_dialect(healthy):
    build = ["nvcc", "-Xcompiler=-std=c++20", "-std=c++20", "--cubin", "k.cu"]
    healthy.use_default_gcc(9).pastes_and_builds(
        build, "accepts", from_log=True, then=[*RUN, *build]
    )
