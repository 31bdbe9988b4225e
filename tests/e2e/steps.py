"""Steps and checks that several test files share."""

import re
import tempfile
from pathlib import Path

import rig

SHARE = rig.REPOSITORY / "packaging/share"
COMPLETIONS = {
    "nvccw doc": "doctor",
    "nvccw help doc": "doctor",
    "nvccw fix --dr": "--dry-run",
    "nvccw env --shell fi": "fish",
    "nvccw explain x86": "x86-cl",
}


def message(result, code):
    """The one message, which must be the last thing printed."""
    _, mark, text = result.err.partition("nvccw: error: ")
    assert mark and mark not in text, result.err
    summary, *rest = text.splitlines()
    assert summary.endswith(f"[{code}]"), result.err
    assert text.isascii() and "allow-unsupported" not in text
    assert all(line.startswith(("  note: ", "  help: ", "  hint: ")) for line in rest)
    assert rest[-1].startswith(("  help: ", "  hint: "))
    return text


def gencodes(*numbers, kind="sm"):
    return [f"-gencode=arch=compute_{number},code={kind}_{number}" for number in numbers]


def cubin(box, file, name):
    dump = rig.toolkit("12.9") / "bin/cuobjdump"
    listed = re.search(rf"\S+\.{name}\.cubin", box.ok(dump, "-lelf", file).out)[0]
    box.ok(dump, "-xelf", listed, file)
    return (box.project / listed).read_bytes()


def kernels(box, file, dump=None, architecture=""):
    """The machine code and constants, without the names, since some hold a hash of a path."""
    folder = Path(tempfile.mkdtemp(dir=box.root))
    dump = dump or rig.toolkit("12.9") / "bin/cuobjdump"
    box.run(dump, "-xelf", "all", box.project / file, cwd=folder)

    sections = []
    for one in folder.glob(f"*{architecture}.cubin"):
        content, table = one.read_bytes(), box.ok("readelf", "-SW", one).out
        places = re.findall(r"\.(?:text|nv\.constant)\S+ +PROGBITS +\w+ (\w+) (\w+)", table)
        sections += [content[int(start, 16) :][: int(size, 16)] for start, size in places]
    return sorted(sections)


def use_torch(box, cuda):
    box.write("env/pyvenv.cfg", "")
    box.write(
        "env/lib/python3.12/site-packages/torch/version.py",
        f"__version__ = '2.9.0'\ncuda = '{cuda}'\n",
    )
    return box.use_environment(box.project / "env")


def check_installed(box, prefix, uninstall):
    """Compiles through the installed nvccw, and with plain nvcc once it is gone."""
    (box.bin / "nvccw").unlink()
    box.path.append(prefix / "bin")
    box.env["SHELL"] = "/bin/bash"
    box.ok("nvccw", "--cubin", "k.cu", "-o", "direct.cubin")
    assert (prefix / "share/man/man1/nvccw.1").is_file()
    box.ok("nvccw", "setup")
    shell = ["bash", "-ic", "command -v nvcc && nvcc --cubin k.cu"]
    assert box.ok(*shell).out != f"{box.nvcc}\n"
    uninstall()
    assert not (prefix / "bin/nvccw").exists()
    after = box.ok(*shell)
    assert after.out == f"{box.nvcc}\n" and "nvccw" not in after.err
    assert (box.project / "k.cubin").read_bytes() == (box.project / "direct.cubin").read_bytes()
