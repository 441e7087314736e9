"""Saving into a project or a source changes what was edited, or nothing."""

import pytest

from cobsmith.editor.session import new_session
from cobsmith.editor.sources.opening import open_source
from cobsmith.editor.sources.saving import foreseen_problems, save_into_source, try_saving
from cobsmith.errors import CobsmithError
from cobsmith.examples.kinds import Kind
from cobsmith.files.atomic import write_files
from cobsmith.limits import DEFAULT_LIMITS
from cobsmith.profiles.games import Game
from cobsmith.project.unpacking import write_project
from cobsmith.rules.runner import check_addon
from tests.support.studio_samples import png, snapshot, sprite

CODE = '* Makes it.\nnew: simp 2 21 900 "kite" 1 0 500\nscrp 2 21 900 1\n  sndc "boom"\nendm\n'
CLASSIC = """iscr
    * Makes it.
    inst
    new: simp kite 1 0 500 0
endm

scrp 2 13 200 1
    * Loud.
    sndc boom
endm

rscr
    scrx 2 13 200 1
endm
"""
LOOSE = {"kite/000.png": png(), "kite/001.png": png((3, 3)), "boom.wav": b"RIFF"}
SOURCES = {
    "project": {
        "cobsmith.toml": '# Mine.\n[[agent]]\nname = "Kite"  # Its name.\ndescription = "Old."\n'
        'scripts = ["scripts/kite.cos"]\nremover = "scripts/gone.cos"\n'
        'dependencies = ["kite.c16", "boom.wav"]\n',
        "scripts/kite.cos": CODE,
        "scripts/gone.cos": "scrx 2 21 900 1\n",
        "sprites/kite.c16/000.png": png(),
        "sprites/kite.c16/001.png": png((3, 3)),
        "sounds/boom.wav": b"RIFF",
    },
    "c1 project": {
        "cobsmith.toml": '[[agent]]\nname = "Kite"\ngame = "c1"\ndescription = "Old."\n'
        'scripts = ["scripts/kite.cos"]\n',
        "scripts/kite.cos": CLASSIC,
        "sprites/kite.spr/000.png": png(),
        "sounds/boom.wav": b"RIFF",
    },
    "pray source": {
        "kite.txt": '"en-GB"\n(- Mine. -)\ngroup DSAG "Kite"\n  "Agent Type" 0\n'
        '  "Agent Description" "Old."\n  "Script Count" 1\n  "Script 1" @ "make.cos"\n'
        '  "Remove script" "scrx 2 21 900 1"\n  "Dependency Count" 2\n'
        '  "Dependency 1" "kite.c16"\n  "Dependency Category 1" 2\n'
        '  "Dependency 2" "boom.wav"\n  "Dependency Category 2" 1\n\n'
        'inline FILE "kite.c16" "kite.c16"\ninline FILE "boom.wav" "boom.wav"\n',
        "make.cos": CODE,
        **LOOSE,
    },
    "caos2pray": {
        "kite.cos": '*# DS-Name "Kite"\n*# Attach kite.c16 boom.wav\n*# desc = "Old."\n\n'
        f"{CODE}\nrscr\n* Tidy.\nscrx 2 21 900 1\n",
        **LOOSE,
    },
    "caos2cob c1": {"kite.cos": f'*# C1-Name "Kite"\n*# Desc = "Old."\n\n{CLASSIC}', **LOOSE},
    "caos2cob c2": {
        "kite.cos": f'*# C2-Name "Kite"\n*# Desc = "Old."\n*# Attach kite.s16 boom.wav\n'
        f"\n{CLASSIC}",
        **LOOSE,
    },
}
EVERY_SOURCE = pytest.mark.parametrize("kind", SOURCES)


def opened(folder, kind, saved_as=str.encode, **more):
    files = (SOURCES[kind] | more).items()
    write_files({folder / n: saved_as(c) if isinstance(c, str) else c for n, c in files})
    return open_source(folder / next(iter(SOURCES[kind])), DEFAULT_LIMITS).session


def saved(session):
    session.derive()
    assert foreseen_problems(session) == []
    assert try_saving(session).problems == []
    reopened = save_into_source(session)
    assert not reopened.unsaved
    return reopened


def without_backups(folder):
    return {name: data for name, data in snapshot(folder).items() if ".bak" not in name}


def retype(form, old, new):
    number = next(n for n, field in enumerate(form.script_fields) if old in field.typed)
    form.set_script(number, form.script_fields[number].typed.replace(old, new))


@EVERY_SOURCE
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_only_what_was_edited_changes(tmp_path, kind, encoding):
    def saved_as(text):
        return (text if encoding == "utf-8" else text.replace("\n", "\r\n")).encode(encoding)

    session = opened(tmp_path, kind, saved_as)
    assert not session.unsaved
    form, before = session.form(0), snapshot(tmp_path)
    form.rename("Café")
    form.set_field(form.fields[0].tag, "New.")
    retype(form, "* Makes it.", "* Makes it,\n* and well.")
    retype(form, "0 500", "0 600")
    form.set_remover(form.remover.typed.replace("0 1", "0 2"))
    ids = [field.id for field in form.script_fields]
    assert [field.id for field in saved(session).form(0).script_fields] == ids
    changes = {'"Kite"': '"Café"', "Old.": "New.", "it.": "it,\n* and well.", "0 500": "0 600"}
    changes |= {"scrx 2 21 900 1": "scrx 2 21 900 2", "scrx 2 13 200 1": "scrx 2 13 200 2"}
    for name, text in SOURCES[kind].items():
        for old, new in changes.items() if isinstance(text, str) else ():
            text = text.replace(old, new)
        wanted = saved_as(text) if isinstance(text, str) else text
        assert (tmp_path / name).read_bytes() == wanted
        assert (tmp_path / f"{name}.bak").exists() == (wanted != before[name])


@EVERY_SOURCE
def test_files_are_renamed_redrawn_added_and_removed(tmp_path, kind):
    session = opened(tmp_path, kind)
    suffix = session.addon.agents[0].game.profile.sprite_suffixes[0]

    def number_of(name):
        return [asset.name for asset in session.addon.assets].index(name)

    session.rename_file(number_of("boom.wav"), "bang")
    session.rename_file(number_of(f"kite{suffix}"), "bird")
    session = saved(session)
    for frames in (3, 1):
        session.add_files({f"bird{suffix}": sprite(f"bird{suffix}", frames)})
        session = saved(session)
        assert session.addon.asset(f"bird{suffix}").read() == sprite(f"bird{suffix}", frames)
    session.add_files({"ping.wav": b"RIFF ping"})
    retype(session.form(0), "bang", "ping")
    session.remove_file(number_of("bang.wav"))
    session.form(0).follow(dependencies=True)
    session = saved(session)
    assert {asset.name for asset in session.addon.assets} == {f"bird{suffix}", "ping.wav"}
    assert b"RIFF" in snapshot(tmp_path).values()


@EVERY_SOURCE
def test_tags_the_picture_and_the_remover_come_and_go(tmp_path, kind):
    session = opened(tmp_path, kind)
    form, remover = session.form(0), session.form(0).remover.typed
    if form.takes_any_tag:
        form.add_field("Web URL", 'a "b" \\ c')
        form.add_field("Camera X", "12")
    else:
        form.set_field("Quantity", "12")
        form.set_field("Expiry Date", "2030-12-31")
    form.agent.set_preview(png((7, 7)))
    form.set_remover("")
    wanted = form.agent.plain_tags, form.agent.preview
    session = saved(session)
    form = session.form(0)
    assert (form.agent.plain_tags, form.agent.preview, form.agent.remover) == (*wanted, None)
    form.remove_field("Camera X") if form.takes_any_tag else form.set_field("Expiry Date", "")
    form.set_remover(remover)
    wanted = form.agent.plain_tags
    agent = saved(session).addon.agents[0]
    assert agent.plain_tags == wanted
    assert "scrx" in agent.remover.text


@pytest.mark.parametrize("kind", [kind for kind in SOURCES if kind != "caos2pray"])
def test_scripts_come_and_go(tmp_path, kind):
    session = opened(tmp_path, kind)
    form = session.form(0)
    count = len(form.script_fields)
    form.add_script_field()
    form.set_script(count, "* New.\nscrp 2 13 200 2\n  stop\nendm")
    session = saved(session)
    assert len(session.form(0).agent.scripts) == count + 1
    session.form(0).remove_script_field(0)
    events = [str(key) for key in saved(session).addon.agents[0].events]
    assert events == ["2 13 200 2"]


@pytest.mark.parametrize("kind", ["project", "pray source", "caos2pray"])
def test_a_twin_comes_and_goes(tmp_path, kind):
    session = opened(tmp_path, kind)
    session.add_twin(0)
    session = saved(session)
    assert [form.name for form in session.forms] == ["Kite", "Kite (C3)"]
    session.remove_agent(0)
    assert [form.name for form in saved(session).forms] == ["Kite (C3)"]


@pytest.mark.parametrize("game", Game)
def test_an_unpacked_project_takes_an_edit_and_its_undoing(tmp_path, game):
    write_project(new_session("Ball", game, Kind.TOY).addon, tmp_path)
    before, session = snapshot(tmp_path), open_source(tmp_path, DEFAULT_LIMITS).session
    name = session.addon.assets[0].name
    for new in ("orbs", name):
        session.rename_file(0, new)
        session = saved(session)
    assert without_backups(tmp_path) == before


def test_the_ticks_are_the_manifests(tmp_path):
    session = opened(tmp_path, "project")
    session.form(0).follow(remover=True, dependencies=True)
    session = saved(session)
    assert (tmp_path / "cobsmith.toml").read_text().count('"derive"') == 2
    assert session.form(0).derives_remover
    session.form(0).follow(remover=False, dependencies=False)
    assert "enum 2 21 900" in saved(session).form(0).remover.typed
    assert "derive" not in (tmp_path / "cobsmith.toml").read_text()


def test_what_a_source_cannot_say_is_foreseen_and_nothing_is_written(tmp_path):
    session = opened(tmp_path, "caos2pray")
    before, form = snapshot(tmp_path), session.form(0)
    form.rename("Bird")
    form.add_script_field()
    form.set_script(1, "inst")
    assert ["adding Script 2" in each.message for each in foreseen_problems(session)] == [True]
    with pytest.raises(CobsmithError, match="cannot be saved into the source"):
        save_into_source(session)
    assert snapshot(tmp_path) == before


def test_agents_that_share_a_source_follow_each_other_or_are_refused(tmp_path):
    text = "*# C3-Name\n" + SOURCES["caos2pray"]["kite.cos"]
    session = opened(tmp_path, "caos2pray", **{"kite.cos": text})
    session.form(1).set_field("Agent Description", "One.")
    assert try_saving(session).follows == ['"Agent Description" of Kite C3']
    session.form(0).set_field("Agent Description", "Two.")
    assert "would give something else" in try_saving(session).problems[0].message


def test_shared_code_takes_a_rename_in_both_agents_and_an_edit_in_one(tmp_path):
    text = "*# C3-Name\n" + SOURCES["caos2pray"]["kite.cos"]
    session = opened(tmp_path, "caos2pray", **{"kite.cos": text})
    session.rename_file(1, "bang")
    retype(session.form(1), "0 500", "0 600")
    assert try_saving(session).follows == ["Script 1 of Kite C3"]
    saved(session)
    assert (tmp_path / "kite.cos").read_text() == text.replace("boom", "bang").replace("500", "600")


def test_a_source_that_changed_meanwhile_is_not_overwritten(tmp_path):
    session = opened(tmp_path, "project")
    session.form(0).rename("Bird")
    (tmp_path / "scripts" / "kite.cos").write_text("inst\n")
    before = snapshot(tmp_path)
    with pytest.raises(CobsmithError, match="changed on disk"):
        save_into_source(session)
    assert snapshot(tmp_path) == before


def test_a_catalogue_keeps_the_encoding_that_it_was_saved_in(tmp_path):
    session = opened(tmp_path, "project", **{"catalogues/kite.catalogue": 'TAG "a"\n"é"\n'})
    number = [asset.name for asset in session.addon.assets].index("kite.catalogue")
    session.set_text(number, 'TAG "a"\n"è"\n')
    saved(session)
    assert (tmp_path / "catalogues" / "kite.catalogue").read_bytes() == 'TAG "a"\n"è"\n'.encode()


def test_a_rule_that_the_manifest_turns_off_makes_no_fix(tmp_path):
    manifest = SOURCES["project"]["cobsmith.toml"] + 'omit_tags = ["Agent Type"]\n'
    session = opened(tmp_path / "a", "project", **{"cobsmith.toml": manifest})
    rules = [finding.rule for finding in check_addon(session.addon) if finding.fixable]
    assert session.fix()
    saved(session)
    assert "Agent Type" not in (tmp_path / "a" / "cobsmith.toml").read_text()
    ignoring = {"cobsmith.toml": f"ignore = {rules}\n{manifest}"}
    assert opened(tmp_path / "b", "project", **ignoring).fix() == []
