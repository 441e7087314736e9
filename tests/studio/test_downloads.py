"""Downloads as they really come. Four commands and the studio give one answer about each."""

import gzip
import json
import tarfile
from typing import NamedTuple

import pytest

from tests.support.links import link_or_skip
from tests.support.player import Player, actions, sprite, toy, write
from tests.support.zips import marked, zipped, zipped_unflagged

BALL, KITE = toy(name="Ball"), toy(name="Kite", species=101)
ZIP = zipped({"ball.agents": BALL})
PROGRAM = b"MZ\x90\0" + bytes(range(256)) * 4
ERROR_PAGE = b"<!DOCTYPE html><title>404 Not Found</title>"


class Row(NamedTuple):
    content: bytes
    shown: str
    """The end of the path by which the add-on, or what was passed over, is named."""
    reason: str | None = None
    """None if the file gives the add-on Ball."""


ROWS = {
    "plain.zip": Row(ZIP, "plain.zip/ball.agents"),
    "setup.exe": Row(PROGRAM + ZIP, "setup.exe/ball.agents"),
    "spanned.zip": Row(b"PK00" + ZIP, "spanned.zip/ball.agents"),
    "chatter.zip": Row(b"Warning: headers already sent\n" + ZIP, "chatter.zip/ball.agents"),
    "utf8.zip": Row(zipped_unflagged({"café.agents".encode(): BALL}), "utf8.zip/café.agents"),
    "toys.rar": Row(b"Rar!\x1a\7\0", "toys.rar", "it is a RAR archive"),
    "toys.7z": Row(b"7z\xbc\xaf\x27\x1c", "toys.7z", "it is a 7-Zip archive"),
    "toys.tar.gz": Row(
        gzip.compress(tarfile.TarInfo("a.cob").tobuf()), "toys.tar.gz", "it is a tar archive"
    ),
    "toys.arj": Row(b"\x60\xea\x2b\0", "toys.arj", "it is an archive that cobsmith does not read"),
    "outer.zip": Row(zipped({"in.rar": b"Rar!\x1a"}), "outer.zip/in.rar", "it is a RAR archive"),
    "installer.exe": Row(PROGRAM, "installer.exe", "it is a Windows program"),
    "404.zip": Row(ERROR_PAGE, "404.zip", "it is an HTML page"),
    "denied.zip": Row(b"Access denied", "denied.zip", "it is text, and not an archive"),
    "nothing.zip": Row(b"", "nothing.zip", "it is empty"),
    "big.zip": Row(
        marked(ZIP, method=9), "big.zip", "it is a zip that is compressed with Deflate64"
    ),
    "secret.zip": Row(marked(ZIP, flags=1), "secret.zip", "it is a zip that has a password"),
    "eve.exp": Row(
        b"\xff\xff\1\0\x08\0Creature\0", "eve.exp", "it is a creature exported from Creatures 1"
    ),
}


@pytest.fixture
def player(run, game, shelf):
    return Player(run, game, shelf)


@pytest.fixture(params=ROWS)
def row(request, shelf):
    """The row's file lies beside a sound add-on and a readme."""
    write(shelf / "kite.agents", KITE)
    write(shelf / "readme.txt", b"general notes")
    write(shelf / request.param, ROWS[request.param].content)
    return ROWS[request.param]


def assert_answer(row, addons, remarks):
    """`addons` are paths, and `remarks` are lines that start with a path."""
    addons = [path for path in addons if not path.endswith("kite.agents")]
    if row.reason is None:
        assert [path.endswith(row.shown) for path in addons] == [True]
        assert remarks == []
    else:
        assert addons == []
        (remark,) = remarks
        assert f"{row.shown}: {row.reason}" in remark


def warnings_in(result):
    lines = result.stderr.replace("\\", "/").splitlines()
    return [line.replace(" warning:", "") for line in lines if not line.startswith("  help")]


def paths_in(files):
    return [file["path"].replace("\\", "/") for file in files]


def test_info(run, shelf, row):
    result = run("info", shelf, "--json")
    assert_answer(row, paths_in(json.loads(result.stdout)["files"]), warnings_in(result))


def test_check(run, shelf, row):
    answer = json.loads(
        run("check", shelf, "--json", "--select", "passed-over,damaged-file").stdout
    )
    assert answer["checked"] == {"addons": 1 if row.reason else 2, "other_files": 0}
    remarks = [f"{f['locations'][0]['file']}: {f['message']}" for f in answer["findings"]]
    assert_answer(row, [] if row.reason else [row.shown], remarks)


def test_library(run, shelf, row):
    added = run("library", "add", shelf)
    found = json.loads(run("library", "search", "--json").stdout)["results"]
    assert_answer(row, paths_in(found), warnings_in(added))


def test_install(player, shelf, row):
    plan = player.ask("install", shelf, "--dry-run")
    skipped = [a for a in plan["actions"] if a["reason"] and "readme" not in a["path"]]
    remarks = [f"{a['path']}: {a['reason']}" for a in skipped if a["action"] == "skip"]
    folder, _, name = row.shown.rpartition("/")
    added = [path for path, action in actions(plan).items() if action != "skip"]
    assert_answer(row, [path.replace("My Agents", folder) for path in added], remarks)
    assert (f"My Agents/{name}" in added) == (row.reason is None)


def test_the_studio(launch, shelf, row):
    client = launch()
    client.drop({file.name: file.read_bytes() for file in shelf.iterdir()})
    assert len(client.cards(q="Ball")) == (row.reason is None)
    assert (row.reason or "kite").lower() in client.read("/").lower()


@pytest.mark.parametrize("name", [name for name, row in ROWS.items() if row.reason])
@pytest.mark.parametrize("command", ["info", "check", "install"])
def test_naming_only_what_is_passed_over_fails_with_the_reason(run, player, command, name):
    path = player.download(name, ROWS[name].content)
    result = (player.run if command == "install" else run)(command, path, status=2)
    assert ROWS[name].reason in result.stderr


def test_a_download_with_a_member_that_cannot_be_extracted_is_not_installed_in_part(player, run):
    download = marked(zipped({"ball.agents": BALL, "kite.agents": KITE}), method=9, count=1)
    (refusal,) = player.install("toys.zip", download, status=1)["refusals"]
    assert refusal["remedy"] == "unzip it first"
    assert player.read("My Agents/kite.agents") is None


def test_links_that_are_not_followed_are_named(run, shelf, tmp_path):
    write(shelf / "kite.agents", KITE)
    link_or_skip(shelf / "more", write(tmp_path / "more/ball.agents", BALL).parent)
    (shelf / "circle.agents").symlink_to("circle.agents")
    result = run("info", shelf)
    assert "Kite" in result.stdout
    assert "circle.agents: warning: it is a link that leads to no file" in result.stderr
    assert "more: warning: it is a link to a folder" in result.stderr


def test_a_script_with_a_ruler_in_a_comment_is_not_taken_for_a_source(player):
    player.install("cheats.cos", b'*########\n*# My cheats\nouts "Hello"\n')
    source = b"* Words.\n" * 100 + b'*# DS-Name "Ball"\n'
    assert "built first" in player.run("install", player.download("a.cos", source), status=2).stderr


JAPANESE = zipped_unflagged({"ソフト/表.agents".encode("cp932"): BALL})


@pytest.mark.parametrize("command", [["info"], ["check"], ["library", "add"]], ids=" ".join)
def test_names_that_cannot_be_told_draw_a_warning_until_their_encoding_is_given(
    run, shelf, command
):
    write(shelf / "toys.zip", JAPANESE)
    assert run(*command, shelf).output.count("the names in this zip are not UTF-8") == 1
    assert "the names in this zip" not in run(*command, shelf, "--encoding", "cp932").output
    assert "not a text encoding" in run(*command, shelf, "--encoding", "nonsense", status=2).stderr


def test_a_loose_file_is_not_installed_under_a_garbled_name(player):
    files = {b"ball.agents": BALL, "表.s16".encode("cp932"): sprite()}
    download = player.download("toys.zip", zipped_unflagged(files))
    assert "--encoding" in player.run("install", download, "--yes", status=1).stderr
    assert player.read("My Agents/ball.agents") is None
    player.run("install", download, "--yes", "--encoding", "cp932")
    assert player.read("Images/表.s16") == sprite()


def test_an_addon_is_installed_with_a_warning_about_its_name(player):
    (warning,) = player.install("toys.zip", JAPANESE, "--dry-run")["warnings"]
    assert "not UTF-8" in warning["message"]


def test_the_library_remembers_a_zips_encoding(run, launch, shelf):
    write(shelf / "toys.zip", JAPANESE)
    run("library", "add", shelf)
    run("library", "add", shelf, "--encoding", "cp932")
    assert json.loads(run("library", "add", "--json").stdout)["unchanged"] == 1
    client = launch(shelf)
    assert "ソフト/表.agents" in client.read(client.card("Ball"))
