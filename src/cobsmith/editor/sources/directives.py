"""Edits as changes to the `*#` directives of CAOS2Pray and CAOS2Cob."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.agent import Agent, Dependency
from cobsmith.addon.containers.pray_agent import BLOCK_IDS
from cobsmith.addon.items import Asset
from cobsmith.addon.tags import Value
from cobsmith.editor.sources.writer import SourceWriter, removal
from cobsmith.errors import CobsmithError
from cobsmith.files.names import name_key, split_suffix
from cobsmith.formats.fields import RawDate
from cobsmith.formats.typed_text import TypedText
from cobsmith.sources.caos2cob.directives import NAME_SETTINGS, read_cob_directives
from cobsmith.sources.caos2pray.directives import PrayDirectives, read_pray_directives
from cobsmith.sources.caos2pray.scripts import CosFile
from cobsmith.sources.context import base_name
from cobsmith.sources.directives import header_end, read_directives
from cobsmith.sources.token import Typed
from cobsmith.sourcetext import TextEdit, escaped, with_line_feeds

_COMMANDS = {(True, True): "Attach", (True, False): "Inline", (False, True): "Depend"}
"""By whether a file is packed, and whether it is a dependency."""


class _Listed(NamedTuple):
    command: str
    typed: Typed
    """The argument that gives the file its name in the add-on."""


class _DirectiveWriter(SourceWriter):
    @abstractmethod
    def _settings(self, path: Path) -> dict[str, Typed]:
        """The name of each setting's directive as it was typed, by the tag that it sets."""

    @abstractmethod
    def _listed(self, path: Path) -> Iterator[_Listed]: ...

    def _source(self, path: Path) -> TypedText:
        return TypedText(self.files.text(path))

    def _file_of(self, agent: Agent) -> Path:
        """`Join` brings in agents from other files."""
        return Path(file) if (file := agent.origins.get("", (None,))[0]) else self.main

    @property
    def _sources(self) -> list[Path]:
        return list(dict.fromkeys([self.main, *map(self._file_of, self.agents)]))

    def _add_line(self, path: Path, directive: str) -> None:
        """After the last directive that stands above the code."""
        source = self._source(path)
        header = source.text[: header_end(source.text)]
        above = list(re.finditer(r"(?m)^[^\S\n]*\*(#|\*+\s*(?i:caos2))", header))
        end = source.line_end(above[-1].end()) if above else 0
        self.files.edit(
            path, TextEdit(end, end, f"\n*# {directive}" if above else f"*# {directive}\n")
        )

    def _remove_line(self, path: Path, typed: Typed) -> None:
        source = typed.source
        start = source.offset(source.position(typed.start).line)
        self.files.edit(path, removal(source, start, source.line_end(start)))

    def _set(self, path: Path, tag: str, value: Value | None) -> None:
        name = self._settings(path).get(tag)
        if name is None:
            if value is not None:
                key = tag if re.fullmatch(r"\w[\w -]*", tag) else f'"{tag}"'
                self._add_line(path, f"{key} = {_spelt(value)}")
        elif value is None:
            self._remove_line(path, name)
        else:
            directives = read_directives(name.source, str, lambda _: False)
            typed = next(d for d in directives if d.name.start == name.start).value()
            self._replace(path, typed, _spelt(value))

    def _replace(self, path: Path, typed: Typed, spelt: str) -> None:
        gap = "" if typed.source.text[typed.start - 1] in " \t=" else " "
        self.files.edit(path, TextEdit(typed.start, typed.end, gap + spelt))

    def set_remover(self, agent: Agent, code: str | None) -> None:
        path = self._file_of(agent)
        gap = "" if self.cut_remove_sections(path, agent) else "\n"
        if code:
            self.files.append(path, gap + _marked(code, "rscr"))

    def set_dependencies(self, agent: Agent, listed: Sequence[Dependency] | None) -> None:
        path, wanted = self._file_of(agent), [each.name for each in listed or ()]
        written = [base_name(each.typed) for each in self._listed(path)]
        for name in dict.fromkeys([*written, *wanted]):
            self._relist(path, name, is_dependency=name in wanted)

    def add_file(self, asset: Asset) -> None:
        self._relist(self.main, self.put_beside(asset), is_packed=True)

    def remove_file(self, asset: Asset) -> None:
        for path in self._sources:
            self._relist(path, asset.name, is_packed=False)

    def rename_file(self, asset: Asset, name: str) -> None:
        self.copy_as(asset, name)
        for path in self._sources:
            for _, typed in sorted(self._naming(path, asset.name), key=lambda e: -e.typed.start):
                folder = typed.verbatim.removesuffix(base_name(typed)).replace("\\", "/")
                self._replace(path, typed, _spelt_file(folder + name))

    def _naming(self, path: Path, name: str) -> list[_Listed]:
        return [e for e in self._listed(path) if name_key(base_name(e.typed)) == name_key(name)]

    def _relist(
        self,
        path: Path,
        name: str,
        *,
        is_packed: bool | None = None,
        is_dependency: bool | None = None,
    ) -> None:
        """Put a file under the command that it now needs. None leaves that half as it is."""
        entries = self._naming(path, name)
        packing = [each.typed for each in entries if each.command != "Depend"]
        before = (bool(packing), any(each.command != "Inline" for each in entries))
        after = (
            before[0] if is_packed is None else is_packed,
            before[1] if is_dependency is None else is_dependency,
        )
        if after == before:
            return
        for _, typed in sorted(entries, key=lambda each: -each.typed.start):
            line = typed.at.line
            if sum(each.typed.at.line == line for each in self._listed(path)) > 1:
                start = len(typed.source.text[: typed.start].rstrip(" \t"))
                self.files.edit(path, TextEdit(start, typed.end, ""))
            else:
                self._remove_line(path, typed._replace(source=self._source(path)))
        if command := _COMMANDS.get(after):
            file = packing[0].verbatim.replace("\\", "/") if packing and after[0] else name
            self._add_line(path, f"{command} {_spelt_file(file)}")


class Caos2PrayWriter(_DirectiveWriter):
    """The agents of one file share its tags and its code."""

    def _read(self, path: Path) -> PrayDirectives:
        source = self._source(path)
        return read_pray_directives(source, CosFile(source).remover_start)

    def _settings(self, path: Path) -> dict[str, Typed]:
        return {tag: setting.name for tag, setting in self._read(path).tags.items()}

    def _listed(self, path: Path) -> Iterator[_Listed]:
        wanted = self._read(path)
        for command in ("Attach", "Depend"):
            yield from (_Listed(command, typed) for typed in wanted.files[command])
        inlined = (each for each in wanted.embedded if each.file not in wanted.files["Attach"])
        yield from (_Listed("Inline", each.name or each.file) for each in inlined)

    def add_agent(self, agent: Agent) -> bool:
        if agent.block_id in self._read(self.main).names:
            raise CobsmithError("a CAOS2Pray file describes one agent for each game")
        is_usual = agent.block_id in BLOCK_IDS.values()
        prefix = agent.game.upper() if is_usual else agent.block_id
        self._add_line(self.main, f"{prefix}-Name {_spelt(agent.name)}")
        return False

    def remove_agent(self, agent: Agent) -> None:
        path = self._file_of(agent)
        self._remove_line(path, self._read(path).names[agent.block_id])

    def set_name(self, agent: Agent, name: str) -> None:
        path = self._file_of(agent)
        self._replace(path, self._read(path).names[agent.block_id], _spelt(name))

    def set_tag(self, agent: Agent, tag: str, value: Value | None) -> None:
        path = self._file_of(agent)
        tags, derived = self._read(path).tags, dict[str, Value]({"Agent Type": 0})
        if preview := tags.get("Agent Animation File"):
            sprite = preview.value if isinstance(preview.value, int) else preview.value.text
            derived["Agent Animation Gallery"] = split_suffix(str(sprite))[0]
        if tag in tags or value != derived.get(tag):
            self._set(path, tag, value)

    def set_picture(self, agent: Agent, png: bytes) -> None:
        raise CobsmithError("CAOS2Pray has no picture but a sprite")

    def add_script(self, agent: Agent, code: str) -> None:
        raise CobsmithError("CAOS2Pray makes one script of all code", remedy="put it in Script 1")

    def remove_script(self, agent: Agent, number: int) -> None:
        raise CobsmithError("Script 1 is the source file itself", remedy="take only the code out")


class Caos2CobWriter(_DirectiveWriter):
    def _settings(self, path: Path) -> dict[str, Typed]:
        settings = read_cob_directives(self._source(path)).settings
        return {tag: setting.name for tag, setting in settings.items()}

    def _listed(self, path: Path) -> Iterator[_Listed]:
        listed = read_cob_directives(self._source(path)).listed
        return (_Listed(*each) for each in listed if each.command in _COMMANDS.values())

    def add_agent(self, agent: Agent) -> bool:
        raise CobsmithError("a CAOS2Cob file describes one agent")

    def remove_agent(self, agent: Agent) -> None:
        raise CobsmithError("a CAOS2Cob file describes one agent")

    def set_name(self, agent: Agent, name: str) -> None:
        for key in NAME_SETTINGS:
            if setting := read_cob_directives(self._source(self.main)).settings.get(key):
                self._replace(self.main, setting.value, _spelt(name))

    def set_tag(self, agent: Agent, tag: str, value: Value | None) -> None:
        if tag == "Last Used":
            raise CobsmithError("CAOS2Cob always writes 0 there")
        self._set(self.main, tag, "never" if value == str(RawDate()) else value)

    def set_picture(self, agent: Agent, png: bytes) -> None:
        path = self.files.free(self.main.parent, f"{agent.name} picture.png")
        self.files.contents[path] = png
        self._set(self.main, "Thumbnail", path.name)

    def add_script(self, agent: Agent, code: str) -> None:
        self.files.append(self.main, f"\n{_marked(code, 'iscr')}")

    def remove_script(self, agent: Agent, number: int) -> None:
        """No directive lists a script."""


def _marked(code: str, marker: str) -> str:
    """`code`, under `marker` unless it starts with a marker of its own."""
    return code if re.match(r"(?i)(\s|\*.*)*+(scrp|iscr|rscr)\b", code) else f"{marker}\n{code}"


def _spelt(value: Value) -> str:
    return str(value) if isinstance(value, int) else f'"{escaped(with_line_feeds(value))}"'


def _spelt_file(path: str) -> str:
    return path if re.fullmatch(r"[\w./-]+", path) else _spelt(path)
