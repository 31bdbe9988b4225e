"""Writes the completions, the man page and the JSON Schema from the program's own tables.

Usage: python3 packaging/generate/generate.py build/dev/describe [FOLDER]
FOLDER is packaging/share unless given.
"""

import json
import subprocess
import sys
from pathlib import Path

import completions
import manual
import schema

WRITERS = {
    "completions/nvccw.bash": completions.bash,
    "completions/_nvccw": completions.zsh,
    "completions/nvccw.fish": completions.fish,
    "completions/nvccw.ps1": completions.powershell,
    "nvccw.1": manual.man_page,
    "nvccw.schema.json": schema.json_schema,
}


def main(describe: str, folder: str | Path = Path(__file__).parents[1] / "share") -> None:
    program = json.loads(subprocess.run([describe], capture_output=True, check=True).stdout)
    for name, writer in WRITERS.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(writer(program))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
