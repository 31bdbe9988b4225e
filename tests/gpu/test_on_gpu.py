"""Programs built through nvccw, run on a real GPU."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

import rig
from steps import gencodes

KIT = rig.BINARY.parent
DOUBLE = """#include <cstdio>
__global__ void twice(int* x) { *x *= 2; }
int main() {
  int value = 21, *x;
  cudaMalloc(&x, sizeof value);
  cudaMemcpy(x, &value, sizeof value, cudaMemcpyHostToDevice);
  twice<<<1, 1>>>(x);
  cudaError_t launched = cudaGetLastError();
  cudaMemcpy(&value, x, sizeof value, cudaMemcpyDeviceToHost);
  printf("%d %s", value, cudaGetErrorName(launched));
  if (launched != cudaSuccess) fputs(cudaGetErrorName(launched), stderr);
  return launched != cudaSuccess;
}
"""


@pytest.fixture
def machine(box):
    box.path += map(Path, os.environ["PATH"].split(":"))
    box.env["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH")
    box.write("double.cu", DOUBLE)
    return box


@pytest.fixture
def too_new(machine):
    """The default gcc is a stand-in: the real one, claiming a version that the toolkit rejects."""
    # A wrapper that adds options is never replaced. A copy of gcc finds its parts beside itself.
    for question in ["-print-prog-name=cc1plus", "-print-libgcc-file-name"]:
        folder = Path(rig.call("/usr/bin/gcc", question).strip()).parent
        rig.call("cp", "-rsn", "--parents", folder, machine.root)
    (machine.root / "usr/include").symlink_to("/usr/include")
    (machine.root / "usr/bin").mkdir()
    for name in ["gcc", "g++"]:
        machine.link(name, shutil.copy(f"/usr/bin/{name}", machine.root / "usr/bin"))
    specs = rig.call("/usr/bin/gcc", "-dumpspecs")
    claim = specs.replace("*cpp:\n", "*cpp:\n-U__GNUC__ -D__GNUC__=99 ")
    machine.write(f"{machine.root}{folder}/specs", claim)
    return machine


def unpack(box, pattern):
    folder = box.root / "unpacked"
    folder.mkdir()
    for archive in KIT.glob(pattern):
        rig.call("tar", "-C", folder, "-xf", archive)
    return folder


def bare_fails_and_activated_prints(box, script, expected):
    box.write("script.py", script)
    assert "unsupported GNU version" in box.fails(sys.executable, "script.py").err
    assert box.ok("nvccw", "run", sys.executable, "script.py").out.splitlines()[-1] == expected


def test_a_toolkit_later_than_the_driver(machine):
    nvcc = unpack(machine, "cuda-13.2-*") / "bin/nvcc"
    machine.ok(nvcc, "double.cu", "-o", "bare")
    machine.ok("nvccw", "double.cu", "-o", "wrapped", NVCCW_TOOLKIT=nvcc)
    assert machine.fails("./bare").out == "21 cudaErrorUnsupportedPtxVersion"
    assert machine.ok("./wrapped").out == "42 cudaSuccess"


def test_help_for_a_program_with_no_code_for_this_gpu(machine):
    machine.write("build", "nvcc double.cu && CUDA_DISABLE_PTX_JIT=1 ./a.out")
    machine.ok("nvccw", "-gencode=arch=compute_75,code=sm_75", "double.cu")
    said = machine.fails("nvccw", "run", "./a.out")
    assert (
        machine.pastes(said, ["NVCCW_ARCH"], ["nvccw", "run", "sh", "build"]).out
        == "42 cudaSuccess"
    )


def test_help_for_a_toolkit_later_than_the_driver(machine):
    machine.path.insert(1, unpack(machine, "cuda-13.2-*") / "bin")
    build = ["nvccw", "run", "--", "sh", "-c", "nvcc -rdc=true double.cu && ./a.out"]
    machine.env["NVCCW_SKIP_REPAIRS"] = "driver-ptx"
    assert machine.pastes_and_builds(build, "NVCCW_ARCH").out == "42 cudaSuccess"


def test_help_for_a_cmake_project_with_no_architecture(machine):
    machine.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.24)\nproject(p CUDA)\nadd_executable(double double.cu)",
    )
    configure = ["nvccw", "run", "--", "cmake", "-B", "b", "-DCMAKE_CUDA_ARCHITECTURES="]
    machine.pastes_and_builds(configure, "=native", then=["cmake", "--build", "b"])
    assert machine.ok("b/double").out == "42 cudaSuccess"


def test_native(machine):
    query = ["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"]
    expected = "sm_" + machine.ok(*query).out.split()[0].replace(".", "")
    machine.write("nvccw.toml", 'arch = "native"')
    machine.ok("nvccw", "double.cu")
    listing = machine.ok("cuobjdump", "-lelf", "a.out").out
    assert {line.split(".")[-2] for line in listing.splitlines()} == {expected}
    assert machine.ok("./a.out", CUDA_DISABLE_PTX_JIT=1).out == "42 cudaSuccess"


@pytest.mark.parametrize("suite", ["trixie", "sid"])
def test_overlaid_functions_on_the_device(suite):
    import cupy

    values = cupy.array([1, 0.5, 4, 1, 0.5, 4], dtype="float64")
    module = cupy.RawModule(path=str(KIT / f"math-{suite}.fatbin"))
    module.get_function("math")((1,), (1,), (values,))
    assert values.get().tolist() == pytest.approx([-1, 1, 0.5, -1, 1, 0.5], rel=1e-6)


PYCUDA = """import warnings
import numpy, pycuda.autoinit, pycuda.driver, pycuda.gpuarray
from pycuda.compiler import SourceModule
warnings.simplefilter("error")
a = numpy.arange(4, dtype=numpy.float32)
a_gpu = pycuda.gpuarray.to_gpu(a)
module = SourceModule("__global__ void add(float* x) { x[threadIdx.x] += 1; }")
module.get_function("add")(pycuda.driver.InOut(a), block=(4, 1, 1))
print(a.tolist(), (2 * a_gpu).get().tolist())
"""


def test_pycuda(too_new):
    libraries = unpack(too_new, "pycuda*") / "lib"
    too_new.env["PYTHONPATH"] = libraries / "python3.12/site-packages"
    bare_fails_and_activated_prints(too_new, PYCUDA, "[1.0, 2.0, 3.0, 4.0] [0.0, 2.0, 4.0, 6.0]")


PYTORCH = '''import torch
from torch.utils.cpp_extension import load_inline
source = """__global__ void twice(float* x) { x[threadIdx.x] *= 2; }
void run(torch::Tensor x) { twice<<<1, x.numel()>>>(x.data_ptr<float>()); }"""
module = load_inline("twice", "void run(torch::Tensor);", source, functions=["run"])
x = torch.arange(3.0, device="cuda")
module.run(x)
print(x.tolist())
'''


def test_pytorch_extension(too_new):
    too_new.env["CUDA_HOME"] = os.environ.get("CUDA_HOME")
    bare_fails_and_activated_prints(too_new, PYTORCH, "[0.0, 2.0, 4.0]")


SETUP = """from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension
setup(name="twice", ext_modules=[CUDAExtension("twice", ["twice.cu"])],
      cmdclass={"build_ext": BuildExtension})
"""
EXTENSION = """#include <torch/extension.h>
__global__ void twice(float* x) { x[threadIdx.x] *= 2; }
void run(torch::Tensor x) { twice<<<1, x.numel()>>>(x.data_ptr<float>()); }
PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) { module.def("run", run); }
"""


def test_pytorch_extension_through_setuptools(too_new):
    too_new.env |= {"CUDA_HOME": os.environ.get("CUDA_HOME"), "CXX": "g++"}
    too_new.write("setup.py", SETUP)
    too_new.write("twice.cu", EXTENSION)
    build = [sys.executable, "setup.py", "build_ext", "--inplace"]
    refusal = too_new.fails(*build).stdout
    assert "[host-too-new]" in too_new.ok("nvccw", "explain", "-", stdin=refusal).out
    too_new.ok("nvccw", "run", *build)
    use = "import torch, twice; x = torch.arange(3.0).cuda(); twice.run(x); print(x.tolist())"
    assert too_new.ok(sys.executable, "-c", use).out == "[0.0, 2.0, 4.0]\n"


SPHERE = """import torch, diso
axis = torch.linspace(-1, 1, 32, device="cuda")
distance = torch.stack(torch.meshgrid(axis, axis, axis, indexing="ij")).norm(dim=0) - 0.5
vertices = diso.DiffMC().cuda()(distance)[0]
radii = (2 * vertices - 1).norm(dim=1)
print(len(radii) > 100 and bool((radii - 0.5).abs().max() < 0.01))
"""


def pip_install(name):
    options = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "--target=site"]
    return [sys.executable, "-m", "pip", "install", *options, *KIT.glob(f"{name}-*")]


def test_diso_from_its_source_package(too_new):
    too_new.env |= {"CUDA_HOME": os.environ.get("CUDA_HOME"), "CXX": "g++"}
    install = pip_install("diso")
    assert "unsupported GNU version" in too_new.fails(*install).err
    too_new.ok("nvccw", "run", "--", *install)
    assert too_new.ok(sys.executable, "-c", SPHERE, PYTHONPATH="site").out == "True\n"


def test_llama_cpp_python_from_its_source_package(too_new):
    too_new.env["CMAKE_ARGS"] = "-DGGML_CUDA=on -DCMAKE_CUDA_ARCHITECTURES=native -DLLAVA_BUILD=off"
    install = pip_install("llama_cpp_python")
    assert "unsupported GNU version" in too_new.fails(*install).err
    too_new.ok("nvccw", "run", "--", *install)
    count = (
        "import ctypes, sys; print(ctypes.CDLL(sys.argv[1]).ggml_backend_cuda_get_device_count())"
    )
    assert (
        too_new.ok(sys.executable, "-c", count, "site/llama_cpp/lib/libggml-cuda.so").out == "1\n"
    )


CUPY = """import cupy
source = 'extern "C" __global__ void twice(float* x) { x[threadIdx.x] *= 2; }'
x = cupy.arange(3, dtype="float32")
cupy.RawKernel(source, "twice", backend="nvcc")((1,), (3,), (x,))
print(x.get().tolist())
"""


def test_cupy_with_its_nvcc_back_end(too_new):
    bare_fails_and_activated_prints(too_new, CUPY, "[0.0, 2.0, 4.0]")


def test_doctor_runs_its_kernel(machine):
    print(machine.ok("nvccw", "doctor").out)
    assert json.loads(machine.ok("nvccw", "list", "--json").out)["gpus"]


@pytest.mark.parametrize(
    ("kind", "link_flags"), [("sm", []), ("lto", ["-dlto"])], ids=["rdc", "lto"]
)
def test_a_program_under_fast(machine, kind, link_flags):
    numbers = [75, 80, 90, 100]
    compile_it = ["nvcc", "-dc", *gencodes(*numbers, kind=kind), "double.cu"]
    assert "left nothing out" in machine.ok("nvccw", "run", "--fast", *compile_it).err
    machine.ok("nvccw", "run", "--fast", "nvcc", *link_flags, *gencodes(*numbers), "double.o")
    assert machine.ok("./a.out").out == "42 cudaSuccess"


def test_fast_keeps_ptx_where_nothing_else_would_run(machine):
    targets = [*gencodes(75), *gencodes(80, kind="compute")]
    assert (
        "for compute_80" in machine.ok("nvccw", "run", "--fast", "nvcc", *targets, "double.cu").err
    )
    assert machine.ok("./a.out").out == "42 cudaSuccess"
