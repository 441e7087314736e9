"""Writing CAOS2Cob: one .cos file for each agent of a COB, beside its pictures and files."""

import re
from collections.abc import Iterator
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent, expiry_date
from cobsmith.addon.containers.cob1 import Cob1Agent
from cobsmith.addon.containers.cob2 import Cob2Agent
from cobsmith.addon.items import Asset
from cobsmith.addon.script import Script
from cobsmith.addon.tags import Value, parse_date
from cobsmith.caos.classifier import ScriptRole
from cobsmith.diagnostics import Diagnostic, Location, count
from cobsmith.files.names import safe_name, split_suffix
from cobsmith.formats.cob2 import AgentChunk
from cobsmith.formats.fields import RawDate
from cobsmith.formats.typed_text import TypedText
from cobsmith.profiles.games import Game
from cobsmith.sources.caos2cob.scripts import one_script, read_scripts
from cobsmith.sources.folder import USE_A_PROJECT, SourceFolder
from cobsmith.sourcetext import LINE_END, escaped

_ROLES = {"iscr": ScriptRole.INSTALL, "": ScriptRole.EVENT, "rscr": ScriptRole.REMOVE}
_COMMENT = re.compile(r"[\s\0]*\*")
_SPELLINGS = {"Installs Used": "Quantity Used"}
_IMPLIED: dict[str, Value] = {"Version": 1, "Creation Date": str(RawDate())}


def write_caos2cob(addon: AddOn, folder: Path) -> list[Diagnostic]:
    writer = _Writer(addon, folder)
    writer.write()
    return writer.warnings


class _Writer:
    def __init__(self, addon: AddOn, folder: Path) -> None:
        self.warnings: list[Diagnostic] = []
        self._addon = addon
        self._folder = SourceFolder(folder, addon.limits)
        self._files: dict[str, str] = {}
        """The name on disk of each embedded file, by its own name in lower case."""

    def write(self) -> None:
        addon, agents = self._addon, self._addon.agents
        for asset in reversed(addon.assets):
            self._write_asset(asset)
        if len(agents) != 1:
            held = count(len(agents), "agent")
            self._warn(
                Location(addon.path), f"a source describes one agent, and this COB has {held}"
            )
        for agent in agents:
            stem = split_suffix(addon.file_name)[0] if len(agents) == 1 else agent.name
            name = self._folder.names.claim(f"{safe_name(stem)}.cos")
            lines = [*self._header(agent, split_suffix(name)[0]), *self._code(agent)]
            text = "\n".join([*lines, ""])
            if "\0" in text:
                self._warn(agent.location, "each zero byte in its text becomes a space")
            (self._folder.path / name).write_bytes(text.replace("\0", " ").encode("utf-8"))
            self._warn_of_losses(agent)

    def _write_asset(self, asset: Asset) -> None:
        if not asset.is_file:
            self._warn(asset.location, "this chunk is of an unknown type, and is left out")
        elif asset.name.lower() in self._files:
            self._warn(asset.location, "a later file has this name, so this one is left out")
        else:
            name = self._folder.add_packed(asset.name, asset.read())
            self._files[asset.name.lower()] = name
            if name != asset.name:
                self._warn(asset.location, f'this is no safe file name, and becomes "{name}"')

    def _header(self, agent: Agent, stem: str) -> Iterator[str]:
        suffix = ".rcb" if self._addon.is_remover else ".cob"
        yield f"**CAOS2Cob {agent.game.name}"
        yield f"*# {agent.game.name}-Name {_quoted(agent.name)}"
        yield f"*# Cob File = {_quoted(stem + suffix)}"
        if picture := self._write_thumbnail(agent, stem):
            yield f"*# Thumbnail = {_quoted(picture)}"
        for field, value in agent.tags.items():
            if field.endswith("Date"):
                value = self._date(agent, field)
            if _must_state(agent, field, value):
                is_text = isinstance(value, str) and not field.endswith("Date")
                shown = _quoted(str(value)) if is_text else value
                yield f"*# {_SPELLINGS.get(field, field)} = {shown}"
        for command, name in self._listed(agent):
            if agent.game.profile.category_for(name) is None:
                self._warn(agent.location, f'"{name}" is neither .s16 nor .wav, and is not listed')
            else:
                yield f"*# {command} {_quoted(name)}"

    def _write_thumbnail(self, agent: Agent, stem: str) -> str | None:
        if agent.preview is None or agent.preview.thumbnail is None:
            return None
        from cobsmith.addon.preview import thumbnail_frame
        from cobsmith.images.png import frame_to_png

        frame = thumbnail_frame(agent.preview.thumbnail, agent.game)
        # Under the bare stem it could be taken for a sprite of that name.
        return self._folder.add(f"{stem} thumbnail.png", frame_to_png(frame))

    def _date(self, agent: Agent, field: str) -> str:
        raw = parse_date(str(agent.tags[field]), field)
        if min(raw) >= 0 and raw.year <= 9999 and raw.month <= 12 and raw.day <= 31:
            return str(raw)
        meant = str(expiry_date(raw))
        self._warn(agent.locate(field), f"{raw} is no date, and becomes {meant}")
        return meant

    def _listed(self, agent: Agent) -> Iterator[tuple[str, str]]:
        """A file that no agent depends on goes with the first."""
        for dependency in agent.dependencies:
            file = self._files.get(dependency.name.lower())
            yield ("Attach", file) if file else ("Depend", safe_name(dependency.name))
        if agent.game is Game.C2 and agent is self._addon.agents[0]:
            used = {d.name.lower() for other in self._addon.agents for d in other.dependencies}
            yield from (("Inline", file) for name, file in self._files.items() if name not in used)

    def _code(self, agent: Agent) -> Iterator[str]:
        installs = [script for script in agent.scripts if script.role is not ScriptRole.EVENT]
        events = [script for script in agent.scripts if script.role is ScriptRole.EVENT]
        for marker, scripts in (("iscr", installs), ("", events), ("rscr", agent.removers)):
            for script in scripts:
                lines = _script_lines(script, marker)
                yield from ("", *lines)
                if not self._reads_back(script, lines, _ROLES[marker]):
                    self._warn(script.location, "this is laid out irregularly, and will be tidied")

    def _reads_back(self, script: Script, lines: list[str], role: ScriptRole) -> bool:
        """Whether a build will make this one script of `lines`, and in this role."""
        source = TypedText("\n".join([*lines, ""]))
        read = read_scripts(source, script.variant, self._addon.limits)
        return [(s.role, one_script([code]).text) for s, code in read] == [(role, script.text)]

    def _warn_of_losses(self, agent: Agent) -> None:
        lost: dict[str, object] = {}
        if isinstance(agent, Cob1Agent):
            rcb = agent.addon.rcb.agents if agent.addon.rcb else ()
            lost = {
                "the picture's second width": agent.record.second_width is not None,
                "the RCB's event scripts": any(remover.events for remover in rcb),
                "the RCB's division into scripts": len(agent.removers) > 1,
            }
        elif isinstance(agent, Cob2Agent):
            category_for = agent.game.profile.category_for
            lost = {
                "the time of last use": agent.chunk.last_used,
                "the reserved fields": agent.chunk.reserved != AgentChunk().reserved,
                "the stray bytes after the agent": agent.chunk.trailing,
                "a dependency type that differs from its extension": any(
                    d.category != category_for(d.name) for d in agent.dependencies
                ),
            }
        for what in (what for what, present in lost.items() if present):
            self._warn(agent.location, f"CAOS2Cob cannot hold {what}")

    def _warn(self, at: Location, message: str) -> None:
        self.warnings.append(Diagnostic(message, at, USE_A_PROJECT))


def _must_state(agent: Agent, field: str, value: Value) -> bool:
    if field == "Sprinkle":
        return bool(value) or len(agent.scripts) - len(agent.events) > 1
    if field == "Expiry Date":
        return agent.game is Game.C1 or value != str(RawDate())
    if field in _IMPLIED:
        return value != _IMPLIED[field]
    return field == "Quantity" or (bool(value) and field != "Last Used")


def _script_lines(script: Script, marker: str) -> list[str]:
    # A comment that starts a line could be a directive, such as `*# Attach`. After `* ` it is not.
    lines = [f"* {s}" if _COMMENT.match(s) else s for s in LINE_END.split(script.source)[:-1]]
    while lines and lines[-1].strip(" ,") == "endm":
        lines.pop()
    if marker:
        lines = [marker, *(f"  {line}" for line in lines)]
    return [*lines, "endm"]


def _quoted(text: str) -> str:
    return f'"{escaped(text)}"'
