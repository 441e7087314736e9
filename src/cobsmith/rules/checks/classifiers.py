"""Rules about what add-ons share inside a world: scripts and classifiers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from cobsmith.caos.classifier import Classifier, ScriptKey
from cobsmith.claims.records import RENEWAL, ClaimKind
from cobsmith.diagnostics import Location, Severity, listing
from cobsmith.edits.numbering import KEEP_IN_RANGE, stock_object
from cobsmith.profiles.games import games_of
from cobsmith.profiles.stock import Presence, Stock
from cobsmith.remedies import Means, by, either
from cobsmith.rules.claim_index import ClaimIndex, Holder, Holding, Whereabouts
from cobsmith.rules.clashes import clash, conflict, keep_both, sides
from cobsmith.rules.findings import Fault, Question, listed
from cobsmith.rules.ownership import by_the_list
from cobsmith.rules.registry import CODE, INDEXES, PRAY_GAMES, rule
from cobsmith.rules.subjects import Code

_UNLESS_MEANT = by(Means.RENUMBER, "if that is not what it is for, give it another number")
_RENUMBER = by(Means.RENUMBER, "give one another number")


def _ways_out(holdings: list[Holding]) -> str:
    return either("use only one of them in a world", keep_both(holdings), _RENUMBER)


def _classifier(script: Holding) -> str:
    return script.claim.name.rpartition(" ")[0]


def _scripts_named(scripts: Iterable[Holding]) -> str:
    """`2 21 1000 (events 1 and 9)`, for scripts of one classifier."""
    listed = list(scripts)
    events = sorted({int(script.claim.name.rpartition(" ")[2]) for script in listed})
    return f"{_classifier(listed[0])} (event{'s' * (len(events) > 1)} {listing(events, 6)})"


@rule(
    "script-clash",
    Severity.ERROR,
    on=INDEXES,
    clash=True,
    effect="the objects of one add-on behave like those of the other, or raise errors",
)
def script_clash(index: ClaimIndex) -> Iterator[Fault]:
    """Two add-ons install different code for the same classifier and event.

    A world holds one script for each, so whichever add-on is injected last wins. Code that differs
    only in layout and comments is the same. A Creatures 3 agent and a Docking Station one can
    clash, since a docked game runs both.

    It is a note when the add-ons take turns with one object, as installers do with a shared dialog
    box. That shows as the same stock sprite, and as install code that first clears the class away.
    """
    by_class: dict[tuple[int, str], list[Holding]] = defaultdict(list)
    for holdings in index.shared(ClaimKind.SCRIPT):
        added = [holding for holding in holdings if not holding.holder.is_stock]
        if conflict(added) and not index.is_ignored("script-clash", (h.location for h in added)):
            by_class[added[0].summary.generation, _classifier(added[0])] += added
    for scripts in by_class.values():
        yield clash(
            f"{sides(scripts)} have different scripts for {_scripts_named(scripts)}; "
            "the one injected last wins",
            scripts,
            _ways_out(scripts),
            Severity.NOTE if _take_turns(scripts) else None,
        )


def _take_turns(scripts: list[Holding]) -> bool:
    classifier, looks = _classifier(scripts[0]), set()
    for holder in {script.holder for script in scripts}:
        claims = [claim for claim in holder.summary.claims if claim.name == classifier]
        if not any(c.kind is ClaimKind.REMOVAL and c.detail == RENEWAL for c in claims):
            return False
        sprites = frozenset(claim.detail for claim in claims if claim.kind is ClaimKind.OBJECT)
        if any(_packs(holder, sprite) for sprite in sprites):
            return False
        looks.add(sprites)
    return len(looks) == 1


@rule(
    "stock-override",
    Severity.WARNING,
    on=INDEXES,
    effect="part of the game behaves differently, for as long as that world lasts",
)
def stock_override(index: ClaimIndex) -> Iterator[Fault]:
    """An add-on replaces one of the game's own scripts.

    Patches and upgrades do so on purpose. The add-on wins, and removing it does not bring the
    original back.

    Only `--game` shows which events the game has scripts for. Without it, any script for a
    classifier in the list of stock content is reported. That is a note for a wildcard, and for an
    object that the add-on meets only in a docked game.
    """
    for holdings in index.shared(ClaimKind.SCRIPT):
        stock = [holding for holding in holdings if holding.holder.is_stock]
        originals = {holding.claim.digest for holding in stock}
        for holding in holdings:
            checked = holding.holder.whereabouts is Whereabouts.CHECKED
            if stock and checked and holding.claim.digest not in originals:
                start = f"{holding.holder.label} replaces the game's script "
                yield clash(listed(start, holding.claim.name), [holding, stock[-1]], _UNLESS_MEANT)


@CODE.add(stock_override)
def _scripts_for_listed_objects(code: Code) -> Iterator[Fault | Question]:
    stock, faults = code.stock, []
    for written, at in code.footprint.installed.items():
        script = written.wrapped(code.variant)
        if not (taken := stock.object(script.classifier)):
            continue
        is_wide = script.classifier.has_wildcard
        if is_wide:
            message = listed("it may replace the game's wildcard script ", script)
        else:
            message = listed(f"it changes {taken}, with script ", script)
        severity = Severity.NOTE if is_wide or taken.needs_docking else None
        faults.append(Fault(message, at, _UNLESS_MEANT, severity))
    return by_the_list(code, faults)


@rule(
    "classifier-clash",
    Severity.ERROR,
    on=INDEXES,
    clash=True,
    effect="each add-on's objects run the other's scripts, and removing one removes both",
)
def classifier_clash(index: ClaimIndex) -> Iterator[Fault]:
    """Two add-ons create different objects with one classifier, even with no event in common.

    Neither wins: to the game they are one kind of thing. Objects count as different when their
    sprites differ, or when the add-ons script them for wholly different events. An add-on that
    makes more of somebody else's object is left alone. It is a warning when one side has no scripts
    for the class, or is the game itself.

    Without `--game`, an add-on clashes with the game if it gives a stock classifier a sprite of its
    own. That is a note if the two meet only in a docked game.
    """
    for holdings in index.shared(ClaimKind.OBJECT):
        owners = [holding for holding in holdings if _scripts_of(holding) or _is_drawn(holding)]
        active = [h for h in owners if _scripts_of(h) and not h.holder.is_stock]
        scripts = (script for made in active for script in _scripts_of(made))
        if conflict(active, _sprite) or conflict(scripts, lambda script: script.claim.name):
            yield _different_objects(owners, Severity.ERROR)
        elif conflict(owners, _sprite):
            yield _different_objects(owners, Severity.WARNING)
        elif conflict(holdings, _sprite) and not any(map(_is_stock, holdings)):
            yield _different_objects(holdings, Severity.WARNING)


def _is_stock(made: Holding) -> bool:
    stock = Stock(games_of(made.summary.generation))
    return made.holder.is_stock or bool(stock.object([*map(int, made.claim.name.split())]))


@CODE.add(classifier_clash)
def _objects_with_listed_classifiers(code: Code) -> Iterator[Fault | Question]:
    stock, faults = code.stock, []
    for made, at in code.in_play(lambda facts: facts.created):
        classifier, sprite = made.classifier.wrapped(code.variant), (made.sprite or "").lower()
        taken = stock_object(classifier, code.variant)
        if not taken or not sprite or (presence := stock.sprite(sprite)).is_listed:
            continue
        if presence is Presence.ABSENT or sprite in code.bundle.stems:
            faults.append(
                Fault(
                    f'{classifier} is {taken}, but is given the sprite "{made.sprite}" here',
                    at,
                    _UNLESS_MEANT,
                    Severity.NOTE if taken.needs_docking else Severity.WARNING,
                )
            )
    return by_the_list(code, faults)


@rule(
    "classifier-range",
    Severity.WARNING,
    on=CODE,
    games=PRAY_GAMES,
    effect="it clashes with whatever has the number that it wraps to",
)
def classifier_range(code: Code) -> Iterator[Fault]:
    """A number in a classifier or a script's header is too large, and wraps onto another.

    Family and genus wrap at 256, and species and event at 65536, so 2 21 70000 is 2 21 4464. The
    agent works, but it has not got the number that its author reserved. The other rules and the
    library go by the wrapped number.
    """
    variant, created = code.variant, code.in_play(lambda facts: facts.created)
    uses: list[tuple[Classifier | ScriptKey, Location]] = [(c.classifier, at) for c, at in created]
    for script, at in code.footprint.installed.items():
        is_event_kept = script.wrapped(variant).event == script.event
        uses.append((script.classifier if is_event_kept else script, at))
    for written, at in uses:
        if (wrapped := written.wrapped(variant)) != written:
            yield Fault(f"the game takes {written} for {wrapped}", at, KEEP_IN_RANGE)


def _different_objects(made: list[Holding], severity: Severity) -> Fault:
    message = f"{sides(made)} use {made[0].claim.name} for different objects"
    return clash(message, made, _ways_out(made), severity)


def _sprite(made: Holding) -> str:
    return made.claim.detail


def _scripts_of(made: Holding) -> list[Holding]:
    prefix, scripts = f"{made.claim.name} ", made.summary.of(ClaimKind.SCRIPT)
    return [Holding(made.holder, script) for script in scripts if script.name.startswith(prefix)]


def _is_drawn(made: Holding) -> bool:
    """Whether the sprite comes with the add-on that creates the object."""
    return _packs(made.holder, _sprite(made))


def _packs(holder: Holder, sprite: str) -> bool:
    return any(f.name.rpartition(".")[0] == sprite for f in holder.summary.of(ClaimKind.FILE))
