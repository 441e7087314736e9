import codecs
import os

import pytest

import cobsmith
from cobsmith.operations.format import files
from cobsmith.operations.format.files import format_files
from tests.support.links import link_or_skip

UNTIDY = "* Café\nscrp 2 21 45001 1\nsetv   va00 1 \nendm\n"
TIDY = "* Café\nscrp 2 21 45001 1\n  setv va00 1\nendm\n"
SOUND_IN_EVERY_GAME = "scrp 2 6 200  5\nstop\nendm\n"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def read(path):
    return path.read_bytes().decode()


def test_check_changes_nothing_and_says_no_until_the_file_is_formatted(run, tmp_path):
    script = write(tmp_path / "a.cos", UNTIDY)
    checked = run("format", "--check", script, status=1)
    assert read(script) == UNTIDY
    assert checked.stdout == f"Would format {script}\n1 file would change\n"
    run("format", script)
    assert read(script) == TIDY
    written = script.stat().st_mtime_ns
    run("format", "--check", script)
    assert run("format", script).stdout == "1 file already formatted\n"
    assert script.stat().st_mtime_ns == written
    assert list(tmp_path.iterdir()) == [script]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "cp1252"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF8, "cp1252"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_a_file_stays_saved_as_it_was(tmp_path, mark, encoding, line_end):
    before, after = (mark + t.replace("\n", line_end).encode(encoding) for t in (UNTIDY, TIDY))
    (script := tmp_path / "a.cos").write_bytes(before)
    format_files([script])
    assert script.read_bytes() == after


def test_bytes_that_would_not_come_back_are_not_touched(tmp_path):
    script = write(tmp_path / "a.cos", "\ufeff\ufeff" + UNTIDY)
    [problem] = format_files([script]).diagnostics
    assert "its encoding cannot be kept" in problem.message
    assert read(script) == "\ufeff\ufeff" + UNTIDY


def test_a_mixed_folder_goes_on_past_a_mistake(run, tmp_path):
    kept = {"a.cos": " inst\n atrt 4\n", "notes.txt": UNTIDY, "b.cos.bak": UNTIDY}
    kept |= {".git/c.cos": UNTIDY, "pray.cos": ' "en-GB"\n group DSAG "A"\n'}
    for name, text in (kept | {"deep/B.COS": UNTIDY, "tidy.cos": TIDY}).items():
        write(tmp_path / name, text)
    result = run("format", tmp_path, tmp_path / "deep" / ".." / "tidy.cos", status=2)
    assert result.stdout.endswith("1 file changed, 1 file already formatted, 1 file left alone\n")
    assert 'a.cos:2:2: error: not formatted: "atrt" is not a command' in result.stderr
    assert "pray.cos: note: not formatted: this is PRAY source" in result.stderr
    assert {name: read(tmp_path / name) for name in kept} == kept
    assert read(tmp_path / "deep/B.COS") == TIDY


@pytest.mark.parametrize(
    ("name", "said"),
    [("a.agents", "cobsmith unpack"), (".", "no .cos file"), ("gone.cos", "gone.cos")],
)
def test_what_is_no_script_is_refused(run, tmp_path, name, said):
    addon = cobsmith.new("ds")
    addon.add_agent("Ball")
    addon.save(tmp_path / "a.agents")
    result = run("format", tmp_path / name, status=2)
    assert said in result.stderr
    assert ("1 file" in result.stdout) == (name == "a.agents")


@pytest.mark.parametrize(
    ("header", "flags", "spaces"),
    [
        ("", [], "  "),
        ("", ["--for", "c1"], "  "),
        ("", ["--for", "ds"], " "),
        ("**CAOS2Pray\n", ["--for", "c1"], " "),
        ("**CAOS2Cob C1\n", [], " "),
    ],
)
def test_a_doubled_space_goes_only_where_it_cannot_count(run, tmp_path, header, flags, spaces):
    script = write(tmp_path / "a.cos", header + SOUND_IN_EVERY_GAME)
    result = run("format", script, *flags)
    assert read(script) == f"{header}scrp 2 6 200{spaces}5\n  stop\nendm\n"
    assert ("name the game with --for" in result.stderr) == (not header and not flags)


def built(source):
    return cobsmith.build(source, force=True).addon.to_bytes()


@pytest.mark.parametrize("named", [".", "cobsmith.toml", "scripts/a.cos"])
def test_a_creatures_1_project_builds_the_same_bytes(run, tmp_path, named):
    scripts = '["scripts/a.cos", {file = "Scripts\\\\B.cos", verbatim = true}]'
    write(tmp_path / "cobsmith.toml", f'[[agent]]\nname = "A"\ngame = "c1"\nscripts = {scripts}\n')
    script = write(tmp_path / "scripts/a.cos", SOUND_IN_EVERY_GAME)
    verbatim = write(tmp_path / "scripts/b.cos", " inst,endm ")
    before = built(tmp_path)
    run("format", tmp_path / named, "--for", "ds")
    assert read(script) == SOUND_IN_EVERY_GAME.replace("stop", "  stop")
    assert "stored verbatim" in run("format", verbatim).stderr
    assert built(tmp_path) == before


def test_a_caos2cob_source_builds_the_same_bytes(tmp_path):
    code = "iscr\nINST\n   setv  var0\t1\nanim[012]  * Play.\nendm\n"
    source = write(tmp_path / "a.cos", f'**CAOS2Cob\n*# C1-Name   "A  b"\n{code}')
    before = built(source)
    assert format_files([source]).changed == [source]
    assert built(source) == before


def test_a_project_with_a_missing_file_is_formatted_but_not_with_a_broken_manifest(tmp_path):
    manifest = write(tmp_path / "cobsmith.toml", '[[agent]]\nname = "A"\nscripts = ["gone.cos"\n')
    scripts = [write(tmp_path / name, UNTIDY) for name in ("a.cos", "b.cos")]
    result = format_files([tmp_path])
    assert (result.failed, [d.at.file for d in result.diagnostics]) == (scripts, [str(manifest)])
    write(manifest, read(manifest) + "]")
    assert format_files([tmp_path]).changed == scripts


def test_a_link_stays_a_link(tmp_path):
    script = write(tmp_path / "real.cos", UNTIDY)
    link_or_skip(link := tmp_path / "link.cos", script)
    assert format_files([tmp_path]).changed == [link]
    assert (link.is_symlink(), read(script)) == (True, TIDY)


def test_what_is_saved_meanwhile_is_not_lost(tmp_path, monkeypatch):
    script, format_script = write(tmp_path / "a.cos", UNTIDY), files.format_script

    def save_meanwhile(*arguments):
        write(script, "inst\n")
        return format_script(*arguments)

    monkeypatch.setattr(files, "format_script", save_meanwhile)
    assert (format_files([script]).failed, read(script)) == ([script], "inst\n")


def test_a_read_only_file_is_left_alone(tmp_path, monkeypatch):
    script = write(tmp_path / "a.cos", UNTIDY)
    monkeypatch.setattr(os, "access", lambda *_: False)  # Nothing is read-only to root.
    assert (format_files([script]).failed, read(script)) == ([script], UNTIDY)
