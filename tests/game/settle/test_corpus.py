"""Real agents, each installed after a rival that was made to clash with it in every way."""

import os
import re
from collections import Counter
from pathlib import Path

import pytest

from cobsmith.addon.load.open import new_addon, open_addon
from cobsmith.files.names import suffix_of
from cobsmith.formats.catalogue import read_catalogue
from cobsmith.game.detect.practice import make_practice_game
from cobsmith.profiles.games import Game
from tests.support.corpus import corpus_files
from tests.support.editions import snapshot
from tests.support.player import Player, catalogue, rules, sprite, zipped
from tests.support.rivals import assert_only_the_moves, moves, noise

EVERY = int(os.environ.get("COBSMITH_SETTLE_EVERY", "8"))
"""A sample keeps the suite quick. 1 tries every file."""


def rival_of(addon, game):
    """It has the first classifier, and the first sprite, sound and catalogue, with their tag."""
    firsts = {suffix_of(a.name): a for a in reversed(addon.assets) if a.is_file}
    contents = {".c16": sprite(7), ".s16": sprite(7), ".wav": noise(7)}
    files = {a.name: contents[suffix] for suffix, a in firsts.items() if suffix in contents}
    if own := firsts.get(".catalogue"):
        tags = [entry.name for entry in read_catalogue(own.read()).entries]
        files[own.name] = catalogue(tags[0] if tags else "Rival")
    rival, kinds = new_addon(game), [k for agent in addon.agents for k in agent.classifiers]
    agent = rival.add_agent("The Rival")
    for kind in kinds[:1]:
        if game.is_classic:
            assign = f"setv clas {kind.packed}" if game is Game.C1 else f"setv cls2 {kind}"
            making = f"inst,new: simp rivl 1 0 500 0,{assign},endm"
            agent.set_scripts([f"scrp {kind} 1,setv obv0 7,endm", making])
        else:
            agent.set_scripts([f'new: simp {kind} "rivl" 1 0 500\nscrp {kind} 1\nkill ownr\nendm'])
    for name, content in files.items():
        rival.add_asset(name, content)
    agent.set_dependencies((name, None) for name in files)
    path = Path("the rival" + (".cob" if game.is_classic else ".agents"))
    return zipped({file.name: content for file, content in rival.to_files(path).items()})


def target_of(answer):
    [target] = (a["target"] for a in answer["actions"] if re.search(r"\.(cob|agents?)$", a["path"]))
    return Path(target)


def media_of(addon):
    return sorted(a.read() for a in addon.assets if suffix_of(a.name) not in (".catalogue", ".cos"))


@pytest.mark.parametrize("path", corpus_files("pray/**/*.agent*", "cob/*.cob")[::EVERY])
def test_it_is_settled_or_refused_with_a_place(player_of, run, tmp_path, path):
    addon = open_addon(path)
    game = addon.usable_games[-1]
    player = player_of(game)
    empty = snapshot(player.root)
    player.install("rival.zip", rival_of(addon, game), "--force")
    before = snapshot(player.root)
    faults = rules(player.ask("doctor", status=None))

    answer = player.ask("install", path, "--settle", status=None)

    if not answer["applied"]:
        assert answer["refusals"][0]["file"]
        assert "cannot be changed" in answer["refusals"][0]["message"]
        assert snapshot(player.root) == before
        return
    # Installing alone gives a COB with no remover an RCB too.
    alone = Player(run, make_practice_game(tmp_path / "alone", game).root, tmp_path)
    plain, settled = (open_addon(target_of(each)) for each in (alone.ask("install", path), answer))
    assert_only_the_moves(plain, settled, moves(answer))
    assert media_of(settled) == media_of(addon)
    faults += rules(alone.ask("doctor", status=None))
    assert Counter(rules(player.ask("doctor", status=None))) <= Counter(faults)
    player.run("uninstall", "rival.zip", target_of(answer).name)
    assert snapshot(player.root) == empty
