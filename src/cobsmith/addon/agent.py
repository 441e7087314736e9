"""Something a player injects into a world, whichever container it came in."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from cobsmith.addon.items import Item
from cobsmith.addon.script import Script, is_event_script, stored_form
from cobsmith.addon.tags import Value
from cobsmith.caos.analysis.quick_scan import created_classifiers
from cobsmith.caos.classifier import Classifier, ScriptKey, ScriptRole
from cobsmith.diagnostics import Location
from cobsmith.errors import FormatError
from cobsmith.files.names import name_key, split_suffix
from cobsmith.formats.fields import RawDate, Thumbnail
from cobsmith.profiles.games import Folder, Game, Variant

if TYPE_CHECKING:
    from cobsmith.addon.addon import AddOn


class Dependency(NamedTuple):
    """A file that the game puts in place before it runs the scripts."""

    name: str
    category: int | None
    """None if the add-on states no category."""
    folder: Folder | None
    """Where the category sends the file. None if the game refuses the category."""
    number: int
    """Its number in the add-on, from 1."""
    location: Location


class Preview(NamedTuple):
    """What the injector shows: frames of a sprite file, or a picture held in the agent."""

    sprite: str | None = None
    frames: tuple[int, ...] = (0,)
    thumbnail: Thumbnail | None = None


class Supply(NamedTuple):
    """How often, and until when, a C1 or C2 Injector gives the agent out."""

    quantity: int | None = None
    """None for unlimited."""
    expires: date | None = None
    """The last day on which it works."""
    reuse_interval: int = 0
    """In seconds."""
    last_used: int = 0
    """In Unix seconds."""


class Agent(Item):
    kind = "agent"
    description_tag: ClassVar[str] = "Description"
    addon: "AddOn"
    """Editing an agent can change its add-on, so an agent knows more than a `Container`."""

    @property
    def game(self) -> Game:
        """An agent of Creatures 3 can be given to Docking Station, and the other way round."""
        return self._game

    @game.setter
    def game(self, game: Game | str) -> None:
        if Game(game) is not self._game:
            self._move_to(Game(game))

    @property
    @abstractmethod
    def _game(self) -> Game: ...

    def _move_to(self, game: Game) -> None:
        raise FormatError(
            f"this {self.kind} is stored in a form that is not for {game.profile.title}",
            self.location,
            "add an agent to a new add-on for that game",
        )

    @property
    def games(self) -> tuple[Game, ...]:
        """The games that list it. Only eggs and blueprints are listed by more than `game`."""
        return (self.game,)

    @property
    def variant(self) -> Variant:
        return self.game.variant

    @property
    def listed_in(self) -> str:
        """Where a player finds it."""
        return f"the {self.game.profile.title} Injector"

    @property
    def description(self) -> str:
        return self.tags.text(self.description_tag) or ""

    @description.setter
    def description(self, text: str) -> None:
        self.tags[self.description_tag] = text

    @property
    def author(self) -> str:
        return self.tags.text("Author") or self.tags.text("Agent Author") or ""

    @property
    def particulars(self) -> dict[str, str]:
        """Extra facts that only this kind of agent has, by heading."""
        return {}

    @property
    def plain_tags(self) -> dict[str, Value]:
        """The tags that are not already shown as `scripts`, `remover` or `dependencies`."""
        return dict(self.tags)

    @property
    def supply(self) -> Supply:
        return Supply()

    @property
    @abstractmethod
    def scripts(self) -> tuple[Script, ...]:
        """Its event and install code."""

    @abstractmethod
    def set_scripts(self, texts: Sequence[str]) -> None:
        """Replace all of `scripts`. For C1 and C2, each text is one script in either form."""

    def add_script(self, text: str) -> None:
        self.set_scripts([*(script.text for script in self.scripts), text])

    def replace_script(self, script: Script, text: str) -> None:
        """Change one of `scripts` or `removers`, and nothing else."""
        self.replace_scripts({script: text})

    @abstractmethod
    def replace_scripts(self, texts: Mapping[Script, str]) -> None:
        """Like `replace_script` for each script, but the scripts are looked through only once."""

    def injection_after(self, earlier: int) -> tuple[Script, ...]:
        """The scripts that an injection sends, in order, after `earlier` injections."""
        return self.scripts

    @property
    def events(self) -> tuple[ScriptKey, ...]:
        """The classifier and event of each event script that it installs."""
        return tuple(key for script in self.scripts for key in script.events)

    @property
    def classifiers(self) -> tuple[Classifier, ...]:
        """The classifiers that it scripts or creates, sorted, except any computed at run time."""
        created = (c for s in self.scripts for c in created_classifiers(s.text, self.variant))
        return tuple(sorted({*created, *(key.classifier for key in self.events)}))

    @property
    @abstractmethod
    def removers(self) -> tuple[Script, ...]:
        """All its remove code. Only an RCB can hold more than one script."""

    @property
    def remover(self) -> Script | None:
        """What the remove button runs."""
        return next(iter(self.removers), None)

    @property
    def all_scripts(self) -> tuple[Script, ...]:
        return (*self.scripts, *self.removers)

    @abstractmethod
    def set_remover(self, text: str | None) -> None: ...

    @property
    def dependencies(self) -> tuple[Dependency, ...]:
        """Every dependency that it lists, even beyond `declared_dependency_count`."""
        return ()

    @property
    def declared_dependency_count(self) -> int:
        return len(self.dependencies)

    @property
    def declared_dependencies(self) -> tuple[Dependency, ...]:
        """The dependencies that the game reads."""
        declared = self.declared_dependency_count
        return tuple(each for each in self.dependencies if each.number <= declared)

    def declared_files(self, game: Game) -> Iterator[tuple[str, Folder | None]]:
        """Each file that `game` unpacks for the agent, and its folder: None for a bad category."""
        for dependency in self.declared_dependencies:
            if dependency.category is not None:
                yield dependency.name, game.profile.categories.get(dependency.category)
        yield from ((picture, Folder.IMAGES) for picture in sorted(self.preview_files))

    def needs(self, file_name: str) -> bool:
        """Whether the agent lists a file of this name, or uses the file in a script."""
        wanted = name_key(file_name)
        if any(name_key(name) == wanted for name, _ in self.declared_files(self.game)):
            return True
        # Searching the text first spares nearly every script from being parsed.
        stem = split_suffix(wanted)[0]
        scripts = (script for script in self.scripts if stem in name_key(script.text))
        uses = (use for script in scripts for use in script.facts.files)
        return any(wanted in map(name_key, use.candidates) for use in uses)

    def set_dependencies(self, files: Iterable[tuple[str, int | None]]) -> None:
        """Replace the list with these names and categories. For None, the extension decides."""
        self._store_dependencies(
            [(name, self._category(name) if given is None else given) for name, given in files]
        )

    def add_dependency(self, name: str, category: int | None = None) -> None:
        kept = [(d.name, d.category) for d in self.dependencies if d.name != name]
        self.set_dependencies([*kept, (name, category)])

    @abstractmethod
    def _store_dependencies(self, files: Sequence[tuple[str, int]]) -> None: ...

    @property
    @abstractmethod
    def preview(self) -> Preview | None: ...

    @property
    def preview_files(self) -> set[str]:
        """The sprites that an injector unpacks into Images by itself, to show the agent."""
        return set()

    @abstractmethod
    def set_preview(self, picture: bytes) -> None:
        """Show this PNG, GIF, BMP or JPEG file in the injector."""

    def _category(self, name: str) -> int:
        category = self.game.profile.category_for(name)
        if category is None and self.game.profile.categories:
            raise FormatError(
                f'{self.game.profile.title} has no folder for a file like "{name}"',
                remedy="give the dependency a category, or check its extension",
            )
        return category or 0

    def _dependency(self, number: int, name: str, category: int | None) -> Dependency:
        folder = None if category is None else self.game.profile.categories.get(category)
        return Dependency(name, category, folder, number, self.locate(f"Dependency {number}"))

    @cached_property
    def _scripts(self) -> dict[str, Script]:
        return {}

    def _script(self, part: str, text: str, role: ScriptRole) -> Script:
        """A script is kept until its text changes, so that it is parsed only once."""
        at = self.location._replace(part=part)
        known = self._scripts.get(part)
        if known is None or known.text != text or known.location != at:
            typed = self.source_maps.get(part)
            origin = typed if typed and typed.text == text else None
            known = Script(text, role, self.variant, at, self.addon.limits, origin)
            self._scripts[part] = known
        return known

    def _sorted_by_role(self, texts: Iterable[str]) -> tuple[list[str], list[str]]:
        """C1 or C2 scripts in stored form: the event scripts, and the rest."""
        stored = [stored_form(text, self.variant) for text in texts]
        events = [text for text in stored if is_event_script(text, self.variant)]
        return events, [text for text in stored if not is_event_script(text, self.variant)]


def expiry_date(raw: RawDate) -> date | None:
    """The last valid day, read as the Injector reads it: it clamps, and 31 June is 1 July."""
    if not any(raw):
        return None
    year = raw.year + 1900 if 0 <= raw.year <= 99 else min(max(raw.year, 1), 9999)
    first = date(year, min(max(raw.month, 1), 12), 1)
    return first + timedelta(days=min(max(raw.day, 1), 31) - 1)
