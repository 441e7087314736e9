"""The sprites and sounds of a ported COB: found, converted and renamed as the translator asks."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from cobsmith.addon.load.sniff import FileType, sniff
from cobsmith.caos.analysis.arguments import FileKind
from cobsmith.caos.classifier import Classifier
from cobsmith.diagnostics import Location
from cobsmith.errors import FormatError
from cobsmith.files.names import split_suffix
from cobsmith.files.walk import HEAD_SIZE
from cobsmith.formats.sprites.codec import read_sprite
from cobsmith.formats.sprites.records import Frame
from cobsmith.limits import Limits
from cobsmith.porting.frames import as_c16, blank_frame, padded_sizes
from cobsmith.porting.injections import Injection
from cobsmith.porting.naming import Namer
from cobsmith.porting.notes import CannotPortError
from cobsmith.porting.original import FoundFile
from cobsmith.porting.supplies import SpriteFile
from cobsmith.profiles.games import games_of
from cobsmith.profiles.stock import Presence, Stock
from cobsmith.remedies import Means, by, either

_LARGEST_HOTSPOT = 2048
"""In pixels, each way: far more than any classic window showed."""


@dataclass
class PortedSprite:
    name: str
    frames: list[Frame]
    runs: list[range] = field(default_factory=list)
    """The frames that are to be padded to one size."""

    @property
    def stem(self) -> str:
        return split_suffix(self.name)[0]

    @property
    def is_padded(self) -> bool:
        return padded_sizes(self.frames, self.runs) != padded_sizes(self.frames, ())


class Materials:
    """The files of one port. Where its COBs use the same file, that is packed once."""

    def __init__(self, stem: str, namer: Namer, limits: Limits) -> None:
        self.namer = namer
        self.renamed: list[tuple[str, str]] = []
        self.missing_sounds: list[str] = []
        self.stem = stem
        self.limits = limits
        self._sprites: dict[bytes | str, PortedSprite] = {}
        self._sounds: dict[bytes, str] = {}

    @property
    def sprites(self) -> list[PortedSprite]:
        return list(self._sprites.values())

    @property
    def names(self) -> list[str]:
        return [*(sprite.name for sprite in self.sprites), *self._sounds.values()]

    def files(self, names: Container[str]) -> Iterator[tuple[str, bytes]]:
        for sprite in (each for each in self.sprites if each.name in names):
            pixels = sum(w * h for w, h in padded_sizes(sprite.frames, sprite.runs))
            self.limits.check("inflated_bytes", 2 * pixels, f"the size of {sprite.name}")
            yield sprite.name, as_c16(sprite.frames, sprite.runs)
        yield from ((name, content) for content, name in self._sounds.items() if name in names)

    def sprite(self, name: str, found: FoundFile) -> PortedSprite:
        if found.content not in self._sprites:
            frames = self._frames(name, found)
            new_name = self._name(split_suffix(name)[0], found.content)
            self._sprites[found.content] = PortedSprite(new_name, frames)
        self.renamed.append((name, self._sprites[found.content].name))
        return self._sprites[found.content]

    def _frames(self, name: str, found: FoundFile) -> list[Frame]:
        try:
            frames, cause = read_sprite(found.content, name, self.limits).frames, "it is empty"
        except FormatError as error:
            frames, cause = (), error.diagnostics[0].message
        if not frames:
            message = f"the scripts use this sprite, which cannot be read: {cause}"
            raise CannotPortError(message, Location(found.path), "find a sound copy of it")
        return list(frames)

    def extra_frame(self, purpose: str, frame: Frame) -> tuple[PortedSprite, int]:
        """Keep a frame that was in no sprite file. Returns its new sprite, and its number there."""
        if purpose not in self._sprites:
            self._sprites[purpose] = PortedSprite(self._name(purpose, frame.pixels.tobytes()), [])
        sprite = self._sprites[purpose]
        if frame not in sprite.frames:
            sprite.frames.append(frame)
        return sprite, sprite.frames.index(frame)

    def sound(self, name: str, found: FoundFile) -> str:
        if found.content not in self._sounds:
            self._sounds[found.content] = self.namer.file(name, found.content)
        self.renamed.append((name, self._sounds[found.content]))
        return self._sounds[found.content]

    def _name(self, ending: str, content: bytes) -> str:
        return self.namer.file("_".join(dict.fromkeys([self.stem, ending])) + ".c16", content)


class CobSupplies:
    """The `Supplies` for the scripts of one COB."""

    def __init__(self, materials: Materials, injection: Injection) -> None:
        self._materials = materials
        self._injection = injection
        self._original = injection.original
        [self._source] = games_of(self._original.addon.generation)
        self._sprites: dict[str, PortedSprite] = {}
        self._sounds: dict[str, str | None] = {}

    def classifier(self, old: Classifier, family: int, genus: int) -> Classifier:
        # Scenery has no classifier, and one COB's remover must leave another's scenery alone.
        unscripted = self._original.addon if old.has_wildcard else None
        edition = self._source, self._injection.editions.get(old, unscripted)
        return self._materials.namer.classifier(old, edition, family, genus)

    def sprite(self, name: str) -> SpriteFile:
        sprite = self._sprite(name)
        return SpriteFile(sprite.stem, padded_sizes(sprite.frames, sprite.runs))

    def even_out(self, name: str, first: int, count: int) -> None:
        self._sprite(name).runs.append(range(max(first, 0), max(first + count, 0)))

    def blank(self, width: int, height: int) -> tuple[str, int]:
        frame = blank_frame(min(width, _LARGEST_HOTSPOT), min(height, _LARGEST_HOTSPOT))
        sprite, number = self._materials.extra_frame("hotspots", frame)
        return sprite.stem, number

    def sound(self, name: str) -> str | None:
        name = name[:4].lower()
        if name not in self._sounds:
            self._sounds[name] = self._new_sound(name)
        return self._sounds[name]

    def _new_sound(self, stem: str) -> str | None:
        name = f"{stem}.wav"
        found = self._original.find(name)
        if found and sniff(found.content[:HEAD_SIZE], name) is FileType.SOUND:
            return split_suffix(self._materials.sound(name, found))[0]
        self._materials.missing_sounds.append(name)
        return None

    def _sprite(self, stem: str) -> PortedSprite:
        name = self._file_of(stem)
        if name not in self._sprites:
            if (found := self._original.find(name)) is None:
                raise self._missing(name)
            self._sprites[name] = self._materials.sprite(name, found)
        return self._sprites[name]

    def _file_of(self, sprite: str) -> str:
        return sprite.lower() + self._source.profile.sprite_suffixes[0]

    def _missing(self, name: str) -> CannotPortError:
        """Names every missing sprite, so that the user needs to search only once."""
        scripts = (*self._injection.install, *self._injection.events)
        uses = (use for script in scripts for use in script.facts.files)
        used = [name, *(self._file_of(use.name) for use in uses if use.kind is FileKind.SPRITE)]
        first, *others = (each for each in dict.fromkeys(used) if not self._original.find(each))
        error = self._lack_of(first)
        error.diagnostics += (self._lack_of(each).diagnostics[0] for each in others)
        return error

    def _lack_of(self, name: str) -> CannotPortError:
        title = self._source.profile.title
        is_stock = Stock((self._source,)).file(name) is Presence.LISTED
        whose = f"comes with {title}" if is_stock else "did not come with the COB"
        from_game = by(Means.OLD_GAME, f"name the {title} folder that has it")
        return CannotPortError(
            f"the scripts use the sprite {name}, which {whose}",
            Location(self._original.addon.path),
            either("put the file beside the COB", from_game),
        )
