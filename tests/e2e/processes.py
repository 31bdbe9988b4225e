"""For tests that watch or signal a running command."""

import os
import select
import subprocess
import time
from pathlib import Path

PATIENCE = 300


def start(box, *command, variables=None, **options):
    words = [str(word) for word in command]
    return subprocess.Popen(
        words, cwd=box.project, env=box.environment(**(variables or {})), **options
    )


def read_fifo(path):
    descriptor = os.open(path, os.O_RDWR)
    assert select.select([descriptor], [], [], PATIENCE)[0], f"nothing wrote to {path}"
    text = os.read(descriptor, 100)
    os.close(descriptor)
    return text


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except OSError:
        return False


def ends(pid):
    deadline = time.monotonic() + 30
    while is_running(pid) and time.monotonic() < deadline:
        time.sleep(0.02)
    return not is_running(pid)
