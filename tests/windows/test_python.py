"""ComfyUI's portable Python and `setup python`. Python and setuptools are real.

The portable one is laid out from conda-forge's files, and its downloads are answered from a file.
"""

import io
import os
import re
import zipfile

import products
import pytest
import windows_rig
from pc import NVCCW

import rig

TOOLKIT = r"C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v12.1"
COMFY = r"C:\ComfyUI_windows_portable"
PREFIX = rf"{COMFY}\python_embeded"
PYTHON = rf"{PREFIX}\python.exe"
PATHS = "../ComfyUI\r\nstandard\r\nDLLs\r\n.\r\n#import site\r\n"
OFFLINE = r"""import platform, sys
if sys.argv[0].endswith("python_headers.py"):
    import urllib.request
    def answer(address, timeout):
        assert address.endswith("/python/{0}/python.{0}.nupkg".format(platform.python_version()))
        return open(r"C:\python.nupkg", "rb")
    urllib.request.urlopen = answer
"""
SETUP = """import subprocess, sys, sysconfig
from setuptools import Extension, setup
if sys.argv.pop() == "nvcc":
    subprocess.check_call(["nvcc", "-c", "-I" + sysconfig.get_path("include"), "ops.cu"])
setup(name="ops", py_modules=[], ext_modules=[Extension("ops", ["ops.cpp"])])
"""
SOURCE = '#include <Python.h>\n#pragma comment(lib, "python311.lib")\n'
NVCC_FROM_PYTHON = """import os, subprocess
subprocess.run(["nvcc", "-c", "k.cu"], check=True)
print(os.environ["CUDA_HOME"])
"""


@pytest.fixture
def portable(pc, vs2022):
    """Include is there, as pip leaves it, with a package's header."""
    full = windows_rig.python().parent
    prefix = pc.file(pc.make_folder(rf"{PREFIX}\Lib")).parent
    for file in [full / "python.exe", *full.glob("*.dll"), *full.glob("Library/bin/*.dll")]:
        if not (prefix / file.name).exists():
            os.link(file, prefix / file.name)
    (prefix / "standard").symlink_to(full / "Lib")
    (prefix / "DLLs").symlink_to(full / "DLLs")
    setuptools = windows_rig.packages("setuptools", "setuptools")
    rig.call("cp", "-al", setuptools, prefix / "Lib/site-packages")

    pc.write(rf"{PREFIX}\python311._pth", PATHS + "import site  # for pip\r\n")
    pc.write(rf"{PREFIX}\Lib\site-packages\sitecustomize.py", OFFLINE)
    pc.write(rf"{PREFIX}\Lib\site-packages\torch\version.py", "__version__='2.5.0'\ncuda='12.1'\n")
    pc.write(rf"{PREFIX}\Include\greenlet\greenlet.h", "mine")

    package = io.BytesIO()
    with zipfile.ZipFile(package, "w") as archive:
        archive.writestr("tools/include/Python.h", "#include <cpython/object.h>\n")
        archive.writestr("tools/include/cpython/object.h", "")
        archive.writestr("tools/include/greenlet/greenlet.h", "theirs")
        archive.writestr("tools/libs/python311.lib", "x64")
        archive.writestr("tools/Lib/os.py", "")
    pc.write(r"C:\python.nupkg", package.getvalue())
    pc.path.append(r"C:\tools")


def follow(pc, text, **options):
    """Runs the one command of the message about Python's headers."""
    message = text[text.index("[python-headers-missing]") :]
    (command,) = re.findall(r"^  help: .*?: (.*?)\r?$", message, re.M)
    return command, pc.run("cmd /c " + command, **options)


def test_run_gives_a_portable_python_one_command(pc, portable):
    pc.write("setup.py", SETUP)
    pc.write("ops.cpp", SOURCE)
    pc.write("ops.cu", SOURCE)

    for first_to_fail in ["cl", "nvcc"]:
        build = [PYTHON, "-B", "setup.py", "-q", "build_ext", "--inplace", first_to_fail]
        said = pc.fails(NVCCW, "run", "--", *build).err
        assert f"the portable Python in {PREFIX} lacks" in said
    assert not pc.file(rf"{PREFIX}\libs").exists()

    command, result = follow(pc, said)
    assert command == "nvccw run --yes -- " + " ".join(build)
    assert result.returncode == 0 and "[python-headers]" in result.err, result.text
    assert rf"{PREFIX}\libs\python311.lib" in pc.read("ops.cp311-win_amd64.pyd")
    assert pc.read(rf"{PREFIX}\Include\greenlet\greenlet.h") == "mine"
    assert not pc.file(rf"{PREFIX}\Lib\os.py").exists()


def test_doctor_finds_a_portable_python_and_gives_one_command(pc, portable):
    for name in ["cublas", "cusolver", "cusparse"]:  # `fix` would fetch these for torch
        pc.write(rf"{TOOLKIT}\lib\x64\{name}.lib")
    for name in ["cublas_v2.h", "cusolverDn.h", "cusparse.h"]:
        pc.write(rf"{TOOLKIT}\include\{name}")
    node = pc.make_folder(rf"{COMFY}\ComfyUI\custom_nodes\node")
    pc.make_folder(rf"{node}\.git")
    report = pc.run(NVCCW, "doctor", cwd=node).out
    assert "torch 2.5.0" in report

    command, asked = follow(pc, report, cwd=node)
    assert command == "nvccw fix" and PREFIX in asked.text and "nvccw fix --yes" in asked.text

    package = pc.file(r"C:\python.nupkg")
    package.rename(package.with_suffix(".away"))
    assert "copied from a full Python 3.11" in pc.fails(NVCCW, "fix", "--yes", cwd=node).err
    package.with_suffix(".away").rename(package)

    stale = pc.write(rf"{PREFIX}\Include\patchlevel.h", '#define PY_VERSION "3.10.6"\n')
    assert "headers of Python 3.10" in pc.fails(NVCCW, "fix", "--yes", cwd=node).err
    pc.file(stale).unlink()

    assert "can now build extensions" in pc.ok(NVCCW, "fix", "--yes", cwd=node).out
    assert "python-headers-missing" not in pc.run(NVCCW, "doctor", cwd=node).out


def test_setup_python_gives_a_plain_python_its_nvcc(pc, portable, vs2022):
    pc.write(rf"{COMFY}\k.cu", pc.read("k.cu"))
    plain = [PYTHON, "-B", "-c", NVCC_FROM_PYTHON]
    pc.fails(*plain, cwd=COMFY)

    assert "needs a developer prompt" in pc.ok(NVCCW, "setup", "python", cwd=COMFY).out
    assert "\\facades\\" in pc.ok(*plain, cwd=COMFY).out
    assert pc.read(rf"{COMFY}\k.obj") == f" by {vs2022.cl}"

    pc.ok(NVCCW, "setup", "python", "--undo", cwd=COMFY)
    pc.fails(*plain, cwd=COMFY)

    pc.write(rf"{PREFIX}\python311._pth", PATHS)
    assert "import site" in pc.fails(NVCCW, "setup", "python", cwd=COMFY).err


def test_a_build_in_comfyuis_folder_is_not_taken_for_one_of_its_python(pc, portable):
    pc.path.append(products.old_toolkit(pc, "11.8", 1939).removesuffix(r"\nvcc.exe"))
    rig.call("cp", "-al", windows_rig.python().parent.resolve(), pc.file(r"C:\Python311"))
    pc.path.append(r"C:\Python311")
    pc.write(rf"{COMFY}\b.py", "import subprocess\nsubprocess.check_call('nvcc --version')\n")

    said = pc.ok(NVCCW, "run", "--", "cmd", "/c", "python -B b.py", cwd=COMFY)
    assert "release 11.8" in said.out and "torch" not in said.err


def test_the_python3_that_only_opens_the_store_is_passed_over(pc):
    apps = pc.env["LOCALAPPDATA"] + r"\Microsoft\WindowsApps"
    products.standin(pc, rf"{apps}\python3.exe")
    products.standin(pc, r"C:\Python312\python.exe")
    pc.make_folder(r"C:\Python312\Lib")
    pc.path += [r"C:\Python312", apps]

    assert pc.report("list", "--json")["python"]["prefix"] == r"C:\Python312"
