"""The example that opens the manual's page on Windows, with NVIDIA's nvcc.exe."""

import re

from products import real_toolkit, visual_studio_2022

import rig


def test_the_first_example_prints_what_the_page_shows(pc):
    visual_studio_2022(pc)
    pc.path += [real_toolkit(pc).removesuffix(r"\nvcc.exe"), r"C:\tools"]
    page = (rig.REPOSITORY / "docs/windows.md").read_text()
    session = re.search("```console\n(.*?)```", page, re.S)[1]

    commands = re.findall("^> (.*)", session, re.M)
    said = [f"> {command}\n" + pc.run("cmd /c " + command, merged=True).out for command in commands]
    assert "".join(said).replace("\r\n", "\n") == session
    assert ".entry twice" in pc.read("k.ptx")
