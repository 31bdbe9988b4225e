"""First builds of extensions, bare and under `nvccw run --fast`. See docs/benchmark.md.

    first_builds.py FOLDER RUNS AT_ONCE

FOLDER has each extension's sources in a folder NAME, and python's arguments for its own tests in a
file NAME.tests. AT_ONCE builds run side by side, of both kinds in a mixed order.
"""

import math
import os
import random
import re
import shlex
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from steps import kernels
from workspace import Workspace

INSTALL = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps"]
INSTALL += ["--no-build-isolation", "--no-cache-dir", "--target", "../site", "."]
PREFIXES = {"bare": [], "fast": ["nvccw", "run", "--fast", "--"]}
SWITCHES = {"TORCH_CUDA_ARCH_LIST": "9.0", "FORCE_CUDA": 1, "FORCE_ONLY_CUDA": 1}

# pybind11 writes each function's signature into its docstring, and torch keeps a schema for each.
INTERFACE = """import ctypes, importlib.util, pathlib, re, sys, torch
known = set(map(str, torch._C._jit_get_all_schemas()))
for file in sorted(pathlib.Path("../site").resolve().rglob("*.so")):
    name = file.name.partition(".")[0]
    if hasattr(ctypes.CDLL(file), "PyInit_" + name):
        module = importlib.util.module_from_spec(importlib.util.spec_from_file_location(name, file))
        module.__spec__.loader.exec_module(module)
        for owner in [module, *(one for one in vars(module).values() if isinstance(one, type))]:
            for key, value in sorted(vars(owner).items()):
                print(name, key, re.sub("0x[0-9a-f]+", "", str(value.__doc__)))
print(*sorted(set(map(str, torch._C._jit_get_all_schemas())) - known), sep="\\n")
"""


def build(source, kind, root):
    """Every cache is empty, since the workspace has a home of its own."""
    box = Workspace(Path(tempfile.mkdtemp(dir=root)))
    box.env = os.environ | box.env | SWITCHES | {"PATH": f"{box.bin}:{os.environ['PATH']}"}
    shutil.rmtree(box.project)
    shutil.copytree(source, box.project)

    begin = time.monotonic()
    result = box.run(*PREFIXES[kind], *INSTALL, timeout=3600)
    seconds = time.monotonic() - begin

    summary = re.findall(r"\d+ sources? read only|\d+ compiled only", result.err)
    failure = result.err[-1500:] if result.returncode else ""
    print(f"{source.name} {kind} {seconds:.1f} s", *summary, failure, flush=True)
    return box, math.nan if failure else seconds


def contents(box):
    """The machine code, the symbols that are no copies of inline functions, and the interface."""
    files = sorted((box.root / "site").rglob("*.so"))
    symbols = [box.ok("nm", "-DP", "--defined-only", file).out.splitlines() for file in files]
    return (
        [kernels(box, file, "cuobjdump") for file in files],
        [{line.split()[0] for line in lines if line.split()[1] in "TDBR"} for lines in symbols],
        box.ok(sys.executable, "-c", INTERFACE).out,
    )


def compare(source, bare, fast):
    whole, lean = contents(bare), contents(fast)
    assert all(map(any, whole)), source
    same = [
        f"{what} {'same' if one == other else 'DIFFERENT'}"
        for what, one, other in zip(["code", "symbols", "interface"], whole, lean, strict=True)
    ]

    # Some tests import the package from its sources, so these get the built files too.
    shutil.copytree(fast.root / "site", fast.project, dirs_exist_ok=True)
    arguments = shlex.split(source.with_name(source.name + ".tests").read_text())
    path = os.pathsep.join([str(fast.project), os.environ.get("PYTHONPATH", "")])
    tests = fast.run(sys.executable, *arguments, PYTHONPATH=path, CUDA_VISIBLE_DEVICES=0)
    last_lines = (tests.out + tests.err).strip().splitlines()[-20 if tests.returncode else -1 :]
    print(
        source.name, *same, f"tests end with {tests.returncode}:", *last_lines, sep="; ", flush=True
    )
    return whole == lean and tests.returncode == 0


def report(sources, times):
    ratios = []
    for source in sources:
        bare, fast = (statistics.median(times[source, kind]) for kind in PREFIXES)
        ratios.append(bare / fast)
        print(f"{source.name:34}{bare:6.1f} s bare, {fast:6.1f} s: {bare / fast:5.2f} x")
    print(f"the median is {statistics.median(ratios):.2f} x")


def main(folder, runs, at_once, root):
    sources = sorted(tests.with_suffix("") for tests in folder.glob("*.tests"))
    jobs = [(source, kind) for source in sources for kind in PREFIXES]
    order = [job for run in range(runs) for job in random.Random(run).sample(jobs, len(jobs))]

    boxes, times = {}, defaultdict(list)
    with ThreadPoolExecutor(at_once) as pool:
        for job, (box, seconds) in zip(
            order, pool.map(lambda job: build(*job, root), order), strict=True
        ):
            boxes[job] = box
            times[job].append(seconds)
    report(sources, times)

    with ThreadPoolExecutor(len(sources)) as pool:
        verdicts = pool.map(
            lambda one: compare(one, boxes[one, "bare"], boxes[one, "fast"]), sources
        )
        assert all(list(verdicts))


with tempfile.TemporaryDirectory() as scratch:
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]), int(sys.argv[3]), scratch)
