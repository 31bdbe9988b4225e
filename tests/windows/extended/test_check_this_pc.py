"""The script of the Windows workflow. nvcc, CMake, Ninja and PyCUDA are real; MSBuild is absent."""

import hashlib
import io
import json
import re
import zipfile

import products
import pytest
import windows_rig
from pc import NVCCW

import rig

SCRIPT = windows_rig.through_z(rig.REPOSITORY / "tests/windows/check_this_pc.py")
CHECK = [windows_rig.through_z(windows_rig.python()), "-B", SCRIPT, "--work", r"C:\w"]
CHECK += ["--nvccw", NVCCW, "--no-run"]
# PyPI has only the build for CPUs. Its OpenMP would ask Wine for more than that has.
TORCH_WITH_CUDA = """import os, sys
if sys.argv[0] == "setup.py":
    os.environ["KMP_AFFINITY"] = "disabled"
    import torch
    torch.cuda._is_compiled = lambda: True
    torch.cuda.is_available = lambda: False
"""


@pytest.fixture
def prepared(pc):
    """With all that the script would download."""
    products.visual_studio_2022(pc)
    products.vswhere(pc)
    work = pc.file(pc.make_folder(r"C:\w"))
    rig.call("cp", "-al", windows_rig.check_tools(), work / "tools")
    rig.call("cp", "-al", windows_rig.wheels("13.0"), work / "cuda-13.0")
    return pc


def test_the_checks_that_wine_can_run(prepared):
    result = prepared.ok(*CHECK, "--only", "nvcc", "unchanged", "cmake", "pycuda", "profile")
    assert result.out.splitlines() == [
        "nvcc: passed (works bare too)",
        "unchanged: passed (the same output and file as bare)",
        "cmake: passed (works bare too)",
        "pycuda: passed (works bare too)",
        "profile: passed (read in a folder that is open to all users)",
        "5 passed, 0 failed, 0 not checked",
    ]


def test_the_five_stories(prepared):
    stories = [f"story_{number}" for number in range(1, 6)]
    assert prepared.ok(*CHECK, "--only", *stories, "macros", "store").out.splitlines() == [
        "story_1: passed (no older cl is installed, and the message says what to do)",
        "story_2: passed (cicc is found, and named where it is absent)",
        "story_3: passed (the real toolkit is found)",
        "story_4: passed (it builds with nothing edited)",
        "story_5: passed (the cross compiler, the profile's and CUDALink's settings work)",
        "macros: passed (__VA_ARGS__ is one argument, and _CL_ comes last)",
        "store: NOT CHECKED: winget, a program from the Store, is not installed",
        "6 passed, 0 failed, 1 not checked",
    ]

    sdk = products.windows_sdk(prepared, "10.0.22621.0")
    products.visual_studio(prepared, 2022, "14.44.35207", sdk=sdk)
    output = prepared.ok(*CHECK, "--only", "story_1", "story_5").out
    assert "story_1: passed (an older cl is chosen)" in output


def test_the_extension_gets_as_far_as_the_c_library_of_the_stand_in(prepared):
    pc = prepared
    rig.call("cp", "-al", windows_rig.torch(), pc.file(r"C:\w\torch"))
    pc.write(r"C:\w\torch\sitecustomize.py", TORCH_WITH_CUDA)
    version = pc.read(r"C:\w\torch\torch\version.py")
    pc.file(r"C:\w\torch\torch\version.py").unlink()
    pc.write(r"C:\w\torch\torch\version.py", re.sub("(?m)^cuda.*", "cuda = '13.0'", version))
    pc.make_folder(r"C:\w\libraries-13.0")
    products.standin(pc, r"C:\w\tools\bin\where.exe")  # Wine's prints nothing

    output = pc.fails(*CHECK, "--only", "torch").out
    assert "PATH, INCLUDE and LIB are set for msvc 14.38" in output
    assert re.search(r"torch.include.*fatal error C1083", output), output


def test_the_portable_python_gets_as_far_as_its_download(prepared):
    """Its python.exe is a stand-in, which fetches nothing."""
    with zipfile.ZipFile(prepared.file(r"C:\embed.zip"), "w") as archive:
        archive.write(windows_rig.STANDIN, "python.exe")
        archive.writestr("python312._pth", "python312.zip\r\n.\r\n")

    options = ["--portable-python", "file:///C:/embed.zip", "--only", "portable"]
    assert "Cannot open include file: 'Python.h'" in prepared.fails(*CHECK, *options).out
    assert "python.exe" in prepared.calls()


def test_the_others_go_as_far_as_wine_does_and_are_reported(prepared):
    pc = prepared
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("rules/visual_studio_integration/MSBuildExtensions/CUDA 13.0.props", "")
    entry = {"relative_path": "rules.zip", "sha256": hashlib.sha256(content.getvalue()).hexdigest()}
    pc.write(r"C:\mirror\rules.zip", content.getvalue())
    index = {"visual_studio_integration": {"windows-x86_64": entry}}
    pc.write(r"C:\mirror\redistrib_13.0.0.json", json.dumps(index))

    options = ["--nvidia-archives", "file:///C:/mirror", "--change-settings"]
    output = pc.fails(*CHECK, *options, "--only", "msbuild", "junctions", "prompts").out
    assert "does not support toolset specification" in " ".join(output.split())
    assert "junctions: FAILED: the facade has no junction" in output
    assert "prompts: FAILED: " in output and "0 passed, 3 failed" in output
    assert pc.agent.ask("values", "user", "Environment") == {}
