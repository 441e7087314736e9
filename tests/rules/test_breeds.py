import json

import pytest

from cobsmith.game.detect.practice import make_practice_game
from cobsmith.profiles.breeds import Breed, Sex, Species
from cobsmith.profiles.games import Game
from tests.support.breeds import (
    body_files,
    breed_files,
    egg_agent,
    genome,
    in_game_folders,
    lay_out,
    part_att,
    part_sprite,
)
from tests.support.zips import zipped

NORN_D, NORN_K = Breed(Species.NORN, "d"), Breed(Species.NORN, "k")
GEAT_Q = Breed(Species.GEAT, "q")


@pytest.fixture
def check(run, tmp_path):
    """Each finding as its severity and rule, and its message. A dict is a folder of files."""

    def found(subject, *options):
        files = subject if isinstance(subject, dict) else {subject.path: subject.to_bytes()}
        folder = lay_out(tmp_path / f"download {len(list(tmp_path.iterdir()))}", files)
        answer = json.loads(run("check", "--json", folder, *options, status=None).stdout)
        return [(f"{f['severity']} {f['rule']}", f["message"]) for f in answer["findings"]]

    return found


@pytest.fixture
def game(tmp_path):
    return make_practice_game(tmp_path / "game", Game.DS).root


def without(files, *prefixes):
    return {name: data for name, data in files.items() if not name.startswith(prefixes)}


@pytest.mark.parametrize("generation", [1, 2, 3])
def test_a_whole_breed_is_clean_in_every_form(check, generation):
    files = breed_files(generation, stages=(0, 2, 4, 5))
    assert check(files) == []
    assert check({"moss.zip": zipped(in_game_folders(files))}) == []


def test_a_whole_egg_agent_is_clean_with_its_files_packed_or_beside_it(check):
    assert check(egg_agent()) == []
    egg = egg_agent({"moss.gen": genome()})
    assert check({egg.path: egg.to_bytes()} | in_game_folders(body_files())) == []


@pytest.mark.parametrize("pack", [dict, egg_agent])
def test_many_gaps_are_one_finding(check, pack):
    files = without(breed_files(), "e00y.c16", "b00y.att")
    files |= {"a00y.c16": part_sprite("a", frames=26), "c00y.att": part_att("c", rows=10)}
    assert check(pack(files)) == [
        (
            "error breed-incomplete",
            "in slot Norn Y, a00y.c16 has 26 frames, not 192; "
            "c00y.att has 10 rows of 4 numbers, not 16 of 4; "
            "every stage lacks the left foot (e00y.c16); the sprites lack b00y.att",
        )
    ]


TWO_STAGES = breed_files(stages=(0, 4))
UNDRAWN = {
    name.replace("00y", "01y"): data for name, data in body_files().items() if "00y.a" in name
}


@pytest.mark.parametrize(
    ("files", "severity", "words"),
    [
        (breed_files(stages=(2, 4)), "error", "no male baby sprites"),
        (breed_files(sexes=[Sex.MALE]), "error", "no female sprites"),
        (without(TWO_STAGES, "m04y"), "warning", "one stage lacks m04y.c16"),
        (without(TWO_STAGES, "m00y", "m04y"), "error", "lacks the tail root"),
        (without(TWO_STAGES, "a44y.att"), "warning", "the sprites lack a44y.att"),
        (breed_files() | {"c01y.att": part_att("c", scale=2)}, "warning", "no sprite for c01y.att"),
        (breed_files() | {"c00y.att": b"junk"}, "error", "c00y.att does not start with a number"),
        (
            breed_files() | {"a00y.att": part_att("c")},
            "error",
            "16 rows of 4 numbers, not 16 of 10",
        ),
        (breed_files() | {"c00y.att": b"\xef\xbb\xbf" + part_att("c")}, "warning", "order mark"),
        (without(breed_files(), "c00y.c") | {"c00y.s16": part_sprite("c")}, "error", "than .c16"),
        (body_files(3, NORN_K) | {"moss.gen": genome(3, NORN_D)}, "warning", "wear only Norn D"),
    ],
)
def test_each_gap_has_its_severity(check, files, severity, words):
    for form in (egg_agent(files), in_game_folders(files)):
        ((verdict, message),) = check(form)
        assert (verdict, words in message) == (f"{severity} breed-incomplete", True)


def test_docking_station_stays_within_a_breed(check, game):
    males = egg_agent(breed_files(sexes=[Sex.MALE], stages=[2]))
    for options in (["--for", "ds"], ["--game", game]):
        assert [verdict for verdict, _ in check(males, *options)] == ["warning breed-incomplete"]
    assert [verdict for verdict, _ in check(males, "--for", "c3")] == ["error breed-incomplete"]


@pytest.mark.parametrize(
    "files",
    [
        body_files(parts="ab") | {"moss.gen": genome(borrowed=dict.fromkeys((2, 3, 4), NORN_D))},
        breed_files() | UNDRAWN,
        body_files(3, NORN_D, parts="ab"),
        {"e00y.c16": part_sprite("e", frames=2)},
    ],
    ids=["borrowed parts", "spare ATT files", "a patch for a stock breed", "a name by chance"],
)
def test_harmless_gaps(check, files):
    assert check(files) == []


def test_a_creature_of_creatures_1_needs_a_tail_only_with_a_tail_gene(check):
    files = body_files(1) | {"moss.gen": genome(1, borrowed={4: Breed(Species.NORN, "8")})}
    ((_, message),) = check(files)
    assert "lacks the tail root and tail tip" in message


def test_two_add_ons_may_make_one_breed(check):
    halves = [egg_agent(breed_files(sexes=[sex]), sex.title()) for sex in Sex]
    found = check({half.path: half.to_bytes() for half in halves})
    assert [verdict for verdict, _ in found] == ["warning breed-slot-clash"]


@pytest.mark.parametrize(
    ("files", "pattern", "verdicts"),
    [
        (breed_files(), "fern*", ["error genome-missing"]),
        (breed_files(), "moss.gen", ["error genome-missing"]),
        (breed_files(), "M?SS", []),
        ({}, "fern", ["warning genome-missing"]),
        ({}, "norn.astro*", ["note genome-missing"]),
        (body_files() | {"norn.moss.gen": genome()}, "norn*", ["warning genome-missing"]),
        ({}, "norn*", []),
    ],
)
def test_an_egg_needs_its_genome(check, files, pattern, verdicts):
    assert [verdict for verdict, _ in check(egg_agent(files, Genetics_File=pattern))] == verdicts


def test_a_parents_genome_is_needed_too(check):
    ((_, message),) = check(egg_agent(Mother_Genetic_File="moss", Father_Genetic_File="fern"))
    assert message.startswith('"Father Genetic File" is "fern"')


def test_the_game_shows_which_genomes_a_pattern_finds(check, game):
    bare = egg_agent({})
    assert [verdict for verdict, _ in check(bare, "--game", game)] == ["error genome-missing"]
    lay_out(game, {"Genetics/mossy.gen": genome(3, NORN_D)})
    assert check(bare, "--game", game) == []
    ((verdict, message),) = check(egg_agent(), "--game", game)
    assert (verdict, "also matches mossy.gen" in message) == ("warning genome-missing", True)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("moss.gen", b"hello", "this is not a genome"),
        ("moss.gen", genome()[:40], "no end marker"),
        ("moss.gen", genome(2, NORN_D), "a genome of Creatures 2"),
        ("spare.att", b"junk", 'starts with "junk"'),
    ],
)
def test_a_damaged_genome_or_att_file(check, name, content, words):
    verdict, message = check(egg_agent(breed_files() | {name: content}))[0]
    assert (verdict, words in message) == ("error damaged-file", True)


def test_a_gallery_that_names_no_sprite(check):
    ((verdict, message),) = check(egg_agent(Egg_Gallery_male="nothing"))
    assert (verdict, '"Egg Gallery male" is "nothing"' in message) == (
        "warning breed-incomplete",
        True,
    )


def test_a_genetic_breed_is_checked_for_the_slots_that_it_wears(check, game):
    genetic = egg_agent({"moss.gen": genome(3, NORN_D, borrowed={0: GEAT_Q})})
    wears = "a genome wears the breed in slot Geat Q, which "
    assert check(genetic) == [("note breed-missing", wears + "does not come with it")]
    assert check(genetic, "--game", game) == [("warning breed-missing", wears + "the game lacks")]
    lay_out(game, in_game_folders(body_files(3, GEAT_Q, parts="a")))
    assert check(genetic, "--game", game) == []


def test_the_doctor_checks_a_breed_that_is_installed_as_loose_files(run, game):
    def messages():
        answer = json.loads(run("doctor", "--json", "--game", game, status=None).stdout)
        return [finding["message"] for finding in answer["findings"]]

    borrower = {"moss.gen": genome(borrowed={4: NORN_D}), "other.gen": genome(3, GEAT_Q)}
    official = body_files(3, NORN_K, parts="ab")
    lay_out(game, in_game_folders(without(body_files(), "m", "n") | borrower | official))
    assert messages() == []
    (game / "Images/e40y.c16").unlink()
    assert messages() == ["in slot Norn Y, every stage lacks the left foot (e40y.c16)"]


def test_only_a_genome_that_is_meant_for_loose_sprites_must_wear_them(check, run, game):
    sprites = in_game_folders(body_files(3, GEAT_Q))
    genetic = egg_agent({"moss.gen": genome(3, NORN_D)}).to_bytes()
    assert "wear only Norn D" in check(sprites | {"moss.agents": genetic})[0][1]
    assert check(sprites | {"moss.agents": egg_agent().to_bytes()}) == []
    lay_out(game, sprites | {"My Agents/moss.agents": genetic})
    assert "breed-incomplete" not in run("doctor", "--json", "--game", game, status=None).stdout
