"""Small scripts that were run in a headless build of the Creatures 3 engine, with its verdicts.

Each was packed with a four-frame sprite and a catalogue, injected, sent its events and removed.
`runs` means only that no error was raised. Of those, just the `ok-` cases are sound code.
"""

import csv
from pathlib import Path

import pytest

from cobsmith.addon.load.open import new_addon
from cobsmith.rules.runner import check_addon

CASES = Path(__file__).with_name("samples") / "engine"
with (CASES / "verdicts.tsv").open(encoding="ascii") as table:
    ROWS = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))

# These need a race, or turn on the map or on a part of the stock that is not listed.
A_NOTE_WILL_DO = {
    *("wait-in-enum-targ-dies", "attr-collide-outside-map", "mvsf-outside-map", "mvto-outside-map"),
    *("genome-missing", "catalogue-tag-missing"),
}
# The line that fails is the last line of its script, but for these.
FAILING_LINES = {
    "bhvr-without-script": "bhvr",
    "comment-after-code": "doif",
    "doif-without-endi": "doif",
    "endm-missing": "scrp 2 21 50000 2",
    "iscr-after-code": "iscr",
    "loop-endless-inst": "loop",
    "loop-endless-install": "loop",
    "pose-beyond-rand": "pose",
    "remover-scrx-before-kill": "scrx",
    "reps-zero": "reps",
    "sprite-missing": "new: simp",
    "sprite-with-extension": "new: simp",
    "targ-before-new": "attr",
    "targ-in-remover": "kill targ",
    "type-agent-compare-gt": "doif",
    "type-literal-compare": "doif",
    "type-ov-across-scripts": "doif",
    "type-unset-game-as-string": "doif",
    "type-unset-ov-eq-null": "doif",
    "wait-in-enum-targ-dies": "pose",
    "wait-in-remover": "wait",
}


def findings_by_line(case):
    """The severity of each finding, with the text of its line."""
    script, _, remover = (CASES / f"{case}.cos").read_text("ascii").partition("rscr\n")
    addon = new_addon("ds")
    agent = addon.add_agent("Case")
    agent.set_scripts([script])
    agent.set_remover(remover or None)
    for name in ("case.c16", "case.catalogue"):
        addon.add_asset(name, (CASES / name).read_bytes())
        agent.add_dependency(name)
    texts = {"Script 1": script.splitlines(), "Remove script": remover.splitlines()}
    places = ((finding.severity, finding.locations[0]) for finding in check_addon(addon))
    found = [(severity, texts[at.part][at.line - 1].strip()) for severity, at in places if at.line]
    code = [line.strip() for line in script.splitlines() if line.strip() not in ("", "endm")]
    return found, code[-1]


@pytest.mark.parametrize("case", [row["case"] for row in ROWS if row["verdict"] == "fails"])
def test_what_fails_is_found_at_its_line(case):
    found, last_line = findings_by_line(case)
    wanted = {"error", "warning", "note"} if case in A_NOTE_WILL_DO else {"error", "warning"}
    start = FAILING_LINES.get(case, last_line)
    assert any(severity in wanted and line.startswith(start) for severity, line in found), found


@pytest.mark.parametrize("case", [row["case"] for row in ROWS if row["verdict"] == "runs"])
def test_what_runs_is_no_error(case):
    unwanted = {"error", "warning"} if case.startswith("ok-") else {"error"}
    assert [each for each in findings_by_line(case)[0] if each[0] in unwanted] == []
