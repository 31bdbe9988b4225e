"""Lean headers, on a real torch's. NVCCW_TEST_USES=100 draws that many sources, not three."""

import os
import random
import re
import sysconfig

import pytest

import rig
import torch_uses
from elf_sections import sections
from steps import gencodes, kernels

FAST = ["nvccw", "run", "--fast", "--"]
STARTS_PROGRAM = re.compile(r"_GLOBAL__sub_I|__static_initialization_and_destruction")
SMALL = """#include <c10/core/ScalarType.h>
int size() { return c10::elementSize(c10::kHalf); }
"""
KERNEL = """#include <c10/util/Half.h>
#include <c10/util/complex.h>
template <class T> __global__ void scale(T* x) { x[threadIdx.x] = x[0] * 2 + T(1); }
void start(c10::Half* x, float* y) { scale<<<1, 2>>>(x); scale<<<1, 2>>>(y); }
"""
SHAPED_BY_OPTIONS = """#include <c10/macros/Macros.h>
int size = __GCC_DESTRUCTIVE_SIZE;
void f() {
#pragma omp parallel
;}
"""
PACKED_IN_A_MACRO = """#include <c10/macros/Macros.h>
#define SAME(...) __VA_ARGS__
SAME(_Pragma("pack(push,1)") struct A { char c; double d; }; _Pragma("pack(pop)"))
int main() { return sizeof(A); }
"""


def flags(release="2.8.0", standard=17):
    folders = [*rig.torch_headers(release), sysconfig.get_path("include")]
    return [f"-std=c++{standard}", *(f"-I{folder}" for folder in folders)]


def lean_count(result):
    found = re.search(r"(\d+) sources? read only", result.err)
    return int(found[1]) if found else 0


def compilers_messages(result):
    return re.sub(r"(?m)^nvccw: .*\n", "", result.err)


def definitions(file):
    """What each function and variable holds, and what it refers to."""
    return {name: found for name, found in sections(file).items() if "._Z" in name}


def calls_at_start(program):
    starts = (targets for name, (_, targets) in program.items() if STARTS_PROGRAM.search(name))
    return {target for targets in starts for target in targets if target.startswith("_Z")}


def check_drawn_uses(box, release, standard, count, seed):
    """The whole headers take long, so they are read once for all sources."""
    include = rig.torch_headers(release)[0]
    drawn = list(torch_uses.sources(random.Random(seed), include, count, calls_in_each=12))
    command = ["g++", *flags(release, standard), "-w", "-fPIC", "-ffunction-sections", "-c"]
    command += ["-fdata-sections"]
    # gcc otherwise drops the clean-up after a function that it has already seen never to throw.
    command += ["-fnon-call-exceptions"]

    umbrellas = "".join(f"#include <{name}>\n" for name in torch_uses.UMBRELLAS)
    box.write("whole.cpp", umbrellas + "".join(text for _, text in drawn))
    # Without that option, a function that a macro has made may end with one more nop.
    box.ok(*command, "-no-integrated-cpp", "whole.cpp", timeout=3600)
    whole = definitions(box.project / "whole.o")
    # Where a constructor's two forms are alike, gcc names their section after either.
    whole = {re.sub("C1(?=[EI])", "C2", name): found for name, found in whole.items()} | whole
    symbols = set(box.ok("nm", "-uj", "whole.o").out.split())

    for number, (umbrella, text) in enumerate(drawn):
        box.write("lean.cpp", f"#include <{umbrella}>\n{text}")
        assert lean_count(box.ok(*FAST, *command, "lean.cpp")) == 1, text

        lean = definitions(box.project / "lean.o")
        assert len([name for name in lean if f"drawn_{number}_" in name]) > 12
        assert set(box.ok("nm", "-uj", "lean.o").out.split()) <= symbols, text
        differ = [name for name in lean if lean[name] != whole.get(name)]
        assert [name for name in differ if not STARTS_PROGRAM.search(name)] == []

        # Only the standard library's constants may have gone from the program's start.
        if umbrella == torch_uses.UMBRELLAS[0]:
            gone = calls_at_start(whole) - calls_at_start(lean)
            assert not [name for name in gone if not re.match(r"_ZNK?S|__cxa", name)]


def test_drawn_uses_compile_to_the_same_code(box):
    count = int(os.environ.get("NVCCW_TEST_USES", "3"))
    check_drawn_uses(box, "2.8.0", 17, count, seed=1)


@pytest.mark.slow
@pytest.mark.parametrize(("release", "standard"), [("2.1.2", 17), ("2.16.0", 20)])
def test_other_releases_of_torch(box, release, standard):
    check_drawn_uses(box, release, standard, len(torch_uses.written_cases()), seed=2)


@pytest.mark.slow
@pytest.mark.parametrize(("release", "standard"), [("2.1.2", 17), ("2.8.0", 17), ("2.16.0", 20)])
def test_each_header_alone_is_lean(box, release, standard):
    others = [
        "torch/python.h",
        "torch/library.h",
        "ATen/cuda/CUDAContext.h",
        "c10/cuda/CUDAGuard.h",
    ]
    cuda = rig.classic_toolkit("12.9") / "include"
    for header in torch_uses.UMBRELLAS + others:
        box.write("a.cpp", f"#include <{header}>\n")
        command = ["g++", *flags(release, standard), f"-I{cuda}", "-c", "a.cpp"]
        assert lean_count(box.ok(*FAST, *command)) == 1, header


@pytest.mark.matrix
@pytest.mark.parametrize("version", ["12.0", "13.0", "12.9"])
def test_kernels_and_dependencies_are_the_same(box, version):
    box.use_toolkit(version).write("k.cu", KERNEL)
    command = ["nvcc", *flags(), "--expt-relaxed-constexpr", *gencodes(80, 90), "-MD", "-c", "k.cu"]
    box.ok(*command)
    whole = kernels(box, "k.o"), (box.project / "k.d").read_text()

    assert lean_count(box.ok(*FAST, *command)) == 1
    assert whole[0] and whole == (kernels(box, "k.o"), (box.project / "k.d").read_text())


@pytest.mark.matrix
@pytest.mark.parametrize("option", ["--device-debug", "-G"])
def test_kernels_for_the_debugger_keep_whole_headers(box, option):
    box.use_toolkit("12.9").write("k.cu", KERNEL)
    command = ["nvcc", option, *flags(), "--expt-relaxed-constexpr", *gencodes(80), "-c", "k.cu"]
    assert lean_count(box.ok(*FAST, *command)) == 0


@pytest.mark.parametrize("compiler", ["g++", "nvcc"])
def test_a_mistake_reads_as_it_does_bare(box, compiler):
    box.use_toolkit("12.9").write("a.cpp", SMALL.replace("elementSize", "elementSise"))
    command = [compiler, *flags(), "-c", "a.cpp"]
    bare, fast = box.fails(*command), box.fails(*FAST, *command)

    assert "did you mean" in bare.err and fast.returncode == bare.returncode
    assert compilers_messages(fast) == bare.err


def test_what_fails_lean_is_compiled_whole_from_then_on(box):
    # The stand-in for the assembler fails where it is reached through lean headers.
    box.script("as", 'echo >> runs; [ -z "$NVCCW_LEAN_NOTE" ] && exec /usr/bin/as "$@"')
    box.write("a.cpp", SMALL)
    command = [*FAST, "g++", *flags(), "-c", "a.cpp"]
    skip = {"NVCCW_SKIP_REPAIRS": "compiler-cache"}

    assert "1 compiled only with the whole headers" in box.ok(*command, **skip).err
    assert "error" not in box.ok(*command, **skip).err
    assert (box.project / "runs").read_text() == "\n" * 3


@pytest.mark.parametrize(
    ("run", "compiler", "variables"),
    [
        (["nvccw", "run", "--"], ["g++"], {}),
        (FAST, ["g++"], {"NVCCW_SKIP_REPAIRS": "lean-headers"}),
        (FAST, ["g++", "-fkeep-inline-functions"], {}),
        (FAST, ["g++", "-finput-charset=latin1"], {}),
        (FAST, ["g++", "--input-charset=latin1"], {}),
        (FAST, ["g++", "-Wp,-P"], {}),
        (FAST, ["g++", "-Werror=misleading-indentation"], {}),
        (FAST, ["g++", "-fprofile-use"], {}),
        (FAST, ["g++", "-fdiagnostics-format=json"], {}),
        (FAST, ["clang++-14"], {}),
    ],
    ids=[
        "plain",
        "skipped",
        "all is kept",
        "a charset",
        "its long form",
        "no line marks",
        "a warning fails",
        "a profile",
        "a report",
        "clang",
    ],
)
def test_the_headers_stay_whole(box, run, compiler, variables):
    box.write("a.cpp", SMALL)
    command = [*compiler, *flags(), "-c", "a.cpp", "-o"]
    box.ok(*command, "bare.o")

    assert lean_count(box.ok(*run, *command, "a.o", **variables)) == 0
    assert (box.project / "a.o").read_bytes() == (box.project / "bare.o").read_bytes()


@pytest.mark.parametrize(
    "command",
    [
        "g++ -Xpreprocessor -fopenmp",
        "g++ -Wp,-DA,-fopenmp",
        "g++ --warn-p,-fopenmp",
        "g++ --param destructive-interference-size=128",
        "g++ @options",
        "g++ -Bspecs/",
        "script/g++",
        "g++ -pipe -MMD -MP -MF a.d -include forced.h",
    ],
)
def test_each_option_reaches_both_steps_of_gcc(box, command):
    size = "--param=destructive-interference-size=128"
    box.write("options", "-Wp,-fopenmp")
    box.write("specs/specs", f"{box.ok('g++', '-dumpspecs').out}*cc1_options:\n+ {size}\n\n")
    box.write("script/g++", f'#!/bin/sh\nexec g++ -Wp,-fopenmp {size} "$@"\n').chmod(0o755)
    box.write("forced.h", "int forced = 1;\n")
    box.write("a.d", "")
    box.write("a.cpp", SHAPED_BY_OPTIONS)
    command = [*command.split(), *flags(), "-c", "a.cpp"]

    def files():
        return [(box.project / name).read_bytes() for name in ["a.o", "a.d"]]

    box.ok(*command)
    bare = files()
    (box.project / "a.o").unlink()
    assert lean_count(box.ok(*FAST, *command)) == 1 and files() == bare


@pytest.mark.parametrize("compiler", ["g++-11", "g++-12"])
def test_a_pragma_in_a_macros_argument_keeps_its_place(box, compiler):
    box.write("a.cpp", PACKED_IN_A_MACRO)
    box.ok(*FAST, compiler, *flags(), "-c", "a.cpp")
    box.ok("g++", "a.o")
    assert box.run("./a.out").returncode == 9


@pytest.mark.parametrize("source", ["", SMALL])
def test_the_preprocessor_speaks_and_lists_once(box, source):
    box.write("a.cpp", f"#warning mind this\n{source}")
    command = ["g++", *flags(), "-c", "a.cpp"]
    assert compilers_messages(box.ok(*FAST, *command)) == box.ok(*command).err

    box.ok(*command, DEPENDENCIES_OUTPUT="bare.d")
    box.ok(*FAST, *command, DEPENDENCIES_OUTPUT="a.d")
    assert (box.project / "a.d").read_text() == (box.project / "bare.d").read_text()
    assert not list(box.temp.glob("*/lean.ii"))


@pytest.mark.parametrize(
    "line",
    [
        "g++ $I -include c10/macros/Macros.h -DN=2 -MMD -MT a.cpp -c a.cpp",
        "g++ -std=c++17 -x c++-header two.h -o empty.h.gch; g++ $I -include empty.h -c b.cpp",
        "mkfifo a.d; cat a.d & timeout 60 g++ $I -DN=2 -MMD -MF a.d -c a.cpp; wait $!",
    ],
    ids=["the source is a target too", "a precompiled header", "a pipe for dependencies"],
)
def test_a_compile_that_two_steps_would_change_has_one(box, line):
    box.write("a.cpp", "int main() { return N; }\n")
    box.write(
        "b.cpp",
        '#include <c10/macros/Macros.h>\n#ifndef N\n#define N 1\n#endif\n#include "a.cpp"\n',
    )
    box.write("two.h", "#define N 2\n")
    box.write("empty.h", "")
    said = box.ok(*FAST, "sh", "-ec", f"{line}; g++ ?.o", I=" ".join(flags()))

    assert "whole headers" not in said.err and lean_count(said) == 0
    assert box.run("./a.out").returncode == 2


def test_a_precompiled_header_has_all_of_torch(box):
    box.write("all.cpp", "#include <c10/core/ScalarType.h>\n")
    make_it = ["g++", *flags(), "-x", "c++-header", "-c", "all.cpp", "-o", "all.h.gch"]
    assert lean_count(box.ok(*FAST, *make_it)) == 0

    box.write("a.cpp", SMALL.partition("\n")[2])
    box.ok("g++", *flags(), "-include", "all.h", "-c", "a.cpp")


def test_the_flags_of_a_distribution_are_lean(box):
    box.write("a.cpp", SMALL)
    fedora = ["-O2", "-Wall", "-Werror=format-security", "-Wp,-D_GLIBCXX_ASSERTIONS"]
    assert lean_count(box.ok(*FAST, "g++", *fedora, *flags(), "-c", "a.cpp")) == 1


@pytest.mark.parametrize("words", ["a.c", "--language=c a.cpp", "a.c -x c++"])
def test_a_c_source_keeps_the_macros_of_its_pragmas(box, words):
    for name in ["a.c", "a.cpp"]:
        box.write(name, '#pragma GCC target("avx2")\n#ifdef __AVX2__\nint wide;\n#endif\n')
    box.ok(*FAST, "gcc", *flags()[1:], "-c", *words.split())
    assert "wide" in box.ok("nm", "a.o").out


def test_behind_a_cache(rejected, cache):
    box = rejected
    box.env["NVCCW_LAUNCHER"] = cache.name
    box.write("k.cu", KERNEL)
    command = ["nvcc", *flags(), "--expt-relaxed-constexpr", "-c", "k.cu"]
    box.ok(*FAST, *command)
    lean = (box.project / "k.o").read_bytes()

    box.ok(*FAST, *command)
    assert cache.hits_and_misses(box)[0] >= 1 and (box.project / "k.o").read_bytes() == lean

    box.write("k.cu", KERNEL.replace("* 2", "* 3"))
    before = kernels(box, "k.o")
    box.ok(*FAST, *command)
    assert kernels(box, "k.o") != before
