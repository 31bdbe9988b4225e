"""Real ccache behind nvccw: where it hits, and that no hit is stale."""

import json
import re
import shutil
import time

import pytest

import rig
from compiler_caches import Ccache
from installers import installed

FAST = ["nvccw", "run", "--fast", "--"]
# As torch writes its compiles: full paths, nvcc's long options, and Python's -g.
TORCHS_NINJA = """rule cxx
  command = c++ -MMD -MF $out.d -g -isystem {headers} -I/usr/include/python3.11 -c $in -o $out
  depfile = $out.d
  deps = gcc
rule cuda
  command = nvcc --generate-dependencies-with-compile --dependency-output $out.d -I{headers} $
    -I{root}/include -c $in -o $out
  depfile = $out.d
  deps = gcc
rule link
  command = nvcc $in -o $out
build {root}/build/host.o: cxx {root}/host.cpp
build {root}/build/main.o: cuda {root}/main.cu
build app: link {root}/build/host.o {root}/build/main.o
"""
CHECK = "static const char* where __attribute__((used)) = __FILE__;\n"
MAIN = """#include <cstdio>
#include <library.h>
#ifndef __CUDA_ARCH__
#include <own.h>
#endif
int host();
int main() {
#ifndef __CUDA_ARCH__
  std::printf("%d %d %d", LIBRARY, host(), OWN);
#endif
}
"""


@pytest.fixture(params=["4.7", "newest"])
def cached(request, healthy):
    if request.param == "newest":
        healthy.link("ccache", rig.conda("ccache", "ccache") / "bin/ccache")
    healthy.env["CCACHE_DIR"] = healthy.root / "objects"
    return healthy


def checkout(box, name, environment, library=1):
    """A package as pip unpacks it, and a Python environment with a library's header."""
    root = box.root / f"{name}/pip-install-{len(name)}/package"
    headers = box.root / environment / "lib/python3.11/site-packages/torch/include"
    box.write(headers / "library.h", f"#define LIBRARY {library}\n{CHECK}")
    box.write(root / "include/own.h", "#define OWN 3\n")
    box.write(root / "main.cu", MAIN)
    box.write(root / "host.cpp", "#include <library.h>\nint host() { return 2 * LIBRARY; }\n")
    box.write(root / "build/build.ninja", TORCHS_NINJA.format(root=root, headers=headers))
    return root, headers


def build(box, root, command=FAST, **variables):
    """What the program prints, and how many objects came from the cache."""
    said = box.ok(*command, "ninja", "-C", "build", cwd=root, **variables).err
    hits = re.search(r"ccache had (\d+)", said)
    return box.ok(root / "build/app").out, int(hits[1]) if hits else 0


def edit(box, file, text):
    # ninja compares times, and those of files are coarse.
    time.sleep(0.05)
    box.write(file, text)


@pytest.mark.matrix
def test_it_hits_in_another_folder_of_pips_and_environment_and_is_never_stale(cached):
    first, first_headers = checkout(cached, "first", "env")
    assert build(cached, first) == ("1 2 3", 0)

    second, headers = checkout(cached, "deeper/second", "other-env")
    assert build(cached, second) == ("1 2 3", 2)
    program = (second / "build/app").read_bytes()
    assert bytes(first) not in program and bytes(first_headers) not in program
    assert "no work to do" in cached.ok("ninja", "-C", "build", cwd=second).out

    # The hits have told ninja of this checkout's own headers.
    edit(cached, second / "include/own.h", "#define OWN 4\n")
    assert build(cached, second) == ("1 2 4", 0)
    edit(cached, headers / "library.h", "#define LIBRARY 5\n")
    (second / "build/host.o").unlink()  # -MMD lists no system header
    assert build(cached, second) == ("5 10 4", 0)

    third, _ = checkout(cached, "third", "third-env", library=7)
    assert build(cached, third) == ("7 14 3", 0)


def test_a_project_that_stays_hits_in_another_environment(cached):
    root = cached.project
    cached.write("host.cpp", "#include <library.h>\nint host() { return 2 * LIBRARY; }\n")
    cached.write("main.cu", MAIN)
    cached.write("include/own.h", "#define OWN 3\n")
    for environment, hits in [("env", 0), ("other-env", 2)]:
        _, headers = checkout(cached, "unused", environment)
        cached.write("build/build.ninja", TORCHS_NINJA.format(root=root, headers=headers))
        assert build(cached, root) == ("1 2 3", hits)


def test_a_system_header_is_checked_in_this_environment_however_short_its_path(cached):
    """gcc prefers a header's real path where that is the shorter."""
    for answer in [1, 2]:
        _, headers = checkout(cached, "unused", f"e{answer}", library=answer)
        root = cached.root / f"checkout-{answer}"
        made = root / ("deep/" * 40) / "m.o"
        made.parent.mkdir(parents=True)
        cached.write(root / "m.c", "#include <library.h>\nint main() { return LIBRARY; }\n")
        cached.ok(*FAST, "gcc", "-isystem", headers, "-c", "m.c", "-o", made, cwd=root)
        cached.ok("gcc", made)
        assert cached.run("./a.out").returncode == answer


def test_a_profiles_launcher_gets_the_same(cached):
    run = ["nvccw", "run", "--"]
    for name in ["first", "second"]:
        build(cached, checkout(cached, name, f"{name}-env")[0], run, NVCCW_LAUNCHER="ccache")
    assert Ccache().hits_and_misses(cached) == (2, 2)


def test_flags_in_nvccs_variables_are_part_of_the_key(cached):
    cached.write("n.cu", "int main() { return N; }\n")
    for number in [1, 2]:
        cached.ok(*FAST, "nvcc", "-c", "n.cu", NVCC_APPEND_FLAGS=f"-DN={number}")
        cached.ok("nvcc", "n.o")
        assert cached.run("./a.out").returncode == number


@pytest.mark.parametrize("compile_it", ["nvcc -lineinfo -Xfatbin=-compress=false", "g++ -g -x c++"])
def test_debug_information_names_this_checkout(cached, compile_it):
    for name in ["first", "second"]:
        source = cached.write(f"{name}/f.cu", "#if __NVCC__\n__global__\n#endif\nvoid f() {}\n")
        cached.ok(*FAST, *compile_it.split(), "-c", "f.cu", "-o", "f.o", cwd=source.parent)
    built = source.with_suffix(".o").read_bytes()
    assert b"/second" in built and b"/first" not in built


def test_the_list_of_headers_keeps_its_full_paths(cached):
    made = cached.project / "k.o"
    for _ in range(2):
        cached.ok(*FAST, "nvcc", "-MMD", "-MF", "k.d", "-c", cached.project / "k.cu", "-o", made)
        assert re.match(rf"{made} ?:", (cached.project / "k.d").read_text())
        assert str(cached.project / "k.cu") in (cached.project / "k.d").read_text().split()


@pytest.mark.parametrize("name", ["data.c", "data.S"])
def test_a_file_that_the_assembler_reads_is_not_stale(cached, name):
    text = '.globl data\ndata: .incbin "data.bin"\n'
    cached.write(name, text if name == "data.S" else f"__asm__({json.dumps(text)});\n")
    for content in [b"the first", b"the second"]:
        cached.write("data.bin", content)
        cached.ok(*FAST, "gcc", "-c", name)
        assert content in (cached.project / "data.o").read_bytes()


@pytest.mark.matrix
def test_cmakes_makefiles_rebuild_after_a_hit_and_a_change_of_header(cached):
    lists = (
        "cmake_minimum_required(VERSION 3.22)\nproject(p CXX CUDA)\nadd_subdirectory(src)\n",
        "add_executable(app main.cu host.cpp)\n"
        "target_include_directories(app PRIVATE ${PROJECT_SOURCE_DIR}/include)\n",
    )
    root = cached.root / "with space"
    for _ in range(2):
        shutil.rmtree(root, ignore_errors=True)
        cached.write(root / "CMakeLists.txt", lists[0])
        cached.write(root / "src/CMakeLists.txt", lists[1])
        cached.write(root / "include/n.h", "#define N 1\n")
        cached.write(root / "src/host.cpp", "#include <n.h>\nint host() { return 10 * N; }\n")
        cached.write(
            root / "src/main.cu", "#include <n.h>\nint host();\nint main() { return host() + N; }\n"
        )
        said = cached.ok(*FAST, "sh", "-c", "cmake -B b && cmake --build b", cwd=root).err
    assert "ccache had 2 of 2" in said

    edit(cached, root / "include/n.h", "#define N 2\n")
    cached.ok(*FAST, "cmake", "--build", "b", cwd=root)
    assert cached.run(root / "b/src/app").returncode == 22


def test_the_cache_can_be_turned_off(cached):
    off = {"NVCCW_SKIP_REPAIRS": "compiler-cache", "CCACHE_DIR": cached.root / "unused"}
    build(cached, checkout(cached, "third", "env")[0], **off)
    assert not off["CCACHE_DIR"].exists()


def test_a_warning_keeps_its_colour_on_a_terminal_alone(cached):
    cached.write("w.c", "#warning careful\n")
    compile_it = [*FAST, "gcc", "-c", "w.c"]
    for _ in range(2):
        shown = cached.ok("script", "-qec", " ".join(compile_it), "/dev/null", TERM="xterm").out
        assert re.search(r"\x1b\[[\d;]+m(\x1b\[K)?warning: ", shown)
        logged = cached.ok(*compile_it, TERM="xterm").err
        assert "careful" in logged and "\x1b" not in logged
    assert "ccache had 1 of 1" in shown


def test_a_cache_that_fails_costs_no_build(healthy):
    broken = healthy.script("ccache", 'echo "ccache: error: it is broken" >&2; exit 1')
    root, _ = checkout(healthy, "first", "env")
    assert build(healthy, root, NVCCW_LAUNCHER=broken) == ("1 2 3", 0)


@pytest.mark.slow
def test_doctor_names_a_cache_that_does_not_work_and_fix_installs_one(empty, channel):
    empty.env["CCACHE_DIR"] = empty.root / "objects"
    empty.use_toolkit("12.4").script("ccache", "echo ccache version 3.7.7")
    channel.add("ccache", "4.7.5", {"bin/ccache": b'#!/bin/sh\nexec /usr/bin/ccache "$@"\n'})
    assert "ccache 3.7.7 does not work" in empty.ok("nvccw", "doctor").out

    said = empty.ok(*FAST, "nvcc", "-c", "k.cu")
    assert installed(empty) == []
    empty.pastes(said, ["--cache"], [*FAST, "nvcc", "-c", "k.cu"])
    assert "cache_miss\t1\n" in empty.ok("/usr/bin/ccache", "--print-stats").out
