"""A user's machine in small: a home, a project folder and a PATH that the test arranges."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import help_lines
import rig

# Before a command, hides the machine's own toolkit in /usr/local.
NO_LOCAL = ["unshare", "-m", "sh", "-ec", 'mount -t tmpfs none /usr/local; "$@"', "sh"]

KERNEL = 'extern "C" __global__ void twice(float* x) { x[threadIdx.x] *= 2; }\n'
APP = """#include <cstdio>
#include <string>
__global__ void twice(float* x) { x[threadIdx.x] *= 2; }
int main() { std::puts((std::string("it") + " runs").c_str()); }
"""


RUN_SCRIPT = """#include <unistd.h>
int main(int count, char** words) {
  char* command[99] = {"sh", "-c", BODY};
  while (count--) command[count + 3] = words[count];
  return execv("/bin/sh", command);
}
"""


def line_having(pattern, result):
    lines = [line for line in result.help if re.search(pattern, line)]
    assert lines, result.out + result.err
    return lines[0]


def words_in_front(result):
    """What a message says to put in front of the build command."""
    return re.search("put `(.*?)` in front", result.out)[1].split()


class Workspace:
    def __init__(self, root):
        self.root = root
        self.home, self.bin, self.project, self.temp = (
            root / name for name in ["home", "bin", "project", "temp"]
        )
        for folder in [self.home, self.bin, self.project, self.temp]:
            folder.mkdir()
        self.path = [self.bin, Path("/usr/bin"), Path("/bin")]
        self.env = {"HOME": str(self.home), "TMPDIR": str(self.temp), "LANG": "C.UTF-8"}
        self.nvcc = None
        self.link("nvccw", rig.BINARY)
        self.write("k.cu", KERNEL)
        self.write("app.cu", APP)

    def use_toolkit(self, version):
        """Puts a real toolkit in PATH; `self.nvcc` is then its bare nvcc."""
        self.nvcc = rig.toolkit(version) / "bin/nvcc"
        self.path.insert(1, self.nvcc.parent)
        return self

    def name_toolkit(self, way):
        """CUDA 12.9 in the installer's layout, named in one of rig.WAYS_TO_NAME_A_TOOLKIT."""
        named = rig.classic_toolkit("12.9")
        self.path.insert(1, (named if way == "PATH" else rig.classic_toolkit("12.4")) / "bin")
        if way == "CUDA_HOME":
            self.env |= {"CUDA_HOME": named, "CUDA_PATH": named}
        elif way == "CUDACXX":
            self.env["CUDACXX"] = named / "bin/nvcc"
        elif way != "PATH":
            self.env |= {"CUDA_HOME": rig.classic_toolkit("12.4"), "CUDACXX": named / "bin/nvcc"}
        return self

    def use_default_gcc(self, major):
        """Makes conda-forge's gcc the `gcc` and `g++` of PATH."""
        gxx = rig.gxx(major)
        self.link("g++", gxx)
        self.link("gcc", gxx.with_name(gxx.name.replace("g++", "gcc")))
        return self

    def use_package_index(self):
        """Lets pip and conda reach what they reach outside the test."""
        words = ["proxy", "ssl_", "_ca_", "conda_channel", "pip_", "uv_"]
        outside = {k: v for k, v in os.environ.items() if any(w in k.lower() for w in words)}
        self.env = outside | self.env
        return self

    def use_environment(self, prefix):
        """As a virtual environment's activation does."""
        self.path.insert(1, prefix / "bin")
        self.env["VIRTUAL_ENV"] = prefix
        return self

    def use_own_cache(self):
        del self.env["XDG_CACHE_HOME"]
        return self

    def copy_toolkit(self, version, name="toolkit"):
        """A toolkit of hard links that the test may take apart, and not edit."""
        rig.call("cp", "-al", rig.toolkit_copy(version, "to-link"), self.root / name)
        return self.root / name

    def use_gpus(self, *capabilities, cuda="13.0"):
        """A stand-in for nvidia-smi, which also counts its runs."""
        rows = "".join(
            f"echo '{capability}, 580.1, GPU-{index}, Test GPU {index}'\n"
            for index, capability in enumerate(capabilities)
        )
        self.program(
            "nvidia-smi",
            f"echo >> {self.root}/gpu-queries\n"
            f'[ "$1" = -q ] && echo "CUDA Version   : {cuda}" && exit\n{rows}',
        )
        return self

    def device_code(self, file):
        """The machine code and PTX in an object or program: {"sm_80", "compute_80"}."""
        dump = rig.toolkit("12.9") / "bin/cuobjdump"
        listing = self.run(dump, "-lelf", "-lptx", file).out
        return {
            ("sm_" if kind == "cubin" else "compute_") + number
            for number, kind in re.findall(r"sm_(\d+a?)\.(cubin|ptx)", listing)
        }

    def host_of(self, *arguments, **options):
        """The -ccbin that nvcc would be given; None when the command has none."""
        argv = self.plan(*arguments, **options)["argv"]
        return argv[argv.index("-ccbin") + 1] if "-ccbin" in argv else None

    def link(self, name, target):
        (self.bin / name).symlink_to(target)
        return self.bin / name

    def script(self, name, body):
        path = self.write(self.bin / name, f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    def program(self, name, body):
        """Like script(), behind a binary: nvccw remembers nothing that a script has said."""
        source = self.write(self.root / f"{name}.c", RUN_SCRIPT)
        script = self.write(self.root / f"{name}.sh", body)
        rig.call("gcc", f'-DBODY=". {script}"', source, "-o", self.bin / name)
        return self.bin / name

    def write(self, name, content):
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def environment(self, **changes):
        """A value of None removes the variable."""
        merged = {"PATH": ":".join(map(str, self.path)), **self.env, **changes}
        return {name: str(value) for name, value in merged.items() if value is not None}

    def run(self, *command, cwd=None, stdin=b"", timeout=600, **variables):
        if "unshare" in command:
            rig.require_root()
        result = subprocess.run(
            [str(word) for word in command],
            cwd=cwd or self.project,
            env=self.environment(**variables),
            input=stdin,
            capture_output=True,
            timeout=timeout,
            check=False,
        )
        result.out = result.stdout.decode(errors="replace")
        result.err = result.stderr.decode(errors="replace")
        result.help = help_lines.commands_in(result.out + "\n" + result.err)
        return result

    def ok(self, *command, **options):
        result = self.run(*command, **options)
        assert result.returncode == 0, f"{command}\n{result.out}\n{result.err}"
        return result

    def fails(self, *command, **options):
        result = self.run(*command, **options)
        assert result.returncode != 0, f"{command} succeeded"
        return result

    def help_after(self, *command, having, **options):
        """The first help line that matches `having`, in the message of a command that fails."""
        return line_having(having, self.fails(*command, **options))

    def pastes_and_builds(self, command, *having, then=None, inside=(), from_log=False, **options):
        """Follows each such help line of a failed command, and runs it again, or else `then`.

        With `from_log`, the lines are those that `nvccw explain` gives for its output.
        """
        said = self.fails(*inside, *command, **options)
        if from_log:
            said = self.ok("nvccw", "explain", "-", stdin=said.stdout + said.stderr)
        return self.pastes(said, having, command if then is None else then, inside, **options)

    def pastes(self, said, having, then, inside=(), **options):
        """Pastes commands from a message into one shell, says yes to them, and runs `then`."""
        lines = [line_having(one, said) for one in having]
        steps = [*(said.help[line] for line in lines), shlex.join(map(str, then))]
        script = " && ".join(filter(None, steps))

        result = self.ok(*inside, "bash", "-c", script, stdin=b"y\n" * 9999, **options)
        help_lines.note_followed(lines)
        return result

    def plan(self, *arguments, **options):
        return json.loads(self.ok("nvccw", "plan", "--json", "--", *arguments, **options).out)

    def repairs(self, *arguments, **options):
        """The names of the repairs that apply to a command."""
        subjects = {reason["subject"] for reason in self.plan(*arguments, **options)["reasons"]}
        return subjects - {"toolkit", "host", "profile"}
