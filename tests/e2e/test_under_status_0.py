"""Builds and programs that go on after a failure, or without CUDA."""

import pytest

import rig
from workspace import NO_LOCAL

RUN = [*NO_LOCAL, "nvccw", "run", "--"]
AGREED = [*NO_LOCAL, "nvccw", "run", "--yes", "--"]
OPTIONAL = """cmake_minimum_required(VERSION 3.22)
project(p CXX)
include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER AND NOT NEVER)
  enable_language(CUDA)
  add_library(k k.cu)
endif()
"""
RANDOM = "#include <curand.h>\nint main() { int v; return curandGetVersion(&v); }\n"
OLD = "int main(int n, char**) { if (n > 1) cudaThreadSynchronize(); }\n"


@pytest.fixture
def unseen(box):
    """A toolkit that nvccw knows of, and that no build finds."""
    own = box.home / ".local/share/nvccw/toolkits/cuda-12.9"
    own.parent.mkdir(parents=True)
    rig.call("cp", "-al", rig.toolkit_copy("12.9", "to-link"), own)
    box.write(own / "conda-meta/nvccw-finished", "")
    return box


@pytest.fixture
def with_wheel(box):
    """CUDA 12.9 without cuRAND, which a wheel of the active environment has."""
    box.env["VIRTUAL_ENV"] = rig.venv("curand-12", "nvidia-curand-cu12")
    return box.use_toolkit("12.9")


def test_an_optional_cuda_is_wanted_only_with_yes_and_no_explicit_off(unseen):
    box = unseen
    box.write("CMakeLists.txt", OPTIONAL)
    said = box.ok(*RUN, "cmake", "-B", "a").err
    assert "[built-without-cuda]" in said
    assert said.count("nvccw run --yes") == 1
    assert (
        box.ok(*AGREED, "cmake", "-B", "b", "-DUSE_CUDA:BOOL=OFF", "--no-warn-unused-cli").err == ""
    )

    assert "configured in 2 rounds" in box.ok(*AGREED, "cmake", "-B", "c").err
    box.ok(*NO_LOCAL, "make", "-C", "c", "k")


def test_cuda_that_an_option_asks_for_has_to_result(unseen):
    unseen.write("CMakeLists.txt", 'project(p CXX)\nmessage(STATUS "CUDA not found")\n')
    unseen.ok(*AGREED, "cmake", "-B", "a")
    said = unseen.fails(*AGREED, "cmake", "-B", "b", "-DWITH_CUDA=ON").err
    assert "error: the project has CUDA sources, and the build has not used the toolkit" in said


def test_a_goal_that_does_more_than_build_runs_once(unseen):
    unseen.write("Makefile", "deploy: ; @echo >> runs; echo nvcc not found\n")
    unseen.ok(*AGREED, "make", "deploy")
    assert (unseen.project / "runs").read_text() == "\n"


def test_a_script_that_goes_on_gets_its_second_round(box):
    box.use_toolkit("13.0").write("old.cu", OLD)
    box.script("all", "nvcc old.cu -o old; nvcc -c k.cu")
    assert "nvccw run --yes" in box.ok(*RUN, "all").err and not (box.project / "old").exists()
    assert "built in 2 rounds" in box.ok(*AGREED, "all").err
    box.ok("./old")


def test_a_script_that_has_its_own_way_out_runs_once(box):
    box.use_toolkit("13.0")
    box.script("all", "echo >> runs; nvcc -arch=sm_50 -c k.cu || nvcc -c k.cu")
    box.ok(*AGREED, "all")
    assert (box.project / "runs").read_text() == "\n"


def test_a_port_that_does_not_fit_gives_its_own_error_last(box):
    box.use_toolkit("13.0").write("old.cu", "int cudaThreadExit;\n" + OLD)
    box.write("Makefile", "old.o: ; nvcc -c old.cu\n")
    said = box.fails("nvccw", "run", "--toolkit", "13.0", "--", "make").err
    last = said.rpartition("nvccw: error: ")[2]
    assert last.startswith("the source does not compile with its repair: old.cu(1): error")


def test_gxx_is_repaired_on_the_spot_for_an_extension_alone(with_wheel):
    box = with_wheel
    box.write("r.cpp", RANDOM)
    compile_it = f"g++ -I{rig.toolkit('12.9')}/targets/x86_64-linux/include r.cpp"
    box.script(
        "job",
        f"echo >> runs; {compile_it} -c 2> /dev/null || echo no\n"
        f"{compile_it} -DTORCH_EXTENSION_NAME=r -lcurand -o r && ./r && echo fast",
    )
    assert box.ok(*RUN, "job").out == "no\nfast\n"
    assert (box.project / "runs").read_text() == "\n"


def test_a_configure_script_keeps_its_errors_in_a_log(with_wheel):
    box = with_wheel
    box.write("r.c", RANDOM)
    check = "gcc r.c -lcurand > config.log 2>&1 || { echo 'ERROR: no random numbers'; exit 1; }"
    box.script("configure", check)
    assert "curand.h" in box.fails(*RUN, "configure").err
    box.ok(*AGREED, "configure")


@pytest.mark.parametrize("rounding", ["", 'touch -d "@$(date +%s)" config.log'])
def test_a_log_counts_however_its_date_falls_short_of_the_clock(with_wheel, rounding):
    box = with_wheel
    error = "r.c:1:10: fatal error: curand.h: No such file or directory"
    box.script("configure", f"echo '{error}' > config.log\n{rounding}\nexit 1")
    for _ in range(20):
        assert "has no curand.h" in box.fails(*RUN, "configure").err
        (box.project / "config.log").unlink()


@pytest.mark.parametrize("date", ["now", "@$(date +%s)", "tomorrow"])
def test_a_log_of_an_earlier_configure_does_not_count(with_wheel, date):
    box = with_wheel
    box.write("r.c", RANDOM)
    box.script("configure", "exit 1")
    earlier = f"gcc r.c > config.log 2>&1; touch -d {date} config.log"
    box.script("both", f"{earlier}; exec nvccw run -- configure")
    assert box.fails(*NO_LOCAL, "both").err == ""
    assert "curand.h" in (box.project / "config.log").read_text()


def test_a_configured_folder_builds_with_a_plain_make(with_wheel):
    box = with_wheel
    box.write("r.cpp", RANDOM)
    box.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.22)\nproject(p CXX)\nfind_package(CUDA REQUIRED)\n"
        "add_executable(r r.cpp)\ntarget_include_directories(r PRIVATE ${CUDA_INCLUDE_DIRS})\n"
        "target_link_libraries(r ${CUDA_curand_LIBRARY})\n",
    )
    assert "a plain build works" in box.ok(*RUN, "cmake", "-B", "b").err
    box.ok(*NO_LOCAL, "make", "-C", "b")
    box.ok("b/r")
