"""Rounds, the ledger and progress of `nvccw run`."""

import json
from types import SimpleNamespace

import windows_rig
from pc import KERNEL, NVCCW, PROJECT, WINE
from products import old_toolkit

from processes import PATIENCE, Terminal

PYTHON = windows_rig.through_z(windows_rig.python())
# Wine gives a program a console only where it was started on a terminal of Linux.
ON_CONSOLE = """import json, subprocess
subprocess.run(**json.load(open("C:/project/request.json")), check=True)
print("it has ended")
"""
STEP = """import os, time
for _ in range(600):
    time.sleep(0 if os.path.exists("go") else 0.1)
"""


def test_a_second_round_has_the_variable_that_the_build_lacked(pc, real):
    pc.write(
        "pi.cu", "#ifdef _USE_MATH_DEFINES\n#define M_PI 3.14\n#endif\nfloat pi = M_PI;\n" + KERNEL
    )
    build = pc.write("build.cmd", "@nvcc --ptx pi.cu\r\n")
    pc.fails("cmd", "/c", build)

    assert "nvccw run --yes" in pc.fails(NVCCW, "run", "--", build).text
    assert "_USE_MATH_DEFINES" in pc.ok(NVCCW, "run", "--yes", "--", build).err
    assert ".entry twice" in pc.read("pi.ptx")

    # The record starts the next run where this one has ended.
    pc.ok(NVCCW, "run", "--", build)


def test_flags_in_the_variable_of_cl_add_up_and_keep_the_users(pc, real):
    pc.write(
        "pi.cpp",
        "#include <cuda_runtime_api.h>\nint n = cudaThreadSynchronize() + MINE;\n"
        "#ifdef _USE_MATH_DEFINES\n#define M_PI 3.14\n#endif\nfloat pi = M_PI;\n",
    )
    headers = real.replace(r"bin\nvcc.exe", "include")
    build = pc.write("build.cmd", f"@cl /c /I{headers} /Fopi.obj pi.cpp\r\n")

    summary = pc.ok(NVCCW, "run", "--yes", "--", build, CL="/DMINE#1").err
    assert "cuda-thread" in summary and "/D_USE_MATH_DEFINES" in summary


def test_the_ledger_has_a_script_remake_the_objects_of_another_toolkit(pc, vs2022):
    old_toolkit(pc, "12.4", 1949)
    vs2022.enter(pc)
    build = pc.write("build.cmd", "@if not exist k.obj nvcc -c k.cu\r\n")

    def remakes(release):
        said = pc.ok(NVCCW, "run", "--toolkit", release, "--", build).text
        return "k.cu" in said, "[fresh-files]" in said

    assert remakes("12.1") == (True, False)
    assert remakes("12.1") == (False, False)
    assert remakes("12.4") == (True, True)

    # A file that the build does not make anew comes back with its date.
    before = pc.file("k.obj").stat().st_mtime_ns
    pc.write(build, "@exit /b 1\r\n")
    pc.fails(NVCCW, "run", "--toolkit", "12.1", "--", build)
    assert pc.file("k.obj").stat().st_mtime_ns == before

    mixing = pc.fails(NVCCW, "k.obj", "k.cu", "-o", "app.exe", NVCCW_TOOLKIT="12.1")
    assert "[mixed-objects]" in mixing.err


def test_a_quiet_build_gets_a_status_line_that_leaves_no_trace(pc, vs2022):
    vs2022.enter(pc)
    pc.write("step.py", STEP)
    env = pc.env | {"PATH": ";".join(pc.path), "STANDIN_COMMAND": f"{PYTHON} step.py"}
    build = [NVCCW, "run", "--", "nvcc", "-c", "delegated.cu"]
    pc.write("request.json", json.dumps({"args": build, "env": env, "cwd": PROJECT}))

    wine = windows_rig.wine_environment(windows_rig.wine_prefix())
    linux = SimpleNamespace(project=pc.file(PROJECT), environment=lambda **more: wine | more)
    terminal = Terminal(linux, *WINE, windows_rig.python(), "-Bc", ON_CONSOLE, rows=24)
    (line,) = terminal.read_until(r"delegated.cu 0:\d\d")
    assert "0 CUDA compiles done; delegated.cu" in line

    pc.write("go")
    assert terminal.read_until("it has ended") == ["it has ended"]
    assert terminal.process.wait(PATIENCE) == 0
