"""Adds Include and libs to the portable Python that runs this. No file that is there is changed.

Python's makers publish each release as a NuGet package too, which has both folders under tools/.
"""

import io
import platform
import re
import sys
import sysconfig
import urllib.request
import zipfile
from pathlib import Path, PurePosixPath

ADDRESS = "https://api.nuget.org/v3-flatcontainer/{0}/{1}/{0}.{1}.nupkg"
PACKAGES = {"win32": "pythonx86", "win-amd64": "python", "win-arm64": "pythonarm64"}
FOLDERS: dict[tuple[str, ...], str] = {("tools", "include"): "Include", ("tools", "libs"): "libs"}


def add_headers(package: zipfile.ZipFile, prefix: Path) -> None:
    # Python.h shows that the rest is there, so it comes last.
    for name in sorted(package.namelist(), key=lambda name: name.endswith("/Python.h")):
        parts = PurePosixPath(name).parts
        folder = FOLDERS.get(parts[:2])
        if folder is None or name.endswith("/"):
            continue

        file = prefix.joinpath(folder, *parts[2:]).resolve()
        if file.exists() or not file.is_relative_to((prefix / folder).resolve()):
            continue
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.with_name(file.name + ".draft")
        draft.write_bytes(package.read(name))
        draft.rename(file)


def refuse_other_headers(prefix: Path) -> None:
    """An upgrade of the portable Python leaves the headers that were copied into it."""
    file = prefix / "Include/patchlevel.h"
    text = file.read_text(errors="replace") if file.exists() else ""
    found = re.search(r'PY_VERSION\s+"(\d+)\.(\d+)', text)
    if found and (int(found[1]), int(found[2])) != sys.version_info[:2]:
        sys.exit(
            f"{file.parent} has the headers of Python {found[1]}.{found[2]}, and this is "
            f"{platform.python_version()}. Rename that folder, and try again."
        )


def main() -> None:
    prefix = Path(sys.executable).parent
    refuse_other_headers(prefix)

    # NuGet writes 3.14.0rc1 as 3.14.0-rc1.
    level, serial = sys.version_info[3:]
    endings = {"alpha": f"-a{serial}", "beta": f"-b{serial}", "candidate": f"-rc{serial}"}
    release = ".".join(map(str, sys.version_info[:3])) + endings.get(level, "")
    address = ADDRESS.format(PACKAGES[sysconfig.get_platform()], release)
    try:
        with urllib.request.urlopen(address, timeout=60) as download:
            package = zipfile.ZipFile(io.BytesIO(download.read()))
        add_headers(package, prefix)
    except (OSError, zipfile.BadZipFile) as problem:
        sys.exit(
            f"{address}: {problem}\n"
            f"The folders include and libs can also be copied from a full Python "
            f"{platform.python_version()}."
        )


if __name__ == "__main__":
    main()
