"""Ordinary mistakes, compiled for real: nvccw has nothing to add to any of them."""

import pytest

PTX = ["--ptx"]
CUBIN = ["--cubin"]
KERNEL = "__global__ void k(float* x) { %s }\n"

# The source, the flags, and a part of the error that it must give.
MISTAKES = {
    "no semicolon": (KERNEL % "*x = 1", PTX, 'expected a ";"'),
    "open brace": ("__global__ void k() {", PTX, 'expected a "}"'),
    "open string": ('const char* s = "abc;', PTX, "missing closing quote"),
    "open comment": ("/* note", PTX, "unterminated comment"),
    "open #if": ("#if 1", PTX, "unterminated #if"),
    "#error": ("#error this platform is unsupported", PTX, "#error"),
    "misspelt name": (KERNEL % "*x = threadIdx.x + blockDimm.x;", PTX, "is undefined"),
    "own name like a built-in": ("bool b = __is_ready(1);", PTX, "is undefined"),
    "redefinition": ("int a; float a;", PTX, "already been defined"),
    "own cospi": ("int cospi(double);", PTX, "return type"),
    "wrong argument": (KERNEL % "" + 'void f() { k<<<1, 1>>>("x"); }', PTX, "incompatible"),
    "launch without brackets": (KERNEL % "" + "void f() { k(0); }", PTX, "must be configured"),
    "host call on the device": ("int h();" + KERNEL % "h();", PTX, "__host__ function"),
    "kernel returns a value": ("__global__ int k();", PTX, "void return type"),
    "vector on the device": (
        "#include <vector>\n" + KERNEL % "std::vector<int> v(2);",
        PTX,
        "__host__",
    ),
    "static_assert": ('static_assert(sizeof(int) == 2, "no");', PTX, "static assertion"),
    "template member": (
        "template <class T> int f(T t) { return t.n; } int i = f(1);",
        PTX,
        "class type",
    ),
    "endless template": ("template <int N> struct R : R<N + 1> {}; R<0> r;", PTX, "recursion"),
    "sort without less": (
        "#include <algorithm>\nstruct A {}; void f(A* a) { std::sort(a, a + 2); }",
        PTX,
        "/c++/",
    ),
    "copied unique_ptr": (
        "#include <memory>\n#include <vector>\nstd::vector<std::unique_ptr<int>> a, b(a);",
        PTX,
        "/c++/",
    ),
    "incomplete type in a trait": (
        "#include <type_traits>\nstruct S; bool b = std::is_empty<S>::value;",
        PTX,
        "type_traits",
    ),
    "wrong std::function": (
        "#include <functional>\nstd::function<int(int)> f = 3;",
        PTX,
        "no suitable",
    ),
    "macro breaks a header": ("#define size 3\n#include <vector>", PTX, "/c++/"),
    "no semicolon before a header": ("struct S {} s\n#include <vector>", PTX, "/c++/"),
    "own header missing": ('#include "kernels.cuh"', PTX, "No such file"),
    "own header named like CUDA's": ('#include "cuda/utils.h"', PTX, "No such file"),
    "own header named like the system's": ('#include "geometry/math.h"', PTX, "No such file"),
    "misspelt Thrust header": ("#include <thrust/sortt.h>", PTX, "No such file"),
    "asm operand": (KERNEL % 'asm("mov.b32 %0, 0;" : "=r"(x));', PTX, "asm operand type size"),
    "asm syntax": (KERNEL % 'asm("mov.b32 -;");', CUBIN, "Parsing error"),
    "too much constant memory": ("__constant__ int c[20000] = {1};", CUBIN, "too much"),
    "too many registers": (
        "__device__ __noinline__ void g(double* x) { double a[40];\n#pragma unroll\n"
        "for (int i = 0; i < 40; ++i) a[i] = x[i]; __syncthreads();\n#pragma unroll\n"
        "for (int i = 0; i < 40; ++i) x[i] = a[39 - i]; }\n"
        "__global__ void k(double* x) { g(x); }",
        [*CUBIN, "-maxrregcount=24", "-Xptxas=-warn-spills,-Werror"],
        "spill",
    ),
    "undefined device function": (
        "__device__ void g();" + KERNEL % "g();",
        CUBIN,
        "Unresolved extern",
    ),
    "undefined host function": (
        "void g(); int main() { g(); }",
        ["-x", "c++"],
        "undefined reference",
    ),
    "undefined template": (
        "#include <string>\ntemplate <class T> std::string g(); int main() { g<int>(); }",
        ["-x", "c++"],
        "undefined reference",
    ),
    "no main": ("", ["-x", "c++"], "main"),
    "own library missing": ("int main() {}", ["-x", "c++", "-lsolver"], "cannot find -lsolver"),
    "two sources for one object": ("", ["-c", "k.cu", "-o", "x.o"], "single input file"),
    "source missing": ("", ["-c", "absent.cu", "-x", "c++"], "No such file"),
    "output folder missing": ("", [*CUBIN, "-o", "absent/k.cubin"], "absent/k.cubin"),
    "misspelt option": ("", [*PTX, "--use-fast-maths"], "Unknown option"),
    "misspelt host flag": ("", [*PTX, "-Xcompiler=-fPICC"], "unrecognized"),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_nothing_is_added(healthy, mistake):
    source, flags, error = MISTAKES[mistake]
    healthy.write("mistake.cu", source + "\n")
    result = healthy.fails("nvccw", "mistake.cu", *flags)
    assert error in result.err
    assert "nvccw: " not in result.err


# Each of these is worded like an error of old code, or of a broken machine.
DECEPTIVE = ["misspelt name", "own header named like CUDA's", "own library missing"]


@pytest.mark.parametrize(
    "mistake",
    [pytest.param(name, marks=[] if name in DECEPTIVE else pytest.mark.slow) for name in MISTAKES],
)
def test_run_takes_one_round_and_adds_nothing(healthy, mistake):
    source, flags, error = MISTAKES[mistake]
    healthy.write("mistake.cu", source + "\n")
    healthy.write("Makefile", f"all: ; nvcc mistake.cu {' '.join(flags)}\n")
    result = healthy.fails("nvccw", "run", "--", "make")
    assert result.out.count("nvcc mistake.cu") == 1
    assert error in result.err and "nvccw: " not in result.err
