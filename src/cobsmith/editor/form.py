"""One agent as a form: its fields, its scripts as they were typed, and what is derived from them.

Each edit goes straight to the add-on in memory and changes only its own part. A refused edit
changes nothing.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cobsmith import codepage
from cobsmith.addon.agent import Agent
from cobsmith.addon.script import Script, join_stored
from cobsmith.addon.tags import BlockTags, Value
from cobsmith.editor.code import CodeLine, code_lines, nth, places_in
from cobsmith.editor.script_field import ScriptField, shown, stored_like
from cobsmith.edits.dependencies import derive_dependencies
from cobsmith.edits.remover import remover_for_scripts
from cobsmith.errors import CobsmithError, FormatError
from cobsmith.formats.fields import RawDate
from cobsmith.profiles.games import Game
from cobsmith.remedies import Means, by
from cobsmith.rules.findings import Finding
from cobsmith.sourcetext import SourceMap, SourceText

_WHOLE_NUMBER = re.compile(r"\s*-?[0-9]{1,18}\s*")
_TWIN_GAMES = {"AGNT": Game.DS, "DSAG": Game.C3}


class FormField(NamedTuple):
    tag: str
    text: str
    is_number: bool


class AgentForm:
    def __init__(self, agent: Agent, *, derived: bool = False) -> None:
        self.agent = agent
        self.script_fields = [ScriptField.of(script) for script in agent.scripts]
        self.remover = ScriptField.of(agent.remover)
        self.derives_remover = self.derives_dependencies = derived
        self._first_name = agent.name
        # A file that is derived away by a half-typed script must come back as it was.
        self._categories = {each.name: each.category for each in agent.dependencies}
        self._first_tags = dict(agent.plain_tags)

    @property
    def name(self) -> str:
        return shown(self.agent.name)

    @property
    def fields(self) -> list[FormField]:
        """The description first, even if the agent has none."""
        tags: dict[str, Value] = {self.agent.description_tag: "", **self.agent.plain_tags}
        return [FormField(tag, self._text(tag, v), isinstance(v, int)) for tag, v in tags.items()]

    def _text(self, tag: str, value: Value) -> str:
        is_no_date = not self.takes_any_tag and tag.endswith("Date") and value == str(RawDate())
        return "" if is_no_date else shown(str(value))

    @property
    def takes_any_tag(self) -> bool:
        return isinstance(self.agent.tags, BlockTags)

    @property
    def twin_game(self) -> Game | None:
        """The other game whose injector could list a copy of it."""
        return _TWIN_GAMES.get(self.agent.block_id)

    @property
    def lists_dependencies(self) -> bool:
        return bool(self.agent.game.profile.categories)

    @property
    def dependencies(self) -> str:
        return "\n".join(dependency.name for dependency in self.agent.dependencies)

    def rename(self, typed: str) -> None:
        if not typed.strip():
            raise FormatError("an agent needs a name")
        before = self.agent.name
        self.agent.rename(stored_like(self._first_name, typed))
        try:
            self._prove_writable()
        except CobsmithError:
            self.agent.rename(before)
            raise

    def set_field(self, tag: str, typed: str) -> None:
        tags = self.agent.tags
        field = next((field for field in self.fields if field.tag == tag), None)
        if field is None:
            raise FormatError(
                f'there is no field "{tag}"', remedy=by(Means.RELOAD, "open it again")
            )
        if typed == field.text:
            return
        if isinstance(tags.get(tag), int):
            if not _WHOLE_NUMBER.fullmatch(typed):
                raise FormatError(f"{tag} must be a whole number")
            self._set_tag(tag, int(typed))
        elif not typed and tag not in self._first_tags and tag == self.agent.description_tag:
            tags.pop(tag, None)
        else:
            self._set_tag(tag, stored_like(str(self._first_tags.get(tag, "")), typed))

    def add_field(self, tag: str, typed: str) -> None:
        """The value is a number if `typed` reads as a whole number."""
        if not tag.strip():
            raise FormatError("a tag needs a name")
        if tag in self.agent.tags:
            raise FormatError(f'there is a tag "{tag}" already')
        self._set_tag(tag, int(typed) if _WHOLE_NUMBER.fullmatch(typed) else typed)
        if tag not in self.agent.plain_tags:
            del self.agent.tags[tag]
            raise FormatError(f'"{tag}" is set by the scripts and dependencies')

    def remove_field(self, tag: str) -> None:
        if tag in self.agent.plain_tags:
            del self.agent.tags[tag]

    def _set_tag(self, tag: str, value: Value) -> None:
        tags = self.agent.tags
        before = tags.get(tag)
        tags[tag] = value
        try:
            self._prove_writable()
        except CobsmithError:
            if before is None:
                del tags[tag]
            else:
                tags[tag] = before
            raise

    def _prove_writable(self) -> None:
        """Only the writer knows how large a number, or how long a text, its format holds."""
        for _ in self.agent.addon.stream():
            pass

    def add_script_field(self) -> None:
        self.script_fields.append(ScriptField())

    def remove_script_field(self, number: int) -> None:
        self.set_script(number, "")
        del self.script_fields[number]

    def set_script(self, number: int, typed: str) -> None:
        old = nth(self.script_fields, number, "script")
        new = old.retyped(typed, self.agent.variant, is_remover=False)
        script = next((script for field, _, script in self._placed() if field is old), None)
        self.script_fields[number] = new
        if script and len(old.scripts) == 1 and [role for role, _ in new.scripts] == [script.role]:
            self.agent.replace_script(script, new.texts[0])
        elif old.scripts or new.scripts:
            self.agent.set_scripts([text for field in self.script_fields for text in field.texts])

    def set_remover(self, typed: str) -> None:
        new = self.remover.retyped(typed, self.agent.variant, is_remover=True)
        text = join_stored(new.texts)
        if text and (script := self.agent.remover):
            self.agent.replace_script(script, text)
        elif text or self.agent.remover:
            self.agent.set_remover(text or None)
        self.remover = new

    def set_dependencies(self, typed: str) -> None:
        """One name to a line."""
        codepage.encode(typed, "the list")
        self._list([line for line in typed.split("\n") if line.strip()])

    def _list(self, names: Sequence[str]) -> None:
        if list(names) != [each.name for each in self.agent.dependencies]:
            self.agent.set_dependencies((name, self._categories.get(name)) for name in names)

    def forget_file(self, name: str) -> None:
        self._categories.pop(name, None)
        self._list([each.name for each in self.agent.dependencies if each.name != name])

    def follow(self, *, remover: bool | None = None, dependencies: bool | None = None) -> None:
        """Set whether the remover and the dependencies are derived from the scripts."""
        if remover is not None:
            self.derives_remover = remover
        if dependencies is not None:
            self.derives_dependencies = dependencies

    def derive(self) -> None:
        """Bring whatever follows the scripts into step with them."""
        agent = self.agent
        if self.derives_remover:
            served = agent.addon.agents if agent.addon.takes_rcb else [agent]  # One RCB for all.
            scripts = [script for each in served if each.classifiers for script in each.scripts]
            self.set_remover(remover_for_scripts(scripts, agent.variant).text if scripts else "")
        if self.derives_dependencies and self.lists_dependencies:
            listed = [*self._categories, *(each.name for each in agent.dependencies)]
            packed = [asset.name for asset in agent.addon.assets if asset.is_file]
            self._list(derive_dependencies(agent, [*listed, *packed]))

    def lines_of(self, field: ScriptField, findings: Sequence[Finding]) -> list[CodeLine]:
        """The text as typed, with each finding at its line."""
        placed = []
        for owner, code, script in self._placed():
            if owner is field and (places := list(places_in(script, findings))):
                # A finding has its line in `script.source`, which may be laid out otherwise.
                source, to_typed = SourceText(script.source), code.respaced(script.source)
                for line, finding in places:
                    text = source.lines[line - 1]
                    start = source.offset(line, len(text) - len(text.lstrip()) + 1)
                    placed.append((to_typed.locate(start).line or 1, finding))
        return code_lines(self.agent, field.typed, placed)

    def _placed(self) -> Iterator[tuple[ScriptField, SourceMap, Script]]:
        """Which of the agent's scripts each field's code became. A COB sorts them by role."""
        left = list(self.agent.all_scripts)
        for field in (*self.script_fields, self.remover):
            for _, code in field.scripts:
                if script := next((s for s in left if s.text == code.text), None):
                    left.remove(script)
                    yield field, code, script
