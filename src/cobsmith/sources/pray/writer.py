"""Writing PRAY source, in the part of the language that the official compiler and openc2e share.

That means Windows-1252, one statement to a line, and plain file names in a single folder.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from cobsmith import codepage
from cobsmith.addon.containers.pray import PrayAddOn
from cobsmith.addon.containers.pray_blocks import BlockItem
from cobsmith.addon.items import Asset
from cobsmith.addon.script import SCRIPT_TAG, loses_last_line
from cobsmith.addon.tags import Value
from cobsmith.diagnostics import Diagnostic, Location, count
from cobsmith.files.digests import digest_of
from cobsmith.files.names import split_suffix
from cobsmith.formats.tokens import quoted
from cobsmith.sources.blocks import LONGEST_NAME
from cobsmith.sources.folder import USE_A_PROJECT, SourceFolder
from cobsmith.sources.pray.compiler import CODE_TAG

_WRITABLE_ID = re.compile(r"(?![0-9#*@\']|\(-|[-+][0-9])[!#-~]{4}")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")
_NOT_UTF8 = "# Windows-1252 ©: this sign stops editors from taking the file for UTF-8."


def write_pray_source(addon: PrayAddOn, folder: Path) -> list[Diagnostic]:
    writer = _Writer(addon, folder)
    writer.write()
    return writer.warnings


class _Writer:
    def __init__(self, addon: PrayAddOn, folder: Path) -> None:
        self.warnings: list[Diagnostic] = []
        self._addon = addon
        self._folder = SourceFolder(folder, addon.limits)
        self._written: dict[tuple[str, str], str] = {}

    def write(self) -> None:
        stem = split_suffix(self._addon.file_name)[0] or "agent"
        source = self._folder.path / self._folder.names.claim(f"{stem}.txt")
        lines = ['"en-GB"', ""]
        for part in self._addon.parts:
            if not _WRITABLE_ID.fullmatch(part.block_id):
                self._warn(part, f'the type "{part.block_id}" is no word, so the block is left out')
            elif isinstance(part, BlockItem):
                lines += [*([""] if lines[-1] else []), *self._group(part), ""]
            else:
                file = self._file(part.name, part.read(), part.name, self._folder.add_packed)
                lines.append(f"inline {part.block_id} {self._name(part)} {quoted(file)}")
        if self._addon.trailing:
            self._warn(
                None, f"{count(len(self._addon.trailing), 'stray byte')} left out at the end"
            )
        text = "\r\n".join(lines).rstrip() + "\r\n"
        if codepage.readable(text) != text:
            text += f"\r\n{_NOT_UTF8}\r\n"
        # A build would pass a longer source over, and might take a script beside it for the source.
        self._addon.limits.check("tag_bytes", len(text), "the source's size")
        source.write_bytes(codepage.encode(text))

    def _group(self, item: BlockItem) -> Iterator[str]:
        yield f"group {item.block_id} {self._name(item)}"
        lists = item.tags.lists
        tags: list[tuple[str, Value]] = [
            *dict(lists.integers).items(),
            *dict(lists.strings).items(),
        ]
        if hidden := len(lists.integers) + len(lists.strings) - len(tags):
            self._warn(item, f"{count(hidden, 'repeated tag')} left out, which the game ignores")
        if lists.trailing:
            self._warn(item, f"{count(len(lists.trailing), 'stray byte')} left out after the tags")
        for name, value in sorted(tags, key=lambda tag: _reading_order(tag[0])):
            yield f"{quoted(name)} {self._value(item, name, value)}"

    def _value(self, item: BlockItem, name: str, value: Value) -> str:
        if isinstance(value, int):
            if value < 0:
                self._warn(item, f'"{name}" is {value}, and the official compiler takes no sign')
            return str(value)
        if SCRIPT_TAG.fullmatch(name) and loses_last_line(value):
            self._warn(item, f'the game drops the last line of "{name}", which a build will end')
        if CODE_TAG.fullmatch(name):
            label = "" if name == "Script 1" else " " + name.lower().replace("script", "").strip()
            file = f"{item.name.strip()}{label}.cos"
        elif _CONTROL.search(value):
            file = f"{item.name} {name}.dat"
        else:
            return quoted(value)
        return f"@ {quoted(self._file(file, codepage.encode(value), name, self._folder.add))}"

    def _name(self, part: BlockItem | Asset) -> str:
        if len(part.name) > LONGEST_NAME:
            self._warn(part, f"the name is cut to {LONGEST_NAME} characters")
        return quoted(part.name[:LONGEST_NAME])

    def _file(
        self, wanted: str, content: bytes, role: str, add: Callable[[str, bytes], str]
    ) -> str:
        """The name under which `content` is in the folder. Repeats in one role share it."""
        key = (role, digest_of(content))
        if key not in self._written:
            # The name goes into the source, so it must be in that file's code page.
            self._written[key] = add(wanted.encode("cp1252", "replace").decode("cp1252"), content)
        return self._written[key]

    def _warn(self, part: BlockItem | Asset | None, message: str) -> None:
        at = part.location if part else Location(self._addon.path)
        self.warnings.append(Diagnostic(message, at, USE_A_PROJECT))


def _reading_order(name: str) -> tuple[str, int, str]:
    """Counts before their entries, 2 before 10, and each category beside its dependency."""
    found = re.fullmatch(r"(Dependency|Script) (?:Count|(?:Category )?([0-9]{1,9}))", name)
    return (found[1], int(found[2] or 0), name) if found else (name, 0, name)
