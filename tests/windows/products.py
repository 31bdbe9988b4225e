"""Visual Studio, SDKs and toolkits, laid out on a Pc as their installers do it."""

import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import windows_rig

X86_PROGRAMS = r"C:\Program Files (x86)"
KITS = rf"{X86_PROGRAMS}\Windows Kits"
C_LIBRARY = Path(__file__).with_name("standins") / "c_library.h"
C_HEADERS = [
    "assert.h",
    "ctype.h",
    "math.h",
    "stddef.h",
    "stdio.h",
    "stdlib.h",
    "string.h",
    "time.h",
]
CXX_HEADERS = [
    *["algorithm", "cmath", "cstdarg", "cstdio", "cstdlib", "cstring", "functional", "memory"],
    *["new", "string", "utility", "vector"],
]
# Those that CMake gives to every link.
SYSTEM_LIBRARIES = "Kernel32 User32 Gdi32 WinSpool Shell32 Ole32 OleAut32 Uuid ComDlg32 AdvAPI32"
# Year: the version in keys and folders, cl's version, and its DLL.
OLD_RELEASES = {
    2008: ("9.0", "15.00.30729", "mspdb80.dll"),
    2010: ("10.0", "16.00.40219", "mspdb100.dll"),
    2012: ("11.0", "17.00.61030", "mspdb110.dll"),
    2013: ("12.0", "18.00.40629", "mspdb120.dll"),
    2015: ("14.0", "19.00.24215", "mspdb140.dll"),
}


@dataclass
class Folders:
    """What a product adds to a developer prompt."""

    path: list[str] = field(default_factory=list)
    include: list[str] = field(default_factory=list)
    lib: list[str] = field(default_factory=list)

    def __add__(self, other):
        return Folders(self.path + other.path, self.include + other.include, self.lib + other.lib)

    @property
    def cl(self):
        return rf"{self.path[0]}\cl.exe"

    def enter(self, pc):
        pc.path[:0] = self.path
        pc.env |= {"INCLUDE": ";".join(self.include), "LIB": ";".join(self.lib)}

    def as_script(self):
        lists = {"PATH": self.path, "INCLUDE": self.include, "LIB": self.lib}
        lines = [f'@set "{name}={";".join(lists[name])};%{name}%"' for name in lists]
        return "\r\n".join([r"@echo vcvars>>C:\calls.log", *lines, ""])


def standin(pc, program, **settings):
    lines = "".join(f"\n{key}={value}\n" for key, value in settings.items())
    return pc.write(program, windows_rig.STANDIN.read_bytes() + lines.encode("latin-1"))


def compiler(pc, folder, version, target, dll, year):
    libraries = "libcmt.lib kernel32.lib" + (" libucrt.lib" if year >= 2015 else "")
    engine = windows_rig.through_z(windows_rig.clang())
    settings = {"version": version, "target": target, "dll": dll, "year": year}
    standin(pc, rf"{folder}\cl.exe", engine=engine, **settings)
    standin(pc, rf"{folder}\link.exe", default_libraries=libraries, **settings)


def c_headers(pc, folder, main):
    pc.copy(C_LIBRARY, rf"{folder}\{main}")
    for name in C_HEADERS:
        pc.write(rf"{folder}\{name}", f"#include <{main}>\n")


def cxx_headers(pc, folder, check=""):
    pc.write(rf"{folder}\yvals_core.h", check)
    for name in [*CXX_HEADERS, "limits.h"]:
        pc.write(rf"{folder}\{name}", "#include <crtdefs.h>\n#include <yvals_core.h>\n")


def old_visual_studio(pc, year, compilers, express=False, sdk=None):
    """2008 to 2015. `compilers` are subfolders of VC\\bin; "" is the x86 one.

    Returns the folders of the last of them. `sdk` goes into vcvars64.bat, which Express lacks.
    """
    number, version, dll = OLD_RELEASES[year]
    root = rf"{X86_PROGRAMS}\Microsoft Visual Studio {number}"
    vc = rf"{root}\VC"
    if not express:
        pc.register(r"VisualStudio\SxS\VC7", number, vc + "\\")
    elif year <= 2010:
        pc.register(rf"VCExpress\{number}\Setup\VC", "ProductDir", vc + "\\")
    else:
        pc.register(rf"WDExpress\{number}\Setup\VS", "ProductDir", root + "\\")
    x86_dlls = rf"{root}\Common7\IDE" if year <= 2012 else rf"{vc}\bin"
    pc.write(rf"{x86_dlls}\{dll}")
    cxx_headers(pc, rf"{vc}\include")
    if year < 2015:
        c_headers(pc, rf"{vc}\include", "crtdefs.h")
    else:
        pc.write(rf"{vc}\include\crtdefs.h", "#include <corecrt.h>\n")
    for name in compilers:
        folder, target = rf"{vc}\bin\{name}".rstrip("\\"), "x64" if name else "x86"
        library = rf"{vc}\lib\amd64" if name else rf"{vc}\lib"
        compiler(pc, folder, version, target, dll, year)
        pc.write(rf"{library}\libcmt.lib", target)
        folders = Folders([folder, x86_dlls], [rf"{vc}\include"], [library])
        if name == "amd64":
            pc.write(rf"{folder}\{dll}")
            if not express:
                pc.write(rf"{folder}\vcvars64.bat", (folders + (sdk or Folders())).as_script())
    return folders


def library_check(oldest_cuda):
    """The shape of the STL's check for the toolkit's version."""
    major, minor = oldest_cuda.split(".")
    return f"""#ifndef _ALLOW_COMPILER_AND_STL_VERSION_MISMATCH
#if defined(__CUDACC_VER_MAJOR__) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < \\
    {int(major) * 100 + int(minor)}
#error STL1002: Unexpected compiler version, expected CUDA {oldest_cuda} or newer.
#endif
#endif
"""


def visual_studio(pc, year, toolset, root=None, sdk=None, oldest_cuda=None):
    """2017 or later; another call with the same year adds a toolset. Returns its x64 folders.

    Its vcvars scripts set up the toolset of the last call, with `sdk`.
    """
    root = root or rf"C:\Program Files\Microsoft Visual Studio\{year}\Community"
    record = rf"C:\ProgramData\Microsoft\VisualStudio\Packages\_Instances\{year}\state.json"
    pc.write(record, json.dumps({"installationPath": root}))
    tools = rf"{root}\VC\Tools\MSVC\{toolset}"
    for host, target in [("x64", "x64"), ("x86", "x86"), ("x86", "x64")]:
        folder = rf"{tools}\bin\Host{host}\{target}"
        compiler(pc, folder, "19" + toolset[2:], target, "mspdb140.dll", year)
        pc.write(rf"{tools}\bin\Host{host}\{host}\mspdb140.dll")
        pc.write(rf"{tools}\lib\{target}\libcmt.lib", target)
    cxx_headers(pc, rf"{tools}\include", library_check(oldest_cuda) if oldest_cuda else "")
    pc.copy(C_LIBRARY.with_name("atomic.h"), rf"{tools}\include\atomic")
    pc.write(rf"{tools}\include\crtdefs.h", "#include <corecrt.h>\n")
    folders = Folders([rf"{tools}\bin\Hostx64\x64"], [rf"{tools}\include"], [rf"{tools}\lib\x64"])
    for script in ["vcvarsall.bat", "vcvars64.bat"]:
        pc.write(rf"{root}\VC\Auxiliary\Build\{script}", (folders + (sdk or Folders())).as_script())
    return folders


def windows_sdk(pc, version):
    """ "7.1", "8.0", "8.1" or "10.0.19041.0". Returns its x64 folders."""
    if version.startswith("10."):
        root = rf"{KITS}\10"
        pc.register(r"Windows Kits\Installed Roots", "KitsRoot10", root + "\\")
        includes = [rf"{root}\Include\{version}\{part}" for part in ["um", "shared", "ucrt"]]
        libraries = [rf"{root}\Lib\{version}\{part}\x64" for part in ["um", "ucrt"]]
        folders = Folders([rf"{root}\bin\{version}\x64"], includes, libraries)
        c_headers(pc, includes[2], "corecrt.h")
        for target in ["x64", "x86"]:
            pc.write(rf"{root}\Lib\{version}\ucrt\{target}\libucrt.lib", target)
    elif version.startswith("8."):
        root = rf"{KITS}\{version}"
        includes = [rf"{root}\Include\{part}" for part in ["um", "shared"]]
        library = rf"{root}\Lib\{'win8' if version == '8.0' else 'winv6.3'}\um\x64"
        folders = Folders([rf"{root}\bin\x64"], includes, [library])
    else:
        root = rf"C:\Program Files\Microsoft SDKs\Windows\v{version}"
        folders = Folders([rf"{root}\Bin"], [rf"{root}\Include"] * 2, [rf"{root}\Lib\x64"])
    if not version.startswith("10."):
        pc.register(rf"Microsoft SDKs\Windows\v{version}", "InstallationFolder", root + "\\")
    pc.write(rf"{folders.include[0]}\Windows.h", "#include <sdkddkver.h>\n")
    pc.write(rf"{folders.include[1]}\sdkddkver.h", f'const char* sdk = "{version}";\n')
    for library in SYSTEM_LIBRARIES.split():
        pc.write(rf"{folders.lib[0]}\{library}.Lib", "x64")
    for tool in ["rc.exe", "mt.exe"]:
        standin(pc, rf"{folders.path[0]}\{tool}")
    return folders


def visual_studio_2022(pc):
    """With toolset 14.38 and an SDK. Returns the folders of its prompt."""
    sdk = windows_sdk(pc, "10.0.22621.0")
    return visual_studio(pc, 2022, "14.38.33130", sdk=sdk) + sdk


def vswhere(pc, root=r"C:\Program Files\Microsoft Visual Studio\2022\Community", **settings):
    answer = json.dumps([{"installationPath": root}])
    installer = rf"{X86_PROGRAMS}\Microsoft Visual Studio\Installer"
    return standin(pc, rf"{installer}\vswhere.exe", answer=answer, root=root, **settings)


def old_toolkit(pc, release, newest_cl, root=None, cicc=r"nvvm\bin", path=None, **settings):
    """A stand-in for a toolkit. `path` is the folder that its nvcc.profile adds to PATH."""
    root = root or rf"C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v{release}"
    major, minor = map(int, release.split("."))
    settings = {
        "unsupported_cl": "nvcc cannot find a supported version of Microsoft Visual Studio.",
        "needs_cl_version": "yes" if major < 9 else "",
        "architectures": "'sm_11','sm_20'" if major < 7 else "'sm_50','sm_75'",
        **settings,
    }
    nvcc = standin(pc, rf"{root}\bin\nvcc.exe", release=release, newest_cl=newest_cl, **settings)
    pc.write(
        rf"{root}\bin\nvcc.profile",
        f"PATH += $(_HERE_)/../{path or cicc or 'open64/bin'};$(_HERE_);\r\n"
        "NVVMIR_LIBRARY_DIR += $(_HERE_)/../nvvm/libdevice\r\n"
        'INCLUDES += "-I$(_HERE_)/../include"\r\n'
        'LIBRARIES += "/LIBPATH:$(_HERE_)/../lib/x64"\r\n',
    )
    standin(pc, rf"{root}\bin\ptxas.exe", release=release)
    if cicc:
        pc.write(rf"{root}\{cicc}\cicc.exe")
    pc.write(rf"{root}\nvvm\libdevice\libdevice.10.bc")
    pc.write(rf"{root}\lib\x64\cudart.lib", "x64")
    gate = "#error -- unsupported Microsoft Visual Studio version!"
    # The earliest toolkits check cl's version in nvcc alone.
    check = f"#if _MSC_VER > {newest_cl}\n{gate}\n#endif\n" if major >= 4 else ""
    pc.write(rf"{root}\include\host_config.h", check + "#include <crtdefs.h>\n")
    pc.write(rf"{root}\include\crt\host_runtime.h")
    pc.write(rf"{root}\include\cuda_runtime.h", '#include "host_config.h"\n')
    number = major * 1000 + minor * 10
    pc.write(rf"{root}\include\cuda_runtime_api.h", f"#define CUDART_VERSION {number}\n")
    return nvcc


def real_toolkit(pc, version="13.0"):
    """NVIDIA's wheels in a virtual environment, which is active. Returns its nvcc.exe."""
    pc.make_folder(r"C:\venv\Lib")
    pc.file(r"C:\venv\Lib\site-packages").symlink_to(windows_rig.wheels(version))
    pc.env["VIRTUAL_ENV"] = r"C:\venv"
    return r"C:\venv\Lib\site-packages\nvidia\cu13\bin\nvcc.exe"


def conda_toolkit(pc):
    """The files of NVIDIA's wheels, where the recipes of conda-forge's packages put them."""
    root = r"C:\conda\Library"
    library = pc.file(root)
    shutil.copytree(windows_rig.wheels("13.0") / "nvidia/cu13", library)
    pc.make_folder(r"C:\conda\conda-meta")

    for file in [*(library / "lib/x64").glob("*.lib")]:
        file.rename(library / "lib" / file.name)
    apart = library / "include/targets/x64"
    apart.mkdir(parents=True)
    for name in ["cccl", "nv"]:
        (library / "include" / name).rename(apart / name)

    profile = pc.read(rf"{root}\bin\nvcc.profile")
    profile = profile.replace('/include" ', '/include" "-I$(TOP)/include/targets/x64" ')
    pc.write(rf"{root}\bin\nvcc.profile", profile + 'LIBRARIES += "/LIBPATH:$(TOP)/lib"\n')
    pc.env["CONDA_PREFIX"] = r"C:\conda"
    pc.path.append(rf"{root}\bin")
    return rf"{root}\bin\nvcc.exe"
