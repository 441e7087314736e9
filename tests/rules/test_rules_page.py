"""docs/rules.md is made from the rules. To rewrite it: python -m tests.rules.test_rules_page"""

import re
import textwrap
from pathlib import Path

from cobsmith.operations.check.selection import every_rule
from cobsmith.profiles.games import Game

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs" / "rules.md"
INTRODUCTION = """\
# Rules

What [`cobsmith check`](checking.md) and `cobsmith doctor` look for. `cobsmith check --explain RULE`
prints the same. The severity shown is the usual one; a rule's text says when it differs. The
effects in the games are [untested](untested.md).

This page is made from the rules by `python -m tests.rules.test_rules_page`.
"""


def games_of(rule):
    return "all" if len(rule.games) == len(Game) else ", ".join(game.name for game in rule.games)


def rules_page():
    rules = every_rule().values()
    lines = [INTRODUCTION, "| Rule | Severity | Games | `check --fix` |", "|---|---|---|---|"]
    for rule in rules:
        cells = (
            f"[`{rule.name}`](#{rule.name})",
            rule.severity,
            games_of(rule),
            "yes" * rule.fixable,
        )
        lines.append(f"| {' | '.join(cells)} |")
    for rule in rules:
        lines += ["", f"## {rule.name}"]
        for paragraph in (*rule.explanation.split("\n\n"), f"In the game: {rule.effect}."):
            lines += ["", *textwrap.wrap(" ".join(paragraph.split()), 100, break_on_hyphens=False)]
    return "\n".join(lines) + "\n"


def test_the_page_is_current():
    assert PAGE.read_text("utf-8") == rules_page(), __doc__


def test_every_rule_has_a_plain_name_and_is_explained():
    for name, rule in every_rule().items():
        assert re.fullmatch("[a-z]+(-[a-z]+)*", name)
        assert rule.explanation and rule.effect, name


if __name__ == "__main__":
    PAGE.write_text(rules_page(), "utf-8", newline="\n")
