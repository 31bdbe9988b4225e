"""Help lines that name `nvccw fix` or a lock, followed against a channel of the test's own."""

import pytest

import rig
from workspace import NO_LOCAL

RUN = ["nvccw", "run", "--"]
COMPILE = ["nvccw", "--ptx", "k.cu"]
BARE = ["nvcc", "--ptx", "k.cu"]


@pytest.mark.parametrize(
    ("version", "arguments", "source"),
    [
        ("12.4", ["-arch=sm_120"], ""),
        ("12.4", ["-static-global-template-stub=false"], ""),
        ("13.0", ["-arch=sm_60"], ""),
        ("13.0", ["-std=c++14"], "#include <cub/util_type.cuh>"),
        ("13.0", [], "int rate = cudaDeviceProp().clockRate;"),
    ],
)
@pytest.mark.matrix
def test_another_release(empty, version, arguments, source):
    empty.use_toolkit(version).write("k.cu", source)
    empty.pastes_and_builds(["nvccw", "-c", "k.cu", *arguments], "fix --toolkit", inside=NO_LOCAL)


@pytest.mark.parametrize("setting", ["", 'toolkit = "12.4"'])
def test_a_toolkit_where_there_is_none(empty, setting):
    empty.write("nvccw.toml", setting)
    empty.pastes_and_builds(COMPILE, "nvccw fix", inside=NO_LOCAL)


def test_a_toolkit_where_a_build_finds_none(empty):
    build = ["sh", "-c", " ".join(BARE)]
    empty.pastes_and_builds([*RUN, *build], "--yes", inside=NO_LOCAL)


def test_a_lock_that_is_damaged(empty):
    empty.write("nvccw.toml", 'toolkit = "12.4"')
    empty.write("nvccw.lock", "<<<<<<< HEAD")
    then = ["sh", "-c", "nvccw sync --yes && " + " ".join(COMPILE)]
    empty.pastes_and_builds(COMPILE, "--upgrade", then=then, inside=NO_LOCAL)


def test_a_toolkit_that_has_lost_a_part(empty):
    root = empty.copy_toolkit("12.4")
    rig.call("rm", "-r", root / "nvvm/bin/cicc", root / "conda-meta")
    empty.path.insert(1, root / "bin")
    empty.pastes_and_builds(COMPILE, "nvccw fix", then=[], inside=NO_LOCAL)
    empty.pastes_and_builds(COMPILE, "NVCCW_TOOLKIT", inside=NO_LOCAL)


def test_an_architecture_later_than_any_that_nvccw_knows(empty, channel):
    """The channel's newest toolkit is a script that takes that architecture for sm_90."""
    real = rig.toolkit("12.9") / "bin/nvcc"
    nvcc = f'#!/bin/bash\nexec {real} "${{@/sm_150/sm_90}}"\n'
    channel.add_toolkit("12.9.99", files={"bin/nvcc": nvcc.encode()})
    build = ["nvccw", "-c", "k.cu", "-arch=sm_150"]
    empty.use_toolkit("12.4").pastes_and_builds(build, "fix --toolkit", inside=NO_LOCAL)


@pytest.fixture
def needs_cufft(empty, channel):
    header = {"targets/x86_64-linux/include/cufft.h": b""}
    channel.add("libcufft-dev", "11.2", header, depends=["cuda-version 12.4.*"])
    empty.write("k.cu", "#include <cufft.h>")
    return empty


def test_a_library_for_a_build_whose_log_was_explained(needs_cufft):
    needs_cufft.use_toolkit("12.4")
    needs_cufft.pastes_and_builds(
        BARE, "fix --library", from_log=True, then=COMPILE, inside=NO_LOCAL
    )


def edits_the_locked_profile(box, command, advice, edited):
    box.write("nvccw.toml", 'toolkit = "12.4"')
    box.ok("nvccw", "lock")
    box.ok("nvccw", "sync", "--yes")
    said = box.fails(*NO_LOCAL, *command)

    box.write("nvccw.toml", edited)
    box.pastes(said, [advice], command, NO_LOCAL)


def test_a_library_that_the_lock_lacks(needs_cufft):
    edited = 'toolkit = "12.4"\nlibraries = ["cufft"]'
    edits_the_locked_profile(needs_cufft, COMPILE, "add cufft to libraries", edited)


def test_a_locked_toolkit_that_is_too_old(empty):
    build = [*RUN, "nvcc", "-arch=sm_120", "-c", "k.cu"]
    edits_the_locked_profile(empty, build, "change toolkit", 'toolkit = "12.9"')


def test_a_cache_in_place_of_one_that_does_not_work(empty):
    empty.use_toolkit("12.4")
    page = empty.ok("nvccw", "explain", "cache-unusable")
    empty.pastes(page, ["--cache"], ["env", "NVCCW_LAUNCHER=ccache", "nvccw", "-c", "k.cu"])
