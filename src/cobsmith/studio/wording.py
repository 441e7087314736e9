"""Messages for people with no terminal.

The layers below word a remedy for the command line. Where the studio has its own way to the same
end, that is put in; any other clause that names an option or a command is left out.
"""

import re
from collections.abc import Iterable
from pathlib import PureWindowsPath

from cobsmith.codepage import readable
from cobsmith.diagnostics import Location
from cobsmith.rules.findings import Finding
from cobsmith.studio import remedies

_OWN_WAYS = {
    r"cobsmith remover can write one": "the editor can work one out",
    r"`cobsmith undo`": "Undo",
    r"`?cobsmith doctor --fix`?": "the doctor in My game",
    r"`?cobsmith list`? shows what is": "My game shows what is",
    r"`cobsmith games` lists the games on this computer": "choose the folder that the game is in",
    r"which `cobsmith build` compiles": "which has to be built first",
    r"give it to build": "it has to be built first",
    r"move one with cobsmith renumber": "give one of them another class number",
    r"bring (it|the library) up to date with: cobsmith library add": 'choose "Look again"',
    r"name (it|the (right )?game's folder) with --game": "choose the game in My game",
    r"say which with --for c1, c2, c3 or ds": "choose which game it is, below",
    r"--host(,| and) --port.*": "",
    r"(with|inject) --force|(?<!pass )--force": "going ahead anyway",
    r"going ahead anyway it is": "if you go ahead anyway it is",
    r" all the same": "",
    r"if you trust the file, raise it with --limit \S+": "the studio takes nothing so large",
}
_COMMANDS = (
    "build|check|convert|demo|diff|doctor|eject|games|info|inject|install|library|list|new|"
    "remover|renumber|studio|undo|uninstall|unpack|warp"
)
_FOR_A_TERMINAL = re.compile(rf"(?<![\w-])(--[a-z]{{2}}|-o\b)|\bcobsmith ({_COMMANDS})\b")
_CLAUSES = re.compile(r"(?=; |, or |\. )")


def advice(remedy: str | None) -> str:
    """A remedy or a reason, less whatever only a terminal could act on."""
    text = remedies.advice(remedy)
    for pattern, own in _OWN_WAYS.items():
        text = re.sub(pattern, own, text)
    kept = (clause for clause in _CLAUSES.split(text) if not _FOR_A_TERMINAL.search(clause))
    return re.sub(r"^(; |, or |\. )", "", "".join(kept)).rstrip(". ")


def sentence(text: str) -> str:
    """A file's name at the start keeps its letter case."""
    text = readable(text).strip()
    if re.match(r"[a-z-]+[ ,:;]", text) and not text.startswith("cobsmith"):
        text = text[0].upper() + text[1:]
    return text if not text or text[-1] in ".?!" else f"{text}."


def file_name(path: object) -> str:
    return PureWindowsPath(str(path or "")).name


def by_file(findings: Iterable[Finding]) -> dict[str | None, list[Finding]]:
    """Under the first file that each is about, in their order."""
    groups: dict[str | None, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding.diagnostic().at.file, []).append(finding)
    return groups


def place(at: Location, with_file: bool = True) -> str:
    """Without the folders, the column and the offset."""
    parts = (with_file and file_name(at.file), at.block, at.part, at.line and f"line {at.line}")
    return " › ".join(dict.fromkeys(readable(part).strip() for part in parts if part))
