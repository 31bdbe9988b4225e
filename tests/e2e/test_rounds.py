"""`nvccw run` finishes the build: each kind of cure, the record, and what it says."""

import sys
import zipfile

import pytest

import rig
from installers import installed
from processes import type_into
from workspace import NO_LOCAL

RUN = [*NO_LOCAL, "nvccw", "run", "--"]
ASKS_VERSION = """#include <cuda_runtime.h>
int main(void) { int version; return cudaRuntimeGetVersion(&version); }
"""
# CUDA 13 has no such function, and there is no exact port for it.
NEEDS_12 = """#include <cuda_runtime.h>
int first(), host();
int main() {
  return (sizeof(&cudaStreamGetCaptureInfo_v2) == 0) + (first() != CUDART_VERSION) +
         (host() != CUDART_VERSION);
}
"""
THREE_OBJECTS = """ROOT := $(dir $(shell command -v nvcc))..
app: first.o host.o main.o ; nvcc $^ -o $@
%.o: %.cu ; nvcc -c $<
%.o: %.cpp ; g++ -I$(ROOT)/targets/x86_64-linux/include -c $<
"""
MANY_GPUS = "-gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90"


@pytest.fixture
def two_toolkits(box):
    box.use_toolkit("13.0").path.append(rig.toolkit("12.9") / "bin")
    box.write("first.cu", "int first() { return CUDART_VERSION; }\n")
    box.write("host.cpp", "#include <cuda_runtime.h>\nint host() { return CUDART_VERSION; }\n")
    box.write("main.cu", NEEDS_12)
    box.write("Makefile", THREE_OBJECTS)
    return box


def test_a_change_of_toolkit_mixes_nothing_now_or_later(two_toolkits):
    box = two_toolkits
    box.fails("make")
    said = box.ok(*RUN, "make").err
    assert "built in 2 rounds" in said and "CaptureInfo" in said.partition("built in")[2]
    box.ok("./app")

    moved = box.project.rename(box.root / "moved")
    box.project = moved
    box.ok("touch", "first.cu")
    again = box.ok(*RUN, "make")
    assert "as when this folder was last built" in again.err and "main.cu" not in again.out
    box.ok("./app")

    box.ok("touch", "first.cu")
    assert "[mixed-objects]" in box.fails("sh", "-c", 'eval "$(nvccw env)"; make').err

    # Without the record's cures it is CUDA 13 again, and so for every object.
    once = box.fails(*NO_LOCAL, "nvccw", "run", "--once", "--", "make")
    assert "first.cu" in once.out and list(once.help.values()) == ["nvccw run --yes -- make"]


def test_a_script_runs_again_only_with_leave(two_toolkits):
    box = two_toolkits
    job = box.script("job", "echo >> runs; nvcc -c main.cu")
    runs = box.project / "runs"

    said = box.fails(*RUN, job)
    assert runs.read_text() == "\n" and said.err.endswith(f": nvccw run --yes -- {job}\n")

    assert type_into(box, ["nvccw", "run", job], "n").count("[y/N]") == 1
    assert runs.read_text() == "\n" * 2

    box.pastes(said, ["--yes"], [])
    assert runs.read_text() == "\n" * 4 and (box.project / "main.o").exists()


def test_a_conflict_names_both_sides_and_no_spent_command(two_toolkits):
    box = two_toolkits
    box.write("nvccw.toml", 'toolkit = "13.0"')
    said = box.fails(*RUN, "make", "main.o")
    last = said.err.partition("nvccw: error:")[2]
    assert "no toolkit fits" in last and "CaptureInfo" in last and "nvccw.toml" in last
    assert said.out.count("nvcc -c") == 1 and not said.help


def test_cmake_is_configured_afresh_and_mkdir_does_not_stop_the_second_round(two_toolkits):
    box = two_toolkits
    box.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.22)\nproject(p CUDA)\nadd_library(k OBJECT main.cu)\n",
    )
    box.ok(*RUN, "sh", "-c", "mkdir b && cd b && cmake -G Ninja .. && ninja")
    box.ok("sh", "-c", "touch main.cu && ninja -C b")


def test_a_cmake_folder_with_the_users_options_is_not_reset(two_toolkits):
    box = two_toolkits
    box.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.22)\nproject(p CUDA)\nadd_library(k OBJECT main.cu)\n",
    )
    box.ok("cmake", "-B", "b", "-G", "Ninja", "-DMINE=1")
    said = box.fails(*RUN, "ninja", "-C", "b")
    assert "MINE" in (box.project / "b/CMakeCache.txt").read_text()
    box.pastes(said, ["--fresh"], [], inside=NO_LOCAL)


@pytest.mark.parametrize(
    "makefile",
    [
        "KIT := /usr/local/cuda-11.8\nk.ptx: ; $(KIT)/bin/nvcc --ptx k.cu\n",
        "k.ptx:\n\t/usr/local/cuda/bin/nvcc --ptx k.cu\n",
        "KIT := $(addprefix /opt/,elsewhere)\nk.ptx: ; $(KIT)/bin/nvcc --ptx k.cu\n",
        "include ../common.config\nk.ptx: ; $(KIT)/bin/nvcc --ptx k.cu && $(KIT)/bin/ptxas k.ptx\n",
        "k.ptx: ; $(CUDA_HOME)/bin/nvcc --ptx k.cu\n",
    ],
    ids=["a variable of its own", "a fixed path", "a computed one", "an included one", "CUDA_HOME"],
)
def test_a_makefile_that_expects_nvcc_elsewhere(healthy, makefile):
    healthy.write(healthy.root / "common.config", "KIT = /usr/local/cuda\n")
    healthy.write("Makefile", makefile)
    healthy.fails(*NO_LOCAL, "make")
    healthy.ok(*RUN, "make")
    assert "release 12.4" in (healthy.project / "k.ptx").read_text()


@pytest.mark.parametrize("compiler", ["gcc", "clang-14"])
def test_the_host_compiler_gets_the_folders_and_the_program_needs_no_nvccw(healthy, compiler):
    healthy.write("a.c", ASKS_VERSION)
    flags = "-I/usr/local/cuda/include a.c -L/usr/local/cuda/lib64 -lcudart"
    healthy.write("Makefile", f"a: ; {compiler} {flags} -o a\n")
    assert "[toolkit-folders]" in healthy.ok(*RUN, "make").err

    healthy.ok("rm", "-r", healthy.home / ".local")
    healthy.ok(*NO_LOCAL, "./a")


def test_an_empty_machine_is_asked_once(empty):
    empty.write("Makefile", "version: ; nvcc --version > $@.new && mv $@.new $@\n")
    said = empty.fails(*RUN, "make")
    assert list(said.help.values()) == ["nvccw run --yes -- make"] and installed(empty) == []

    shown = type_into(empty, [*RUN, "make"], "y")
    assert shown.count("[y/N]") == 1 and installed(empty) == ["cuda-12.9"]
    assert "release 12.9" in (empty.project / "version").read_text()


def test_the_libraries_of_a_failed_command_are_installed_together(empty, channel):
    for name in ["cufft", "curand"]:
        files = {f"targets/x86_64-linux/include/{name}.h": b""}
        channel.add(f"lib{name}-dev", "11.2", files, depends=["cuda-version 12.4.*"])
    empty.use_toolkit("12.4").write("f.cu", "#include <cufft.h>\n#include <curand.h>\n")

    build = ["nvccw", "run", "--yes", "nvcc", "--ptx", "f.cu", "-lcufft,curand"]
    assert "built in 2 rounds" in empty.ok(*NO_LOCAL, *build).err


@pytest.mark.slow
def test_a_tool_of_the_commands_own_environment(healthy):
    healthy.ok(sys.executable, "-m", "venv", "--without-pip", "env")
    (healthy.project / "env/bin/ninja").symlink_to("/usr/bin/ninja")
    healthy.path = [healthy.bin, healthy.nvcc.parent]
    healthy.write("jit.py", "import subprocess\nsubprocess.run(['ninja', '--version'])\n")
    said = healthy.ok("nvccw", "run", "--yes", "--", "env/bin/python", "jit.py").err
    assert "env/bin in PATH" in said


def test_a_gpu_that_the_profile_names_twice_is_one_gpu(healthy):
    refusal = "echo '`nvidia-smi` failed. Ensure that you have CUDA installed'; false"
    healthy.write("Makefile", f'all: ; @test "$$CUDA_COMPUTE_CAP" || {{ {refusal}; }}\n')
    said = healthy.ok(*RUN, "make", NVCCW_ARCH="sm_86 compute_86").err
    assert "CUDA_COMPUTE_CAP=86 [build-variables]" in said


def test_a_status_of_0_does_not_hide_the_cause(healthy):
    healthy.write("blas.cu", "#include <cusparseLt.h>\n")
    healthy.write("Makefile", "all: ; -nvcc -c blas.cu\n")
    said = healthy.ok(*RUN, "make")
    assert "has no cusparseLt.h" in said.err and "nvccw run --yes -- make" in said.help.values()

    # A notebook shows what nvcc has said, and lives on.
    cell = "import subprocess; print(subprocess.getoutput('nvcc -c blas.cu'))"
    assert "[toolkit-headers-missing]" in healthy.ok(*RUN, sys.executable, "-c", cell).out


def test_a_build_that_went_on_without_cuda_is_told(box):
    box.write(
        "Makefile", "all: ; @command -v nvcc > /dev/null && nvcc --ptx k.cu || echo no nvcc\n"
    )
    toolkits = box.home / ".local/share/nvccw/toolkits"
    toolkits.mkdir(parents=True)
    (toolkits / "cuda").symlink_to(rig.toolkit("12.9"))

    said = box.ok(*RUN, "make")
    assert said.out == "no nvcc\n" and "[built-without-cuda]" in said.err
    box.pastes(said, ["--toolkit"], ["test", "-e", "k.ptx"], inside=NO_LOCAL)


def test_yes_cures_a_failure_that_make_has_ignored(empty):
    empty.write(
        "Makefile",
        "NVCC := $(shell which nvcc)\n$(info nvcc: $(NVCC))\nall: ; $(NVCC) --version k.cu\n",
    )
    assert "[built-without-cuda]" in empty.ok(*RUN, "make").err
    assert "release 12.9" in empty.ok(*NO_LOCAL, "nvccw", "run", "--yes", "make").out


def test_a_build_with_no_code_for_this_gpu_is_told_and_cured(box):
    box.use_toolkit("12.9").use_gpus("12.0", cuda="12.9")
    box.write("Makefile", f"k.fatbin: k.cu ; nvcc --fatbin {MANY_GPUS} k.cu\n")
    box.pastes(box.ok(*RUN, "make"), ["mend that"], [])
    assert box.device_code("k.fatbin") == {"sm_80", "sm_90", "sm_120"}


def test_what_fast_has_built_is_not_up_to_date_for_another_run(healthy):
    healthy.use_gpus("8.6").write("Makefile", f"k.fatbin: k.cu ; nvcc --fatbin {MANY_GPUS} k.cu\n")
    fast = ["nvccw", "run", "--fast", "--", "make"]
    healthy.ok(*fast)
    assert "up to date" in healthy.ok(*fast).out and healthy.device_code("k.fatbin") == {"sm_80"}

    healthy.ok(*RUN, "make")
    assert healthy.device_code("k.fatbin") == {"sm_80", "sm_90"}
    assert "up to date" in healthy.ok(*RUN, "make").out


@pytest.mark.parametrize("cache_option", [[], ["--cache-dir", "wheels"]])
@pytest.mark.parametrize("tool", ["pip", "uv"])
@pytest.mark.matrix
def test_a_wheel_of_fast_is_not_cached_for_a_plain_install(healthy, tool, cache_option):
    healthy.use_gpus("8.6").use_own_cache()
    healthy.write("kern-1/k.cu", (healthy.project / "k.cu").read_text())
    healthy.write(
        "kern-1/setup.py",
        "import os, sys, setuptools\nbuilds = 'bdist_wheel' in sys.argv\n"
        f"assert not builds or os.system('nvcc --fatbin {MANY_GPUS} k.cu') == 0\n"
        "setuptools.setup(name='kern', version='1', data_files=[('.', ['k.fatbin'])] * builds)\n",
    )
    healthy.ok("sh", "-c", "mkdir index && tar czf index/kern-1.tar.gz kern-1")

    python = rig.venv("build-tools", "setuptools", "wheel", "uv") / "bin/python"
    pip = [python, "-m", "pip"] if tool == "pip" else [python.with_name("uv"), "pip"]
    options = ["--no-index", "-f", "index", "--no-build-isolation", *cache_option]
    install = [*pip, "install", *options, *(["-p", python] if tool == "uv" else []), "kern"]
    healthy.ok("nvccw", "run", "--fast", "--", *install, "--target", "fast")
    healthy.ok(*install, "--target", "plain")

    assert healthy.device_code("fast/k.fatbin") == {"sm_80"}
    assert healthy.device_code("plain/k.fatbin") == {"sm_80", "sm_90"}


def test_a_wheel_of_a_named_toolkit_is_not_cached_for_a_plain_install(healthy):
    caches = ["printenv", "PIP_CACHE_DIR", "UV_CACHE_DIR"]
    assert healthy.ok("nvccw", "run", "--toolkit", "12.4", "--", *caches).out.count("/wheels/") == 2
    assert healthy.fails("nvccw", "run", "--", *caches).out == ""


def test_an_isolated_build_gets_the_active_torch(healthy):
    # A stand-in for torch: the files that nvccw reads, and a module that the build imports.
    environment = rig.venv("build-tools", "setuptools", "wheel", "uv")
    healthy.write("site/torch/version.py", "__version__ = '2.8.0'\ncuda = '12.4'\n")
    healthy.write("p/pyproject.toml", "[build-system]\nrequires = []\nbuild-backend = 'b'\n"
                  "backend-path = ['.']\n")  # fmt: skip
    healthy.write("p/b.py", "import torch.version\nfrom setuptools.build_meta import *\n")
    healthy.write("p/setup.py", "import setuptools\nsetuptools.setup(name='p', py_modules=['b'])\n")

    command = [environment / "bin/python", "-m", "pip", "wheel", "--no-deps", "./p"]
    healthy.env["PYTHONPATH"] = healthy.project / "site"
    healthy.fails(*command)
    assert "[active-torch]" in healthy.ok(*RUN, *command).err
    assert "b.py" in zipfile.ZipFile(next(healthy.project.glob("p-*.whl"))).namelist()


def test_an_unknown_option_is_not_taken_for_the_command(healthy):
    said = healthy.fails("nvccw", "run", "--yess", "--", "make").err
    assert "[usage]" in said and "--yess" in said
