"""Six toolkits by nine compilers."""

import pytest

import rig

TOOLKITS = ["12.0", "12.4", "12.6", "12.9", "13.0", "13.2"]
COMPILERS = [("gcc", n) for n in [9, 11, 13, 14, 15, 16]] + [("clang", n) for n in [14, 18, 21]]


@pytest.mark.parametrize(("family", "major"), COMPILERS)
@pytest.mark.parametrize("version", TOOLKITS)
def test_pair(box, record_property, version, family, major):
    box.use_toolkit(version)
    command = [
        "-ccbin",
        (rig.gxx if family == "gcc" else rig.clangxx)(major),
        "app.cu",
        "-o",
        "app",
    ]
    works_bare = box.run(box.nvcc, *command).returncode == 0
    record_property("works_bare", works_bare)
    box.ok("nvccw", *command)
    assert box.ok("./app").out == "it runs\n"
    if works_bare:
        assert box.host_of(*command) == str(command[1])
