"""Ports, with NVIDIA's nvcc.exe and headers. torch is a few declarations here."""

from pathlib import Path

import products
import pytest
import windows_rig
from pc import KERNEL, NVCCW

import rig

SMALL_TORCH = Path(__file__).with_name("standins") / "small_torch.h"
TORCH = r"C:\packages\torch"
TORCH_HEADERS = """ATen/ATen.h ATen/cuda/CUDAContext.h c10/cuda/CUDACachingAllocator.h cublas_v2.h
    ATen/ops/zeros_like.h stdarg.h stdint.h float.h"""
REFERENCES = """texture<float, 2> picture;
surface<void, 2> canvas;
__constant__ float gain;
extern "C" __global__ void k() {
  surf2Dwrite(gain * tex2D(picture, 1, 2) + tex2DLod(picture, 1, 2, 3), canvas, 4, 5);
}
int bind(cudaArray_t array, float value) {
  cudaMemcpyToSymbol("gain", &value, sizeof value);
  return cudaBindTextureToArray(picture, array) + cudaBindSurfaceToArray(canvas, array);
}
"""


def cl_command(nvcc, *words):
    return " ".join(["cl", "/I" + nvcc.replace(r"bin\nvcc.exe", "include"), *words])


def script(pc, *commands):
    steps = [f"@{command}\r\n@if errorlevel 1 exit /b 1\r\n" for command in commands]
    return pc.write("build.cmd", "".join(steps))


def test_ports_for_an_architecture_and_a_call_that_cuda_13_has_dropped(pc, real):
    pc.write("old.cu", KERNEL + "int wait() { return cudaThreadSynchronize(); }\n")
    build = ["--ptx", "-arch=sm_35", "old.cu"]
    pc.fails(real, *build)

    summary = pc.ok(NVCCW, "run", "--", "nvcc", *build).err
    assert "removed-architectures" in summary and "cuda-thread" in summary
    assert ".target sm_75" in pc.read("old.ptx")


def test_a_port_reaches_a_file_that_cl_compiles(pc, real):
    pc.write("old.cpp", "#include <cuda_runtime_api.h>\nint n = cudaThreadSynchronize();\n")
    build = script(pc, cl_command(real, "/c /Foold.obj old.cpp"))
    pc.fails("cmd", "/c", build)

    assert "cuda-thread" in pc.ok(NVCCW, "run", "--yes", "--", build).err
    assert pc.file("old.obj").exists()


def test_the_builds_shared_headers_do_not_hide_those_of_one_compile(pc, real):
    pc.write("old.cpp", "#include <cuda_runtime_api.h>\nint n = cudaThreadSynchronize();\n")
    pc.write("old.cu", "int rate(cudaDeviceProp p) { cudaThreadExit(); return p.clockRate; }\n")
    build = script(pc, cl_command(real, "/c /Foold.obj old.cpp"), "nvcc --ptx old.cu")

    assert "device-fields" in pc.ok(NVCCW, "run", "--yes", "--", build).err


def test_a_port_for_single_files_is_not_offered_to_cl(pc, real):
    source = "#include <cuda_runtime.h>\nint rate(cudaDeviceProp p) { return p.clockRate; }\n"
    pc.write("old.cpp", source)
    build = cl_command(real, "/c /Foold.obj old.cpp").split()

    said = pc.fails(NVCCW, "run", "--", *build).err
    assert "clockRate" in said and "CUDA 12.9" in said and "device-fields" not in said, said


def test_textures_surfaces_and_symbols_by_name(pc, real):
    pc.write("old.cu", REFERENCES)
    summary = pc.ok(NVCCW, "run", "--", "nvcc", "-c", "--keep", "old.cu").err

    assert "texture-references" in summary and "symbol-names" in summary
    for instruction in ["tex.2d", "tex.level.2d", "sust.b.2d"]:
        assert instruction in pc.read("old.ptx")
    for function in ["nvccw_port_add_reference", "nvccw_port_add_variable"]:
        assert function in pc.read("old.obj")


def test_the_products_of_cusparse(pc, real):
    """NVIDIA's header is the same for Linux."""
    pc.copy(rig.math_headers() / "nvidia/cu13/include/cusparse.h", r"inc\cusparse.h")
    pc.write(r"inc\cuda_fp16.h", "struct __half;\n")  # the real one needs a whole C++ library
    pc.write(r"inc\stdint.h", "typedef long long int64_t;\n")
    pc.write(
        "old.cu",
        "#include <cusparse.h>\n"
        "int f(cusparseHandle_t h, cusparseMatDescr_t kind, float* x, int* i) {\n"
        "  return CUSPARSE_CSRMV_ALG1 +\n"
        "    cusparseScsrmv(h, CUSPARSE_OPERATION_TRANSPOSE, 1, 1, 1, x, kind, x, i, i, x, x, x);\n"
        "}\n",
    )
    summary = pc.ok(NVCCW, "run", "--", "nvcc", "-c", "-Iinc", "old.cu").err

    assert "cusparse-products" in summary and "cusparse-algorithms" in summary
    assert "cusparseSpMV" in pc.read("old.obj")


@pytest.fixture
def torch(pc, real):
    """Returns the flag for its headers."""
    pc.write(rf"{TORCH}\version.py", "__version__ = '2.8.0'\ncuda = '13.0'\n")
    pc.copy(SMALL_TORCH, rf"{TORCH}\include\small_torch.h")
    for name in TORCH_HEADERS.split():
        pc.write(rf"{TORCH}\include\{name}", "#include <small_torch.h>\n")
    pc.env["PYTHONPATH"] = r"C:\packages"
    return rf"-I{TORCH}\include"


def test_the_blas_of_thc_compiles_and_only_a_call_links_cublas(pc, real, torch):
    start = "#include <THC/THC.h>\nextern THCState* state;\nvoid f(float* x) {\n"
    pc.write("check.cpp", start + 'THArgCheck(x, 1, "%d and %d", 1, 2); }\n')
    call = "if (x) THCudaBlas_Sgemm(state, 'n', 'n', 1, 1, 1, 1, x, 1, x, 1, 0, x, 1); }\n"
    pc.write("old.cpp", start + call)
    pc.write("k.cu", start + call)
    pc.write("cublas.lib", "x64")
    by_cl = [cl_command(real, torch, source) for source in ["old.cpp", "check.cpp"]]
    build = script(pc, *by_cl, f"nvcc -c {torch} k.cu")

    assert "torch-thc" in pc.ok(NVCCW, "run", "--yes", "--", build).err
    assert r".\cublas.lib" in pc.read("old.exe") and "cublas.lib" in pc.read("k.obj")
    assert "cublas.lib" not in pc.read("check.exe")


def test_zeros_like_is_contiguous_in_a_cuda_source_and_reported_in_one_for_cl(pc, real, torch):
    pc.write(rf"{TORCH}\include\c10\util\Exception.h", "#define TORCH_CHECK(...)\n")
    kinds = ["empty", "full", "ones", "rand", "randn", "zeros"]
    functions = "".join(f"namespace at {{ Tensor {kind}_like(...); }}\n" for kind in kinds)
    includes = "#pragma once\n#include <c10/util/Exception.h>\n#include <small_torch.h>\n"
    pc.write(rf"{TORCH}\include\ATen\Functions.h", includes + functions)
    source = "#include <ATen/Functions.h>\nvoid f(at::Tensor& x) { AT_CHECK(1); zeros_like(x); }\n"
    pc.write("old.cu", source)
    pc.write("host.cpp", source)
    by_cl = cl_command(real, torch, "/c /Fohost.obj host.cpp")
    build = script(pc, by_cl, f"nvcc -c {torch} old.cu")

    said = pc.ok(NVCCW, "run", "--yes", "--", build).err
    assert "torch-like" in said and "nvccw_port_zeros_like" in pc.read("old.obj")
    assert "keep the strides" in said and "host.cpp:2" in said, said


def test_fast_says_that_torchs_headers_stay_whole(pc, real):
    pc.write("include/c10/macros/Macros.h", "")
    pc.write("k.cu", "#include <c10/macros/Macros.h>\n" + KERNEL)
    said = pc.ok(NVCCW, "run", "--fast", "--", "nvcc", "-Iinclude", "-c", "k.cu").err
    assert "read whole, since lean ones need gcc [lean-headers]" in said


def test_a_projects_own_header_is_not_hidden_from_cl(pc, real):
    pc.write(r"include\math_functions.hpp", '#define KIND "own header"\n')
    pc.write("host.cpp", "#include <math_functions.hpp>\nconst char* kind() { return KIND; }\n")
    pc.write("old.cu", "#include <texture_fetch_functions.h>\n" + KERNEL)
    build = script(pc, cl_command(real, "/Iinclude /c /Fohost.obj host.cpp"), "nvcc -c old.cu")

    assert "in _CL_" in pc.ok(NVCCW, "run", "--yes", "--", build).err
    assert "own header" in pc.read("host.obj")


def test_cl_keeps_the_toolkit_that_its_command_names(pc):
    products.visual_studio_2022(pc).enter(pc)
    for release in ["13.0", "13.2"]:
        toolkit = (windows_rig.wheels(release) / "nvidia/cu13").resolve()
        rig.call("cp", "-al", toolkit, pc.file(rf"C:\cuda{release}"))
    pc.path.append(r"C:\cuda13.0\bin")
    source = "#include <cuda_runtime_api.h>\nint n = cudaThreadSynchronize();\n"
    pc.write("old.cpp", source + 'static_assert(CUDART_VERSION == 13020, "");\n')

    build = script(pc, r"cl /IC:\cuda13.2\include /c /Foold.obj old.cpp")
    assert "cuda-thread" in pc.ok(NVCCW, "run", "--yes", "--", build).err
