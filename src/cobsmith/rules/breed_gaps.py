"""What is wrong with one breed's body files, as clauses for one message.

The games look for each sprite and each ATT file separately, and take a younger stage's or another
breed's in place of a missing file. How bad a gap is depends on which of the two they would take.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cobsmith.addon.breed.body import Age, Body
from cobsmith.claims.breeds import att_shape
from cobsmith.claims.records import BROKEN, Claim
from cobsmith.diagnostics import Severity, count, listing
from cobsmith.profiles.breeds import HEAD, PARTS, BodyName, LifeStage, Sex

_MOST_NAMED = 6


class Gap(NamedTuple):
    text: str
    remedy: str
    severity: Severity = Severity.ERROR


def faulty_files(body: Body[Claim], *, with_sprites: bool) -> Iterator[Gap]:
    """The files that are there, but that the game cannot use. Like faults are said once."""
    alike: dict[Gap, list[str]] = {}
    for name, file in sorted(body.files.items()):
        if name.is_att:
            gap = _att_gap(body, name, file)
        else:
            gap = _sprite_gap(body, name, file) if with_sprites else None
        if gap:
            alike.setdefault(gap, []).append(file.name)
    for gap, (first, *others) in alike.items():
        more = (
            f" (as {'does' if len(others) == 1 else 'do'} {listing(others, 2)})" if others else ""
        )
        yield gap._replace(text=f"{first} {gap.text}{more}")


def _sprite_gap(body: Body[Claim], name: BodyName, file: Claim) -> Gap | None:
    suffix, wanted = body.skeleton.sprite_suffix, body.skeleton.frames(name.part)
    if not file.name.endswith(suffix):
        return Gap(f"has another extension than {suffix}", f"convert the sprites to {suffix}")
    if file.detail not in ("", BROKEN) and file.length < wanted:  # Damage has its own rule.
        return Gap(f"has {count(file.length, 'frame')}, not {wanted}", "add the frames")
    return None


def _att_gap(body: Body[Claim], name: BodyName, file: Claim) -> Gap | None:
    shape, views, points = att_shape(file), body.skeleton.views, body.skeleton.points(name.part)
    if shape is None:
        return Gap("does not start with a number from 0 to 255", "correct the ATT files")
    if fault := shape.fault(views, points):
        # An official tool writes a head's neck and mouth, without the ears and hair.
        is_unpadded = name.part == HEAD and shape.rows == (4,) * views
        return Gap(
            fault, "end each head row with six zeros" if is_unpadded else "correct the ATT files"
        )
    if not shape.is_plain:
        text = "has a byte order mark or other bytes that a game may not read past"
        return Gap(text, "save the ATT files as plain ANSI text", Severity.WARNING)
    return None


def missing_files(body: Body[Claim], parts: str, *, is_ds: bool) -> Iterator[Gap]:
    """`parts` are the parts that the breed must supply. Docking Station stays within a breed."""
    drawn = body.drawn_ages
    if not drawn:
        yield Gap("there are ATT files but no sprites", "add the sprites", Severity.WARNING)
        return
    outside = Severity.WARNING if is_ds else Severity.ERROR
    never, once = [], []
    for sex in Sex:
        ages = [age for age in drawn if age.sex is sex]
        if not ages:
            yield Gap(f"there are no {sex} sprites", "copy the sprites of the other sex", outside)
            continue
        if ages[0].stage is not LifeStage.BABY:
            yield Gap(f"there are no {sex} baby sprites", "copy the youngest stage", outside)
        for part in parts:
            absent = [BodyName(part, *age) for age in ages if not body.has(part, age)]
            if len(absent) == len(ages):
                never.append(absent[0])
            else:
                once += absent
    if never:
        what = listing((PARTS[name.part] for name in never), _MOST_NAMED)
        yield Gap(f"every stage lacks the {what} ({_named(body, never)})", "add the missing files")
    if once:
        yield Gap(
            f"one stage lacks {_named(body, once)}", "add the missing files", Severity.WARNING
        )
    yield from _unpaired(body, set(drawn))


def _unpaired(body: Body[Claim], drawn: set[Age]) -> Iterator[Gap]:
    wanted = (name._replace(is_att=True) for name in sorted(body.files) if not name.is_att)
    if absent := [name for name in wanted if name not in body.files]:
        text = f"the sprites lack {_named(body, absent)}"
        yield Gap(text, "add the missing files", Severity.WARNING)
    if spare := [name for name in sorted(body.files) if _misfits(body, name, drawn)]:
        text = f"there is no sprite for {_named(body, spare)}"
        yield Gap(text, "add the missing files", Severity.WARNING)


def _misfits(body: Body[Claim], att: BodyName, drawn: set[Age]) -> bool:
    """Whether an ATT file of an undrawn stage would join a younger sprite by other points."""
    if not att.is_att or Age(att.sex, att.stage) in drawn:
        return False
    younger = [age.stage for age in drawn if age.sex is att.sex and age.stage < att.stage]
    fitting = body.nearest(att._replace(stage=max(younger))) if younger else None
    return fitting is not None and fitting.detail != body.files[att].detail


def _named(body: Body[Claim], names: Iterable[BodyName]) -> str:
    return listing(map(body.file_name, names), _MOST_NAMED)
