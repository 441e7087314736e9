"""One card for each add-on, with its versions and copies, however the library came to be."""

import os
import random
import shutil

import pytest

from benchmarks.addon_data import write_collection
from cobsmith.addon.load.open import open_addon
from cobsmith.library.cards import card_page
from cobsmith.library.database import reading
from cobsmith.library.records import ListingKind, Query
from cobsmith.operations.library.add import add, remove
from cobsmith.operations.library.compare import gallery, versions
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.creatures import creature_file
from tests.support.library import only, titles, toy, write, zipped

EVERY_KIND = tuple(ListingKind)
BREED = {"a04q.att": b"1 2", "b04q.att": b"3 4"}


def ball(version=1, name="Ball", **options):
    return toy(name, version=version, **options).to_bytes()


def paths(group):
    return [[each.public_path.partition("/")[2] for each in copies] for copies in group.versions]


def cards(*words, **parts):
    return [paths(card.group) for card in gallery(Query(*words, **parts)).cards]


def test_copies_are_one_version_and_versions_one_card(tmp_path):
    files = {"ball.agents": ball(), "ball_1.10.zip": zipped({"ball.agents": ball(3)})}
    write(tmp_path, files | {"ball_1.9/ball.agents": ball(2), "z/ball.agents": ball(3)})
    newest = ["ball_1.10.zip/ball.agents", "z/ball.agents"]
    assert cards() == [[newest, ["ball_1.9/ball.agents"], ["ball.agents"]]]
    assert paths(versions(only("ball_1.9").id)) == cards()[0]


def test_a_version_in_the_agents_name_is_no_new_addon_but_a_namesake_is(tmp_path):
    write(tmp_path, {"a.agents": ball(), "b v2.agents": ball(2, "Ball v2")})
    write(tmp_path, {"c.agents": ball(number=5)})
    assert cards() == [[["c.agents"]], [["b v2.agents"], ["a.agents"]]]


@pytest.mark.parametrize(
    "folders", [("a", "b"), ("Dropped files/toy 9a0000", "Dropped files/toy 1a0000")]
)
def test_where_names_do_not_tell_the_later_file_is_the_newer(tmp_path, folders):
    for version, folder in enumerate(folders, 1):
        file = tmp_path / folder / "ball.agents"
        toy("Ball", version=version).save(file)
        os.utime(file, (version * 1e8, version * 1e8))
        add([file.parent])
    assert gallery(Query()).cards[0].group.newest.path == str(file)


def test_a_card_falls_apart_when_the_file_that_joined_it_goes(tmp_path):
    both = toy("Ball")
    both.add_agent("Kite").set_scripts(["scrp 2 21 105 1 endm"])
    write(tmp_path, {"ball.agents": ball(), "kite.agents": ball(name="Kite", number=5)})
    write(tmp_path, {"both.agents": both.to_bytes()})
    assert len(cards()) == 1
    remove([tmp_path / "both.agents"])
    assert cards() == [[["ball.agents"]], [["kite.agents"]]]


def test_the_order_of_adding_makes_no_difference(tmp_path):
    files = write_collection(tmp_path / "all", 110)

    def groups(index):
        found = gallery(Query(), size=200, index=index).cards
        return {frozenset(each.path for each in card.group.listings) for card in found}

    add([tmp_path / "all"], index=tmp_path / "once")
    random.Random(1).shuffle(files)
    for start in range(4):
        add(files[start::4], index=tmp_path / "piecemeal")
    assert groups(tmp_path / "once") == groups(tmp_path / "piecemeal")
    assert len(groups(tmp_path / "once")) == 108


def test_a_card_holds_only_what_matches(shelf):
    assert cards("new ball") == [[["pack.zip/new/ball.agents"]]]
    assert cards("rubber", within=(shelf / "ball.agents",)) == [[["ball.agents"]]]


@pytest.mark.parametrize("text", ["", "ball", "a"])
@pytest.mark.parametrize("size", [1, 2])
def test_pages_give_every_card_once(shelf, text, size):
    write(shelf, {"z.agents": ball(2, "Update Rubber Ball", species=1102), "q.zip": zipped(BREED)})
    query = Query(text, kinds=EVERY_KIND)
    pages = [gallery(query, size=size)]
    while pages[-1].next:
        pages.append(gallery(query, size=size, after=pages[-1].next))
    paged = [paths(card.group) for page in pages for card in page.cards]
    assert sorted(paged) == sorted(cards(*query))


def test_a_page_takes_no_more_steps_in_a_larger_library(tmp_path):
    def steps(size):
        write_collection(tmp_path / "shelf", size)
        add([tmp_path / "shelf"])
        taken = []
        with reading(None) as connection:
            connection.set_progress_handler(lambda: taken.append(1), 10)
            card_page(connection, Query(kinds=EVERY_KIND), 4, None)
        return len(taken)

    # The index has more segments in some runs than in others. Linear growth would give 8.
    assert steps(15) * 3 > steps(120)


def test_loose_files_are_one_card_zipped_and_unzipped(tmp_path):
    unzipped = {f"q/Body Data/{name}": content for name, content in BREED.items()}
    recoloured = zipped(BREED | {"a04q.att": b"5 6"})
    write(tmp_path, {"q.zip": zipped(BREED), "other.zip": recoloured, **unzipped})
    found = gallery(Query("norn q")).cards
    holders = [sorted(each.source_name for each in card.group.listings) for card in found]
    assert sorted(holders) == [["other.zip"], ["q", "q.zip"]]
    assert {card.loose_files for card in found} == {tuple(BREED)}
    assert len(cards(kinds=EVERY_KIND)) == 2


def test_loose_files_that_came_with_a_match_have_no_card(shelf):
    assert cards("kite") == [[["pack.zip/extras/classic.zip/kite.cob"]]]
    assert cards("aaad.spr") == [[["pack.zip/extras/classic.zip/aaad.spr"]]]
    assert len(gallery(Query(kinds=(ListingKind.FILE,))).cards[0].loose_files) == 3


def test_a_damaged_file_that_was_found_twice_is_one_card(shelf):
    write(shelf, {"again/broken.agents": (shelf / "broken.agents").read_bytes()})
    assert cards(kinds=(ListingKind.UNREADABLE,)) == [[["again/broken.agents", "broken.agents"]]]


@pytest.mark.parametrize("text", ["1102", "21 1102", "21, 1102 "])
def test_part_of_a_classifier_is_found(shelf, text):
    assert titles(text) == ["Rubber Ball"] * 3
    assert titles("2 21") == titles("2 21 0")
    assert titles("22 1102") == []


def test_a_creature_is_found_by_its_moniker(tmp_path):
    write(tmp_path, {"a.creature": creature_file(name="Pip")})
    assert titles(open_addon(tmp_path / "a.creature").creatures[0].moniker) == ["Pip"]


@needs_corpus
def test_real_downloads_and_their_unzipped_folders(tmp_path):
    for name in ("bounty bugs", "bounty_bugs_1.3", "force field", "force field 2"):
        shutil.copy(CORPUS / "downloads" / f"{name}.zip", tmp_path)
        shutil.copytree(CORPUS / "pray" / name, tmp_path / name)
    add([tmp_path])
    assert [[len(copies) for copies in card] for card in cards()] == [[2, 2], [2], [2]]
    assert cards()[0][0][0].startswith("bounty_bugs_1.3")
