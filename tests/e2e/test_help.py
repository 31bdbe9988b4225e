"""`nvccw help`, and the man page that is made from the same table."""

import json
import re

import rig
from steps import SHARE


def groups_of_help(box):
    found = re.findall(r"^(\S.*):\n((?:  .*\n)+)", box.ok("nvccw", "help").out, re.MULTILINE)
    return {title: [line.split()[0] for line in rows.splitlines()] for title, rows in found}


def test_three_commands_lead_and_each_other_is_in_one_group(box):
    first, *others = groups_of_help(box).values()
    assert first == ["run", "doctor", "fix"]
    assert all(2 <= len(group) <= 4 for group in others)

    described = json.loads(rig.call(rig.BINARY.with_name("describe")))["commands"]
    listed = [name for group in [first, *others] for name in group]
    assert listed == [command["name"] for command in described]


def test_the_man_page_has_the_same_groups(box):
    page = (SHARE / "nvccw.1").read_text()
    assert re.findall(r"^\.SS (.*)", page, re.MULTILINE) == list(groups_of_help(box))


def test_help_with_a_name_lists_that_commands_options(box):
    options = box.ok("nvccw", "help", "run").out
    assert "--fast" in options and options == box.ok("nvccw", "run", "--help").out
    assert list(box.fails("nvccw", "help", "walk").help.values()) == ["nvccw help"]
