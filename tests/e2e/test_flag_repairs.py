import pytest

import rig

AWKWARD = ["a b", "a,b", 'a"b', "a'b", "a\\b", "$HOME", "`id`", "a;b&(c)*"]
MAIN = "int main() { return 0; }\n"


def test_host_flags(healthy):
    flags = ["-fPIC", "-Wall", "-march=x86-64", "-pthread", "-Ofast", "-std=gnu++17", "-ggdb3"]
    healthy.write(
        "flags.cu",
        "#if !defined(__FAST_MATH__) || !defined(_REENTRANT) || defined(__STRICT_ANSI__) "
        "|| defined(__PIE__)\n#error\n#endif\n",
    )
    for flag in flags:
        healthy.fails(healthy.nvcc, flag, "-c", "k.cu")
    healthy.ok("nvccw", *flags, "-c", "flags.cu")
    healthy.fails("nvccw", *flags, "-c", "flags.cu", NVCCW_SKIP_REPAIRS="host-flags")


def test_only_what_forwarding_misses_is_touched(healthy):
    command = ["-forward-unknown-to-host-compiler", "-fPIC", "-Wl,-z,now", "-Ofast", "k.cu"]
    healthy.fails(healthy.nvcc, *command)
    assert healthy.plan(*command)["argv"][1:] == [*command[:3], "-Xcompiler=-Ofast", "k.cu"]


def test_order_commas_and_spaces_reach_the_host_compiler(healthy):
    log = healthy.root / "log"
    recorder = healthy.script(
        "recorder-g++", f'[ -n "$NVCCW_PROBE" ] || printf "%s\\n" "$@" >> {log}\nexec g++ "$@"'
    )
    maps = [f"-fdebug-prefix-map=/x={text}" for text in AWKWARD]
    paths = [f"-rpath=/x/{text}" for text in AWKWARD if "," not in text]
    healthy.write("main.cpp", MAIN)
    healthy.ok(
        "nvccw", "-ccbin", recorder, "-Wall", "-Xcompiler", "-Wextra", "-Wno-all", *maps,
        *[f"-Wl,{path}" for path in paths], "main.cpp",
    )  # fmt: skip
    words = log.read_text().splitlines()
    start = words.index("-Wall")
    assert words[start : start + 3 + len(maps)] == ["-Wall", "-Wextra", "-Wno-all", *maps]
    assert [word for word in words if word.startswith("-rpath=")] == paths


@pytest.mark.parametrize("version", ["12.0", "13.2"])
def test_none_of_nvccs_own_options_is_taken_for_a_host_flag(box, version):
    box.use_toolkit(version)
    own = []
    for line in rig.call(box.nvcc, "--help").splitlines():
        if line.startswith("--") and line.split("(-")[-1][0] in "fWmOgpsiBn":
            takes_value = len(line.split("(-")[0].split()) > 1
            own += ["-" + line.split("(-")[-1].split(")")[0], *["1"] * takes_value]
    assert "-fmad" in own
    assert box.plan("k.cu", *own)["argv"][1:] == ["k.cu", *own]


@pytest.mark.parametrize("library", [["libparts.a"], ["-L.", "-lparts"]])
def test_whole_archive_keeps_its_place(healthy, library):
    healthy.write("wanted.c", "int wanted;\n")
    healthy.write("spare.c", "int spare;\n")
    healthy.ok("gcc", "-fPIC", "-c", "wanted.c", "spare.c")
    healthy.ok("ar", "rc", "libparts.a", "wanted.o")
    healthy.ok("ar", "rc", "libspare.a", "spare.o")
    command = ["-shared", "-Wl,--whole-archive", *library, "-Wl,--no-whole-archive", "libspare.a"]
    healthy.fails(healthy.nvcc, *command, "-o", "all.so")
    healthy.ok("nvccw", *command, "-o", "all.so")
    symbols = healthy.ok("nm", "-D", "all.so").out
    assert "wanted" in symbols
    assert "spare" not in symbols
    assert not list(healthy.temp.iterdir())


def test_device_code_in_a_whole_archive_is_still_linked(healthy):
    healthy.write("part.cu", "__device__ int part() { return 1; }\n")
    healthy.write(
        "main.cu", "__device__ int part();\n__global__ void k(int* x) { *x = part(); }\n" + MAIN
    )
    healthy.ok("nvccw", "-dc", "part.cu", "main.cu")
    healthy.ok("ar", "rc", "libpart.a", "part.o")
    for library in [["libpart.a"], ["-L.", "-lpart"]]:
        grouped = [
            "-Wl,--start-group,--whole-archive",
            *library,
            "-Wl,--no-whole-archive,--end-group",
        ]
        healthy.ok("nvccw", "main.o", *grouped)
        healthy.ok("./a.out")


def test_versioned_library(healthy):
    healthy.write("z.cpp", 'extern "C" char* zlibVersion();\nint main() { return !zlibVersion(); }')
    command = ["z.cpp", "/usr/lib/x86_64-linux-gnu/libz.so.1"]
    assert "Don't know what to do" in healthy.fails(healthy.nvcc, *command).err
    healthy.ok("nvccw", *command)
    healthy.ok("./a.out")


def test_c_driver_at_link(healthy):
    command = ["-ccbin", "gcc-11", "app.cu", "-o", "app"]
    assert "undefined reference" in healthy.fails(healthy.nvcc, *command).err
    healthy.ok("nvccw", *command)
    assert healthy.ok("./app").out == "it runs\n"
    assert healthy.host_of(*command) == "/usr/bin/g++-11"
    assert healthy.host_of("-c", *command) == "gcc-11"
    assert healthy.host_of(*command, NVCCW_SKIP_REPAIRS="c-driver") == "gcc-11"
