"""Running the rules, in two steps.

`check_alone` needs one add-on and nothing else, and leaves a record small enough to keep or to send
between processes. `check_together` sets those records against each other and against the worlds.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.loose import LooseScript
from cobsmith.addon.script import Script
from cobsmith.claims.records import ClaimKind, Summary, World
from cobsmith.claims.summary import excess_text, summarise, summarise_script
from cobsmith.diagnostics import Diagnostic, Location, Severity, listing
from cobsmith.profiles.games import Game, games_of, titles
from cobsmith.rules.checks.damage import TOO_LONG
from cobsmith.rules.claim_index import ClaimIndex, Surroundings
from cobsmith.rules.findings import Fault, Finding, Listed, Question
from cobsmith.rules.ignoring import IgnoredLine, ignored_lines, ignored_rules
from cobsmith.rules.registry import ADDONS, AGENTS, CODE, FILES, INDEXES, Rule, all_rules
from cobsmith.rules.subjects import Code, File

Outcome = tuple[Rule, Fault | Question]


class Checked(NamedTuple):
    summary: Summary
    findings: list[Finding]
    """Those that hold whatever else the player has."""
    questions: list[tuple[str, Question]]
    """Each with the name of its rule."""
    ignored: frozenset[str]
    """The rules that the author has turned off for the whole add-on."""
    ignored_lines: frozenset[IgnoredLine] = frozenset()
    beside: tuple[Summary, ...] = ()
    """Files that a loose script uses and that lie near it, though they are not being checked."""

    @property
    def rules_named(self) -> set[str]:
        """All that the author wrote as the name of a rule to ignore."""
        return {line.rule for line in self.ignored_lines} | self.ignored

    def ignores(self, rule: str, at: Location) -> bool:
        return rule in self.ignored or IgnoredLine.at(rule, at) in self.ignored_lines


def check_addon(addon: AddOn, *, ignored: Iterable[str] = ()) -> list[Finding]:
    """Everything that can be said about one add-on alone."""
    return check_together([check_alone(addon, ignored=ignored, comparable=False)])


def check_alone(addon: AddOn, *, ignored: Iterable[str] = (), comparable: bool = True) -> Checked:
    summary = summarise(addon, comparable=comparable)
    return _checked(summary, _addon_outcomes(addon), addon.all_scripts, ignored)


def check_script(script: LooseScript, file_name: str = "") -> Checked:
    outcomes = list(_script_outcomes(script))
    script.facts.forget_traces()  # A long script's claims then reuse their memory.
    return _checked(summarise_script(script, file_name), outcomes, [script])


def check_file(summary: Summary, file: File) -> Checked:
    return _checked(summary, FILES.run(file))


def pass_over_too_long(summary: Summary, excess: Diagnostic) -> Checked:
    return _checked(summary, [_too_long(excess)])


def _too_long(excess: Diagnostic) -> Outcome:
    return TOO_LONG, Fault(excess.message, excess.at, excess.remedy)


def addon_outcomes(addon: AddOn) -> Iterator[Outcome]:
    """For fixing: what the rules yield, less the faults that a comment turns off."""
    return _heeded(_addon_outcomes(addon), addon.all_scripts)


def script_outcomes(script: LooseScript) -> Iterator[Outcome]:
    return _heeded(_script_outcomes(script), [script])


def _heeded(outcomes: Iterable[Outcome], scripts: Sequence[Script]) -> Iterator[Outcome]:
    rules, lines = ignored_rules(scripts), ignored_lines(scripts)
    for rule, outcome in outcomes:
        on_a_line = isinstance(outcome, Fault) and IgnoredLine.at(rule.name, outcome.at) in lines
        if rule.name not in rules and not on_a_line:
            yield rule, outcome


def _addon_outcomes(addon: AddOn) -> Iterator[Outcome]:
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


def _script_outcomes(script: LooseScript) -> Iterator[Outcome]:
    return CODE.run(Code.of_script(script), [script.game])


def _checked(
    summary: Summary,
    outcomes: Iterable[Outcome],
    scripts: Sequence[Script] = (),
    ignored: Iterable[str] = (),
) -> Checked:
    findings, questions = [], []
    for rule, outcome in outcomes:
        if isinstance(outcome, Question):
            questions.append((rule.name, outcome))
        else:
            findings.append(rule.finding(outcome))
    rules, lines = ignored_rules(scripts).union(ignored), ignored_lines(scripts)
    return Checked(summary, findings, questions, rules, lines)


def check_together(
    checked: Sequence[Checked],
    worlds: Sequence[World] = (),
    playable: Collection[Game] = (),
    review: Callable[[Iterable[Finding]], Iterable[Finding]] = iter,
) -> list[Finding]:
    """All findings that involve one of `checked`, the worst first.

    `review` may change or drop findings while each is still about one line.
    """
    asked = (key for each in checked for _, question in each.questions for key in question.keys)
    summaries, authors = [each.summary for each in checked], _by_file(checked)
    index = ClaimIndex(summaries, worlds, asked, playable, partial(_all_ignore, authors))
    by_content: dict[str, list[Finding]] = defaultdict(list)
    for each, holder in zip(checked, index.checked, strict=True):
        own = (*each.findings, *_answers(each, Surroundings(index, holder, beside=each.beside)))
        content = each.summary.digest or each.summary.path
        by_content[content] += (f for f in own if not each.ignores(f.rule, f.locations[0]))
    told: set[object] = set()
    findings = [f for own in by_content.values() for f in _merged(_untold(review(own), told))]
    between = [
        rule.finding(fault) for rule, fault in INDEXES.run(index) if isinstance(fault, Fault)
    ]
    between = list(review(f for f in between if not index.is_ignored(f.rule, f.locations)))
    findings += (finding for finding in between if not isinstance(finding.message, Listed))
    findings += _merged(finding for finding in between if isinstance(finding.message, Listed))
    return worst_first(findings)


def _all_ignore(
    by_file: Mapping[str | None, Checked], rule: str, places: Iterable[Location]
) -> bool:
    """One author cannot wave a clash away on behalf of the other."""
    involved = [by_file[at.file].ignores(rule, at) for at in places if at.file in by_file]
    return bool(involved) and all(involved)


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    order = list(Severity)
    return sorted(findings, key=lambda finding: (order.index(finding.severity), finding.rule))


def _answers(checked: Checked, surroundings: Surroundings) -> Iterator[Finding]:
    for name, question in checked.questions:
        faults = question.decide(surroundings._replace(games=question.games))
        yield from map(all_rules()[name].finding, faults)


def _untold(findings: Iterable[Finding], told: set[object]) -> list[Finding]:
    """Several sources may take in one script, whose faults are told once. `told` is added to."""
    keyed = [((f.rule, f.severity, f.message, f.locations), f) for f in findings]
    untold = [finding for key, finding in keyed if key not in told]
    told.update(key for key, finding in keyed if finding.locations[0].file)
    return untold


def _merged(findings: Iterable[Finding]) -> list[Finding]:
    """One finding for what is said of several lines, of the C3 and DS blocks, or of copies."""
    alike: dict[tuple[str, Severity, object], list[Finding]] = defaultdict(list)
    for finding in findings:
        said = finding.message
        gist = (said.before, said.after, finding.remedy) if isinstance(said, Listed) else said
        alike[finding.rule, finding.severity, gist].append(finding)
    return [
        same[0]._replace(
            message=_one_message([finding.message for finding in same]),
            locations=tuple(dict.fromkeys(at for finding in same for at in finding.locations)),
            fixable=any(finding.fixable for finding in same),
        )
        for same in alike.values()
    ]


def _one_message(messages: list[str]) -> str:
    if named := [message for message in messages if isinstance(message, Listed)]:
        return named[0].before + listing(message.name for message in named) + named[0].after
    return messages[0]


def _by_file(checked: Sequence[Checked]) -> dict[str | None, Checked]:
    """A source's claims lie in several files."""
    return {
        claim.at.file or each.summary.path or None: each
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
