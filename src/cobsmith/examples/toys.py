"""A complete project for a toy, for any game: manifest, scripts, frames, sound and help."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_lowercase, digits
from typing import NamedTuple

from cobsmith import codepage
from cobsmith.caos.classifier import Classifier
from cobsmith.examples import art, sound
from cobsmith.examples.template import ProjectFiles, file_stem, fill, frame_files
from cobsmith.formats.sprites.kinds import PixelFormat
from cobsmith.formats.sprites.records import Frame
from cobsmith.images.colours import convert_frame
from cobsmith.images.png import frame_to_png
from cobsmith.profiles.games import Game


class _Design(NamedTuple):
    """The toy of one generation of games."""

    description: str
    genus: int
    draw: Callable[[int], Frame]
    sound: Callable[[], bytes]
    pixel_format: PixelFormat
    spare_species: range
    """Well above the numbers that the game's own toys have."""


_DESIGNS = {
    1: _Design(
        "Push it and it spins, humming to itself.",
        genus=13,
        draw=art.spinning_top,
        sound=sound.hum,
        pixel_format=PixelFormat.PALETTE,
        spare_species=range(100, 256),
    ),
    2: _Design(
        "Squeaks when pushed, and hops away when hit.",
        genus=13,
        draw=art.rubber_duck,
        sound=sound.squeak,
        pixel_format=PixelFormat.RGB565,
        spare_species=range(20_000, 65_536),
    ),
    3: _Design(
        "Push it and it dances to its own tune. Pull it and it hops.",
        genus=21,
        draw=art.wind_up_robot,
        sound=sound.jingle,
        pixel_format=PixelFormat.RGB565,
        spare_species=range(20_000, 65_536),
    ),
}


@dataclass(frozen=True)
class Toy:
    name: str
    """Plain words, as `title_from` gives."""
    stem: str
    """The four characters that name its sprite and its sound."""
    species: int
    games: tuple[Game, ...]
    """One game, or Creatures 3 and Docking Station."""

    @classmethod
    def named(cls, name: str, game: Game, species: int | None = None) -> "Toy":
        """A toy whose stem and species follow from its name, so two toys rarely clash."""
        number, alphabet = zlib.crc32(name.encode()), digits + ascii_lowercase
        letters = "".join(filter(str.isalpha, file_stem(name))).ljust(2, "x")[:2]
        stem = letters + digits[number % 10] + alphabet[number // 10 % len(alphabet)]
        spare = _DESIGNS[game.profile.generation].spare_species
        return cls(name, stem, species or spare[number // 360 % len(spare)], (game,))

    @property
    def classifier(self) -> Classifier:
        return Classifier(2, _DESIGNS[self.games[0].profile.generation].genus, self.species)

    @property
    def file_name(self) -> str:
        return file_stem(self.name) + self.games[0].profile.addon_suffix


EXAMPLES = (
    Toy("Spinning Top", "cstp", 213, (Game.C1,)),
    Toy("Rubber Duck", "csdk", 47_213, (Game.C2,)),
    Toy("Clockwork Robot", "csrb", 47_213, (Game.C3, Game.DS)),
)


def toy_project(toy: Toy) -> ProjectFiles:
    profile = toy.games[0].profile
    design, is_pray = _DESIGNS[profile.generation], profile.container == "pray"
    frames = [convert_frame(design.draw(n), design.pixel_format) for n in range(art.FRAMES)]
    sprite_name = toy.stem + profile.sprite_suffixes[0]
    preview = sprite_name if is_pray else f"previews/{toy.stem}.png"
    values = {
        "name": toy.name,
        "stem": toy.stem,
        "species": toy.species,
        "classifier": toy.classifier,
        "packed": toy.classifier.packed,
        "description": design.description,
        "frames": art.FRAMES,
        "output": toy.file_name,
        "preview": preview,
    }
    agents = "".join(_agent_table(toy, game, values) for game in toy.games)
    texts = {
        "cobsmith.toml": fill("toy.toml", {**values, "agents": agents.rstrip()}),
        f"scripts/{toy.stem}.cos": fill(f"c{profile.generation}.cos", values),
        "scripts/remove.cos": fill("remove.cos", values) + ("" if is_pray else "endm\n"),
    }
    files = frame_files(sprite_name, frames) | {f"sounds/{toy.stem}.wav": design.sound()}
    if is_pray:
        # A catalogue is packed as it stands, so it has to be in the games' own encoding.
        catalogue = codepage.encode(fill("help.catalogue", values), "the help text")
        files[f"catalogues/{file_stem(toy.name)}.catalogue"] = catalogue
    else:
        files[preview] = frame_to_png(frames[0])
    return {path: text.encode() for path, text in texts.items()} | files


def _agent_table(toy: Toy, game: Game, values: dict[str, object]) -> str:
    # A docked game keeps the agents of both its halves in one table, by name.
    name = f"{toy.name} (C3)" if game is Game.C3 and len(toy.games) > 1 else toy.name
    table = fill("agent.toml", {**values, "agent_name": name, "game": game})
    if game is not Game.C1:
        table += 'dependencies = "derive"\n'
    if game.profile.container == "pray":
        loop = " ".join(f"{n} {n}" for n in range(art.FRAMES))
        table += f'\n[agent.tags]\n"Agent Animation String" = "{loop} 255"  # 255 repeats.\n'
    if game is Game.C3:
        table += '"Agent Bioenergy Value" = 10\n'
    return table
