"""`nvccw explain` on logs from other machines. Each log is written for this test, around a tool's
own message, and is model-labelled."""

import json
import re
import textwrap

import pytest

import rig

CUDA = r"C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v12.2\include"
VS = r"C:\Program Files\Microsoft Visual Studio"
MSVC = VS + r"\2022\Community\VC\Tools\MSVC\14.44.35207"
RANGE = "Only the versions between 2017 and 2022 (inclusive) are supported!"
CRASH = "nvcc error   : 'cudafe++' died with status 0xC0000005 (ACCESS_VIOLATION)"
NO_VS = "nvcc fatal   : nvcc cannot find a supported version of Microsoft Visual Studio. "
ASM = "error: asm operand type size(8) does not match type/size implied by constraint 'r'"

LOGS = {
    "host-too-new": [
        "host_config.h:129:2: error: #error -- unsupported GNU version! gcc versions later than 8",
        "host_config.h:115:2: Fehler: #error -- unsupported GNU version! gcc 4.9 and up are not",
        "error: -- unsupported clang version! clang version must be less than 16 and greater",
        rf"{CUDA}\crt/host_config.h(157): fatal error C1189: #error:  -- unsupported Microsoft "
        f"Visual Studio version! {RANGE}",
        "#error:  -- unsupported Microsoft Visual Studio version! Only the versions 2012, 2013, "
        "2015 and 2017 are supported!",
        "ERROR: No supported gcc/g++ host compiler found, but clang-15 is available.",
        NO_VS + "Only the versions 2010, 2012, and 2013 are supported",
        "nvcc fatal   : The version ('9.1') of the host compiler ('Apple clang') is not supported",
        "g++ (15.2.0) is greater than the maximum required version by CUDA 12.8. Please make sure",
    ],
    "host-too-old": [
        "g++ (4.8.5) is less than the minimum required version by CUDA 12.1 (6.0.0).",
        NO_VS + RANGE,
        f"-ccbin {VS} 14.0\\VC\\bin\n-- unsupported Microsoft Visual Studio version! {RANGE}",
    ],
    "host-missing": [
        "gcc: error trying to exec 'cc1plus': execvp: No such file or directory",
        "gcc: erreur fatale: impossible d'exécuter « cc1plus »: execvp: Aucun fichier ou dossier",
        "gcc: No such file or directory\n"
        "nvcc fatal   : Failed to preprocess host compiler properties.",
    ],
    "host-unusable": [
        "nvcc fatal   : Unsupported host compiler 'icpx'",
        'crt/host_defines.h:67:2: error: "libc++ is not supported on x86 system"',
    ],
    "host-headers-too-new": [
        '/usr/include/c++/15/type_traits(554): error: identifier "__is_pointer" is undefined',
        "/usr/lib/gcc/x86_64/14/include/g++-v14/type_traits(529): error: type name is not allowed",
        '/usr/include/stdlib.h(141): error: identifier "_Float64x" is undefined',
        "/usr/include/bits/floatn-common.h(214): error: invalid combination of type specifiers",
        rf"{MSVC}\include\type_traits(538): error : expression must have a constant value",
    ],
    "glibc-header-conflict": [
        "/usr/include/x86_64-linux-gnu/bits/mathcalls.h(206): error: exception specification is "
        'incompatible with that of previous function "rsqrt" (declared at line 629)',
        '/usr/include/bits/math-vector.h(106): error: identifier "__SVFloat32_t" is undefined',
        '/usr/include/bits/math-vector-64.h(42): error: identifier "__SVBool_t" is undefined',
        '/usr/include/stdio.h(189): error: attribute "__malloc__" does not take arguments',
        '/usr/include/bits/floatn.h(73): error: identifier "__float128" is undefined',
        "/usr/include/bits/stdio2.h(55): error: linkage specification is incompatible with "
        'previous "vsprintf"',
    ],
    "bad-pair": [
        "/usr/include/c++/11/bits/std_function.h:530:146: 错误：参数包未用‘...’展开",
        "/usr/include/c++/6/tuple:605:4: error: parameter packs not expanded with ‘...’:",
        rf"{CUDA}\thrust/system/cuda/detail/sort.h(93): error C2993: 'T': illegal type for "
        "non-type template parameter '__formal'",
        "/usr/include/c++/10/chrono:428:27: internal compiler error: Segmentation fault",
        rf'{MSVC}\include\xutility(1309): error: expected a "("',
        '/usr/include/c++/11/bits/stl_pair.h(460): error: argument list for class template "x"',
        "avx512fp16intrin.h(38): error: vector_size attribute requires an arithmetic or enum type",
        "pybind11/detail/../cast.h:45:120: error: expected template-name before ‘<’ token",
    ],
    "isystem-usr-include": [
        "/usr/include/c++/9/cstdlib:75:15: fatal error: stdlib.h: No such file or directory",
        "/usr/include/c++/9/cmath:45:15: schwerwiegender Fehler: math.h: Datei nicht gefunden",
    ],
    "libstdcxx-mismatch": [
        "io.cpp:12: undefined reference to `std::__cxx11::basic_ostringstream<char, "
        "std::char_traits<char>, std::allocator<char> >::basic_ostringstream()'",
        "io.cpp:(.text+0x5e): undefined reference to `std::__throw_bad_array_new_length()'",
        "io.cpp:(.text+0x5e): référence indéfinie vers « __cxa_call_terminate »",
        "./app: /opt/lib/libstdc++.so.6: version `GLIBCXX_3.4.32' not found (required by ./app)",
    ],
    "mixed-toolkit-versions": [
        "k.o: undefined reference to `__cudaRegisterFatBinaryEnd'",
        "ptxas /tmp/tmpxft_1-6_k.ptx, line 9; fatal   : Unsupported .version 8.8; current version "
        "is '8.4'",
        'k.cudafe1.stub.c:13:27: error: macro "__cudaLaunch" passed 2 arguments, but takes just 1',
    ],
    "toolkit-part-missing": [
        "sh: line 1: cicc: command not found",
        "sh: 1: /opt/env/bin/../nvvm/bin/cicc: not found",
        "'cicc' is not recognized as an internal or external command,",
        'Der Befehl "cicc" ist entweder falsch geschrieben oder konnte nicht gefunden werden.',
        "'cicc' 不是内部或外部命令，也不是可运行的程序",
    ],
    "toolkit-headers-missing": [
        "<command-line>: fatal error: cuda_runtime.h: No such file or directory",
        "ops.h:7:10: fatal error: 'cusparse.h' file not found",
        "ops.h:7:10: 致命错误：cublas_v2.h：没有那个文件或目录",
        "ops.h:7:10: erreur fatale : cub/cub.cuh : Aucun fichier ou dossier de ce type",
        "ops.h(7): fatal error C1083: 无法打开包括文件: “cuda.h”: No such file or directory",
    ],
    "cuda-libs-not-found": [
        "/usr/bin/ld: cannot find -lcuda: No such file or directory",
        "/usr/bin/ld: -lcudart kann nicht gefunden werden",
        "/usr/bin/ld: 找不到 -lcublas",
        "mold: fatal: library not found: cudart_static",
        "k.o: undefined reference to `__cudaRegisterFatBinaryEnd'\n"
        "k.o: undefined reference to `__cudaUnregisterFatBinary'",
        "LINK : fatal error LNK1181: impossible d'ouvrir le fichier en entrée 'cudart.lib'",
    ],
    "nvlink-empty-archive": ["nvlink fatal   : Could not open input file '/usr/lib64/librt.a'"],
    "arch-too-new": [
        "nvcc fatal   : Unsupported gpu architecture 'compute_120'",
        "nvcc fatal   : Value 'sm_90a' is not defined for option 'gpu-architecture'",
        "nvcc fatal   : Unsupported gpu architecture 'compute_130'",
        "/usr/local/cuda-7.5/bin/nvcc\nnvcc fatal   : Unsupported gpu architecture 'compute_61'",
    ],
    "arch-too-old": [
        "nvcc fatal   : Unsupported gpu architecture 'compute_70'",
        "nvcc fatal   : Value 'sm_30' is not defined for option 'gpu-architecture'",
    ],
    "arch-native": ["nvcc fatal   : Unsupported gpu architecture 'compute_native'"],
    "arch-unknown": ["nvcc fatal   : Unsupported gpu architecture 'compute_'"],
    "arch-unknown-to-pytorch": ["ValueError: Unknown CUDA arch (8.9+PTX) or GPU not supported"],
    "ptx-newer-than-driver": ["cuModuleLoadData failed: CUDA_ERROR_UNSUPPORTED_PTX_VERSION"],
    "driver-too-old": ["CUDA driver version is insufficient for CUDA runtime version"],
    "no-kernel-image": ["no kernel image is available for execution on the device"],
    "host-flag-to-nvcc": [
        "nvcc fatal   : Unknown option '-march=native'",
        "nvcc fatal   : Unknown option 'pthread'",
        "nvcc fatal   : Don't know what to do with '/usr/lib/libz.so.1'",
        "nvcc fatal   : 'fast': expected a number",
        "gcc: error: unrecognized command-line option '-Wl'; did you mean '-W'?",
    ],
    "option-too-new": ["nvcc fatal   : Unknown option '-compress-mode=size'"],
    "no-32-bit": [
        "nvcc fatal   : Unknown option '-m32'",
        "nvcc fatal   : Value '32' is not defined for option 'machine'",
        "nvcc fatal   : 32 bit compilation is only supported for Microsoft Visual Studio 2013 and",
        "nvcc fatal   : Compiling in the 32-bit mode for device architecture 'sm_90' is not",
    ],
    "ccbin-duplicated": ["nvcc fatal   : redefinition of argument 'compiler-bindir'"],
    "option-duplicated": ["nvcc fatal   : redefinition of argument 'std'"],
    "std-unsupported": ["nvcc fatal   : Value 'c++20' is not defined for option 'std'"],
    "std-too-old": [
        "cpp_dialect.h(78): fatal error C1189: #error: Thrust requires at least C++17."
    ],
    "out-of-memory": [
        "nvcc error   : 'ptxas' died due to signal 9 (Kill signal)",
        "gcc: fatal error: Killed signal terminated program cc1plus",
        "k.cu(1): fatal error C1060: le compilateur n'a plus d'espace",
    ],
    "disk-full": ["fatal error: error writing to /tmp/tmpxft_1-4_k.ii: No space left on device"],
    "temp-dir": [
        "nvcc fatal   : Could not open output file '/scratch/job/tmpxft_00000a1b_0000000a'",
        "cc1plus: fatal error: /tmp/tmpxft_0000000c-6_k.cudafe1.cpp: No such file or directory",
    ],
    "frontend-crash": [
        "nvcc error   : 'cicc' died due to signal 11 (Invalid memory reference)",
        rf"-ccbin {MSVC}\bin\HostX64\x64" + "\n" + CRASH,
    ],
    "cl-not-in-path": ["nvcc fatal   : Cannot find compiler 'cl.exe' in PATH"],
    "cl-path-vs-ccbin": [
        "nvcc fatal   : cl.exe in PATH (D:/a/bin) is different than one specified with "
        "-ccbin (D:/b)"
    ],
    "vcvars-failed": [
        "nvcc fatal   : Could not set up the environment for Microsoft Visual Studio using "
        "'D:/v.bat'"
    ],
    "vcvars-not-found": [
        "nvcc fatal   : Microsoft Visual Studio configuration file '(null)' could not be found for "
        "installation at 'D:/VC/bin/../..'"
    ],
    "x86-cl": [
        rf"-ccbin {MSVC}\bin\HostX86\x86" + "\n" + CRASH,
        rf"{CUDA}\cuda_fp16.hpp(1906): {ASM}",
        rf"{MSVC}\include\vcruntime_new.h(48): error: first parameter of allocation function must "
        'be of type "size_t"',
    ],
    "host-targets-unsupported-os": ["nvcc fatal   : Host compiler targets unsupported OS."],
    "msvc-stl-version-check": [
        rf"{MSVC}\include\yvals_core.h(902): error: static assertion failed with "
        '"error STL1002: Unexpected compiler version, expected CUDA 12.4 or newer."'
    ],
    "msvc-traditional-preprocessor": [
        "preprocessor.h(23): fatal error C1189: #error: MSVC/cl.exe with traditional preprocessor "
        "is used."
    ],
    "msvc-sdk-paths-missing": [
        'crtdefs.h(10): fatal error C1083: Datei (Include) kann nicht geöffnet werden: "corecrt.h"',
        "k.cu(2): fatal error C1083: Impossible d'ouvrir le fichier include : 'windows.h'",
        'LINK : fatal error LNK1104: Datei "kernel32.lib" kann nicht geöffnet werden.',
    ],
    "non-ascii-path": [
        r"nvcc -G C:\Users\Zoë\k.cu" + "\nptxas k.ptx, line 12; fatal   : Parsing error near '-'",
        "ptxas fatal   : Unexpected non-ASCII character encountered on line 40",
    ],
    "code-page": [
        rf"{CUDA}\cuda.h(1): warning C4819: 该文件包含不能在当前代码页(936)中表示的字符。"
    ],
    "msbuild-integration-missing": ["  No CUDA toolset found."],
    "no-toolkit": [
        "/bin/sh: 1: nvcc: not found",
        "OSError: CUDA_HOME environment variable is not set.",
    ],
}

INNOCENT = [
    rf"{MSVC}\include\array(9): error: expression must have a constant value"
    "\n          detected during instantiation of class",
    '/usr/include/c++/12/array(9): error: identifier "std::__x" is undefined in device code',
    'k.cu(3): error: identifier "__is_ready" is undefined',
    "k.cu:1:10: fatal error: mymath.h: No such file or directory",
    "k.cu:1:10: fatal error: cuda/helpers.h: No such file or directory",
    "k.cu(1): fatal error C1083: Cannot open include file: 'util/windows.h': No such file",
    "LINK : fatal error LNK1104: cannot open file 'solver.lib'",
    f"k.cu(9): {ASM}",
    "/tmp/tmpxft_1-11_k.o: in function `main':\n"
    "undefined reference to `std::vector<int> load<int>()'",
    "ptxas /tmp/tmpxft_1-6_k.ptx, line 21; fatal   : Parsing error near ';': syntax error",
    'k.cu(2): error: expected a ";"\n    puts("unsupported GNU version! gcc 4.9 and up")\n      ^',
    'k.cu(2): error: expected a ";"\n  puts("Host compiler targets unsupported OS\\n")\n    ^',
    "k.cu(2): error: template parameter \"T\"\nk.cu(9): error C2993: 'T': illegal type",
    '    2 | puts("Host compiler targets unsupported OS")\n      |      ^~~~',
    "nvcc fatal   : Unknown option '-maxregcount=32'",
    "nvcc fatal   : Don't know what to do with '__cmake_determine_cuda'",
    "nvcc warning : incompatible redefinition for option 'compiler-bindir', the last value\n"
    'k.cu(3): error: expected a ";"',
    '#$ "$CICC_PATH/cicc" --c++17 --gnu_version=120200 "/tmp/tmpxft_1-7_k.cpp1.ii"',
]


def each_line(form):
    return lambda log: "".join(form.format(line) + "\n" for line in log.splitlines()).encode()


def wrapped(split):
    return lambda log: "\n".join(p for line in log.splitlines() for p in split(line)).encode()


def in_oem_code_page(log):
    return log.encode("gbk" if re.search("[\u4e00-\u9fff]", log) else "cp850", errors="ignore")


FORMS = {
    "plain": str.encode,
    "CRLF": each_line("{}\r"),
    "a progress display": lambda log: b"50%\r" + log.replace("\n", "\r\r\n").encode(),
    "OEM code page": in_oem_code_page,
    "PowerShell": lambda log: log.replace("\n", "\r\n").encode("utf-16"),
    "colours": lambda log: re.sub(r"\w+", "\x1b[01;31m\x1b[K\\g<0>\x1b[m", log).encode(),
    "MSBuild": each_line(r"  12>{} [D:\build\app.vcxproj]"),
    "VS Code": each_line("[build] {}"),
    "pip": each_line("      {}"),
    "CI": each_line("2026-03-01T10:22:31.1234567Z #14 31.02 {}"),
    "Python's bytes": lambda log: repr(each_line("{}\r")("k.cu\n" + log)).encode(),
    "Python's string": lambda log: repr(RuntimeError(f"k.cu\n{log}\n")).encode(),
    "JSON": lambda log: json.dumps({"stderr": f"k.cu\n{log}\n"}).encode(),
    "CMake's wrapping": wrapped(
        lambda line: textwrap.wrap(
            line, 70, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
        )
    ),
    "a console's wrapping": wrapped(lambda line: re.findall(".{1,80}", line)),
}


def explain(box, log):
    return json.loads(box.ok("nvccw", "explain", "--json", "-", stdin=log).out)["findings"]


def codes(box, log):
    return [finding["code"] for finding in explain(box, log)]


@pytest.mark.parametrize("form", FORMS)
def test_each_log_gets_its_code_in_any_form(box, form):
    wrong = [
        (code, found, log)
        for code, logs in LOGS.items()
        for log in logs
        if (found := codes(box, FORMS[form](log))) != [code]
    ]
    assert not wrong, "\n".join(map(str, wrong))


@pytest.mark.parametrize("form", ["plain", "Python's bytes"])
def test_logs_of_the_users_own_mistakes_get_none(box, form):
    assert [log for log in INNOCENT if codes(box, FORMS[form](log))] == []


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        pytest.param(
            b"nvcc fatal : nvcc cannot find a supported cl version. "
            b"Only MSVC 8.0 and MSVC 9.0 are supported",
            ["host-too-new"],
            id="story 1",
        ),
        pytest.param(
            "'cicc' n'est pas reconnu en tant que commande interne\r\nou externe, un programme "
            "exécutable ou un fichier de commandes.\r\n".encode("cp850"),
            ["toolkit-part-missing"],
            id="story 2",
        ),
        pytest.param(
            b"nvcc fatal : Path to libdevice library not specified",
            ["toolkit-part-missing"],
            id="story 3",
        ),
        pytest.param(
            b"nvcc fatal   : Cannot find compiler 'cl.exe' in PATH\n"
            b"'nvcc' is not recognized as an internal or external command\n"
            b"LINK : fatal error LNK1158: cannot run 'rc.exe'\n",
            ["cl-not-in-path", "no-toolkit", "msvc-sdk-paths-missing"],
            id="story 4",
        ),
        pytest.param(
            b'CUDAFunctionLoad::target: Target system specification "TargetSystemID" -> '
            b'"Windows-x86-64" is not available',
            ["cudalink-target"],
            id="story 5",
        ),
    ],
)
def test_stories(box, log, expected):
    assert codes(box, log) == expected


def test_a_log_gets_no_fact_of_this_machine(healthy):
    healthy.use_gpus("8.6")
    log = healthy.write("build.log", "\n" + LOGS["arch-too-new"][0])
    with_toolkit = healthy.ok("nvccw", "explain", log).out
    assert "line 2: " in with_toolkit and "Blackwell" in with_toolkit and "12.8" in with_toolkit
    assert with_toolkit == healthy.ok(rig.BINARY, "explain", log, PATH="").out
    assert "12.4" not in with_toolkit and "sm_86" not in with_toolkit


def test_a_cause_far_into_a_long_log(box):
    filler = b"[ 12%] Building CXX object src/CMakeFiles/app.dir/main.cpp.o\n" * 5000
    (finding,) = explain(box, filler + b"x" * 100_000 + b"\n" + LOGS["temp-dir"][0].encode())
    assert finding["notes"][0].startswith("line 5002: ")


def test_every_code_in_the_source_is_explained(box):
    known = {
        entry["code"] for entry in json.loads(box.ok("nvccw", "explain", "--json").out)["findings"]
    }
    used = {
        code
        for folder in ["driver", "config", "shims"]
        for source in (rig.REPOSITORY / folder).rglob("*.cpp")
        for code in re.findall(r'(?:\.code =|finding_for\()\s*"([^"]+)"', source.read_text())
    }
    assert len(used) > 10
    assert used - known == set()


def test_explaining_a_code(box):
    page = box.ok("nvccw", "explain", "x86-cl").out
    assert "size_t" in page and "help: " in page
    assert "nvccw explain x86-cl" in box.fails("nvccw", "explain", "x86-c").err
    assert "[cannot-read]" in box.fails("nvccw", "explain", box.project).err


def test_the_page_of_the_docs_is_current(box):
    page = (rig.REPOSITORY / "docs/diagnostics.md").read_text()
    assert page == box.ok("nvccw", "explain", "--markdown").out, (
        "run: nvccw explain --markdown > docs/diagnostics.md"
    )
