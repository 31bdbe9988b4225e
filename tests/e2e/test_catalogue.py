"""A fact that nothing produces would silently drop each line of a message that reads it."""

import re
import tomllib

import rig

FOLDER = rig.REPOSITORY / "config/diagnostics"
LISTS = tomllib.loads((FOLDER / "lists.toml").read_text())
CLUES = tomllib.loads((FOLDER / "clues.toml").read_text())["clue"]
ROWS = [
    row
    for topic in LISTS["topics"]
    for row in tomllib.loads((FOLDER / f"{topic}.toml").read_text())["diagnostic"]
]
RULES = [rule for row in ROWS for rule in row.get("rule", [])]


def expanded(lines):
    return [x for line in lines for x in (expanded(LISTS[line[1:]]) if line[0] == "@" else [line])]


def names_in_condition(condition):
    return set(re.findall(r"\b[A-Za-z_]\w*", condition.partition(" = ")[0]))


def facts_read():
    cures = [cure for row in ROWS for cure in row.get("cures", [])]
    forms = [x for row in ROWS for key in ["summaries", "notes", "help"] for x in row.get(key, [])]
    forms += [form for row in ROWS for values in row.get("facts", {}).values() for form in values]
    forms += [value for cure in cures for value in cure.values() if isinstance(value, str)]

    conditions = [x for form in expanded(forms) for x in re.findall(r"\{\??(.*?)\}", form)]
    conditions += [x for one in RULES + cures for x in one.get("when", [])]
    return set().union(*map(names_in_condition, conditions))


def facts_produced():
    patterns = expanded([pattern for one in RULES + CLUES for pattern in one.get("match", [])])
    names = set(re.findall(r"\{#?(\w+)\}", " ".join(patterns))) | {clue["name"] for clue in CLUES}
    names |= {name for one in ROWS + RULES for name in one.get("facts", {})}

    for source in (rig.REPOSITORY / "driver").rglob("*.cpp"):
        names |= facts_stored_by(source.read_text())
    return names


def facts_stored_by(code):
    """A name counts only in a statement that puts it into a set of facts."""
    owners = "|".join(["facts_?", *re.findall(r"\bFacts&? (\w+)", code)])
    names = re.findall(rf'\b(?:{owners})(?:\["|\.emplace\(\s*")(\w+)"(?:\] \+?=\s|,)', code)

    for pairs in re.findall(r"(?:finding_for|finding_about|facts\.insert)\([^;]*", code):
        names += re.findall(r'\{"(\w+)",', pairs)
    for variables in re.findall(r"name : \{([^}]*)\}\)[^;]*facts", code):
        names += re.findall(r'"(\w+)"', variables)
    return set(names)


def test_a_list_of_words_produces_no_fact():
    assert facts_stored_by('Words all{"a", "b"}; facts["c"] = x; use(facts["d"]);') == {"c"}


def test_each_fact_that_the_catalogue_reads_is_produced():
    assert len(facts_read()) > 100
    assert facts_read() - facts_produced() == set()
