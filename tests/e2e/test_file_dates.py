"""Stale files with odd dates. ext4 with small inodes is a real file system of whole seconds."""

import pytest

import rig

MAKEFILE = """CUDA_HOME ?= {usual}
app: $(O)main.o $(O)part.o ; nvcc $^ -o $@
$(O)%.o: %.cpp ; g++ -I$(CUDA_HOME)/targets/x86_64-linux/include -c $< -o $@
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
BUILD = "nvccw run --toolkit $other -- make -s"
LATE_BUILD = f"nvccw run --toolkit $other -- sh -c '{AWAIT_A_NEW_SECOND}; make -s'"


@pytest.fixture
def box(box):
    """The project, with CUDA 12.9 in PATH and 13.0 in $other."""
    box.use_toolkit("12.9").env["other"] = rig.toolkit("13.0")
    box.write("Makefile", MAKEFILE.format(usual=rig.toolkit("12.9")))
    box.write("part.cpp", PART)
    box.write("main.cpp", MAIN)
    return box


@pytest.fixture
def on_disk(box):
    """Runs lines of a shell in a copy of the project, on a disk of whole seconds."""
    (box.root / "mounted").mkdir()
    box.ok("/sbin/mkfs.ext4", "-q", "-I", "128", box.root / "disk", "32M")
    return lambda *lines: box.ok("unshare", "-m", "sh", "-ec", ENTER + "\n".join(lines)).out


def test_an_object_of_the_second_in_which_a_run_has_ended_is_not_that_runs(on_disk):
    bare = "rm part.o app; make -s part.o"
    assert on_disk(LATE_BUILD, bare, BUILD, "./app") == "13000 13000\n"


def test_an_object_of_the_second_in_which_a_run_has_begun_is_that_runs(on_disk):
    clean = f"rm *.o app; {AWAIT_A_NEW_SECOND}"
    said = on_disk(BUILD, clean, BUILD, "./app", clean, "nvccw run -- make -s", "./app")
    assert said == "13000 13000\n12090 12090\n"


def test_a_compile_that_fails_does_not_vouch_for_the_earlier_object(box, on_disk):
    box.write("part.cpp", PART + "#if CUDART_VERSION >= 13000\n#error old\n#endif\n")
    fails = f"{BUILD} || echo fails"
    assert on_disk(AWAIT_A_NEW_SECOND, "make -s", fails, fails) == "fails\nfails\n"


def test_the_objects_alone_may_lie_on_that_disk(on_disk):
    link = "cd ../project; ln -s ../mounted objects; export O=objects/"
    bare = "rm objects/part.o app; make -s objects/part.o"
    assert on_disk(link, LATE_BUILD, bare, BUILD, "./app") == "13000 13000\n"


def test_an_object_that_is_dated_in_the_future_is_no_runs(on_disk):
    ahead = "make -s; touch -d '+1 hour' part.o"
    said = on_disk(ahead, BUILD, "./app", "cd ../project", ahead, BUILD, "./app")
    assert said == "13000 13000\n" * 2


def test_an_archive_that_is_dated_in_the_future_gets_the_new_object(box):
    rules = (box.project / "Makefile").read_text().replace("$(O)part.o", "part.a")
    box.write("Makefile", rules + "part.a: part.o ; ar rcs $@ $^\n")
    ahead = "make -s; for file in *; do touch -r $file -d '+9 hour' $file; done"
    edit = "sed -i s/CUDART_VERSION/7/ part.cpp; touch -d '+9 hour' part.cpp"
    said = box.ok("sh", "-ec", f"{ahead}; {BUILD}; ./app; {edit}; {BUILD}; ./app").out
    assert said == "13000 13000\n13000 7\n"


def test_a_plain_run_leaves_nothing_to_remake(on_disk):
    edit = f"touch -d '-1 min' *; make -s; sleep 1; {AWAIT_A_NEW_SECOND}; touch main.cpp"
    plain = "nvccw run -- make"
    assert on_disk(edit, f"{plain} -s", plain) == "make: 'app' is up to date.\n"
