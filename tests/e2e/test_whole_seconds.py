"""Stale files on a real file system whose dates are whole seconds: ext4 with small inodes."""

import pytest

import rig

MAKEFILE = """CUDA_HOME ?= {usual}
app: main.o part.o ; nvcc $^ -o $@
%.o: %.cpp ; g++ -I$(CUDA_HOME)/targets/x86_64-linux/include -c $<
"""
PART = """#include <cuda_runtime_api.h>
int part() { int n; return cudaGetDeviceCount(&n), CUDART_VERSION; }
"""
MAIN = """#include <cuda_runtime_api.h>
#include <stdio.h>
int part();
int main() { printf("%d %d\\n", CUDART_VERSION, part()); }
"""
ENTER = "mount -o loop ../disk ../mounted; cp * ../mounted; cd ../mounted\n"
AWAIT_A_NEW_SECOND = "sleep 0.$(printf %09d $((1000000000 - 1$(date +%N) % 1000000000)))"


@pytest.fixture
def on_disk(box):
    """Runs lines of a shell there, with CUDA 12.9 in PATH and 13.0 in $other."""
    box.use_toolkit("12.9").env["other"] = rig.toolkit("13.0")
    box.write("Makefile", MAKEFILE.format(usual=rig.toolkit("12.9")))
    box.write("part.cpp", PART)
    box.write("main.cpp", MAIN)
    (box.root / "mounted").mkdir()
    box.ok("/sbin/mkfs.ext4", "-q", "-I", "128", box.root / "disk", "32M")
    return lambda *lines: box.ok("unshare", "-m", "sh", "-ec", ENTER + "\n".join(lines)).out


def test_an_object_of_the_second_in_which_a_run_has_ended_is_not_that_runs(on_disk):
    build = "nvccw run --toolkit $other -- make -s"
    bare = "rm part.o app; make -s part.o"
    late_build = f"nvccw run --toolkit $other -- sh -c '{AWAIT_A_NEW_SECOND}; make -s'"
    assert on_disk(late_build, bare, build, "./app") == "13000 13000\n"


def test_an_object_of_the_second_in_which_a_run_has_begun_is_that_runs(on_disk):
    build = "nvccw run --toolkit $other -- make -s"
    clean = f"rm *.o app; {AWAIT_A_NEW_SECOND}"
    said = on_disk(build, clean, build, "./app", clean, "nvccw run -- make -s", "./app")
    assert said == "13000 13000\n12090 12090\n"
