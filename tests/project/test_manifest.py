import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import cobsmith
from cobsmith.project.compiling import compile_project
from cobsmith.project.toml_text import Places, Section, write_toml
from tests.support.containers import SCRIPT

MANIFEST = '''\
version = 1

[[agent]]
name = "Spinning Top"
game = "ds"
description = """
Café.
Push it."""
preview = "top.c16"
scripts = ["scripts/top.cos"]
remover = "derive"
dependencies = "derive"
'''
CLASSIC = """\
* A plum.
iscr
  inst
  new: simp plum 2 0 3500 0
  setv {classifier}
endm

scrp 2 6 200 5
  snde drop
endm

rscr
  scrx 2 6 200 5
endm
"""


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "top"
    for name in ("scripts", "sprites/top.c16", "sounds"):
        (folder / name).mkdir(parents=True)
    (folder / "scripts/top.cos").write_bytes(SCRIPT.encode())
    (folder / "sounds/whir.wav").write_bytes(b"RIFF")
    (folder / "sounds/Thumbs.db").write_bytes(b"")
    Image.new("RGB", (4, 4), "red").save(folder / "sprites/top.c16/000.png")
    (folder / "cobsmith.toml").write_text(MANIFEST, "utf-8")
    return folder


def test_a_few_lines_make_a_whole_agent(project):
    compiled = compile_project(project)
    (agent,) = compiled.addon.agents
    assert compiled.file_name == "top.agents"
    assert "scrx 2 21 900 1" in agent.tags.pop("Remove script")
    assert dict(agent.tags) == {
        "Agent Type": 0,
        "Agent Description": "Café.\nPush it.",
        "Agent Animation File": "top.c16",
        "Agent Animation Gallery": "top",
        "Agent Animation String": "0",
        "Script Count": 1,
        "Script 1": SCRIPT,
        "Dependency Count": 2,
        "Dependency 1": "top.c16",
        "Dependency Category 1": 2,
        "Dependency 2": "whir.wav",
        "Dependency Category 2": 1,
    }


@pytest.mark.parametrize(("game", "classifier"), [("c1", "clas 33998848"), ("c2", "cls2 2 6 200")])
def test_one_cos_file_holds_all_of_a_cobs_scripts(tmp_path, game, classifier):
    (tmp_path / "plum.cos").write_text(CLASSIC.format(classifier=classifier))
    manifest = f'[[agent]]\nname = "Plum"\ngame = "{game}"\nscripts = "plum.cos"\n'
    (tmp_path / "cobsmith.toml").write_text(manifest + "expires = 2099-01-02\nquantity = 3")
    (agent,) = compile_project(tmp_path).addon.agents
    assert [script.text for script in (*agent.scripts, agent.remover)] == [
        "scrp 2 6 200 5,snde drop,endm",
        f"inst,new: simp plum 2 0 3500 0,setv {classifier},endm",
        "scrx 2 6 200 5,endm",
    ]
    assert (agent.supply.quantity, str(agent.supply.expires)) == (3, "2099-01-02")
    at = agent.scripts[0].locate(agent.scripts[0].text.index("drop"))
    assert (Path(at.file).name, at.line, at.column) == ("plum.cos", 9, 8)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_however_it_was_saved(project, encoding, line_end):
    expected = compile_project(project).addon.to_bytes()
    (project / "cobsmith.toml").write_bytes(MANIFEST.replace("\n", line_end).encode(encoding))
    (project / "scripts/top.cos").write_bytes(SCRIPT.encode(encoding))
    assert compile_project(project).addon.to_bytes() == expected


@pytest.mark.parametrize(
    ("old", "new", "line", "cause", "remedy"),
    [
        ("preview", "preveiw", 9, "preveiw is not a key", '"preview"'),
        ("[[agent]]", "[[agents]]", 3, "agents is not a key", '"agent"'),
        ('game = "ds"', "files = []", 5, "files is not a key", "top of the file"),
        ("scripts/top", "scripts\\top", 10, "there is no file", "backslash"),
        ('"ds"', '"c4"', 5, 'cannot be "c4"', "c3, ds"),
        ('"ds"', "“ds”", 5, "not valid TOML", "curly"),
        ("scripts/top", "scripts\\Top", 10, "not valid TOML", "backslash"),
        ("top.cos", "tpo.cos", 10, "there is no file", "scripts/top.cos"),
        ('"scripts/top.cos"', "\n  5,\n", 11, "wrong kind of value", "double quotes"),
        ('name = "Spinning Top"\n', "", 3, "name is missing", "add it"),
        ("Spinning Top", "n" * 140, 4, "n" * 140 + '" is 140 characters', "127"),
        ("Spinning Top", "Top ☃", 4, 'Top ☃" has the character ☃', "replace"),
        ("version = 1", "version = 2", 1, "newer cobsmith", "upgrade"),
        ('dependencies = "derive"', "[agent.tags]\nX = 3000000000", 13, "cannot be", "2147483647"),
    ],
)
def test_a_mistake_gets_its_line_and_a_remedy(run, project, old, new, line, cause, remedy):
    (project / "cobsmith.toml").write_text(MANIFEST.replace(old, new), "utf-8")
    said = run("build", project, status=2).stderr
    assert f"cobsmith.toml:{line}:" in said
    assert cause in said
    assert any(remedy in text for text in said.splitlines() if text.startswith("  help: "))
    assert not (project / "build").exists()


def test_decomposed_accents_and_capitals_make_no_difference(project):
    expected = compile_project(project).addon.to_bytes()
    retyped = MANIFEST.replace("é", "e\u0301").replace("derive", "Derive").replace("ds", "DS")
    (project / "cobsmith.toml").write_text(retyped, "utf-8")
    assert compile_project(project).addon.to_bytes() == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_catalogue_is_packed_as_the_game_reads_it(project, encoding):
    (project / "catalogues").mkdir()
    (project / "catalogues/top.catalogue").write_bytes('TAG "Café"'.encode(encoding))
    assert compile_project(project).addon.asset("top.catalogue").read() == b'TAG "Caf\xe9"'


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ('"top.c16"', '"sprites/top.c16"', 'write "top.c16"'),
        ('dependencies = "derive"', 'dependencies = ["sounds/whir.wav"]', 'write "whir.wav"'),
        ('remover = "derive"', '[agent.tags]\nremover = "derive"', "move it above"),
        ('["scripts/top.cos"]', "[]", "scripts/top.cos is not used"),
    ],
)
def test_a_natural_slip_draws_a_warning(project, old, new, warning):
    assert compile_project(project).warnings == []
    (project / "cobsmith.toml").write_text(MANIFEST.replace(old, new), "utf-8")
    assert any(warning in str(found) for found in compile_project(project).warnings)


def test_folders_are_found_in_any_letter_case(project):
    (project / "sounds").rename(project / "Sounds")
    assert compile_project(project).addon.find_asset("whir.wav")


def test_scripts_typed_on_one_line_each_stay_apart_and_a_false_date_is_noticed(tmp_path):
    (tmp_path / "a.cos").write_text("scrp 2 2 2 1,stop,endm\ninst,stop,endm\n")
    manifest = '[[agent]]\nname = "A"\ngame = "c1"\nscripts = "a.cos"\nexpires = "31-12-1999"'
    (tmp_path / "cobsmith.toml").write_text(manifest)
    compiled = compile_project(tmp_path)
    assert [script.role for script in compiled.addon.agents[0].scripts] == ["event", "install"]
    assert "not a real date" in compiled.warnings[0].message


def test_an_emptied_manifest_builds_nothing(run, project):
    (project / "cobsmith.toml").write_bytes(b"")
    assert "has no agent" in run("build", project, status=2).stderr


def test_all_mistakes_come_in_one_run(project):
    manifest = MANIFEST.replace("game", "gaem").replace("top.cos", "x.cos") + "compress = 1"
    (project / "cobsmith.toml").write_text(manifest, "utf-8")
    with pytest.raises(cobsmith.SourceError) as caught:
        compile_project(project)
    assert [d.at.line for d in caught.value.diagnostics] == [5, 10, 13]


def test_a_character_the_game_lacks_is_found_in_its_script(run, project):
    (project / "scripts/top.cos").write_text('inst\nouts "☃"\n', "utf-8")
    assert "top.cos:2: error" in run("build", project, status=2).stderr


def test_a_file_from_outside_is_packed_with_a_warning(project):
    (project.parent / "secret.wav").write_bytes(b"x")
    (project / "cobsmith.toml").write_text('files = ["..\\\\SECRET.wav"]\n' + MANIFEST, "utf-8")
    assert any("secret.wav lies outside" in w.message for w in compile_project(project).warnings)


def test_keys_are_found_however_the_toml_is_laid_out():
    text = "a = '''\n[x]'''\n[[t]]\n[[t]] # [y]\n'k.1'.b = [\n 1.5, {c = \"]\"},\n]\n[t.u]\nv = 1"
    lines = {path: text.count("\n", 0, at) + 1 for path, at in Places(text).offsets.items()}
    assert lines[("t", 1, "k.1", "b", 1, "c")] == 6
    assert lines[("t", 1, "u", "v")] == 9
    assert ("x",) not in lines


@given(st.dictionaries(st.text(), st.text() | st.lists(st.text() | st.integers(0, 9))))
def test_written_toml_reads_back(keys):
    text = write_toml([Section("", keys)])
    assert tomllib.loads(text) == keys
    assert {path[0] for path in Places(text).offsets} == set(keys)


@pytest.mark.parametrize(
    "line",
    [
        "version = 0x" + "f" * 5000,
        "version = " + "9" * 5000,
        "format" + ".a" * 50_000 + " = 1",
        "[format" + '."a"' * 2000 + "]",
        "format = " + "[" * 5000,
    ],
    ids=["hexadecimal", "decimal", "dotted key", "table", "list"],
)
def test_an_endless_number_or_nesting_is_refused_at_its_line(tmp_path, line):
    (tmp_path / "cobsmith.toml").write_text(f"# A top\n{line}\n", "utf-8")
    with pytest.raises(cobsmith.CobsmithError, match=r"toml:2:.*too long.*too deeply"):
        compile_project(tmp_path)


def test_such_things_are_harmless_in_text_and_in_a_key(tmp_path):
    wild, digits = "[{." * 40, "1" * 70
    lines = [f'name = "{wild}" # {wild}', f"description = '''\n{wild}'''", f"tags.{digits} = 1"]
    (tmp_path / "cobsmith.toml").write_text("\n".join(["[[agent]]", *lines]), "utf-8")
    agent = compile_project(tmp_path).addon.agent(wild)
    assert (agent.description, agent.tags[digits]) == (wild, 1)


@pytest.mark.parametrize("encoding", ["hex", "klingon", r"\u0000"])
def test_an_impossible_encoding_is_a_mistake(tmp_path, encoding):
    manifest = f'[[agent]]\nname = {{ text = "Top", encoding = "{encoding}" }}'
    (tmp_path / "cobsmith.toml").write_text(manifest, "utf-8")
    with pytest.raises(cobsmith.CobsmithError, match="not a text encoding"):
        compile_project(tmp_path)
