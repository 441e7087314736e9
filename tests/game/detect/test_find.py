import dataclasses
import json
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from cobsmith.errors import CobsmithError
from cobsmith.game.detect.find import choose_installation, find_installations, open_installation
from cobsmith.game.detect.host import Host, WindowsRegistry
from cobsmith.game.detect.practice import make_practice_game
from cobsmith.profiles.games import Folder, Game
from tests.support import editions
from tests.support.editions import EDITIONS, configure, directory_set, engine_tree, lay
from tests.support.player import needs_unix


@pytest.mark.parametrize(
    "make",
    [pytest.param(make, marks=needs_unix) if make is editions.linux else make for make in EDITIONS],
)
def test_each_edition_is_found_once_and_opens_the_same_by_name(host, make):
    edition = make(host)
    [found] = [i for i in find_installations() if i.game is edition.game]
    assert found == open_installation(edition.root)
    assert found.write_folder(edition.game.profile.addon_folder) == edition.addons
    assert found.write_folder(Folder.IMAGES) == edition.images
    assert found.docked == (make in (editions.docked, editions.proton))
    assert found.case_sensitive == (make is editions.linux)
    assert not found.warnings


@pytest.mark.parametrize("game", Game)
def test_a_practice_folder_is_its_game_and_stands_alone(host, tmp_path, game):
    lay(host.documents / "Creatures" / game.profile.title, "Images/")
    root = make_practice_game(tmp_path / "any name", game).root
    opened = open_installation(root)
    assert opened.game is game
    assert opened.read_folders(Folder.IMAGES) == [root / "Images"]


@pytest.mark.parametrize(
    ("name", "content", "game"),
    [
        ("x", ["CREATURES.EXE", "IMAGES/"], Game.C1),
        ("Creatures", ["Images/"], Game.C1),
        ("x", ["Images/a.spr", "Sounds/"], Game.C1),
        ("x", ["creatures2.exe", "Creatures.exe"], Game.C2),
        ("x", ["Images/a.s16", "Sounds/", "Objects/"], Game.C2),
        ("x", ["Bootstrap/001 World/"], Game.C3),
        ("Creatures 3", ["My Agents/"], Game.C3),
        ("x", ["engine.exe", "My Agents/"], Game.C3),
        ("x", ["bootstrap/010 Docking Station/", "bootstrap/001 World/"], Game.DS),
        ("x", ["machine.cfg"], Game.DS),
        ("Documents/Creatures/Creatures 2", [], Game.C2),
        ("Creatures 3.app/Contents/MacOS/data", ["Images/"], Game.C3),
    ],
)
def test_recognition(tmp_path, name, content, game):
    assert open_installation(lay(tmp_path / name, *content)).game is game


@pytest.mark.parametrize(
    ("content", "named", "words"),
    [
        (["notes.txt"], "", "not a Creatures game folder"),
        (["Images/"], "", "--for"),
        (["notes.txt"], "notes.txt", "a file"),
        ([], "missing", "no such folder"),
        (["machine.cfg", "My Agents/"], "My Agents", "inside one"),
        (["Creatures 3/engine.exe", "Docking Station/engine.exe"], "", "more than one"),
    ],
)
def test_a_folder_that_is_no_game_is_refused(run, tmp_path, content, named, words):
    folder = lay(tmp_path / "Docking Station stuff", *content) / named
    if words == "--for":
        folder = folder.rename(tmp_path / "stuff")
    assert words in run("games", "--game", folder, status=2).stderr


def test_the_users_word_settles_doubt_but_not_fact(host, tmp_path):
    assert open_installation(lay(tmp_path / "x", "Images/"), Game.C2).game is Game.C2
    with pytest.raises(CobsmithError, match="not a Creatures game"):
        open_installation(lay(tmp_path / "empty"), Game.C2)
    root = editions.proton(host).root
    assert open_installation(root.parent, Game.C3).root == root.parent / "Creatures 3"
    with pytest.raises(CobsmithError, match="this is Docking Station"):
        open_installation(root, Game.C2)


def test_choosing_without_a_folder(host):
    with pytest.raises(CobsmithError, match="no Creatures game was found"):
        choose_installation(None)
    editions.c2(host)
    assert choose_installation(None).game is Game.C2
    editions.ds(host)
    with pytest.raises(CobsmithError, match="more than one"):
        choose_installation(None)
    assert choose_installation(None, Game.DS).game is Game.DS
    assert choose_installation(None, suited={Game.C1, Game.C2}).game is Game.C2


def test_linux_writes_to_the_main_auxiliary_set_and_searches_it_first(host):
    root = editions.linux(host).root
    shared = host.system_root / "usr/local/games/dockingstation"
    opened = open_installation(shared)
    assert opened.home == root
    assert opened.read_folders(Folder.IMAGES)[:2] == [root / "Images", shared / "Images"]
    assert not opened.may_change(shared / "Images/a.c16")


def test_auxiliary_directories_stop_at_the_first_gap(tmp_path):
    root = engine_tree(tmp_path / "game", "one/Sounds/", "two/Sounds/", "two/Images/")
    configure(root, directory_set("one", number=1), directory_set("two", number=2))
    opened = open_installation(root)
    assert len(opened.read_folders(Folder.SOUNDS)) == 3
    assert opened.read_folders(Folder.IMAGES) == [opened.root / "Images"]


def test_a_docked_game_reads_creatures_3_but_may_not_change_it(host):
    opened = open_installation(editions.proton(host).root)
    sprite = lay(opened.root.parent / "Creatures 3", "Images/Ball.C16") / "Images/Ball.C16"
    assert opened.find(Folder.IMAGES, "ball.c16").samefile(sprite)
    assert not opened.may_change(sprite)
    assert opened.playable == {Game.C3, Game.DS}


def test_set_1_is_the_docked_game_whatever_its_folder_is_called(tmp_path):
    root = engine_tree(tmp_path / "game", "../other/My Agents/")
    configure(root, directory_set("../other", number=1))
    assert open_installation(root).docked


def test_exodus_is_one_installation_by_either_half(host):
    edition = editions.exodus(host)
    half = edition.addons.parent
    opened = open_installation(half)
    assert opened == open_installation(edition.root)
    assert opened.home == half
    assert opened.read_folders(Folder.MY_AGENTS) == [edition.addons, edition.root / "My Agents"]
    assert opened.read_folders(Folder.BOOTSTRAP) == [edition.root / "Bootstrap"]
    assert opened.searched[Folder.MY_CREATURES] == (half / "My Creatures",)


def test_a_copy_that_keeps_its_own_worlds_is_not_joined_to_documents(host):
    editions.exodus(host)
    root = lay(editions.ds(host).root, "My Worlds/Albia/")
    assert open_installation(root).home == root


def test_split_creatures_2_writes_to_the_half_that_is_named(host, tmp_path):
    root = lay(tmp_path.resolve() / "Creatures 2", "Creatures2.exe", "Images/")
    half = lay(host.documents / "Creatures/Creatures 2", "Images/")
    assert open_installation(root).read_folders(Folder.IMAGES) == [root / "Images", half / "Images"]
    assert open_installation(half).write_folder(Folder.OBJECTS) == half / "Objects"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot make such a name")
def test_trailing_spaces_and_letter_case_in_paths(tmp_path):
    root = lay(tmp_path.resolve() / "Exodus /DS", "my agents/", "IMAGES /")
    configure(root, {"Resource Files Directory": ".\\My Agents \\", "Images Directory": "Images"})
    opened = open_installation(tmp_path / "Exodus/DS ")
    assert opened.write_folder(Folder.MY_AGENTS).samefile(root / "my agents")
    assert opened.write_folder(Folder.IMAGES) == root / "IMAGES "


@needs_unix
def test_a_drive_letter_is_looked_up_in_the_wine_prefix(host):
    root = editions.ds(host).root
    agents = lay(host.home / ".wine/drive_c/Agents")
    configure(root, {"Resource Files Directory": "C:\\agents\\"})
    opened = open_installation(root)
    assert opened.write_folder(Folder.MY_AGENTS).samefile(agents)
    assert opened.may_change(agents / "a.agents")


def test_settings_that_lead_to_another_copy_are_pointed_out(host, tmp_path):
    original = editions.ds(host).root
    copy = engine_tree(tmp_path / "copy")
    configure(copy, directory_set(original))
    assert str(original) in open_installation(copy).warnings[0].message


@pytest.mark.parametrize("entry", ['"1" {\n"path" "%s"\n}', '"1" "%s"'])
def test_further_steam_libraries(host, entry):
    library = host.system_root / "disk"
    lay(library / "steamapps/common/Creatures The Albian Years/Creatures 2", "Creatures2.exe")
    steamapps = lay(host.home / ".steam/steam/steamapps")
    listing = '"libraryfolders"\n{\n' + entry % library.as_posix() + "\n}\n"
    (steamapps / "libraryfolders.vdf").write_text(listing)
    assert [(i.game, i.edition) for i in find_installations()] == [(Game.C2, "Steam")]
    (steamapps / "libraryfolders.vdf").write_text('"cut short" {')
    assert find_installations() == []


@needs_unix
@pytest.mark.parametrize("left_behind", [False, True])
@pytest.mark.parametrize(
    ("game", "app", "folder", "program"),
    [
        (Game.DS, 1659050, "Creatures Docking Station/Docking Station", "engine.exe"),
        (Game.C2, 1818340, "Creatures The Albian Years/Creatures 2", "Creatures2.exe"),
    ],
)
def test_a_steam_deck_with_the_game_on_its_sd_card(host, game, app, folder, program, left_behind):
    card, prefix = host.system_root / "run/media/mmcblk0p1", f"compatdata/{app}/pfx/drive_c"
    root = lay(card / "steamapps/common" / folder, program, "Images/")
    if left_behind:
        lay(card / "steamapps" / prefix)
    steamapps = lay(host.home / ".local/share/Steam/steamapps")
    (steamapps / "libraryfolders.vdf").write_text(f'"libraryfolders" {{ "1" "{card}" }}')
    documents = steamapps / prefix / "users/steamuser/Documents"
    half = lay(documents / "Creatures" / game.profile.title, "Images/")
    [found] = find_installations()
    assert found.edition == "Steam, Proton, split with Documents"
    assert half / "Images" in found.read_folders(Folder.IMAGES)
    assert found == open_installation(root)
    if game is Game.DS:
        assert found == open_installation(half)


def fake_winreg(keys):
    def open_key(hive, path, reserved, access):
        assert access == 0x20219
        if not any(key.startswith(f"{hive}\\{path}") for key in keys):
            raise FileNotFoundError
        return nullcontext(f"{hive}\\{path}")

    def query(handle, name):
        if name not in keys.get(handle, {}):
            raise FileNotFoundError
        return keys[handle][name], 1

    def children(handle):
        return [key.removeprefix(handle + "\\") for key in keys if key.startswith(handle + "\\")]

    return SimpleNamespace(
        HKEY_LOCAL_MACHINE="HKLM",
        HKEY_CURRENT_USER="HKCU",
        KEY_READ=0x20019,
        KEY_WOW64_32KEY=0x200,
        OpenKey=open_key,
        QueryValueEx=query,
        QueryInfoKey=lambda handle: (len(children(handle)), 0, 0),
        EnumKey=lambda handle, index: children(handle)[index],
    )


def test_the_registry(host, monkeypatch):
    disk = host.system_root
    c1 = lay(disk / "one", "Creatures.exe", "Art/")
    c2 = lay(disk / "two", "Creatures2.exe")
    c3 = engine_tree(disk / "three", "engine.exe", "Bootstrap/001 World/")
    ds = engine_tree(disk / "steam/steamapps/common/Creatures Docking Station/Docking Station")
    configure(ds, {"Win32 Auxiliary Game Name 1": "Creatures 3"})
    keys = {
        r"HKLM\Software\Millennium Interactive\Creatures\1.0": {
            "Main Directory": f"{c1} ",
            "Image Directory": str(c1 / "Art"),
        },
        r"HKLM\Software\GOG.com\Games\1": {"path": str(c2), "gameName": "Creatures 2"},
        r"HKLM\Software\CyberLife Technology\Creatures 3": {"Main Directory": str(c3)},
        r"HKCU\Software\Valve\Steam": {"SteamPath": str(disk / "steam")},
    }
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "winreg", fake_winreg(keys))
        windows = dataclasses.replace(host, platform="win32", registry=WindowsRegistry())
    monkeypatch.setattr(Host, "current", lambda: windows)
    found = find_installations()
    assert [i.root for i in found] == [c1, c2, c3, ds]
    assert found[0].write_folder(Folder.IMAGES) == c1 / "Art"
    assert found[3].docked


def test_user_settings(host):
    root = editions.linux(host).root
    assert open_installation(root).settings("user.cfg").number("Port") is None
    (root / "user.cfg").write_text("Port 20005\n")
    assert open_installation(root).settings("user.cfg").number("Port") == 20005


def test_the_command(host, run):
    assert "No Creatures game" in run("games").stdout
    edition = editions.exodus(host)
    assert "Docking Station (GOG, Wine, split with Documents)" in run("games").stdout
    assert "also reads" in run("games", "--game", edition.root).stdout
    [game] = json.loads(run("games", "--json").stdout)["games"]
    assert (game["game"], game["path"]) == ("ds", str(edition.root))
    assert game["folders"]["My Agents"]["write"] == str(edition.addons)
