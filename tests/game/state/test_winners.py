"""With the game's folder in view, what lies in it decides who wins a clash."""

from pathlib import Path

import pytest

from cobsmith import check
from cobsmith.operations.doctor import doctor
from cobsmith.operations.game import plan_install
from cobsmith.profiles.games import Game
from tests.support import editions
from tests.support.player import BLUE, GREEN, RED, c1_sprite, catalogue, sprite, toy, write

KINDS = {
    "sprite": (Game.DS, "Images/shared.s16", sprite(RED), sprite(BLUE)),
    "sound": (Game.DS, "Sounds/shared.wav", b"RIFF1", b"RIFF2"),
    "catalogue": (Game.DS, "Catalogue/shared.catalogue", catalogue("a"), catalogue("b")),
    "breed": (Game.DS, "Body Data/a04x.att", b"1 1\n", b"2 2\n"),
    "Creatures 3": (Game.C3, "Images/shared.s16", sprite(RED), sprite(BLUE)),
    "Creatures 2": (Game.C2, "Images/shar.s16", sprite(RED), sprite(BLUE)),
}
FIRST, SECOND = {"shared.s16": sprite(RED)}, {"shared.s16": sprite(BLUE)}


def rivals(folder, first=FIRST, second=SECOND, game=Game.DS):
    suffix = game.profile.addon_suffix
    return (
        write(folder / f"ball{suffix}", toy(game, "Ball", 100, first)),
        write(folder / f"kite{suffix}", toy(game, "Kite", 101, second)),
    )


def verdict(findings, rules=("file-clash", "breed-slot-clash")):
    (found,) = (finding for finding in findings if finding.rule in rules)
    return found.message.partition("; ")[2], found.winner and Path(found.winner).stem


def examined(player):
    return verdict(doctor(None, player.root).findings)


@pytest.mark.parametrize("unpacked", ["ball", "kite"])
@pytest.mark.parametrize("kind", KINDS)
def test_the_add_on_whose_content_is_in_place_wins(player_of, tmp_path, kind, unpacked):
    game, place, *contents = KINDS[kind]
    player, (folder, name) = player_of(game), place.split("/")
    ball, kite = rivals(tmp_path / "new", *({name: content} for content in contents), game)
    player.put(place, contents[unpacked == "kite"])
    right = (f"{unpacked}{ball.suffix} wins, since its content is in {folder}", unpacked)
    addons = game.profile.addon_folder.value

    assert verdict(check([ball, kite], game_folder=player.root).findings) == right
    first, other = (ball, kite) if unpacked == "ball" else (kite, ball)
    player.put(f"{addons}/{first.name}", first.read_bytes())
    assert verdict(check(other, game_folder=player.root).findings) == right
    assert verdict(plan_install([other], player.root).clashes) == right
    player.put(f"{addons}/{other.name}", other.read_bytes())
    assert examined(player) == right
    assert verdict(check(player.root / addons, game_folder=player.root).findings) == right


def test_a_sprite_that_the_game_converted_is_still_known(player):
    rivals(player.root / "My Agents")
    player.put("Images/shared.s16", sprite(RED, as_555=True))
    assert examined(player)[1] == "ball"


def test_before_anything_is_unpacked_the_last_name_wins(player):
    rivals(player.root / "My Agents")
    player.put("My Worlds/Albia/Images/shared.s16", sprite(RED))
    assert examined(player) == ("kite.agents wins when the game comes to unpack it", "kite")


def test_a_file_of_neither_lets_none_win(player):
    rivals(player.root / "My Agents")
    player.put("Images/shared.s16", sprite(GREEN))
    assert examined(player) == ("the game goes on using the copy that is in Images", None)


def test_each_file_has_its_own_winner(player):
    rivals(player.root / "My Agents", FIRST | {"a.wav": b"1"}, SECOND | {"a.wav": b"2"})
    player.put("Images/shared.s16", sprite(RED))
    player.put("Sounds/a.wav", b"2")
    text, winner = examined(player)
    assert winner is None
    assert "for shared.s16, ball.agents wins" in text
    assert "for a.wav, kite.agents wins" in text


def test_an_install_that_replaces_the_file_changes_the_winner(player):
    player.put("My Agents/ball.agents", toy(files=FIRST))
    player.put("Images/shared.s16", sprite(RED))
    loose = player.download("shared.s16", sprite(BLUE))
    text, winner = verdict(check(loose, game_folder=player.root).findings)
    assert (winner, text.endswith("until the other is copied over it")) == ("ball", True)
    assert verdict(plan_install([loose], player.root).clashes)[1] == "shared"


def test_of_two_creatures_1_cobs_the_one_that_was_copied_wins(player_of, tmp_path):
    player = player_of(Game.C1)
    for number, name in enumerate(["Ball", "Kite"]):
        write(tmp_path / "new" / name / f"{name}.cob", toy(Game.C1, name, number + 1, uses="shar"))
        write(tmp_path / "new" / name / "shar.spr", c1_sprite(number + 20))
    player.put("Images/shar.spr", c1_sprite(20))
    text, _ = verdict(check(tmp_path / "new", game_folder=player.root).findings)
    assert text.startswith(f"the file in {tmp_path / 'new' / 'Ball'} wins, since its content is")


def test_a_docked_games_add_ons_are_read_first_and_hide_no_file(host):
    root = editions.proton(host).root
    write(root / "My Agents/a-ball.agents", toy(files=FIRST))
    write(root.parent / "Creatures 3/My Agents/a-kite.agents", toy(Game.C3, "Kite", 101, SECOND))
    findings = doctor(None, root).findings
    assert verdict(findings)[1] == "a-ball"
    assert "hidden-by-name" not in {finding.rule for finding in findings}


def test_hidden_files_and_old_versions_have_a_winner_too(player):
    player.put("My Agents/toy.agents", toy())
    player.put("My Agents/toy-big.agents", toy(name="Kite", species=101))
    player.put("My Agents/toy2.agents", toy(version=2))
    findings = doctor(None, player.root).findings
    assert verdict(findings, ["hidden-by-name"])[1] == "toy"
    assert verdict(findings, ["duplicate-addon"])[1] == "toy2"
