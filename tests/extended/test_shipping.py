"""The recipes of docs/share.md, whose results then run where nvccw's folders have gone."""

import shutil

import pytest

import pages
import rig
from installers import use_installer
from workspace import NO_LOCAL

PROGRAM_RECIPE, WHEEL_RECIPE = pages.blocks("docs/share.md", "sh")[:2]
RANDOM = "#include <curand.h>\nint v;\nint random_numbers() { return curandGetVersion(&v); }\n"
MODULE = """#include <Python.h>
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "r"};
PyMODINIT_FUNC PyInit_r() { return random_numbers() ? nullptr : PyModule_Create(&module); }
"""
SETUP = """from setuptools import Extension, setup
setup(name="r", version="1", ext_modules=[Extension("r", ["r.cpp"], libraries=["curand"])])
"""


@pytest.fixture
def shipper(box):
    use_installer(box.use_toolkit("12.9"), "micromamba")
    box.env["MAMBA_ROOT_PREFIX"] = rig.PACKAGE_CACHE
    return box.use_environment(
        rig.venv("shipping", "auditwheel", "patchelf", "setuptools", "wheel")
    )


def test_a_program(shipper):
    box = shipper
    box.write("app.cu", RANDOM + "int main() { return random_numbers(); }\n")
    said = box.ok(
        *NO_LOCAL, "nvccw", "run", "--yes", "--", "nvcc", "app.cu", "-lcurand", "-o", "app"
    )
    assert "libcurand.so.10 from nvccw's folders" in said.err

    assert "nvccw's folders" not in box.ok(*NO_LOCAL, "sh", "-ec", PROGRAM_RECIPE).out
    shutil.rmtree(box.home / ".local/share/nvccw")
    box.fails(*NO_LOCAL, "./app")
    box.ok(*NO_LOCAL, "dist/app")


def test_a_wheel(shipper):
    box = shipper
    box.write("r.cpp", RANDOM + MODULE)
    box.write("setup.py", SETUP)
    assert box.ok(*NO_LOCAL, "sh", "-ec", WHEEL_RECIPE).out.count("no GPU code, loads") == 1

    shutil.rmtree(box.home / ".local/share/nvccw")
    box.ok("sh", "-c", "pip install -q --target site dist/*.whl")
    box.ok(*NO_LOCAL, "python", "-c", "import r", PYTHONPATH="site")
