"""One plan and one question for all that is missing, and what is not taken for a lack."""

import pytest

from installers import NVCCW, installed, use_installer

FIX = [*NVCCW, "fix", "--yes"]


def test_toolkit_library_and_compiler_take_one_question(empty, channel):
    channel.add("cuda-nvcc-impl", "12.4.200", constrains=["gcc_impl_linux-64 <8"])
    channel.add_gcc("7.5.0", "/bin/false")

    shown = empty.ok(*NVCCW, "fix", "--dry-run", "--toolkit=12.4", "--library=cublas").out
    plan = shown.partition("To install")[2]
    assert "CUDA 12.4 " in plan and "cublas for CUDA 12.4" in plan and "gcc 7.5.0" in plan
    assert shown.count("To install") == 1 and installed(empty) == []


def test_a_static_library_comes_with_its_headers_and_only_once(empty, channel):
    folder = "targets/x86_64-linux"
    release = {"depends": ["cuda-version 12.4.*"]}
    channel.add("libcufft-dev", "11.2", {f"{folder}/include/cufft.h": b""}, **release)
    channel.add("libcufft-static", "11.2", {f"{folder}/lib/libcufft_static.a": b""}, **release)

    empty.use_toolkit("12.4").ok(*FIX, "--library=cufft_static")
    assert installed(empty) == ["cufft_static-12.4"]
    assert empty.ok(*FIX, "--library=cufft_static,cufft").out.startswith("Nothing is missing")


@pytest.mark.parametrize("name", ["micromamba", "python"])
@pytest.mark.matrix
def test_a_server_error_is_not_taken_for_a_missing_platform(box, channel, name):
    use_installer(box, name).write("nvccw.toml", 'toolkit = "12.4"')
    channel.failing_platforms = ["win-64"]
    assert "[fix-failed]" in box.fails("nvccw", "lock", MAMBA_REMOTE_MAX_RETRIES=0).err
    assert not (box.project / "nvccw.lock").exists()


@pytest.mark.parametrize("name", ["micromamba", "python"])
@pytest.mark.matrix
def test_a_release_that_cannot_be_solved_gives_way(box, channel, name):
    del channel.records["linux-64"]["cuda-cccl-12.9.86-0.tar.bz2"]
    assert "CUDA 12.4 " in use_installer(box, name).ok(*NVCCW, "fix", "--dry-run").out


def test_a_later_toolkit_moves_no_other_project(empty):
    empty.ok(*FIX, "--toolkit=12.4")
    other = empty.write(empty.root / "other/nvccw.toml", 'toolkit = "12.9"').parent
    empty.ok(*FIX, cwd=other)
    assert "release 12.9" in empty.ok(*NVCCW, "--version", cwd=other).out
    assert "release 12.4" in empty.ok(*NVCCW, "--version").out


@pytest.mark.slow
def test_init_and_doctor_take_the_toolkit_that_suits_torch(box):
    box.use_toolkit("12.9").use_toolkit("13.0").env["VIRTUAL_ENV"] = box.project / "env"
    box.write("env/lib/python3.12/site-packages/torch/version.py", "cuda = '12.8'")
    said = box.run("nvccw", "doctor").out
    assert "torch-cuda-mismatch" in said and "nvccw init would choose CUDA 12.9" in said

    box.ok("nvccw", "init")
    assert 'toolkit = "12.9"' in (box.project / "nvccw.toml").read_text()
