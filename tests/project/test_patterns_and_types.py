"""Patterns in `scripts`, and an `[[agent]]` of any type: built, fixed and saved into."""

import pytest

from cobsmith.diagnostics import Severity
from cobsmith.editor.sources.opening import open_source
from cobsmith.editor.sources.saving import save_into_source
from cobsmith.errors import SourceError
from cobsmith.inputs import compile_source
from cobsmith.limits import DEFAULT_LIMITS
from cobsmith.operations.check.fix import fix
from cobsmith.project.repository import SETTINGS
from tests.support.sources import put

SCRIPTS = {
    "scripts/10.cos": "scrp 2 21 900 10\nendm\n",
    "scripts/2.cos": "scrp 2 21 900 2\nendm\n",
    "scripts/make.cos": 'new: simp 2 21 900 "kite" 1 0 500\n',
    "scripts/remove.cos": "scrx 2 21 900 2\n",
}
AGENT = """[[agent]]
name = "{}"
scripts = ["scripts/make.cos", "scripts/*.cos"]  # All of them.
remover = "scripts/remove.cos"
"""
CUSTOM = '[[agent]]\nname = "Kite"\ntype = "Tool"\nscripts = "scripts/2.cos"\n'


def project(folder, manifest, **more):
    return put(folder, {"cobsmith.toml": manifest, **SCRIPTS, **more})


def script_files(manifest):
    agents = compile_source(manifest).addon.agents
    return [[s.locate(0).file.replace("\\", "/").split("/")[-1] for s in a.scripts] for a in agents]


def saved(manifest, edit):
    session = open_source(manifest, DEFAULT_LIMITS).session
    edit(session)
    session.derive()
    save_into_source(session)
    return manifest.read_text()


@pytest.mark.parametrize("game", ["ds", "c2"])
def test_a_pattern_gives_each_script_once(tmp_path, game):
    manifest = project(tmp_path, AGENT.format("Kite") + f'game = "{game}"')
    assert [f for f in script_files(manifest)[0] if f != "make.cos"] == ["2.cos", "10.cos"]
    compiled = compile_source(manifest)
    assert (len(compiled.inputs), compiled.warnings) == (5, [])


def test_a_pattern_keeps_the_keys_of_its_entry(tmp_path):
    text = '[[agent]]\nname = "K"\nscripts = [{ file = "*.cos", encoding = "utf-8" }]'
    manifest = put(tmp_path, {"cobsmith.toml": text, "a.cos": 'outs "é"\n'})
    assert compile_source(manifest).addon.agents[0].scripts[0].text == 'outs "Ã©"\n'


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('scripts = "code/*.cos"', 'no file matches "code/*.cos"'),
        ('scripts = [{ file = "scripts/*", rol = 1 }]', "rol is not a key that belongs here"),
        ('type = "TOOLS"', 'type cannot be "TOOLS"'),
        ('type = "file"', 'type cannot be "file"'),
    ],
)
def test_mistakes(tmp_path, line, message):
    with pytest.raises(SourceError) as caught:
        compile_source(project(tmp_path, f'[[agent]]\nname = "Kite"\n{line}\n'))
    assert [(d.message, d.at.line) for d in caught.value.diagnostics] == [(message, 3)]


def test_a_block_of_any_type_gets_the_tags_of_an_agent(tmp_path):
    keys = 'scripts = "scripts/*.cos"\nremover = "derive"\ndependencies = "derive"\n'
    tables = (f'[[agent]]\nname = "Kite"\ntype = "{kind}"\n{keys}' for kind in ("Tool", "dsag"))
    compiled = compile_source(project(tmp_path, "".join(tables), **{"sprites/kite.c16": b""}))
    custom, usual = compiled.addon.items
    assert (custom.block_id, usual.block_id) == ("Tool", "DSAG")
    assert dict(custom.tags) == dict(usual.tags)
    assert custom.tags["Dependency 1"] == "kite.c16"
    assert b"scrx 2 21 900 10" in custom.block.read()
    assert [(d.severity, d.at.line) for d in compiled.warnings] == [(Severity.NOTE, 3)]


def test_fixes_reach_a_matched_script_and_leave_the_other_block_alone(tmp_path):
    tags = '[agent.tags]\n"Dependency Count" = 7\n'
    swallowed = {"scripts/10.cos": "scrp 2 21 900 10\nwait 1 * Rest.\nkill ownr\nendm\n"}
    manifest = project(tmp_path, CUSTOM + tags + AGENT.format("Kite") + tags, **swallowed)
    fix([tmp_path])
    assert manifest.read_text() == CUSTOM + tags + AGENT.format("Kite") + tags.replace("7", "0")
    assert "* Rest.\nwait 1\n" in (tmp_path / "scripts/10.cos").read_text()
    assert script_files(manifest) == [["make.cos", "2.cos", "10.cos"]]


def test_the_editor_finds_its_agent_behind_a_block_of_another_type(tmp_path):
    manifest = project(tmp_path, CUSTOM + AGENT.format("Kite"))
    assert saved(manifest, lambda s: s.form(0).rename("Box")) == CUSTOM + AGENT.format("Box")


def test_editing_or_adding_a_script_keeps_the_pattern(tmp_path):
    def edit(session):
        session.form(0).set_script(1, "scrp 2 21 900 3\nendm\n")
        session.form(0).add_script_field()
        session.form(0).set_script(3, "scrp 2 21 900 4\nendm\n")

    manifest = project(tmp_path, AGENT.format("Kite"))
    assert '"scripts/*.cos", "scripts/Kite.cos"]  # All of them.' in saved(manifest, edit)
    assert (tmp_path / "scripts/2.cos").read_text() == "scrp 2 21 900 3\nendm\n"
    assert script_files(manifest) == [["make.cos", "2.cos", "10.cos", "Kite.cos"]]


def test_a_new_script_stays_out_of_the_pattern_of_another_agent(tmp_path):
    def edit(session):
        session.form(0).add_script_field()
        session.form(0).set_script(3, "scrp 2 21 900 4\nendm\n")

    manifest = project(tmp_path, AGENT.format("Kite") + AGENT.format("Box"))
    saved(manifest, edit)
    assert [len(files) for files in script_files(manifest)] == [4, 3]


@pytest.mark.parametrize("game", ["ds", "c2"])
def test_a_removed_script_is_no_longer_matched(tmp_path, game):
    def edit(session):
        fields = session.form(0).script_fields
        session.form(0).remove_script_field(
            next(n for n, f in enumerate(fields) if "900 2" in f.typed)
        )

    manifest = project(tmp_path, AGENT.format("Kite") + f'game = "{game}"')
    assert '["scripts/make.cos", "scripts/10.cos"]  # All of them.' in saved(manifest, edit)
    assert (tmp_path / "scripts/2.cos").read_text() == SCRIPTS["scripts/2.cos"]


def test_a_remover_that_is_given_up_does_not_become_a_script(tmp_path):
    manifest = project(tmp_path, AGENT.format("Kite"))
    saved(manifest, lambda session: session.form(0).follow(remover=True))
    assert script_files(manifest) == [["make.cos", "2.cos", "10.cos"]]


def test_the_editor_saves_into_a_shared_script(tmp_path):
    files = {"k/cobsmith.toml": '[[agent]]\nname = "K"\nscripts = "*.cos"\n'}
    files |= {SETTINGS: 'search = ["lib", "art"]', "lib/a.cos": "outv 1\n", "art/b.wav": ""}
    saved(put(tmp_path, files), lambda session: session.form(0).set_script(0, "outv 2\n"))
    assert (tmp_path / "lib/a.cos").read_text() == "outv 2\n"
