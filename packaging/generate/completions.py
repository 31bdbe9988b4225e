"""One completion script for each shell. Where nvccw has no words to offer, files are offered."""

from typing import Any

Row = dict[str, Any]
NOTICE = "# Made by packaging/generate/generate.py."


def option_words(command: Row) -> list[str]:
    return [f"--{option['name']}" for option in command["options"]] + ["--help"]


def operand_words(program: Row, command: Row) -> list[str]:
    if command["operand"] == "COMMAND" and not command["takes_rest"]:
        return [one["name"] for one in program["commands"]]
    return list(program["codes"]) if "CODE" in command["operand"].split("|") else []


def words_by_place(program: Row) -> dict[str, list[str]]:
    """By "command" for its operands, and by "command --option" for that option's values."""
    places = {}
    for command in program["commands"]:
        for option in command["options"]:
            if option["choices"]:
                places[f"{command['name']} --{option['name']}"] = option["choices"]
        places[command["name"]] = option_words(command) + operand_words(program, command)
    return places


def bash(program: Row) -> str:
    names = " ".join(command["name"] for command in program["commands"])
    cases = ""
    for place, words in words_by_place(program).items():
        pattern = f'"{place}"' if " " in place else f'"{place} "*'
        cases += f'    {pattern}) words="{" ".join(words)}" ;;\n'
    return f"""# shellcheck shell=bash
{NOTICE}
_nvccw() {{
  local words="" current=${{COMP_WORDS[COMP_CWORD]}}
  case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}}" in
{cases}  esac
  if ((COMP_CWORD == 1)); then words="{names}"; fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current"; compgen -f -- "$current")
}}
complete -o filenames -F _nvccw nvccw
"""


def single_quoted(text: str) -> str:
    """For zsh and fish alike."""
    return "'" + text.replace("'", "'\\''") + "'"


def zsh_arguments(program: Row, command: Row) -> list[str]:
    specs = []
    for option in command["options"]:
        value = f":{option['value_name']}:({' '.join(option['choices'])})"
        specs.append(f"--{option['name']}[{option['help']}]{value if option['value_name'] else ''}")
    if command["takes_rest"]:
        specs.append("*::argument:_normal" if command["operand"] == "COMMAND" else "*:file:_files")
    elif command["operand"]:
        words = " ".join(operand_words(program, command))
        specs.append(f'::operand: _alternative "words:word:({words})" "files:file:_files"')
    return [*specs, "--help[Show the options]"]


def zsh(program: Row) -> str:
    commands = program["commands"]
    names = "".join(f"    {single_quoted(c['name'] + ':' + c['summary'])}\n" for c in commands)
    cases = "".join(
        f"  {command['name']}) _arguments "
        + " ".join(map(single_quoted, zsh_arguments(program, command)))
        + " ;;\n"
        for command in commands
    )
    return f"""#compdef nvccw
{NOTICE}
if ((CURRENT == 2)); then
  local -a subcommands=(
{names}  )
  _describe command subcommands
  _files
  return 0
fi
shift words
((CURRENT--))
case $words[1] in
{cases}  *) _files ;;
esac
"""


def fish(program: Row) -> str:
    lines = [NOTICE]
    first = "complete -c nvccw -n 'test (count (commandline -opc)) = 1'"
    for command in program["commands"]:
        name = command["name"]
        lines.append(f"{first} -a {name} -d {single_quoted(command['summary'])}")
        within = f"complete -c nvccw -n 'contains -- {name} (commandline -opc)[2]'"
        for option in command["options"]:
            value = f" -x -a '{' '.join(option['choices'])}'" if option["value_name"] else ""
            lines.append(f"{within} -l {option['name']}{value} -d {single_quoted(option['help'])}")
        if words := operand_words(program, command):
            lines.append(f"{within} -a '{' '.join(words)}'")
    return "\n".join(lines) + "\n"


def powershell(program: Row) -> str:
    places = {"": [command["name"] for command in program["commands"]]} | words_by_place(program)
    rows = "".join(f"        '{place}' = '{' '.join(words)}'\n" for place, words in places.items())
    return f"""{NOTICE}
Register-ArgumentCompleter -Native -CommandName nvccw, nvccw.exe -ScriptBlock {{
    param($current, $command, $cursor)
    $words = @{{
{rows}    }}
    $before = @($command.CommandElements | Select-Object -Skip 1 |
        Where-Object {{ $_.Extent.EndOffset -lt $cursor }} | ForEach-Object {{ "$_" }})
    $place = if ($before) {{ "$($before[0]) $($before[-1])" }} else {{ '' }}
    if (-not $words.ContainsKey($place)) {{ $place = $before[0] }}
    "$($words[$place])".Split(' ') | Where-Object {{ $_ -and $_.StartsWith($current) }}
}}
"""
