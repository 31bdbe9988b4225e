"""Help lines that build a source written for another toolkit or GPU, with no edit of it."""

import re

import pytest

COMPILE = ["nvccw", "--ptx", "a.cu"]
# As pip reports a failed build. Some rules hold only for someone else's code.
AS_PACKAGE = ["nvccw", "run", "--", "sh", "-c", "echo Building wheel for p; nvcc --ptx a.cu"]
BULK_COPY = '__global__ void k() { asm("cp.async.commit_group;"); }'


def test_a_dialect_beside_the_flags_that_the_user_has(box):
    box.use_toolkit("13.0").write("a.cu", "#include <cub/util_type.cuh>\nOWN_TYPE x;")
    box.pastes_and_builds([*COMPILE, "-std=c++14"], "-std=", NVCC_APPEND_FLAGS="-DOWN_TYPE=int")


@pytest.mark.parametrize(
    "source", ["#include <vector>\nfloat top = FLT_MAX;", "void f() { cudaThreadSynchronize(); }"]
)
def test_a_flag_or_an_edit(box, source):
    box.use_toolkit("13.0").write("a.cu", source)
    box.env["NVCCW_SKIP_REPAIRS"] = "standard-includes"
    box.pastes_and_builds(COMPILE, "NVCC_APPEND_FLAGS")

    said = box.fails(*COMPILE).err
    if found := re.search(r"write (\w+) for (\w+)", said):
        box.write("a.cu", source.replace(found[2], found[1]))
    else:
        box.write("a.cu", re.search("#include <.*?>", said)[0] + "\n" + source)
    box.ok(*COMPILE)


@pytest.mark.parametrize(
    "use",
    [
        "std::optional<int> x;",
        "#include <thrust/pair.h>\nauto policy = thrust::device;",
        "#include <thrust/pair.h>\nvoid f(int* x) { thrust::unique(x, x); }",
    ],
)
def test_a_header_that_a_package_leaves_out(healthy, use):
    healthy.write("a.cu", use)
    healthy.pastes_and_builds(AS_PACKAGE, "-include", NVCCW_PORT="false")


def test_a_feature_that_the_default_architecture_lacks(healthy):
    healthy.write("a.cu", BULK_COPY)
    healthy.pastes_and_builds(["nvccw", "--fatbin", "a.cu"], "NVCCW_ARCH=sm_80")


def test_a_feature_that_only_this_machines_gpu_has(healthy):
    healthy.use_gpus("8.6").write("a.cu", BULK_COPY)
    codes = [f"-gencode=arch=compute_{n},code=sm_{n}" for n in [70, 80]]
    healthy.pastes_and_builds(["nvccw", *codes, "--fatbin", "a.cu"], "ONLY_ARCH")


def test_a_conversion_to_half_that_torchs_flags_turn_off(healthy):
    healthy.write("a.cu", "#include <cuda_fp16.h>\n__global__ void k(half* x) { *x = half(1.f); }")
    # As ninja does, the shell shows the command that failed.
    build = ["nvccw", "run", "--", "sh", "-xc", "nvcc -D__CUDA_NO_HALF_CONVERSIONS__ --ptx a.cu"]
    healthy.pastes_and_builds(build, "-U__CUDA_NO_HALF")
