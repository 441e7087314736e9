import os
import shutil
import subprocess
import sys
import threading
import zipfile

import pytest

from cobsmith.addon.load.open import open_addon
from cobsmith.errors import CobsmithError, OverwriteError
from cobsmith.inputs import resolve
from cobsmith.operations.build.build import Built, build
from cobsmith.operations.build.watch import watch
from tests.support.containers import PRAY_FILE
from tests.support.links import link_or_skip
from tests.support.sources import BLUE, png, put

KITE = '*# DS-Name "Kite"\n*# desc = "It flies."\n*# Attach kite.wav\nsnde "kite"\nrscr\nstop\n'
C1_KITE = """*# C1-Name "Kite"
iscr
  new: simp kite 1 0 3500 0
  setv clas 34457600
endm
rscr
  enum 2 13 200
    kill targ
  next
endm
"""
MANIFEST = 'output = "kite.agents"\n[[agent]]\nname = "Kite"\ngame = "ds"\n'


@pytest.fixture
def source(tmp_path):
    return put(tmp_path, {"kite.cos": KITE, "kite.wav": "RIFF" * 500})


@pytest.fixture
def c1_source(tmp_path):
    return put(tmp_path, {"kite.cos": C1_KITE, "kite.spr": "sprite"})


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_command_builds_beside_the_source_and_replaces_its_output(source, run):
    output = source.with_name("kite.agents")
    assert run("build", source).stdout.startswith(f"Built {output} (1 agent, 1 file, ")
    first = output.read_bytes()
    run("build", source)
    assert output.read_bytes() == first


def test_a_project_builds_into_its_build_folder(tmp_path):
    manifest = put(tmp_path, {"cobsmith.toml": MANIFEST})
    assert build(tmp_path).files == build(manifest).files == [tmp_path / "build/kite.agents"]


def test_output_may_be_a_folder(source, tmp_path):
    assert build(source, f"{tmp_path}/new/").path == tmp_path / "new/kite.agents"
    assert build(source, tmp_path / "new").path == tmp_path / "new/kite.agents"


@pytest.mark.parametrize(("level", "compressed"), [(None, True), ("none", False), ("best", True)])
def test_compression(source, level, compressed):
    blocks = open_addon(build(source, compress=level).path).record.blocks
    assert [block.compressed for block in blocks] == [compressed] * 2
    assert blocks[1].read() == b"RIFF" * 500


def test_the_result_stays_readable_when_its_inputs_are_gone(source):
    asset = build(source).addon.asset("kite.wav")
    source.with_name("kite.wav").write_bytes(b"other")
    assert asset.read() == b"RIFF" * 500
    source.with_name("kite.wav").unlink()
    assert asset.read() == b"RIFF" * 500


def test_errors_look_like_a_compilers_and_leave_the_last_build_whole(source, run):
    run("build", source)
    source.write_text(KITE.replace("kite.wav", "kyte.wav").replace('"It', "“It"), "utf-8")
    before = contents(source.parent)
    assert run("build", source, status=2).stderr.splitlines() == [
        f"{source}:2:11: error: “ is a curly quote, which cannot enclose text",
        '    *# desc = “It flies."',
        "              ^",
        '  help: use the straight quote: "',
        f'{source}:3:11: error: there is no file "kyte.wav"',
        "    *# Attach kyte.wav",
        "              ^",
        '  help: did you mean "kite.wav"?',
    ]
    assert contents(source.parent) == before


def test_what_check_finds_is_a_warning_at_the_users_line(source, run):
    source.write_text(KITE.replace("snde", "sned"), "utf-8")
    assert f"{source}:4:1: warning: " in run("build", source).stderr
    assert source.with_name("kite.agents").exists()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("inst\n", "DS-Name"),
        ("", "empty"),
        (PRAY_FILE, "cobsmith unpack"),
        ("{\\rtf1 x}", "plain text"),
    ],
)
def test_what_is_no_source_is_named(tmp_path, run, content, words):
    path = put(tmp_path, {"kite.txt": content})
    assert not resolve(path).is_source
    assert words in run("build", path, status=2).stderr


def test_a_folder_stands_for_its_only_source(source, tmp_path):
    assert build(tmp_path).path == tmp_path / "kite.agents"


@pytest.mark.parametrize("name", ["kite.cos", "KITE.WAV", "link.agents", "hard.agents"])
def test_an_input_is_never_replaced(source, tmp_path, name):
    link_or_skip(tmp_path / "link.agents", source)
    (tmp_path / "hard.agents").hardlink_to(source)
    before = contents(tmp_path)
    with pytest.raises(OverwriteError, match="made from"):
        build(source, tmp_path / name, force=True)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "name", ["../out.agents", "..\\\\out.agents", "/out.agents", "C:/out.agents"]
)
def test_a_source_cannot_send_its_output_elsewhere(source, name):
    source.write_text(f'*# Pray-File "{name}"\n{KITE}', "utf-8")
    built = build(source)
    assert built.files == [source.with_name("out.agents")]
    assert "folder is ignored" in built.warnings[0].message


def test_a_linked_build_folder_cannot_either(tmp_path):
    put(tmp_path, {"kite/cobsmith.toml": MANIFEST})
    link_or_skip(tmp_path / "kite/build", tmp_path)
    with pytest.raises(OverwriteError, match="out of the project"):
        build(tmp_path / "kite")


def test_a_file_that_is_no_build_is_replaced_only_by_force(source, tmp_path):
    notes = put(tmp_path, {"notes.txt": "mine", "kite.cos": f"*# Pray-File notes.txt\n{KITE}"})
    with pytest.raises(OverwriteError, match="not an earlier build"):
        build(source)
    build(source, force=True)
    assert build(source).path == notes


def test_another_add_on_in_the_way_is_kept_as_a_backup(c1_source, tmp_path):
    other = build(
        put(tmp_path, {"other.cos": C1_KITE.replace("Kite", "Top")}), tmp_path / "kite.cob"
    )
    before = [file.read_bytes() for file in other.files]
    assert sum("is kept as" in warning.message for warning in build(c1_source).warnings) == 2
    build(c1_source)
    assert [file.read_bytes() for file in sorted(tmp_path.glob("*.bak"))] == before


def test_an_extension_of_the_other_format_gets_a_warning(source, tmp_path):
    assert "extension .cob" in build(source, tmp_path / "kite.cob").warnings[-1].message


def test_an_rcb_that_is_left_over_gets_a_warning(c1_source, tmp_path):
    build(c1_source)
    c1_source.write_text(C1_KITE.partition("rscr")[0], "utf-8")
    assert build(c1_source).warnings[-1].at.file == str(tmp_path / "kite.rcb")
    assert (tmp_path / "kite.rcb").exists()


def test_loose_files_in_place_are_left_alone(c1_source, tmp_path):
    before = (tmp_path / "kite.spr").stat()
    assert [file.name for file in build(c1_source).files] == ["kite.cob", "kite.rcb"]
    assert (tmp_path / "kite.spr").stat().st_mtime_ns == before.st_mtime_ns


def test_loose_files_of_an_earlier_build_are_replaced_and_others_are_kept(c1_source, tmp_path):
    output, copy = tmp_path / "out/kite.cob", put(tmp_path, {"out/kite.spr": "stock"})
    put(tmp_path, {"out/kite.rcb": "made by hand"})

    def backups_after(sprite, **options):
        put(tmp_path, {"kite.spr": sprite})
        build(c1_source, output, **options)
        assert copy.read_text() == sprite
        return {file.name: file.read_text() for file in copy.parent.glob("*.bak")}

    kept = {"kite.spr.bak": "stock", "kite.rcb.bak": "made by hand"}
    assert backups_after("drawn") == backups_after("redrawn") == kept
    copy.write_text("touched up")
    kept["kite.spr.2.bak"] = "touched up"
    assert backups_after("drawn") == kept
    copy.write_text("unwanted")
    assert backups_after("redrawn", force=True) == backups_after("drawn") == kept


def test_a_projects_build_folder_holds_only_the_last_build(tmp_path, run):
    run("new", tmp_path / "kite", "--for", "c1")
    files = build(tmp_path / "kite").files
    for file in files:
        file.write_text("old")
    assert sorted(build(tmp_path / "kite").files) == sorted((tmp_path / "kite/build").iterdir())
    assert all(file.read_bytes() != b"old" for file in files)


def test_a_sprite_that_a_build_left_does_not_hide_its_pictures(tmp_path):
    red = build(put(tmp_path / "a", {"kite.cos": C1_KITE, "kite/0.png": png()})).files[-1]
    shutil.copytree(tmp_path / "a", tmp_path / "b", copy_function=shutil.copyfile)
    put(tmp_path / "b", {"kite/0.png": png(BLUE)})
    blue = build(tmp_path / "b/kite.cos").files[-1]
    assert red.name == blue.name == "kite.spr"
    assert red.read_bytes() != blue.read_bytes()
    assert not list(tmp_path.rglob("*.bak"))


def test_a_sprite_that_the_user_changed_is_a_source(tmp_path):
    source = put(tmp_path, {"kite.cos": C1_KITE, "kite.png": png()})
    build(source)
    sprite = put(tmp_path, {"kite.spr": "touched up"})
    os.utime(sprite, (0, 0))
    assert "kite.png is newer" in build(source).warnings[0].message
    assert sprite.read_text() == "touched up"


def test_a_release_holds_every_file_and_says_where_each_goes(c1_source, tmp_path, run):
    run("build", c1_source, "--zip")
    with zipfile.ZipFile(tmp_path / "kite.zip") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    readme = members.pop("readme.txt").decode("ascii").split("\r\n")
    assert members == {n: (tmp_path / n).read_bytes() for n in ("kite.cob", "kite.rcb", "kite.spr")}
    assert "    kite.rcb  goes in the game's main folder" in readme
    assert "    kite.spr  goes in the Images folder" in readme


def test_a_release_is_the_same_whenever_it_is_built(source, tmp_path):
    first = build(source, release=True).files[-1].read_bytes()
    os.utime(tmp_path / "kite.wav", (10**9, 10**9))
    archive = build(source, release=True).files[-1]
    assert archive.read_bytes() == first
    with zipfile.ZipFile(archive) as opened:
        assert {member.date_time[0] for member in opened.infolist()} == {1980}
        assert b"kite.agents  goes in the My Agents folder" in opened.read("readme.txt")


def released_readmes(folder, texts):
    """The build of a project with these readmes, and the readmes in its zip."""
    manifest = 'version = 1\n[[agent]]\nname = "Kite"\ngame = "ds"\n'
    put(folder, {"cobsmith.toml": manifest, **{f"readmes/{n}": t for n, t in texts.items()}})
    built = build(folder, release=True)
    with zipfile.ZipFile(built.files[-1]) as archive:
        return built, {n: archive.read(n) for n in archive.namelist() if n.startswith("readmes/")}


def test_hidden_files_and_backups_stay_out_of_a_release(tmp_path):
    names = ["terms.txt", "terms.txt~", "terms.txt.bak", ".notes", ".obsidian/workspace.json"]
    _, readmes = released_readmes(tmp_path, dict.fromkeys(names, "text"))
    assert readmes == {"readmes/terms.txt": b"text"}


def test_readmes_whose_safe_names_are_equal_are_all_released(tmp_path):
    _, readmes = released_readmes(tmp_path, {" why.txt": "first", "why.txt": "second"})
    assert readmes == {"readmes/why.txt": b"first", "readmes/why~2.txt": b"second"}


def test_a_link_to_a_folder_of_readmes_gets_advice_that_can_be_followed(tmp_path):
    released_readmes(tmp_path, {"old/terms.txt": "text"})
    link_or_skip(tmp_path / "readmes/more", tmp_path / "readmes/old")
    with pytest.raises(CobsmithError, match="put a copy in place of the link"):
        build(tmp_path, release=True)


def test_the_readmes_are_inputs_of_a_release_so_that_they_are_watched(tmp_path):
    built, _ = released_readmes(tmp_path, {"terms.txt": "text"})
    assert tmp_path / "readmes/terms.txt" in built.inputs
    assert tmp_path / "readmes/terms.txt" not in build(tmp_path).inputs


def test_a_download_is_not_replaced_by_a_release(source, tmp_path):
    with zipfile.ZipFile(tmp_path / "kite.zip", "w") as download:
        download.writestr("kite.cos", KITE)
    with pytest.raises(OverwriteError, match="not an earlier release"):
        build(source, release=True)


def test_watching_survives_mistakes_and_follows_new_inputs(tmp_path):
    source = put(tmp_path, {"src/kite.cos": KITE, "far.wav": "far"})
    stop = threading.Event()
    give_up = threading.Timer(60, stop.set)  # So that a fault fails the test, and does not hang it.
    give_up.start()
    outcomes = watch(source, lambda: build(source), stop)

    def after(files, wanted):
        put(tmp_path, files)
        return next(o for o in outcomes if isinstance(o, Built) and wanted(o.addon))

    try:
        assert "kite.wav" in str(next(outcomes))
        after({"src/kite.wav": "new"}, lambda addon: addon.assets)
        after(
            {"src/kite.cos": KITE.replace("kite.wav", "../far.wav")},
            lambda a: a.find_asset("far.wav"),
        )
        built = after({"far.wav": "farther"}, lambda addon: addon.assets[0].read() == b"farther")
        assert open_addon(built.path).asset("far.wav").read() == b"farther"
    finally:
        give_up.cancel()
        outcomes.close()


def test_ready_sprites_build_without_loading_numpy(source):
    source.write_text(KITE.replace("kite.wav", "kite.c16"), "utf-8")
    source.with_name("kite.c16").write_bytes(b"\3\0\0\0\0\0")
    code = "import sys; from cobsmith.operations.build.build import build; build(sys.argv[1]); "
    code += "print({'numpy', 'PIL'} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", code, source], capture_output=True, check=True)
    assert done.stdout.strip() == b"set()"


def test_building_a_project_loads_nothing_that_it_has_no_use_for(tmp_path, run):
    run("new", tmp_path / "kite", "--for", "ds")
    spare = ("cobsmith.sources", "cobsmith.edits.changes", "cobsmith.formats.genome")
    code = "import sys; from cobsmith.operations.build.build import build; build(sys.argv[1]); "
    code += f"print([name for name in sys.modules if name.startswith({spare})])"
    command = [sys.executable, "-c", code, tmp_path / "kite"]
    assert subprocess.run(command, capture_output=True, check=True).stdout.strip() == b"[]"
