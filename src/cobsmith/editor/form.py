"""One agent as a form: its fields, its scripts as they were typed, and what is derived from them.

Each edit goes straight to the add-on in memory and changes only its own part. A refused edit
changes nothing.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from cobsmith import codepage
from cobsmith.addon.agent import Agent
from cobsmith.addon.script import Script, join_stored
from cobsmith.addon.tags import BlockTags, Value, parse_date
from cobsmith.caos.stored_form import to_source
from cobsmith.editor.code import CodeLine, code_lines, places_in
from cobsmith.editor.hints import HINTS
from cobsmith.editor.numbered import nth
from cobsmith.editor.script_field import ScriptField, new_id, shown, stored_like
from cobsmith.edits.dependencies import derive_dependencies
from cobsmith.edits.remover import remover_for_scripts
from cobsmith.errors import CobsmithError, FormatError
from cobsmith.files.digests import digest_of
from cobsmith.formats.fields import RawDate
from cobsmith.profiles.games import Game
from cobsmith.remedies import Means, by
from cobsmith.rules.findings import Finding
from cobsmith.sourcetext import SourceMap, SourceText

_WHOLE_NUMBER = re.compile(r"\s*-?[0-9]{1,18}\s*")
_PLAIN_NUMBER = re.compile("0|-?[1-9][0-9]{0,8}")
_TWIN_GAMES = {"AGNT": Game.DS, "DSAG": Game.C3}


class FormField(NamedTuple):
    tag: str
    text: str
    is_number: bool
    hint: str = ""

    @property
    def id(self) -> str:
        return field_id(self.tag)


def field_id(tag: str) -> str:
    return f"field-{digest_of(ascii(tag).encode())[:10]}"


class AgentForm:
    def __init__(self, agent: Agent, *, derived: bool = False) -> None:
        self.id = new_id()
        self.agent = agent
        self.script_fields = [ScriptField.of(script) for script in agent.scripts]
        self.remover = ScriptField.of(agent.remover)
        self.derives_remover = self.derives_dependencies = derived
        self.first_name = agent.name
        # A file that is derived away by a half-typed script must come back as it was.
        self.categories = {each.name: each.category for each in agent.dependencies}
        self.first_tags = dict(agent.plain_tags)

    @property
    def name(self) -> str:
        return shown(self.agent.name)

    @property
    def fields(self) -> list[FormField]:
        """The description first, even if the agent has none."""
        tags: dict[str, Value] = {self.agent.description_tag: "", **self.agent.plain_tags}
        hints = HINTS[self.agent.game]
        return [
            FormField(tag, self._text(tag, value), isinstance(value, int), hints.get(tag, ""))
            for tag, value in tags.items()
        ]

    def _text(self, tag: str, value: Value) -> str:
        return "" if self._is_date(tag) and value == str(RawDate()) else shown(str(value))

    def _is_date(self, tag: str) -> bool:
        return not self.takes_any_tag and tag.endswith("Date")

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
        self.agent.rename(stored_like(self.first_name, typed))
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
                remedy = "for words, make the tag text" if self.takes_any_tag else None
                raise FormatError(f"{tag} must be a whole number", remedy=remedy)
            if self.takes_any_tag and re.match(r"\s*-?0[0-9]", typed):
                remedy = "leave out the zeros, or make the tag text"
                raise FormatError(f"as a number, this would be {int(typed)}", remedy=remedy)
            self._set_tag(tag, int(typed))
        elif self._is_date(tag) and typed != self.first_tags.get(tag):
            self._set_tag(tag, _real_date(typed, tag))
        elif not typed and tag not in self.first_tags and tag == self.agent.description_tag:
            tags.pop(tag, None)
        else:
            self._set_tag(tag, stored_like(str(self.first_tags.get(tag, "")), typed))

    def add_field(self, tag: str, typed: str) -> None:
        """The value is a number only if that number would be shown just as it was typed."""
        if not tag.strip():
            raise FormatError("a tag needs a name")
        if tag in self.agent.tags:
            raise FormatError(f'there is a tag "{tag}" already')
        self._set_tag(tag, int(typed) if _PLAIN_NUMBER.fullmatch(typed.strip()) else typed)
        if tag not in self.agent.plain_tags:
            del self.agent.tags[tag]
            raise FormatError(f'"{tag}" is set by the scripts and dependencies')

    def switch_field(self, tag: str) -> None:
        """Make text of a number, or a number of text. To the game they are different tags."""
        value = self.agent.plain_tags.get(tag, "")
        if isinstance(value, str) and not _WHOLE_NUMBER.fullmatch(value):
            raise FormatError(f"{tag} does not hold a whole number", remedy="type one there first")
        self._set_tag(tag, str(value) if isinstance(value, int) else int(value))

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

    def script_number(self, wanted: str) -> int:
        ids = [field.id for field in self.script_fields]
        if wanted not in ids:
            raise CobsmithError("that script has been removed")
        return ids.index(wanted)

    def add_script_field(self) -> None:
        self.script_fields.append(ScriptField())

    def remove_script_field(self, number: int) -> None:
        self.set_script(number, "")
        del self.script_fields[number]

    def set_script(self, number: int, typed: str) -> None:
        old = nth(self.script_fields, number, "script")
        new = old.retyped(typed, self.agent.variant, is_remover=False)
        script = next((script for field, _, script in self.placed() if field is old), None)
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
            self.agent.set_dependencies((name, self.categories.get(name)) for name in names)

    def forget_file(self, name: str) -> None:
        self.categories.pop(name, None)
        self._list([each.name for each in self.agent.dependencies if each.name != name])

    def follow(self, *, remover: bool | None = None, dependencies: bool | None = None) -> None:
        """Set whether the remover and the dependencies are derived from the scripts."""
        if remover is not None:
            self.derives_remover = remover
        if dependencies is not None:
            self.derives_dependencies = dependencies

    def derive(self) -> None:
        """Bring whatever follows the scripts into step with them."""
        if self.derives_remover:
            self.set_remover(self._derived_remover())
        if self.derives_dependencies and self.lists_dependencies:
            self._list(self._derived_dependencies())

    @property
    def loses_remover(self) -> bool:
        """Whether deriving the remover would replace other code."""
        derived = self.remover.retyped(self._derived_remover(), self.agent.variant, is_remover=True)
        return bool(self.remover.typed.strip()) and self.remover.texts != derived.texts

    @property
    def lost_dependencies(self) -> list[str]:
        """The dependencies that deriving the list would drop."""
        derived = self._derived_dependencies()
        return [each.name for each in self.agent.dependencies if each.name not in derived]

    def _derived_remover(self) -> str:
        agent = self.agent
        served = agent.addon.agents if agent.addon.takes_rcb else [agent]  # One RCB for all.
        scripts = [script for each in served if each.classifiers for script in each.scripts]
        text = remover_for_scripts(scripts, agent.variant).text if scripts else ""
        return to_source(text, agent.variant) if text and agent.variant.is_classic else text

    def _derived_dependencies(self) -> list[str]:
        listed = [*self.categories, *(each.name for each in self.agent.dependencies)]
        packed = [asset.name for asset in self.agent.addon.assets if asset.is_file]
        return derive_dependencies(self.agent, [*listed, *packed])

    @contextmanager
    def catching_up(self) -> Iterator[None]:
        """For a change that is made to the agent itself. The fields keep their ids and comments."""
        places = [(field.id, script.location) for field, _, script in self.placed()]
        listed = {each.name for each in self.agent.dependencies}
        yield
        left = {script.location: script for script in self.agent.all_scripts}

        def caught_up(field: ScriptField) -> ScriptField:
            scripts = [left.pop(at) for owner, at in places if owner == field.id and at in left]
            return field.caught_up(scripts, is_remover=field is self.remover)

        self.script_fields = list(map(caught_up, self.script_fields))
        self.remover = caught_up(self.remover)
        self.script_fields += [ScriptField.of(s) for s in self.agent.scripts if s.location in left]
        if self.agent.remover and not self.remover.scripts:
            self.remover = replace(ScriptField.of(self.agent.remover), id=self.remover.id)
        unlisted = {name: kind for name, kind in self.categories.items() if name not in listed}
        self.categories = {each.name: each.category for each in self.agent.dependencies} | unlisted

    def lines_of(self, field: ScriptField, findings: Sequence[Finding]) -> list[CodeLine]:
        """The text as typed, with each finding at its line."""
        placed = [
            (self.typed_line(code, script, line), finding)
            for owner, code, script in self.placed()
            if owner is field
            for line, finding in places_in(script, findings)
        ]
        return code_lines(self.agent, field.typed, placed)

    @staticmethod
    def typed_line(code: SourceMap, script: Script, line: int) -> int:
        """A finding has its line in `script.source`, which may be laid out otherwise."""
        source = SourceText(script.source)
        text = source.lines[min(line, len(source.lines)) - 1]
        start = source.offset(line, len(text) - len(text.lstrip()) + 1)
        return code.respaced(script.source).locate(start).line or 1

    def placed(self) -> Iterator[tuple[ScriptField, SourceMap, Script]]:
        """Which of the agent's scripts each field's code became. A COB sorts them by role."""
        left = list(self.agent.all_scripts)
        for field in (*self.script_fields, self.remover):
            for _, code in field.scripts:
                if script := next((s for s in left if s.text == code.text), None):
                    left.remove(script)
                    yield field, code, script


def _real_date(typed: str, tag: str) -> str:
    """A COB can store any three numbers, and the game would make some other day of them."""
    raw = parse_date(typed, tag)
    try:
        if any(raw) and date(*raw).year < 1000:
            raise ValueError
    except (ValueError, OverflowError):
        remedy = "write the year, the month and then the day, as in 2030-12-31"
        raise FormatError(f"there is no such day as {typed.strip()}", remedy=remedy) from None
    return str(raw)
