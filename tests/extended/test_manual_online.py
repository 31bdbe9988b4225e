"""The example of docs/python.md, with a real torch, and the recipe for a lock of docs/share.md."""

import shutil
import sys

import pages
import rig
from installers import use_installer
from workspace import NO_LOCAL


def environment_with_torch(box):
    """A new one, so that the rig's gains no package."""
    prefix, shared = box.root / "env", rig.torch("12.8")
    rig.call(sys.executable, "-m", "venv", "--without-pip", prefix)
    (packages,) = prefix.glob("lib/python*/site-packages")
    for entry in shared.glob("lib/python*/site-packages/*"):
        (packages / entry.name).symlink_to(entry)

    pip = (shared / "bin/pip").read_text().replace(str(shared), str(prefix))
    box.write(prefix / "bin/pip", pip).chmod(0o755)
    (prefix / "bin/ninja").symlink_to(shared / "bin/ninja")
    return prefix


def test_install_a_python_package(box):
    box.use_toolkit("12.9").use_toolkit("13.0").use_package_index()
    box.use_environment(environment_with_torch(box))
    box.env |= {"PIP_CONSTRAINT": box.write("pins", "diso==0.1.4"), "PIP_NO_CACHE_DIR": 1}

    box.fails(*NO_LOCAL, "pip", "install", "diso")
    for command, shown in pages.steps(*pages.blocks("docs/python.md", "console")):
        pages.replay(box, command, shown, NO_LOCAL, timeout=3600)
    box.ok(*NO_LOCAL, "python", "-c", "import torch, diso._C")


def test_the_same_toolchain_for_everyone(rejected):
    box = use_installer(rejected, "micromamba")
    box.env["MAMBA_ROOT_PREFIX"] = rig.PACKAGE_CACHE
    (recipe,) = [text for text in pages.blocks("docs/share.md", "sh") if "nvccw lock" in text]
    box.ok(*NO_LOCAL, "sh", "-ec", recipe)

    assert "release 12.8" in box.ok(*NO_LOCAL, "nvccw", "--version").out
    box.ok(*NO_LOCAL, "nvccw", "-include", "curand.h", "app.cu", "-lcurand", "-o", "app")
    assert box.ok("./app").out == "it runs\n"
    shutil.rmtree(box.home)
