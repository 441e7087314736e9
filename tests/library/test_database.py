import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from cobsmith import check
from cobsmith.claims.records import ClaimKind, key
from cobsmith.library import database
from cobsmith.library.database import index_path
from cobsmith.library.records import ListingKind, Query
from cobsmith.operations.library.add import add
from cobsmith.operations.library.compare import free, gallery
from cobsmith.operations.library.export import export
from cobsmith.operations.library.query import preview, search
from cobsmith.profiles.games import Game
from cobsmith.remedies import Means, offers
from tests.support.library import fill, titles, toy

SAMPLES = Path(__file__).parent / "samples"


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


@pytest.mark.parametrize("version", range(1, len(database.STEPS) + 1))
def test_a_library_of_every_released_version_opens(tmp_path, version):
    """Each sample is `support.library.fill`, as that version stored it. Never remake a sample."""
    index = Path(shutil.copy(SAMPLES / f"version-{version}.sqlite3", tmp_path))
    (vendor,) = search(Query("creme"), index=index).listings
    assert vendor.title == "Café Vendor"
    assert vendor.path.endswith("/shelf/SweetShop.agents")
    assert preview(vendor.id, index=index).startswith(b"\x89PNG")
    assert len(search(Query("2 21 1102"), index=index).listings) == 3
    assert len(search(Query(file_name="aaad.spr"), index=index).listings) == 1
    assert free(Game.DS, index=index).gaps[0] == (1002, 1101)
    ball = gallery(Query("rubber"), index=index).cards[0].group
    assert [len(copies) for copies in ball.versions] == [1, 2]
    assert len(gallery(Query(kinds=tuple(ListingKind)), index=index).cards) == 5
    assert export(tmp_path / "all.html", index=index, link_base=".") == 4
    toy("Top", number=7).save(tmp_path / "new" / "top.agents")
    add([tmp_path / "new"], index=index)
    assert len(search(Query(), index=index).listings) == 7


@pytest.mark.parametrize("asked", ["Straße µ.wav", "CAFÉ.WAV"])
def test_file_keys_of_version_1_are_still_found(tmp_path, asked):
    index = Path(shutil.copy(SAMPLES / "version-1.sqlite3", tmp_path))
    execute(index, f"UPDATE claims SET key = 'file:{asked.lower()}' WHERE key = 'file:aaac.wav'")
    search(Query(), index=index)
    found = execute(
        index, f"SELECT 1 FROM claims WHERE key = '{key(ClaimKind.FILE, asked.upper())}'"
    )
    assert found == [(1,)]


def test_an_upgraded_library_reads_its_files_again_for_their_readmes_and_needs(tmp_path):
    index = Path(shutil.copy(SAMPLES / "version-1.sqlite3", tmp_path))
    search(Query(), index=index)
    assert execute(index, "SELECT DISTINCT stamp FROM files") == [("",)]


def test_an_older_library_gets_the_steps_that_it_lacks(shelf, monkeypatch):
    step = ("ALTER TABLE files ADD COLUMN extra",)
    monkeypatch.setattr(database, "STEPS", (*database.STEPS, step))
    assert titles("drum") == ["Drum"]
    assert execute(index_path(None), "SELECT DISTINCT extra FROM files") == [(None,)]


def test_a_newer_library_is_refused_and_left_alone(run, shelf):
    execute(index_path(None), "PRAGMA user_version = 99")
    before = index_path(None).read_bytes()
    for command in (["search", "drum"], ["add", shelf]):
        assert "version 99, from a newer cobsmith" in run("library", *command, status=2).stderr
    assert index_path(None).read_bytes() == before


def test_other_files_are_refused_and_left_alone(run, shelf, tmp_path):
    execute(tmp_path / "accounts.db", "CREATE TABLE money (pounds)")
    for index in (tmp_path / "accounts.db", shelf / "ball.agents"):
        before = index.read_bytes()
        assert "--index" in run("library", "add", shelf, "--index", index, status=2).stderr
        assert index.read_bytes() == before
    assert "name a file in a folder" in run("library", "search", "--index", shelf, status=2).stderr


def test_a_library_that_was_cut_short_says_what_to_do(run, shelf):
    index = index_path(None)
    index.write_bytes(index.read_bytes()[:9000])
    assert "delete it" in run("library", "search", "drum", status=2).stderr


def test_the_files_of_stale_summaries_are_read_again(shelf, tmp_path):
    rival = toy("Rival", species=1102, number=9, version=3).save(tmp_path / "rival.agents")
    fresh = check(rival, library=True)
    assert "script-clash" in {finding.rule for finding in fresh.findings}
    assert fresh.warnings == []

    execute(index_path(None), "UPDATE summaries SET version = 3, deflated_json = x''")
    execute(index_path(None), "UPDATE files SET stamp = ''")
    stale = check(rival, library=True)
    assert stale.findings == fresh.findings
    assert [offers(each.remedy, Means.LIBRARY_UPDATE) for each in stale.warnings] == [True]

    assert add().read == 5
    assert check(rival, library=True) == fresh


@pytest.mark.parametrize("version", [1, 2])
def test_an_old_library_whose_files_have_gone_stops_no_check(tmp_path, version):
    index = Path(shutil.copy(SAMPLES / f"version-{version}.sqlite3", tmp_path))
    rival = toy("Rival", species=1102, number=9, version=3).save(tmp_path / "rival.agents")
    (warning,) = check(rival, library=index).warnings
    assert offers(warning.remedy, Means.LIBRARY_UPDATE)


def test_several_adds_can_start_one_library_at_once(tmp_path):
    shelf = fill(tmp_path / "shelf")
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(add, [[shelf]] * 3))
    assert len(titles()) == 6
