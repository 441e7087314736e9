"""The commands that change several files: killed at every step, interrupted, and two at once."""

import subprocess
import sys
from contextlib import suppress
from itertools import count

import pytest

import cobsmith
from cobsmith.caos.classifier import Classifier
from cobsmith.inputs import one_addon
from cobsmith.operations.check.fix import fix
from cobsmith.operations.renumber import renumber
from tests.support.editions import snapshot
from tests.support.edits import C1_VENDOR, DS_TOP, DS_TOP_REMOVER, agent_with, saved
from tests.support.failures import FAILURES, Killed, failing, rewound
from tests.support.sources import put

TOP = Classifier(2, 21, 1000)


def project(folder):
    top = saved(agent_with("ds", DS_TOP, DS_TOP_REMOVER), folder.parent / "top.agents")
    return cobsmith.unpack(top, folder).folder


def renumber_a_project(folder):
    project(folder)
    return folder, lambda: renumber(folder, TOP, Classifier(2, 21, 1001))


def renumber_a_cob_and_its_rcb(folder):
    cob = saved(agent_with("c1", C1_VENDOR, "enum 2 8 200,kill targ,next,endm"), folder / "v.cob")
    return cob, lambda: renumber(cob, Classifier(2, 8, 200), Classifier(2, 8, 202))


def fix_in_two_passes(folder):
    """The remover's fault shows only once its tag is spelt right."""
    tags = '"Agent Type" 0\n"Script Count" 1\n"Script 1" @ "top.cos"\n"Remove Script" @ "off.cos"\n'
    files = {"top.txt": f'"en-GB"\ngroup DSAG "Top"\n{tags}', "top.cos": DS_TOP}
    source = put(folder, files | {"off.cos": f"rscr\n{DS_TOP_REMOVER}\n"})
    return source, lambda: fix([source])


def unpack_over_a_project(folder):
    project(folder)
    other = saved(agent_with("ds", "inst\n", "stop\n"), folder.parent / "other.agents")
    return folder, lambda: cobsmith.unpack(other, folder, force=True)


def save_a_cob_and_its_rcb(folder):
    cob = saved(agent_with("c1", C1_VENDOR, "inst,endm"), folder / "v.cob")
    other = agent_with("c1", C1_VENDOR[1:], "stop,endm").addon
    return cob, lambda: other.save(cob, force=True)


JOBS = [
    renumber_a_project,
    renumber_a_cob_and_its_rcb,
    fix_in_two_passes,
    unpack_over_a_project,
    save_a_cob_and_its_rcb,
]


@pytest.mark.parametrize("failure", ["kill", "interrupt"])
@pytest.mark.parametrize("prepare", JOBS)
def test_the_next_run_finds_all_of_the_change_or_nothing(tmp_path, prepare, failure):
    error, lasting = FAILURES[failure]
    folder = tmp_path / "work"
    subject, job = prepare(folder)
    old = snapshot(folder)
    with rewound(folder):
        job()
        new = snapshot(folder)
    assert sum(new[name] != old[name] for name in old) > 1
    outcomes = []
    for step in count():
        with rewound(folder):
            with (
                suppress(Killed, KeyboardInterrupt),
                failing(step, error, lasting=lasting) as failed,
            ):
                job()
            one_addon(subject, cobsmith.Limits())
            outcomes.append(snapshot(folder))
            assert outcomes[-1] in (old, new), step
        if not failed:
            break
    assert old in outcomes[:-1]
    assert new in outcomes[:-1]


MAIN = "from cobsmith.__main__ import main; main()"
KILLED_WITH_THE_OLD_FILES_ASIDE = f"""
import os
replace = os.replace
os.replace = lambda old, new: os._exit(9) if ".new." in str(old) else replace(old, new)
{MAIN}
"""


def start(program, *arguments):
    command = [sys.executable, "-c", program, *arguments]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


@pytest.mark.parametrize("next_run", ["build", "check", "remover", "check above", "info above"])
def test_the_next_command_recovers_from_a_real_death_and_says_so(run, tmp_path, next_run):
    folder = project(tmp_path / "above/work")
    old = snapshot(folder)
    killed = start(KILLED_WITH_THE_OLD_FILES_ASIDE, "renumber", folder, "2,21,1000", "2,21,1001")
    assert killed.wait() == 9
    assert snapshot(folder) != old
    arguments = {
        "build": ["build", folder, "-o", tmp_path / "top.agents"],
        "check": ["check", folder / "cobsmith.toml"],
        "remover": ["remover", folder],
        "check above": ["check", folder.parent],
        "info above": ["info", folder.parent],
    }
    assert run(*arguments[next_run], status=None).stderr.count("cut short") == 1
    assert snapshot(folder) == old


def test_a_program_hears_of_a_recovery_below_the_folder_that_it_named(tmp_path, caplog):
    folder = project(tmp_path / "above/work")
    start(KILLED_WITH_THE_OLD_FILES_ASIDE, "renumber", folder, "2,21,1000", "2,21,1001").wait()
    [warning] = cobsmith.check(folder.parent).warnings
    assert str(warning) == f"{folder}: an earlier change was cut short; nothing of it remains"
    assert caplog.messages == []


def test_of_two_renumberings_at_once_the_second_finds_the_number_gone(tmp_path):
    folder = project(tmp_path / "work")
    runs = {n: start(MAIN, "renumber", folder, "2,21,1000", f"2,21,{n}") for n in (1001, 1002)}
    by_status = {process.wait(): species for species, process in runs.items()}
    assert by_status.keys() == {0, 2}
    [agent] = one_addon(folder, cobsmith.Limits()).agents
    assert agent.classifiers == ((2, 21, by_status[0]),)
    assert f"2 21 {by_status[0]}" in agent.remover.text
    assert len(list(folder.rglob("*.bak"))) == 2
