"""What became of each file of a drop."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.load.scan import scan, why_no_addon
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.files.walk import Unreadable
from cobsmith.library.records import Listing, ListingKind, VersionGroup
from cobsmith.limits import Limits
from cobsmith.operations.library.compare import versions
from cobsmith.operations.library.query import contents, readmes
from cobsmith.remedies import Means, by
from cobsmith.studio.settings import StudioHome
from cobsmith.studio.uploads import files_in


class Verdict(StrEnum):
    """In the order in which they are shown."""

    REFUSED = "Refused"
    NOT_READ = "Not read"
    NOT_USED = "Not used"
    PARTLY_READ = "Partly read"
    ADDED = "Added"
    KNOWN = "Already here"
    README = "Readme"
    LOOSE = "Loose file"


class Arrival(NamedTuple):
    """An add-on in a dropped file."""

    listing: Listing
    group: VersionGroup

    @property
    def standing(self) -> str:
        if len(self.group.versions) == 1:
            return ""
        is_newest = self.group.newest.digest == self.listing.digest
        return "the newest of your versions" if is_newest else "you have a newer version"

    def has_copy_outside(self, drop: Path) -> bool:
        copies = (each for each in self.group.listings if each.digest == self.listing.digest)
        return any(not Path(copy.download).is_relative_to(drop) for copy in copies)


class Outcome(NamedTuple):
    name: str
    """Its path within the drop."""
    verdict: Verdict
    file: Path | None = None
    """None if it was not kept."""
    addons: tuple[Arrival, ...] = ()
    loose: tuple[Listing, ...] = ()
    problems: tuple[Diagnostic, ...] = ()
    """Why the file, or a member of the zip, gave nothing."""


def outcomes_of(drop: Path, home: StudioHome, limits: Limits) -> list[Outcome]:
    """An outcome for each file in the folder of a drop, with the failures first."""
    files = files_in(drop)
    held = contents(files, index=home.index)
    texts = _readme_names(held, home)
    outcomes = []
    for file in files:
        name = file.relative_to(drop).as_posix()
        if file not in held:
            waiting = Diagnostic(
                "it has not been read yet", remedy=by(Means.LIBRARY_UPDATE, "go on")
            )
            outcome = Outcome(name, Verdict.NOT_READ, file, problems=(waiting,))
        elif held[file]:
            outcome = _listed(name, file, held[file], home, limits)
        elif file.name in texts:
            outcome = Outcome(name, Verdict.README, file)
        else:
            outcome = Outcome(name, Verdict.NOT_USED, file, problems=(why_no_addon(file, limits),))
        outcomes.append(outcome)
    return sorted(outcomes, key=lambda outcome: list(Verdict).index(outcome.verdict))


def as_just_dropped(outcome: Outcome, drop: Path, *, is_repeat: bool) -> Outcome:
    """Tell what is new from what the collection had before."""
    copied = outcome.addons and all(each.has_copy_outside(drop) for each in outcome.addons)
    is_known = outcome.verdict is Verdict.ADDED and (is_repeat or copied)
    return outcome._replace(verdict=Verdict.KNOWN) if is_known else outcome


def _listed(
    name: str, file: Path, listings: list[Listing], home: StudioHome, limits: Limits
) -> Outcome:
    addons = tuple(
        Arrival(each, versions(each.id, within=home.present, index=home.index))
        for each in listings
        if each.kind.is_addon
    )
    loose = tuple(each for each in listings if each.kind is ListingKind.FILE)
    problems = tuple(_problems(listings, file, limits))
    if problems:
        verdict = Verdict.PARTLY_READ if addons or loose else Verdict.NOT_READ
    else:
        verdict = Verdict.LOOSE if loose and not loose[0].is_zipped else Verdict.ADDED
    return Outcome(name, verdict, file, addons, loose, problems)


def _problems(listings: list[Listing], file: Path, limits: Limits) -> Iterator[Diagnostic]:
    """The library keeps the cause but not the remedy, so the file is scanned for it again."""
    if any(each.kind is ListingKind.UNREADABLE for each in listings):
        causes = {
            found.path: found.error.diagnostics[0]
            for found in scan([file], limits)
            if isinstance(found, Unreadable)
        }
        for each in listings:
            if each.kind is ListingKind.UNREADABLE:
                cause = causes.get(each.path, Diagnostic(each.description))
                yield cause._replace(at=Location(each.path))


def _readme_names(held: dict[Path, list[Listing]], home: StudioHome) -> set[str]:
    """The names of the texts that are shown with something that lies unzipped in the drop."""
    unzipped = [each for found in held.values() for each in found if not each.is_zipped]
    addons = [each for each in unzipped if each.kind.is_addon]
    loose = {each.container: each for each in unzipped if each.kind is ListingKind.FILE}
    found = (readmes(each.id, index=home.index) for each in (*addons, *loose.values()))
    return {readme.name for texts in found for readme in texts}
