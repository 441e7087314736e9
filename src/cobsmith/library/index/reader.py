"""Reading one file on disk into all that the index keeps of it. Worker processes run this."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.scan import Found, scan_file
from cobsmith.caos.classifier import Classifier
from cobsmith.claims.records import ClaimKind, Summary
from cobsmith.claims.summary import summarise_loose
from cobsmith.codepage import readable
from cobsmith.diagnostics import Location, Severity
from cobsmith.errors import CobsmithError, FormatError, as_error
from cobsmith.files.digests import digest_of
from cobsmith.files.walk import Entry, Unreadable
from cobsmith.library.index.titles import Caption, captions_of, preview_png
from cobsmith.library.index.update import Job
from cobsmith.library.index.writer import Described, Reading
from cobsmith.library.records import Listing, ListingKind, entry_id
from cobsmith.library.summaries import packed
from cobsmith.library.terms import terms_of
from cobsmith.limits import Limits
from cobsmith.profiles.games import Game, games_of
from cobsmith.rules.runner import conclude, examine

_LONGEST_NAME = 200
_LONGEST_DESCRIPTION = 4000
# Block names must differ, so authors tell the C3 and DS blocks of one agent apart like this.
_GAME_SUFFIX = re.compile(r"(?: -)? [(\[]?(?:C3|DS)[)\]]?$")
_OWN = (ClaimKind.OBJECT, ClaimKind.SCRIPT)


def read_file(limits: Limits, job: Job) -> Reading:
    # A zip can hold one name twice. As when it is unzipped, the last one stays.
    entries: dict[str, Described] = {}
    failures: list[CobsmithError] = []
    for outcome in _outcomes(job, limits):
        if isinstance(outcome, Unreadable):
            failures.append(outcome.error)
            outcome = _unreadable(job, outcome)
        entries[outcome.listing.id] = outcome
    # Damage lasts until the file changes. A limit or a permission may be different next time.
    settled = all(isinstance(failure, FormatError) for failure in failures)
    problems = [diagnostic for failure in failures for diagnostic in failure.diagnostics]
    return Reading(job if settled else job._replace(stamp=""), list(entries.values()), problems)


def _outcomes(job: Job, limits: Limits) -> Iterator[Described | Unreadable]:
    with _failure_noted(str(job.file.path)) as fatal:
        for found in scan_file(job.file, limits):
            if isinstance(found, Unreadable):
                yield found
                continue
            with _failure_noted(found.entry.path) as failed:
                yield from filter(None, [_describe(job, found, limits)])
            yield from failed
    yield from fatal


@contextmanager
def _failure_noted(path: str) -> Iterator[list[Unreadable]]:
    """Even a fault of our own must not let one odd file bar the way to all those after it."""
    failed: list[Unreadable] = []
    try:
        yield failed
    except (CobsmithError, OSError) as error:
        failed.append(Unreadable(path, as_error(error, path)))
    except Exception as error:
        message, remedy = f"cobsmith failed on this file: {error!r}", "please report this"
        failed.append(Unreadable(path, CobsmithError(message, Location(path), remedy)))


def _describe(job: Job, found: Found, limits: Limits) -> Described | None:
    entry, addon = found
    if addon is not None and not addon.is_remover:
        return _addon(job, entry, addon)
    summary = summarise_loose(entry, limits)
    if summary is None and addon is None:
        return None
    generation = addon.generation if addon else summary.generation if summary else 0
    listing = _listing(job, entry.path, ListingKind.FILE)._replace(
        size=entry.size, games=games_of(generation), classifiers=_classifiers(summary, _OWN)
    )
    return _described(job, listing, summary)


def _addon(job: Job, entry: Entry, addon: AddOn) -> Described:
    examined = examine(addon)
    summary, severities = examined.summary, [found.severity for found in conclude([examined])]
    captions = captions_of(addon) or [Caption(ListingKind.OTHER, "")]
    named = [caption for caption in captions if caption.kind is not ListingKind.OTHER] or captions
    games = {game for caption in captions for game in caption.games}
    preview = preview_png(addon)
    title = _first(caption.name for caption in named)
    if len(games) > 1:
        title = _GAME_SUFFIX.sub("", title)
    listing = _listing(job, entry.path, captions[0].kind)._replace(
        format=addon.format,
        title=title[:_LONGEST_NAME] or _tidy(entry.name),
        author=_first(caption.author for caption in named)[:_LONGEST_NAME],
        description=_first(caption.description for caption in named)[:_LONGEST_DESCRIPTION],
        size=entry.size,
        digest=digest_of(addon.source),
        errors=severities.count(Severity.ERROR),
        warnings=severities.count(Severity.WARNING),
        has_preview=preview is not None,
        games=tuple(game for game in Game if game in games) or games_of(addon.generation),
        names=_distinct(caption.name for caption in named),
        classifiers=_classifiers(summary, _OWN),
        files=_distinct(_file_names(addon)),
    )
    return _described(job, listing, summary, named)._replace(preview=preview)


def _unreadable(job: Job, unreadable: Unreadable) -> Described:
    cause = _tidy(unreadable.error.diagnostics[0].message)
    listing = _listing(job, unreadable.path, ListingKind.UNREADABLE)._replace(description=cause)
    return _described(job, listing, None)


def _listing(job: Job, path: str, kind: ListingKind) -> Listing:
    """What can be said of any file."""
    file = job.file.path
    public = _storable(_public_path(file, job.root) + path.removeprefix(str(file)))
    title = public.rpartition("/")[2]
    return Listing(
        entry_id(file, path), _storable(path), public, _storable(str(file)), kind, None, title
    )


def _described(
    job: Job, listing: Listing, summary: Summary | None, captions: Sequence[Caption] = ()
) -> Described:
    terms = terms_of(
        listing,
        job.file.path,
        kinds=[caption.kind for caption in captions],
        authors=[caption.author[:_LONGEST_NAME] for caption in captions],
        descriptions=[caption.description[:_LONGEST_DESCRIPTION] for caption in captions],
        mentions=_classifiers(summary, (ClaimKind.MENTION,)),
    )
    return Described(listing, terms, packed(summary) if summary else None)


def _public_path(file: Path, root: Path) -> str:
    return os.path.relpath(file, root.parent).replace(os.sep, "/")


def _file_names(addon: AddOn) -> Iterator[str]:
    yield from (readable(asset.name) for asset in addon.assets if asset.is_file)
    if addon.rcb is not None:
        yield addon.rcb.file_name


def _classifiers(summary: Summary | None, kinds: Sequence[ClaimKind]) -> tuple[Classifier, ...]:
    names = (claim.name for claim in (summary.claims if summary else ()) if claim.kind in kinds)
    return tuple(sorted({Classifier(*map(int, name.split()[:3])) for name in names}))


def _first(texts: Iterable[str]) -> str:
    return next(filter(None, map(_tidy, texts)), "")


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (_tidy(name)[:_LONGEST_NAME] for name in names))))


def _tidy(text: str) -> str:
    return _storable(" ".join(text.replace("\0", " ").split()))


def _storable(text: str) -> str:
    """SQLite refuses the stand-ins that Python uses for undecodable bytes in a file's name."""
    return re.sub("[\ud800-\udfff]", "\N{REPLACEMENT CHARACTER}", text)
