from cobsmith.game.detect.practice import make_practice_game
from cobsmith.game.state.breeds import breed_slots
from cobsmith.game.state.open_game import open_game
from cobsmith.profiles.breeds import Breed, Species
from cobsmith.profiles.games import Game
from tests.support.breeds import body_files, egg_agent, genome, in_game_folders, lay_out
from tests.support.zips import zipped

NORN = {slot: Breed(Species.NORN, slot) for slot in "dpqr"}


def test_each_holder_is_named_as_well_as_the_game_allows(run, tmp_path):
    game = make_practice_game(tmp_path / "game", Game.DS)
    eggs = [
        egg_agent(),
        egg_agent({"moss2.gen": genome(3, NORN["p"])}, "Fern", Genetics_File="moss2"),
        egg_agent({"moss3.gen": genome(3, NORN["d"])}, "Genetic", Genetics_File="moss3"),
    ]
    lay_out(game.root, {f"My Agents/{egg.path}": egg.to_bytes() for egg in eggs})
    for slot in "dpq":
        lay_out(game.root, in_game_folders(body_files(3, NORN[slot], parts="a")))
    download = lay_out(tmp_path, {"Reed.zip": zipped(body_files(3, NORN["r"]))}) / "Reed.zip"
    run("install", download, "--game", game.root, "--yes")
    slots = breed_slots(open_game(game))
    assert len(slots) == 4 * 26
    assert {slot.breed.slot: slot.title for slot in slots if slot.body} == {
        "d": "ChiChi",
        "p": "Fern",
        "q": "loose body files",
        "r": "Reed.zip",
        "y": "Moss",
    }
    assert "".join(slot.breed.slot for slot in slots[:26] if slot.is_free) == "ostuvwxz"
