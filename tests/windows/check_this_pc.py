"""Builds nvccw on Windows, and tries it with the real cl.exe and NVIDIA's toolkit.

It needs Python 3.11 or later, Visual Studio with C++, and vcpkg unless --nvccw is given. It needs
no GPU. It builds with nvcc, CMake, MSBuild, PyCUDA and PyTorch, and acts out five users' stories.
Everything is kept in the --work folder, where a second run finds what the first has downloaded.
"""

import argparse
import hashlib
import io
import json
import os
import shutil
import sys
import tarfile
import urllib.request
import winreg
import zipfile
from pathlib import Path

import real_stories
from real_stories import Story
from real_torch import build_old_extension
from real_work import CannotCheck, CheckFailed, Work, require

REPOSITORY = Path(__file__).resolve().parents[2]
WHEELS = ["cuda-nvcc", "cuda-crt", "nvvm", "cuda-runtime", "cuda-cccl"]
LIBRARIES = [
    *[
        "boost-algorithm",
        "boost-beast",
        "boost-filesystem",
        "boost-locale",
        "boost-nowide",
        "boost-process",
    ],
    *["cli11", "fmt", "nlohmann-json", "tomlplusplus", "xxhash"],
]
NVIDIA_ARCHIVES = "https://developer.download.nvidia.com/compute/cuda/redist"
TORCH_INDEX = "https://download.pytorch.org/whl/cu130"
PORTABLE_PYTHON = "https://www.python.org/ftp/python/3.12.10/python-3.12.10-embed-amd64.zip"
SYSTEM_VARIABLES = r"SYSTEM\CurrentControlSet\Control\Session Manager\Environment"
# What a new prompt has on any PC.
PLAIN_VARIABLES = """APPDATA COMSPEC NUMBER_OF_PROCESSORS OS PATHEXT PROCESSOR_ARCHITECTURE
    PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) PROGRAMW6432 SYSTEMDRIVE SYSTEMROOT TEMP TMP
    USERPROFILE WINDIR"""

SOURCES = {
    "app.cu": "__global__ void twice(float* x) { x[threadIdx.x] *= 2; }\nint answer();\n"
    "int main() { return answer() - 42; }\n",
    "answer.cpp": "int answer() { return 42; }\n",
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.24)\nproject(app CXX CUDA)\n"
    "add_executable(app app.cu answer.cpp)\n",
}
# compile_plain is the part of PyCUDA that runs nvcc. The rest needs a GPU's driver.
PYCUDA = """from pycuda.compiler import compile_plain
source = 'extern "C" __global__ void k(int* x) { *x = 1; }'
cubin = compile_plain(source, ["-arch", "sm_80"], False, "nvcc", False)
assert cubin.startswith(b"\\x7fELF")
"""
MODULE = """#include <Python.h>
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "ops"};
PyMODINIT_FUNC PyInit_ops(void) { return PyModule_Create(&module); }
"""
# Runs its arguments as a session over SSH would: with junctions distrusted.
GUARDED = """import ctypes, subprocess, sys
assert ctypes.windll.kernel32.SetProcessMitigationPolicy(16, ctypes.byref(ctypes.c_uint(1)), 4)
sys.exit(subprocess.call(sys.argv[1:]))
"""


def install_tools(work, folder):
    work.pip("install", "--target", folder, "cmake", "ninja", "pytools")
    work.pip("download", "--no-deps", "--dest", folder, "pycuda")
    with tarfile.open(next(folder.glob("pycuda-*.tar.gz"))) as archive:
        archive.extractall(folder, filter="data")
    next(folder.glob("pycuda-*/pycuda")).rename(folder / "pycuda")


def install_toolkit(work, release, folder):
    work.pip("install", "--target", folder, *(f"nvidia-{name}=={release}.*" for name in WHEELS))


def install_msbuild_rules(archives, release, toolkit):
    """No wheel has them, so they come from NVIDIA's archives."""
    rules = toolkit / "extras/visual_studio_integration"
    if rules.exists():
        return
    with urllib.request.urlopen(f"{archives}/redistrib_{release}.0.json") as index:
        entry = json.load(index)["visual_studio_integration"]["windows-x86_64"]
    with urllib.request.urlopen(f"{archives}/{entry['relative_path']}") as download:
        content = download.read()
    require(hashlib.sha256(content).hexdigest() == entry["sha256"], "the download is damaged")

    zipfile.ZipFile(io.BytesIO(content)).extractall(toolkit / "extras")
    next(toolkit.glob("extras/*/visual_studio_integration")).rename(rules)


def build_nvccw(work, cmake):
    vcpkg = os.environ.get("VCPKG_INSTALLATION_ROOT") or os.environ.get("VCPKG_ROOT")
    require(vcpkg, "set VCPKG_ROOT to vcpkg's folder, or name a built nvccw.exe with --nvccw")
    triplet = "x64-windows-static"
    work.run(Path(vcpkg, "vcpkg.exe"), "install", "--triplet", triplet, *LIBRARIES)

    build = work.folder / "build"
    settings = [
        f"-DCMAKE_TOOLCHAIN_FILE={Path(vcpkg, 'scripts/buildsystems/vcpkg.cmake')}",
        f"-DVCPKG_TARGET_TRIPLET={triplet}",
        "-DBUILD_TESTING=OFF",
    ]
    work.run(cmake, "-S", REPOSITORY, "-B", build, *settings)
    work.run(cmake, "--build", build, "--config", "Release", "--parallel")
    return build / "Release/nvccw.exe"


def plain_prompt(work, toolkit, tools):
    """As after NVIDIA's installer, with no compiler in PATH. nvccw keeps its data in `work`."""
    names = PLAIN_VARIABLES.split()
    system = Path(os.environ["SYSTEMROOT"], "System32")
    folders = [toolkit / "bin", tools / "cmake/data/bin", tools / "bin", system]
    return {name: value for name, value in os.environ.items() if name in names} | {
        "PATH": ";".join(map(str, [*folders, system / "WindowsPowerShell/v1.0"])),
        "CUDA_PATH": str(toolkit),
        "LOCALAPPDATA": str(work.folder / "local"),
        "PYTHONPATH": str(tools),
    }


def developer_prompt(work, plain):
    vswhere = Path(plain["PROGRAMFILES(X86)"], "Microsoft Visual Studio/Installer/vswhere.exe")
    tools = "Microsoft.VisualStudio.Component.VC.Tools.x86.x64"
    question = ["-latest", "-products", "*", "-requires", tools, "-format", "json", "-utf8"]
    studios = json.loads(work.run(vswhere, *question))
    require(studios, "no Visual Studio with the C++ tools is installed")

    script = Path(studios[0]["installationPath"], "VC/Auxiliary/Build/vcvars64.bat")
    (work.folder / "enter.bat").write_text("@call %1 >nul\n@set\n")
    listing = work.run("cmd", "/u", "/c", "enter.bat", script, env=plain, cwd=work.folder)
    pairs = (line.split("=", 1) for line in listing.decode("utf-16-le").splitlines() if "=" in line)
    return {name.upper(): value for name, value in pairs if name}


class Checks:
    def __init__(self, options):
        self.options = options
        self.work = work = Work(options.work)
        tools = work.once("tools", lambda folder: install_tools(work, folder))
        wheels = work.once(
            f"cuda-{options.cuda}", lambda folder: install_toolkit(work, options.cuda, folder)
        )
        self.toolkit = next(wheels.glob("nvidia/cu[0-9]*"))
        self.nvccw = options.nvccw or build_nvccw(work, tools / "cmake/data/bin/cmake.exe")
        self.nvccw = self.nvccw.resolve()
        self.plain = plain_prompt(work, self.toolkit, tools)
        self.developer = developer_prompt(work, self.plain)

    def new_project(self, name):
        project = self.work.folder / "projects" / name
        shutil.rmtree(project, ignore_errors=True)
        project.mkdir(parents=True)
        for file, text in SOURCES.items():
            (project / file).write_text(text)
        return project

    def both_ways(self, name, build):
        """Calls build(run, project, is_bare) twice. A failure without nvccw is only reported."""

        def attempt(is_bare):
            project = self.new_project(name + ("-bare" if is_bare else ""))
            lead, env = ([], self.developer) if is_bare else ([self.nvccw, "run", "--"], self.plain)
            program = build(
                lambda *words: self.work.run(*lead, *words, env=env, cwd=project), project, is_bare
            )
            if program:
                require(program.exists(), f"{program} was not built")
            if program and not self.options.no_run:
                self.work.run(program, env=self.plain)

        attempt(is_bare=False)
        try:
            attempt(is_bare=True)
        except CheckFailed:
            return "fails bare"
        return "works bare too"

    def check_nvcc(self):
        def build(run, project, _):
            run("nvcc", "app.cu", "answer.cpp", "-o", "app.exe")
            return project / "app.exe"

        return self.both_ways("nvcc", build)

    def check_unchanged(self):
        project = self.new_project("unchanged")

        def outcome(nvcc):
            words = [nvcc, "--cubin", "-arch=sm_80", "app.cu"]
            output = self.work.run(*words, env=self.developer, cwd=project)
            return output, (project / "app.cubin").read_bytes()

        through_nvccw = outcome(self.nvccw)
        try:
            bare = outcome("nvcc")
        except CheckFailed:
            return "fails bare"
        require(through_nvccw == bare, "nvccw has changed a compile that works")
        return "the same output and file as bare"

    def check_cmake(self):
        def build(run, project, _):
            run("cmake", "-B", "build", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release")
            run("cmake", "--build", "build")
            return project / "build/app.exe"

        return self.both_ways("cmake", build)

    def check_msbuild(self):
        install_msbuild_rules(self.options.nvidia_archives, self.options.cuda, self.toolkit)
        advice = self.work.run(self.nvccw, "setup", "msbuild", env=self.plain).decode()
        facade = advice.split('"cuda=')[1].split('"')[0]

        # CMake's default generator is Visual Studio's, and only that one takes -T.
        def build(run, project, is_bare):
            run("cmake", "-B", "build", "-T", f"cuda={self.toolkit if is_bare else facade}")
            run("cmake", "--build", "build", "--config", "Release")
            return project / "build/Release/app.exe"

        return self.both_ways("msbuild", build)

    def check_pycuda(self):
        def build(run, _project, _is_bare):
            run(sys.executable, "-B", "-c", PYCUDA)

        return self.both_ways("pycuda", build)

    def check_story_1(self):
        return real_stories.too_new_compiler(Story(self, "story-1"))

    def check_story_2(self):
        return real_stories.misplaced_cicc(Story(self, "story-2"))

    def check_story_3(self):
        return real_stories.nvcc_away_from_its_toolkit(Story(self, "story-3"))

    def check_story_4(self):
        return real_stories.plain_prompt(Story(self, "story-4"))

    def check_story_5(self):
        return real_stories.cross_compiler(Story(self, "story-5"))

    def check_torch(self):
        return build_old_extension(self)

    def check_macros(self):
        """The tests' stand-in for cl, and the ports' headers, take both of these for granted."""
        project = self.new_project("macros")
        text = "#define FIRST(a, ...) [a]\n#define PASS(...) FIRST(__VA_ARGS__)\nPASS(1, 2) N\n"
        (project / "a.cpp").write_text(text)
        prompt = self.developer | {"CL": "/DN#1", "_CL_": "/DN#3"}
        output = self.work.run("cl", "/E", "/DN=2", "a.cpp", env=prompt, cwd=project)
        require(b"[1,2]3" in b"".join(output.split()), output.decode(errors="replace"))
        return "__VA_ARGS__ is one argument, and _CL_ comes last"

    def check_store(self):
        apps = Path(os.environ["LOCALAPPDATA"], "Microsoft/WindowsApps")
        if not os.path.lexists(apps / "winget.exe"):
            raise CannotCheck("winget, a program from the Store, is not installed")

        prompt = self.plain | {"PATH": f"{apps};{self.plain['PATH']}"}
        version = self.work.run(self.nvccw, "run", "--", "winget", "--version", env=prompt)
        require(version.startswith(b"v"), version.decode(errors="replace"))
        return "a program from the Store is found in PATH"

    def check_portable(self):
        """Python's embeddable package, set up as ComfyUI has it."""
        prefix = self.new_project("portable") / "python_embeded"
        with urllib.request.urlopen(self.options.portable_python) as download:
            zipfile.ZipFile(io.BytesIO(download.read())).extractall(prefix)

        def run(*command):
            return self.work.run(*command, env=self.developer, cwd=prefix.parent)

        require(b"python-headers-missing" in run(self.nvccw, "doctor"), "doctor has not warned")
        run(self.nvccw, "fix", "--yes")
        (prefix.parent / "ops.c").write_text(MODULE)
        link = ["/link", f"/LIBPATH:{prefix / 'libs'}", f"/OUT:{prefix / 'ops.pyd'}"]
        run("cl", "/LD", f"/I{prefix / 'Include'}", "ops.c", *link)
        run(prefix / "python.exe", "-c", "import ops")
        return "it gets its headers, and imports what is built with them"

    def check_profile(self):
        """Every new folder below the top of a drive lets all users add files, as this one does."""
        project = self.new_project("profile")
        (project / "nvccw.toml").write_text('arch = "sm_80"\n')
        self.work.run("icacls", project, "/grant", "*S-1-5-32-545:(CI)(WD)", env=self.plain)
        settings = self.work.run(self.nvccw, "config", env=self.plain, cwd=project)
        require(b"sm_80" in settings, "the project's nvccw.toml was passed over")
        return "read in a folder that is open to all users"

    def check_junctions(self):
        def uses_junction(*lead):
            answer = self.work.run(*lead, self.nvccw, "env", "--json", env=self.plain)
            include = Path(json.loads(answer)["NVCCW_FACADE"], "include")
            require((include / "cuda_runtime.h").exists(), f"{include} lacks cuda_runtime.h")
            return os.lstat(include).st_reparse_tag != 0

        require(uses_junction(), "the facade has no junction")
        require(not uses_junction(sys.executable, "-c", GUARDED), "a distrusted junction is used")
        return "used, except where they are distrusted"

    def check_prompts(self):
        with winreg.OpenKey(
            winreg.HKEY_LOCAL_MACHINE, SYSTEM_VARIABLES, access=winreg.KEY_ALL_ACCESS
        ) as key:
            path, kind = winreg.QueryValueEx(key, "Path")
            winreg.SetValueEx(key, "Path", 0, kind, f"{self.toolkit / 'bin'};{path}")
            try:
                report = self.work.run(self.nvccw, "setup", env=self.plain).decode()
                shells = [["cmd", "/k"]]
                if "profile.ps1" in report:
                    shells.append(["powershell", "-Command", "-"])
                for shell in shells:
                    require(self.finds_facade_first(*shell), f"a new {shell[0]} finds bare nvcc")
                step = ["cmd", "/c", "where.exe", "nvcc"]
                require(not self.finds_facade_first(*step), "cmd /c is taken for a prompt")
            finally:
                winreg.SetValueEx(key, "Path", 0, kind, path)
                self.work.run(self.nvccw, "setup", "--undo", env=self.plain)
        return "nvccw comes first in " + " and ".join(shell[0] for shell in shells)

    def finds_facade_first(self, *shell):
        env = self.plain | {"NVCCW_ACTIVATE_PROMPTS": "1"}
        output = self.work.run(*shell, env=env, stdin=b"where.exe nvcc\r\nexit 0\r\n")
        found = [line for line in output.splitlines() if line.strip().endswith(b"nvcc.exe")]
        return bool(found) and b"facades" in found[0]


def read_options(names):
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--work", type=Path, default=Path("build/check"), help="the folder for everything")
    add("--cuda", default="13.0", help="the release to install, 13.0 or later")
    add("--nvccw", type=Path, help="try this nvccw.exe instead of building one")
    add("--only", nargs="+", choices=names, help="run just these checks")
    add("--no-run", action="store_true", help="do not run the programs that are built")
    add("--nvidia-archives", default=NVIDIA_ARCHIVES, help="a mirror, for the rules of MSBuild")
    add("--torch-index", default=TORCH_INDEX, help="one with a PyTorch for CUDA 13")
    add("--portable-python", default=PORTABLE_PYTHON, help="the address of an embeddable Python")
    add(
        "--change-settings",
        action="store_true",
        help="allow the check `prompts`, which needs an administrator: it changes the system's "
        "PATH, runs nvccw setup, and undoes both",
    )
    return parser.parse_args()


def main():
    names = [name.removeprefix("check_") for name in vars(Checks) if name.startswith("check_")]
    options = read_options(names)
    chosen = [n for n in options.only or names if n != "prompts" or options.change_settings]
    try:
        checks = Checks(options)
    except (CheckFailed, OSError) as problem:
        sys.exit(f"cannot prepare the checks: {problem}")

    failed = skipped = 0
    for name in chosen:
        try:
            print(f"{name}: passed ({getattr(checks, 'check_' + name)()})", flush=True)
        except CannotCheck as reason:
            print(f"{name}: NOT CHECKED: {reason}", flush=True)
            skipped += 1
        except (CheckFailed, OSError) as problem:
            print(f"{name}: FAILED: {problem}", flush=True)
            failed += 1
    print(f"{len(chosen) - failed - skipped} passed, {failed} failed, {skipped} not checked")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="replace")
    main()
