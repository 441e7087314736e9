"""A folder's transaction, with every change to the disk made to fail in turn."""

import json
import shutil
import threading
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from cobsmith.errors import CobsmithError, OverwriteError
from cobsmith.files import lock
from cobsmith.files.atomic import staged_folder, write_files
from cobsmith.files.digests import digest_of
from cobsmith.files.journal import Journal
from cobsmith.files.recovery import reading, recover
from cobsmith.files.temporary import JOURNAL_FOLDER
from cobsmith.files.transaction import transaction
from tests.support.editions import snapshot
from tests.support.failures import FAILURES, Killed, failing, rewound
from tests.support.player import needs_links, needs_unix, write

SAMPLE = Path(__file__).parent / "samples/journal-1"
OLD = {"a.cos": b"old a", "b.cos": b"old b", "art/frames/0.png": b"old 0"}


@pytest.fixture
def folder(tmp_path):
    for name, content in OLD.items():
        write(tmp_path / "project" / name, content)
    return tmp_path / "project"


def rounds(folder):
    with transaction(folder) as change:
        change.write({folder / "a.cos": b"new a", folder / "b.cos": None, folder / "c/d": b"d"})
        change.write({folder / "a.cos": b"newer a", folder / "art/frames/0.png": b"new 0"})
        change.rename({folder / "art/frames": folder / "art/poses"})


def over_a_folder(folder):
    with staged_folder(folder) as staging:
        write(staging / "a.cos", b"old a")
        write(staging / "b.cos", b"new b")
        write(staging / "art/frames/1.png", b"new 1")


def killed_before_the_end(folder, job=rounds):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Journal, "record_done", lambda _: None)
        patch.setattr(Journal, "clear_up", lambda _: [])
        job(folder)


def test_later_rounds_build_on_earlier_rounds(folder):
    rounds(folder)
    files = {name: content for name, content in snapshot(folder).items() if content}
    assert files == {"a.cos": b"newer a", "c/d": b"d", "art/poses/0.png": b"new 0"}


@pytest.mark.parametrize("failure", FAILURES)
@pytest.mark.parametrize("job", [rounds, over_a_folder])
def test_a_failure_at_any_step_leaves_the_old_files_or_the_new(folder, job, failure):
    error, lasting = FAILURES[failure]
    old = snapshot(folder)
    with rewound(folder):
        job(folder)
        new = snapshot(folder)
    outcomes = []
    for step in count():
        with rewound(folder):
            succeeded = False
            with (
                suppress(CobsmithError, OSError, Killed, KeyboardInterrupt),
                failing(step, error, lasting=lasting) as failed,
            ):
                job(folder)
                succeeded = True
            if not lasting and not (folder / JOURNAL_FOLDER).exists():
                assert snapshot(folder) in (old, new), step
            recover(folder)
            outcomes.append(snapshot(folder))
            assert outcomes[-1] in ([new] if succeeded else [old, new]), step
        if not failed:
            break
    assert old in outcomes[:-1]
    assert new in outcomes[:-1]


@pytest.mark.parametrize("job", [rounds, over_a_folder])
def test_recovery_can_itself_be_killed(folder, job):
    old = snapshot(folder)
    killed_before_the_end(folder, job)
    for step in count():
        with rewound(folder):
            with suppress(Killed), failing(step, Killed, lasting=True) as failed:
                recover(folder)
            recover(folder)
            assert snapshot(folder) == old, step
        if not failed:
            break


def test_the_next_run_clears_away_a_new_folder_that_was_half_made(tmp_path):
    def make():
        with staged_folder(tmp_path / "out") as staging:
            write(staging / "a", b"a")

    for step in count():
        with suppress(Killed), failing(step, Killed, lasting=True) as failed:
            make()
        make()
        assert snapshot(tmp_path) == {"out": None, "out/a": b"a"}, step
        shutil.rmtree(tmp_path / "out")
        if not failed:
            break


def test_an_edit_made_after_the_kill_is_kept(folder):
    killed_before_the_end(folder)
    write(folder / "a.cos", b"my edit")
    note, warning = recover(folder)
    [kept] = folder.glob("a.cos.*.kept")
    assert (kept.read_bytes(), (folder / "a.cos").read_bytes()) == (b"my edit", b"old a")
    assert "cut short" in note.message
    assert kept.name in warning.message


def two_files(folder):
    write_files({folder / "a.cos": b"new a", folder / "b.cos": b"new b"})


def test_without_the_originals_nothing_is_taken_away(folder):
    killed_before_the_end(folder, two_files)
    next(folder.glob(".old.*.b.cos.*")).unlink()
    before = snapshot(folder)
    with pytest.raises(CobsmithError, match="original of this file has gone"):
        recover(folder)
    assert snapshot(folder) == before


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda text: text[:40], "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: text.replace('"id": "', '"id": "../'), "damaged"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "newer cobsmith"),
    ],
)
def test_a_journal_that_cannot_be_read_is_kept(folder, edit, words):
    killed_before_the_end(folder, two_files)
    journal = folder / JOURNAL_FOLDER / "1-swapping.json"
    journal.write_text(edit(journal.read_text()))
    before = snapshot(folder)
    with pytest.raises(CobsmithError, match=words):
        recover(folder)
    assert snapshot(folder) == before


@pytest.mark.parametrize(
    "step",
    [
        {"path": "../mine.txt", "source": None},
        {"path": "../mine.txt", "source": "stolen.txt"},
        {"path": "a.cos", "source": "../planted.txt"},
    ],
)
def test_a_strangers_journal_touches_nothing_outside(folder, step):
    write(folder.parent / "mine.txt", b"mine")
    (folder.parent / "empty").mkdir()
    before = snapshot(folder.parent)
    steps = [{**step, "replaces": False, "writes": True, "digest": None}]
    document = {"format": 1, "id": "ab", "steps": steps, "new_folders": ["../empty"]}
    for state in ("staging", "swapping"):
        write(folder / JOURNAL_FOLDER / f"1-{state}.json", json.dumps(document).encode())
    recover(folder)
    assert snapshot(folder.parent) == before


@needs_links
def test_a_file_outside_the_folder_goes_back_too(folder):
    shared = write(folder.parent / "shared/lib.cos", b"old")

    def job(folder):
        with transaction(folder) as change:
            change.write({shared: b"new"})

    killed_before_the_end(folder, job)
    recover(folder)
    assert snapshot(shared.parent) == {"lib.cos": b"old"}


def test_a_journal_of_format_1_still_works(tmp_path):
    """The sample is never regenerated. It was killed between its two new files."""
    folder = shutil.copytree(SAMPLE, tmp_path / "copy")
    journal = json.loads((folder / JOURNAL_FOLDER / "1-swapping.json").read_text())
    assert journal["steps"][0]["digest"] == digest_of((folder / "a.cos").read_bytes())
    recover(folder)
    assert snapshot(folder) == {"a.cos": b"old a", "b.cos": b"old b"}


def in_another_thread(job):
    results = []

    def run():
        try:
            results.append(job())
        except CobsmithError as error:
            results.append(error)

    thread = threading.Thread(target=run)
    thread.start()
    return lambda: (thread.join(), results[0])[1]


def read_both(folder):
    with reading(folder):
        return [(folder / name).read_bytes() for name in ("a.cos", "b.cos")]


def test_a_reader_waits_for_the_whole_change(folder):
    with transaction(folder) as change:
        change.write({folder / "a.cos": b"new a"})
        assert read_both(folder) == [b"new a", b"old b"]
        result = in_another_thread(lambda: read_both(folder))
        change.write({folder / "b.cos": b"new b"})
    assert result() == [b"new a", b"new b"]


@needs_unix
def test_readers_share_the_folder_and_keep_a_change_out(folder, monkeypatch):
    monkeypatch.setattr(lock, "LOCK_SECONDS", 0)
    with reading(folder):
        assert in_another_thread(lambda: read_both(folder))() == [b"old a", b"old b"]
        assert "another cobsmith" in str(in_another_thread(lambda: two_files(folder))())


def test_of_two_runs_that_make_one_folder_the_second_is_refused(tmp_path):
    def second():
        with staged_folder(tmp_path / "out", force=False) as staging:
            write(staging / "a", b"second")

    with staged_folder(tmp_path / "out", force=False) as staging:
        result = in_another_thread(second)
        write(staging / "a", b"first")
    assert isinstance(result(), OverwriteError)
    assert snapshot(tmp_path) == {"out": None, "out/a": b"first"}


def test_a_rename_replaces_nothing(folder):
    before = snapshot(folder)
    with pytest.raises(OverwriteError), transaction(folder) as change:
        change.rename({folder / "a.cos": folder / "b.cos"})
    assert snapshot(folder) == before


@needs_unix
def test_permissions_are_kept(folder):
    (folder / "a.cos").chmod(0o640)
    two_files(folder)
    assert (folder / "a.cos").stat().st_mode & 0o777 == 0o640
