"""Drafts: that they last, that every edit can be undone, and that their parts keep their ids."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from cobsmith.diagnostics import Location
from cobsmith.editor import draft as draft_module
from cobsmith.editor import store
from cobsmith.editor.edit import Edit, make, question_before
from cobsmith.editor.files import UnusableNameError, contents_of, replacements_by
from cobsmith.editor.places import place_of
from cobsmith.editor.session import new_session, session_of
from cobsmith.editor.state import state_of
from cobsmith.editor.store import Deed, StaleError
from cobsmith.editor.workbench import Workbench
from cobsmith.errors import CobsmithError
from cobsmith.examples.kinds import Kind
from cobsmith.formats.sprites.codec import read_sprite
from cobsmith.formats.sprites.kinds import PixelFormat
from cobsmith.limits import DEFAULT_LIMITS
from cobsmith.profiles.games import Game
from cobsmith.studio.views import findings_of
from tests.support.studio_samples import png, snapshot, sprite, toy

SAMPLES = Path(__file__).with_name("samples")


@pytest.fixture
def restart(tmp_path):
    """A workbench that knows nothing but what is on disk."""
    return lambda: Workbench(tmp_path / "Drafts", DEFAULT_LIMITS)


@pytest.fixture
def start(restart):
    bench = restart()
    return lambda session: bench.get(bench.add(session))


def every_edit(game):
    description = "Agent Description" if game == "ds" else "Description"
    yield Edit("name", text="Bell")
    yield Edit("field", tag=description, text="Café\nau lait")
    yield Edit("add-script")
    yield Edit("script", text="* Mine.\ninst\nendm")
    yield Edit("derive-remover", on=False)
    yield Edit("remover", text="inst\n* Half typ")
    yield Edit("rename-file", text="bell")
    yield Edit("remove-file", number=1)
    yield Edit("remove-script")
    if game != "c1":
        yield Edit("derive-dependencies", on=False)
        yield Edit("dependencies", text="more.wav")
        yield Edit("add-agent")
        yield Edit("remove-agent", agent=1)
    if game == "ds":
        yield Edit("add-field", tag="Mine", text="7")
        yield Edit("switch-field", tag="Mine")
        yield Edit("remove-field", tag="Mine")
        yield Edit("add-twin")


@pytest.mark.parametrize("game", ["c1", "c2", "ds"])
def test_every_edit_outlasts_the_studio_and_can_be_undone_and_redone(start, restart, game):
    draft = start(new_session("Ball", Game(game), Kind.TOY))
    states = [state_of(draft.session)]
    for edit in every_edit(game):
        make(draft, edit)
        states.append(state_of(draft.session))
        assert states[-1] != states[-2], edit
        assert state_of(restart().get(draft.key).session) == states[-1], edit
    draft = restart().get(draft.key)
    for state in reversed(states[:-1]):
        draft.undo()
        assert state_of(draft.session) == state
    assert draft.to_undo is None
    for state in states[1:]:
        draft.redo()
        assert state_of(draft.session) == state
    with pytest.raises(CobsmithError, match="nothing to redo"):
        draft.redo()


def test_a_burst_of_typing_is_one_step_and_a_new_edit_ends_redo(start, monkeypatch):
    monkeypatch.setattr(draft_module, "_PAUSE_SECONDS", 1e6)
    monkeypatch.setattr(draft_module, "_BURST_SECONDS", 1e6)
    draft = start(session_of(toy("Ball")))
    for text in ("B", "Be", "Bell"):
        make(draft, Edit("name", text=text))
    assert draft.undo().words == "typing the name"
    assert (draft.session.forms[0].name, draft.session.unsaved) == ("Ball", False)
    make(draft, Edit("name", text="Kite"))
    assert draft.to_redo is None
    monkeypatch.setattr(draft_module, "_PAUSE_SECONDS", 0)
    make(draft, Edit("name", text="Kites"))
    draft.undo()
    assert draft.session.forms[0].name == "Kite"


def test_undo_goes_back_past_a_save(start, restart, tmp_path):
    draft = start(session_of(toy("Ball", "c1")))
    make(draft, Edit("name", text="Bell"))
    with draft.saving() as session:
        path = session.save_copy(tmp_path / "made", "bell")
    draft = restart().get(draft.key)
    assert not draft.session.unsaved
    draft.undo()
    assert (draft.session.forms[0].name, draft.session.unsaved) == ("Ball", True)
    assert draft.session.save_over() == path


def test_an_edit_that_cannot_be_stored_never_happened(start, monkeypatch):
    draft = start(session_of(toy("Ball")))
    monkeypatch.setattr(store, "_DROP_UNUSED_PIECES", "no statement")
    with pytest.raises(CobsmithError, match="cannot be used"):
        make(draft, Edit("name", text="Bell"))
    assert (draft.session.forms[0].name, draft.revision) == ("Ball", 1)


def test_two_studios_do_not_overwrite_each_other(start, restart):
    mine, other = start(session_of(toy("Ball"))), restart()
    theirs = other.get(mine.key)
    make(mine, Edit("name", text="Mine"))
    with pytest.raises(StaleError):
        make(theirs, Edit("name", text="Theirs"))
    assert other.get(mine.key).session.forms[0].name == "Mine"


def test_typing_in_a_large_addon_stores_little_and_old_steps_go(start, tmp_path, monkeypatch):
    monkeypatch.setattr(store, "MOST_STEPS", 3)
    monkeypatch.setattr(draft_module, "_PAUSE_SECONDS", 0)
    addon = toy("Ball", "c2")
    addon.add_asset("loud.wav", Random(1).randbytes(1_000_000))
    draft = start(session_of(addon))
    for length in range(1, 20):
        make(draft, Edit("name", text="B" * length))
    assert (tmp_path / "Drafts" / f"{draft.key}.sqlite3").stat().st_size < 1_400_000
    for _ in range(3):
        draft.undo()
    assert draft.to_undo is None
    assert draft.addon.asset("loud.wav").read() == addon.asset("loud.wav").read()


def test_an_id_finds_its_part_after_others_have_gone(start):
    addon = toy("Ball", "c2")
    for name in ("aaaa.wav", "bbbb.wav", "cccc.wav"):
        addon.add_asset(name, b"RIFF")
    draft = start(session_of(addon))
    files = [draft.session.id_of(asset) for asset in draft.addon.assets]
    scripts = [field.id for field in draft.session.forms[0].script_fields]
    make(draft, Edit("remove-file", part=files[0]))
    make(draft, Edit("remove-file", part=files[1]))
    make(draft, Edit("remove-script", part=scripts[0]))
    make(draft, Edit("script", part=scripts[1], text="inst\nendm"))
    assert [asset.name for asset in draft.addon.assets] == ["cccc.wav"]
    assert [script.text for script in draft.addon.agents[0].scripts] == ["inst,endm"]
    for edit in (Edit("remove-file", part=files[0]), Edit("script", part=scripts[0])):
        with pytest.raises(CobsmithError, match="has been removed"):
            make(draft, edit)


def test_the_stored_sample_opens_whole(restart, tmp_path):
    shutil.copytree(SAMPLES / "drafts-1", tmp_path / "Drafts")
    ((key, head),) = restart().listed().heads.items()
    draft = restart().get(key)
    (form,) = draft.session.forms
    assert (head.standing.title, head.standing.unsaved, form.derives_remover) == (
        "Kite",
        True,
        True,
    )
    assert form.script_fields[0].typed.startswith("* A comment that the COB drops.\n")
    assert list(draft.session.build()) == ["kite.cob", "kite.rcb", "kite.spr"]
    assert draft.to_redo.words == "removing kite.spr"
    assert draft.undo().words == "adding kite.spr"


def test_a_damaged_or_newer_draft_is_named_and_left_alone(start, restart, tmp_path):
    good, newer = (start(session_of(toy(name))).key for name in ("Ball", "Bell"))
    with closing(sqlite3.connect(tmp_path / "Drafts" / f"{newer}.sqlite3")) as database:
        database.execute("PRAGMA user_version = 2")
    (tmp_path / "Drafts" / "bad.sqlite3").write_bytes(b"Not a database." * 20)
    before = snapshot(tmp_path)
    heads, problems = restart().listed()
    assert list(heads) == [good]
    said = {Path(problem.at.file).stem: problem.message for problem in problems}
    assert "newer cobsmith" in said[newer]
    assert "cannot be used" in said["bad"]
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    "damage",
    [
        "draft SET standing = substr(standing, 2)",
        "draft SET standing = replace(standing, 'on_disk', 'on_dusk')",
        "draft SET standing = json_set(standing, '$.games[0]', 'dx')",
        "draft SET changed_at = 1e300",
        "draft SET step = 9",
        "steps SET edit = '[' WHERE number = 0",
        "steps SET form = replace(form, 'first_tags', 'first_togs') WHERE number = 0",
        "pieces SET digest = 'x' || digest",
        "pieces SET content = CAST(content || 'x' AS BLOB)",
    ],
)
def test_damage_that_sqlite_does_not_notice_is_named(damage, start, restart, tmp_path):
    good, bad = (start(session_of(toy(name))) for name in ("Ball", "Bell"))
    make(bad, Edit("name", text="Gong"))
    with closing(sqlite3.connect(tmp_path / "Drafts" / f"{bad.key}.sqlite3")) as database, database:
        database.execute(f"UPDATE {damage}")
    assert good.key in restart().listed().heads
    with pytest.raises(CobsmithError, match=f"{bad.key}.*the file is damaged"):
        restart().get(bad.key).undo()


def test_a_length_that_sqlite_cannot_allocate_is_damage(start, restart, tmp_path):
    good = start(session_of(toy("Ball"))).key
    shutil.copy(Path(__file__).with_name("huge-cell.sqlite3"), tmp_path / "Drafts" / "bad.sqlite3")
    heads, (problem,) = restart().listed()
    assert (list(heads), problem.message) == (
        [good],
        "the draft cannot be used: the file is damaged",
    )


def test_what_the_first_release_rescued_is_taken_in_once(restart, tmp_path):
    rescued = shutil.copytree(SAMPLES / "unsaved-work-1", tmp_path / "Unsaved work")
    (rescued / "2026-01-01 x" / "torn").mkdir(parents=True)
    (rescued / "2026-01-01 x" / "torn" / "torn.agents").write_bytes(b"PRAY?")
    before, bench = snapshot(rescued), restart()
    bench.take_in(rescued)
    heads, problems = bench.listed()
    assert ["torn" in problem.at.file for problem in problems] == [True]
    built = {}
    for key in heads:
        session = bench.get(key).session
        assert session.unsaved
        assert session.forms[0].derives_remover
        built |= session.build()
        bench.close(key)
    assert built == {Path(name).name: data for name, data in before.items() if "torn" not in name}
    bench.take_in(rescued)
    assert bench.listed().heads == {}
    assert before.items() <= snapshot(rescued).items()


@pytest.mark.parametrize("typed", ["2030-31-12", "2030-02-30", "30-12-31", "2030-00-01", "soon"])
def test_a_day_that_does_not_exist_is_refused(typed):
    form = session_of(toy("Ball", "c1")).form(0)
    with pytest.raises(CobsmithError, match=r"no such day|not a date"):
        form.set_field("Expiry Date", typed)
    form.set_field("Expiry Date", "2032-2-29")
    assert form.agent.tags["Expiry Date"] == "2032-02-29"


def test_a_tag_keeps_its_zeros_and_can_change_its_kind():
    form = session_of(toy("Ball")).form(0)
    form.add_field("Agent", "007")
    assert form.agent.tags["Agent"] == "007"
    form.switch_field("Agent")
    assert form.agent.tags["Agent"] == 7
    with pytest.raises(CobsmithError, match="would be 8"):
        form.set_field("Agent", "008")
    form.switch_field("Agent")
    form.set_field("Agent", "008")
    assert form.agent.tags["Agent"] == "008"


def test_redrawing_keeps_the_pixel_format_and_can_keep_the_other_frames(tmp_path):
    addon = toy("Ball")
    addon.add_asset("ball.c16", sprite("ball.c16", 3, PixelFormat.RGB555))
    (picture := tmp_path / "Ball.png").write_bytes(png((5, 5)))
    assert replacements_by(addon, contents_of(addon, [picture])) == [("ball.c16", 3, 1)]
    redrawn = read_sprite(contents_of(addon, [picture], keep_frames=True)["ball.c16"], "ball.c16")
    assert redrawn.pixel_format is PixelFormat.RGB555
    assert redrawn.frames[0].width == 5
    assert redrawn.frames[1:] == read_sprite(addon.assets[0].read(), "ball.c16").frames[1:]


@pytest.mark.parametrize("name", ["", "brick", "a b ", "brik.c16"])
def test_a_c1_sprite_needs_a_name_that_a_script_can_use(tmp_path, name):
    (picture := tmp_path / "My Brick.png").write_bytes(png())
    with pytest.raises(UnusableNameError):
        contents_of(toy("Ball", "c1"), [picture], name)
    assert list(contents_of(toy("Ball", "c1"), [picture], "brik")) == ["brik.spr"]


def test_only_a_page_is_asked_and_only_when_work_would_be_replaced():
    session, tick = session_of(toy("Ball")), Edit("derive-remover", on=True, revision=1)
    session.form(0).set_remover("outs 1")
    assert "differs" in question_before(session, tick)
    assert question_before(session, Edit("derive-remover", on=True)) is None
    session.form(0).set_remover("")
    assert question_before(session, tick) is None
    session.form(0).set_dependencies("more.wav")
    assert "more.wav" in question_before(session, Edit("derive-dependencies", on=True, revision=1))


def test_a_rename_keeps_comments_ids_and_derived_lists(start):
    draft = start(new_session("Ball", Game.C2, None))
    with draft.editing(Deed("adding")) as session:
        session.add_files({"boom.wav": b"RIFF"})
    typed = "* Loud.\ninst\n  snde boom\nendm\n\nscrp 2 13 9 1\n  * boom\n  sndc boom\nendm"
    make(draft, Edit("script", text=typed))
    (before,) = draft.session.form(0).script_fields
    make(draft, Edit("rename-file", text="bang"))
    (after,) = draft.session.form(0).script_fields
    assert (after.id, after.typed) == (
        before.id,
        typed.replace("e boom", "e bang").replace("c boom", "c bang"),
    )
    assert draft.session.form(0).dependencies == "bang.wav"


def test_a_place_leads_to_its_agent_and_to_the_line_as_typed():
    session = new_session("Ball", Game.C2, None)
    session.add_agent(0)
    session.form(1).set_script(0, "* One\n\ninst\n* Two\nbogus\nendm")
    (finding,) = (each for each in findings_of(session.addon) if "bogus" in each.message)
    field = f"script-{session.form(1).script_fields[0].id}"
    assert place_of(session, finding.locations[0], 0) == (
        1,
        field,
        5,
        "New Agent › Script 1 › line 5",
    )
    assert place_of(session, session.addon.agents[0].locate("Quantity"), 0).words == "Quantity"
    assert place_of(session, Location("elsewhere"), 0) is None
