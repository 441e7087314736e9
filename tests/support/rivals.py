"""Add-ons that clash in chosen ways, and what a game would make of them."""

import re
from collections import Counter
from itertools import chain, combinations
from pathlib import Path

from cobsmith import diff
from cobsmith.addon.load.open import new_addon, open_addon
from cobsmith.caos.classifier import Classifier
from cobsmith.formats.catalogue import read_catalogue
from cobsmith.profiles.games import Game
from tests.support.player import c1_sprite, catalogue, sprite

CLASSIC_CLASHES = ("classifier", "sprite", "sound")
CLASHES = (*CLASSIC_CLASHES, "catalogue", "tag")
NAMES = ("Kite", "Drum", "Yoyo")


def mixes(kinds):
    return list(chain.from_iterable(combinations(kinds, n) for n in range(1, len(kinds) + 1)))


def picture(game, number):
    return c1_sprite(20 + number) if game is Game.C1 else sprite(100 + number)


def noise(number):
    return b"RIFF" + bytes([number]) * 40


def rival(game, number, shared=(), *, version=1, code="", without=()):
    """The files of one download. Rivals have the same name or number for all that is `shared`."""
    own = NAMES[number].lower()
    name = "Toy" if "agent" in shared else NAMES[number]
    kind = Classifier(2, 13, 100 if "classifier" in shared else 110 + number)
    look, sound = "look" if "sprite" in shared else own, "zing" if "sound" in shared else own
    files = {
        look + game.profile.sprite_suffixes[-1]: picture(game, number),
        f"{sound}.wav": noise(number),
    }
    addon, value = new_addon(game), 10 * version + number
    agent = addon.add_agent(name)
    if game.is_classic:
        assign = f"setv clas {kind.packed}" if game is Game.C1 else f"setv cls2 {kind}"
        event = f"scrp {kind} 1,snde {sound},setv obv0 {value},{code and code + ','}endm"
        agent.set_scripts([event, f"inst,new: simp {look} 1 0 500 0,{assign},endm"])
        agent.set_remover(f"inst,enum {kind},kill targ,next,scrx {kind} 1,endm")
    else:
        tag = "Words" if "tag" in shared else f"{own} words"
        help_file = "help.catalogue" if "catalogue" in shared else f"{own}.catalogue"
        files[help_file] = catalogue(f"Agent Help {kind}", own) + catalogue(tag, own)
        event = f'snde "{sound}"\nsets ov01 read "{tag}" 1\nsetv ov00 {value}\n{code}\n'
        agent.set_scripts([f'new: simp {kind} "{look}" 1 0 500\nscrp {kind} 1\n{event}endm\n'])
        agent.set_remover(f"enum {kind}\nkill targ\nnext\nscrx {kind} 1\n")
        agent.tags["Agent Animation File"] = f"{look}.s16"
        agent.tags.update({"Agent Animation Gallery": look, "Agent Animation String": "0"})
    files = {file: content for file, content in files.items() if file not in without}
    for file, content in files.items():
        addon.add_asset(file, content)
    agent.set_dependencies((file, None) for file in files)
    path = Path(own + (".cob" if game.is_classic else ".agents"))
    return {file.name: content for file, content in addon.to_files(path).items()}


def installed(player, game, number):
    folder = player.root / ("" if game is Game.C1 else game.profile.addon_folder.value)
    return open_addon(next(folder.glob(f"{NAMES[number].lower()}.[ca]*")))


def unpack(player, game, number):
    """As the game does on injecting: it never overwrites a file."""
    for asset in installed(player, game, number).assets:
        place = f"{game.profile.folder_for(asset.name).value}/{asset.name}"
        if player.read(place) is None:
            player.put(place, asset.read())


def assert_each_has_its_own(player, game, count=2, versions=(1, 1, 1)):
    """Inject them all, and follow each one's scripts to what the game would give them."""
    for number in range(count):
        unpack(player, game, number)
    entries = [
        entry
        for file in player.root.glob("Catalogue/*.catalogue")
        for entry in read_catalogue(file.read_bytes()).entries
    ]
    texts = {entry.name: entry.strings[1] for entry in entries}
    assert len(texts) == len(entries)
    agents = [installed(player, game, number).agents[0] for number in range(count)]
    assert len({agent.classifiers for agent in agents}) == count
    assert len({agent.name for agent in agents}) == count or game.is_classic
    for number, agent in enumerate(agents):
        [kind], own = agent.classifiers, NAMES[number].lower()
        facts = [script.facts for script in agent.scripts]
        files = {
            player.read(f"{game.profile.folder_for(use.candidates[-1]).value}/{use.candidates[-1]}")
            for each in facts
            for use in each.files
        }
        assert files == {picture(game, number), noise(number)}
        assert f"v0 {10 * versions[number] + number}" in agent.scripts[0].text.replace("v00", "v0")
        assert [kill.classifier for kill in agent.remover.facts.kills] == [kind]
        if not game.is_classic:
            [read] = facts[0].catalogue_tags
            assert texts[read.tag] == texts[f"Agent Help {kind}"] == own


def moves(answer):
    return [(move["kind"], move["old"], move["new"]) for move in answer["moves"]]


def assert_only_the_moves(old, new, made):
    """Every word that `diff` shows as gone or as new is a word of a move."""
    names = [name for _, *pair in made for name in pair]
    kinds = (
        Classifier.parse(name) for kind, *pair in made if kind == "classifier" for name in pair
    )
    allowed = _words([*names, *(str(kind.packed) for kind in kinds if kind.species < 256)]).keys()
    for each in diff(old, new).differences:
        gone, come = (_words(line for line in each.lines if line[0] == sign) for sign in "-+")
        changed = (gone - come) + (come - gone)
        assert changed.keys() <= allowed, each
        assert changed or _words([each.name, each.summary]).keys() & allowed, each
        assert not each.frames


def _words(texts):
    return Counter(re.findall("[a-z0-9]+", " ".join(texts).lower()))
