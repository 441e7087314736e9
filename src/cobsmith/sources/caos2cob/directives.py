"""What the directives of a CAOS2Cob file ask for, under all the spellings in use.

A setting goes by the name that its COB field has in `Agent.tags`.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from cobsmith.diagnostics import did_you_mean
from cobsmith.formats.typed_text import TypedText
from cobsmith.sources.directives import (
    Directive,
    file_arguments,
    folded,
    header_end,
    read_directives,
    reject_command,
)
from cobsmith.sources.token import Typed

NAME_SETTINGS = ("C1-Name", "C2-Name", "Agent Name")

_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\", '"': '"', "'": "'"}
_SETTINGS = {
    **dict.fromkeys(NAME_SETTINGS, ""),
    "Cob Name": "",
    "Cob File": "Cob File Name, Cob",
    "Remover Name": "Remover",
    "Thumbnail": "Image, Picture, Preview",
    "Description": "Agent Description, Desc, Agent Desc",
    "Quantity": "Quantity Available, Qty, Qty Available",
    "Expiry Date": "Expiry, Expires, Expires Date, Expires On, Expiration Date",
    "Installs Used": "Quantity Used, Qty Used, Used",
    "Sprinkle": "",
    "Last Usage Date": "Last Usage",
    "Reuse Interval": "Interval",
    "Creation Date": "Created, Created Date, Creation Time",
    "Author": "Author Name, Creator, Creator Name",
    "Author Email": "Email, Creator Email",
    "Author URL": "URL, Website, Site, Author Site, Author Website",
    "Version": "V, Ver",
    "Revision": "Rev",
    "Comments": "Comment, Author Comments, Author Comment",
}
_COMMANDS = {
    "Link": "",
    "Iscr": "Install Script, Inst",
    "Rscr": "Remover, Remove Script, Remover Script, Removal Script",
    "Attach": "",
    "Inline": "Include",
    "Depend": "",
}
_ALSO_COMMANDS = (*NAME_SETTINGS, "Cob File")


def _by_spelling(table: dict[str, str]) -> dict[str, str]:
    return {
        folded(spelling): name
        for name, others in table.items()
        for spelling in filter(None, [name, *others.split(",")])
    }


_SETTING_OF, _COMMAND_OF = _by_spelling(_SETTINGS), _by_spelling(_COMMANDS)


class CobSetting(NamedTuple):
    name: Typed
    value: Typed


class Listed(NamedTuple):
    command: str
    file: Typed


@dataclass
class CobDirectives:
    settings: dict[str, CobSetting] = field(default_factory=dict)
    listed: list[Listed] = field(default_factory=list)

    def files(self, command: str) -> list[Typed]:
        return [entry.file for entry in self.listed if entry.command == command]


def read_cob_directives(source: TypedText) -> CobDirectives:
    """Only the directives above the first line of code count."""
    wanted = CobDirectives()
    end = header_end(source.text)
    for directive in read_directives(source, _unescape, _is_known):
        if directive.name.start < end:
            _obey(directive, wanted)
        elif _is_known(directive):
            directive.name.warn("directives below code are ignored", "move it to the top")
    _settle_cob_name(wanted.settings)
    return wanted


def _unescape(character: str) -> str:
    return _ESCAPES.get(character, f"\\{character}")


def _is_known(directive: Directive) -> bool:
    spelling = folded(directive.name.value)
    setting = _SETTING_OF.get(spelling)
    is_set = setting is not None and (directive.is_setting or setting in _ALSO_COMMANDS)
    return is_set or spelling in _COMMAND_OF


def _obey(directive: Directive, wanted: CobDirectives) -> None:
    word = directive.name
    setting, command = _SETTING_OF.get(folded(word.value)), _COMMAND_OF.get(folded(word.value))
    if setting and (directive.is_setting or setting in _ALSO_COMMANDS):
        _set(setting, directive, wanted.settings)
    elif command:
        wanted.listed += [Listed(command, file) for file in file_arguments(directive)]
    elif setting:
        remedy = f"write *# {word.value} = {directive.rest.value}"
        word.warn("this line has no equals sign, so it is ignored", remedy)
    elif directive.is_setting:
        close = did_you_mean(word.value[:40], _SETTINGS)
        word.warn(f'a COB has no "{word.value}", so this line is ignored', close)
    else:
        reject_command(directive, [*_COMMANDS, "C1-Name", "C2-Name", "Cob-File"])


def _set(name: str, directive: Directive, settings: dict[str, CobSetting]) -> None:
    if earlier := settings.get(name):
        message = f"{name} is already given on line {earlier.name.at.line}"
        if name in _ALSO_COMMANDS:
            directive.name.complain(message, "a file describes one agent, and builds one COB")
        else:
            directive.name.warn(f"{message}, and this last value counts", "remove one")
    settings[name] = CobSetting(directive.name, directive.value())


def _settle_cob_name(settings: dict[str, CobSetting]) -> None:
    """`Cob Name` names the file if another setting names the agent, and otherwise the agent."""
    if either := settings.pop("Cob Name", None):
        named = any(name in settings for name in NAME_SETTINGS)
        settings.setdefault("Cob File" if named else "Agent Name", either)
