"""What a classic classifier stands for, in a command that looks for objects."""

from typing import NamedTuple

from cobsmith.caos.classifier import CREATURE_FAMILY, Classifier
from cobsmith.caos.syntax.tree import Call
from cobsmith.porting.translate import genera
from cobsmith.porting.translate.state import Sort, Who
from cobsmith.porting.translate.writer import Writer

NOT_FOUND = "it looks for an object of the old game, or for a classifier that is computed"
_OBJECT_FAMILIES = (2, 3)


class Found(NamedTuple):
    classifier: Classifier
    who: Who


def search(w: Writer, call: Call) -> list[Found]:
    """For a call whose arguments are a classifier. Empty if nothing can stand for that."""
    numbers = [w.number(argument).constant for argument in call.arguments]
    known = [number for number in numbers if number is not None and number >= 0]
    return counterparts(w, Classifier(*known)) if len(known) == len(Classifier._fields) else []


def counterparts(w: Writer, old: Classifier) -> list[Found]:
    """No two of them overlap."""
    if old.is_creature:
        return [Found(old, Who(Sort.CREATURE))]
    owned = [own for own in w.survey.classes.values() if old.covers(own.old)]
    if old[:2] == genera.HAND and old.species in (0, 1) and not owned:
        return [Found(Classifier(*genera.HAND, 1), Who(Sort.HAND))]
    found = []
    for wide in _wildcards(w, old):
        is_mixed = any(wide.covers(own.new) for own in w.survey.classes.values())
        sort = Sort.CREATURE if wide.is_creature else Sort.ANY if is_mixed else Sort.OUTSIDER
        found.append(Found(wide, Who(sort)))
    if found:
        listed = ", ".join(str(each.classifier) for each in found)
        w.approximate(f"it looks for {listed} in place of {old}, and so finds other things")
    rest = [own for own in owned if not any(each.classifier.covers(own.new) for each in found)]
    return found + [Found(own.new, Who(Sort.OWN, own)) for own in rest]


def old_number(old: Classifier, name: str) -> int:
    """What `clas`, `fmly`, `gnus` or `spcs` gave in the old game."""
    return {"fmly": old.family, "gnus": old.genus, "spcs": old.species}.get(name, old.packed)


def _wildcards(w: Writer, old: Classifier) -> list[Classifier]:
    """Family 1 is never searched, since the later games build their own controls from it."""
    if old.species:
        return []
    if old.genus:
        genus = genera.later_genus(old, w.survey.source)
        return [Classifier(*genus, 0)] if genus and genus != genera.UNSEEN else []
    families = (*_OBJECT_FAMILIES, CREATURE_FAMILY)
    return [Classifier(family, 0, 0) for family in families if old.family in (0, family)]
