"""Generated rivals, with every kind and mix of clash, settled on the way in and afterwards."""

import pytest

from cobsmith.profiles.games import Game
from tests.support.editions import snapshot
from tests.support.player import rules
from tests.support.rivals import (
    CLASHES,
    CLASSIC_CLASHES,
    assert_each_has_its_own,
    assert_only_the_moves,
    installed,
    mixes,
    moves,
    rival,
    unpack,
)

# With one agent name and also a classifier or a file in common, two add-ons are versions.
WITH_AGENT = [("agent",), ("agent", "tag")]
PAIRS = [
    *((game, mix) for game in (Game.C1, Game.C2) for mix in mixes(CLASSIC_CLASHES)),
    *((Game.DS, mix) for mix in [*mixes(CLASHES), *WITH_AGENT]),
    *((Game.C3, mix) for mix in [CLASHES, *WITH_AGENT]),
]
WORST = [(game, CLASSIC_CLASHES if game.is_classic else CLASHES) for game in Game]
KINDS = {"sprite": "file", "sound": "file", "catalogue": "file"}


def named(value):
    return "+".join(value) if isinstance(value, tuple) else None


@pytest.mark.parametrize(("game", "mix"), PAIRS, ids=named)
def test_a_newcomer_moves_and_both_work(player_of, game, mix):
    player = player_of(game)
    empty = snapshot(player.root)
    player.install("kite.zip", rival(game, 0, mix))
    first = installed(player, game, 0).to_bytes()
    download = player.download("drum.zip", rival(game, 1, mix))
    as_downloaded = download.read_bytes()

    answer = player.ask("install", download, "--settle")

    assert sorted(kind for kind, _, _ in moves(answer)) == sorted(KINDS.get(k, k) for k in mix)
    assert not answer["warnings"]
    assert download.read_bytes() == as_downloaded
    assert installed(player, game, 0).to_bytes() == first
    assert_only_the_moves(download, installed(player, game, 1), moves(answer))
    assert_each_has_its_own(player, game)
    assert not rules(player.ask("doctor"))
    player.run("uninstall", "kite.zip", "drum.zip")
    assert snapshot(player.root) == empty


@pytest.mark.parametrize("unpacked", [(), (0, 1), (1, 0)])
@pytest.mark.parametrize(("game", "mix"), [*WORST, (Game.DS, ("agent", "tag"))], ids=named)
def test_the_doctor_moves_the_later_whichever_the_game_has_unpacked(player_of, game, mix, unpacked):
    player = player_of(game)
    empty = snapshot(player.root)
    player.install("kite.zip", rival(game, 0, mix))
    player.install("drum.zip", rival(game, 1, mix), "--force")
    for number in unpacked:
        unpack(player, game, number)
    clashing = snapshot(player.root)

    answer = player.ask("doctor", "--settle")

    assert not rules(answer)
    assert {move["addon"].partition(".")[0] for move in answer["moves"]} == {"drum"}
    [warning] = answer["warnings"]
    assert "may be in a saved world" in warning["message"]
    player.run("undo")
    assert snapshot(player.root) == clashing
    player.run("doctor", "--settle")
    assert_each_has_its_own(player, game)
    assert not player.ask("doctor", "--settle")["actions"]
    player.run("uninstall", "drum.zip")
    assert_each_has_its_own(player, game, 1)
    player.run("uninstall", "kite.zip")
    assert snapshot(player.root) == empty


@pytest.mark.parametrize(("game", "mix"), WORST, ids=named)
def test_the_player_may_pick_the_earlier(player_of, game, mix):
    player = player_of(game)
    empty = snapshot(player.root)
    player.install("kite.zip", rival(game, 0, mix))
    unpack(player, game, 0)
    player.install("drum.zip", rival(game, 1, mix), "--force")
    later = installed(player, game, 1).to_bytes()
    assert not rules(player.ask("doctor", "--settle", "Kite"))
    assert installed(player, game, 1).to_bytes() == later
    assert_each_has_its_own(player, game)
    player.run("uninstall", "kite.zip")
    player.run("uninstall", "drum.zip")
    assert snapshot(player.root) == empty


@pytest.mark.parametrize("how", ["together", "in turn", "by force"])
@pytest.mark.parametrize(("game", "mix"), WORST, ids=named)
def test_three_on_one_classifier(player_of, game, mix, how):
    player = player_of(game)
    empty = snapshot(player.root)
    zips = [player.download(f"{n}.zip", rival(game, n, mix)) for n in range(3)]
    for batch in [zips] if how == "together" else ([each] for each in zips):
        player.run("install", *batch, "--force" if how == "by force" else "--settle")
    if how == "by force":
        unpack(player, game, 1)
        player.run("doctor", "--settle")
    assert installed(player, game, 0).agents[0].classifiers == ((2, 13, 100),)
    assert_each_has_its_own(player, game, 3)
    assert not rules(player.ask("doctor"))
    player.run("uninstall", "0.zip", "1.zip", "2.zip")
    assert snapshot(player.root) == empty


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("game", [Game.C2, Game.DS])
def test_add_ons_that_were_copied_in_by_hand(player_of, game, first):
    player, mix = player_of(game), dict(WORST)[game]
    for number in (0, 1):
        for name, content in rival(game, number, mix).items():
            player.put(f"{game.profile.addon_folder.value}/{name}", content)
    unpack(player, game, first)
    unpack(player, game, 1 - first)
    by_hand = snapshot(player.root)
    assert not rules(player.ask("doctor", "--settle", "Drum"))
    assert_each_has_its_own(player, game)
    player.install("drum.zip", rival(game, 1, mix, version=2))
    assert_each_has_its_own(player, game, versions=(1, 2))
    player.run("uninstall", "Drum")
    assert by_hand.items() <= snapshot(player.root).items()


@pytest.mark.parametrize("how", [["--settle"], ["--force"]])
def test_a_cob_that_was_copied_in_by_hand_keeps_its_loose_files(player_of, how):
    player = player_of(Game.C1)
    for name, content in rival(Game.C1, 0, CLASSIC_CLASHES).items():
        player.put({"spr": "Images/", "wav": "Sounds/"}.get(name[-3:], "") + name, content)
    by_hand = snapshot(player.root)
    player.install("drum.zip", rival(Game.C1, 1, CLASSIC_CLASHES), *how)
    assert not rules(player.ask("doctor", "--settle"))
    assert_each_has_its_own(player, Game.C1)
    player.run("uninstall", "Drum")
    assert snapshot(player.root) == by_hand
