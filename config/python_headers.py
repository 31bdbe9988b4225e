"""Adds Include and libs to the portable Python that runs this. No file that is there is changed.

Python's makers publish each release as a NuGet package too, which has both folders under tools/.
"""

import io
import platform
import sys
import urllib.request
import zipfile
from pathlib import Path, PurePosixPath

ADDRESS = "https://api.nuget.org/v3-flatcontainer/python/{0}/python.{0}.nupkg"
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


def main() -> None:
    # NuGet writes 3.14.0rc1 as 3.14.0-rc1.
    level, serial = sys.version_info[3:]
    endings = {"alpha": f"-a{serial}", "beta": f"-b{serial}", "candidate": f"-rc{serial}"}
    address = ADDRESS.format(".".join(map(str, sys.version_info[:3])) + endings.get(level, ""))
    try:
        with urllib.request.urlopen(address, timeout=60) as download:
            package = zipfile.ZipFile(io.BytesIO(download.read()))
        add_headers(package, Path(sys.executable).parent)
    except (OSError, zipfile.BadZipFile) as problem:
        sys.exit(
            f"{address}: {problem}\n"
            f"The folders include and libs can also be copied from a full Python "
            f"{platform.python_version()}."
        )


if __name__ == "__main__":
    main()
