"""Each dropped file's outcome, removing what was dropped, and folders that move."""

import re
import shutil
from io import BytesIO
from zipfile import ZipFile

import pytest

from cobsmith.limits import Limits
from cobsmith.operations.library.add import add
from cobsmith.studio import drops
from cobsmith.studio.settings import home_folder
from tests.support.library import toy, zipped
from tests.support.studio_client import words
from tests.support.studio_samples import png, snapshot
from tests.support.zips import zipped_unflagged

BALL, KITE = toy("Ball").to_bytes(), toy("Kite", number=1).to_bytes()
NEWER_BALL = toy("Ball", version=2).to_bytes()
BREED = {f"{part}04q.att": b"1 2" for part in "abcdef"}


def outcomes(client):
    return {each.name: each.verdict for each in client.studio.dropped.report()}


def kept(client):
    return sorted(name.partition("/")[2] for name in snapshot(client.studio.home.dropped))


def cob(name, number, sound):
    """A Creatures 1 COB with its RCB, sprite and sound, that also plays the sound of another."""
    addon = toy(name, "c1", number=number)
    addon.agents[0].add_script(f"inst,snde {sound},endm")
    return {f"{name}.cob": addon.to_bytes(), **addon.companions(f"{name}.cob")}


def test_each_file_has_its_own_outcome(launch):
    client = launch()
    junk = {"notes.txt": b"Milk", "empty.zip": zipped({}), "toys.rar": b"Rar!\x1a", "me.png": png()}
    half = zipped({"kite.agents": KITE, "cut.agents": BALL[:200]})
    good = {"ball.agents": BALL, "readme.txt": b"Hi", "a.wav": b"RIFF", "q.zip": zipped(BREED)}
    client.drop(junk | good | {"half.zip": half})
    assert outcomes(client) == {
        **dict.fromkeys(["notes.txt", "empty.zip", "me.png"], "Not used"),
        **dict.fromkeys(["ball.agents", "q.zip"], "Added"),
        "toys.rar": "Not read",
        "half.zip": "Partly read",
        "readme.txt": "Readme",
        "a.wav": "Loose file",
    }
    text = client.read("/")
    assert "toys.rar It is a RAR archive. Extract it first." in text
    assert "half.zip Kite cut.agents:" in text
    assert "q.zip 6 loose files" in text
    client.act("/scan/dismiss")
    assert "notes.txt" not in client.read("/")
    assert "notes.txt" in launch().read("/dropped")


def test_a_file_over_a_limit_keeps_out_no_other(launch):
    client = launch(limits=Limits(file_bytes=len(BALL)))
    for files in ({"big.zip": bytes(9000), "ball.agents": BALL}, {"big.zip": bytes(9000)}):
        key = client.act("/drops")["drop"]
        for name, content in files.items():
            client.put(f"/drops/{key}", params={"name": name, "alone": True}, content=content)
        client.act(f"/drops/{key}/keep")
        assert (outcomes(client).keys(), outcomes(client)["big.zip"]) == (files.keys(), "Refused")
        assert kept(client) == ["ball.agents"]


def test_the_second_time_says_so_and_adds_no_card(launch):
    client = launch()
    client.drop({"ball.agents": BALL})
    client.drop({"ball.agents": BALL})
    assert outcomes(client) == {"ball.agents": "Already here"}
    client.drop({"ball.zip": zipped({"ball.agents": BALL}), "kite.agents": KITE})
    assert outcomes(client) == {"ball.zip": "Already here", "kite.agents": "Added"}
    assert len(client.cards()) == 2


def test_a_files_own_date_tells_which_version_is_the_newer(launch):
    client = launch()
    for content, modified in ((NEWER_BALL, 2e11), (BALL, 1e11)):
        key = client.act("/drops")["drop"]
        about = {"name": "ball.agents", "modified": int(modified)}
        client.put(f"/drops/{key}", params=about, content=content)
        client.act(f"/drops/{key}/keep")
    assert "Ball : you have a newer version" in client.read("/")


def test_an_addon_goes_with_the_files_that_only_it_needs(launch):
    client = launch()
    client.drop(
        cob("top", 0, "aaab") | cob("drum", 1, "aaab") | {"readme.txt": b"Hi", "x.png": png()}
    )
    before = snapshot(client.studio.home.dropped)
    client.act(f"{client.card('drum')}/remove")
    assert kept(client) == [
        "aaaa.spr",
        "aaaa.wav",
        "aaab.wav",
        "readme.txt",
        "top.cob",
        "top.rcb",
        "x.png",
    ]
    assert client.cards(q="drum") == []
    client.act("/dropped/restore")
    assert (snapshot(client.studio.home.dropped), len(client.cards())) == (before, 2)
    for name in ("drum", "top"):
        client.act(f"{client.card(name)}/remove")
    assert (kept(client), launch().cards()) == (["x.png"], [])


def test_a_copy_in_an_opened_folder_is_named_and_stays(launch, shelf):
    (shelf / "mine.agents").write_bytes(BALL)
    client = launch(shelf)
    client.drop({"toys.zip": zipped({"ball.agents": BALL, "readme.txt": "Hi"})})
    offer = words(client.get(f"{client.card('toys ball')}/remove").json()["dialog"])
    assert "also in a folder of yours: shelf/mine.agents" in offer
    client.act(f"{client.card('mine')}/remove", whole=True)
    assert (kept(client), client.cards()) == ([], [client.card("mine")])
    assert list(client.studio.home.dropped.iterdir()) == []


def test_an_addon_is_taken_out_of_a_zip_of_several(launch):
    client = launch()
    inner = zipped({"ball v2.agents": NEWER_BALL, "café.txt": "Hi"})
    toys = zipped({"ball.agents": BALL, "kite.agents": KITE, "new/in.zip": inner})
    client.drop({"toys.zip": toys})
    (file,) = client.studio.home.dropped.glob("*/toys.zip")
    assert "zip keeps Kite" in client.get(f"{client.card('ball')}/remove").json()["dialog"]
    client.act(f"{client.card('ball')}/remove", whole=True)
    assert client.cards() == [client.card("kite")]
    with ZipFile(file) as outer:
        assert (outer.namelist(), outer.read("kite.agents")) == (
            ["kite.agents", "new/in.zip"],
            KITE,
        )
        assert ZipFile(BytesIO(outer.read("new/in.zip"))).namelist() == ["café.txt"]
    client.act("/dropped/restore")
    assert (file.read_bytes(), len(client.cards())) == (toys, 2)


def test_the_names_that_stay_in_a_zip_keep_their_bytes(launch):
    client = launch()
    toys = zipped_unflagged({b"ball.agents": BALL, b"kite.agents": KITE, b"caf\xe9.wav": b"RIFF"})
    client.drop({"toys.zip": toys})
    client.act(f"{client.card('ball')}/remove")
    (left,) = snapshot(client.studio.home.dropped).values()
    names = [name.encode("cp437") for name in ZipFile(BytesIO(left)).namelist()]
    assert names == [b"kite.agents", b"caf\xe9.wav"]


def test_one_version_can_go_alone_or_all_together(launch):
    client = launch()
    for name, content in (
        ("ball.agents", BALL),
        ("b.agents", BALL),
        ("ball v2.agents", NEWER_BALL),
    ):
        client.drop({name: content})
    client.act(f"{client.card('ball')}/remove")
    assert kept(client) == ["b.agents", "ball.agents"]
    client.act(f"{client.card('ball')}/remove", whole=True)
    assert kept(client) == []


def test_a_breed_is_one_card_and_goes_as_one(launch):
    client = launch()
    client.drop({f"q/Body Data/{name}": content for name, content in BREED.items()})
    client.drop({"q.zip": zipped(BREED)})
    (card,) = client.cards()
    assert "Norn Q 6 loose files" in client.read("/")
    client.act(f"{card}/remove", whole=True)
    assert kept(client) == []


def test_nothing_but_a_dropped_file_can_be_removed(launch, shelf):
    (file,) = toy("Ball").save(shelf / "ball.agents")
    client = launch(shelf)
    client.drop({"notes.txt": b"Milk"})
    dropped = client.studio.home.dropped
    assert "not dropped" in client.refusal(f"{client.card('ball')}/remove", whole=True)
    for path in (file, dropped, dropped / "x" / ".." / "..", ""):
        assert "not dropped" in client.refusal("/dropped/remove", path=str(path))
    assert "removed already" in client.refusal("/dropped/remove", path=str(dropped / "x"))
    assert (file.exists(), kept(client)) == (True, ["notes.txt"])


def test_a_removal_that_fails_removes_nothing(launch, monkeypatch):
    client, move = launch(), shutil.move
    client.drop(cob("top", 0, "aaaa"))
    before = kept(client)

    def locked(source, target):
        if source.name == "top.rcb":
            raise PermissionError(13, "Permission denied", str(source))
        move(source, target)

    monkeypatch.setattr(drops.shutil, "move", locked)
    assert "denied" in client.refusal(f"{client.card('top')}/remove").lower()
    assert (kept(client), len(client.cards())) == (before, 1)


def test_files_that_the_first_release_kept_are_shown_and_can_go(launch):
    """It kept a drop in a folder that is named for the first file and a checksum."""
    folder = home_folder() / "Dropped files" / "ball 0a1b2c"
    toy("Ball").save(folder / "ball.agents")
    (folder / "toys.rar").write_bytes(b"Rar!\x1a")
    client = launch()
    assert re.search(
        "ball Install all Remove all 2 Not read toys.rar .* Added ball", client.read("/dropped")
    )
    client.act("/dropped/remove", path=str(folder))
    assert (client.cards(), folder.exists()) == ([], False)


def test_the_library_outside_the_studios_folders_is_not_named(launch, shelf):
    toy("Ball", version=2).save(shelf / "secret v9.agents")
    add([shelf])
    client = launch()
    client.drop({"ball.agents": BALL})
    assert "version" not in client.read("/")


@pytest.mark.parametrize("relaunch", [False, True])
def test_a_moved_folder_says_so_and_can_be_found(launch, shelf, relaunch):
    toy("Ball").save(shelf / "ball.agents")
    client = launch()
    client.act("/folders", path=str(shelf))
    card = client.card("ball")
    moved = shelf.rename(shelf.with_name("attic"))
    client = launch() if relaunch else client
    assert client.cards() == []
    for address in ("/", card):
        assert "shelf has been moved or renamed" in words(client.get(address).text).replace(
            "Shelf", "shelf"
        )
    client.act("/folders", path=str(moved), replace=str(shelf))
    assert "moved" not in client.read("/").replace(str(moved), "")
    assert (len(client.cards()), client.studio.home.opened) == (1, [moved])


def test_a_file_that_moved_within_an_open_folder_is_found_again(launch, shelf):
    (file,) = toy("Ball").save(shelf / "ball.agents")
    client = launch(shelf)
    card = client.card("ball")
    file.rename(shelf / "renamed.agents")
    assert "has been moved or deleted" in client.read(card)
    client.studio.scanner.wait()
    assert client.cards() == [client.card("renamed")]


def test_many_unreadable_files_are_counted(launch, shelf):
    for number in range(7):
        (shelf / f"{number}.rar").write_bytes(b"Rar!\x1a")
    assert "And 2 more" in launch(shelf).read("/")
