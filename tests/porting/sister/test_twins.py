import pytest

import cobsmith
from cobsmith.porting.notes import TODO, Fit
from tests.support.classic import SOUND, saved, stand_in
from tests.support.corpus import corpus_files
from tests.support.sprites import blank_c16

MAKE = 'inst\nnew: simp 2 21 40000 "toyy" 2 0 500\n'
HERE = "mvto posx posy\n"
C3_SOUND, C3_SPRITE, C3_OBJECT = "open", "potions", "2 21 4"


def event(code, number=1):
    return f"scrp 2 21 40000 {number}\n{code}\nendm\n"


@pytest.fixture
def port(tmp_path):
    """Port one agent, and give the result with the new block as the project builds it."""

    def port_agent(game, script, *, tags=(), needs=(), files=(), **options):
        addon = cobsmith.new(game)
        agent = addon.add_agent("Toy")
        agent.set_scripts([script])
        agent.tags.update(tags)
        for name, content in {"toyy.c16": stand_in("toyy.c16"), **dict(files)}.items():
            addon.add_asset(name, content)
        agent.set_dependencies((name, None) for name in ["toyy.c16", *dict(files), *needs])
        file, to = saved(addon, tmp_path / "toy.agents"), "c3" if game == "ds" else "ds"
        ported = cobsmith.port(file, to, tmp_path / "port", force=True, **options)
        old, twin = cobsmith.build(ported.folder).addon.agents
        assert (old.game, dict(old.tags), twin.game) == (game, dict(agent.tags), to)
        return ported, twin

    return port_agent


def said(ported):
    """Each note's fit and rule, with the line that it points at."""

    def line(at):
        return (ported.folder / at.file).read_text("utf-8").splitlines()[at.line - 1].strip()

    return [(note.fit, note.rule, line(note.at)) for note in ported.notes]


def test_each_game_gets_its_block_under_a_name_of_its_own(port):
    ported, twin = port("ds", MAKE + HERE)
    assert (twin.block_id, twin.name, twin.tags["Agent Bioenergy Value"]) == ("AGNT", "Toy (C3)", 0)
    assert (ported.notes, twin.scripts[0].text) == ([], MAKE + HERE)
    catalogue = {"toy.catalogue": b'TAG "Agent Help 2 21 40000" "Toy" "It spins."'}
    _, twin = port("c3", MAKE + HERE, files=catalogue)
    assert (twin.block_id, twin.name, twin.description) == ("DSAG", "Toy (DS)", "It spins.")


@pytest.mark.parametrize(
    "placing", ["mvto 5440 3580", "setv va00 rand 5400 5500 setv va01 3580 MVSF va00 va01"]
)
def test_a_place_in_creatures_3_becomes_the_injector(port, placing):
    ported, twin = port("c3", f"{MAKE}{placing} velo 30 -3\ncmra 5000 3400 0 cmrt 0\n")
    moved, dropped = said(ported)
    assert moved[:2] == (Fit.APPROXIMATE, "sister-place")
    assert moved[2].startswith("* Start at the injector")
    assert dropped == (Fit.DROPPED, "sister-place", "* Left out: cmra 5000 3400 0")
    names = [command.name for command in twin.scripts[0].facts.program.commands]
    assert names[-3:] == ["mvsf", "velo", "cmrt"]
    assert 'game "CreatorX"' in twin.scripts[0].text


def test_a_test_of_the_old_place_does_not_kill_the_moved_object(port):
    placing = "setv va00 5400 addv va00 40\ndoif tmvt va00 3580 ne 1\nkill targ stop\nendi\n"
    ported, twin = port("c3", f"{MAKE}{placing}mvto va00 3580\n")
    code = [command.code for command in twin.scripts[0].facts.program.commands]
    assert (ported.complete, code[4], code[-1]) == (True, "doif 1 ne 1", "mvsf va98 va99")


def test_objects_that_start_together_keep_their_distance(port):
    _, twin = port("c3", f"{MAKE}mvto 5440 3580\n{MAKE}mvto 5500 3580\n")
    assert "addv va98 60\nmvsf va98 va99" in twin.scripts[0].text


@pytest.mark.parametrize(
    "script",
    [f"{MAKE}mvto 5440 3580\n{MAKE}mvto 900 700\n", MAKE + HERE + event("mvto 900 700")],
)
def test_fittings_and_later_moves_are_left_to_a_person(port, script):
    ported, twin = port("c3", script)
    assert {(fit, rule, line[: len(TODO) + 2]) for fit, rule, line in said(ported)} == {
        (Fit.TODO, "sister-place", f"* {TODO}")
    }
    assert "mvto 900 700" in twin.scripts[0].text


@pytest.mark.parametrize(
    "script",
    [
        f"{MAKE}doif gmap 900 700 ne -1\nmvto 900 700\nelse\nmvto 6100 9200\nendi\n",
        f'setv va00 addm 800 600 400 400 "back"\n{MAKE}mvto 900 700\n',
        f"{MAKE}{HERE}rscr\nmvto 900 700\n",
    ],
)
def test_a_place_that_the_agent_has_seen_to_is_left(port, script):
    ported, twin = port("c3", script)
    assert twin.scripts[0].text == script
    assert ported.complete


def test_creatures_3_gets_a_stand_in_for_the_injector(port):
    ported, twin = port("ds", f'{MAKE}mvsf game "CreatorX" game "CreatorY"\r\n')
    assert [note.rule for note in ported.notes] == ["sister-place"]
    assert "mvsf va98 va99" in twin.scripts[0].text
    assert twin.scripts[0].text.index("5440") < twin.scripts[0].text.index("new:")


def test_commands_of_one_game_are_mended_dropped_or_marked(port):
    code = 'volm 0 -50 alph 9 1 pose 1\nsets va00 lowa "A"\nsets va00 lowa "B"'
    ported, twin = port("ds", MAKE + HERE + event(code) + event("pose 1", 10))
    notes = said(ported)
    assert notes[:2] == [
        (Fit.APPROXIMATE, "sister-command", "volm -50"),
        (Fit.DROPPED, "sister-command", "* Left out: alph 9 1"),
    ]
    assert [(fit, rule) for fit, rule, _ in notes[2:]] == [
        (Fit.TODO, "sister-command"),
        (Fit.TODO, "sister-constructor"),
    ]
    assert '"lowa", here and 1 more' in notes[2][2]
    assert [c.name for c in twin.scripts[0].facts.program.commands].count("pose") == 2

    ported, twin = port("c3", MAKE + HERE + event('volm -50\nsetv va00 pray size "x"'))
    assert "volm 0 -50" in twin.scripts[0].text
    assert [note.fit for note in ported.notes] == [Fit.APPROXIMATE, Fit.TODO]


def test_the_old_games_files_are_packed_if_they_are_supplied(port, tmp_path):
    script = MAKE + HERE + event(f'snde "{C3_SOUND}"\ngall "{C3_SPRITE}" 0')
    ported, twin = port("c3", script, needs=[f"{C3_SOUND}.wav"])
    assert sorted(note.fit for note in ported.notes) == [Fit.DROPPED, Fit.DROPPED, Fit.TODO]
    assert [each.name for each in twin.dependencies] == ["toyy.c16"]

    files = {f"Sounds/{C3_SOUND.upper()}.WAV": SOUND, f"Images/{C3_SPRITE}.s16": stand_in("x.s16")}
    for name, content in files.items():
        (tmp_path / "game" / name).parent.mkdir(parents=True)
        (tmp_path / "game" / name).write_bytes(content)
    ported, twin = port("c3", script, from_game=tmp_path / "game")
    assert (ported.notes, twin.scripts[0].text) == ([], script)
    wanted = ["toyy.c16", f"{C3_SOUND}.wav", f"{C3_SPRITE}.s16"]
    assert [each.name for each in twin.dependencies] == wanted
    assert [asset.name for asset in twin.addon.assets] == wanted


@pytest.mark.parametrize(
    ("code", "fit", "rule"),
    [
        (f"rtar {C3_OBJECT}\npose 0", Fit.TODO, "sister-object"),
        (f"rtar {C3_OBJECT}\ndoif targ ne null\npose 0\nendi", Fit.APPROXIMATE, "sister-object"),
        (f'new: simp {C3_OBJECT} "toyy" 1 0 5\n{HERE}', Fit.TODO, "sister-object"),
        ('sets va00 read "short_chemical_names" 0', Fit.TODO, "sister-catalogue"),
    ],
)
def test_the_old_games_objects_and_texts_are_reported(port, code, fit, rule):
    ported, _ = port("c3", MAKE + HERE + event(code))
    assert [(note.fit, note.rule) for note in ported.notes] == [(fit, rule)]


def test_the_preview_and_the_camera_suit_the_new_injector(port):
    tags = {
        "Agent Animation File": "toyy.c16",
        "Agent Animation String": "0 1 255",
        "Agent Sprite First Image": 3,
        "Camera X": 900,
        "Camera Y": 9000,
    }
    ported, twin = port("ds", MAKE + HERE, tags=tags)
    assert (twin.tags["Agent Animation String"], twin.preview.frames) == ("3 4 255", (3, 4))
    assert "Camera X" not in twin.tags
    assert said(ported) == [(Fit.DROPPED, "sister-place", 'name = "Toy (C3)"')]


def test_what_creatures_3_rejects_in_a_packed_file_is_hand_work(port):
    files = {"toy.catalogue": b'TAG OVERRIDE "mine" "text"\n', "tiny.c16": blank_c16(1, 1)}
    ported, _ = port("ds", MAKE + HERE + event('gall "tiny" 0'), files=files)
    assert [(note.fit, note.rule) for note in ported.notes] == [
        (Fit.TODO, "sister-catalogue"),
        (Fit.TODO, "frame-too-small"),
    ]


def test_an_agent_that_has_both_blocks_is_refused(port, tmp_path):
    ported, _ = port("ds", MAKE + HERE)
    for game in ("c3", "ds"):
        with pytest.raises(cobsmith.CannotPortError, match="already has a block"):
            cobsmith.port(ported.folder, game, tmp_path / "again")
    assert not (tmp_path / "again").exists()


@pytest.mark.parametrize("file", corpus_files("pray/*/p*.agents", "pray/*/[t-z]*.agents"))
def test_real_agents_gain_a_block_whose_marks_are_the_reports(file, tmp_path):
    games = cobsmith.open(file).games
    if len(games) > 1:
        with pytest.raises(cobsmith.CannotPortError):
            cobsmith.port(file, "ds", tmp_path / "port")
        return
    ported = cobsmith.port(file, "c3" if "ds" in games else "ds", tmp_path / "port")
    findings = cobsmith.check(ported.folder, select=["port-todo"]).findings
    marks = {at.line for finding in findings for at in finding.locations}
    todo = [note.at for note in ported.notes if note.fit is Fit.TODO]
    assert marks == {at.line for at in todo if at.file.endswith(".cos")}


def test_a_value_whose_type_differs_is_marked_where_it_no_longer_fits(port):
    code = "doif from ne null\ntarg from\nendi\nsetv va00 from\ndoif from eq 5\nendi"
    _, twin = port("ds", MAKE + HERE + event(code))
    lines = twin.scripts[0].text.splitlines()
    marked = [lines[number + 1] for number, line in enumerate(lines) if TODO in line]
    assert marked == ["setv va00 from", "doif from eq 5"]
