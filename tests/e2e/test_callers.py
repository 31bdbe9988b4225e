"""Real callers on a machine whose default gcc the toolkit rejects."""

import json
import re
from pathlib import Path

import pytest

import rig
from processes import in_shell
from workspace import NO_LOCAL

RUN = ["nvccw", "run", "--"]

PYCUDA = """import sys, warnings
warnings.simplefilter("error")
from pycuda.compiler import compile
for prefix in ["", "#include <pycuda-complex.hpp>\\n"]:
    source = prefix + 'extern "C" __global__ void k(int* x) { *x = 1; }'
    cubin = compile(source, arch="sm_86", no_extern_c=True)
    assert cubin.startswith(b"\\x7fELF")
    print(b".debug_line" in cubin)
"""


def test_pycuda(rejected):
    python = rig.pycuda() / "bin/python"
    stub = rig.toolkit("12.4") / "targets/x86_64-linux/lib/stubs/libcuda.so"
    rejected.env["LD_LIBRARY_PATH"] = rejected.link("libcuda.so.1", stub).parent
    rejected.use_own_cache()
    assert "unsupported GNU version" in rejected.fails(python, "-c", PYCUDA).err
    rejected.link("nvcc", rig.BINARY)
    assert rejected.ok(python, "-c", PYCUDA).out == "False\nFalse\n"
    # Its disk cache notices a profile that changes the code.
    rejected.write("nvccw.toml", 'flags = ["-lineinfo"]')
    assert rejected.ok(*RUN, python, "-c", PYCUDA).out == "True\nTrue\n"


SOURCES = {
    "part.cu": "__device__ int part() { return 1; }\n",
    "main.cu": "__device__ int part();\n__global__ void k() { part(); }\nint main() {}\n",
    "host.cpp": "#include <cuda_runtime_api.h>\nint main() { return CUDART_VERSION != 12040; }\n",
    "only.cu": "__global__ void k() {}\nint main() {}\n",
}
LANGUAGE = """cmake_minimum_required(VERSION 3.22)
project(p CXX)
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
add_executable(app main.cu part.cu)
set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
add_executable(host host.cpp)
target_link_libraries(host CUDA::cudart)
"""
LEGACY = """cmake_minimum_required(VERSION 3.22)
project(p C CXX)
find_package(CUDA REQUIRED)
cuda_add_executable(app only.cu)
cuda_add_executable(host host.cpp)
"""


@pytest.mark.parametrize(
    ("release", "generator", "project"),
    [
        ("3.25", "Ninja", "language"),
        ("3.25", "Unix Makefiles", "language"),
        ("4", "Ninja", "language"),
        ("4", "Unix Makefiles", "language"),
        ("3.25", "Unix Makefiles", "legacy"),
        ("4", "Ninja", "legacy"),
    ],
)
@pytest.mark.matrix
def test_cmake(rejected, release, generator, project):
    cmake = "cmake" if release == "3.25" else rig.conda("cmake-4", "cmake=4") / "bin/cmake"
    assert f"version {release}." in rejected.ok(cmake, "--version").out
    for name, text in SOURCES.items():
        rejected.write(name, text)
    rejected.write("CMakeLists.txt", LANGUAGE if project == "language" else LEGACY)
    rejected.env.update(CC=rejected.bin / "gcc", CXX=rejected.bin / "g++")
    bare = f"{cmake} -B bare -G '{generator}' && {cmake} --build bare"
    rejected.fails("sh", "-c", bare)
    rejected.env["NVCCW_THREADS"] = 2 if release == "4" else None
    rejected.ok(*RUN, cmake, "-B", "build", "-G", generator)
    # The build folder has recorded the facade, and needs no activation.
    rejected.ok(cmake, "--build", "build")
    rejected.ok("build/app")
    rejected.ok("build/host")
    if project == "legacy":
        # Under bare nvcc too, FindCUDA configures and links once more for its dependency lists.
        assert "Building" not in rejected.ok(cmake, "--build", "build").out
    assert not re.search("Building|Linking", rejected.ok(cmake, "--build", "build").out)


@pytest.mark.slow
def test_cmake_with_bare_nvcc_and_the_host_role(rejected):
    for name, text in SOURCES.items():
        rejected.write(name, text)
    rejected.write("CMakeLists.txt", LANGUAGE)
    host = rejected.link("nvccw-host", rig.BINARY)
    rejected.ok("cmake", "-B", "build", "-GNinja", CUDAHOSTCXX=host, CUDACXX=rejected.nvcc)
    assert f"{host} " in rejected.ok("cmake", "--build", "build", "-v", "-t", "app").out
    rejected.ok("build/app")


@pytest.mark.slow
def test_ccbin_nvccw_suits_the_nvcc_that_calls_it(box):
    box.use_toolkit("13.0").use_default_gcc(15)
    box.ok(rig.toolkit("12.0") / "bin/nvcc", "-ccbin", "nvccw", "app.cu", "-o", "app")
    assert box.ok("./app").out == "it runs\n"


def test_the_host_role_cannot_loop(healthy):
    for name in ["nvcc", "nvccw-host"]:
        healthy.link(name, rig.BINARY)
    for name in ["gcc", "g++"]:
        healthy.script(name, 'exec nvccw-host "$@"')
    healthy.env["CUDAHOSTCXX"] = "nvccw-host"
    for nvcc in ["nvcc", healthy.nvcc]:
        for named in [[], ["-ccbin", "nvccw"], ["-ccbin", "nvccw-host"]]:
            healthy.ok(nvcc, *named, "-E", "k.cu")


@pytest.mark.slow
def test_meson(rejected):
    rejected.write("only.cu", SOURCES["only.cu"])
    rejected.write("meson.build", "project('p', 'cuda')\nexecutable('app', 'only.cu')\n")
    rejected.write("nvccw.toml", 'arch = "sm_80"')
    rejected.fails("meson", "setup", "bare")
    assert "(nvcc 12.4." in rejected.ok(*RUN, "meson", "setup", "build").out
    rejected.ok(*RUN, "ninja", "-C", "build")
    rejected.ok("build/app")
    assert "no work to do" in rejected.ok(*RUN, "ninja", "-C", "build").out


def test_makefile(rejected):
    rejected.write("Makefile", "app: app.cu\n\t$(CUDA_HOME)/bin/nvcc -fPIC $< -o $@\n")
    rejected.env["CUDA_HOME"] = rig.toolkit("12.4")
    rejected.fails("make")
    rejected.ok(*RUN, "make")
    assert rejected.ok("./app").out == "it runs\n"


CARGO_PROJECT = {
    "Cargo.toml": '[package]\nname = "app"\nversion = "1.0.0"\n[build-dependencies]\ncc = "1"\n',
    # Debian keeps its crates there, so nothing is downloaded.
    ".cargo/config.toml": '[source.crates-io]\nreplace-with = "debian"\n'
    '[source.debian]\ndirectory = "/usr/share/cargo/registry"\n',
    "build.rs": 'fn main() { cc::Build::new().cuda(true).file("answer.cu").compile("answer"); }\n',
    "src/main.rs": 'extern "C" { fn answer() -> i32; }\n'
    'fn main() { println!("{}", unsafe { answer() }); }\n',
}
ANSWER = """#include <cuda_runtime_api.h>
__global__ void k() {}
extern "C" int answer() { int release = 0; cudaRuntimeGetVersion(&release); return CUDART_VERSION; }
"""


@pytest.mark.slow
def test_rusts_cc_crate(rejected):
    for name, text in (CARGO_PROJECT | {"answer.cu": ANSWER}).items():
        rejected.write(name, text)
    rejected.link("c++", rig.gxx(15))
    build = ["cargo", "build", "--offline"]
    assert "unsupported GNU version" in rejected.fails(*build).err
    assert "warning" not in rejected.ok(*RUN, *build).err
    assert rejected.ok("target/debug/app").out == "12040\n"


# The usual way: libtool drives nvcc, and gives it the flags of a C++ compiler.
AUTOTOOLS_PROJECT = {
    "configure.ac": "AC_INIT([app], [1])\nAM_INIT_AUTOMAKE([foreign])\nAC_PROG_CXX\n"
    "LT_INIT([disable-static])\nAC_PATH_PROG([NVCC], [nvcc])\n"
    "AC_SUBST([CUDA_LIB], [$(dirname $(dirname $NVCC))/lib])\n"
    "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
    "Makefile.am": "lib_LTLIBRARIES = libanswer.la\nlibanswer_la_SOURCES = answer.cu\n"
    "nodist_EXTRA_libanswer_la_SOURCES = none.cpp\nlibanswer_la_LIBADD = -L$(CUDA_LIB) -lcudart\n"
    "bin_PROGRAMS = app\napp_SOURCES = main.cpp\napp_LDADD = libanswer.la\n"
    "app_LDFLAGS = -R$(CUDA_LIB)\n"
    ".cu.lo:\n\t$(LIBTOOL) --tag=CXX --mode=compile $(NVCC) -c $< -o $@\n",
    "main.cpp": 'extern "C" int answer();\nint main() { return answer() != 12040; }\n',
}


@pytest.mark.slow
def test_autotools_with_libtool(rejected):
    for name, text in (AUTOTOOLS_PROJECT | {"answer.cu": ANSWER}).items():
        rejected.write(name, text)
    rejected.ok("autoreconf", "--install")
    configure = ["./configure", f"--prefix={rejected.root}/installed", "CC=gcc-12", "CXX=g++-12"]
    rejected.ok(*RUN, *configure)
    assert "Unknown option '-fPIC'" in rejected.fails("make", f"NVCC={rejected.nvcc}").err

    # The Makefile has recorded the facade. Under `run`, what is built records none.
    rejected.ok(*RUN, "make", "install")
    installed = rejected.root / "installed"
    rejected.ok(installed / "bin/app", LD_LIBRARY_PATH=rig.toolkit("12.4") / "lib")
    for built in ["bin/app", "lib/libanswer.so"]:
        assert "facades" not in rejected.ok("readelf", "-d", installed / built).out


@pytest.mark.slow
@pytest.mark.matrix
@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_clangd_reads_compile_commands_that_name_the_facade(box, generator):
    box.use_toolkit("12.0").use_default_gcc(15)
    box.write("only.cu", "#include <cuda_runtime_api.h>\nstatic_assert(CUDART_VERSION == 12000);\n")
    box.write("wrong.cu", "__global__ void k() { undeclared(); }\n")
    box.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.22)\nproject(p CUDA)\nadd_library(a only.cu wrong.cu)\n"
        "target_include_directories(a PRIVATE .)\n"
        "set_property(TARGET a PROPERTY POSITION_INDEPENDENT_CODE ON)\n",
    )
    box.ok(*RUN, "cmake", "-B", "build", f"-G{generator}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    entries = json.loads((box.project / "build/compile_commands.json").read_text())
    nvcc = Path(entries[0]["command"].split()[0])
    assert "facades" in nvcc.parts

    manual = (rig.REPOSITORY / "docs/build.md").read_text()
    settings = manual.partition("```yaml\n")[2].partition("```")[0]
    box.write(".clangd", settings.replace("TOOLKIT", str(nvcc.parents[1])))
    clangd = [*NO_LOCAL, "clangd"]
    assert "All checks completed, 0 errors" in box.ok(*clangd, "--check=only.cu").err
    assert "undeclared identifier 'undeclared'" in box.fails(*clangd, "--check=wrong.cu").err


def test_bazels_rules_cuda_replayed(rejected):
    """The rules are in no package. They find a toolkit and call its nvcc in this way."""
    find = 'dirname "$(dirname "$(command -v ptxas)")"'
    root = Path(rejected.ok(*in_shell(find)).out.strip())
    for tool in ["nvlink", "fatbinary", "bin2c", "crt/link.stub"]:
        assert (root / "bin" / tool).exists()
    assert ", release 12.4," in rejected.ok(root / "bin/nvcc", "--version").out

    # An action gets no HOME, and a PATH of the compiler's folder and the system's.
    action = ["env", "-i", f"PATH={rejected.bin}:/usr/bin"]
    arguments = ["-ccbin", rejected.bin / "gcc", "-x", "cu", "-c", "k.cu", "-o", "k.o"]
    rejected.fails(*action, rejected.nvcc, *arguments)
    rejected.ok(*action, root / "bin/nvcc", *arguments)
    assert rejected.device_code("k.o") == {"sm_52", "compute_52"}


def cudalink_installation(folder):
    """The folder that CUDALink settles on: that of the first nvcc* within two levels."""
    return sorted([*folder.glob("nvcc*"), *folder.glob("*/nvcc*")])[0].parent


@pytest.mark.slow
def test_cudalink_replayed_with_the_settings_that_setup_writes(box):
    """Mathematica cannot be installed. These are the checks and commands of its NVCCCompiler."""
    base = box.home / ".Mathematica"
    paclet = base / "Paclets/Repository/CUDAResources-Lin64-12.0.1/CUDAToolkit"
    paclet.parent.mkdir(parents=True)
    paclet.symlink_to(rig.toolkit("12.4"))
    box.use_toolkit("13.0").use_default_gcc(15)
    original = b"(** User Mathematica initialization file **)\r\n"
    init = box.write(base / "Kernel/init.m", original)
    printed = box.ok("nvccw", "setup", "mathematica", "--print").out
    assert init.read_bytes() == original
    box.ok("nvccw", "setup", "mathematica")
    assert printed in init.read_text()
    assert "CUDA 12.4 with gcc 12" in printed
    installation, gcc = (
        Path(re.search(f'"{option}" -> "(.*?)"', printed)[1])
        for option in ["CompilerInstallation", "XCompilerInstallation"]
    )
    root = cudalink_installation(installation).parent
    assert (root / "include/cuda_runtime.h").exists()
    assert list((root / "lib64").glob("*cuda*so"))
    assert "12." in box.ok(gcc / "gcc", "--version").out
    assert re.search("release (.*), V", box.ok(installation / "nvcc", "--version").out)[1] == "12.4"

    def compile_with(nvcc, folder, options):
        line = f'"{nvcc}" {options} -m64 --compiler-bindir "{folder}" -O3 -Dmint="long long int"'
        return box.run("sh", "-c", f'{line} -o out "k.cu" 2>&1')

    cubin = "-cubin -arch=sm_50"
    assert compile_with(paclet / "bin/nvcc", box.bin, cubin).returncode != 0
    assert compile_with(installation / "nvcc", gcc, cubin).returncode == 0
    assert box.device_code("out") == {"sm_50"}
    targets = " ".join(f"-gencode=arch=compute_{n},code=sm_{n}" for n in [30, 35, 50, 75])
    library = f'-shared -L"{root}/lib/x64" --compiler-options -fPIC {targets} -I"{root}/include"'
    assert "nvccw: error: " in compile_with(installation / "nvcc", gcc, library).out
    box.env["NVCCW_DROP_REMOVED_ARCH"] = "true"
    assert compile_with(installation / "nvcc", gcc, library).returncode == 0
    assert box.device_code("out") == {"sm_50", "sm_75"}
    box.ok("nvccw", "setup", "--undo", "mathematica")
    assert init.read_bytes() == original
