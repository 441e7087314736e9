"""Edits as changes to PRAY source, which spells out every tag."""

import re
from collections.abc import Sequence

from cobsmith.addon.agent import Agent, Dependency
from cobsmith.addon.containers.pray_agent import AGENT_IDS, REMOVE_SCRIPT
from cobsmith.addon.items import Asset
from cobsmith.addon.script import SCRIPT_TAG
from cobsmith.addon.tags import Value
from cobsmith.editor.sources.writer import SourceWriter, removal
from cobsmith.errors import CobsmithError
from cobsmith.formats.tokens import quoted
from cobsmith.formats.typed_text import TypedText
from cobsmith.sources.pray.syntax import Group, Inline, Tag, parse_pray_source
from cobsmith.sourcetext import TextEdit

_DEPENDENCY_TAG = re.compile("Dependency (Category )?[0-9]+")


class PraySourceWriter(SourceWriter):
    def _blocks(self) -> list[Group | Inline]:
        return parse_pray_source(TypedText(self.files.text(self.main)))

    def _group(self, agent: Agent) -> Group:
        groups = [b for b in self._blocks() if isinstance(b, Group) and b.id.value in AGENT_IDS]
        return groups[self.agents.index(agent)]

    def _inline(self, asset: Asset) -> Inline:
        for block in reversed(self._blocks()):
            if isinstance(block, Inline) and asset.name in (block.name.value, block.file.value):
                return block
        raise CobsmithError(f"no inline statement names {asset.name}")

    def add_agent(self, agent: Agent) -> bool:
        counts = '"Dependency Count" 0\n"Script Count" 0'
        self.files.append(self.main, f"\ngroup {agent.block_id} {quoted(agent.name)}\n{counts}")
        self.agents.append(agent)
        return True

    def remove_agent(self, agent: Agent) -> None:
        group = self._group(agent)
        self._remove_statement(group, (group.tags[-1].value if group.tags else group.name).end)
        self.agents.remove(agent)

    def _remove_statement(self, block: Group | Inline, end: int) -> None:
        source = block.id.source
        *_, keyword = re.finditer("(?i)group|inline", source.text[: block.id.start])
        self.files.edit(self.main, removal(source, keyword.start(), end))

    def set_name(self, agent: Agent, name: str) -> None:
        typed = self._group(agent).name
        self.files.edit(self.main, TextEdit(typed.start, typed.end, quoted(name)))

    def set_tag(self, agent: Agent, tag: str, value: Value | None) -> None:
        self._write(agent, tag, quoted(value) if isinstance(value, str) else value)

    def _write(self, agent: Agent, name: str, spelt: int | str | None) -> None:
        group = self._group(agent)
        source, tags = group.name.source, [tag for tag in group.tags if tag.name.value == name]
        if spelt is None:
            edits = [removal(source, tag.name.start, tag.value.end) for tag in tags]
        elif tags:
            tag = tags[-1]
            start = tag.name.end if tag.from_file else tag.value.start
            edits = [TextEdit(start, tag.value.end, f"{' ' * tag.from_file}{spelt}")]
        else:
            last = group.tags[-1].name if group.tags else group.name
            line = source.line(source.position(last.start).line)
            indent = line[: len(line) - len(line.lstrip())]
            end = source.line_end((group.tags[-1].value if group.tags else group.name).end)
            edits = [TextEdit(end, end, f"\n{indent}{quoted(name)} {spelt}")]
        self.files.edit(self.main, *edits)

    def set_picture(self, agent: Agent, png: bytes) -> None:
        raise CobsmithError("PRAY source has no picture but a sprite")

    def _scripts(self, agent: Agent) -> list[Tag]:
        tags = (tag for tag in self._group(agent).tags if SCRIPT_TAG.fullmatch(tag.name.value))
        return sorted(tags, key=lambda tag: int(tag.name.value.split()[1]))

    def add_script(self, agent: Agent, code: str) -> None:
        number = len(self._scripts(agent)) + 1
        self._write(agent, f"Script {number}", self._new_script(agent.name, code))
        self._write(agent, "Script Count", number)

    def remove_script(self, agent: Agent, number: int) -> None:
        self._write(agent, str(agent.scripts[number].location.part), None)
        names = [tag.name for tag in self._scripts(agent)]
        edits = (TextEdit(n.start, n.end, f'"Script {i}"') for i, n in enumerate(names, 1))
        self.files.edit(self.main, *edits)
        self._write(agent, "Script Count", len(names))

    def set_remover(self, agent: Agent, code: str | None) -> None:
        spelt = self._new_script(f"{agent.name} remove", code) if code else None
        self._write(agent, REMOVE_SCRIPT, spelt)

    def _new_script(self, stem: str, code: str) -> str:
        path = self.files.free(self.main.parent, f"{stem.strip()}.cos")
        self.files.set_text(path, code)
        return f"@ {quoted(path.name)}"

    def set_dependencies(self, agent: Agent, listed: Sequence[Dependency] | None) -> None:
        wanted: dict[str, Value | None] = {"Dependency Count": len(listed or ())}
        for number, each in enumerate(listed or (), 1):
            wanted[f"Dependency {number}"] = each.name
            wanted[f"Dependency Category {number}"] = each.category
        written = {tag.name.value: tag.value.value for tag in self._group(agent).tags}
        stale = dict.fromkeys(filter(_DEPENDENCY_TAG.fullmatch, written))
        for name, value in (stale | wanted).items():
            if written.get(name) != str(value):
                self.set_tag(agent, name, value)

    def add_file(self, asset: Asset) -> None:
        file = quoted(self.put_beside(asset))
        self.files.append(self.main, f"inline {asset.block_id} {quoted(asset.name)} {file}")

    def remove_file(self, asset: Asset) -> None:
        inline = self._inline(asset)
        self._remove_statement(inline, inline.file.end)

    def rename_file(self, asset: Asset, name: str) -> None:
        """The block has a name of its own, so the file on disk need not change."""
        inline = self._inline(asset)
        typed = inline.name if inline.name.value == asset.name else inline.file
        self.files.edit(self.main, TextEdit(typed.start, typed.end, quoted(name)))
