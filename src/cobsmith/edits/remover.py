"""Working out the script that takes an agent out of a world again.

It kills every class of object that the agent's scripts create, and then deletes the scripts: the
later games refuse to delete one that is running. What cannot be removed safely gets a warning.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from cobsmith.addon.agent import Agent
from cobsmith.addon.script import Script
from cobsmith.caos.analysis.facts import Subject
from cobsmith.caos.classifier import Classifier, ScriptKey, ScriptRole, largest_key
from cobsmith.caos.events import event_name
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.edits.numbering import stock_object
from cobsmith.errors import CobsmithError
from cobsmith.profiles.games import Variant
from cobsmith.profiles.stock import Stock
from cobsmith.remedies import Means, by

# In the first two games, an object also holds the scripts that creatures and the hand run on it.
_CLASSIC_OBJECT_EVENTS = range(57)
_MODERN_OBJECT_EVENTS = (*range(15), 92)
# Since Creatures 2 made room for it, authors have mostly taken numbers in the thousands.
_LOW_SPECIES = range(256)


class DerivedRemover(NamedTuple):
    text: str
    """In the form that the add-on stores."""
    warnings: list[Diagnostic]


class Footprint(NamedTuple):
    """What scripts leave in a world, each thing with the first place that puts it there."""

    created: dict[Classifier, Location]
    installed: dict[ScriptKey, Location]

    @classmethod
    def of(cls, scripts: Iterable[Script]) -> "Footprint":
        created, installed = footprint = cls({}, {})
        products: dict[Classifier, Location] = {}
        for script in scripts:
            for creation in script.facts.created:
                if creation.role is not ScriptRole.REMOVE:
                    at = script.locate(creation.offset)
                    (products if creation.in_event else created).setdefault(creation.classifier, at)
            for event in script.facts.scripts:
                installed.setdefault(event.key, script.locate(event.offset))
        # Vendors go first, so that none can make a product after the products are gone.
        for product, at in products.items():
            created.setdefault(product, at)
        return footprint

    @property
    def killable(self) -> list[Classifier]:
        return [classifier for classifier in self.created if not _reason_to_spare(classifier)]

    def left_by(self, removers: Iterable[Script]) -> "Footprint":
        """What is sure to stay after these run. A computed classifier might remove anything."""
        all_facts = [script.facts for script in removers]
        unknown = {each.subject for facts in all_facts for each in facts.unknowns}
        killed = {kill.classifier for facts in all_facts for kill in facts.kills}
        deleted = {removal.key for facts in all_facts for removal in facts.removed_scripts}
        wildcards = [classifier for classifier in killed if classifier.has_wildcard]
        objects = {
            classifier: self.created[classifier]
            for classifier in self.killable
            if classifier not in killed and not any(w.covers(classifier) for w in wildcards)
        }
        scripts = {key: at for key, at in self.installed.items() if key not in deleted}
        return Footprint(
            {} if Subject.KILLED in unknown else objects,
            {} if Subject.REMOVED_SCRIPT in unknown else scripts,
        )


def derive_remover(agent: Agent) -> DerivedRemover:
    return remover_for_scripts(agent.scripts, agent.variant)


def remover_for_scripts(scripts: Iterable[Script], variant: Variant) -> DerivedRemover:
    scripts = list(scripts)
    footprint = Footprint.of(scripts)
    warnings = [*_doubts(footprint, variant)]
    warnings += [warning for script in scripts for warning in _blind_spots(script)]
    return DerivedRemover(
        remover_script(footprint.killable, footprint.installed, variant), warnings
    )


def cautious_remover(
    scripts: Iterable[Script], variant: Variant, stock: Collection[Classifier]
) -> DerivedRemover:
    """For running unread, so it leaves what may be the game's own. Empty if that is everything.

    `stock` are the classes that the game's folder shows to be the game's. If there are any, they
    overrule the list of stock content.
    """
    scripts = list(scripts)
    footprint = Footprint.of(scripts)
    places = {key.classifier: at for key, at in reversed(footprint.installed.items())}
    created, scripted = set(footprint.created), set(places)
    spared = {}
    for classifier, at in (places | footprint.created).items():
        # An add-on both creates a class of its own and gives it its scripts.
        borrowed = not (classifier in created and classifier in scripted)
        if reason := _reason_to_spare(classifier):
            spared[classifier] = Diagnostic(f"{classifier} is left alone, because {reason}", at)
            continue
        listed = stock_object(classifier, variant)
        if classifier in stock or (listed and not stock):
            reason = f"it is {listed}" if listed else "it is one of the game's own objects"
        elif borrowed and classifier.species in _LOW_SPECIES:
            reason = "it may be one of the game's own objects"
        else:
            continue
        remedy = by(
            Means.EJECT, "you can still remove every one and its scripts", target=classifier
        )
        spared[classifier] = Diagnostic(f"{classifier} is left alone, because {reason}", at, remedy)
    kills = [classifier for classifier in footprint.created if classifier not in spared]
    keys = [key for key in footprint.installed if key.classifier not in spared]
    # The remedies for these are edits to the remover, which here is never written down.
    blind_spots = (w._replace(remedy=None) for script in scripts for w in _blind_spots(script))
    text = remover_script(kills, keys, variant) if kills or keys else ""
    return DerivedRemover(text, [*spared.values(), *blind_spots])


def remover_for_classifier(classifier: Classifier, variant: Variant) -> DerivedRemover:
    """For an object whose add-on is lost. Its scripts are unknown, so the usual ones all go."""
    require_own_classifier(classifier, variant)
    usual = _CLASSIC_OBJECT_EVENTS if variant.is_classic else _MODERN_OBJECT_EVENTS
    keys = [ScriptKey(*classifier, event) for event in usual if event_name(event, variant)]
    listed = stock_object(classifier, variant)
    whose = f"and it is {listed}" if listed else "whether they came from an add-on or with the game"
    warning = Diagnostic(
        f"this removes every {classifier} object and its scripts for the usual events, {whose}"
    )
    return DerivedRemover(remover_script([classifier], keys, variant), [warning])


def require_own_classifier(classifier: Classifier, variant: Variant) -> None:
    """Refuse a classifier that cannot be one add-on's own."""
    if not classifier.fits(variant):
        raise CobsmithError(
            f"{classifier} is out of range in {variant.title_of_game}",
            remedy=f"the largest is {largest_key(variant).classifier}",
        )
    if reason := _reason_to_spare(wrapped := classifier.wrapped(variant)):
        reason = reason if wrapped == classifier else f"it wraps to {wrapped}, and {reason}"
        raise CobsmithError(f"{classifier} cannot be an add-on's own classifier: {reason}")


def _reason_to_spare(classifier: Classifier) -> str | None:
    if classifier.is_creature:
        return "family 4 is the creatures"
    return "0 matches everything" if classifier.has_wildcard else None


def remover_script(kills: Iterable[Classifier], keys: Iterable[ScriptKey], variant: Variant) -> str:
    gap = "," if variant.is_classic else " "
    steps = [
        "inst",
        *(gap.join([f"enum {classifier}", "kill targ", "next"]) for classifier in kills),
        *(f"scrx {key}" for key in sorted(keys)),
    ]
    return ",".join([*steps, "endm"]) if variant.is_classic else "\n".join(steps) + "\n"


def _doubts(footprint: Footprint, variant: Variant) -> Iterator[Diagnostic]:
    """The list of stock classes is partial, so an unlisted class goes by signs in the agent."""
    stock = Stock.of(variant)
    scripted: dict[Classifier, Location] = {}
    for key, at in footprint.installed.items():
        scripted.setdefault(key.classifier, at)
    for classifier, at in footprint.created.items():
        if reason := _reason_to_spare(classifier):
            message = f"the remover leaves the {classifier} objects alone, because {reason}"
            yield Diagnostic(message, at, "give them a classifier of their own")
        elif listed := stock_object(classifier, variant):
            scripts = " and deletes its scripts" if classifier in scripted else ""
            yield Diagnostic(
                f"{classifier} is {listed}, and the remover kills every one in the world{scripts}",
                at,
                "take it out of the remover, or give the add-on's objects another number",
            )
        elif classifier not in scripted:
            whose = "another add-on's" if stock.rules_out(classifier) else "a stock object"
            yield Diagnostic(
                f"{classifier} has no scripts here, so it may be {whose}, "
                "and the remover kills every one in the world",
                at,
                f'if it is, take "enum {classifier}" out of the remover',
            )
        elif variant is not Variant.C1 and classifier.species in _LOW_SPECIES:
            yield Diagnostic(
                f"{classifier} has a low species number, as stock objects do, "
                "and the remover kills every one in the world and deletes its scripts",
                at,
                "if it is a stock object, take it out of the remover",
            )
    for classifier, at in scripted.items():
        if classifier not in footprint.created or _reason_to_spare(classifier):
            whose = "another add-on's" if stock.rules_out(classifier) else "stock ones"
            if listed := stock_object(classifier, variant):
                whose = f"those of {listed}"
            yield Diagnostic(
                f"the scripts for {classifier} may replace {whose}, "
                "which the remover would delete and not bring back",
                at,
                f'if they do, take "scrx {classifier}" out of the remover',
            )


def _blind_spots(script: Script) -> Iterator[Diagnostic]:
    facts = script.facts
    for unknown in facts.unknowns:
        if unknown.subject is Subject.CREATED:
            yield Diagnostic(
                "this classifier is computed as the game runs, so the remover misses these objects",
                script.locate(unknown.offset),
                'add an "enum" for them by hand',
            )
    for metaroom in facts.metarooms:
        message = "the remover leaves this metaroom in the world"
        yield Diagnostic(message, script.locate(metaroom.offset))
    if errors := facts.program.errors:
        yield Diagnostic(
            f"the remover may be incomplete, since a script has a mistake: {errors[0].message}",
            script.locate(errors[0].start),
        )
