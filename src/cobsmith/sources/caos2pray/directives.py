"""What the directives of one CAOS2Pray file ask for, under all the spellings in use."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from cobsmith.formats.typed_text import TypedText
from cobsmith.sources.blocks import block_type
from cobsmith.sources.context import BuildContext
from cobsmith.sources.directives import (
    Directive,
    file_arguments,
    folded,
    read_directives,
    reject_command,
)
from cobsmith.sources.token import Typed
from cobsmith.sourcetext import SourceMap

_FILE_LISTS = ("Attach", "Depend", "Link", "Join")
_COMMANDS = ("Pray-File", "DS-Name", "C3-Name", "Inline", "Rscr", *_FILE_LISTS)
_SPELLINGS = {
    **{folded(command): command for command in _COMMANDS},
    **dict.fromkeys(("removescript", "removerscript", "removalscript", "remover"), "Rscr"),
}
_BLOCK_IDS = {"DS-Name": "DSAG", "C3-Name": "AGNT"}
_ALIASES = {
    "desc": "Agent Description",
    "anim": "Agent Animation String",
    "animfile": "Agent Animation File",
    "bioenergy": "Agent Bioenergy Value",
    **dict.fromkeys(
        ("animstart", "animimg", "animimage", "firstimage"), "Agent Sprite First Image"
    ),
}


class PraySetting(NamedTuple):
    name: Typed
    value: int | SourceMap


class Embedded(NamedTuple):
    file: Typed
    name: Typed | None = None
    """The name of its block, if that is not the file's name."""

    def in_order(self, context: BuildContext) -> "Embedded":
        """Monk puts the file first and the IntelliJ plugin puts it last, so the disk decides."""
        if self.name is None:
            return self
        first = context.find(self.file) or context.find_pictures(self.file)
        second = context.find(self.name) or context.find_pictures(self.name)
        if first and second and first != second:
            message = f"both {first.name} and {second.name} exist, and {first.name} is packed"
            self.file.warn(message, "to pack the other file, swap the two names")
        return Embedded(self.name, self.file) if second and not first else self


@dataclass
class PrayDirectives:
    file_name: Typed | None = None
    names: dict[str, Typed] = field(default_factory=dict)
    """The agent's name, by the type of its block."""
    tags: dict[str, PraySetting] = field(default_factory=dict)
    files: dict[str, list[Typed]] = field(default_factory=lambda: {c: [] for c in _FILE_LISTS})
    """By the command that lists them."""
    embedded: list[Embedded] = field(default_factory=list)
    """The files of `Attach` and `Inline`, in order."""
    remover: Typed | None = None


def read_pray_directives(source: TypedText, end: int) -> PrayDirectives:
    """Only the directives before the offset `end` count."""
    wanted = PrayDirectives()
    for directive in read_directives(source, _unescape, _command_of):
        command = _command_of(directive)
        if directive.name.start > end:
            if command or directive.is_setting:
                directive.name.warn('directives after "rscr" are ignored', "move it to the top")
        elif command:
            _obey(command, directive, wanted)
        elif directive.is_setting:
            _add_tag(directive, wanted)
        else:
            reject_command(directive, _COMMANDS)
    _name_c3_block(wanted)
    return wanted


def _unescape(character: str) -> str:
    return "\n" if character == "n" else character


def _command_of(directive: Directive) -> str | None:
    word = directive.name.value
    command = _SPELLINGS.get(folded(word))
    if command is None and re.fullmatch(r"(?ai)\w{4}-name", word):
        command = f"{word[:4]}-Name"
    # Authors often give these commands an equals sign, and no game reads a tag of such a name.
    takes_equals = command is not None and command.endswith(("-Name", "-File"))
    return command if takes_equals or not directive.is_setting else None


def _obey(command: str, directive: Directive, wanted: PrayDirectives) -> None:
    if command in _FILE_LISTS:
        files = file_arguments(directive)
        wanted.files[command] += files
        wanted.embedded += map(Embedded, files if command == "Attach" else ())
    elif command == "Inline":
        if len(arguments := file_arguments(directive)) > 2:
            remedy = "give each file an Inline line of its own"
            arguments[2].complain("Inline takes one file, and then a name for its block", remedy)
        wanted.embedded += [Embedded(*arguments[:2])] if arguments else []
    elif command == "Pray-File":
        wanted.file_name = _only_value(command, directive, wanted.file_name)
    elif command == "Rscr":
        wanted.remover = _only_value(command, directive, wanted.remover)
    else:
        block_id = _BLOCK_IDS.get(command) or block_type(directive.name._replace(value=command[:4]))
        wanted.names[block_id] = _only_value(command, directive, wanted.names.get(block_id))


def _only_value(command: str, directive: Directive, earlier: Typed | None) -> Typed:
    if earlier:
        directive.name.complain(f"{command} is already given on line {earlier.at.line}", "keep one")
    value = directive.value()
    if not value.value and command != "C3-Name":
        directive.name.complain(f"{command} needs a name", f'write {command} "name"')
    return value


def _name_c3_block(wanted: PrayDirectives) -> None:
    """Blocks of one name hide each other, whatever their types."""
    name, ds_name = wanted.names.get("AGNT"), wanted.names.get("DSAG")
    if name is None or name.value:
        return
    if ds_name is None:
        name.complain("C3-Name needs a name, as there is no DS-Name", 'write C3-Name "name"')
    else:
        wanted.names["AGNT"] = name._replace(value=f"{ds_name.storable()} C3")


def _add_tag(directive: Directive, wanted: PrayDirectives) -> None:
    typed, value = directive.name, directive.value()
    name = _ALIASES.get(folded(typed.value)) or typed.storable()
    for command in _COMMANDS:
        if _resembles(name, command):
            remedy = f"write *# {command} {directive.rest.value}"
            typed.warn(f'"{name}" becomes a tag that no game reads, not a command', remedy)
    if name in wanted.tags:
        typed.warn(f'"{name}" is given again, and this last value counts', "remove one")
    # A bare 1.5 or 1,000 was meant as a number, so it must not quietly become text.
    if value.is_quoted or re.search(r"[^-+.,0-9]", value.value):
        wanted.tags[name] = PraySetting(typed, value.source_map())
    elif re.fullmatch("[-+]?[0-9]+", value.value):
        wanted.tags[name] = PraySetting(typed, value.integer())
    else:
        remedy = f'put text in double quotes: {typed.value} = "{value.value}"'
        value.complain("a tag's value is a whole number, or text", remedy)


def _resembles(name: str, command: str) -> bool:
    return re.sub("[^a-z0-9]", "", name.lower()) == folded(command)
