import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.addon_data import write_collection
from cobsmith.caos.classifier import Classifier
from cobsmith.errors import CobsmithError
from cobsmith.files.sqlite import transaction
from cobsmith.library import listings
from cobsmith.library.database import reading, writing
from cobsmith.library.records import ListingKind, Page, Query
from cobsmith.operations.library.add import add
from cobsmith.operations.library.compare import other_versions
from cobsmith.operations.library.query import browse, look_up, preview, reopen, search
from cobsmith.profiles.games import Game
from tests.support.creatures import creature_file, file_of, tag_block
from tests.support.library import only, titles, toy

BALLS = ["Rubber Ball"] * 3


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (Query("RUB"), BALLS),
        (Query("ball"), [*BALLS, "Café Vendor"]),
        (Query("ball vendor"), ["Café Vendor"]),
        (Query("cafe creme"), ["Café Vendor"]),
        (Query("brûl"), ["Café Vendor"]),
        (Query("shop"), ["Café Vendor"]),
        (Query("ubber"), []),
        (Query("salvage"), BALLS[:2]),
        (Query(author="shee sal"), BALLS[:2]),
        (Query(author="rubber"), []),
        (Query("2 21 1102"), BALLS),
        (Query("2,21,1102"), BALLS),
        (Query("2 21 1102 9"), BALLS),
        (Query("2 21 110"), []),
        (Query("drum 2 21 1102"), []),
        (Query("2 21 0", games=(Game.C1, Game.C2)), ["Drum", "Kite"]),
        (Query("2 2 0"), []),
        (Query(classifier=Classifier(2, 21, 101)), ["Café Vendor"]),
        (Query("aaab.s16"), ["Café Vendor"]),
        (Query("aaad.spr"), ["aaad.spr"]),
        (Query("aaab.spr"), []),
        (Query(file_name="AAAC.wav"), ["Drum"]),
        (Query(file_name="aaad"), ["aaad.spr", "aaad.wav"]),
        (Query(file_name="aaa"), []),
        (Query(games=(Game.C3,)), ["Café Vendor"]),
        (Query("kite", kinds=(ListingKind.AGENT,)), ["Kite"]),
        (Query(kinds=(ListingKind.EGG,)), []),
        (Query('"drum'), ["Drum"]),
        (Query("drum OR kite"), []),
        (Query("*"), []),
    ],
)
def test_a_query_finds(shelf, query, expected):
    assert titles(*query) == expected


def test_no_typed_text_is_syntax(shelf):
    pieces = st.sampled_from([*'"*^:(){}+-.,\0 ', "AND", "NOT", "NEAR", "ball", "2 ", "\udc80"])

    @given(st.lists(pieces | st.text(max_size=3)).map("".join))
    def check(text):
        for query in (Query(text), Query(author=text), Query(file_name=text)):
            assert len(search(query).listings) <= 10

    check()
    assert titles("ball " * 5000) == titles("ball")


def test_a_classifier_that_is_only_looked_for_counts_as_used(tmp_path):
    addon = toy("Feeder")
    addon.agents[0].add_script("enum 2 11 7 velo 0 -5 next")
    addon.save(tmp_path / "feeder.agents")
    add([tmp_path])
    assert only("2 11 7").classifiers == (Classifier(2, 21, 100),)


def test_creatures_and_messages_are_found(tmp_path):
    (tmp_path / "a.creature").write_bytes(creature_file(name="Pip"))
    mail = {"Subject": "Picnic", "Message": "Bring quinces", "Sender Nickname": "norn7"}
    (tmp_path / "b.warp").write_bytes(file_of([tag_block("MESG", "1_message", mail)]))
    add([tmp_path])
    assert only("pip").kind is ListingKind.CREATURE
    letter = only("quinces")
    assert (letter.kind, letter.title, letter.author) == (ListingKind.MESSAGE, "Picnic", "norn7")


def test_the_command_shows_addons_and_the_downloads_that_hold_loose_files(run, shelf):
    assert "Rubber Ball  DS agent by Shee Salvage" in run("library", "search", 2, 21, 1102).stdout
    assert run("library", "search", "--file", "aaad.spr").stdout.splitlines() == [
        f"{shelf / 'pack.zip'}  1 loose file",
        "  extras/classic.zip/aaad.spr",
    ]
    assert "Nothing" in run("library", "search", "zebra").stderr
    assert "not a classifier" in run("library", "search", "--classifier", "x", status=2).stderr
    (drum,) = json.loads(run("library", "search", "--for", "C2", "--json").stdout)["results"]
    assert (drum["path"], drum["format"]) == (str(shelf / "drum.cob"), "cob2")
    assert (drum["classifiers"], drum["files"]) == ([[2, 21, 102]], ["aaac.s16", "aaac.wav"])


def test_a_long_list_is_cut_short_only_for_people(run, tmp_path):
    write_collection(tmp_path, 52)
    add([tmp_path])
    assert "--all" in run("library", "search").stderr
    assert run("library", "search", "--all").stdout.count("toy000") == 52
    assert len(json.loads(run("library", "search", "--json").stdout)["results"]) == 52


def test_a_search_imports_no_parser(shelf):
    script = (
        "import sys\nfrom cobsmith.cli.main import cli\n"
        "cli(['library', 'search', 'drum'], standalone_mode=False)\nprint(*sys.modules)"
    )
    words = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "Drum" in words
    assert not {"numpy", "jinja2", "rich", "cobsmith.addon.addon", "cobsmith.claims"} & set(words)


@pytest.mark.parametrize(
    "query", [Query(), Query("ball"), Query("k"), Query(kinds=tuple(ListingKind))]
)
@pytest.mark.parametrize("size", [1, 2, 3])
def test_pages_give_every_match_once(shelf, query, size):
    pages = [browse(query, size=size)]
    while pages[-1].next:
        pages.append(browse(query, size=size, after=pages[-1].next))
    paged = [listing for page in pages for listing in page.listings]
    assert [listing.title for listing in paged] == titles(*query)
    assert set(paged) == set(search(query).listings)
    assert all(len(page.listings) == size for page in pages[:-1])
    assert pages[-1].listings


def test_a_page_takes_no_more_steps_in_a_larger_library(tmp_path):
    def steps(size):
        write_collection(tmp_path / "shelf", size)
        add([tmp_path / "shelf"])
        taken = []
        with reading(None) as connection:
            connection.set_progress_handler(lambda: taken.append(1), 10)
            listings.page(connection, Query(games=(Game.DS,)), 4, None)
        return len(taken)

    assert steps(15) * 1.5 > steps(120)


@pytest.mark.parametrize("after", ["x", "0-", "0-9999999999999999999"])
def test_a_place_that_no_page_gave_is_refused(shelf, after):
    with pytest.raises(CobsmithError, match="not a place"):
        browse(Query(), after=after)


def test_a_library_that_was_never_started(run, private_home):
    assert browse(Query()) == Page([])
    assert "library add" in run("library", "search", "x", status=2).stderr
    assert list(private_home.iterdir()) == []


def test_nothing_is_found_outside_the_given_folders(shelf):
    other = shelf.with_name("shelf two")
    toy("Top", number=7).save(other / "top.agents")
    add([other])
    assert titles(within=(other,)) == ["Top"]
    assert titles("rub", within=(other, shelf / "pack.zip")) == BALLS[:2]
    assert titles(within=()) == []
    top = only("top")
    assert look_up(top.id, within=[other]) == top
    for by_id in (look_up, preview, reopen, other_versions):
        for within in ([shelf], []):
            with pytest.raises(CobsmithError, match="no such add-on"):
                by_id(top.id, within=within)


def test_an_addon_is_reopened_from_a_nested_zip_with_its_remover(shelf):
    kite = only("kite", kinds=(ListingKind.AGENT,))
    assert "scrx" in reopen(kite.id).agents[0].remover.text
    assert reopen(only("drum").id).to_bytes() == (shelf / "drum.cob").read_bytes()
    (shelf / "pack.zip").unlink()
    with pytest.raises(CobsmithError, match="no longer there"):
        reopen(kite.id)


def test_previews(shelf):
    vendor, kite = only("vendor"), only("kite", kinds=(ListingKind.AGENT,))
    assert (vendor.has_preview, kite.has_preview) == (True, False)
    assert preview(vendor.id).startswith(b"\x89PNG")
    assert preview(kite.id) is None


def test_threads_read_the_last_commit_while_a_writer_holds_the_lock(shelf):
    with writing(None) as connection, transaction(connection), ThreadPoolExecutor(4) as threads:
        connection.execute("DELETE FROM files")
        assert list(threads.map(titles, ["rub"] * 8)) == [BALLS] * 8


def test_an_author_who_is_only_credited_in_the_description_is_found(tmp_path):
    about = {"Agent Description": "A top. By Grendel Goods. Ettins steal it."}
    toy("Top", tags=about).save(tmp_path / "top.agents")
    add([tmp_path])
    assert (titles(author="grendel goods"), titles(author="ettins")) == (["Top"], [])


def test_an_agent_for_both_games_with_no_description(tmp_path):
    addon = toy("Top (C3)", "c3", tags={"Agent Description": ""})
    addon.add_agent("Top (DS)", "ds")
    addon.save(tmp_path / "top.agents")
    add([tmp_path])
    top = only("push")
    assert (top.title, top.names) == ("Top", ("Top (C3)", "Top (DS)"))
    assert (top.games, top.description) == ((Game.C3, Game.DS), "Push it and see.")


def test_an_addons_own_problems_are_counted_but_not_its_clashes(shelf):
    faulty = toy("Pump", species=1102, number=9)
    faulty.agents[0].add_script("frobnicate\n")
    faulty.agents[0].set_remover(None)
    faulty.save(shelf / "pump.agents")
    add([shelf])
    counts = [(found.errors, found.warnings) for found in search(Query("2 21 1102")).listings]
    assert counts == [(1, 1), (0, 0), (0, 0), (0, 0)]


def test_a_long_word_is_found_at_every_keystroke(tmp_path):
    word = "Zwergkaninchenfutterautomat"
    toy(word).save(tmp_path / "a.agents")
    add([tmp_path])
    assert [titles(word[:typed]) for typed in range(1, len(word) + 1)] == [[word]] * len(word)
    assert titles(word[:-1] + "x") == []
