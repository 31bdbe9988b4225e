"""Writes packaging/cmake/warm_order.ld from the functions that warm compiles run."""

import re
import tempfile
from collections import defaultdict
from pathlib import Path

import rig
from workspace import Workspace

# Enough of a mangled name to tell it from most others, and to outlast a change of its parameters.
PREFIX_LENGTH = 56
# These have one section for each file, not one for each function.
ARCHIVES = ["libboost_filesystem.a", "libc.a"]
# A trace misses parts of these: the length of a path decides which hash function runs, and the
# child restores signals just before its exec.
HEAD = """/* Made by `tests/run warm-order`. Keeps the code of a warm compile on few pages,
   since each costs a fault. A line that is out of date only loses that gain. */
SECTIONS { .text.warm : {
*(.text.startup .text.startup.*)
*(.text.XXH* .text.*SignalRelay*)
"""


def functions_run(box, *command):
    trace = box.root / "trace"
    options = ["--demangle=no", "--compress-strings=no", f"--callgrind-out-file={trace}"]
    # The first call fills the cache.
    for _ in range(2):
        box.ok("valgrind", "--tool=callgrind", *options, *command)
    return set(re.findall(r"^fn=([^'\n]+)", trace.read_text(), re.MULTILINE))


def warm_functions(folder):
    box = Workspace(folder).use_toolkit("12.4")
    command = [rig.BINARY, "-c", "-O2", "-Iinclude", "-arch=sm_80", "-o", "out.o", "k.cu"]
    healthy = functions_run(box, *command)
    box.use_default_gcc(15).write("nvccw.toml", 'toolkit = "12.4"\nflags = ["-lineinfo"]\n')
    return healthy | functions_run(box, *command)


def with_aliases(names):
    """A constructor has two names, and its section has only one of them."""
    at = defaultdict(set)
    for address, name in re.findall(r"^(\w+) [tTW] (\S+)", rig.call("nm", rig.BINARY), re.M):
        at[address].add(name)
    return {name for aliases in at.values() if aliases & names for name in aliases}


def members(archive, names):
    listing = rig.call("nm", "-A", rig.call("g++", f"-print-file-name={archive}").strip())
    defined = re.findall(r":([^:]+\.o):\w+ [tTWi] (\S+)", listing)
    return {member for member, name in defined if name in names}


with tempfile.TemporaryDirectory() as temporary:
    traced = warm_functions(Path(temporary))
warm = with_aliases(traced)
prefixes = {name.split(".")[0][:PREFIX_LENGTH] for name in warm if name.startswith("_Z")}
lines = [f"*(.text.{prefix}*)" for prefix in sorted(prefixes)]
for library in ARCHIVES:
    lines += [f"*{library}:{one}(.text .text.*)" for one in sorted(members(library, traced))]
(rig.REPOSITORY / "packaging/cmake/warm_order.ld").write_text(
    HEAD + "\n".join(lines) + "\n} } INSERT BEFORE .text;\n"
)
