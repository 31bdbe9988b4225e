"""Source packages from PyPI, unedited: each fails bare and installs through `nvccw run`."""

import re

import pytest

import rig
from workspace import NO_LOCAL

# causal-conv1d names its architectures itself. This leaves one, to suit a small machine.
ONE_ARCHITECTURE = ",".join(f"{number}=90" for number in [75, 80, 87, 100, 103, 110, 120, 121])


def too_new_gcc(box):
    box.use_toolkit("12.9").use_default_gcc(15).use_environment(rig.torch("12.8"))
    # conda's gcc does not search the folder in which Debian keeps pyconfig.h.
    box.env |= {"CXX": "g++", "CFLAGS": "-idirafter /usr/include"}
    box.env["LD_LIBRARY_PATH"] = rig.gxx(15).parents[1] / "lib"


def wrong_major_first(box):
    box.use_toolkit("12.9").use_toolkit("13.0").use_environment(rig.torch("12.8"))


def only_wheels(box):
    box.use_environment(rig.torch("13.0"))


def fails_bare_and_installs(box, package, *options):
    name = package.partition("==")[0]
    install = ["pip", "install", "--no-cache-dir", "--no-deps", "--no-binary", name, *options]
    install += ["--target", "site", package]
    box.use_package_index().env |= {"MAX_JOBS": 2, "TORCH_CUDA_ARCH_LIST": "9.0"}
    box.fails(*NO_LOCAL, *install)
    box.ok(*NO_LOCAL, "nvccw", "run", "--", *install, timeout=7200)


@pytest.mark.parametrize(
    ("package", "module", "machine"),
    [
        ("causal-conv1d==1.7.0", "causal_conv1d_cuda", wrong_major_first),
        ("chamferdist==1.0.3", "chamferdist._C", too_new_gcc),
        ("diso==0.1.4", "diso._C", only_wheels),
    ],
)
def test_torch_extension(box, package, module, machine):
    machine(box)
    box.env |= {"FORCE_CUDA": 1, "CAUSAL_CONV1D_FORCE_BUILD": "TRUE"}
    box.env["NVCCW_ARCH_MAP"] = ONE_ARCHITECTURE
    fails_bare_and_installs(box, package, "--no-build-isolation")

    where = f"import torch, {module}; print({module}.__file__)"
    library = box.ok(*NO_LOCAL, "python", "-c", where, PYTHONPATH="site").out.strip()
    assert "sm_90" in box.device_code(library)


def not_found(ldd):
    return [line.split()[0] for line in ldd.out.splitlines() if "not found" in line]


def test_llama_cpp_python_with_a_too_new_gcc_and_cublas_only_in_a_wheel(box):
    too_new_gcc(box)
    box.env["CMAKE_ARGS"] = "-DGGML_CUDA=on -DCMAKE_CUDA_ARCHITECTURES=90-real -DLLAVA_BUILD=off"
    fails_bare_and_installs(box, "llama-cpp-python==0.3.16")

    library = box.project / "site/llama_cpp/lib/libggml-cuda.so"
    assert box.device_code(library) == {"sm_90"}

    # CMake drops the toolkit's folder when it installs, as it does in a bare build.
    ldd = ["ldd", library]
    assert not_found(box.ok(*NO_LOCAL, *ldd)) == ["libcudart.so.12", "libcuda.so.1"]
    load = ["python", "-c", f"import ctypes; ctypes.CDLL('{library}')"]
    said = box.fails(*NO_LOCAL, "nvccw", "run", "--", *load)
    folder = re.search(r"needs LD_LIBRARY_PATH=([^:]+)", said.err)[1]
    assert not_found(box.ok(*NO_LOCAL, *ldd, LD_LIBRARY_PATH=folder)) == ["libcuda.so.1"]
