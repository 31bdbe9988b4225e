"""PE files with a real fat binary, beside Wine's own loader."""

import json

import windows_rig
from pc import NVCCW, PROJECT

import rig

GCC = "x86_64-w64-mingw32-gcc-posix"
GXX = "x86_64-w64-mingw32-g++-posix"
CODE = '.section .nv_fatb,"dr"\n.incbin "k.fatbin"\n'
INSTALL = r"""import os, shutil
for file, folder in [("torchs.pyd", "ops"), ("RECORD", "ops-1.dist-info")]:
    os.mkdir("C:/packages/" + folder)
    shutil.copy(file, "C:/packages/" + folder)
"""


def test_a_program_with_its_dlls(pc, tmp_path):
    files = {
        "k.cu": "__global__ void k(int* x) { *x = 1; }",
        "code.s": CODE,
        "runtime.cpp": 'extern "C" __declspec(dllexport) int cudaFree() { return 0; }',
        "main.cpp": 'extern "C" int cudaFree(); int main() { return cudaFree(); }',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    for command in [
        [
            rig.toolkit("12.9") / "bin/nvcc",
            "-fatbin",
            "-gencode=arch=compute_86,code=sm_86",
            "k.cu",
        ],
        [GXX, "-c", "code.s", "-o", "code.obj"],
        [GXX, "-shared", "-static", "runtime.cpp", "-o", "cudart64_12.dll"],
        [GXX, "-shared", "-static", "runtime.cpp", "-DcudaFree=cudaOther", "-o", "other.dll"],
        [GXX, "-static", "main.cpp", "code.obj", "cudart64_12.dll", "-o", "app.exe"],
    ]:
        rig.call(*command, cwd=tmp_path)
    pc.copy(tmp_path / "app.exe", "app.exe")
    pc.copy(tmp_path / "code.obj", "code.obj")

    def verdict(name):
        file = json.loads(pc.run(NVCCW, "doctor", "--json", name).out)["files"][0]
        return file["code"], [error["code"] for error in file["errors"]]

    assert verdict("code.obj") == (["sm_86"], [])
    assert verdict("app.exe") == (["sm_86"], ["cuda-library-not-loaded"])

    pc.path.append(r"C:\cuda")
    pc.copy(tmp_path / "other.dll", r"C:\cuda\cudart64_12.dll")
    assert verdict("app.exe") == (["sm_86"], ["cuda-library-not-linked"])

    pc.copy(tmp_path / "cudart64_12.dll", r"C:\cuda\cudart64_12.dll")
    assert verdict("app.exe") == (["sm_86"], [])
    pc.ok(PROJECT + r"\app.exe", "x")


def test_a_python_module_with_its_dlls(pc, tmp_path):
    files = {
        "runtime.c": "__declspec(dllexport) int cudaFree() { return 0; }",
        "torch.c": "__declspec(dllexport) int aoti_torch_new() { return 0; }",
        "ops.c": "int USED(); __declspec(dllexport) int PyInit_ops() { return USED(); }",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    for words in [
        "runtime.c -o cudart64_12.dll",
        "torch.c -o torch_cpu.dll",
        "torch.c -Daoti_torch_new=aoti_torch_other -o other.dll",
        "ops.c -DUSED=cudaFree cudart64_12.dll -o plain.pyd",
        "ops.c -DUSED=aoti_torch_new torch_cpu.dll -o torchs.pyd",
    ]:
        rig.call(GCC, "-shared", *words.split(), cwd=tmp_path)

    def errors(name):
        file = json.loads(pc.run(NVCCW, "doctor", "--json", name).out)["files"][0]
        return [error["code"] for error in file["errors"]]

    def loads(name):
        load = f"import ctypes; ctypes.CDLL(r'{PROJECT}\\{name}')"
        return pc.run(windows_rig.through_z(windows_rig.python()), "-Bc", load).returncode == 0

    # Python searches neither PATH nor CUDA_PATH.
    pc.copy(tmp_path / "plain.pyd", "plain.pyd")
    pc.copy(tmp_path / "cudart64_12.dll", r"C:\cuda\bin\cudart64_12.dll")
    pc.path.append(r"C:\cuda\bin")
    pc.env["CUDA_PATH"] = r"C:\cuda"
    assert (errors("plain.pyd"), loads("plain.pyd")) == (["cuda-library-not-loaded"], False)
    pc.copy(tmp_path / "plain.pyd", r"package\plain.pyd")
    pc.write(r"package\__init__.py", "")
    assert errors(r"package\plain.pyd") == ["cuda-library-not-loaded"]
    pc.write(r"package\__init__.py", "os.add_dll_directory(os.environ['CUDA_PATH'] + '/bin')")
    assert errors(r"package\plain.pyd") == []
    pc.copy(tmp_path / "cudart64_12.dll", "cudart64_12.dll")
    assert (errors("plain.pyd"), loads("plain.pyd")) == ([], True)

    pc.env["PYTHONPATH"] = r"C:\packages"
    pc.write(r"C:\packages\torch\version.py", "__version__ = '2.8.0'\ncuda = '12.8'\n")
    pc.copy(tmp_path / "torchs.pyd", "torchs.pyd")
    pc.copy(tmp_path / "torch_cpu.dll", r"C:\packages\torch\lib\torch_cpu.dll")
    assert errors("torchs.pyd") == []
    pc.copy(tmp_path / "other.dll", r"C:\packages\torch\lib\torch_cpu.dll")
    assert errors("torchs.pyd") == ["torch-abi-mismatch"]

    # `run` reads what an installer has put into the environment.
    pc.write("RECORD", "ops/torchs.pyd,,\r\n")
    python = windows_rig.through_z(windows_rig.python())
    said = pc.run(NVCCW, "run", "--", python, "-B", pc.write("setup.py", INSTALL)).err
    assert "[torch-abi-mismatch]" in said
