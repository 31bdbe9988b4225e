"""What a help line has to be, and which of the catalogue's lines no test has followed.

Run as a program with the file that NVCCW_TEST_FOLLOWED named, it counts them.
"""

import os
import re
import sys
import tomllib
from pathlib import Path

CATALOGUE = Path(__file__).resolve().parents[2] / "config/diagnostics"
PROGRAM = re.compile(
    r"(nvccw|export|unset|eval|sudo|git|cargo|mv|mkdir|uv|winget|set|\$env:\w+"
    r"|(\S*|'.*?)(python[\d.]*|conda|mamba)'?"
    r"|\{(pip|conda|install_part|pip_command|cmake_command|select_toolkit)\}|nvidia-smi)( |$)"
)
# These show something, and are no cure.
LOOKS = re.compile(
    r": (nvccw (list|doctor|plan|env|help|fix --dry-run)\b|nvidia-smi|python -c|\{pip\} show)"
)
# By words in the line, why it cannot be followed on a Linux machine with no GPU.
OUT_OF_REACH = {
    "needs Microsoft's tools or Windows": [
        "MSVC toolset",
        "Visual Studio",
        "winget",
        "x64 C++ tools",
        "-Xcompiler=/",
        "export CL=",
        "core.longpaths",
        "DISTUTILS_USE_SDK",
        "VSLANG",
        "DS_BUILD_OPS",
        "{?windows}",
        "{?portable_python}",
    ],
    "needs a Rust project": ["cargo update"],
    "needs Mathematica": ["setup mathematica"],
    "needs a GPU": ["NVCCW_ARCH=native", "driver_major", "JAX", "ARCHITECTURES=native", "PYCUDA_"],
    "needs a server that is no registry": ["--torch-backend", "FLASH_ATTENTION_FORCE_BUILD"],
    "would change the machine's swap": ["swapon"],
}


def commands_in(text):
    """Each help line with its command, which must be one."""
    found = {line: line.partition(": ")[2] for line in re.findall("^  help: (.*)", text, re.M)}
    assert [line for line, command in found.items() if not PROGRAM.match(command)] == []
    return found


def note_followed(lines):
    with open(os.environ.get("NVCCW_TEST_FOLLOWED", os.devnull), "a") as file:
        print(*lines, sep="\n", file=file)


def forms():
    """The catalogue's lines that end in a command, as they are written."""
    lists = tomllib.loads((CATALOGUE / "lists.toml").read_text())
    topics = [tomllib.loads((CATALOGUE / f"{name}.toml").read_text()) for name in lists["topics"]]

    def expanded(lines):
        return [
            x for line in lines for x in (expanded(lists[line[1:]]) if line[0] == "@" else [line])
        ]

    lines = expanded([line for one in topics for row in one["diagnostic"] for line in row["help"]])
    return sorted({line for line in lines if ": " in line})


def plain(form):
    return re.sub(r"\{\?.*?\}", "", form)


def fate(form, followed):
    pattern = ".+".join(map(re.escape, re.split(r"\{.*?\}", plain(form))))
    if any(re.fullmatch(pattern, line) for line in followed):
        return "followed"
    if LOOKS.search(form):
        return "shows something, and is no cure"
    reasons = (why for why, words in OUT_OF_REACH.items() if any(x in form for x in words))
    return next(reasons, "NOT FOLLOWED")


if __name__ == "__main__":
    followed = Path(sys.argv[1]).read_text().splitlines()
    fates = {}
    for form in forms():
        fates.setdefault(fate(form, followed), set()).add(plain(form))
    for name, lines in sorted(fates.items()):
        print(f"{len(lines):4} {name}")
    sys.exit("\n".join(sorted(fates.get("NOT FOLLOWED", []))) or 0)
