"""The functions that exist only for Python programs, through their public names."""

import io
import zipfile
from pathlib import Path

import pytest
from PIL import Image

import cobsmith
from cobsmith import CaosCall
from cobsmith.operations.convert import convert


def agent_file(script="scrp 2 21 45001 1\n  stop\nendm\n"):
    addon = cobsmith.new("ds")
    addon.add_agent("Ball").add_script(script)
    return addon.to_bytes()


def test_scripts_are_parsed_into_plain_values():
    text = (
        '\ufeffinst\nscrp 2 21 45001 9\n DOIF ov00 = 1.5 or name "a\\n" ne %11\n anim [1 * c\n 2]\n'
    )
    install, timer = cobsmith.parse_caos(text + " endi\nendm\nrscr\n")[:2]
    assert (install.role, install.event, install.commands) == (
        "install",
        None,
        (CaosCall("inst", (), 1),),
    )
    assert (timer.role, timer.event, timer.event.species) == ("event", (2, 21, 45001, 9), 45001)
    first = CaosCall("eq", (CaosCall("ov00", (), 3), 1.5), 3)
    second = CaosCall("ne", (CaosCall("name", ("a\n",), 3), 3), 3)
    assert timer.commands == (
        CaosCall("doif", (CaosCall("or", (first, second), 3),), 3),
        CaosCall("anim", (b"\1\2",), 4),
        CaosCall("endi", (), 6),
    )


def test_a_classic_name_stays_text():
    [script] = cobsmith.parse_caos("new: simp 1234 1 0 500 0,anim [01R],endm", "C1")
    assert [call.arguments for call in script.commands] == [("1234", 1, 0, 500, 0), ("01R",)]


def test_the_deepest_nesting_that_is_allowed_is_parsed():
    [script] = cobsmith.parse_caos("setv va00 " + "sqrt " * 199 + "1")
    assert script.commands[0].arguments[1].name == "sqrt"


@pytest.mark.parametrize("function", [cobsmith.parse_caos, cobsmith.format_caos])
def test_every_syntax_error_is_raised(function):
    with pytest.raises(cobsmith.SourceError) as raised:
        function("atrt 4\ninst\nbhvr\n", cobsmith.Game.DS)
    assert [each.at.line for each in raised.value.diagnostics] == [1, 3]
    with pytest.raises(cobsmith.CobsmithError, match="is not a game"):
        function("inst", "c4")
    for not_text in (b"inst", Path("a.cos")):
        with pytest.raises(TypeError, match="given as a str"):
            function(not_text)


def test_text_is_formatted_with_its_mark_and_line_ends():
    text = "\ufeffreps 2\r\nsetv  var0 1\r\nrepe"
    assert cobsmith.format_caos(text) == text.replace("setv", "  setv")
    assert cobsmith.format_caos("wait   1", "ds") == "wait 1"


def test_frames_come_from_a_path_bytes_or_an_asset(tmp_path):
    picture = Image.new("RGBA", (2, 1))
    picture.putpixel((1, 0), (255, 0, 0, 255))
    picture.save(tmp_path / "dot.png")
    convert(tmp_path / "dot.png", path := tmp_path / "dot.c16")
    addon = cobsmith.new("ds")
    for sprite in (path, str(path), path.read_bytes(), addon.add_asset("a.c16", path.read_bytes())):
        assert cobsmith.sprite_frames(sprite) == [picture]
    with pytest.raises(cobsmith.FormatError, match=r"b\.c16"):
        cobsmith.sprite_frames(addon.add_asset("b.c16", b"\2\0\0\0\5"))


def test_renumber_and_diff_take_what_a_script_has_to_hand(tmp_path):
    (old := tmp_path / "old.agents").write_bytes(agent_file())
    new = str(tmp_path / "new.agents")
    assert cobsmith.renumber(str(old), "2 21 45001", (2, 21, 45002), new).written == [
        tmp_path / new
    ]
    assert cobsmith.diff(str(old), cobsmith.open(old)).differences == []
    changes = {(d.part, d.change, d.item) for d in cobsmith.diff(old, new).differences}
    assert changes == {("script", "changed", "Ball")}
    with pytest.raises(cobsmith.CobsmithError, match="is not a classifier"):
        cobsmith.renumber(old, (2, 21), (2, 21, 45002))


def test_add_ons_are_found_in_folders_and_zips_and_nothing_is_skipped_in_silence(tmp_path, caplog):
    cob = cobsmith.new("c1")
    cob.add_agent("Plum").set_remover("inst,endm")
    cob.save(tmp_path / "plum.cob")
    with zipfile.ZipFile(inner := io.BytesIO(), "w") as archive:
        archive.writestr("ball.agents", agent_file())
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.write(tmp_path / "plum.rcb", "PLUM.RCB")
        archive.write(tmp_path / "plum.cob", "plum.cob")
        archive.write(tmp_path / "plum.rcb", "alone.rcb")
        archive.writestr("inner.zip", inner.getvalue())
        archive.writestr("broken.agents", agent_file()[:-9])
        archive.writestr("readme.txt", "Hello")
    skipped = []
    found = list(cobsmith.find_addons(str(tmp_path), on_skip=skipped.append))
    paths = sorted(addon.path[len(str(tmp_path)) + 1 :] for addon in found)
    assert paths == [
        "all.zip/alone.rcb",
        "all.zip/inner.zip/ball.agents",
        "all.zip/plum.cob",
        "plum.cob",
    ]
    assert agent_file() in [addon.to_bytes() for addon in found]
    assert [each.at.file for each in skipped] == [f"{tmp_path / 'all.zip'}/broken.agents"]
    assert len(list(cobsmith.find_addons(tmp_path / "all.zip"))) == 3
    assert "broken.agents" in caplog.text
    with pytest.raises(FileNotFoundError):
        cobsmith.find_addons(tmp_path / "gone")
