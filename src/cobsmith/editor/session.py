"""An add-on that is being edited. It lives in memory, and nothing is written until it is saved."""

import re
import time
from collections.abc import Iterable, Sequence
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from cobsmith import codepage
from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.companions import is_rcb
from cobsmith.addon.load.open import attach_rcb, new_addon, parse_addon
from cobsmith.diagnostics import Location
from cobsmith.editor.code import nth
from cobsmith.editor.form import AgentForm
from cobsmith.editor.save import OnDisk, files_of, replace_files, write_copy
from cobsmith.editor.script_field import stored_like
from cobsmith.errors import FormatError, located
from cobsmith.examples.template import file_stem, title_from
from cobsmith.examples.toys import Toy, toy_project
from cobsmith.files.atomic import write_files
from cobsmith.files.digests import digest_of
from cobsmith.files.names import safe_name, split_suffix, suffix_of
from cobsmith.files.reading import read_bytes
from cobsmith.formats.sprites.codec import encode_sprite
from cobsmith.formats.sprites.kinds import SpriteKind
from cobsmith.images.colours import convert_frame
from cobsmith.images.folders import PICTURE_SUFFIXES, picture_files, sprite_of, writable_format
from cobsmith.images.load import load_frames
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Game
from cobsmith.project.compiling import compile_project
from cobsmith.project.release import release_zip
from cobsmith.rules.fix.compiled import fix_addon


class EditSession:
    def __init__(self, addon: AddOn, file: Path | None = None, *, is_new: bool = False) -> None:
        """`file` is where the add-on was read from, unless that is a zip."""
        self.addon = addon
        self.forms = [AgentForm(agent, derived=is_new) for agent in addon.agents]
        if not self.forms:
            raise FormatError("this holds no agent to edit", Location(addon.path))
        self.derive()
        self.on_disk = OnDisk.as_read(file, addon) if file else None
        self._saved = None if is_new else self._fingerprint()

    @property
    def unsaved(self) -> bool:
        return self._fingerprint() != self._saved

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

    def fix(self) -> int:
        """Make every fix that the rules offer. Returns how many."""
        changes = fix_addon(self.addon, lambda _: True)
        for number, old in enumerate(self.forms if changes else ()):
            new = self.forms[number] = AgentForm(old.agent)
            new.follow(remover=old.derives_remover, dependencies=old.derives_dependencies)
        return len(changes)

    def set_picture(self, agent: int, files: Sequence[Path]) -> None:
        if len(files) != 1:
            raise FormatError("the injector shows one picture", remedy="choose a single file")
        with located(files[0].name):
            self.form(agent).agent.set_preview(read_bytes(files[0], self.addon.limits))

    def add_files(self, files: Sequence[Path], sprite_name: str = "") -> None:
        """The pictures of each folder become one sprite, in the order of their names."""
        pictures = [file for file in files if suffix_of(file.name) in PICTURE_SUFFIXES]
        others = [file for file in files if file not in pictures]
        contents = {file.name: read_bytes(file, self.addon.limits) for file in others}
        for folder in dict.fromkeys(file.parent for file in pictures):
            frames = picture_files(folder)
            name = self._sprite_name(sprite_name.strip() or _common_stem(frames))
            source = folder if len(frames) > 1 else frames[0]
            contents[name] = _sprite_from(source, name, self.addon.limits)
        # An empty add-on is tried first, so that a refused file leaves the real add-on unchanged.
        for addon in (new_addon(self.forms[0].agent.game, limits=self.addon.limits), self.addon):
            for name, content in contents.items():
                addon.add_asset(name, content)

    def _sprite_name(self, wanted: str) -> str:
        suffix = self.forms[0].agent.game.profile.sprite_suffixes[0]
        return wanted if SpriteKind.from_name(wanted) else wanted + suffix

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
        return release_zip(self.addon, name, self.addon.companions(name))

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
        self.on_disk, self.addon.path = on_disk, str(on_disk.path)
        self._saved = self._fingerprint()
        return on_disk.path

    def _fingerprint(self) -> list[tuple[str, str]]:
        return [(name, digest_of(data)) for name, data in self.build().items()]


def rescue(sessions: Iterable[EditSession], shelf: Path) -> list[Path]:
    """Copy whatever is unsaved, each to a new folder in `shelf`, and leave the originals alone."""
    copies = []
    for session in (each for each in sessions if each.unsaved):
        shelf.mkdir(parents=True, exist_ok=True)
        folder = Path(mkdtemp(prefix=time.strftime("%Y-%m-%d "), dir=shelf))
        copies.append(write_copy(session.addon, folder, session.addon.file_name).path)
    return copies


def session_of(addon: AddOn, file: Path | None = None) -> EditSession:
    return EditSession(_detached(addon), file)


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
    name: str, game: Game, *, toy: bool, limits: Limits = DEFAULT_LIMITS
) -> EditSession:
    """A working toy, or an agent with nothing in it."""
    name = name.strip() or "New Toy"
    title = title_from(name, "New Toy")
    if toy:
        addon = compile_toy(Toy.named(title, game), limits)
        addon.agents[0].rename(name)
    else:
        addon = new_addon(game, limits=limits)
        addon.add_agent(name, game)
    addon.path = file_stem(title) + game.profile.addon_suffix
    session = EditSession(_detached(addon), is_new=True)
    if not toy:
        session.form(0).add_script_field()
    return session


def compile_toy(toy: Toy, limits: Limits = DEFAULT_LIMITS) -> AddOn:
    with TemporaryDirectory() as scratch:
        write_files({Path(scratch, path): content for path, content in toy_project(toy).items()})
        addon = compile_project(Path(scratch), limits=limits).addon
        addon.path = toy.file_name
        return _detached(addon)


def _common_stem(frames: Sequence[Path]) -> str:
    """`ball` for `ball_01.png` and its fellows."""
    stem = frames[0].stem
    return (re.sub(r"[-_ ]*[0-9]+$", "", stem) if len(frames) > 1 else stem).lower() or "pict"


def _sprite_from(source: Path, name: str, limits: Limits) -> bytes:
    kind = SpriteKind.from_name(name) or SpriteKind.C16
    pixel_format = writable_format(kind, None)
    frames = [convert_frame(f, pixel_format) for f in load_frames(source, limits=limits).frames]
    return encode_sprite(sprite_of(frames, kind, pixel_format))


def stem_of(addon: AddOn) -> str:
    return safe_name(split_suffix(addon.file_name)[0])
