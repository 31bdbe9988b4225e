"""Each test takes a help line from the message, follows it, and builds again.

The other test_help_lines_*.py have those for sources, for installing and for Python.
"""

import re
import sys

import pytest

import help_lines
import rig
from installers import use_installer
from workspace import NO_LOCAL, words_in_front

RUN = ["nvccw", "run", "--"]
CMAKE = "cmake_minimum_required(VERSION 3.22)\nproject(p CUDA)\nadd_library(k k.cu)\n"
NEWER = "-static-global-template-stub=false"


@pytest.mark.parametrize(
    ("version", "arguments", "advice"),
    [
        ("12.4", ["-arch=sm_120"], "toolkit = "),
        ("12.4", ["-arch=sm_120"], "ptx_fallback = "),
        ("12.4", [NEWER], "toolkit = "),
        ("13.0", ["-arch=sm_60"], "toolkit = "),
        ("13.0", [f"-gencode=arch=compute_{n},code=sm_{n}" for n in [60, 80]], "drop_removed_arch"),
    ],
)
@pytest.mark.matrix
def test_a_line_for_the_profile(box, version, arguments, advice):
    box.use_toolkit("12.9").use_toolkit(version)
    command = ["nvccw", *arguments, "-c", "k.cu"]
    line = box.help_after(*command, having=advice)
    box.pastes_and_builds(command, advice)

    setting, file = re.search(r"put (\w+ = \S+) in (\S+)\)", line).groups()
    box.write(file, setting)
    box.ok(*command)


def test_each_line_of_the_catalogue_with_a_colon_ends_in_a_command():
    page = "".join(f"  help: {help_lines.plain(form)}\n" for form in help_lines.forms())
    assert len(help_lines.commands_in(page)) > 50


@pytest.mark.slow
def test_the_lines_that_only_show_something(healthy):
    looks = {
        form.partition(": ")[2] for form in help_lines.forms() if help_lines.LOOKS.search(form)
    }
    commands = [command for command in looks if command.startswith("nvccw")]
    assert len(commands) > 5
    for command in commands:
        assert healthy.ok("sh", "-c", command).out


def test_run_in_front_of_a_build_whose_log_was_explained(rejected):
    build = ["sh", "-c", "nvcc -c k.cu"]
    explained = rejected.ok("nvccw", "explain", "-", stdin=rejected.fails(*build).stderr)
    rejected.ok(*words_in_front(explained), *build)


def test_a_cmake_folder_that_keeps_the_old_toolkit(healthy):
    healthy.write(
        "CMakeLists.txt", CMAKE + "set_target_properties(k PROPERTIES CUDA_ARCHITECTURES 120)"
    )
    healthy.ok("cmake", "-B", "b", "-G", "Ninja")
    healthy.use_toolkit("12.9")
    healthy.pastes_and_builds([*RUN, "cmake", "--build", "b"], "--fresh")


def test_a_host_compiler_that_cmake_was_told_by_its_path(healthy):
    healthy.write("CMakeLists.txt", CMAKE)
    named = [f"-DCMAKE_CUDA_COMPILER={healthy.nvcc}", f"-DCMAKE_CUDA_HOST_COMPILER={rig.gxx(15)}"]
    configure = ["cmake", "-B", "b", "-G", "Ninja", *named]
    healthy.fails(*configure)
    healthy.ok(*RUN, *configure)
    healthy.ok(*RUN, "ninja", "-C", "b")


def test_a_policy_that_cmake_4_has_dropped(healthy):
    healthy.write("CMakeLists.txt", CMAKE.replace("3.22", "3.0"))
    configure = [*RUN, rig.conda("cmake-4", "cmake=4") / "bin/cmake", "-B", "b", "-G", "Ninja"]
    healthy.pastes_and_builds(configure, "CMAKE_POLICY_VERSION_MINIMUM", NVCCW_PORT="false")


@pytest.mark.slow
def test_wheels_of_two_releases(box):
    box.ok(sys.executable, "-m", "venv", "env")
    box.use_package_index().use_environment(box.project / "env")
    box.ok("pip", "install", "cuda-toolkit[cudart,cccl]==13.0.*")
    box.ok("pip", "install", "nvidia-cuda-nvcc>=13.2")
    box.write("top.cu", "#include <cuda/std/limits>\n__global__ void k() {}\n")

    box.pastes_and_builds([*RUN, "nvcc", "-c", "top.cu"], "pip install", inside=NO_LOCAL)


@pytest.mark.parametrize("architectures", ["", "native"])
@pytest.mark.slow
def test_a_cmake_project_with_no_architecture(healthy, architectures):
    healthy.write("CMakeLists.txt", CMAKE)
    configure = [*RUN, "cmake", "-B", "b", "-G", "Ninja"]
    configure.append(f"-DCMAKE_CUDA_ARCHITECTURES={architectures}")
    healthy.pastes_and_builds(configure, "all-major", then=[*RUN, "ninja", "-C", "b"])


@pytest.fixture
def host_program(box):
    box.write("main.cpp", "#include <cuda_runtime.h>\nint main() { cudaGetLastError(); }")
    box.env["NVCCW_SKIP_REPAIRS"] = "toolkit-folders"
    return box.use_toolkit("12.9"), rig.toolkit("12.9") / "targets/x86_64-linux"


def test_a_cxx_compiler_that_was_given_no_include_folder(host_program):
    box, _ = host_program
    box.pastes_and_builds([*RUN, "g++", "-c", "main.cpp"], "CPATH", inside=NO_LOCAL)


def test_a_link_that_was_given_no_library_folder(host_program):
    box, target = host_program
    link = [*RUN, "g++", f"-I{target}/include", "main.cpp", "-lcudart"]
    box.pastes_and_builds(link, "LIBRARY_PATH", inside=NO_LOCAL)
    box.ok(*NO_LOCAL, *link, re.search(r"or add (-L\S+)", box.fails(*NO_LOCAL, *link).err)[1])


def test_a_program_that_cannot_load_the_runtime(host_program):
    box, target = host_program
    box.ok("g++", f"-I{target}/include", "main.cpp", f"-L{target}/lib", "-lcudart")
    said = box.fails(*NO_LOCAL, *RUN, "./a.out").err
    box.ok(*NO_LOCAL, "./a.out", LD_LIBRARY_PATH=re.search(r"LD_LIBRARY_PATH=(\S+)", said)[1])

    agreed = [*NO_LOCAL, "nvccw", "run", "--yes", "--"]
    assert "[loader-path]" in box.fails(*NO_LOCAL, *RUN, "./a.out").err
    box.fails(*agreed, "./a.out", NVCCW_SKIP_REPAIRS="loader-path")
    shown = box.ok(*agreed, "sh", "-c", './a.out >&2 && ls "$LD_LIBRARY_PATH"').out
    assert shown.startswith("libcudart.so.") and len(shown.split()) == 1


def test_usr_include_in_a_variable(healthy):
    command = ["nvccw", "-c", "app.cu"]
    healthy.pastes_and_builds(command, "unset", CPLUS_INCLUDE_PATH="/usr/include")


def test_a_temporary_folder_that_does_not_exist(healthy):
    healthy.env |= {"TMPDIR": "/nonexistent", "NVCCW_SKIP_REPAIRS": "temp-folder"}
    healthy.pastes_and_builds(["nvccw", "--cubin", "k.cu"], "TMPDIR")


def test_a_temporary_folder_that_is_full(healthy):
    small = ["unshare", "-m", "sh", "-ec", 'mount -t tmpfs -o size=64k none $TMPDIR; "$@"', "sh"]
    healthy.pastes_and_builds(["nvccw", "--cubin", "k.cu"], "TMPDIR", inside=small)


def test_a_submodule_that_was_not_fetched(healthy):
    healthy.write(
        healthy.home / ".gitconfig",
        '[user]\nname = test\nemail = test@example.invalid\n[protocol "file"]\nallow = always\n',
    )
    healthy.write("cutlass/include/cutlass/cutlass.h", "")
    healthy.write("origin/a.cu", "#include <cutlass/cutlass.h>")
    steps = """for name in cutlass origin; do git init -q $name; git -C $name add .; done
        git -C cutlass commit -qm first; git -C origin submodule -q add ../cutlass
        git -C origin commit -qm first; git clone -q origin clone"""
    healthy.ok("sh", "-ec", steps)

    build = [*RUN, "nvcc", "-Icutlass/include", "--cubin", "a.cu"]
    healthy.pastes_and_builds(build, "submodule", cwd=healthy.project / "clone")


@pytest.fixture
def prefix(box):
    prefix = box.root / "toolkit"
    use_installer(box, "micromamba").env["MAMBA_ROOT_PREFIX"] = rig.PACKAGE_CACHE
    rig.call(*rig.conda_create(prefix), "cuda-nvcc-impl", "cuda-version=12.9")
    box.path.insert(1, prefix / "bin")
    return prefix


def test_a_part_for_a_toolkit_of_condas(box, prefix):
    box.write("a.cu", "#include <cuda_profiler_api.h>")
    box.pastes_and_builds(["nvccw", "--cubin", "a.cu"], "toolkit itself", inside=NO_LOCAL)


def test_a_part_of_another_release_in_a_toolkit_of_condas(box, prefix):
    headers = "targets/x86_64-linux/include"
    (prefix / headers / "cuda_runtime.h").unlink()
    rig.call("cp", "-rn", f"{rig.toolkit('12.4') / headers}/.", prefix / "include")
    box.pastes_and_builds(["nvccw", "--cubin", "k.cu"], "release's own", inside=NO_LOCAL)


def test_too_many_compiles_at_once(healthy):
    """A script stands in for a compiler that is killed when it is the third."""
    third_is_killed = (
        "touch $$.runs; sleep 1; set -- *.runs; rm $$.runs; [ $# -le 2 ] || kill -9 $$"
    )
    step = healthy.script("step", third_is_killed)
    targets = "".join(f'add_custom_target(t{n} ALL sh -c "{step} && :" VERBATIM)\n' for n in "abc")
    healthy.write("CMakeLists.txt", "project(p NONE)\n" + targets)
    healthy.ok("cmake", "-B", "b", "-G", "Ninja")
    build = [*RUN, "cmake", "--build", "b"]
    healthy.pastes_and_builds(build, "MAX_JOBS", CMAKE_BUILD_PARALLEL_LEVEL=3)


@pytest.mark.parametrize("advice", ["=native", "=8.0"])
@pytest.mark.matrix
def test_more_device_code_than_the_linker_can_reach(box, advice):
    """A gap in the address space takes up the 2 GB, but for room for two architectures."""
    box.use_toolkit("12.9").use_gpus("8.0")
    box.write("a.cu", "__device__ char table[4 << 20] = {1};\nint main() {}\n")
    gap = (1 << 31) - (14 << 20)
    box.write("gap.ld", f"SECTIONS {{ . += {gap}; }} INSERT BEFORE .data;")
    codes = [f"-gencode=arch=compute_{n},code=sm_{n}" for n in [75, 80, 86, 90]]
    link = [*RUN, "nvcc", *codes, "--no-compress", "-Xlinker=-T,gap.ld", "a.cu"]
    box.pastes_and_builds(link, advice)


@pytest.mark.parametrize(
    ("code", "mode"), [("profile-untrusted", 0o644), ("profile-skipped", 0o666)]
)
def test_a_profile_that_needs_trust(healthy, code, mode):
    healthy.write("nvccw.toml", 'flags = ["-Xcompiler=-B.", "-DNEEDED"]').chmod(mode)
    healthy.write("a.cu", "#ifndef NEEDED\n#error no profile\n#endif\n")
    command = ["nvccw", "--ptx", "a.cu"]
    healthy.pastes_and_builds(command, "trust")

    healthy.ok("nvccw", "trust", "--revoke")
    assert f"[{code}]" in healthy.fails(*command).err
    healthy.pastes(healthy.ok("nvccw", "explain", code), ["trust"], command)


@pytest.mark.parametrize(
    ("code", "advice", "shell"),
    [
        ("shadowed-shim", "this shell", []),
        ("shadowed-shim", "all new shells", ["bash", "-lic", '"$@"', "bash"]),
        ("stale-activation", "eval", []),
    ],
)
@pytest.mark.matrix
def test_a_line_that_activates(rejected, code, advice, shell):
    build = [*shell, "nvcc", "--cubin", "k.cu"]
    rejected.env["SHELL"] = "/bin/bash"
    rejected.write(rejected.home / ".profile", f"PATH={rejected.environment()['PATH']}\n")
    rejected.fails(*build)
    rejected.pastes(rejected.ok("nvccw", "explain", code), [advice], build)


def test_a_version_check_that_was_turned_off(rejected):
    build = ["nvcc", "-allow-unsupported-compiler", "-c", "app.cu"]
    rejected.pastes_and_builds(build, "older gcc", from_log=True, then=[*RUN, *build])


def test_a_profile_that_is_in_the_way(healthy):
    healthy.write("nvccw.toml", "toolkit = ")
    healthy.pastes_and_builds(["nvccw", "init"], "--force", then=["nvccw", "--ptx", "k.cu"])


def test_a_command_with_letters_outside_ascii(healthy):
    healthy.write("projet été/CMakeLists.txt", CMAKE)
    healthy.write("projet été/k.cu", "")
    configure = [*RUN, "cmake", "projet été", "-B", "b", "-DCMAKE_CUDA_ARCHITECTURES="]
    healthy.pastes_and_builds(configure, "all-major", then=[*RUN, "cmake", "--build", "b"])


def test_an_object_that_cannot_go_into_a_shared_library(healthy):
    healthy.write("a.cu", "int count;\nint next() { return ++count; }\n")
    build = [*RUN, "sh", "-c", "nvcc -c a.cu -o a.cu.o && g++ -shared a.cu.o -o a.so"]
    healthy.pastes_and_builds(build, "-fPIC")


def test_a_library_that_needs_the_driver_on_a_machine_with_none(host_program):
    box, target = host_program
    box.write("a.c", "int cuInit(int);\nint start() { return cuInit(0); }")
    box.write("main.c", "int start();\nint main() { return start(); }")
    box.ok("gcc", "-shared", "-fPIC", "a.c", f"-L{target}/lib/stubs", "-lcuda", "-o", "a.so")
    link = [*RUN, "sh", "-c", "gcc $LDFLAGS main.c ./a.so"]
    box.pastes_and_builds(link, "LDFLAGS", inside=NO_LOCAL)


def test_a_list_in_cuda_home(healthy):
    healthy.env["CUDA_HOME"] = f":{rig.toolkit('12.4')}"
    build = ["sh", "-c", "$CUDA_HOME/bin/nvcc --ptx k.cu"]
    healthy.pastes_and_builds([*RUN, *build], "the one toolkit", NVCCW_SKIP_REPAIRS="other-toolkit")


def test_a_host_compiler_for_a_cmake_that_nvccw_cannot_enter(rejected):
    rejected.write("CMakeLists.txt", CMAKE)
    rejected.script("cmake", 'exec env -u LD_PRELOAD /usr/bin/cmake "$@"')
    configure = [*RUN, "cmake", "-B", "b", "-G", "Ninja", f"-DCMAKE_CUDA_COMPILER={rejected.nvcc}"]
    rejected.env["NVCCW_SKIP_REPAIRS"] = "facade"
    rejected.pastes_and_builds(configure, "CMAKE_CUDA_HOST_COMPILER", then=["ninja", "-C", "b"])
