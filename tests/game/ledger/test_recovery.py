"""Recovery and `undo` when the journal, the backups or the hidden files have been harmed."""

import shutil
from pathlib import Path

import pytest

from cobsmith.game.ledger import store, transaction
from tests.support.editions import snapshot
from tests.support.player import GREEN, sprite, toy

SAMPLE = Path(__file__).parents[1] / "samples/journal-1"


@pytest.fixture
def before(player):
    """The game as it was before an upgrade, which was then killed after its last rename."""
    player.install("ball.agents", toy())
    player.put("Images/ball.s16", sprite())
    old = snapshot(player.root)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(store.Store, "write_ledger", lambda *_: None)
        patch.setattr(transaction, "_conclude", lambda *_, **__: [])
        player.install("ball2.agents", toy(files={"ball.s16": sprite(GREEN)}))
    assert snapshot(player.root) != old
    return old


def truncate(player, pattern):
    for file in (player.root / ".cobsmith").glob(pattern):
        file.write_bytes(file.read_bytes()[:30])


def delete_hidden_files(player):
    for file in player.root.rglob(".*-old.cobsmith-tmp"):
        file.unlink()


def test_a_truncated_journal_has_a_spare(player, before):
    truncate(player, "journal-*.json")
    assert "as it was before" in player.run("list").stderr
    assert snapshot(player.root) == before


def test_with_no_journal_to_read_the_ledger_names_the_hidden_files(player, before):
    truncate(player, "*journal*")
    assert "any file that it had added is still there" in player.run("list").stderr
    after = snapshot(player.root)
    assert before.items() <= after.items()
    assert not [name for name in after if name.endswith(".cobsmith-tmp")]
    assert not player.run("list").stderr


def test_a_hidden_file_that_the_ledger_does_not_know_is_brought_to_light(player, before):
    next((player.root / "Images").glob(".*-old.*")).write_bytes(b"the player's own")
    truncate(player, "*journal*")
    assert "its name is lost" in player.run("list").stderr
    [rescued] = (player.root / ".cobsmith/rescued/Images").iterdir()
    assert rescued.read_bytes() == b"the player's own"


def test_hidden_files_that_were_deleted_come_from_the_backups(player, before):
    delete_hidden_files(player)
    player.run("list")
    assert snapshot(player.root) == before


def test_with_no_backups_either_the_journal_is_kept_and_the_advice_works(player, before):
    delete_hidden_files(player)
    shutil.rmtree(player.root / ".cobsmith/backups")
    half = snapshot(player.root)
    assert "journal-swapping.json to keep" in player.run("list", status=2).stderr
    assert snapshot(player.root) == half
    (player.root / ".cobsmith/journal-swapping.json").unlink()
    assert "ball2.agents" in player.run("list").stdout


def test_a_damaged_ledger_leaves_nothing_hidden(player, before):
    truncate(player, "ledger.json")
    assert "start afresh" in player.run("list", status=2).stderr
    assert snapshot(player.root) == before


@pytest.mark.parametrize("damaged", [False, True])
def test_a_journal_of_format_1_still_works(player, damaged):
    """The sample is never regenerated: the first release left it, killed in mid-upgrade."""
    shutil.copytree(SAMPLE, player.root, dirs_exist_ok=True)
    (player.root / "dot-cobsmith").rename(player.root / ".cobsmith")
    if damaged:
        truncate(player, "journal-*.json")
    [addon] = player.ask("list")["addons"]
    assert (addon["agents"], addon["status"]) == (["Ball"], "installed")
    assert [file.name for file in (player.root / "My Agents").iterdir()] == ["ball.agents"]
    assert player.read("Images/ball.s16") == sprite()


def test_undo_without_its_backups_is_refused_and_keeps_the_history(player):
    player.install("ball.agents", toy())
    player.install("ball2.agents", toy(version=2))
    backups = player.root / ".cobsmith/backups"
    elsewhere = backups.rename(player.root.parent / "backups")
    upgraded = snapshot(player.root)
    refusal = player.run("undo", status=1)
    assert "backup of this file is missing" in refusal.stderr
    assert "Done" not in refusal.stdout
    assert snapshot(player.root) == upgraded
    elsewhere.rename(backups)
    player.run("undo")
    assert player.read("My Agents/ball.agents") == toy()


def test_undo_does_not_give_up_a_backup_for_a_file_that_has_changed(player):
    player.install("ball.agents", toy())
    player.install("ball.agents", toy(version=2))
    edited = player.put("My Agents/ball.agents", toy(version=3))
    assert "move it away" in player.run("undo", status=1).stderr
    edited.unlink()
    player.run("undo")
    assert player.read("My Agents/ball.agents") == toy()


def test_uninstall_without_the_backup_of_what_it_replaced_is_refused(player):
    player.put("My Agents/ball.agents", toy(version=0))
    player.install("ball.agents", toy())
    shutil.rmtree(player.root / ".cobsmith/backups")
    assert "backup of this file is missing" in player.run("uninstall", "Ball", status=1).stderr


def test_force_gives_up_a_step_so_that_earlier_steps_can_be_undone(player):
    player.install("kite.agents", toy(name="Kite", species=7))
    player.install("ball.agents", toy())
    player.run("uninstall", "Ball")
    shutil.rmtree(player.root / ".cobsmith/backups")
    player.run("undo", status=1)
    player.run("undo", "--force")
    assert player.ask("undo")["summary"] == 'undo "install Ball"'
