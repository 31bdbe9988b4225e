"""The four Windows stories, each on a PC laid out as that user's was. The tools are stand-ins."""

import re

import products
from pc import HOME, KERNEL, NVCCW
from products import old_toolkit, old_visual_studio, visual_studio, windows_sdk

PACLETS = rf"{HOME}\AppData\Roaming\Mathematica\Paclets\Repository"
ONLY_MSVC_9 = "nvcc cannot find a supported cl version. Only MSVC 8.0 and MSVC 9.0 are supported"
PYCUDA = ["--cubin", "-arch", "sm_11", r"-IC:\Enthought Python\include\pycuda", "kernel.cu"]
# One character for each byte of code page 850.
NO_CICC = (
    "'cicc' n'est pas reconnu en tant que commande interne ou externe, un programme exécutable"
    " ou un fichier de commandes.".encode("cp850").decode("latin-1")
)
CUDALINK = ["-cubin", "-m64", "-arch=sm_20", "-O3", "-o", "out.cubin"]


def story_1(pc):
    nvcc = old_toolkit(pc, "3.2", 1500, root=r"C:\CUDA", cicc=None, unsupported_cl=ONLY_MSVC_9)
    vs2010 = old_visual_studio(pc, 2010, ["", "amd64"], sdk=windows_sdk(pc, "7.0A"))
    pc.path += [r"C:\CUDA\bin", vs2010.path[0]]
    pc.write(r"C:\Enthought Python\include\pycuda\pycuda-helpers.hpp")
    pc.write("kernel.cu", "#include <pycuda-helpers.hpp>\n" + KERNEL)
    assert f"nvcc fatal   : {ONLY_MSVC_9}" in pc.fails(nvcc, *PYCUDA).out
    return pc.shim()


def test_story_1_an_installed_visual_studio_2008_is_chosen(pc):
    vs2008 = old_visual_studio(pc, 2008, ["", "amd64"], sdk=windows_sdk(pc, "6.0A"))
    pc.ok(story_1(pc), *PYCUDA)
    assert pc.read("kernel.cubin") == f"sm_11 by {vs2008.cl}"


def test_story_1_without_it_the_message_names_what_is_found_and_needed(pc):
    result = pc.fails(story_1(pc), *PYCUDA)
    assert ONLY_MSVC_9 in result.out
    assert "nvccw: error: " in result.err
    assert "Microsoft Visual Studio 10.0" in result.err
    assert "2008" in result.err
    assert "  help: " in result.err


def story_2(pc, cicc):
    root = rf"{PACLETS}\CUDAResources-Win64-9.0.2.0\CUDAToolkit"
    nvcc = old_toolkit(pc, "5.0", 1600, root, cicc, path="open64/bin", no_cicc=NO_CICC)
    express = old_visual_studio(pc, 2010, ["", "amd64"], express=True)
    prompt = express + windows_sdk(pc, "7.1")
    # SDK 7.1 brings the x64 compiler, and its users write this script themselves.
    pc.write(rf"{express.path[0]}\vcvars64.bat", prompt.as_script())
    prompt.enter(pc)
    pc.write("plain.c", "int main() { return 0; }\n")
    pc.ok(nvcc, "-c", "plain.c")
    assert NO_CICC in pc.fails(nvcc, *CUDALINK, "k.cu").err
    return express


def test_story_2_cicc_is_found_inside_the_paclet(pc):
    express = story_2(pc, cicc="nvvm")
    pc.ok(NVCCW, *CUDALINK, "k.cu")
    assert pc.read("out.cubin") == f"sm_20 by {express.cl}"


def test_story_2_an_absent_cicc_is_named_whatever_the_language(pc):
    story_2(pc, cicc=None)
    said, explanation = pc.fails(NVCCW, *CUDALINK, "k.cu").err.split("nvccw: error: ")
    assert NO_CICC + "\r\n" in said
    assert "cicc" in explanation.splitlines()[0]
    assert explanation.isascii()


def test_story_4_works_from_a_plain_prompt_with_nothing_edited(pc):
    nvcc = old_toolkit(pc, "10.2", 1929)
    sdk = windows_sdk(pc, "10.0.18362.0")
    root = rf"{products.X86_PROGRAMS}\Microsoft Visual Studio\2019\Community"
    vs2019 = visual_studio(pc, 2019, "14.24.28314", root)
    pc.write("app.cu", "#include <windows.h>\n" + KERNEL + "int main() {}\n")
    build = ["app.cu", "-o", "app.exe"]

    # The user's way, each repair by hand leading to the next failure.
    assert "Cannot find compiler 'cl.exe' in PATH" in pc.fails(nvcc, *build).text
    by_hand = {"PATH": ";".join([*vs2019.path, *pc.path])}
    assert "Cannot open include file: 'corecrt.h'" in pc.fails(nvcc, *build, **by_hand).text
    assert pc.fails("cmd /c nvcc --version", **by_hand).returncode in (1, 9009)
    by_hand["INCLUDE"] = sdk.include[2]
    assert "Cannot open include file: 'windows.h'" in pc.fails(nvcc, *build, **by_hand).text
    by_hand |= {"INCLUDE": ";".join(sdk.include), "LIB": ";".join(sdk.lib)}
    assert "LNK1158: cannot run 'rc.exe'" in pc.fails(nvcc, *build, **by_hand).text

    installed = [pc.file(r"C:\Program Files"), pc.file(products.X86_PROGRAMS)]

    def state():
        return {file: file.stat().st_mtime_ns for top in installed for file in top.rglob("*")}

    before = state()
    pc.shim()
    pc.ok("cmd /c nvcc app.cu -o app.exe")
    assert rf"linked by {vs2019.path[0]}\link.exe" in pc.read("app.exe")
    assert state() == before


def story_5(pc):
    nvcc = old_toolkit(pc, "6.5", 1800, rf"{PACLETS}\CUDAResources-Win64-10.0.0.4\CUDAToolkit")
    windows_sdk(pc, "8.0")
    vs2012 = old_visual_studio(pc, 2012, ["", "x86_amd64"], express=True)
    vs2013 = old_visual_studio(pc, 2013, ["", "amd64"], sdk=windows_sdk(pc, "8.1"))
    return nvcc, vs2012, vs2013


def test_story_5_the_cross_compiler_is_used_as_it_is_installed(pc):
    nvcc, vs2012, _ = story_5(pc)
    command = [*CUDALINK, "--compiler-bindir", vs2012.path[0], "k.cu"]
    assert "configuration file 'vcvars64.bat' could not be found" in pc.fails(nvcc, *command).out
    assert pc.fails(vs2012.cl).returncode == 0xC0000135  # mspdb110.dll is in Common7\IDE
    pc.ok(NVCCW, *command)
    assert pc.read("out.cubin") == f"sm_20 by {vs2012.cl}"


def test_story_5_a_profile_names_the_version(pc):
    _, vs2012, vs2013 = story_5(pc)
    for name, wanted, other in [("vs2013", vs2013, vs2012), ("vs2012", vs2012, vs2013)]:
        pc.write("nvccw.toml", f'host = "{name}"\n')
        pc.ok(NVCCW, *CUDALINK, "k.cu", PATH=";".join([*other.path, *pc.path]))
        assert pc.read("out.cubin") == f"sm_20 by {wanted.cl}"


def test_story_5_setup_gives_cudalink_a_working_pair(pc):
    """Mathematica cannot be installed, so CUDALink's batch file is replayed with the settings."""
    _, _, vs2013 = story_5(pc)
    init = pc.write(rf"{HOME}\AppData\Roaming\Mathematica\Kernel\init.m", "(* mine *)\r\n")
    pc.ok(NVCCW, "setup", "mathematica")
    settings = dict(re.findall(r'"(X?CompilerInstallation)" -> "(.*?)"', pc.read(init)))
    toolkit, studio = (
        settings[x + "CompilerInstallation"].replace("\\\\", "\\") for x in ["", "X"]
    )
    assert studio == rf"{products.X86_PROGRAMS}\Microsoft Visual Studio 12.0"
    assert pc.file(rf"{toolkit}\..\include\cuda_runtime.h").exists()
    assert pc.file(rf"{toolkit}\..\lib\x64\cudart.lib").exists()
    script = rf'call "{studio}\VC\bin\amd64\vcvars64.bat"'
    pc.write("build.bat", f'{script}\r\n"{toolkit}\\nvcc.exe" {" ".join(CUDALINK)} k.cu 2>&1\r\n')
    pc.ok("cmd /c build.bat")
    assert pc.read("out.cubin") == f"sm_20 by {vs2013.cl}"

    pc.ok(NVCCW, "setup", "--undo", "mathematica")
    assert pc.file(init).read_bytes() == b"(* mine *)\r\n"


def test_setup_takes_the_toolkit_of_wolframs_gpu_sdk(pc, vs2022):
    """The folder follows that on Linux; no listing from Windows confirms it."""
    paclet = rf"{HOME}\AppData\Roaming\Wolfram\Paclets\Repository\WolframGPUSDK-15.0.3"
    old_toolkit(pc, "12.8", 1949, rf"{paclet}\CUDAResources\Windows-x86-64")
    assert "(* CUDA 12.8 with msvc" in pc.ok(NVCCW, "setup", "mathematica", "--print").out
