"""Running the rules, in two steps.

`check_alone` needs one add-on and nothing else, and leaves a record small enough to keep or to send
between processes. `check_together` sets those records against each other and against the worlds.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.loose import LooseScript
from cobsmith.claims.records import ClaimKind, Summary, World
from cobsmith.claims.summary import excess_text, summarise, summarise_script
from cobsmith.diagnostics import Diagnostic, Location, Severity
from cobsmith.profiles.games import Game, games_of, titles
from cobsmith.rules.checks.damage import TOO_LONG
from cobsmith.rules.claim_index import ClaimIndex, Surroundings
from cobsmith.rules.findings import Fault, Finding, Question
from cobsmith.rules.registry import ADDONS, AGENTS, CODE, FILES, INDEXES, Rule, all_rules
from cobsmith.rules.subjects import Code, File

Outcome = tuple[Rule, Fault | Question]

_IGNORE_COMMENT = re.compile(r"(?im)^[ \t]*[*#]+[ \t]*cobsmith:[ \t]*ignore\b([-a-z, \t]*)")


class Checked(NamedTuple):
    summary: Summary
    findings: list[Finding]
    """Those that hold whatever else the player has."""
    questions: list[tuple[str, Question]]
    """Each with the name of its rule."""
    ignored: frozenset[str]


def check_addon(addon: AddOn, *, ignored: Iterable[str] = ()) -> list[Finding]:
    """Everything that can be said about one add-on alone."""
    return check_together([check_alone(addon, ignored=ignored, comparable=False)])


def check_alone(addon: AddOn, *, ignored: Iterable[str] = (), comparable: bool = True) -> Checked:
    by_comments = (name for script in addon.all_scripts for name in ignored_in(script.text))
    summary = summarise(addon, comparable=comparable)
    return _checked(summary, addon_outcomes(addon), {*ignored, *by_comments})


def check_script(script: LooseScript, file_name: str = "") -> Checked:
    summary = summarise_script(script, file_name)
    return _checked(summary, script_outcomes(script), ignored_in(script.text))


def check_file(summary: Summary, file: File) -> Checked:
    return _checked(summary, FILES.run(file), set())


def pass_over_too_long(summary: Summary, excess: Diagnostic) -> Checked:
    return _checked(summary, [_too_long(excess)], set())


def _too_long(excess: Diagnostic) -> Outcome:
    return TOO_LONG, Fault(excess.message, excess.at, excess.remedy)


def addon_outcomes(addon: AddOn) -> Iterator[Outcome]:
    if excess := excess_text(addon):
        yield _too_long(excess)
        return
    games = games_of(addon.generation)
    yield from ADDONS.run(addon, games)
    for agent, code in zip(addon.agents, Code.of_addon(addon), strict=True):
        for rule, outcome in (*AGENTS.run(agent, agent.games), *CODE.run(code, agent.games)):
            if isinstance(outcome, Question):
                outcome = outcome._replace(games=agent.games)
            yield rule, outcome
    listed_by = addon.games
    for asset in addon.assets:
        yield from FILES.run(File(asset.name, asset.location, asset.read, listed_by), games)


def script_outcomes(script: LooseScript) -> Iterator[Outcome]:
    return CODE.run(Code.of_script(script), [script.game])


def ignored_in(text: str) -> set[str]:
    """The rules that comments like `* cobsmith: ignore file-unused` turn off."""
    return set(" ".join(_IGNORE_COMMENT.findall(text)).replace(",", " ").lower().split())


def _checked(summary: Summary, outcomes: Iterable[Outcome], ignored: set[str]) -> Checked:
    findings, questions = [], []
    for rule, outcome in outcomes:
        if isinstance(outcome, Question):
            questions.append((rule.name, outcome))
        else:
            findings.append(rule.finding(outcome))
    return Checked(summary, findings, questions, frozenset(ignored))


def check_together(
    checked: Sequence[Checked], worlds: Sequence[World] = (), playable: Collection[Game] = ()
) -> list[Finding]:
    """All findings that involve one of `checked`, the worst first."""
    asked = (key for each in checked for _, question in each.questions for key in question.keys)
    index = ClaimIndex([each.summary for each in checked], worlds, asked, playable)
    by_content: dict[str, list[Finding]] = defaultdict(list)
    for each, holder in zip(checked, index.checked, strict=True):
        own = (*each.findings, *_answers(each, Surroundings(index, holder)))
        content = each.summary.digest or each.summary.path
        by_content[content] += (finding for finding in own if finding.rule not in each.ignored)
    findings = [finding for own in by_content.values() for finding in _merged(own)]
    ignored = _ignored_by_file(checked)
    for rule, fault in INDEXES.run(index):
        if isinstance(fault, Fault):
            finding = rule.finding(fault)
            involved = [ignored[at.file] for at in finding.locations if at.file in ignored]
            # One author cannot wave a clash away on behalf of the other.
            if not involved or any(rule.name not in names for names in involved):
                findings.append(finding)
    return worst_first(findings)


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    order = list(Severity)
    return sorted(findings, key=lambda finding: (order.index(finding.severity), finding.rule))


def _answers(checked: Checked, surroundings: Surroundings) -> Iterator[Finding]:
    for name, question in checked.questions:
        faults = question.decide(surroundings._replace(games=question.games))
        yield from map(all_rules()[name].finding, faults)


def _merged(findings: Iterable[Finding]) -> list[Finding]:
    """One finding for what is said several times: of the C3 and DS blocks, or of exact copies."""
    alike: dict[tuple[str, Severity, str], list[Finding]] = {}
    for finding in findings:
        alike.setdefault((finding.rule, finding.severity, finding.message), []).append(finding)
    return [
        same[0]._replace(
            locations=tuple(dict.fromkeys(at for finding in same for at in finding.locations)),
            fixable=any(finding.fixable for finding in same),
        )
        for same in alike.values()
    ]


def _ignored_by_file(checked: Sequence[Checked]) -> dict[str | None, frozenset[str]]:
    """A source's claims lie in several files."""
    return {
        claim.at.file or each.summary.path or None: each.ignored
        for each in checked
        for claim in each.summary.claims
    }


def as_if_listed(checked: Checked, playable: frozenset[Game]) -> Checked:
    """Warn of an add-on that no playable game lists, and have it compared all the same."""
    summary = checked.summary
    meant = {agent.game for agent in summary.of(ClaimKind.AGENT)}
    if not meant or None in meant or not playable.isdisjoint(meant):
        return checked
    games = titles(game for game in Game if game in meant)
    fault = Fault(
        f"it is for {games}, so this game does not list it",
        Location(summary.path),
        "look for an edition for this game, or name the other game's folder",
        Severity.WARNING,
    )
    claims = tuple(
        claim if claim.kind is ClaimKind.AGENT else claim._replace(game=None)
        for claim in summary.claims
    )
    return checked._replace(
        summary=summary._replace(claims=claims),
        findings=[*checked.findings, all_rules()["wrong-game"].finding(fault)],
        questions=[(name, question._replace(games=())) for name, question in checked.questions],
    )
