"""The five public requests for help that nvccw began with, acted out with the PC's own cl.exe.

Their toolkits cannot be installed any more, so a copy of today's is given each one's fault.
"""

import os
import re
import shutil
from pathlib import Path

from real_work import CheckFailed, require

KERNEL = 'extern "C" __global__ void twice(float* x) { x[threadIdx.x] *= 2; }\n'
CUBIN = ["--cubin", "-arch", "sm_80", "-o", "out.cubin", "kernel.cu"]


class Story:
    """A project, and the prompts in which its toolkit is the active one."""

    def __init__(self, checks, name):
        self.work, self.nvccw, self.toolkit = checks.work, checks.nvccw, checks.toolkit
        self.project = checks.new_project(name)
        (self.project / "kernel.cu").write_text(KERNEL)

        settings = {"APPDATA": str(self.project / "Roaming")}
        self.plain, self.developer = checks.plain | settings, checks.developer | settings
        self.cl = Path(shutil.which("cl", path=self.developer["PATH"]))
        self.toolset = self.cl.parents[3]

    def use_copy_of_toolkit(self, place):
        """Its files are hard links, so a story replaces one and never writes to it."""
        copy = self.project / place
        shutil.copytree(self.toolkit, copy, copy_function=os.link)
        for prompt in [self.plain, self.developer]:
            for name in ["PATH", "CUDA_PATH"]:
                prompt[name] = prompt[name].replace(str(self.toolkit), str(copy))
        self.toolkit = copy

    def hide_toolkit(self, prompt):
        folders = prompt["PATH"].split(";")
        prompt["PATH"] = ";".join(x for x in folders if not x.startswith(str(self.toolkit)))

    def run(self, *command, env):
        return self.work.run(*command, env=env, cwd=self.project).decode(errors="replace")

    def failure_of(self, *command, env):
        try:
            self.run(*command, env=env)
        except CheckFailed as problem:
            return str(problem)
        raise CheckFailed(f"{command[0]} was to fail, as it did in the story")

    def compile(self, *command, env):
        cubin = self.project / "out.cubin"
        cubin.unlink(missing_ok=True)
        self.run(*command, *CUBIN, env=env)
        require(cubin.read_bytes().startswith(b"\x7fELF"), f"{cubin} is no GPU code")


def minor_version(toolset):
    return int(toolset.name.split(".")[1])


def too_new_compiler(story):
    """PyCUDA, with a space in a folder's name and a cl that the toolkit refuses."""
    story.use_copy_of_toolkit("CUDA")
    gate = story.toolkit / "include/crt/host_config.h"
    refused = minor_version(story.toolset)
    text = re.sub(r"(\|\| _MSC_VER >= )\d+", rf"\g<1>{1900 + refused}", gate.read_text())
    gate.unlink()
    gate.write_text(text)

    headers = story.project / "Enthought Python"
    headers.mkdir()
    (headers / "helpers.hpp").write_text(KERNEL)
    (story.project / "kernel.cu").write_text("#include <helpers.hpp>\n")
    story.failure_of("nvcc", f"-I{headers}", *CUBIN, env=story.developer)

    try:
        story.compile(story.nvccw, f"-I{headers}", env=story.developer)
    except CheckFailed as problem:
        toolsets = [cl.parents[3] for cl in story.toolset.parent.glob("*/bin/Hostx64/x64/cl.exe")]
        has_older = any(20 <= minor_version(toolset) < refused for toolset in toolsets)
        require(not has_older and f"14.{refused}" in str(problem), problem)
        require(re.search("  (help|hint): ", str(problem)), problem)
        return "no older cl is installed, and the message says what to do"
    return "an older cl is chosen"


def misplaced_cicc(story):
    """Mathematica's own toolkit, whose nvcc does not find cicc."""
    story.use_copy_of_toolkit("Roaming/Mathematica/Paclets/Repository/CUDAResources-9/CUDAToolkit")
    cicc = (story.toolkit / "nvvm/bin/cicc.exe").rename(story.toolkit / "nvvm/cicc.exe")
    story.failure_of("nvcc", *CUBIN, env=story.developer)
    story.compile(story.nvccw, env=story.developer)

    cicc.unlink()
    message = story.failure_of(story.nvccw, *CUBIN, env=story.developer)
    require(re.search("nvccw: error: .*cicc", message), message)
    return "cicc is found, and named where it is absent"


def nvcc_away_from_its_toolkit(story):
    """A lone copy of nvcc, and CUDA_ROOT set to the toolkit's bin folder."""
    lone = story.project / "lone"
    lone.mkdir()
    shutil.copy(story.toolkit / "bin/nvcc.exe", lone)
    prompt = story.developer
    story.hide_toolkit(prompt)
    del prompt["CUDA_PATH"]
    prompt |= {"PATH": f"{lone};{prompt['PATH']}", "CUDA_ROOT": str(story.toolkit / "bin")}

    story.failure_of("nvcc", *CUBIN, env=prompt)
    story.compile(story.nvccw, env=prompt)
    return "the real toolkit is found"


def plain_prompt(story):
    """Neither cl nor nvcc in PATH, and a program that needs the SDK."""
    (story.project / "app.cu").write_text("#include <windows.h>\n" + KERNEL + "int main() {}\n")
    story.hide_toolkit(story.plain)
    build = ["app.cu", "-o", "app.exe"]
    message = story.failure_of(story.toolkit / "bin/nvcc.exe", *build, env=story.plain)
    require("Cannot find compiler 'cl.exe' in PATH" in message, message)

    story.run(story.nvccw, *build, env=story.plain)
    require((story.project / "app.exe").exists(), "app.exe was not built")
    return "it builds with nothing edited"


def cross_compiler(story):
    """Mathematica with a cl that runs on x86, and its user's wish to name the version."""
    cross = story.toolset / "bin/Hostx86/x64"
    story.compile(story.nvccw, "--compiler-bindir", cross, env=story.plain)

    # The oldest is not the one that nvccw would take by itself.
    toolsets = [cl.parents[3] for cl in story.toolset.parent.glob("*/bin/Hostx64/x64/cl.exe")]
    oldest = min(minor_version(toolset) for toolset in toolsets if minor_version(toolset) >= 20)
    (story.project / "nvccw.toml").write_text(f'host = "msvc-14.{oldest}"\n')
    steps = story.run(story.nvccw, "--dryrun", "-c", "kernel.cu", env=story.plain)
    require(f"--microsoft_version=19{oldest}" in steps, "the profile's cl was not taken")
    (story.project / "nvccw.toml").unlink()

    block = story.run(story.nvccw, "setup", "mathematica", "--print", env=story.plain)
    folder = re.search(r'"CompilerInstallation" -> "(.*?)"', block)
    require(folder, block)
    story.compile(Path(folder[1].replace("\\\\", "\\"), "nvcc.exe"), env=story.plain)
    return "the cross compiler, the profile's and CUDALink's settings work"
