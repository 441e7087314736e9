from pathlib import Path

import pytest

from cobsmith.files.atomic import staged_folder, write_file, write_files
from cobsmith.files.temporary import JOURNAL_FOLDER


def tree(folder):
    return {
        p.relative_to(folder).as_posix(): p.is_file() and p.read_bytes() for p in folder.rglob("*")
    }


def failing():
    yield b"half"
    raise OSError(28, "No space left on device")


def test_a_failure_in_mid_write_leaves_every_old_file(tmp_path):
    write_file(tmp_path / "a", b"old")
    with pytest.raises(OSError, match="No space") as caught:
        write_files({tmp_path / "a": b"new", tmp_path / "deep/b": failing()})
    assert tree(tmp_path) == {"a": b"old"}
    assert caught.value.filename == str(tmp_path / "deep/b")


def test_a_staged_folder_appears_whole_or_not_at_all(tmp_path):
    with pytest.raises(KeyboardInterrupt), staged_folder(tmp_path / "new/out") as staging:
        (staging / "a").write_bytes(b"new")
        raise KeyboardInterrupt
    assert tree(tmp_path) == {}


@pytest.mark.parametrize("failing_rename", range(4))
def test_a_failed_swap_is_undone(tmp_path, monkeypatch, failing_rename):
    write_files({tmp_path / "a": b"old", tmp_path / "b": b"old"})
    rename, calls = Path.replace, iter(range(99))

    def unreliable(path, target):
        if target.parent.name != JOURNAL_FOLDER and next(calls) == failing_rename:
            raise PermissionError("in use")
        return rename(path, target)

    with pytest.raises(PermissionError), staged_folder(tmp_path) as staging:
        write_files({staging / "a": b"new", staging / "b": b"new"})
        monkeypatch.setattr(Path, "replace", unreliable)
    assert tree(tmp_path) == {"a": b"old", "b": b"old"}


def test_a_file_that_windows_says_is_in_use_is_tried_again(tmp_path, monkeypatch):
    in_use = PermissionError("in use")
    in_use.winerror = 32
    replace, refusals = Path.replace, [in_use, in_use]

    def scanned(path, target):
        if refusals:
            raise refusals.pop()
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", scanned)
    write_file(tmp_path / "a", b"new")
    assert (tree(tmp_path), refusals) == ({"a": b"new"}, [])
