import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from cobsmith.errors import CobsmithError
from cobsmith.files import lock
from cobsmith.files.lock import is_held, locked

HOLDER = """
import pathlib, sys
from cobsmith.files.lock import locked
with locked(pathlib.Path(sys.argv[1])):
    print(flush=True)
    sys.stdin.read()
"""


def take(folder):
    with locked(folder):
        return is_held(folder)


def test_another_process_is_kept_out_until_the_holder_is_killed(tmp_path, monkeypatch):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDER, tmp_path], **pipes) as holder:
        holder.stdout.readline()
        with monkeypatch.context() as impatient:
            impatient.setattr(lock, "LOCK_SECONDS", 0)
            with pytest.raises(CobsmithError, match="another cobsmith is working"):
                take(tmp_path)
        holder.kill()
        assert take(tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_folder_has_one_lock_by_any_name_and_its_neighbour_has_another(tmp_path, monkeypatch):
    monkeypatch.setattr(lock, "LOCK_SECONDS", 0)
    for name in ("game", "other"):
        (tmp_path / name).mkdir()
    alias = tmp_path / "other" / ".." / ("GAME" if sys.platform == "win32" else "game")
    with ThreadPoolExecutor() as threads, locked(tmp_path / "game"):
        assert isinstance(threads.submit(take, alias).exception(), CobsmithError)
        assert threads.submit(take, tmp_path / "other").result()
        assert not threads.submit(is_held, tmp_path / "game").result()
    assert take(alias)


def test_writers_take_turns(tmp_path):
    counter = tmp_path / "counter"
    counter.write_text("0", "ascii")

    def add_one(_):
        with locked(tmp_path):
            counter.write_text(str(int(counter.read_text("ascii")) + 1), "ascii")

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(add_one, range(40)))
    assert counter.read_text("ascii") == "40"
