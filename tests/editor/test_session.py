"""The editor's operations, with no server."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cobsmith import codepage
from cobsmith.addon.load.open import open_addon
from cobsmith.caos.highlight import highlight
from cobsmith.diagnostics import Severity
from cobsmith.editor.files import contents_of
from cobsmith.editor.form import AgentForm
from cobsmith.editor.session import new_session, session_of
from cobsmith.errors import CobsmithError, OverwriteError
from cobsmith.examples.kinds import Kind
from cobsmith.formats.sprites.codec import read_sprite
from cobsmith.profiles.games import Game, Variant
from cobsmith.sourcetext import LINE_END
from cobsmith.studio.views import findings_of
from tests.support.containers import cob1, cob1_record
from tests.support.corpus import corpus_files
from tests.support.studio_samples import png, snapshot, toy

EVERY_FORMAT = pytest.mark.parametrize("game", ["c1", "c2", "ds"])


@pytest.fixture
def shelf(tmp_path):
    (tmp_path / "shelf").mkdir()
    return tmp_path / "shelf"


def opened(shelf, game):
    path = toy("Ball", game, 90).save(shelf / f"ball{Game(game).profile.addon_suffix}")[0]
    return session_of(open_addon(path), path)


def retype_everything(session, spoil):
    for form in session.forms:
        name, fields, codes, remover = (
            form.name,
            form.fields,
            list(form.script_fields),
            form.remover,
        )
        for text in ([spoil] if spoil else []) + [""]:
            form.rename(name + text)
            for field in fields:
                is_prose = not field.is_number and "Date" not in field.tag
                form.set_field(field.tag, field.text + text * is_prose)
            for number, code in enumerate(codes):
                form.set_script(number, code.typed + text)
            form.set_remover(remover.typed + text * bool(remover.typed))
        form.set_dependencies(form.dependencies)


@EVERY_FORMAT
def test_an_edit_that_is_taken_back_leaves_nothing_to_save(shelf, game):
    session = opened(shelf, game)
    retype_everything(session, " x")
    assert not session.unsaved


@pytest.mark.parametrize("path", corpus_files("pray/**/*.agent*", "cob/**/*.cob"))
def test_real_text_comes_back_from_a_form_as_it_was(path):
    addon = open_addon(path)
    if not addon.agents:
        pytest.skip("it has no agent")
    session = session_of(addon, path)
    retype_everything(session, "")
    assert session.addon.to_bytes() == path.read_bytes()
    retype_everything(session, " x")
    assert [a.tags.entries() for a in session.addon.agents] == [
        a.tags.entries() for a in addon.agents
    ]


def test_blank_fields_add_no_author_to_a_cob():
    session = new_session("Ball", Game.C2, None)
    before = session.build()
    retype_everything(session, "")
    assert session.build() == before


def test_line_ends_and_encoding_are_kept():
    session = session_of(toy("Ball", description=codepage.decode("Café\r\nau lait".encode())))
    form = session.form(0)
    assert form.fields[0].text == "Café\nau lait"
    form.set_field("Agent Description", "Thé\nvert")
    form.set_script(0, form.script_fields[0].typed.replace("pose 1", "pose 2"))
    assert codepage.encode(form.agent.description) == "Thé\r\nvert".encode()
    assert form.agent.scripts[0].text == toy("Ball", pose=2).agents[0].scripts[0].text


@EVERY_FORMAT
def test_a_refused_edit_changes_nothing(shelf, game):
    session = opened(shelf, game)
    form = session.form(0)
    number = next(field.tag for field in form.fields if field.is_number)
    for edit in (
        lambda: form.set_field(number, "9" * 12),
        lambda: form.set_field(number, "many"),
        lambda: form.set_field(form.fields[0].tag, "☃"),
        lambda: form.set_script(0, "inst ☃"),
        lambda: form.set_script(9, "inst"),
        lambda: form.set_remover("☃"),
        lambda: form.rename(" "),
        lambda: form.add_field("Dependency 7", "inst"),
    ):
        with pytest.raises(CobsmithError):
            edit()
        assert not session.unsaved


@pytest.mark.parametrize(
    ("game", "kind"),
    [*((game, Kind.TOY) for game in Game), (Game.C1, Kind.VENDOR), (Game.C2, Kind.PLANT)],
)
def test_the_template_is_sound_and_keeps_its_comments(game, kind):
    session = new_session("Crème Ball", game, kind)
    form = session.form(0)
    assert "* Pushed" in form.script_fields[0].typed
    assert "\nenum " in form.remover.typed
    assert session.unsaved
    assert next(iter(session.build())) == f"creme_ball{game.profile.addon_suffix}"
    assert [f for f in findings_of(session.addon) if f.severity is not Severity.NOTE] == []


@pytest.mark.parametrize("game", ["c1", "c2"])
def test_a_finding_is_at_the_line_that_was_typed(game):
    session = new_session("Ball", Game(game), None)
    form = session.form(0)
    form.set_script(0, "* One\niscr\ninst\nendm\n\nscrp 2 13 9 1\n* Two\n\n  bogus\nendm")
    lines = form.lines_of(form.script_fields[0], findings_of(session.addon))
    marked = [
        n for n, line in enumerate(lines, 1) if any("bogus" in f.message for f in line.findings)
    ]
    assert marked == [9]
    form.remove_script_field(0)
    assert form.agent.scripts == ()


def test_a_classic_remover_in_a_script_field_is_not_taken_for_an_installer():
    form = new_session("Ball", Game.C2, None).form(0)
    with pytest.raises(CobsmithError, match="move that code"):
        form.set_script(0, "inst\nendm\nrscr\nscrx 2 13 9 1\nendm")


def test_pictures_become_frames_and_dependencies_follow_the_scripts(tmp_path):
    session = new_session("Ball", Game.DS, None)
    form, files = session.form(0), []
    for number in (10, 2):
        files.append(tmp_path / f"Ball_{number}.png")
        files[-1].write_bytes(png((number, 5)))
    session.add_files(contents_of(session.addon, files))
    frames = read_sprite(session.addon.asset("ball.c16").read(), "ball.c16").frames
    assert [frame.width for frame in frames] == [2, 10]
    form.set_script(0, 'new: simp 2 21 900 "ball" 2 0 500')
    session.derive()
    assert form.dependencies == "ball.c16"
    assert "enum 2 21 900" in form.agent.remover.text
    session.remove_file(0)
    session.derive()
    assert form.dependencies == ""


def test_a_dependency_survives_a_half_typed_script():
    addon = toy("Ball")
    addon.agents[0].set_dependencies([("blnk.c16", 5)])
    session = session_of(addon)
    session.form(0).follow(dependencies=True)
    for script in ('new: simp 2 21 900 "bl', 'new: simp 2 21 900 "blnk" 1 0 1'):
        session.form(0).set_script(0, script)
        session.derive()
    assert [d[:2] for d in session.form(0).agent.dependencies] == [("blnk.c16", 5)]


def test_files_are_added_all_or_none(shelf):
    session = opened(shelf, "c2")
    for name in ("a.wav", "b.txt"):
        (shelf / name).write_bytes(b"RIFF")
    with pytest.raises(CobsmithError, match="cannot install"):
        session.add_files(contents_of(session.addon, [shelf / "a.wav", shelf / "b.txt"]))
    assert not session.unsaved


def test_a_catalogue_can_be_rewritten():
    addon = toy("Ball")
    addon.add_asset("ball.catalogue", b'TAG "a"\r\n"b"\r\n')
    session = session_of(addon)
    session.set_text(0, 'TAG "a"\n"é"\n')
    assert session.addon.assets[0].read() == b'TAG "a"\r\n"\xe9"\r\n'


def test_repairs_reach_the_form():
    addon = toy("Ball")
    for name in ("a.wav", "b.wav"):
        addon.add_asset(name, b"RIFF")
        addon.agents[0].add_dependency(name)
    addon.agents[0].tags["Dependency Count"] = 1
    session = session_of(addon)
    assert len(session.fix()) == 1
    assert session.form(0).agent.declared_dependency_count == 2


@EVERY_FORMAT
def test_saving_over_the_original_keeps_a_backup_of_just_what_changed(shelf, game):
    session = opened(shelf, game)
    before = snapshot(shelf)
    session.form(0).rename("Bell")
    path = session.save_over()
    assert snapshot(shelf) == before | {
        path.name: session.addon.to_bytes(),
        f"{path.name}.bak": before[path.name],
    }
    assert not session.unsaved


@pytest.mark.parametrize("name", ["ball.cob", "ball.rcb"])
def test_a_file_that_changed_meanwhile_is_not_clobbered(shelf, name):
    session = opened(shelf, "c1")
    session.form(0).set_remover("inst\nendm")
    (shelf / name).write_bytes(b"someone else's")
    before = snapshot(shelf)
    with pytest.raises(OverwriteError, match="changed on disk"):
        session.save_over()
    assert snapshot(shelf) == before


def test_a_remover_that_was_cleared_does_not_linger(shelf):
    session = opened(shelf, "c1")
    session.form(0).set_remover("")
    session.save_over()
    assert snapshot(shelf).keys() == {"ball.cob", "ball.rcb.bak"}


def test_a_copy_never_replaces_another(shelf, tmp_path):
    session, made = opened(shelf, "c1"), tmp_path / "made"
    session.save_copy(made, "../Mine")
    assert snapshot(made).keys() == {"_Mine/_Mine.cob", "_Mine/_Mine.rcb"}
    with pytest.raises(OverwriteError, match="another name"):
        session.save_copy(made, "_mine")


def test_each_kind_of_word_has_its_style():
    (line,) = highlight('doif va00 = 1 sndc "x" endi * Why', Variant.DS)
    styles = [span.style for span in line if span.style != "plain"]
    assert styles == [
        "flow",
        "variable",
        "operator",
        "number",
        "command",
        "string",
        "flow",
        "comment",
    ]


@given(
    st.lists(st.sampled_from([*'[]"*,\r\n =', "doif", "new:", "simp", "va00", "1", "dde: pict"])),
    st.sampled_from(Variant),
)
def test_highlighting_keeps_the_text(pieces, variant):
    text = "".join(pieces)
    lines = ["".join(span.text for span in line) for line in highlight(text, variant)]
    assert lines == LINE_END.split(text)


@pytest.mark.parametrize("game", ["c2", "ds"])
def test_an_agent_that_is_added_and_removed_leaves_no_trace(shelf, game):
    session = opened(shelf, game)
    session.add_agent(0)
    session.add_agent(0)
    session.form(1).set_script(0, "scrp 2 13 91 1\npose 1\nendm")
    session.derive()
    saved = open_addon(session.save_copy(shelf, "three"))
    assert [agent.name for agent in saved.agents] == ["Ball", "New Agent", "New Agent 2"]
    assert "2 13 91" in saved.agents[1].remover.text
    session.remove_agent(1)
    session.remove_agent(1)
    assert list(session.build().values()) == list(opened(shelf / "again", game).build().values())
    with pytest.raises(CobsmithError, match="the only agent"):
        session.remove_agent(0)


@pytest.mark.parametrize(("game", "other"), [(Game.DS, Game.C3), (Game.C3, Game.DS)])
def test_a_twin_is_the_same_agent_for_the_other_game(game, other):
    session = new_session("Ball", game, Kind.TOY)
    session.add_twin(0)
    session.derive()
    first, twin = session.addon.agents
    assert (twin.name, twin.game, twin.tags) == (f"Ball ({other.upper()})", other, first.tags)
    assert [f for f in findings_of(session.addon) if f.severity is Severity.ERROR] == []


def test_a_cob_has_no_twin_and_a_c1_cob_takes_no_second_agent(shelf):
    with pytest.raises(CobsmithError, match="has one remover"):
        opened(shelf, "c1").add_agent(0)
    with pytest.raises(CobsmithError, match="has a twin"):
        opened(shelf / "other", "c2").add_twin(0)


def test_a_derived_rcb_serves_every_record_of_its_cob():
    pear = cob1_record("Pear", ["scrp 2 6 201 5,stop,endm"], [])
    addon = open_addon(cob1(cob1_record(), pear))
    AgentForm(addon.agents[0], derived=True).derive()
    assert "scrx 2 6 200 5,scrx 2 6 201 5" in addon.agents[0].remover.text
