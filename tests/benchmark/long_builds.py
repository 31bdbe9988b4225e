"""What `--fast` gains on real packages from PyPI, and what progress costs. See docs/benchmark.md.

Each build is timed once. Name some of the parts to run those alone.
"""

import os
import pty
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

from timing import workspace

import rig
from processes import start
from steps import kernels

INSTALL = ["-m", "pip", "install", "-q", "--no-index", "--no-deps", "--no-build-isolation"]
FAST = ["nvccw", "run", "--fast", "--"]
FLASH_FILES = ["flash_fwd_hdim32_fp16_sm80.cu", "flash_fwd_hdim32_bf16_sm80.cu"]


def torch_machine(root, name):
    """A whole toolkit that torch accepts, and a GPU of 9.0."""
    box = workspace(root, name).use_gpus("9.0").use_environment(rig.torch("12.8"))
    box.path.insert(1, rig.classic_toolkit("12.9") / "bin")
    libraries = rig.torch("12.8").glob("lib/python*/site-packages/nvidia/cu[bs]*/include")
    box.env |= {"CPATH": ":".join(map(str, libraries)), "TORCH_CUDA_ARCH_LIST": "9.0"}
    box.env |= {"FORCE_CUDA": 1, "PIP_NO_CACHE_DIR": 1, "CAUSAL_CONV1D_FORCE_BUILD": "TRUE"}
    return box


def seconds(box, *command, **variables):
    begin = time.monotonic()
    box.ok(*command, timeout=7200, **variables)
    return time.monotonic() - begin


def show(label, bare, wrapped):
    print(f"{label:52}{bare:6.1f} s bare, {wrapped:6.1f} s: {bare / wrapped:5.2f} x", flush=True)


def built_again(root):
    box = torch_machine(root, "again")
    package = rig.source_package("chamferdist", "1.0.3")

    def install(*prefix, is_new_environment=True, **variables):
        python = rig.torch("12.8") / "bin/python"
        folder = Path(tempfile.mkdtemp(dir=root))
        if is_new_environment:
            rig.call("cp", "-al", f"{rig.torch('12.8')}/.", folder)
            python = folder / "bin/python"
        return seconds(
            box, *prefix, python, *INSTALL, "--target", folder / "site", package, **variables
        )

    bare = install()
    by_hand = {
        "CCACHE_DIR": root / "by-hand",
        "CCACHE_BASEDIR": box.temp,
        "CCACHE_NOHASHDIR": 1,
        "PATH": "/usr/lib/ccache:" + box.environment()["PATH"],
        "CUDA_HOME": rig.classic_toolkit("12.9"),
        "PYTORCH_NVCC": f"ccache {rig.classic_toolkit('12.9')}/bin/nvcc",
        "TORCH_EXTENSION_SKIP_NVCC_GEN_DEPENDENCIES": 1,
    }
    _, *warm = [install(is_new_environment=False, **by_hand) for _ in range(4)]
    show("chamferdist again, ccache by hand, the same venv", bare, statistics.median(warm))

    for ccache in ["/usr/bin/ccache", rig.conda("ccache", "ccache") / "bin/ccache"]:
        name = box.ok(ccache, "--version").out.splitlines()[0].replace("version ", "")
        settings = {"NVCCW_LAUNCHER": ccache, "CCACHE_DIR": root / name}
        show(f"chamferdist, --fast, {name}, cold", bare, install(*FAST, **settings))
        warm = [install(*FAST, **settings) for _ in range(3)]
        show(f"chamferdist again, --fast, {name}, a new venv", bare, statistics.median(warm))


def first_build(box, label, command):
    """`command` gives the words that build into a folder."""
    bare = seconds(box, *command("bare"))
    show(label, bare, seconds(box, *FAST, *command("fast")))

    # The bare build has other architectures too.
    codes = [
        [
            kernels(box, file, architecture="sm_90")
            for file in sorted((box.project / name).rglob("*.so"))
        ]
        for name in ["bare", "fast"]
    ]
    assert codes[0] == codes[1] and codes[0][0]
    print("  with the same machine code", flush=True)


def some_files(box, label, package, dropped):
    """A package's own setup.py, without the sources that match `dropped`."""
    box.ok("tar", "--strip-components=1", "-xf", package)
    setup = box.project / "setup.py"
    setup.write_text(re.sub(rf' +"{dropped}\.c(u|pp)",\n', "", setup.read_text()))
    first_build(
        box,
        label,
        lambda name: ["python", "setup.py", "-q", "build_ext", "-b", name, "-t", f"{name}-objects"],
    )


def causal_conv1d(root):
    some_files(
        torch_machine(root, "causal"),
        "causal-conv1d, its heaviest file, first build",
        rig.source_package("causal-conv1d", "1.7.0"),
        "csrc/causal_conv1d(_fwd|_update)?",
    )


def flash_attn(root):
    box = torch_machine(root, "flash")
    box.env["FLASH_ATTENTION_FORCE_BUILD"] = "TRUE"
    kept = "|".join(map(re.escape, FLASH_FILES))
    some_files(
        box,
        "flash-attn, two files, first build",
        rig.source_package("flash-attn", "2.8.3"),
        f"csrc/flash_attn/(?!src/({kept})).*",
    )


def progress(root):
    """The processor time of `run` itself, which draws the line."""
    box = workspace(root, "progress").use_toolkit("12.9")
    builds = "".join(f"build {number}.o: cu app.cu\n" for number in range(40))
    box.write("build.ninja", "rule cu\n  command = nvcc -c $in -o $out\n" + builds)
    box.write("Makefile", "all: ; @ninja -j2 > /dev/null\n")

    screen, terminal = pty.openpty()
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    begin = time.monotonic()
    process = start(box, "setsid", "-c", "nvccw", "run", "make", **streams)
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    spent = int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0]) / 1e9
    assert process.wait() == 0 and b" of 40 " in os.read(screen, 4096)
    print(f"run, with progress, works {spent / (time.monotonic() - begin):.2%} of the build's time")


PARTS = {part.__name__: part for part in [built_again, progress, flash_attn, causal_conv1d]}
for name in sys.argv[1:] or PARTS:
    with tempfile.TemporaryDirectory(dir=rig.FOLDER) as folder:
        PARTS[name](Path(folder))
