"""Two breeds in one slot."""

from fnmatch import fnmatch

import pytest

from cobsmith.addon.creature.genome import breeds_named
from cobsmith.addon.load.open import open_addon
from cobsmith.formats.genome import read_any_genome
from cobsmith.profiles.breeds import Breed, moved_name
from cobsmith.profiles.games import Game
from tests.support.breeds import body_files, egg_agent, genome, moss, part_sprite
from tests.support.editions import snapshot
from tests.support.player import rules
from tests.support.rivals import moves


def breed(name, scale, generation=3):
    files = body_files(generation, parts="ab")
    for file in files:
        if not file.endswith(".att"):
            files[file] = part_sprite(file[0], generation, scale)
    return files | {f"{name}.gen": genome(generation)}


def egg(name, scale):
    addon = egg_agent(breed(name.lower(), scale), name, Genetics_File=f"{name.lower()}*")
    return addon.to_bytes()


@pytest.mark.parametrize("afterwards", [False, True])
@pytest.mark.parametrize("game", Game)
def test_a_breed_of_loose_files_moves_to_a_free_slot(player_of, game, afterwards):
    player, generation = player_of(game), game.profile.generation
    empty = snapshot(player.root)
    first, second = breed("moss", 1, generation), breed("fern", 2, generation)
    player.install("moss.zip", first)
    answer = player.install("fern.zip", second, "--force" if afterwards else "--settle")
    if afterwards:
        answer = player.ask("doctor", "--settle", status=None)  # The breeds lack their limbs.
        assert any("may be in a saved world" in each["message"] for each in answer["warnings"])

    [(kind, old, new)] = moves(answer)
    assert (kind, old) == ("slot", moss(generation).code)
    slot = Breed.from_code(new)
    files = {path.name: path.read_bytes() for path in player.root.glob("*/*.*") if path.is_file()}
    assert first.items() <= files.items()
    [own] = (content for name, content in files.items() if name.endswith("fern.gen"))
    assert set(breeds_named(read_any_genome(own))) == {slot}
    for name in second.keys() - {"fern.gen"}:
        assert files[moved_name(name, moss(generation), slot)] == second[name]
    assert "breed-slot-clash" not in rules(player.ask("doctor", status=None))
    assert not player.install("fern.zip", second)["applied"]
    player.run("uninstall", "moss.zip", "fern.zip")
    assert snapshot(player.root) == empty


def test_an_egg_agent_moves_with_its_genome(player):
    player.install("moss.agents", egg("Moss", 1))
    [(_, _, new)] = moves(player.install("fern.agents", egg("Fern", 2), "--settle"))
    addon = open_addon(player.root / "My Agents" / "fern.agents")
    [own] = (a for a in addon.assets if fnmatch(a.name, addon.agents[0].tags["Genetics File"]))
    worn = breeds_named(read_any_genome(own.read()))
    assert set(worn) == {Breed.from_code(new)}
    assert "breed-slot-clash" not in rules(player.ask("doctor", status=None))


def test_sprites_with_no_genome_are_taken_for_a_replacement(player):
    player.install("moss.zip", breed("moss", 1))
    sprites = {name: data for name, data in breed("fern", 2).items() if name != "fern.gen"}
    answer = player.install("coats.zip", sprites, "--settle", status=1)
    assert "no genome that wears" in answer["refusals"][0]["message"]
