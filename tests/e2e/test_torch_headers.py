"""The headers that repair old extensions, compiled once against a real torch's.

tests/extended/test_torch_ports.py compares what they do with torch 1.4.
"""

import re
import shutil
from pathlib import Path

import rig

PORTS = rig.REPOSITORY / "config/ports"


def test_each_header_for_torch_compiles(box):
    box.use_toolkit("12.9")
    shutil.copy(Path(__file__).with_name("old_sources") / "torch_1.cu", box.project)
    folders = [f"-I{folder}" for folder in rig.torch_headers()]

    # PTX takes one reading of torch's headers, which checks the host's code too.
    flags = ["--ptx", "-arch=sm_80", "-std=c++17", "--expt-relaxed-constexpr", "-w", "-MD"]
    box.ok("nvccw", *flags, *folders, "torch_1.cu", NVCCW_PORT="true")
    assert "add_positive" in (box.project / "torch_1.ptx").read_text()

    headers = {file.name for file in PORTS.iterdir() if re.match(r"th\.|thc|torch_", file.name)}
    read = {Path(word).name for word in (box.project / "torch_1.d").read_text().split()}
    assert headers and headers <= read
