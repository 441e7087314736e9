"""What the numbers in a script stand for: bits, events, stimuli, genera and the like.

The names are in `legends.tsv`, but for events, which `events.py` has. A parameter's name in the
table of commands says which legend explains it. A number that no source names is left out.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import ClassVar

from cobsmith.caos.classifier import Classifier
from cobsmith.caos.commands import Signature
from cobsmith.caos.events import event_name, event_of_message
from cobsmith.caos.syntax.tree import Call, integer_of
from cobsmith.profiles.games import Variant

_TITLES = {
    "attr": "attr bits",
    "bhvr": "bhvr bits",
    "click": "clicks",
    "event": "events",
    "message": "messages",
    "family": "families",
    "genus 2": "genera of family 2",
    "genus 3": "genera of family 3",
    "genus 4": "genera of family 4",
    "category": "categories",
    "stimulus": "stimuli",
    "chemical": "chemicals",
    "drive": "drives",
    "smell": "smells",
}
_BITS = ("attr", "bhvr")
_SUBJECT_OF_PARAMETER = {
    "attributes": "attr",
    "ca": "smell",
    "permissions": "bhvr",
    "touch": "bhvr",
}
_SUBJECT_OF_VALUE = {
    "attr": "attr",
    "bhvr": "bhvr",
    "clac": "message",
    "clas": "packed",
    "fmly": "family",
    "cata": "category",
    "cati": "category",
    "drv!": "drive",
}
_CATEGORY_OFFSETS = {2: 0, 3: 25, 4: 35}
"""For each family that creatures perceive, what is added to a genus to give its category."""
_NO_DRIVE = 255


@dataclass(frozen=True)
class Legend:
    title: str
    names: Mapping[int, str]
    """In the order of the numbers."""
    notes: Mapping[int, str] = field(default_factory=dict)
    """More on the few names that do not explain themselves."""
    is_bits: ClassVar[bool] = False

    def spell(self, number: int) -> str | None:
        """What `number` stands for, if that is known."""
        return self.names.get(number)


class _Bits(Legend):
    is_bits = True

    def spell(self, number: int) -> str | None:
        if number < 0:
            return None
        bits = (1 << place for place in range(number.bit_length()) if number >> place & 1)
        return " + ".join(f"{self.names.get(bit, 'unknown')} ({bit})" for bit in bits) or "no bits"


@dataclass(frozen=True, kw_only=True)
class _PackedClassifiers(Legend):
    variant: Variant

    def spell(self, number: int) -> str | None:
        classifier = Classifier.unpack(number)
        genus = genus_name(classifier, self.variant)
        return f"{classifier} ({genus})" if genus else str(classifier)


def legends(variant: Variant) -> list[Legend]:
    """Every list of names that is known for a game."""
    return [legend for legend in _legends(variant).values() if legend.names]


def genus_name(classifier: Classifier, variant: Variant) -> str | None:
    genera = _legends(variant).get(f"genus {classifier.family}")
    return genera.spell(classifier.genus) if genera else None


def legend_at(call: Call, index: int, variant: Variant) -> Legend | None:
    """The legend of an argument, which need not have been typed yet."""
    before = call.arguments[index - 1] if 0 < index <= len(call.arguments) else None
    if isinstance(before, Call) and call.name in ("setv", "orrv", "andv"):
        legend = legend_of_value(before, variant)
        return legend if legend and (legend.is_bits or call.name == "setv") else None
    names = [parameter.name for parameter in call.signature.parameters]
    if before and names[index - 1 : index + 1] == ["family", "genus"]:
        return _legends(variant).get(f"genus {integer_of(before)}")
    legend = _of_parameter(names[index], variant) if index < len(names) else None
    if legend and call.name.startswith("sway"):
        return replace(legend, names={**legend.names, _NO_DRIVE: "no drive"})
    return legend


def legend_of_value(call: Call, variant: Variant) -> Legend | None:
    """The legend of the number that a value yields, or that a variable holds."""
    return _legends(variant).get(_SUBJECT_OF_VALUE.get(call.name, ""))


def legends_of(signature: Signature, variant: Variant) -> list[Legend]:
    """The lists of names that explain a name's parameters or its result."""
    known = _legends(variant)
    found = [known.get(_SUBJECT_OF_VALUE.get(signature.name, "")) if signature.returns else None]
    for name, _ in signature.parameters:
        found.append(_of_parameter(name, variant))
        if name == "genus":
            found += (known.get(f"genus {family}") for family in _CATEGORY_OFFSETS)
    return list({legend.title: legend for legend in found if legend and legend.names}.values())


def _of_parameter(name: str, variant: Variant) -> Legend | None:
    subject = re.sub(r"_?\d$", "", name)  # As in `drive1` and `chemical_1`.
    return _legends(variant).get(_SUBJECT_OF_PARAMETER.get(subject, subject))


@cache
def _legends(variant: Variant) -> dict[str, Legend]:
    names, notes = _read_table(variant)
    names["event"] = {n: name for n in range(256) if (name := event_name(n, variant))}
    names["message"] = _messages(names["event"], variant)
    if names["genus 2"] and not variant.is_classic:
        names["category"] = {0: "self"} | {
            genus + offset: name
            for family, offset in _CATEGORY_OFFSETS.items()
            for genus, name in names[f"genus {family}"].items()
        }
    by_subject = {
        subject: (_Bits if subject in _BITS else Legend)(
            title, dict(sorted(names[subject].items())), notes[subject]
        )
        for subject, title in _TITLES.items()
        if names[subject]
    }
    return by_subject | {"packed": _PackedClassifiers("classifiers", {}, variant=variant)}


_BySubject = defaultdict[str, dict[int, str]]


def _read_table(variant: Variant) -> tuple[_BySubject, _BySubject]:
    """The names and the notes."""
    names: _BySubject = defaultdict(dict)
    notes: _BySubject = defaultdict(dict)
    for row in Path(__file__).with_name("legends.tsv").read_text("ascii").splitlines():
        variants, subject, number, name, note = row.split("\t")
        if variant.name in variants:
            names[subject][int(number)] = name
            if note != "-":
                notes[subject][int(number)] = note
    return names, notes


def _messages(events: Mapping[int, str], variant: Variant) -> dict[int, str]:
    scripts = {message: event_of_message(message) for message in events}
    if variant.is_classic:
        # Past 5 the first two games number their messages in another way, and few are documented.
        scripts = {n: scripts[n] for n in (*range(6), 12) if n in scripts} | {8: 7, 9: 8}
    return {message: f"{events[event]} (script {event})" for message, event in scripts.items()}
