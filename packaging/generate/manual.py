"""nvccw(1)."""

from itertools import groupby
from typing import Any

Row = dict[str, Any]

DESCRIPTION = """\
nvccw takes nvcc's arguments, finds a CUDA toolkit and a host compiler that work together, and runs
the real nvcc with them. Where nvcc alone succeeds, the result is the same. Where nothing on the
machine can work, the last thing printed is the cause and a fix. A link or copy named nvcc does the
same, and one named nvccw-host acts as the host compiler that suits the toolkit."""

PROFILE = """\
Every key of nvccw.toml is optional. The system's file, the user's file, the nearest nvccw.toml
upward, NVCCW_<KEY> variables and the command line each override the ones before."""

VARIABLES = {
    "NVCCW_CONFIG": "The profile to read in place of the nearest nvccw.toml; it needs no trust",
    "NVCCW_PROFILE": "The [profiles.NAME] table to apply",
    "NVCCW_DISABLE": "When 1, run the real nvcc untouched",
}


def roff(text: str) -> str:
    return text.replace("\\", "\\e").replace("-", "\\-")


def item(term: str, text: str) -> list[str]:
    return [".TP", f"\\fB{roff(term)}\\fR", roff(text) + "."]


def command_lines(command: Row) -> list[str]:
    operand = f"-- {command['operand']}" if command["takes_rest"] else f"[{command['operand']}]"
    lines = item(f"nvccw {command['name']} {operand}".removesuffix(" []"), command["summary"])
    for option in command["options"]:
        value = "|".join(option["choices"]) or option["value_name"]
        lines += [".RS", *item(f"--{option['name']} {value}".strip(), option["help"]), ".RE"]
    return lines


def grouped_commands(program: Row) -> list[str]:
    lines = []
    for title, commands in groupby(program["commands"], lambda command: command["group"]):
        lines += [f".SS {title}", *(line for one in commands for line in command_lines(one))]
    return lines


def man_page(program: Row) -> str:
    sections = {
        "NAME": ["nvccw \\- stand in for nvcc and find a toolchain that works"],
        "SYNOPSIS": [".B nvccw", ".I NVCC\\-ARGUMENTS", ".br", ".B nvccw", ".I COMMAND"],
        "DESCRIPTION": [roff(DESCRIPTION)],
        "COMMANDS": grouped_commands(program),
        "PROFILE": [roff(PROFILE)],
        "REPAIRS": ["Each applies only where it is needed, and skip_repairs turns it off."],
        "ENVIRONMENT": [line for pair in VARIABLES.items() for line in item(*pair)],
        "EXIT STATUS": ["For a compile, nvcc's. Otherwise 0, or 1 when the command fails."],
    }
    for key in program["keys"]:
        sections["PROFILE"] += item(f"{key['name']} = {key['example']}", key["help"])
    for repair in program["repairs"]:
        sections["REPAIRS"] += item(repair["name"], repair["summary"])
    lines = ['.\\" Made by packaging/generate/generate.py.', ".TH NVCCW 1"]
    for title, body in sections.items():
        lines += [f".SH {title}", *body]
    return "\n".join(lines) + "\n"
