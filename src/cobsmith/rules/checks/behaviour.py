"""The rule that sets what `bhvr` lets creatures do against the scripts that there are."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from cobsmith.caos.classifier import Classifier, ScriptKey, ScriptRole
from cobsmith.caos.events import EVENTS_BY_BEHAVIOUR_BIT, HIT, event_name
from cobsmith.caos.flow.trace import Write
from cobsmith.claims.records import ClaimKind, key
from cobsmith.diagnostics import Location, Severity, listing
from cobsmith.edits.numbering import stock_object
from cobsmith.profiles.games import Variant
from cobsmith.rules.claim_index import Surroundings
from cobsmith.rules.findings import Fault, Question
from cobsmith.rules.ownership import own_classifiers
from cobsmith.rules.registry import CODE, PRAY_GAMES, rule
from cobsmith.rules.subjects import Code


class _Behaviour(NamedTuple):
    classifier: Classifier
    bits: int
    at: Location

    @property
    def scripts(self) -> dict[int, list[ScriptKey]]:
        """For each event that the bits allow, the scripts of which any would serve."""
        events = (event for bit, event in EVENTS_BY_BEHAVIOUR_BIT.items() if self.bits & bit)
        classifier = self.classifier.wrapped(Variant.DS)
        return {event: ScriptKey(*classifier, event).lookups for event in events}


@rule(
    "behaviour-unscripted",
    Severity.WARNING,
    on=CODE,
    games=PRAY_GAMES,
    effect='an error box when "bhvr" runs, and the script stops there',
)
def behaviour_unscripted(code: Code) -> Iterator[Question]:
    """`bhvr` lets creatures push, pull, stop, hit or eat an object that has no script for it.

    The game looks for the scripts as the command runs. A script for the whole genus or family also
    serves. The games have such scripts for events that cobsmith does not know, so this is never an
    error.

    Without `--game`, nothing is said of a stock classifier. It is a note where the classifier may
    be the game's or another add-on's, and where the game has scripts for the whole genus, as for
    eggs. A missing hit script is a note too, since released agents do without it.
    """
    installed = {script.wrapped(Variant.DS) for script in code.footprint.installed}
    own = _surely_own(code)
    for behaviour in _behaviours(code):
        classifier, scripts = behaviour.classifier, behaviour.scripts
        lacking = [event for event in scripts if installed.isdisjoint(scripts[event])]
        if not lacking:
            continue
        has_genus_scripts = code.stock.object(classifier._replace(species=0)) is not None
        unaided: Severity | None = Severity.NOTE
        if stock_object(classifier, code.variant):
            unaided = None
        elif classifier in own and lacking != [HIT] and not has_genus_scripts:
            unaided = Severity.WARNING
        asked = [key(ClaimKind.SCRIPT, script) for event in lacking for script in scripts[event]]
        yield Question(asked, partial(_unscripted, behaviour, unaided))


def _surely_own(code: Code) -> set[Classifier]:
    """An unlisted low species may be from an official pack, unless its sprite comes with it."""
    made = (creation for creation, _ in code.in_play(lambda facts: facts.created))
    drawn = {each.classifier for each in made if (each.sprite or "").lower() in code.bundle.stems}
    return {each for each in own_classifiers(code) if each in drawn or code.stock.rules_out(each)}


def _behaviours(code: Code) -> Iterator[_Behaviour]:
    """Each `bhvr` whose bits and whose target's classifier are known."""
    for script in code.scripts:
        for each in script.facts.program.scripts:
            if each.role is ScriptRole.REMOVE or all(c.name != "bhvr" for c in each.commands):
                continue
            for write in script.facts.trace(each).of(Write):
                classifier, bits = write.agent and write.agent.classifier, write.value.integer
                if write.slot[0] == "bhvr" and bits and classifier and not classifier.has_wildcard:
                    yield _Behaviour(classifier, bits, script.locate(write.command.start))


def _unscripted(
    behaviour: _Behaviour, unaided: Severity | None, around: Surroundings
) -> Iterator[Fault]:
    """`unaided` is the severity when no game folder shows which scripts there are."""
    lacking = [
        f"{event} ({event_name(event, Variant.DS)})"
        for event, scripts in behaviour.scripts.items()
        if not any(around.holders(ClaimKind.SCRIPT, script) for script in scripts)
    ]
    severity = Severity.WARNING if around.complete else unaided
    if lacking and severity:
        yield Fault(
            f'the "bhvr" of {behaviour.classifier} needs a script for event {listing(lacking, 5)}',
            behaviour.at,
            'add the script, or take its bit out of "bhvr"',
            severity,
        )
