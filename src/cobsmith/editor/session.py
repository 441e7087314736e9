"""An add-on that is being edited. Its own file is not touched until it is saved."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory

from cobsmith import codepage
from cobsmith.addon.addon import AddOn
from cobsmith.addon.items import Asset
from cobsmith.addon.load.companions import is_rcb
from cobsmith.addon.load.open import attach_rcb, new_addon, parse_addon
from cobsmith.diagnostics import Location
from cobsmith.editor.checking import findings_for, fixes_for
from cobsmith.editor.form import AgentForm
from cobsmith.editor.numbered import nth
from cobsmith.editor.save import OnDisk, files_of, replace_files, write_copy
from cobsmith.editor.script_field import ScriptField, new_id, stored_like
from cobsmith.edits.changes import TextChange
from cobsmith.edits.rename import Renamed, rename_file
from cobsmith.errors import CobsmithError, FormatError, located
from cobsmith.examples.kinds import Kind
from cobsmith.examples.starters import Starter, starter_project, starter_script
from cobsmith.examples.template import file_stem, title_from
from cobsmith.files.atomic import write_files
from cobsmith.files.digests import digest_of
from cobsmith.files.names import safe_name, split_suffix, suffix_of
from cobsmith.files.reading import read_bytes
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Game
from cobsmith.project.compiling import compile_project
from cobsmith.project.layout import is_project
from cobsmith.project.release import release_zip
from cobsmith.rules.findings import Finding
from cobsmith.rules.fix.compiled import PASSES, make_fixes


class EditSession:
    def __init__(self, addon: AddOn, forms: list[AgentForm]) -> None:
        if not forms:
            raise FormatError("this holds no agent to edit", Location(addon.path))
        self.addon = addon
        self.forms = forms
        self.file_ids: dict[Asset, str] = {}
        self.on_disk: OnDisk | None = None
        """The built file that saving can replace."""
        self.source: Path | None = None
        """The manifest or the source file that saving can change instead."""
        self.ignored_rules: list[str] = []
        """The rules that the source has turned off."""
        self.saved: str | None = None
        """The fingerprint of what was last opened or saved."""

    @property
    def fingerprint(self) -> str:
        parts: list[object] = [(name, digest_of(data)) for name, data in self.build().items()]
        if self.source:  # A source also keeps what a build drops.
            for form in self.forms:
                fields = (*form.script_fields, form.remover)
                parts += [field.typed for field in fields if field.scripts]
                if is_project(self.source):
                    parts += [form.derives_remover, form.derives_dependencies]
        return digest_of(json.dumps(parts).encode())

    @property
    def unsaved(self) -> bool:
        return self.fingerprint != self.saved

    def id_of(self, asset: Asset) -> str:
        return self.file_ids.setdefault(asset, new_id())

    def file_number(self, wanted: str) -> int:
        ids = [self.id_of(asset) for asset in self.addon.assets]
        if wanted not in ids:
            raise CobsmithError("that file has been removed")
        return ids.index(wanted)

    @property
    def takes_more_agents(self) -> bool:
        return self.forms[0].agent.game is not Game.C1

    def form(self, number: int) -> AgentForm:
        return nth(self.forms, number, "agent")

    def add_agent(self, beside: int) -> None:
        """Add an empty agent, for the same game as its neighbour."""
        if not self.takes_more_agents:
            raise FormatError("a Creatures 1 COB has one remover, so each agent needs its own file")
        game = self.form(beside).agent.game
        form = AgentForm(self.addon.add_agent(self._free_name("New Agent"), game), derived=True)
        form.add_script_field()
        self.forms.append(form)

    def add_twin(self, number: int) -> None:
        """A Docking Station agent's copy for Creatures 3, or the reverse. They share the files."""
        model = self.form(number)
        if (game := model.twin_game) is None:
            raise FormatError("only an agent of Creatures 3 or Docking Station has a twin")
        stem = re.sub(r" \(?(C3|DS)\)?$", "", model.agent.name)
        twin = self.addon.add_agent(self._free_name(f"{stem} ({game.upper()})"), game)
        twin.tags.update(model.agent.tags)
        form = AgentForm(twin)
        form.follow(remover=model.derives_remover, dependencies=model.derives_dependencies)
        self.forms.append(form)

    def _free_name(self, wanted: str) -> str:
        """A game tells agents apart by their names alone."""
        taken = {form.agent.name for form in self.forms}
        names = chain([wanted], (f"{wanted} {number}" for number in count(2)))
        return next(name for name in names if name not in taken)

    def remove_agent(self, number: int) -> None:
        form = self.form(number)
        if len(self.forms) == 1:
            raise FormatError("this is the only agent in the file")
        self.addon.remove(form.agent)
        self.forms.remove(form)

    def derive(self) -> None:
        for form in self.forms:
            form.derive()

    def findings(self) -> list[Finding]:
        return findings_for(self.addon, self.forms, self.ignored_rules)

    def fix(self) -> list[TextChange]:
        """Make every fix that the rules offer, and say what changed."""
        changes = []
        for _ in range(PASSES):  # The boxes catch up each time, since a fix can move their lines.
            if not (fixes := fixes_for(self.addon, self.forms, self.ignored_rules)):
                break
            with self._catching_up():
                changes += make_fixes(self.addon, fixes)
        return changes

    @contextmanager
    def _catching_up(self) -> Iterator[None]:
        with ExitStack() as stack:
            for form in self.forms:
                stack.enter_context(form.catching_up())
            yield

    def set_picture(self, agent: int, files: Sequence[Path]) -> None:
        if len(files) != 1:
            raise FormatError("the injector shows one picture", remedy="choose a single file")
        with located(files[0].name):
            self.form(agent).agent.set_preview(read_bytes(files[0], self.addon.limits))

    def add_files(self, contents: Mapping[str, bytes]) -> None:
        # An empty add-on is tried first, so that a refused file leaves the real add-on unchanged.
        for addon in (new_addon(self.forms[0].agent.game, limits=self.addon.limits), self.addon):
            for name, content in contents.items():
                addon.add_asset(name, content)

    def rename_file(self, number: int, typed: str) -> Renamed:
        """Without an extension, the file keeps the extension that it has."""
        asset, name = nth(self.addon.assets, number, "file"), typed.strip()
        if not name:
            raise FormatError("a file needs a name")
        with self._catching_up():
            suffix = "" if suffix_of(name) else split_suffix(asset.name)[1]
            return rename_file(self.addon, asset, name + suffix)

    def set_text(self, number: int, typed: str) -> None:
        """Rewrite a catalogue or another text file."""
        asset = nth(self.addon.assets, number, "file")
        text = stored_like(codepage.decode(asset.read()), typed)
        asset.replace(codepage.encode(text, asset.name))

    def remove_file(self, number: int) -> None:
        asset = nth(self.addon.assets, number, "file")
        self.addon.remove(asset)
        for form in self.forms:
            form.forget_file(asset.name)

    def build(self) -> dict[str, bytes]:
        """The add-on and then what goes beside it, by name."""
        return files_of(self.addon, self.addon.file_name)

    def release(self) -> bytes:
        """The built files in a zip, with a readme."""
        name = self.addon.file_name
        return release_zip(self.addon, name, self.addon.companions(name), self.source)

    def save_copy(self, shelf: Path, name: str) -> Path:
        """Write it to a new folder in `shelf`. From now on, edits apply to that copy."""
        suffix = split_suffix(self.addon.file_name)[1]
        name = name.strip() or stem_of(self.addon)
        if suffix_of(name) != suffix.lower():
            name += suffix
        return self._now_at(write_copy(self.addon, shelf, name))

    def save_over(self) -> Path:
        """Replace the file that it came from, unless that has changed. A backup is kept."""
        if self.on_disk is None:
            raise FormatError("this has no file of its own yet", remedy="save it under a name")
        return self._now_at(replace_files(self.addon, self.on_disk))

    def _now_at(self, on_disk: OnDisk) -> Path:
        self.on_disk, self.source, self.addon.path = on_disk, None, str(on_disk.path)
        self.saved = self.fingerprint
        return on_disk.path


def session_of(addon: AddOn, file: Path | None = None) -> EditSession:
    """`file` is where the add-on was read from, unless that is a zip."""
    addon = _detached(addon)
    session = EditSession(addon, [AgentForm(agent) for agent in addon.agents])
    session.on_disk = OnDisk.as_read(file, addon) if file else None
    session.saved = session.fingerprint
    return session


def _detached(addon: AddOn) -> AddOn:
    """A copy that owes nothing to the disk, so that the file may change or go meanwhile."""
    copy = parse_addon(addon.to_bytes(), addon.path, addon.limits)
    for name, content in addon.companions(addon.file_name).items():
        if is_rcb(name):
            attach_rcb(copy, content, name)
        else:
            copy.add_asset(name, content)
    return copy


def new_session(
    name: str, game: Game, kind: Kind | None, limits: Limits = DEFAULT_LIMITS
) -> EditSession:
    """A working object of that kind, or without `kind` an agent with nothing in it."""
    fallback = (kind or Kind.TOY).default_name
    name = name.strip() or fallback
    title = title_from(name, fallback)
    starter = Starter.named(title, game, kind=kind) if kind else None
    if starter:
        addon = compile_starter(starter, limits)
        addon.agents[0].rename(name)
    else:
        addon = new_addon(game, limits=limits)
        addon.add_agent(name, game)
    addon.path = file_stem(title) + game.profile.addon_suffix
    addon = _detached(addon)
    form = AgentForm(addon.agents[0], derived=True)
    if starter is None:
        form.add_script_field()
    elif game.is_classic:  # The COB has lost the comments.
        form.script_fields = [ScriptField()]
        form.set_script(0, starter_script(starter))
    form.derive()
    return EditSession(addon, [form])


def compile_starter(starter: Starter, limits: Limits = DEFAULT_LIMITS) -> AddOn:
    with TemporaryDirectory() as scratch:
        files = starter_project(starter)
        write_files({Path(scratch, path): content for path, content in files.items()})
        addon = compile_project(Path(scratch), limits=limits).addon
        addon.path = starter.file_name
        return _detached(addon)


def stem_of(addon: AddOn) -> str:
    return safe_name(split_suffix(addon.file_name)[0])
