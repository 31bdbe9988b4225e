"""What ports cost, beside the same build mended by hand. See docs/benchmark.md."""

import shutil
import statistics
import tempfile
from pathlib import Path

from timing import samples, workspace

import rig

FILES = 8
KERNEL = """#include <thrust/count.h>
{include}
__global__ void twice{n}(float* x) {{ x[threadIdx.x] *= 2; }}
extern "C" long step{n}(float* x) {{
  twice{n}<<<1, 32>>>(x);
  {wait}();
  return {result};
}}
"""
MAIN = "#include <cuda_runtime_api.h>\nint main(void) {{ return {reset}() == cudaErrorUnknown; }}\n"
MAKEFILE = """app: main.c {objects}
\t@gcc -I{cuda}/include $^ -L{cuda}/lib -lcudart {library} -o $@
%.o: %.cu
\t@nvcc {flags} -c $<
"""
OLD = {
    "include": "",
    "wait": "cudaThreadSynchronize",
    "reset": "cudaThreadExit",
    "flags": "-arch=sm_35 -std=c++11",
    "library": "",
}
MENDED = {
    "include": "#include <thrust/execution_policy.h>",
    "wait": "cudaDeviceSynchronize",
    "reset": "cudaDeviceReset",
    "flags": "-arch=sm_75 -std=c++17",
    "library": "-lstdc++",
}


def project(root, name, words):
    """Every file needs three ports, one in four a fourth, and the link a fifth."""
    box = workspace(root, name).use_toolkit("13.0")
    for n in range(FILES):
        counts = n % 4 == 0
        result = "thrust::count(thrust::device, x, x + 32, 0.f)" if counts else "0"
        own = words if counts else words | {"include": ""}
        box.write(f"k{n}.cu", KERNEL.format(n=n, result=result, **own))

    box.write("main.c", MAIN.format(**words))
    objects = " ".join(f"k{n}.o" for n in range(FILES))
    cuda = rig.toolkit("13.0") / "targets/x86_64-linux"
    box.write("Makefile", MAKEFILE.format(objects=objects, cuda=cuda, **words))
    return box


def from_nothing(box, command):
    """Without its objects, and without what an earlier run has learnt."""

    def forget():
        for file in [*box.project.glob("*.o"), *box.project.glob("app")]:
            file.unlink()
        shutil.rmtree(box.home / ".local", ignore_errors=True)

    return box, command, forget


with tempfile.TemporaryDirectory() as folder:
    mended, old = project(Path(folder), "mended", MENDED), project(Path(folder), "old", OLD)
    make, run = ["/usr/bin/make", "-j2"], [old.bin / "nvccw", "run", "--", "make", "-j2"]
    by_hand, *others = samples(
        3, from_nothing(mended, make), from_nothing(mended, run), from_nothing(old, run)
    )

    print(f"{'mended by hand, bare':34}{statistics.median(by_hand) / 1000:6.2f} s")
    for label, times in zip(
        ["the same under nvccw run", "unedited, with ports"], others, strict=True
    ):
        ratio = statistics.median(b / a for a, b in zip(by_hand, times, strict=True))
        print(f"{label:34}{statistics.median(times) / 1000:6.2f} s: {ratio:.2f} x")
