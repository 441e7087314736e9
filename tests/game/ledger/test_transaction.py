"""Every call that changes the disk is made to fail in turn, and then to be the last one made."""

import errno
import json
import os
import shutil
import subprocess
import sys
from itertools import count, product
from pathlib import Path

import pytest

from cobsmith.errors import CobsmithError
from cobsmith.game.detect.find import open_installation
from cobsmith.game.ledger import store, transaction
from cobsmith.game.ledger.encoding import LedgerFormat
from cobsmith.game.ledger.plan import Decisions
from cobsmith.game.ledger.transaction import OutdatedPlanError, recover
from cobsmith.operations.doctor import doctor, plan_settling
from cobsmith.operations.game import apply_plan, plan_install, plan_undo, plan_uninstall
from cobsmith.operations.sets import plan_disable, plan_enable, plan_use_set, save_set
from cobsmith.profiles.games import Game
from tests.support.editions import snapshot
from tests.support.failures import FAILURES, Killed, failing, rewound
from tests.support.player import BLUE, GREEN, sprite, toy
from tests.support.rivals import CLASHES, assert_each_has_its_own, moves, rival, unpack

SAMPLES = Path(__file__).parents[1] / "samples"


def install(player):
    shutil.rmtree(player.root / "Body Data")
    download = player.download("ball.zip", {"ball.agents": toy(), "a00z.att": b"0"})
    return plan_install([download], player.root)


def upgrade(player):
    player.install("ball.agents", toy())
    player.put("Images/ball.s16", sprite())
    download = player.download("ball2.agents", toy(files={"ball.s16": sprite(GREEN)}))
    return plan_install([download], player.root)


def uninstall(player):
    player.put("Images/ball.s16", sprite(BLUE))
    player.install("ball.agents", toy(), "--force")
    return plan_uninstall(["Ball"], player.root)


def fix(player):
    player.put("My Agents/ball.agents", toy())
    player.put("My Agents/toys/kite.agents", toy(name="Kite", species=7))
    player.put("Images/ball.s16", sprite(BLUE))
    return doctor(game_folder=player.root).fixes


def undo(player):
    apply_plan(upgrade(player))
    return plan_undo(player.root)


def settle_newcomer(player):
    player.install("kite.zip", rival(Game.DS, 0, CLASHES))
    download = player.download("drum.zip", rival(Game.DS, 1, CLASHES))
    return plan_install([download], player.root, decisions=Decisions(settle=True))


def settle_unpacked(player):
    player.install("kite.zip", rival(Game.DS, 0, ["classifier", "sprite"]))
    player.install("drum.zip", rival(Game.DS, 1, ["classifier", "sprite"]), "--force")
    unpack(player, Game.DS, 1)
    return plan_settling((), player.root)


def disable(player):
    player.install("ball.zip", {"ball.agents": toy(), "Bootstrap/Ball/ball.cos": b"setv va00 1"})
    return plan_disable(["Ball"], player.root)


def enable(player):
    apply_plan(disable(player))
    return plan_enable(["Ball"], player.root)


def switch_sets(player):
    player.install("ball.agents", toy())
    save_set("Old", player.root)
    player.run("disable", "Ball")
    player.install("ball.agents", toy(name="Kite", species=7, files={}))
    return plan_use_set("Old", player.root)


def state(plan):
    ledger = store.Store(plan.installation).read_ledger()
    return snapshot(plan.installation.root), ledger.packages, len(ledger.history)


@pytest.mark.parametrize(
    ("job", "failure"),
    [
        *product([install, upgrade, uninstall, fix], ["kill", "full disk", "read-only"]),
        *product([undo, settle_newcomer, settle_unpacked], ["kill"]),
        *product([disable, enable, switch_sets], ["kill"]),
        (switch_sets, "full disk"),
        (enable, "full disk"),
        (uninstall, "interrupt"),
    ],
)
def test_a_failure_at_any_step_leaves_the_old_state_or_the_new(player, job, failure):
    error, lasting = FAILURES[failure]
    for unused in (
        "Backgrounds",
        "Genetics",
        "My Creatures",
        "My Worlds",
        "Overlay Data",
        "Bootstrap",
    ):
        shutil.rmtree(player.root / unused)  # The folder is copied for every step.
    plan = job(player)
    old = state(plan)
    with rewound(player.root):
        apply_plan(plan)
        new = state(plan)
    outcomes = []
    for step in count():
        with rewound(player.root):
            raised = None
            try:
                with failing(step, error, lasting=lasting) as failed:
                    apply_plan(plan)
            except (CobsmithError, Killed, KeyboardInterrupt) as stop:
                raised = stop
            if raised is None or "nothing was changed" in str(raised):
                expected = new if raised is None else old
            else:
                expected = None
            recover(plan.installation)
            outcomes.append(state(plan))
            assert outcomes[-1] in ([expected] if expected else [old, new]), step
        if not failed:
            break
    assert old in outcomes[:-1]
    assert new in outcomes[:-1]


def test_recovery_can_itself_be_killed(player):
    plan = upgrade(player)
    old = state(plan)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(store.Store, "write_ledger", lambda *_: None)
        patch.setattr(transaction, "_conclude", lambda *_, **__: None)
        apply_plan(plan)
    assert state(plan) != old
    for step in count():
        with rewound(player.root):
            try:
                with failing(step, Killed, lasting=True) as failed:
                    recover(plan.installation)
            except Killed:
                recover(plan.installation)
            assert state(plan) == old
        if not failed:
            break
    player.put("My Agents/ball.agents", b"put here since")
    recover(plan.installation)
    assert b"put here since" in snapshot(player.root).values()
    assert player.read("My Agents/ball.agents") == toy()


KILLED_BEFORE_THE_LEDGER = """
import os, sys
from cobsmith.__main__ import main
from cobsmith.game.ledger.store import Store
Store.write_ledger = lambda *_: os._exit(9)
main()
"""


@pytest.mark.parametrize("command", ["list", "doctor"])
def test_the_next_command_recovers_from_a_real_death(player, command):
    before = snapshot(player.root)
    arguments = ["install", player.download("ball.agents", toy()), "--game", player.root]
    done = subprocess.run([sys.executable, "-c", KILLED_BEFORE_THE_LEDGER, *arguments])
    assert done.returncode == 9
    assert snapshot(player.root) != before
    assert "cut short" in player.run(command).stderr
    assert snapshot(player.root) == before


def test_a_full_disk_is_explained(player, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    message = player.run("install", player.download("ball.agents", toy()), status=2).stderr
    assert "nothing was changed" in message
    assert "free some space" in message


def test_the_lock_keeps_a_second_run_out(player, monkeypatch):
    monkeypatch.setattr(store, "LOCK_SECONDS", 0)
    download = player.download("ball.agents", toy())
    with store.Store(open_installation(player.root)).locked():
        assert "another cobsmith" in player.run("install", download, status=2).stderr
    player.run("install", download)


@pytest.mark.parametrize(
    "meddle",
    [
        lambda player: player.install("kite.agents", toy(name="Kite", species=7)),
        lambda player: player.put("Images/ball.s16", sprite(BLUE)),
        lambda player: player.put("My Agents/ball2.agents", b"new"),
    ],
)
def test_a_plan_is_not_applied_to_a_game_that_has_changed(player, meddle):
    plan = upgrade(player)
    meddle(player)
    before = snapshot(player.root)
    with pytest.raises(OutdatedPlanError):
        apply_plan(plan)
    assert snapshot(player.root) == before


@pytest.mark.parametrize(
    ("bound", "value"), [("TRANSACTIONS_KEPT", 2), ("BACKUP_BYTES_KEPT", 2 * len(toy()) + 50)]
)
def test_backups_are_bounded_but_what_was_displaced_is_kept(player, monkeypatch, bound, value):
    monkeypatch.setattr(transaction, bound, value)
    player.put("My Agents/ball.agents", toy(version=0))
    for version in range(1, 7):
        player.install("ball.agents", toy(version=version))
    assert len(list((player.root / ".cobsmith/backups").iterdir())) == 3
    player.run("uninstall", "Ball")
    assert player.read("My Agents/ball.agents") == toy(version=0)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda text: text.replace('"format": 2', '"format": 3'), "newer cobsmith"),
        (lambda text: text[:40], "damaged"),
        (lambda text: text.replace('"before": null', '"before": "../../x"'), "damaged"),
        (lambda text: "[]", "damaged"),
    ],
)
def test_a_ledger_that_cannot_be_trusted_is_refused(player, edit, words):
    player.install("ball.agents", toy())
    ledger = player.root / ".cobsmith/ledger.json"
    ledger.write_text(edit(ledger.read_text()))
    assert words in player.run("uninstall", "Ball", status=2).stderr
    assert player.read("My Agents/ball.agents")


def test_a_ledger_cannot_lead_out_of_the_game(player):
    player.install("ball.agents", toy())
    outside = player.put("../ball.s16", sprite())
    ledger = player.root / ".cobsmith/ledger.json"
    ledger.write_text(ledger.read_text().replace("Images/ball.s16", "../ball.s16"))
    player.run("uninstall", "Ball")
    assert outside.exists()


def test_a_ledger_of_format_1_still_works(player):
    """The sample is never regenerated: it stands for what players already have."""
    shutil.copytree(SAMPLES / "ledger-1", player.root, dirs_exist_ok=True)
    (player.root / "dot-cobsmith").rename(player.root / ".cobsmith")
    assert json.loads(player.read(".cobsmith/ledger.json"))["format"] == 1
    [addon] = player.ask("list")["addons"]
    assert (addon["agents"], addon["status"]) == (["Ball"], "installed")
    player.put("Images/ball.s16", sprite(GREEN, as_555=True))
    player.run("undo")
    assert player.read("Images/ball.s16") == sprite()
    player.run("uninstall", "Ball")
    assert player.read("Images/ball.s16") == sprite(BLUE)
    assert not any((player.root / "My Agents").iterdir())


def test_migration_keeps_all_that_format_1_holds(tmp_path):
    stored = (SAMPLES / "ledger-1/dot-cobsmith/ledger.json").read_bytes()
    ledger_format = LedgerFormat(tmp_path)
    written = ledger_format.write_ledger(ledger_format.read_ledger(stored))
    added = b'"disabled": false, "moves": [], "original": null, "exported_set": null, '
    expected = json.loads(stored.replace(b'"uninstalled"', added + b'"uninstalled"'))
    assert json.loads(written) == expected | {"format": 2}


def test_an_old_history_is_undone_after_the_migration_has_been_written(player):
    shutil.copytree(SAMPLES / "ledger-1", player.root, dirs_exist_ok=True)
    (player.root / "dot-cobsmith").rename(player.root / ".cobsmith")
    player.run("disable", "Ball")
    assert json.loads(player.read(".cobsmith/ledger.json"))["format"] == 2
    for _ in range(3):
        player.run("undo")
    assert player.read("Images/ball.s16") == sprite(BLUE)
    assert not any((player.root / "My Agents").iterdir())


def test_a_ledger_of_format_2_still_works(player):
    """The sample is never regenerated. Drum was settled with Kite, then disabled with a script."""
    empty = snapshot(player.root)
    shutil.copytree(SAMPLES / "ledger-2", player.root, dirs_exist_ok=True)
    (player.root / "dot-cobsmith").rename(player.root / ".cobsmith")
    statuses = {addon["name"]: addon["status"] for addon in player.ask("list")["addons"]}
    assert statuses == {
        "drum.agents": "disabled",
        "kite.agents": "installed",
        "rain.cos": "disabled",
    }
    upgrade = rival(Game.DS, 1, ("classifier", "sprite", "tag"), version=2)
    assert moves(player.install("drum.zip", upgrade)) == [
        ("classifier", "2 13 100", "2 13 64053"),
        ("file", "look.s16", "look_2.s16"),
        ("tag", "Words", "Words 2"),
    ]
    player.run("undo")
    player.run("undo")
    assert player.read("Bootstrap/010 Docking Station/rain.cos")
    assert_each_has_its_own(player, Game.DS)
    player.run("uninstall", "--all")
    assert snapshot(player.root) == empty


def test_a_move_of_no_known_kind_is_damage(player):
    ledger = (SAMPLES / "ledger-2/dot-cobsmith/ledger.json").read_bytes()
    player.put(".cobsmith/ledger.json", ledger.replace(b'"classifier"', b'"colour"'))
    assert "is damaged" in player.run("list", status=2).stderr


def test_an_emptied_folder_that_is_held_open_blocks_nothing(player, monkeypatch):
    def held(path):
        raise PermissionError(errno.EACCES, "Access is denied", path)

    plan = enable(player)
    monkeypatch.setattr(os, "rmdir", held)
    apply_plan(plan)
    assert "cannot be deleted: Access is denied" in player.run("list").stderr
    assert player.run("list").stderr == ""
