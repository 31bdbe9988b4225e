"""What `nvccw fix` chooses and how it installs, against a channel of the test's own."""

import json
import re
import signal
import subprocess

import pytest

import rig
from installers import NVCCW, hide_pythons, installed, lock_and_sync_with, use_installer
from processes import PATIENCE, Terminal, start, type_into
from small_machine import until
from steps import message, use_torch

FIX = [*NVCCW, "fix", "--yes"]
COMPILE = [*NVCCW, "--cubin", "k.cu"]


@pytest.mark.parametrize("name", ["micromamba", "mamba", "conda", "python", "uv", "pixi"])
@pytest.mark.matrix
def test_each_installer_shows_sizes_asks_and_installs(box, channel, name):
    use_installer(box, name)
    if name == "pixi":
        hide_pythons(box)
    assert "nvccw fix" in message(box.fails(*COMPILE), "no-toolkit")

    shown = box.ok(*NVCCW, "fix", stdin=b"y\n").out
    assert shown.index("kB to download") < shown.index("cuda/eula") < shown.index("Go ahead?")
    assert installed(box) == ["cuda-12.9"]
    assert "cuda-driver-dev-12.9.86-0.tar.bz2" in channel.downloads
    box.ok(*COMPILE)


@pytest.mark.slow
def test_an_installer_that_takes_no_sha256_in_a_list(box, channel):
    lock_and_sync_with(box, channel, "micromamba-1.5")


def test_a_terminal_shows_what_an_install_waits_for(empty, channel):
    channel.is_open.clear()
    terminal = Terminal(empty, *FIX, rows=12)
    assert re.search(r"0:0\d  fetching 6 packages, \d+ kB", terminal.read_until("fetching")[-1])

    channel.is_open.set()
    assert "fetching" not in "".join(terminal.read_until("works with"))
    assert terminal.process.wait(PATIENCE) == 0


def test_a_dry_run_and_a_refusal_download_nothing(empty, channel):
    assert "CUDA 12.9" in empty.ok(*NVCCW, "fix", "--dry-run").out
    for answer in [b"", b"n\n"]:
        refused = empty.fails(*NVCCW, "fix", "--toolkit=12.4", stdin=answer)
        assert "nvccw fix --toolkit 12.4 --yes" in message(refused, "fix-failed")
    assert channel.downloads == installed(empty) == []


def test_with_nothing_missing_the_channel_is_not_asked(healthy):
    healthy.use_own_cache().script("micromamba", "exit 1")
    assert healthy.ok("nvccw", "fix").out.startswith("Nothing is missing")


def test_with_nothing_to_install_with(box):
    hide_pythons(box.use_own_cache())
    assert "python3-venv" in message(box.fails(*FIX), "fix-failed")


def test_the_channel_says_which_releases_exist(bare, channel):
    assert "it has 12.4, 12.9" in bare.fails(*FIX, "--toolkit=12.6").err
    channel.add_toolkit("27.1.0", files={"bin/nvcc": b""})
    rig.call("find", bare.home / ".cache/nvccw/installer", "-name", "*.json", "-delete")
    assert "CUDA 27.1" in bare.ok(*NVCCW, "fix", "--dry-run", "--toolkit=newest").out


def test_a_mirror_and_a_proxy_in_condas_file(bare, channel):
    del bare.env["CONDA_CHANNEL_ALIAS"], bare.env["MAMBA_CHANNEL_ALIAS"]
    settings = {
        "channel_alias": "http://mirror.invalid",
        "proxy_servers": {"http": channel.address},
    }
    bare.write(bare.home / ".condarc", json.dumps(settings))
    bare.ok(*FIX)
    assert channel.downloads


def test_the_release_follows_torch_and_the_gpu(empty, channel):
    channel.add_toolkit("13.0.88")
    for name in ["libcusolver-dev", "libcusparse-dev"]:
        channel.add(name, "1")
    dry_run = [*NVCCW, "fix", "--dry-run"]

    assert "CUDA 12.4 " in empty.use_gpus("8.6", cuda="12.4").ok(*dry_run).out
    assert "CUDA 13.0 " in empty.use_gpus("11.0").ok(*dry_run, XDG_CACHE_HOME=empty.temp).out

    shown = use_torch(empty.use_toolkit("12.4"), "13.0").ok(*dry_run).out
    assert "CUDA 13 is needed: torch 2.9.0" in shown
    assert "cusolver, cusparse for CUDA 13.0" in shown


def test_what_the_profile_names(empty):
    empty.write("nvccw.toml", 'toolkit = "12.4"\nhost = "gcc-9"\nlibraries = ["cuBLAS"]')
    failure = empty.fails(*FIX).err
    assert "gxx_impl_linux-64" in failure and installed(empty) == []

    empty.write("nvccw.toml", 'toolkit = "12.4"\nlibraries = ["cuBLAS"]')
    empty.ok(*FIX)
    assert installed(empty) == ["cublas-12.4", "cuda-12.4"]


def test_what_the_last_failed_build_lacked(empty):
    build = [*NVCCW, "--cubin", "-arch=sm_120", "k.cu"]
    empty.use_toolkit("12.4").fails(*build)
    assert "is needed" in empty.ok(*FIX).out
    empty.ok(*build)
    assert empty.ok(*FIX).out.startswith("Nothing is missing")


def test_a_failed_run_on_a_terminal_offers_it(empty):
    run = [*NVCCW, "run", "--", "sh", "-c", "nvcc --cubin k.cu"]
    assert "[y/N]" not in empty.fails(*run).err
    assert type_into(empty, run, "n").count("[y/N]") == 1 and installed(empty) == []
    assert "built in 2 rounds" in type_into(empty, run, "y")
    empty.ok(*run)


@pytest.fixture
def working(bare, channel):
    """A machine with CUDA 12.4 from an earlier fix. It must still compile afterwards."""
    bare.ok(*FIX, "--toolkit=12.4")
    yield bare
    bare.ok(*COMPILE, NVCCW_TOOLKIT="12.4")


def versions(box):
    listed = json.loads(box.ok(*NVCCW, "list", "--json").out)["toolkits"]
    return sorted(toolkit["version"][:4] for toolkit in listed)


def start_hanging(box, channel):
    channel.is_open.clear()
    running = start(box, "nvccw", "fix", "--yes", "--toolkit=12.9", stdout=subprocess.PIPE)
    until(lambda: channel.is_asked.is_set() or running.poll() is not None)
    assert running.poll() is None
    return running


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.matrix
def test_a_kill_during_the_download(working, channel, ending):
    with start_hanging(working, channel) as running:
        assert versions(working) == ["12.4"]
        running.send_signal(ending)
    assert versions(working) == ["12.4"]

    channel.is_open.set()
    working.ok(*FIX, "--toolkit=12.9")
    assert installed(working) == ["cuda-12.4", "cuda-12.9"]


@pytest.mark.matrix
def test_two_at_once(working, channel):
    again = ["nvccw", "fix", "--yes", "--toolkit=12.9"]
    first = start_hanging(working, channel)
    with first, start(working, *again, stderr=subprocess.PIPE) as second:
        has_waited = any(line.startswith(b"Waiting") for line in second.stderr)
        channel.is_open.set()
        assert first.wait(PATIENCE) == second.wait(PATIENCE) == 0 and has_waited

    assert installed(working) == ["cuda-12.4", "cuda-12.9"]
    assert channel.downloads.count("cuda-nvcc-impl-12.9.86-0.tar.bz2") == 1


def test_a_download_with_another_hash(working, channel):
    channel.swap_content("cuda-nvcc-impl", "12.9.86")
    failure = working.fails(*FIX, "--toolkit=12.9").err
    assert "[fix-failed]" in failure and ("sha256" in failure.lower() or "hash" in failure)
    assert installed(working) == ["cuda-12.4"]


def test_a_full_disk(working):
    data = working.home / ".local/share/nvccw"
    steps = f"""cp -a {data} kept; mount -t tmpfs -o size=480k none {data}; cp -a kept/. {data}
        if nvccw fix --yes --toolkit=12.9 >&2; then exit 1; fi
        ls {data}/toolkits; nvccw --version | grep -o 'release 12.4'"""
    result = working.ok(*NVCCW[:-1], "sh", "-ec", steps)
    assert "the disk is full" in result.err and result.out == "cuda-12.4\nrelease 12.4\n"


def test_a_folder_of_the_users_with_the_same_name(empty):
    own = empty.write(empty.home / ".local/share/nvccw/toolkits/cuda-12.9/notes", "mine")
    empty.ok(*FIX)
    empty.ok(*COMPILE)
    empty.ok(*NVCCW, "clean", "--yes", "cuda-12.9-2")
    assert own.read_text() == "mine" and installed(empty) == ["cuda-12.9"]


def test_no_compiler_is_installed_that_could_not_stand_in(empty, channel):
    for name in ["gcc", "g++"]:
        empty.program(name, f'exec /usr/bin/{name} -D__ICC=1400 "$@"')
    assert "is a wrapper" in empty.use_toolkit("12.4").fails(*FIX).err
    assert channel.downloads == installed(empty) == []
