import re
import wave
from io import BytesIO

import pytest
from PIL import Image

from cobsmith import check, renumber
from cobsmith.caos.analysis.lint import pitfalls
from cobsmith.caos.classifier import Classifier
from cobsmith.caos.engine_loader import hazards
from cobsmith.edits.numbering import stock_object
from cobsmith.examples.kinds import Kind
from cobsmith.examples.starters import Starter
from cobsmith.formats.catalogue import read_catalogue
from cobsmith.formats.genome import Gene, Genome, write_genome
from cobsmith.formats.sprites.codec import encode_sprite, read_sprite
from cobsmith.profiles.games import Game, Variant
from cobsmith.project.compiling import compile_project
from tests.support.sprites import noise, sprite


def compiled(folder):
    result = compile_project(folder)
    assert result.warnings == []
    return result


@pytest.mark.parametrize("game", Game)
def test_a_new_toy_is_complete(run, tmp_path, game):
    run("new", tmp_path / "toy", "--for", game, "--species", 199)
    addon = compiled(tmp_path / "toy").addon
    (agent,) = addon.agents
    assert (agent.name, agent.game) == ("Toy", game)
    assert agent.preview is not None

    code, removal = [script.facts for script in agent.scripts], agent.remover.facts
    for facts in (*code, removal):
        assert [*facts.program.problems, *pitfalls(facts.program)] == []
    classifier = Classifier(2, 13 if game in (Game.C1, Game.C2) else 21, 199)
    assert [made.classifier for facts in code for made in facts.created] == [classifier]
    assert [kill.classifier for kill in removal.kills] == [classifier]
    installed = {script.key for facts in code for script in facts.scripts}
    assert {script.key for script in removal.removed_scripts} == installed
    assert {key.event for key in installed} == {1, 2, 3, 5}

    for use in (use for facts in code for use in facts.files):
        content = addon.asset(use.candidates[0]).read()
        if use.frames:
            assert len(read_sprite(content).frames) == use.frames
        else:
            with wave.open(BytesIO(content)) as sound:
                assert sound.getparams()[:3] == (1, 2, 22_050)
    if game is not Game.C1:
        assert {d.name for d in agent.dependencies} == {asset.name for asset in addon.assets}


GENERA = {
    "toy": {"c1": [13], "c2": [13], "c3": [21], "ds": [21]},
    "food": {"c1": [6], "c2": [6], "c3": [11], "ds": [11]},
    "vendor": {"c1": [8, 6], "c2": [8, 6], "c3": [23, 11], "ds": [23, 11]},
    "plant": {"c1": [4], "c2": [4, 25], "c3": [4, 8], "ds": [4, 8]},
}


@pytest.mark.parametrize("game", Game)
@pytest.mark.parametrize("kind", Kind)
def test_each_kind_is_complete_clean_and_formatted(run, tmp_path, kind, game):
    said = run("new", tmp_path / "it", "--for", game, "--kind", kind, "--species", 199).stdout
    report = check(tmp_path / "it")
    assert (report.addons, report.findings) == (1, [])
    run("format", "--check", tmp_path / "it")

    addon = compiled(tmp_path / "it").addon
    (agent,) = addon.agents
    code, removal = [script.facts for script in agent.scripts], agent.remover.facts
    classifiers = [Classifier(2, genus, 199) for genus in GENERA[kind][game]]
    assert " and ".join(map(str, classifiers)) in said
    assert {made.classifier for facts in code for made in facts.created} == set(classifiers)
    assert [kill.classifier for kill in removal.kills] == classifiers
    installed = {script.key for facts in code for script in facts.scripts}
    assert {script.key for script in removal.removed_scripts} == installed
    if kind is not Kind.TOY:  # Something can be eaten.
        assert (*classifiers[-1], 17 if game is Game.C1 else 12) in installed

    (drawn,) = (asset for asset in addon.assets if asset.name[-4:] in (".spr", ".s16", ".c16"))
    frames = read_sprite(drawn.read()).frames
    assert len({frame.pixels.tobytes() for frame in frames}) > 2
    own = frames[:-1] if classifiers[1:] else frames
    assert len({frame.pixels.shape for frame in own}) == 1  # Or a pose could push it into a floor.

    for old in classifiers:
        renumber(tmp_path / "it", old, old._replace(species=198))
    texts = (p for p in tmp_path.rglob("*") if p.suffix in (".cos", ".toml", ".catalogue"))
    assert [path.name for path in texts if re.search(rb"(?<!attr) 199", path.read_bytes())] == []


def test_a_new_project_with_no_kind_is_the_toy(run, tmp_path):
    def files(*options):
        run("new", tmp_path / "kite", "--for", "ds", "--force", *options)
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    assert files() == files("--kind", "toy")


def test_a_stock_classifier_of_the_product_is_warned_of(run, tmp_path):
    species = next(n for n in range(1, 99) if stock_object(Classifier(2, 11, n), Variant.DS))
    result = run("new", tmp_path / "it", "--for", "ds", "--kind", "vendor", "--species", species)
    assert f"2 11 {species} is " in result.stderr


@pytest.mark.parametrize(
    ("folder", "name", "file_name"),
    [
        ("my-big_toy", "My Big Toy", "my_big_toy.agents"),
        ("Zoë's $5 café", "Zoë's 5 Café", "zoes_5_cafe.agents"),
        ("おもちゃ", "New Toy", "new_toy.agents"),
        ("x" * 70, "X" + "x" * 59, "x" * 60 + ".agents"),
    ],
)
def test_any_folder_name_gives_a_name_that_the_game_takes(run, tmp_path, folder, name, file_name):
    run("new", tmp_path / folder, "--for", "DS")
    result = compiled(tmp_path / folder)
    (agent,) = result.addon.agents
    assert (agent.name, result.file_name) == (name, file_name)
    assert hazards(agent.scripts[0].facts.program) == []
    catalogue = read_catalogue(result.addon.asset(file_name.replace("agents", "catalogue")).read())
    assert (catalogue.problems, catalogue.entries[0].strings[0]) == ([], name)


def test_two_toys_share_neither_species_nor_file_names():
    first, second = (Starter.named(name, Game.DS) for name in ("Ball One", "Ball Two"))
    assert first.species != second.species and first.stem != second.stem


def test_an_egg_agent_from_a_genome_and_two_portraits(run, tmp_path):
    genome = write_genome(Genome((Gene(2, 1, body=bytes(65)),)))
    (tmp_path / "Norn.Moss.GEN").write_bytes(genome)
    (tmp_path / "him.c16").write_bytes(encode_sprite(sprite(noise(5, 5))))
    Image.new("RGB", (7, 7), "red").save(tmp_path / "her.png")
    run(
        *("new", tmp_path / "moss", "--egg", "--genome", tmp_path / "Norn.Moss.GEN"),
        *("--male", tmp_path / "him.c16", "--female", tmp_path / "her.png"),
    )
    addon = compiled(tmp_path / "moss").addon
    (egg,) = addon.agents
    assert (egg.block_id, egg.tags["Script Count"]) == ("EGGS", 0)
    assert addon.asset(egg.tags["Genetics File"] + ".gen").read() == genome
    assert addon.asset(egg.tags["Egg Glyph File"]).read() == (tmp_path / "him.c16").read_bytes()
    assert read_sprite(addon.asset(egg.tags["Egg Glyph File 2"]).read()).frames[0].width == 7
    assert len(egg.dependencies) == 3


def test_an_egg_agent_builds_before_it_has_a_genome(run, tmp_path):
    assert "no genome" in run("new", tmp_path / "moss", "--for", "c3", "--egg").stderr
    assert compiled(tmp_path / "moss").addon.agents[0].tags["Genetics File"] == "norn*"


def test_a_folder_in_use_needs_force_and_keeps_other_files(run, tmp_path):
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts" / "mine.cos").write_text("inst")
    assert "--force" in run("new", tmp_path, "--for", "c2", status=2).stderr
    run("new", tmp_path, "--for", "c2", "--force")
    assert (tmp_path / "scripts" / "mine.cos").read_text() == "inst"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "say which game"),
        (["--for", "c1", "--egg"], "only Creatures 3"),
        (["--egg", "--kind", "food"], "has no --kind"),
        (["--for", "c1", "--species", "256"], "from 1 to 255"),
        (["--for", "ds", "--species", "0"], "from 1 to"),
        (["--for", "ds", "--male", "x.png"], "go with --egg"),
        (["--egg", "--genome", __file__], "does not start with dna3"),
        (["--egg", "--female", __file__], "neither a sprite file nor a picture"),
    ],
)
def test_refusals_leave_nothing(run, tmp_path, options, cause):
    assert cause in run("new", tmp_path / "toy", *options, status=2).stderr
    assert list(tmp_path.iterdir()) == []
