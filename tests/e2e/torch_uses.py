"""Draws uses of torch's API: calls made from its own headers, and the cases in torch_uses.txt."""

import re
from pathlib import Path

UMBRELLAS = ["torch/extension.h", "torch/torch.h", "torch/all.h", "torch/script.h", "ATen/ATen.h"]
FUNCTION = re.compile(r"^inline [^\n(]+ (\w+)\(([^\n]*)\) \{$", re.MULTILINE)
METHOD = re.compile(r"^inline [^\n(]+ Tensor::(\w+)\(([^\n]*)\) const \{$", re.MULTILINE)

# Callers seldom have a parameter's own type, and the overload depends on what they do have.
STAND_INS = {"const at::Scalar &": "double", "at::TensorList": "const std::vector<at::Tensor> &"}


def parameters(listed):
    """Types and names, without defaults."""
    items = re.findall(r"(?:<[^=]*?>|\{.*?\}|\(.*?\)|\".*?\"|[^,])+", listed)
    return [item.partition("=")[0].strip().rpartition(" ")[::2] for item in items]


def signatures(include):
    """Each function of ATen and each method of Tensor, as its call's start and its parameters."""
    found = []
    for header in sorted(include.glob("ATen/ops/*.h")):
        found += [(f"at::{name}", listed) for name, listed in FUNCTION.findall(header.read_text())]
    body = (include / "ATen/core/TensorBody.h").read_text()
    return found + [(f"object.{name}", listed) for name, listed in METHOD.findall(body)]


def call(chance, callee, listed):
    given = parameters(listed)
    if chance.random() < 0.5:
        given = [(STAND_INS.get(kind, kind), name) for kind, name in given]
    declared = ", ".join(["at::Tensor object", *(f"{kind} {name}" for kind, name in given)])
    return f"auto use({declared}) {{ return {callee}({', '.join(name for _, name in given)}); }}"


def written_cases():
    """Each with the umbrella headers that are enough for it."""
    text = Path(__file__).with_name("torch_uses.txt").read_text()
    parts = re.split(r"^== (\d)\n", text, flags=re.MULTILINE)[1:]
    return [
        (UMBRELLAS[: int(count)], case) for count, case in zip(parts[::2], parts[1::2], strict=True)
    ]


def sources(chance, include, count, calls_in_each):
    """Each as its umbrella header and its text, which has one written case."""
    known, cases = signatures(include), written_cases()
    chance.shuffle(cases)
    for number in range(count):
        umbrellas, case = cases[number % len(cases)]
        uses = [case, *(call(chance, *one) for one in chance.sample(known, calls_in_each))]

        # __LINE__ has to be the same where the sources are joined.
        spaces = (f"namespace drawn_{number}_{i} {{\n{use}\n}}\n" for i, use in enumerate(uses))
        yield chance.choice(umbrellas), '#line 1 "drawn.cpp"\n' + "".join(spaces)
