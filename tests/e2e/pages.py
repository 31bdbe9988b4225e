"""Runs the examples of the README and the manual, and compares their output with the page."""

import re

import rig


def blocks(page, language):
    text = (rig.REPOSITORY / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def steps(*transcripts):
    """Each command after a `$`, with the lines of output below it."""
    parts = re.split(r"^\$ ", "".join(transcripts), flags=re.MULTILINE)[1:]
    assert parts
    return [(command, shown) for command, *shown in map(str.splitlines, parts)]


def is_shown_truly(output, shown):
    """`...` stands for a part of a line, or alone for any lines. Nothing else may be left out."""
    pattern = "".join(
        r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in shown
    )
    return re.fullmatch(pattern, output) is not None


def replay(box, command, shown, inside=(), **options):
    output = box.ok(*inside, "sh", "-c", f"exec 2>&1; {command}", **options).out
    print(f"$ {command}\n{output}")
    assert is_shown_truly(output, shown), f"the page does not show what `{command}` prints"
