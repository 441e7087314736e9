"""An add-on that is checked against a game which lists none of its agents.

Left as it is, it would claim nothing there and so pass in silence. Somebody who asks about it means
to play it, perhaps docked, so they are told, and it is compared with the game all the same.
"""

from cobsmith.addon.claims import ClaimKind
from cobsmith.addon.games import Game, titles
from cobsmith.diagnostics import Location, Severity
from cobsmith.rules.findings import Fault
from cobsmith.rules.registry import all_rules
from cobsmith.rules.running import Examined


def as_if_listed(examined: Examined, playable: frozenset[Game]) -> Examined:
    summary = examined.summary
    meant = {agent.game for agent in summary.of(ClaimKind.AGENT)}
    if not meant or None in meant or not playable.isdisjoint(meant):
        return examined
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
    return examined._replace(
        summary=summary._replace(claims=claims),
        findings=[*examined.findings, all_rules()["wrong-game"].finding(fault)],
        questions=[(name, question._replace(games=())) for name, question in examined.questions],
    )
