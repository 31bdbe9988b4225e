"""CUDA 11.8 as Debian 12 packages it, scattered over /usr."""

import json

import pytest

import rig
from roots import RootedWorkspace


def install_root(folder):
    rig.call("debootstrap", "--variant=minbase", "--components=main,non-free",
             "--include=g++,g++-11", "bookworm", folder)  # fmt: skip
    # Without their dependencies, which come to several gigabytes.
    unpack = (
        "cd /tmp; apt-get update; apt-get download nvidia-cuda-toolkit nvidia-cuda-dev "
        'libcudart11.0 libnvvm4; for deb in *.deb; do dpkg-deb --fsys-tarfile "$deb" | '
        "tar -x -C / --keep-directory-symlink "
        "--exclude='libcu[bfrs]*' --exclude='libnpp*'; done; rm *.deb"
    )
    rig.call("cp", "-r", "/etc/apt/apt.conf.d", folder / "etc/apt")
    rig.call("chroot", folder, "sh", "-ec", unpack)


@pytest.fixture
def debian(tmp_path):
    return RootedWorkspace(tmp_path, rig.installed("debian-bookworm-cuda", install_root))


def test_it_is_healthy_as_it_stands(debian):
    assert debian.plan("app.cu")["argv"] == ["/usr/lib/nvidia-cuda-toolkit/bin/nvcc", "app.cu"]
    assert debian.ok("nvccw", "-E", "k.cu").out == debian.ok("nvcc", "-E", "k.cu").out


def test_the_systems_gcc_is_replaced(debian):
    debian.fails("nvcc", "-ccbin", "/usr/bin/g++", "app.cu")
    debian.ok("nvccw", "-ccbin", "/usr/bin/g++", "app.cu", "-o", "app")
    assert debian.ok("./app").out == "it runs\n"


def test_its_facade_holds_cudas_files_alone(debian):
    root = json.loads(debian.ok("nvccw", "env", "--json").out)["CUDA_HOME"]
    flags = ["-isystem", f"{root}/include", f"-L{root}/lib64"]
    debian.ok("nvccw", "run", "nvcc", *flags, "app.cu", "-o", "app")
    assert debian.ok("./app").out == "it runs\n"
    debian.ok(
        "test", "-e", f"{root}/include/cuda_runtime.h", "-a", "-e", f"{root}/lib64/libcudart.so"
    )
    debian.fails("test", "-e", f"{root}/include/stdio.h", "-o", "-e", f"{root}/bin/gcc")


def test_empty_archives_at_device_link(debian):
    debian.ok("nvccw", "-dc", "k.cu")
    command = ["-dlink", "k.o", "/usr/lib/x86_64-linux-gnu/libdl.a"]
    assert "Could not open input file" in debian.fails("nvcc", *command).err
    debian.ok("nvccw", *command)
