"""Opening whatever add-ons some paths hold, in order to show them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.open import open_addon_or_sprite
from cobsmith.addon.load.scan import Found, scan
from cobsmith.addon.load.sniff import ADDON_SUFFIXES
from cobsmith.diagnostics import Diagnostic, Location, Severity, count, listing
from cobsmith.errors import CobsmithError, as_error
from cobsmith.files.names import suffix_of
from cobsmith.files.walk import Entry, Unreadable
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.remedies import Means, by


def inspect(paths: Iterable[Path], limits: Limits = DEFAULT_LIMITS) -> Iterator[AddOn | Diagnostic]:
    """Each add-on in turn, and its warnings. A path with no add-on is an error.

    A file that is passed over is a warning, unless it was named.
    """
    for path in paths:
        reported = False
        for result in _addons_in(path, limits):
            reported |= isinstance(result, AddOn) or result.severity is Severity.ERROR
            yield result
        if not reported:
            yield from _sprite_or_reason(path, limits)


def _addons_in(path: Path, limits: Limits) -> Iterator[AddOn | Diagnostic]:
    given, others = set(), []
    for found in scan([path], limits):
        if isinstance(found, Unreadable):
            is_warning = found.is_passed_over and found.path != str(path)
            yield from (d.as_warning() if is_warning else d for d in found.error.diagnostics)
            continue
        for warning in _zip_warnings(found):
            if warning not in given:
                given.add(warning)
                yield warning
        if found.addon is not None:
            yield found.addon
            yield from found.addon.warnings
            yield from map(Diagnostic.as_warning, _breed_damage(found.addon))
        else:
            others.append(found.entry)
    if others and others[0].path != str(path):
        yield from _sources_among(others, path, limits)
    if others:
        yield from _loose_breed(path, others, limits)


def _sources_among(entries: list[Entry], path: Path, limits: Limits) -> Iterator[Diagnostic]:
    """A source is no add-on until it is built, but its user will wonder what became of it."""
    from cobsmith.project.layout import MANIFEST  # An add-on by itself does not wait for these.
    from cobsmith.sources.recognise import SOURCE_SUFFIXES, is_source

    manifests = [entry for entry in entries if entry.name.lower() == MANIFEST]
    projects = tuple(entry.folder for entry in manifests)
    texts = (e for e in entries if suffix_of(e.name) in SOURCE_SUFFIXES)
    sources = [e for e in texts if not e.path.startswith(projects) and is_source(e, limits)]
    if found := [*sources, *(e for e in manifests if e.disk_file.parent != path or e.members)]:
        names = (
            e.path.removeprefix(str(path)).lstrip("/\\") if path.name else e.path for e in found
        )
        message = f"it holds {count(len(found), 'source')}, not shown until built: {listing(names)}"
        remedy = by(Means.BUILD_ALL, "unzip and build" if found[0].members else "build the folder")
        yield Diagnostic(message, Location(str(path)), remedy, Severity.NOTE)


def _loose_breed(path: Path, entries: list[Entry], limits: Limits) -> Iterator[AddOn | Diagnostic]:
    from cobsmith.addon.breed.loose import loose_breed  # An add-on by itself does not wait for it.
    from cobsmith.project.layout import MANIFEST

    projects = tuple(entry.folder for entry in entries if entry.name.lower() == MANIFEST)
    outside = (entry for entry in entries if not entry.path.startswith(projects))
    if (breed := loose_breed(outside, str(path), limits)) is None:
        return
    damage = list(_breed_damage(breed))
    if damage and entries[0].path == str(path):  # The damaged file itself was named.
        yield from damage
    else:
        yield breed
        yield from map(Diagnostic.as_warning, damage)


def _breed_damage(addon: AddOn) -> Iterator[Diagnostic]:
    if addon.has_breed:
        from cobsmith.addon.breed.contents import damage_in

        yield from damage_in(addon)


def draw_breeds(addons: Iterable[AddOn], target: Path, *, force: bool = False) -> None:
    """Write a PNG of the breeds in `addons`, standing in rows, at each sex and life stage."""
    from cobsmith.addon.breed.contents import bodies_of
    from cobsmith.addon.breed.picture import line_up
    from cobsmith.files.atomic import refuse_existing, write_file
    from cobsmith.images.png import frame_to_png

    refuse_existing(target, force=force)
    if (picture := line_up(bodies_of(*addons))) is None:
        raise CobsmithError("there is no picture to write, since no breed here has body sprites")
    write_file(target, frame_to_png(picture))


def _zip_warnings(found: Found) -> Iterator[Diagnostic]:
    """About the zip that the file is in, and so the same for its other members."""
    entry, file = found.entry, found.entry.disk_file
    if entry.name_warning:
        yield entry.name_warning
    if found.addon and entry.members and suffix_of(file.name) in ADDON_SUFFIXES:
        remedy = "no game can read it: unzip it, or install it"
        yield Diagnostic("this is really a zip archive", Location(str(file)), remedy)


def _sprite_or_reason(path: Path, limits: Limits) -> Iterator[AddOn | Diagnostic]:
    """A sprite file, or else the reason why `path` gave nothing."""
    try:
        yield open_addon_or_sprite(path, limits)
    except (CobsmithError, OSError) as error:
        from cobsmith.inputs import InputKind, resolve  # Only a failure waits for this.

        kind = resolve(path, limits)
        is_plain_zip = kind is InputKind.ZIP and suffix_of(path.name) not in ADDON_SUFFIXES
        if is_plain_zip or kind in (InputKind.PROJECT, InputKind.FOLDER):
            remedy = "this is a project: build it first" if kind is InputKind.PROJECT else None
            message = "there is no COB, RCB or PRAY file in here"
            yield Diagnostic(message, Location(str(path)), remedy, Severity.ERROR)
        else:
            yield from as_error(error, str(path)).diagnostics
