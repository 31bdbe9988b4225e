"""The manual: its examples give the output that it shows, and its links lead somewhere."""

import re
import shutil

import pages
import rig
from workspace import NO_LOCAL

# Each page starts with the folder that the one before has left.
STORY = ["docs/build.md", "docs/speed.md", "docs/share.md", "docs/maintain.md"]
# tests/extended runs these, which need torch.
WITH_TORCH = ["README.md", "docs/python.md"]
PAGES = sorted([*rig.REPOSITORY.glob("*.md"), *rig.REPOSITORY.glob("docs/*.md")])


def test_the_examples(box):
    shutil.copytree(rig.REPOSITORY / "docs/example", box.project, dirs_exist_ok=True)
    box.use_gpus("8.6").use_toolkit("13.0").path.append(rig.toolkit("12.9") / "bin")
    box.fails("make")

    for page in STORY:
        for command, shown in pages.steps(*pages.blocks(page, "console")):
            pages.replay(box, command, shown, NO_LOCAL)


def test_each_task_opens_with_its_example():
    for page in STORY + WITH_TORCH:
        opening = (rig.REPOSITORY / page).read_text().partition("\n## ")[0]
        assert "```console\n$ " in opening, page


def test_an_example_may_leave_out_only_what_it_marks():
    output = "one\ntwo 2\nthree\n"
    assert pages.is_shown_truly(output, ["...", "two ...", "three"])
    for shown in [["one", "three"], ["three", "..."], ["...", "two", "..."]]:
        assert not pages.is_shown_truly(output, shown)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def is_there(link, page):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


def test_each_link_leads_to_a_file_and_a_heading():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text())
    ]
    assert len(links) > 50
    assert [(page.name, link) for page, link in links if not is_there(link, page)] == []


def test_each_page_that_the_sources_name_is_there():
    found = rig.call("git", "grep", "-IohE", r"docs/[a-z]+\.md", cwd=rig.REPOSITORY).split()
    assert [name for name in sorted(set(found)) if not (rig.REPOSITORY / name).exists()] == []
