"""A seeded collection of small add-ons of all three formats, as an archive might hold.

Each is a toy with a classifier, a sprite and a sound of its own. Of every hundred, two take an
earlier one's classifier, one is a plain copy of an earlier file and one is its next version.
Creatures 1 has few classifiers to give, so its toys spread over several genera.
"""

import random
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.load.open import new_addon
from cobsmith.caos.classifier import Classifier
from cobsmith.profiles.games import Game

_GAMES = (Game.DS, Game.C1, Game.DS, Game.C2, Game.C3)
_LOOKS = ("Amber", "Bouncing", "Clockwork", "Dusty", "Frosted", "Glowing", "Humming", "Mossy")
_THINGS = ("Ball", "Drum", "Kite", "Lantern", "Pinwheel", "Rattle", "Spinner", "Top", "Whistle")
_STUDIOS = ("Albian Toyworks", "Shee Salvage", "The Ettin Exchange", "Grendel Goods", "")
_FILES_IN_A_FOLDER = 100
_SIDE = 24
_FRAMES = 4


class Toy(NamedTuple):
    number: int
    game: Game
    name: str
    classifier: Classifier
    version: int = 1

    @property
    def tag(self) -> str:
        """Four characters of its own, which is all that the early games allow a file's name."""
        return "".join(chr(ord("a") + self.number // 26**place % 26) for place in (3, 2, 1, 0))


def write_collection(folder: Path, size: int, seed: int = 1) -> list[Path]:
    """Write `size` add-ons below `folder`. A larger collection begins with the smaller one."""
    written = []
    for number, toy in enumerate(_toys(size, random.Random(seed))):
        addon = make_addon(toy, seed)
        shelf = folder / f"shelf{number // _FILES_IN_A_FOLDER:03}"
        shelf.mkdir(parents=True, exist_ok=True)
        path = shelf / f"toy{number:05}{toy.game.profile.addon_suffix}"
        for name, content in {**addon.companions(path.name), path.name: addon.to_bytes()}.items():
            (shelf / name).write_bytes(content)
        written.append(path)
    return written


def _toys(size: int, chance: random.Random) -> Iterator[Toy]:
    toys: list[Toy] = []
    for number in range(size):
        game = _GAMES[number % len(_GAMES)]
        name = f"{chance.choice(_LOOKS)} {chance.choice(_THINGS)} {number}"
        toy = Toy(number, game, name, _classifier(game, number))
        if number % 25 == 24 - number // 100 % len(_GAMES):
            earlier = toys[number - len(_GAMES) * chance.randint(1, 4)]
            clash = toy._replace(classifier=earlier.classifier)
            toy = (clash, earlier, clash, earlier._replace(version=2))[number // 25 % 4]
        toys.append(toy)
        yield toy


def _classifier(game: Game, number: int) -> Classifier:
    if game is Game.C1:
        genus, species = divmod(number // len(_GAMES), 200)
        return Classifier(2, 13 + genus % 240, 50 + species)
    return Classifier(2, 13 if game is Game.C2 else 21, 10_000 + number)


def make_addon(toy: Toy, seed: int = 1) -> AddOn:
    chance = random.Random(f"{seed} {toy.number}")
    addon = new_addon(toy.game)
    agent = addon.add_agent(toy.name)
    sprite = toy.tag + toy.game.profile.sprite_suffixes[-1]
    files = {sprite: _sprite(toy.game, chance), f"{toy.tag}.wav": _sound(chance)}
    if toy.game.profile.generation == 3:
        files[f"{toy.tag}.catalogue"] = _catalogue(toy)
        _script_modern(agent, toy)
        agent.tags["Agent Animation File"] = sprite
        agent.tags["Agent Animation Gallery"] = toy.tag
        agent.tags["Agent Animation String"] = "0"
        if studio := chance.choice(_STUDIOS):
            agent.tags["Agent Author"] = studio
    else:
        _script_classic(agent, toy)
    agent.description = f"A {toy.name.lower()} that creatures can push, pull and carry about."
    for name, content in files.items():
        addon.add_asset(name, content)
    agent.set_dependencies((name, None) for name in files)
    return addon


def _script_modern(agent: Agent, toy: Toy) -> None:
    kind, speed = toy.classifier, 5 + toy.number % 20 + toy.version
    events = {
        1: f'  sndc "{toy.tag}"\n  anim [0 1 2 3 0]\n  velo {speed} -10\n  stim writ from 97 1',
        2: f"  doif ov00 eq 0\n    setv ov00 1\n    tick {speed}\n  else\n    tick 0\n  endi",
        6: f'  sndc "{toy.tag}"\n  addv ov01 {toy.number}',
        9: f"  reps 3\n    pose rand 0 3\n    wait {speed}\n  repe",
    }
    install = (
        f'* {toy.name}\ninst\nnew: simp {kind} "{toy.tag}" {_FRAMES} 0 5000\nattr 199\nbhvr 35\n'
        "elas 50\nfric 20\naccg 3\nperm 60\nmvsf 1000 8900\n"
    )
    scripts = (f"scrp {kind} {event}\n{code}\nendm\n" for event, code in events.items())
    agent.set_scripts(["\n".join([install, *scripts])])
    removals = " ".join(f"scrx {kind} {event}" for event in events)
    agent.set_remover(f"enum {kind} kill targ next {removals}")


def _script_classic(agent: Agent, toy: Toy) -> None:
    kind, speed = toy.classifier, 5 + toy.number % 20 + toy.version
    events = {
        1: f"snde {toy.tag},anim [01230],over,setv actv 0",
        2: f"doif obv0 eq 0,setv obv0 {toy.number},tick {speed},else,tick 0,endi,setv actv 0",
        9: f"reps 3,rndv var0 0 3,pose var0,wait {speed},repe",
    }
    classify = f"setv clas {kind.packed}" if toy.game is Game.C1 else f"setv cls2 {kind}"
    install = f"inst,new: simp {toy.tag} {_FRAMES} 0 500 0,{classify},setv attr 71,edit,endm"
    scripts = (f"scrp {kind} {event},{code},endm" for event, code in events.items())
    agent.set_scripts([*scripts, install])
    removals = ",".join(f"scrx {kind} {event}" for event in events)
    agent.set_remover(f"inst,enum {kind},kill targ,next,{removals},endm")


def _sprite(game: Game, chance: random.Random) -> bytes:
    """An SPR file for Creatures 1, and an S16 for the others."""
    depth = 1 if game is Game.C1 else 2
    head = struct.pack("<H", _FRAMES) if game is Game.C1 else struct.pack("<IH", 1, _FRAMES)
    start, size = len(head) + 8 * _FRAMES, _SIDE * _SIDE * depth
    table = (struct.pack("<IHH", start + n * size, _SIDE, _SIDE) for n in range(_FRAMES))
    rows = (bytes([chance.randint(11, 240)]) * _SIDE * depth for _ in range(_SIDE * _FRAMES))
    return b"".join([head, *table, *rows])


def _sound(chance: random.Random) -> bytes:
    samples = chance.randbytes(100) * 10
    layout = struct.pack("<IHHIIHH", 16, 1, 1, 22_050, 44_100, 2, 16)
    body = b"WAVEfmt " + layout + b"data" + struct.pack("<I", len(samples)) + samples
    return b"RIFF" + struct.pack("<I", len(body)) + body


def _catalogue(toy: Toy) -> bytes:
    return f'TAG "Agent Help {toy.classifier}"\n"{toy.name}"\n"Push it and see."\n'.encode()
