"""Real toolkits, compilers and Debian roots, each installed on first use and then kept."""

import contextlib
import fcntl
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
USUAL_FOLDER = "/var/tmp/nvccw-rig" + (f"-{os.getuid()}" if os.getuid() else "")
FOLDER = Path(os.environ.get("NVCCW_TEST_RIG", USUAL_FOLDER))
BINARY = Path(os.environ.get("NVCCW_TEST_BINARY", REPOSITORY / "build/test/nvccw")).absolute()
PACKAGE_CACHE = os.environ.get("MAMBA_ROOT_PREFIX", Path.home() / ".local/share/mamba")
TOOLKITS = ["12.0", "12.4", "12.9", "13.0", "13.2"]
WAYS_TO_NAME_A_TOOLKIT = ["PATH", "CUDA_HOME", "CUDACXX", "two that disagree"]
FETCH = """import asyncio, os, rattler, sys
async def fetch():
    system = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], ["micromamba"], virtual_packages=system)
    await rattler.install(records, sys.argv[1], show_progress=False)
asyncio.run(fetch())
os._exit(0)  # rattler's threads can crash an interpreter that is shutting down
"""

if not os.environ.get("NVCCW_TEST_LATEST"):
    for variable in ["PIP_CONSTRAINT", "UV_CONSTRAINT"]:
        os.environ[variable] = str(REPOSITORY / "tests/constraints.txt")


def installed(name, install):
    """The folder `name`, filled by `install(folder)` unless an earlier run finished that."""
    folder = FOLDER / name
    done = FOLDER / f"{name}.done"
    FOLDER.mkdir(parents=True, exist_ok=True)
    with (FOLDER / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not done.exists():
            with contextlib.suppress(FileNotFoundError):
                shutil.rmtree(folder)
            install(folder)
            done.touch()
    return folder


def call(*command, **options):
    result = subprocess.run(
        [str(word) for word in command], capture_output=True, text=True, check=False, **options
    )
    assert result.returncode == 0, f"{command}\n{result.stdout}\n{result.stderr}"
    return result.stdout


def require(is_there, what):
    """In CI, nothing is skipped."""
    if not is_there:
        assert not os.environ.get("CI"), f"CI needs {what}"
        pytest.skip(f"needs {what}")


def require_root():
    """For namespaces, chroot and other users' files."""
    require(os.getuid() == 0, "root")


def conda_installer():
    """The machine's own, or else a micromamba that py-rattler fetches."""
    found = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)
    if found:
        return found

    fetched = installed("first-micromamba", lambda to: call(sys.executable, "-c", FETCH, to))
    return fetched / "bin/micromamba"


def conda_create(folder):
    """The command that makes an environment there, of the packages that follow it."""
    create = [conda_installer(), "create", "-q", "-y", "--override-channels", "-c", "conda-forge"]
    return [*create, "-p", folder]


def conda(name, *packages):
    return installed(name, lambda folder: call(*conda_create(folder), *packages))


def toolkit(version):
    """The prefix of a toolkit from conda-forge, or of the newest wheels; its nvcc is bin/nvcc."""
    if version == "newest":
        wheels = venv("wheels-newest", "nvidia-cuda-nvcc", "nvidia-cuda-cccl")
        return next(wheels.glob("lib/python*/site-packages/nvidia/cu[0-9]*"))

    packages = ["cuda-nvcc-impl", "cuda-cudart-dev", "cuda-cudart-static"]
    if version != "12.0":
        packages += ["cuda-driver-dev", "cuda-cuobjdump"]
    return conda(f"cuda-{version}", *packages, f"cuda-version={version}")


def toolkit_copy(version, purpose):
    """A new hard link changes a file's ctime, and so ends what nvccw remembers of it."""
    source = toolkit(version)
    return installed(f"cuda-{version}-{purpose}", lambda folder: call("cp", "-a", source, folder))


def classic_toolkit(version):
    """conda's files in the layout and with the nvcc.profile of NVIDIA's installer."""

    def install(root):
        call("cp", "-a", toolkit(version), root)
        for name in ["include", "lib", "conda-meta", "sbin", "bin/nvcc.profile"]:
            call("rm", "-rf", root / name)
        for link in (root / "targets/x86_64-linux").glob("[bn]*"):
            link.unlink() if link.is_symlink() else shutil.rmtree(link)
        (root / "include").symlink_to("targets/x86_64-linux/include")
        (root / "lib64").symlink_to("targets/x86_64-linux/lib")
        (root / "bin/nvcc.profile").write_text(
            "TOP = $(_HERE_)/..\nCICC_PATH = $(TOP)/nvvm/bin\n"
            "NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice\nPATH += $(CICC_PATH):$(_HERE_):\n"
            'INCLUDES += "-I$(TOP)/$(_TARGET_DIR_)/include" $(_SPACE_)\n'
            'LIBRARIES =+ $(_SPACE_) "-L$(TOP)/$(_TARGET_DIR_)/lib$(_TARGET_SIZE_)"\n'
        )

    return installed(f"classic-{version}", install)


def gxx(major):
    """The path of conda-forge's g++."""
    return conda(f"gcc-{major}", f"gxx_impl_linux-64={major}") / "bin/x86_64-conda-linux-gnu-g++"


def clangxx(major):
    return conda(f"clang-{major}", f"clangxx={major}") / "bin/clang++"


def debian_root(suite, *packages):
    """A minimal Debian system with `packages`."""
    require_root()
    name = "-".join(["debian", suite, *packages])
    include = "--include=" + ",".join(packages)
    return installed(
        name, lambda folder: call("debootstrap", "--variant=minbase", include, suite, folder)
    )


def venv(name, *requirements):
    def install(folder):
        call(sys.executable, "-m", "venv", folder)
        call(folder / "bin/pip", "install", "-q", *requirements)

    return installed(name, install)


def wheel_toolkit():
    """A virtual environment with CUDA 13.0 from NVIDIA's wheels."""
    return venv("wheels-13.0", "cuda-toolkit[nvcc,cudart,crt,nvvm,cccl]==13.0.*")


def is_sanitized():
    """Limits on memory do not hold for such a binary."""
    return b"__asan_init" in BINARY.read_bytes()


def math_headers():
    def install(folder):
        wheels = ["nvidia-cufft==12.0.*", "nvidia-cusparse==12.6.*"]
        call(sys.executable, "-m", "pip", "install", "--no-deps", "-t", folder, *wheels)
        shutil.rmtree(folder / "nvidia/cu13/lib")

    return installed("math-headers", install)


def pycuda():
    return conda("pycuda", "pycuda", "python=3.12", "cuda-version=12.9")


def torch(cuda):
    """A virtual environment with PyTorch from PyPI. That for CUDA 13.0 has NVIDIA's nvcc too."""
    packages = {
        "12.8": ["torch==2.8.0"],
        "13.0": ["torch==2.11.0", "cuda-toolkit[nvcc,crt,nvvm,cccl]==13.0.*"],
    }
    return venv(f"torch-{cuda}", *packages[cuda], "setuptools", "wheel", "numpy", "ninja")


def torch_headers(release="2.8.0"):
    """The include folders of torch and of the CUDA libraries that it names, with no library."""

    def unpack(folder):
        download = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", folder]
        call(*download, f"torch=={release}")
        (wheel,) = folder.glob("*.whl")
        with zipfile.ZipFile(wheel) as archive:
            names = archive.namelist()
            archive.extractall(
                folder, [name for name in names if name.startswith("torch/include/")]
            )
        wheel.unlink()

    torch = installed(f"torch-headers-{release}", unpack) / "torch/include"
    packages = ["libcublas-dev=12.9", "libcusparse-dev=12.5", "libcusolver-dev=11.7"]
    libraries = conda("math-headers-12", "--no-deps", *packages) / "targets/x86_64-linux/include"
    return [torch, torch / "torch/csrc/api/include", libraries]


def source_package(name, version):
    """An extension's archive from PyPI. pip runs its setup.py, which imports torch."""

    def download(folder):
        pip = [torch("12.8") / "bin/python", "-m", "pip"]
        options = ["--no-deps", "--no-build-isolation", "--no-binary", name, "-d", folder]
        call(*pip, "download", *options, f"{name}=={version}")

    return next(installed(f"{name}-{version}", download).iterdir())
