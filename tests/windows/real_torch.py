"""An extension in the style of torch 1.4, built against today's PyTorch for CUDA."""

import sys

from real_work import require

# cuBLAS's wheel has no import library, so nothing here calls THC's BLAS.
SOURCES = {
    "setup.py": """from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension
setup(name="ops", py_modules=[], cmdclass={"build_ext": BuildExtension},
      ext_modules=[CUDAExtension("ops", ["ops.cpp", "twice.cu"])])
""",
    "ops.cpp": """#include <torch/extension.h>
#include <THC/THC.h>
void twice(at::Tensor x);
int64_t count(at::Tensor x) {
  AT_CHECK(x.dim() == 1, "not ", 1, " dimension");
  THArgCheck(x.numel() > 0, 1, "%d of %d", 0, 1);
  return x.numel();
}
PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) {
  module.def("twice", twice);
  module.def("count", count);
}
""",
    "twice.cu": """#include <ATen/ATen.h>
#include <THC/THC.h>
template <class T> __global__ void kernel(T* x) { x[threadIdx.x] *= 2; }
void twice(at::Tensor x) {
  AT_DISPATCH_FLOATING_TYPES(x.type(), "twice", [&] {
    kernel<<<1, x.numel()>>>(x.data_ptr<scalar_t>());
  });
  THCudaCheck(cudaGetLastError());
}
""",
}
USE = "import torch, ops; assert ops.count(torch.ones(3)) == 3"


def install_torch(work, options, folder):
    work.pip("install", "--target", folder, "--index-url", options.torch_index, "torch")
    # Later releases no longer call the method through which some releases of torch run nvcc.
    work.pip("install", "--target", folder, "--upgrade", "setuptools==80.9.0")


def install_headers_for_torch(work, release, wheels):
    """ATen/cuda/CUDAContext.h includes those of three libraries."""
    wanted = f"cuda-toolkit[cublas,cusolver,cusparse]=={release}.*"
    libraries = work.once(
        f"libraries-{release}", lambda folder: work.pip("install", "--target", folder, wanted)
    )
    for header in libraries.glob("nvidia/cu*/include/*.h"):
        copy = wheels / header.relative_to(libraries)
        if not copy.exists():
            copy.write_bytes(header.read_bytes())


def build_old_extension(checks):
    work, options = checks.work, checks.options
    packages = work.once("torch", lambda folder: install_torch(work, options, folder))
    install_headers_for_torch(work, options.cuda, checks.toolkit.parents[1])

    project = checks.new_project("torch")
    for name, text in SOURCES.items():
        (project / name).write_text(text)
    prompt = checks.plain | {"PYTHONPATH": str(packages), "TORCH_CUDA_ARCH_LIST": "8.0"}

    def run(*command):
        return work.run(*command, env=prompt, cwd=project).decode(errors="replace")

    python = [sys.executable, "-B"]
    run(checks.nvccw, "run", "--yes", "--", *python, "setup.py", "build_ext", "--inplace")
    modules = list(project.glob("ops*.pyd"))
    require(modules, "no module was built")

    verdict = run(checks.nvccw, "doctor", modules[0])
    require("sm_80" in verdict, verdict)
    run(*python, "-c", USE)
    return "it builds from a plain prompt, has GPU code, and loads"
