"""What each earlier release stored, used by this build after an upgrade in place."""

import shutil

import pytest

import rig
from installers import NVCCW, installed
from projects import ALL_CODE, Project, kernel_source

RELEASES = ["f9538c3", "76f7599", "625c0d9"]
BUILD_SYSTEMS = ["make", "cmake", "presets", "setuptools"]


def build_released(folder):
    """Leaves only the binary, which is unoptimised since that builds soonest."""
    source = folder / "source"
    source.mkdir(parents=True)
    rig.call("git", "-C", rig.REPOSITORY, "archive", "-o", source / "all.tar", folder.name)
    rig.call("tar", "-xf", "all.tar", cwd=source)

    options = ["-DBUILD_TESTING=OFF", "-DCMAKE_CXX_FLAGS_RELEASE=-O0"]
    rig.call("cmake", "-B", "b", "-G", "Ninja", *options, cwd=source)
    rig.call("cmake", "--build", "b", "--target", "nvccw", cwd=source)
    rig.call("strip", "-o", folder / "nvccw", source / "b/nvccw")
    shutil.rmtree(source)


def install(box, binary):
    (box.bin / "nvccw").unlink()
    shutil.copy(binary, box.bin / "nvccw")


def binary_of(release):
    return rig.installed(release, build_released) / "nvccw"


@pytest.fixture(params=RELEASES)
def released(request, rejected):
    install(rejected.use_own_cache(), binary_of(request.param))
    return rejected


def test_a_toolkit_from_the_first_release(empty):
    install(empty, binary_of("f9538c3"))
    empty.ok(*NVCCW, "fix", "--yes")
    before = installed(empty), empty.ok(*NVCCW, "--version").out

    install(empty, rig.BINARY)
    empty.ok(*NVCCW, "clean", "--yes")
    empty.ok(*NVCCW, "--cubin", "k.cu")
    assert (installed(empty), empty.ok(*NVCCW, "--version").out) == before


@pytest.mark.parametrize("release", RELEASES[1:])
def test_installed_toolchains_and_locks(empty, release):
    install(empty, binary_of(release))
    locked = empty.write("locked/nvccw.toml", 'toolkit = "12.4"').parent
    empty.ok(*NVCCW, "fix", "--yes")
    empty.ok(*NVCCW, "lock", cwd=locked)
    empty.ok(*NVCCW, "sync", "--yes", cwd=locked)
    before = installed(empty), (locked / "nvccw.lock").read_text()

    install(empty, rig.BINARY)
    empty.ok(*NVCCW, "clean", "--yes")
    assert "release 12.9" in empty.ok(*NVCCW, "--version").out
    assert "release 12.4" in empty.ok(*NVCCW, "--version", cwd=locked).out
    assert "Installing" not in empty.ok(*NVCCW, "sync", "--yes", cwd=locked).err
    empty.ok(*NVCCW, "lock", cwd=locked)
    assert (installed(empty), (locked / "nvccw.lock").read_text()) == before


def test_profiles_and_trust_records(released):
    released.write(released.home / ".config/nvccw/nvccw.toml", 'flags = ["-DMINE=1"]\nthreads = 2')
    released.write("tools/cxx", '#!/bin/sh\nexec g++-11 "$@"\n').chmod(0o755)
    released.write(
        "nvccw.toml",
        'toolkit = "12.4"\nhost = "tools/cxx"\narch = ["sm_70"]\ninclude = ["tools"]\n'
        'skip_repairs = ["layout", "cache-stamp"]\n[profiles.old]\narch = "sm_60"\n',
    )
    released.ok("nvccw", "trust")
    before = released.ok("nvccw", "config", "--json").out

    install(released, rig.BINARY)
    assert released.ok("nvccw", "config", "--json").out == before
    released.ok("nvccw", "-c", "k.cu", NVCCW_PROFILE="old")
    assert released.device_code("k.o") == {"sm_60", "compute_60"}
    released.ok("nvccw", "trust", "--revoke")
    released.fails("nvccw", "config")


@pytest.mark.parametrize(
    ("shell", "file"),
    [("bash", ".bashrc"), ("zsh", ".zshrc"), ("fish", ".config/fish/config.fish")],
)
def test_the_start_up_block(released, shell, file):
    startup = released.write(released.home / file, "# mine")
    released.env["SHELL"] = f"/usr/bin/{shell}"
    released.ok("nvccw", "setup")

    install(released, rig.BINARY)
    released.ok(shell, "-ic", "nvcc --ptx k.cu")
    released.ok("nvccw", "setup", "--undo")
    assert startup.read_text() == "# mine"


def test_a_shell_that_was_activated_before_the_upgrade(released):
    upgrade = f"rm {released.bin}/nvccw; cp {rig.BINARY} {released.bin}/nvccw"
    steps = f"""env > before; eval "$(nvccw env)"; {upgrade}; nvcc --ptx k.cu
        eval "$(nvccw env)"; nvcc --ptx k.cu; eval "$(nvccw env --undo)"; env > after"""
    released.ok("sh", "-ec", steps)
    before, after = (
        set((released.project / name).read_text().split()) for name in ["before", "after"]
    )
    assert after == before


@pytest.mark.parametrize("tool", ["cmake", "meson"])
def test_build_folders(released, tool):
    released.write("meson.build", "project('p', 'cuda')\nexecutable('app', 'app.cu')\n")
    released.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.22)\nproject(p CUDA)\nadd_executable(app app.cu)\n",
    )
    configure = {"cmake": "cmake -B b -G Ninja", "meson": "meson setup b"}[tool]
    released.ok("nvccw", "run", "sh", "-c", f"{configure} && ninja -C b")

    install(released, rig.BINARY)
    source = released.project / "app.cu"
    source.write_text(source.read_text().replace("runs", "still runs"))
    released.ok("nvccw", "run", "ninja", "-C", "b")
    assert released.ok("b/app").out == "it still runs\n"


def project_of_0_2(box, system):
    """Only that release kept a record of each folder that it had built."""
    install(box.use_own_cache(), binary_of("625c0d9"))
    project = Project(box, "cmake" if system == "presets" else system)
    if system == "cmake":
        project.command = ["sh", "-c", "cmake -B b -G Ninja && ninja -C b"]
    if system == "make":
        # 0.2 did not look into hidden folders.
        box.write("Makefile", project.files["Makefile"].replace(".objects", "objects"))
    return project


def dated_1970(box):
    return [file for file in box.project.rglob("*") if file.lstat().st_mtime < 86400]


@pytest.mark.parametrize("system", BUILD_SYSTEMS)
def test_a_folder_that_was_moved_to_another_toolkit(box, system):
    project = project_of_0_2(box, system)
    box.write("b.cu", kernel_source("b", needs_12=True))
    project.run()

    install(box, rig.BINARY)
    box.write("a.cu", kernel_source("a", edit=1))
    assert "rounds" not in project.run().err
    assert project.output() == ["12091", "12090", "12090"]


@pytest.mark.parametrize("system", BUILD_SYSTEMS)
def test_a_folder_that_fast_has_trimmed(box, system):
    project = project_of_0_2(box, system)
    project.run("--fast")
    assert project.code() == {"sm_80"}

    install(box, rig.BINARY)
    project.run()
    assert project.code() == ALL_CODE


@pytest.mark.parametrize("toolkit", ["12.9", "13.0", None])
@pytest.mark.parametrize("system", ["make", "cmake", "setuptools"])
def test_a_folder_with_files_dated_1970(box, system, toolkit):
    """0.2 gave that date to what it wanted remade, and a build that then failed left it there."""
    project = project_of_0_2(box, system)
    box.ok(*project.command)
    box.write("b.cu", "a mistake")
    box.fails("nvccw", "run", "--toolkit", "12.9", "--", *project.command)
    assert dated_1970(box)

    install(box, rig.BINARY)
    box.write("b.cu", kernel_source("b"))
    said = project.run(*(["--toolkit", toolkit] if toolkit else [])).err
    is_12 = toolkit == "12.9" if toolkit else "last built, with CUDA 12.9" in said
    assert project.output() == ["12090" if is_12 else "13000"] * 3


def test_a_prebuilt_library_that_was_dated_1970_is_still_linked(box):
    project = project_of_0_2(box, "make")
    box.write("Makefile", "app: libsdk.a\n" + (box.project / "Makefile").read_text())
    box.ok("sh", "-ec", "echo 'int sdk;' | gcc -xc -c - -o sdk.o; ar r libsdk.a sdk.o; rm sdk.o")
    library = box.project / "libsdk.a"
    project.run("--toolkit", "12.9")
    assert dated_1970(box) == [library]
    content = library.read_bytes()

    install(box, rig.BINARY)
    box.write("a.cu", kernel_source("a", edit=1))
    project.run("--toolkit", "12.9")
    assert project.output() == ["12091", "12090", "12090"]
    project.run("--toolkit", "13.0")
    assert project.output() == ["13001", "13000", "13000"]
    assert library.read_bytes() == content


def test_a_folder_of_old_code(box):
    install(box.use_own_cache().use_toolkit("13.0"), binary_of("625c0d9"))
    box.write("old.cu", "void stop() { cudaThreadExit(); }\n")
    box.write("Makefile", "app: app.cu old.cu ; nvcc -arch=sm_35 $^ -o $@\n")
    box.ok("nvccw", "run", "--", "make")

    install(box, rig.BINARY)
    box.write("old.cu", "void stop() { cudaThreadExit(); }\nint edited;\n")
    assert "as when this folder was last built" in box.ok("nvccw", "run", "--", "make").err
    assert box.ok("./app").out == "it runs\n"


@pytest.mark.parametrize("options", [["--fast"], []], ids=["fast", "plain"])
def test_a_folder_with_a_link_to_an_environment(healthy, options):
    """0.2's --fast read a Python environment through a link, which its dependency files name."""
    box = healthy
    install(box.use_own_cache().use_gpus("8.6"), binary_of("625c0d9"))
    header = box.write(box.root / "env/lib/python3.11/site-packages/p/include/n.h", "#define N 1")
    box.write("m.cu", '#include <n.h>\n#include <cstdio>\nint main() { printf("%d", N); }\n')
    compile_m = f"nvcc -MMD -I{header.parent} -c m.cu -o m.o"
    box.write("Makefile", f"m: m.o ; nvcc m.o -o m\nm.o: m.cu ; {compile_m}\n-include m.d\n")
    box.ok("nvccw", "run", "--fast", "--", "make")
    link = box.project / ".nvccw-include-0"
    assert link.is_symlink() and link.name in (box.project / "m.d").read_text()

    install(box, rig.BINARY)
    for value in "23":
        header.write_text(f"#define N {value}")
        box.ok("nvccw", "run", *options, "--", "make")
        assert box.ok("./m").out == value

        # The changelog says that it can go once the folder has been built again.
        link.unlink(missing_ok=True)
