"""The stand-in for cl does what Microsoft's manual says of cl."""

import pytest


@pytest.fixture
def preprocess(pc, vs2022):
    vs2022.enter(pc)

    def run(text, *flags, **variables):
        result = pc.run(vs2022.cl, "/E", *flags, pc.write("a.cpp", text), **variables)
        return " ".join(result.out.splitlines()[-1].split()) if result.returncode == 0 else None

    return run


def test_the_traditional_preprocessor_hands_on_one_argument(preprocess):
    text = "#define FIRST(a, ...) [a]\n#define PASS(...) FIRST(__VA_ARGS__)\nPASS(1, 2)\n"
    assert preprocess(text) == "[1, 2]"
    assert preprocess(text, "/Zc:preprocessor") == "[1]"


def test_its_variables_stand_around_the_arguments(preprocess):
    assert preprocess("A B\n", "/DA=1", "/DB=1", CL="/DA#0 /link /x", _CL_="/DB#2") == "1 2"
    assert preprocess("A\n", CL="/DA=1") is None
    assert preprocess("A\n", CL="/nologo " * 129) is None
