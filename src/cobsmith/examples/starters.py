"""A complete project of any kind, for any game: manifest, scripts, frames, sounds and help."""

import zlib
from dataclasses import dataclass
from string import ascii_lowercase, digits

from cobsmith import codepage
from cobsmith.caos.classifier import Classifier
from cobsmith.caos.syntax.parser import parse
from cobsmith.examples.designs import DESIGNS, Design
from cobsmith.examples.kinds import Kind
from cobsmith.examples.template import ProjectFiles, file_stem, fill, frame_files
from cobsmith.formats.sprites.kinds import PixelFormat
from cobsmith.formats.sprites.records import Frame
from cobsmith.images.colours import convert_frame
from cobsmith.images.png import frame_to_png
from cobsmith.profiles.games import Game

_Values = dict[str, object]


@dataclass(frozen=True)
class Starter:
    name: str
    """Plain words, as `title_from` gives."""
    stem: str
    """The four characters that name its sprite and its first sound."""
    species: int
    games: tuple[Game, ...]
    """One game, or Creatures 3 and Docking Station."""
    kind: Kind = Kind.TOY

    @classmethod
    def named(
        cls, name: str, game: Game, species: int | None = None, kind: Kind = Kind.TOY
    ) -> "Starter":
        """The stem and the species follow from the name, so two starters rarely clash."""
        number, alphabet = zlib.crc32(name.encode()), digits + ascii_lowercase
        letters = "".join(filter(str.isalpha, file_stem(name))).ljust(2, "x")[:2]
        stem = letters + digits[number % 10] + alphabet[number // 10 % len(alphabet)]
        # Well above the numbers that the game's own objects have.
        spare = range(100, 256) if game is Game.C1 else range(20_000, 65_536)
        return cls(name, stem, species or spare[number // 360 % len(spare)], (game,), kind)

    @property
    def design(self) -> Design:
        return DESIGNS[self.kind][self.games[0].profile.generation]

    @property
    def classifier(self) -> Classifier:
        return Classifier(2, self.design.genus, self.species)

    @property
    def classifiers(self) -> list[Classifier]:
        """Its own, and then its product's."""
        product = self.design.product
        return [self.classifier, *([Classifier(2, product.genus, self.species)] if product else [])]

    @property
    def sound_names(self) -> dict[str, str]:
        """The second name has its digit where no stem has one, so it is no other starter's stem."""
        second = "".join(self.stem[index] for index in (0, 2, 1, 3))
        return dict(zip(self.design.sounds, (self.stem, second), strict=False))

    @property
    def file_name(self) -> str:
        return file_stem(self.name) + self.games[0].profile.addon_suffix


EXAMPLES = (
    Starter("Spinning Top", "cstp", 213, (Game.C1,)),
    Starter("Rubber Duck", "csdk", 47_213, (Game.C2,)),
    Starter("Clockwork Robot", "csrb", 47_213, (Game.C3, Game.DS)),
)


def starter_project(starter: Starter) -> ProjectFiles:
    profile, design = starter.games[0].profile, starter.design
    is_pray, frames = profile.container == "pray", _frames(starter)
    sprite_name = starter.stem + profile.sprite_suffixes[0]
    preview = sprite_name if is_pray else f"previews/{starter.stem}.png"
    values = _values(starter) | {"preview": preview}
    agents = "".join(_agent_table(starter, game, values) for game in starter.games)
    script = starter_script(starter)
    texts = {
        "cobsmith.toml": fill("starter.toml", {**values, "agents": agents.rstrip()}),
        f"scripts/{starter.stem}.cos": script,
        "scripts/remove.cos": _remover(starter, script),
    }
    files = frame_files(sprite_name, frames)
    for role, name in starter.sound_names.items():
        files[f"sounds/{name}.wav"] = design.sounds[role]()
    if is_pray:
        text = fill("help.catalogue", values)
        text += fill("product.catalogue", values) if design.product else ""
        # A catalogue is packed as it stands, so it has to be in the games' own encoding.
        catalogue = codepage.encode(text, "the help text")
        files[f"catalogues/{file_stem(starter.name)}.catalogue"] = catalogue
    else:
        files[preview] = frame_to_png(frames[design.preview[0]])
    return {path: text.encode() for path, text in texts.items()} | files


def starter_script(starter: Starter) -> str:
    """All its code but the remover."""
    return fill(f"{starter.kind}-c{starter.games[0].profile.generation}.cos", _values(starter))


def _frames(starter: Starter) -> list[Frame]:
    design = starter.design
    frames = [design.draw(number) for number in range(design.frames)]
    frames += [design.product.draw()] if design.product else []
    pixel_format = PixelFormat.PALETTE if Game.C1 in starter.games else PixelFormat.RGB565
    return [convert_frame(frame, pixel_format) for frame in frames]


def _values(starter: Starter) -> _Values:
    """What the templates may name."""
    design, own = starter.design, starter.classifier
    values: _Values = {
        "name": starter.name,
        "kind": starter.kind,
        "stem": starter.stem,
        "classifier": own,
        "packed": own.packed,
        "description": design.description,
        "frames": design.frames,
        "output": starter.file_name,
        "appearing": fill("appearing.cos", {}).rstrip(),
        "eating": fill("eating.cos", {}).rstrip(),
        **starter.sound_names,
    }
    if product := design.product:
        given = starter.classifiers[1]
        values |= {
            "product": given,
            "product_packed": given.packed,
            "product_name": product.name,
            "product_description": product.description,
        }
    return values


def _remover(starter: Starter, script: str) -> str:
    game, product = starter.games[0], starter.design.product
    what = f"{starter.name} and {product.name.lower()}" if product else starter.name
    scripts = "their scripts" if product else "its scripts"
    lines = [f"* Take every {what} out of the world, and then each of {scripts}.", "inst"]
    for classifier in starter.classifiers:
        lines += [f"enum {classifier}", "  kill targ", "next"]
    lines += [f"scrx {each.key}" for each in parse(script, game.variant).scripts if each.key]
    return "\n".join([*lines, *(["endm"] if game.is_classic else [])]) + "\n"


def _agent_table(starter: Starter, game: Game, values: _Values) -> str:
    # A docked game keeps the agents of both its halves in one table, by name.
    name = f"{starter.name} (C3)" if game is Game.C3 and len(starter.games) > 1 else starter.name
    table = fill("agent.toml", {**values, "agent_name": name, "game": game})
    if game is not Game.C1:
        table += 'dependencies = "derive"\n'
    if game.profile.container == "pray":
        loop = " ".join(map(str, starter.design.preview))
        table += f'\n[agent.tags]\n"Agent Animation String" = "{loop} 255"  # 255 repeats.\n'
    if game is Game.C3:
        table += '"Agent Bioenergy Value" = 10\n'
    return table
