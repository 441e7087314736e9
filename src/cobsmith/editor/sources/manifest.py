"""Edits as changes to a project's manifest, which keeps its comments and its layout."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

import tomlkit

from cobsmith import codepage
from cobsmith.addon.agent import Agent, Dependency
from cobsmith.addon.containers.cob2 import AUTHOR_FIELDS
from cobsmith.addon.containers.pray_agent import BLOCK_IDS
from cobsmith.addon.items import Asset
from cobsmith.addon.tags import Value
from cobsmith.diagnostics import Location
from cobsmith.editor.sources.files import origin_of
from cobsmith.editor.sources.writer import SourceWriter
from cobsmith.errors import CobsmithError
from cobsmith.files.names import locate, safe_name
from cobsmith.files.patterns import is_pattern, would_match
from cobsmith.formats.fields import RawDate
from cobsmith.project import layout
from cobsmith.project.editing import agent_tables, all_agent_tables
from cobsmith.project.reader import find_named
from cobsmith.project.repository import repository_of
from cobsmith.project.scripts import expand, written_path
from cobsmith.project.tags import agent_defaults
from cobsmith.sourcetext import SourceText

_PRAY_KEYS = {"Agent Description": "description", "Agent Animation File": "preview"}
_COB_KEYS = {"Expiry Date": "expires"}


class ManifestWriter(SourceWriter):
    derives = True

    @contextmanager
    def _document(self) -> Iterator[Any]:
        before = self.files.text(self.main)
        document = tomlkit.parse(before)
        yield document
        after = tomlkit.dumps(document)
        if SourceText(before).newline == "\r\n":
            after = re.sub(r"(?<!\r)\n", "\r\n", after)
        self.files.set_text(self.main, after)

    @contextmanager
    def _table(self, agent: Agent) -> Iterator[Any]:
        with self._document() as document:
            yield all_agent_tables(document)[self._index_of(agent, document)]

    def _index_of(self, agent: Agent, document: Any) -> int:
        return list(agent_tables(document))[self.agents.index(agent)]

    @cached_property
    def _searched(self) -> tuple[Path, ...]:
        return (self.main.parent, *repository_of(self.main).search_path().folders)

    def _spell_out(self, table: Any, path: Path | None = None) -> None:
        """Replace an agent's patterns by their files. With `path`, only if a pattern matches it."""
        entries = table.get("scripts", [])
        written = [written_path(e) for e in (entries if isinstance(entries, list) else [entries])]
        tries = product(self._searched, filter(is_pattern, written))
        if any(path is None or would_match(folder, each, path) for folder, each in tries):
            entries = _array(table, "scripts")
            matches = expand(written, written_path(table.get("remover")), self._searched)
            for index, files in reversed(matches.items()):
                entry = entries.pop(index)
                for file in reversed(files or []):
                    is_table = isinstance(entry, dict)
                    entries.insert(index, _inline(**{**entry, "file": file}) if is_table else file)

    def add_agent(self, agent: Agent) -> bool:
        is_usual = agent.variant.is_classic or agent.block_id in BLOCK_IDS.values()
        keys = {"game": str(agent.game)} if is_usual else {"type": agent.block_id}
        self.files.append(self.main, "\n[[agent]]\n" + tomlkit.dumps({"name": agent.name} | keys))
        self.agents.append(agent)
        return True

    def remove_agent(self, agent: Agent) -> None:
        with self._document() as document:
            del document["agent"][self._index_of(agent, document)]
        self.agents.remove(agent)

    def set_name(self, agent: Agent, name: str) -> None:
        with self._table(agent) as table:
            _set(table, "name", name)

    def set_tag(self, agent: Agent, tag: str, value: Value | None) -> None:
        if agent.variant.is_classic:
            self._set_field(agent, tag, None if value == str(RawDate()) else value)
            return
        with self._table(agent) as table:
            written, omitted = table.get("tags", {}), table.get("omit_tags", [])
            preview = table.get("preview", written.get("Agent Animation File"))
            derived = agent_defaults({"Agent Animation File": preview})
            if tag in written:
                _set(written, tag, value)
            elif tag in _PRAY_KEYS and not isinstance(value, int):
                _set(table, _PRAY_KEYS[tag], value)
            elif value not in (None, derived.get(tag)):
                table.setdefault("tags", {})[tag] = value
            if value is None and tag in derived:
                table.setdefault("omit_tags", []).append(tag)
            elif tag in omitted:
                omitted.remove(tag)

    def _set_field(self, agent: Agent, tag: str, value: Value | None) -> None:
        if tag in AUTHOR_FIELDS:  # The keys of `[author]` are named after the chunk's fields.
            with self._document() as document:
                document.setdefault("author", {})
                _set(_entries(document, "author")[0], AUTHOR_FIELDS[tag], value)
        else:
            with self._table(agent) as table:
                _set(table, _COB_KEYS.get(tag, tag.lower().replace(" ", "_")), value)

    def set_picture(self, agent: Agent, png: bytes) -> None:
        path = self.files.free(self._folder(layout.PREVIEWS), f"{agent.name}.png")
        self.files.contents[path] = png
        with self._table(agent) as table:
            table["preview"] = self.relative(path)

    def add_script(self, agent: Agent, code: str) -> None:
        written = self._new_script(agent, agent.name, code)
        with self._table(agent) as table:
            _array(table, "scripts").append(written)

    def remove_script(self, agent: Agent, number: int) -> None:
        path = Path(agent.scripts[number].locate(0).file or "")
        if agent.variant.is_classic and self.files.text(path).strip():
            return
        with self._table(agent) as table:
            if not agent.variant.is_classic:
                # The number counts the files that the patterns match.
                self._spell_out(table)
                del _array(table, "scripts")[number]
                return
            self._spell_out(table, path)
            entries = _array(table, "scripts")
            for index in self._naming(entries, "file", path)[:1]:
                del entries[index]
                del self.files.contents[path]  # It keeps its code, and is no longer listed.

    def set_remover(self, agent: Agent, code: str | None) -> None:
        written = self._new_script(agent, f"{agent.name} remove", code) if code else "derive"
        with self._table(agent) as table:
            if old := find_named(written_path(table.get("remover")), self._searched):
                self._spell_out(table, old)
            if "remover" not in table and agent.remover and agent.remover.origin:
                self.cut_remove_sections(Path(agent.remover.locate(0).file or ""), agent)
            if code == "":
                table.pop("remover", None)
            else:
                table["remover"] = written

    def _new_script(self, agent: Agent, stem: str, code: str) -> str:
        """A file for `agent` alone, which the patterns of the other agents must not take."""
        path = self.files.free(self._folder(layout.SCRIPTS), f"{stem.strip()}.cos")
        self.files.set_text(path, code)
        with self._document() as document:
            for index, table in enumerate(all_agent_tables(document)):
                if index != self._index_of(agent, document):
                    self._spell_out(table, path)
        return self.relative(path)

    def set_dependencies(self, agent: Agent, listed: Sequence[Dependency] | None) -> None:
        with self._table(agent) as table:
            if listed is None or str(table.get("dependencies")).lower() == "derive":
                table["dependencies"] = "derive" if listed is None else []
            if listed is not None:
                entries = _array(table, "dependencies")
                wanted = [_dependency(agent, each) for each in listed]
                for index, entry in enumerate(wanted):
                    if index == len(entries):
                        entries.append(entry)
                    elif entries[index] != entry:
                        entries[index] = entry
                while len(entries) > len(wanted):
                    del entries[-1]

    def add_file(self, asset: Asset) -> None:
        folder = self._folder(layout.folder_for(asset.name))
        path = self.files.vacant(folder / safe_name(asset.name))
        self.files.contents[path] = asset.read()
        with self._document() as document:
            if "files" in document:
                _array(document, "files").append(self.relative(path))

    def remove_file(self, asset: Asset) -> None:
        path = origin_of(asset)
        with self._document() as document:
            if "files" in document:
                entries = _array(document, "files")
                for index in self._naming(entries, "path", path)[-1:]:
                    del entries[index]
        # A file that stayed in the project's own folders would be packed, or reported.
        if path.parent in map(self._folder, layout.ASSET_FOLDERS):
            self.files.retire(path)

    def rename_file(self, asset: Asset, name: str) -> None:
        old = origin_of(asset)
        is_own = old.parent in map(self._folder, layout.ASSET_FOLDERS)
        with self._document() as document:
            entries = _array(document, "files") if "files" in document else []
            for index in self._naming(entries, "path", old)[-1:]:
                entry = entries[index]
                if isinstance(entry, dict) and ("name" in entry or not is_own):
                    entry["name"] = name
                    return
                if not is_own:
                    entries[index] = _inline(path=str(entry), name=name)
                    return
                written = self.relative(self.renamed_path(asset, name))
                if isinstance(entry, dict):
                    entry["path"] = written
                else:
                    entries[index] = written
        if not is_own:
            remedy = "rename it by hand, in each add-on that uses it"
            raise CobsmithError("other add-ons may share this file", Location(str(old)), remedy)
        self.files.moves[old] = self.files.vacant(self.renamed_path(asset, name))

    def _folder(self, name: str) -> Path:
        return locate(self.main.parent, name)

    def _naming(self, entries: Sequence[Any], key: str, path: Path) -> list[int]:
        """The indexes of the entries that lead to `path`."""
        written = (str(each.get(key) if isinstance(each, dict) else each) for each in entries)
        return [n for n, each in enumerate(written) if find_named(each, self._searched) == path]


def _entries(table: Any, key: str) -> Any:
    return table[key] if isinstance(table[key], list) else [table[key]]


def _array(table: Any, key: str) -> Any:
    """The manifest takes a lone entry in place of a list."""
    if not isinstance(table.get(key), list):
        table[key] = [table[key]] if key in table else []
    return table[key]


def _set(table: Any, key: str, value: Value | None) -> None:
    old = table.get(key)
    if value is None:
        table.pop(key, None)
    elif isinstance(old, dict) and "text" in old and isinstance(value, str):
        old["text"] = codepage.readable(value, old.get("encoding", "cp1252"))
    else:
        table[key] = value


def _dependency(agent: Agent, dependency: Dependency) -> Any:
    if dependency.category in (None, agent.game.profile.category_for(dependency.name)):
        return dependency.name
    return _inline(name=dependency.name, category=dependency.category)


def _inline(**keys: object) -> Any:
    table = tomlkit.inline_table()
    table.update(keys)
    return table
