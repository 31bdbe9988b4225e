"""The README's commands, in Debian roots that start with only Python.

NVCCW_TEST_WHEEL names a wheel of nvccw that is built already. The first example needs 9 GB of disk.
"""

import os
import shutil

import pytest

import pages
import rig
from roots import RootedWorkspace

# PyPI's source package has the files of the repository that the README clones.
PROJECT, RELEASE = "chamferdist", "1.0.3"
# The README shows this torch's toolkit and architectures.
NEWEST_TORCH = "torch<=2.16.0"
USE = """import torch
from chamferdist import ChamferDistance
print(ChamferDistance()(torch.zeros(1, 2, 3), torch.ones(1, 2, 3)).item())
"""


@pytest.fixture
def fresh(tmp_path):
    """A copy of a root that has only Python, with its headers, and no compiler."""
    system = tmp_path / "system"
    rig.call("cp", "-a", rig.debian_root("bookworm", "python3-venv", "python3-dev"), system)
    (tmp_path / "work").mkdir()
    box = RootedWorkspace(tmp_path / "work", system).use_network()
    (box.bin / "nvccw").unlink()
    box.path += ["/usr/sbin", "/sbin"]
    yield box
    shutil.rmtree(tmp_path)


def share_downloads(box):
    """The cache folder outlasts the test, but nothing that nvccw has remembered in it."""
    cache = rig.FOLDER / "readme-downloads"
    for entry in cache.glob("nvccw/*"):
        if entry.name != "installer":
            rig.call("rm", "-r", entry)
    cache.mkdir(exist_ok=True)

    # pip reads the 0 as "do not compile", which saves a minute on torch's Python files.
    box.env |= {"XDG_CACHE_HOME": cache, "PIP_NO_COMPILE": "0"}


def from_the_wheel(box):
    wheel = os.environ.get("NVCCW_TEST_WHEEL")
    if not wheel:
        rig.call(rig.REPOSITORY / "packaging/release/build", "linux-x86_64")
        (wheel,) = rig.REPOSITORY.glob("dist/*x86_64.whl")
    box.ok("pip", "install", shutil.copy(wheel, box.root))


def from_a_git_url(box):
    clone = box.root / "clone"
    rig.call("git", "clone", rig.REPOSITORY, clone)
    needs = "install_build_packages && install_apt_packages git"
    box.ok("bash", "-ec", f". {clone}/packaging/install/dependencies.sh; {needs}")
    unoptimised = "-DCMAKE_CXX_FLAGS_RELEASE=-O0"
    box.ok("pip", "install", f"git+file://{clone}", timeout=3600, CMAKE_ARGS=unoptimised)


@pytest.mark.parametrize("install", [from_the_wheel, from_a_git_url], ids=["wheel", "git"])
def test_the_first_example(fresh, install):
    share_downloads(fresh)
    fresh.ok("python3", "-m", "venv", "env")
    fresh.use_environment(fresh.project / "env")
    install(fresh)

    (clone, _), (enter, _), (build, shown) = pages.steps(pages.blocks("README.md", "console")[0])
    assert clone.startswith("git clone ") and clone.endswith(f"/{PROJECT}")
    assert enter == f"cd {PROJECT}"
    sources = fresh.project / PROJECT
    sources.mkdir()
    rig.call("tar", "-xf", rig.source_package(PROJECT, RELEASE), "--strip=1", "-C", sources)

    # Building nvccw has brought a compiler, which saves some repairs.
    if install is from_a_git_url:
        shown = ["...", shown[-1]]
    fresh.env["PIP_CONSTRAINT"] = fresh.write(fresh.root / "pins", NEWEST_TORCH)
    pages.replay(fresh, build, shown, cwd=sources, timeout=7200)

    (library,) = fresh.project.glob(f"env/lib/*/site-packages/{PROJECT}/_C*.so")
    assert b".nv_fatbin" in library.read_bytes()
    fresh.ok("pip", "uninstall", "--yes", "nvccw")
    assert fresh.ok("python", "-c", USE).out == "6.0\n"


def test_the_commands_that_install_it(fresh):
    export = f"git ls-files -z | xargs -0 cp --parents -t {fresh.project}"
    rig.call("sh", "-c", export, cwd=rig.REPOSITORY)
    install = pages.blocks("README.md", "sh")[0]
    fresh.ok("bash", "-ec", install, stdin=b"y\n" * 3, timeout=3600)

    fresh.ok(fresh.home / ".local/bin/nvccw", "app.cu", "-o", "app")
    assert fresh.ok("./app").out == "it runs\n"
