"""Old sources on CUDA 13 and new compilers. Each fails bare first. torch's are in extended/."""

import re
import shutil
import tomllib
from pathlib import Path

import pytest

import rig

RUN = ["nvccw", "run", "--"]
SOURCES = Path(__file__).with_name("old_sources")


def folders(version):
    target = rig.toolkit(version) / "targets/x86_64-linux"
    return [f"-I{target}/include", f"-L{target}/lib", f"-Wl,-rpath,{target}/lib"]


def library_headers():
    return [folders("13.0")[0], f"-I{rig.math_headers()}/nvidia/cu13/include"]


@pytest.fixture
def old(box):
    shutil.copytree(SOURCES, box.project, dirs_exist_ok=True)
    return box.use_toolkit("13.0")


def ported(box, ports, *command):
    """Builds what fails bare, and checks that the summary lists those ports and no others."""
    box.fails(*command)
    result = box.ok(*RUN, *command)
    summary = result.err.partition("with these changes:")[2]
    assert set(re.findall(r"command.*\[([a-z0-9-]+)\]$", summary, re.M)) == set(ports.split())
    return result


def prints_what_it_did(box, before):
    """Compares the ported a.out with the one that an old release builds."""
    now = box.ok("./a.out").out
    box.ok(*before)
    assert now and now == box.ok("./a.out").out


def test_removed_architectures_give_way_to_this_gpu(old):
    old.use_gpus("8.9")
    flags = [
        "-gencode=arch=compute_35,code=[sm_35,compute_35]",
        "-gencode=arch=compute_75,code=sm_75",
    ]
    ported(old, "removed-architectures", old.nvcc, *flags, "-fatbin", "k.cu")
    assert old.device_code("k.fatbin") == {"sm_75", "compute_75", "sm_89"}


def test_code_for_this_gpu_is_never_dropped(old):
    old.use_gpus("6.1").path.append(rig.toolkit("12.9") / "bin")
    old.ok(*RUN, "nvcc", "-arch=sm_61", "-fatbin", "k.cu")
    assert "sm_61" in old.device_code("k.fatbin")


@pytest.mark.slow
def test_a_cmake_list_is_ported_and_a_check_is_not(old):
    old.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.22)\nset(CMAKE_CUDA_ARCHITECTURES 35)\nproject(p CUDA)\n"
        "include(CheckCompilerFlag)\ncheck_compiler_flag(CUDA -arch=sm_37 HAS_OLD)\n"
        "check_compiler_flag(CUDA -lineinfo HAS_LINES)\n"
        'file(WRITE answers "${HAS_OLD}/${HAS_LINES}")\n',
    )
    old.fails("cmake", "-B", "bare")
    old.ok(*RUN, "cmake", "-B", "b")
    assert (old.project / "answers").read_text() == "/1"


def test_cxx_11_with_cuda_12_and_the_headers_of_gcc_14(box):
    box.use_toolkit("12.9").use_default_gcc(14).write("v.cu", "#include <vector>\n")
    build = ["nvcc", "-std=c++11", "--ptx", "v.cu"]
    box.fails(*build)
    assert "[gcc-14-dialect]" in box.ok(*RUN, *build, NVCCW_SKIP_REPAIRS="other-compiler").err


def test_warp_functions_with_no_mask(box):
    box.use_toolkit("12.9")
    box.write("w.cu", "__global__ void k(int* x) { *x = __shfl_down(*x, 1) + __any(*x); }\n")
    ported(box, "warp-functions", "nvcc", "-arch=sm_86", "-cubin", "w.cu")
    box.ok("nvcc", "-arch=compute_60", "-code=sm_86", "-cubin", "w.cu", "-o", "by-hand")
    assert (box.project / "w.cubin").read_bytes() == (box.project / "by-hand").read_bytes()


def test_own_atomic_add(old):
    def atomics():
        text = (old.project / "own_atomic_add.ptx").read_text()
        return re.findall(r"\b(?:atom|red)(\.\S+)", text)

    ported(old, "own-atomic-add", "nvcc", "-ptx", "own_atomic_add.cu")
    now = atomics()
    old.ok(rig.toolkit("12.4") / "bin/nvcc", "-arch=sm_52", "-ptx", "own_atomic_add.cu")
    assert len(now) == 3 and now == atomics()


def test_thread_functions(old):
    ported(old, "cuda-thread", "gcc", "thread.c", *folders("13.0"), "-lcudart")
    prints_what_it_did(old, ["gcc", "-w", "thread.c", *folders("12.9"), "-lcudart"])


def test_an_object_that_calls_a_thread_function_undeclared(old):
    old.write("m.c", "int main() { return cudaThreadExit() != cudaDeviceReset(); }\n")
    old.ok("gcc", "-w", "-fPIC", "-c", "m.c")
    libraries = " ".join([*folders("13.0")[1:], "-lcudart"])
    old.write("Makefile", f"all:\n\tgcc m.o {libraries}\n\tgcc -shared m.o {libraries} -o m.so\n")

    ported(old, "cuda-thread", "make")
    old.ok("./a.out")
    assert "cudaThread" not in old.ok("nm", "-D", "m.so").out


@pytest.mark.parametrize("language", ["c", "c++"])
@pytest.mark.parametrize(
    ("api", "calls"),
    [
        (
            "runtime",
            "prefetch 16 to device 3, flags 0\nprefetch 32 to host 0, flags 0\n"
            "advise 64 for device 1\n1 edge with no data\n",
        ),
        (
            "driver",
            "context on 2 with no parameters, flags 0\nprefetch 16 to host 0, flags 0\n"
            "advise 64 for device 1\n",
        ),
    ],
)
def test_changed_arguments(old, api, calls, language):
    compile_it = ["-x", language, "-c", f"{api}_arguments.c", "-o", "calls.o"]
    old.ok("gcc", *folders("12.9"), *compile_it)
    ported(old, f"cuda-{api}-arguments", "gcc", *folders("13.0"), *compile_it)

    old.ok("objcopy", "--redefine-sym", "_Z8call_allv=call_all", "calls.o")
    old.ok("gcc", "printing_cuda.c", "calls.o", *folders("13.0"), "-lcudart")
    assert old.ok("./a.out").out == calls


def test_removed_fields_are_those_of_the_right_device(old):
    ported(old, "device-fields", "nvcc", "-x", "cu", "-c", "device_fields.cpp")
    old.ok("gcc", "printing_cuda.c", "device_fields.o", *folders("13.0"), "-lcudart", "-lstdc++")
    assert old.ok("./a.out").out == "1000 1000.5 7\n"


def test_a_variable_with_a_removed_fields_name_is_no_guess(old):
    old.write(
        "f.cpp",
        "#include <cuda_runtime.h>\nstruct Own { int clockRate; };\n"
        "int f(cudaDeviceProp& p) { return p.clockRate; }\n",
    )
    said = old.fails(*RUN, "g++", *folders("13.0"), "-c", "f.cpp").err
    assert "has no member named" in said and "nvccw_port" not in said


def test_inner_headers_of_the_runtime(old):
    old.write("t.c", "#include <texture_fetch_functions.h>\ncudaTextureObject_t texture;\n")
    ported(old, "cuda-headers", "gcc", *folders("13.0"), "-c", "t.c")


def test_nvtx(old):
    headers = rig.conda("nvtx-13.0", "cuda-nvtx-dev", "cuda-version=13.0")
    old.write("n.c", '#include <nvToolsExt.h>\nint main() { nvtxRangePushA("a"); }\n')
    ported(old, "nvtx", "gcc", f"-I{headers}/targets/x86_64-linux/include", "n.c", "-lnvToolsExt")
    old.ok("./a.out")


@pytest.mark.slow
def test_names_of_thrust_and_cub(old):
    ported(old, "cccl-names cccl-dialect", "nvcc", "-std=c++14", "cccl_names.cu")
    prints_what_it_did(old, [rig.toolkit("12.4") / "bin/nvcc", "-std=c++14", "cccl_names.cu"])


@pytest.mark.slow
def test_a_shared_pointer_to_a_type_of_thrust(old):
    old.write(
        "p.cu",
        "#include <memory>\n#include <thrust/pair.h>\nusing P = thrust::pair<int, int>;\n"
        "int main() { std::shared_ptr<P> p = std::make_unique<P>(3, 4); return p->second - 4; }\n",
    )
    ported(old.use_default_gcc(12), "cccl-to-address", "nvcc", "p.cu")
    old.ok("./a.out")


def test_results_of_cufft_and_algorithms_of_cusparse(old):
    old.write(
        "e.c",
        "#include <cufft.h>\n#include <cusparse.h>\n#include <stdio.h>\n"
        'int main() { printf("%d %d %d", CUFFT_PARSE_ERROR, CUFFT_LICENSE_ERROR,\n'
        "CUSPARSE_CSRMM_ALG1); }\n",
    )
    ported(old, "cufft-results cusparse-algorithms", "gcc", *library_headers(), "e.c")
    assert old.ok("./a.out").out == "12 15 4"


@pytest.mark.parametrize("kind", ["GENERAL", "SYMMETRIC"])
def test_an_old_sparse_product_is_ported_for_a_general_matrix_alone(old, kind):
    old.write(
        "s.cpp",
        "#include <cusparse_v2.h>\nvoid f(cusparseMatDescr_t d, float* x, int* i) {\n"
        f"cusparseSetMatType(d, CUSPARSE_MATRIX_TYPE_{kind});\n"
        "cusparseScsrmv(0, CUSPARSE_OPERATION_TRANSPOSE, 1, 1, 1, x, d, x, i, i, x, x, x); }\n",
    )
    build = ["g++", *library_headers(), "-c", "s.cpp"]
    if kind == "GENERAL":
        ported(old, "cusparse-products", *build)
        assert "cusparseSpMV" in old.ok("nm", "s.o").out
    else:
        assert "cusparseSpMV" in old.fails(*RUN, *build).err.partition("nvccw: error")[2]


@pytest.mark.parametrize("compiler", ["nvcc", "g++"])
def test_an_include_folder_that_is_relative_to_setup_py(old, compiler):
    """torch's ninja runs in build/temp, and names each source by its whole path."""
    for name in ["setup.py", "inc/own.h", "temp/stamp"]:
        old.write(name, "")
    old.write("src/a.cpp", '#include "own.h"\n')
    old.write("src/b.cpp", '#include "misspelt.h"\n')

    def build(source, flag):
        return ["sh", "-c", f"cd temp && {compiler} {flag} -Iinc -c {old.project}/src/{source}"]

    run = ["nvccw", "run", "--yes", "--"]
    for source, flag in [("a.cpp", "-DOTHER"), ("b.cpp", "-DTORCH_EXTENSION_NAME=k")]:
        assert "round 2" not in old.fails(*run, *build(source, flag)).err
    said = old.ok(*run, *build("a.cpp", "-DTORCH_EXTENSION_NAME=k")).err
    assert "[torch-include-folders]" in said


@pytest.mark.parametrize("other", ["src/setup.py", "installed/own.h"])
def test_a_relative_include_folder_that_is_in_doubt_gets_no_port(old, other):
    for name in ["setup.py", "inc/own.h", "inc/more.h", "src/inc/more.h", "temp/stamp", other]:
        old.write(name, "")
    old.write("src/a.cpp", '#include "more.h"\n')

    flags = f"-DTORCH_EXTENSION_NAME=k -Iinc -I{old.project}/installed"
    build = f"cd temp && g++ {flags} -c {old.project}/src/a.cpp"
    assert "round 2" not in old.fails("nvccw", "run", "--yes", "--", "sh", "-c", build).err


def test_thrusts_headers_come_after_the_sources_macros(old):
    command = ["g++", "thrust_includes.cpp"]
    old.env["NVCCW_SKIP_REPAIRS"] = "toolkit-folders"
    ported(old, "cccl-folder cccl-includes", *command, *folders("13.0"))
    assert old.ok("./a.out").out == "2 3\n"


def test_standard_headers_come_after_the_sources_macros(old):
    ported(old, "standard-headers", rig.gxx(15), "standard_headers.cpp")
    assert old.ok("./a.out").out == "255 1 8\n"


@pytest.mark.parametrize(
    ("port", "name", "source"),
    [
        ("old-c", "a.c", 'main() { puts("old"); return 0; }'),
        ("c-before-c23", "a.c", "typedef char bool;\nint printf(const char*, ...);\n"
         'int main() { bool two = 2; printf("%d", two); }'),
        ("old-cxx", "a.cpp", '#include <cstdio>\nint main() throw(int) { std::puts("old"); }'),
    ],
)  # fmt: skip
def test_old_languages(old, port, name, source):
    old.write(name, source + "\n")
    ported(old, port, str(rig.gxx(15)).replace("-g++", "-gcc"), name, "-lstdc++")
    standard = ["-std=gnu++14"] if name == "a.cpp" else []
    prints_what_it_did(old, ["gcc-11", *standard, name, "-lstdc++"])


def test_removed_flags(old):
    ported(
        old, "removed-flags", "nvcc", "-Xptxas", "-v,-abi=no", "-Xopencc", "-O2", "-cubin", "k.cu"
    )


def test_a_link_by_gcc(old):
    old.write(
        "m.cu", "__global__ void k() {}\nint main(int n, char**) { if (n > 1) k<<<1, 1>>>(); }"
    )
    old.ok("nvcc", "-c", "m.cu")
    ported(old, "cxx-runtime", "gcc", "m.o", *folders("13.0"), "-lcudart")
    old.ok("./a.out")


def test_a_link_by_gcc_whose_script_has_found_no_runtime(old):
    """The runtime is that of the nvcc which has compiled, and not that of the one in PATH."""
    old.write(
        "m.cu",
        "__global__ void k() {}\n"
        "int main() { int v = 0; cudaRuntimeGetVersion(&v); return v != CUDART_VERSION; }\n",
    )
    old.write("Makefile", f"all:\n\t{rig.toolkit('12.4')}/bin/nvcc -c m.cu\n\tg++ m.o\n")
    ported(old, "cuda-runtime-link", "make")
    old.ok("./a.out")


def test_a_minimum_that_cmake_4_refuses(box):
    box.path.insert(1, rig.conda("cmake-4", "cmake=4") / "bin")
    box.write("CMakeLists.txt", "cmake_minimum_required(VERSION 2.8)\nproject(p NONE)\n")
    box.fails("cmake", "-B", "bare")
    assert "cmake-minimum" in box.ok(*RUN, "cmake", "-B", "b").err


def test_a_files_own_stand_in_wins_over_a_port_that_another_file_needs(old):
    start = "#include <cuda_runtime.h>\n"
    old.write("a.cpp", start + "void a() { cudaThreadExit(); }\n")
    old.write("b.cpp", start + "int cudaThreadExit() { return 7; }\n")
    old.write("Makefile", f"CXXFLAGS = {folders('13.0')[0]}\nall: a.o b.o\n")

    last_round = ported(old, "cuda-thread", "make").err.partition("round 2")[2]
    assert "in 1 command:" in last_round and "error" not in last_round


def test_the_profile_turns_ports_on_and_off(old):
    command = ["-arch=sm_35", "-ptx", "k.cu"]
    old.fails("nvccw", *command)
    assert old.ok("nvccw", *command, NVCCW_PORT="true").err == ""
    old.fails("nvccw", *command, "-o", "/dev/null", NVCCW_PORT="true")

    old.fails(*RUN, "nvcc", *command, NVCCW_PORT="false")
    old.fails(*RUN, "nvcc", *command, NVCCW_SKIP_PORTS="removed-architectures")
    assert "cuda-thread" in old.fails("nvccw", *command, NVCCW_SKIP_PORTS="cuda-tread").err


def test_what_has_no_port_says_what_replaces_it(old):
    old.write("t.cu", "cusparseHybMat_t matrix;\nvoid f() { cudaThreadExit(); }\n")
    said = old.fails(*RUN, "nvcc", "-ptx", "t.cu").err
    assert "round 2" not in said
    assert re.search(r"CUDA 11.*cusparseSpMV", said.partition("nvccw: error")[2], re.S)


def test_explain_lists_each_port(box):
    rows = tomllib.loads((rig.REPOSITORY / "config/ports.toml").read_text())["port"]
    listed = re.findall(r"^\| `(.*?)` \|", box.ok("nvccw", "explain", "--ports").out, re.MULTILINE)
    assert listed == [row["name"] for row in rows]
