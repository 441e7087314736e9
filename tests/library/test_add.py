import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import partial

import pytest

from benchmarks.addon_data import write_collection
from cobsmith.concurrency import processes as parallel
from cobsmith.library.database import index_path
from cobsmith.library.index import reader, update
from cobsmith.library.records import ListingKind, Query
from cobsmith.limits import Limits
from cobsmith.operations.library.add import add
from cobsmith.operations.library.query import reopen, search
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.library import fill, only, titles, toy, zipped

ALL = ["Café Vendor", "Drum", "Kite", "Rubber Ball", "Rubber Ball", "Rubber Ball"]


def test_every_format_is_indexed_and_a_bad_file_is_recorded(run, tmp_path):
    result = run("library", "add", fill(tmp_path / "shelf"))
    assert "Indexed 6 add-ons from 5 new or changed files." in result.stdout
    assert "Skipped 1 unreadable file" in result.stdout
    assert "broken.agents" in result.stderr
    assert titles() == ALL
    bad = only(kinds=(ListingKind.UNREADABLE,))
    assert bad.title == "broken.agents"
    assert bad.description in result.stderr


def test_unchanged_files_are_not_read_again(run, shelf):
    counts = json.loads(run("library", "add", shelf, "--json").stdout)
    assert (counts["read"], counts["unchanged"], counts["gone"]) == (0, 5, 0)


def test_a_changed_file_keeps_its_id_and_loses_its_old_words(shelf):
    toy("Tambour", "c2", number=2).save(shelf / "drum.cob", force=True)
    add([shelf])
    before = only("tambour")
    toy("Gong", "c2", number=2).save(shelf / "drum.cob", force=True)
    os.utime(shelf / "drum.cob", (1e9, 1e9))
    assert add([shelf]).read == 1
    assert only("gong").id == before.id
    assert titles("tambour") == []


def test_a_cob_is_read_again_when_its_rcb_changes_or_goes(tmp_path):
    toy("Kite", "c1").save(tmp_path / "kite.cob")
    add([tmp_path])
    os.utime(tmp_path / "kite.rcb", (1e9, 1e9))
    assert add([tmp_path]).addons == 1
    assert only(kinds=(ListingKind.AGENT,)).files == ("kite.rcb",)
    (tmp_path / "kite.rcb").unlink()
    assert add([tmp_path]).addons == 1
    assert only(kinds=(ListingKind.AGENT,)).files == ()


def test_files_that_are_gone_are_dropped_only_below_what_was_added(shelf):
    toy("Top", number=7).save(shelf.with_name("shelf two") / "top.agents")
    add([shelf.with_name("shelf two")])
    (shelf / "pack.zip").unlink()
    assert add([shelf]).gone == 1
    assert titles() == ["Café Vendor", "Drum", "Rubber Ball", "Top"]


def test_with_no_path_everything_is_refreshed_and_a_missing_folder_is_kept(run, shelf):
    toy("Top", number=7).save(shelf / "top.agents")
    assert "Indexed 1 add-on" in run("library", "add").stdout
    shelf.rename(shelf.with_name("unplugged"))
    assert "library remove" in run("library", "add").stderr
    assert "no such file" in run("library", "add", shelf, status=2).stderr
    assert titles() == [*ALL, "Top"]


def test_remove_leaves_no_row_behind_and_spares_the_disk(run, shelf):
    assert "Took 5 files" in run("library", "remove", shelf).stdout
    assert len(list(shelf.iterdir())) == 5
    with closing(sqlite3.connect(index_path(None))) as connection:
        for table in ("files", "entries", "previews", "summaries", "claims", "search"):
            assert connection.execute(f"SELECT * FROM {table}").fetchall() == []
    assert "holds nothing" in run("library", "remove", shelf, status=2).stderr


def test_a_file_named_twice_or_by_another_spelling_is_indexed_once(tmp_path, monkeypatch):
    shelf = fill(tmp_path / "shelf")
    monkeypatch.chdir(shelf)
    assert add([shelf / "ball.agents", shelf, shelf.relative_to(shelf)]).read == 5
    assert titles() == ALL


def test_an_index_inside_the_collection_is_not_read(tmp_path):
    shelf = fill(tmp_path / "shelf")
    assert [add([shelf], index=shelf / "index.db").read for _ in range(2)] == [5, 0]


def test_a_file_over_a_limit_is_tried_again(tmp_path):
    toy("Top").save(tmp_path / "top.agents")
    assert add([tmp_path], limits=Limits(file_bytes=10)).unreadable == 1
    assert add([tmp_path]).addons == 1
    assert titles(kinds=tuple(ListingKind)) == ["Top"]


def test_damage_inside_a_block_spoils_only_its_own_file(tmp_path):
    good = toy("Top").to_bytes()
    bad = good[:-30] + bytes(30)
    (tmp_path / "both.zip").write_bytes(zipped({"bad.agents": bad, "good.agents": good}))
    added = add([tmp_path])
    assert (added.addons, added.unreadable) == (1, 1)


def test_a_fault_of_our_own_costs_only_the_file_that_meets_it(tmp_path, monkeypatch):
    with monkeypatch.context() as faulty:
        faulty.setattr(reader, "preview_png", lambda addon: b"" if addon.assets else [][0])
        added = add([fill(tmp_path / "shelf")])
    assert (added.addons, added.unreadable) == (5, 2)
    assert "IndexError" in added.warnings[-1].message
    assert add().addons == 3


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_of_two_members_with_one_name_the_last_stays(tmp_path):
    class Twice:
        def items(self):
            return [("a.agents", toy(name).to_bytes()) for name in ("Old", "New")]

    (tmp_path / "twice.zip").write_bytes(zipped(Twice()))
    add([tmp_path])
    assert reopen(only("new").id).agents[0].name == "New"
    assert titles() == ["New"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
def test_a_name_that_is_not_unicode_is_indexed_and_reopened(tmp_path):
    toy("Top").save(tmp_path / os.fsdecode(b"t\xf6p.agents"))
    assert [add([tmp_path]).read for _ in range(2)] == [1, 0]
    assert reopen(only("top").id).agents[0].name == "Top"


def test_an_interrupted_add_goes_on_where_it_stopped(tmp_path):
    def interrupt(done, total):
        if done == 3:
            raise KeyboardInterrupt

    shelf = fill(tmp_path / "shelf")
    with pytest.raises(KeyboardInterrupt):
        add([shelf], progress=interrupt)
    resumed = add([shelf])
    assert (resumed.unchanged, resumed.read) == (3, 2)
    assert titles() == ALL


def test_a_killed_add_goes_on_from_its_last_commit(tmp_path):
    shelf = fill(tmp_path / "shelf")
    script = (
        "import os, pathlib, sys\n"
        "from cobsmith.library.index import update\n"
        "from cobsmith.operations.library.add import add\n"
        "update._MOST_FILES_IN_A_COMMIT, update._SECONDS_BETWEEN_COMMITS = 2, 1e6\n"
        "add([pathlib.Path(sys.argv[1])], progress=lambda done, _: done == 3 and os._exit(9))\n"
    )
    assert subprocess.run([sys.executable, "-c", script, shelf]).returncode == 9
    assert add([shelf]).unchanged == 2
    assert titles() == ALL


def test_the_library_can_be_read_while_it_is_filled(tmp_path, monkeypatch):
    monkeypatch.setattr(update, "_MOST_FILES_IN_A_COMMIT", 1)
    seen = []
    add([fill(tmp_path / "shelf")], progress=lambda *_: seen.append(len(titles())))
    assert seen == [0, 1, 2, 2, 3, 6]


def test_workers_give_the_same_library(tmp_path, monkeypatch):
    shelf = fill(tmp_path / "shelf")
    write_collection(shelf, 10)
    found = []
    in_order = parallel.map_in_order
    for workers in (0, 2):
        monkeypatch.setattr(parallel, "map_in_order", partial(in_order, workers=workers))
        add([shelf], index=tmp_path / f"{workers}.db")
        found.append(search(Query(kinds=tuple(ListingKind)), index=tmp_path / f"{workers}.db"))
    assert found[0] == found[1]
    assert len(found[0].listings) > 16


@needs_corpus
def test_the_corpus():
    added = add([CORPUS])
    assert added.unreadable == 1
    assert set(titles("2 21 1102")) == {"Interporter"}
    assert titles("lilo", kinds=(ListingKind.CREATURE,)) == ["lilo"]


def test_adding_an_unchanged_folder_loads_no_parser(run, tmp_path):
    (tmp_path / "shelf").mkdir()
    (tmp_path / "shelf" / "toy.cos").write_text("inst")
    index, shelf = str(tmp_path / "index"), str(tmp_path / "shelf")
    words = ["library", "add", "--index", index, shelf]
    run(*words)
    command = [sys.executable, "-X", "importtime", "-m", "cobsmith", *words]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "1 unchanged" in done.stdout and "cobsmith.library.index.update" in done.stderr
    assert "cobsmith.addon.addon" not in done.stderr
