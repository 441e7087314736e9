"""Reading one file on disk into all that the index keeps of it. Worker processes run this."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.scan import Found, scan_file
from cobsmith.caos.classifier import Classifier
from cobsmith.claims.records import ClaimKind, Summary
from cobsmith.claims.summary import summarise_loose
from cobsmith.codepage import decode_saved, is_text, readable
from cobsmith.diagnostics import Diagnostic, Location, Severity
from cobsmith.errors import FAILURES, CobsmithError, FormatError, as_error
from cobsmith.files.digests import digest_of
from cobsmith.files.walk import Entry, Unreadable
from cobsmith.library.index.breeds import loose_preview
from cobsmith.library.index.needs import needs_of
from cobsmith.library.index.titles import Caption, captions_of, preview_png
from cobsmith.library.index.update import IndexedEntry, IndexedFile, PendingFile
from cobsmith.library.readmes import StoredReadme, is_readme_name, stored_readme
from cobsmith.library.records import Listing, ListingKind, container_of, entry_id
from cobsmith.library.summaries import packed
from cobsmith.library.terms import terms_of
from cobsmith.limits import MIB, Limits
from cobsmith.profiles.games import Game, games_of
from cobsmith.rules.runner import check_alone, check_together
from cobsmith.sources.recognise import language_of

_LONGEST_NAME = 200
_LONGEST_DESCRIPTION = 4000
_LARGEST_README = MIB
# Block names must differ, so authors tell the C3 and DS blocks of one agent apart like this.
_GAME_SUFFIX = re.compile(r"(?: -)? [(\[]?(?:C3|DS)[)\]]?$")
_OWN = (ClaimKind.OBJECT, ClaimKind.SCRIPT)


def read_file(limits: Limits, pending: PendingFile) -> IndexedFile:
    limits = replace(limits, zip_encoding=pending.zip_encoding)
    # A zip can hold one name twice. As when it is unzipped, the last member stays.
    entries: dict[str, IndexedEntry] = {}
    readmes: dict[str, StoredReadme] = {}
    failures: list[CobsmithError] = []
    doubts: dict[Diagnostic, None] = {}
    for outcome in _outcomes(pending, limits):
        if isinstance(outcome, Diagnostic):
            doubts[outcome] = None
            continue
        if isinstance(outcome, StoredReadme):
            readmes[outcome.path] = outcome
            continue
        if isinstance(outcome, Unreadable):
            failures.append(outcome.error)
            outcome = _unreadable(pending, outcome)
        entries[outcome.listing.id] = outcome
    # Damage lasts until the file changes. A limit or a permission may be different next time.
    is_lasting = all(isinstance(failure, FormatError) for failure in failures)
    problems = [diagnostic for failure in failures for diagnostic in failure.diagnostics]
    stamped = pending if is_lasting else pending._replace(stamp="")
    return IndexedFile(stamped, [*entries.values()], [*readmes.values()], [*doubts, *problems])


def _outcomes(
    pending: PendingFile, limits: Limits
) -> Iterator[IndexedEntry | StoredReadme | Unreadable | Diagnostic]:
    """Even a bug of our own must not let one odd file keep out all the files after it."""
    try:
        for found in scan_file(pending.file, limits):
            if isinstance(found, Unreadable):
                yield found
                continue
            if found.entry.name_warning:
                yield found.entry.name_warning
            try:
                if entry := _describe(pending, found, limits):
                    yield entry
            except Exception as error:
                yield _failure(found.entry.path, error)
    except Exception as error:
        yield _failure(str(pending.file.path), error)


def _failure(path: str, error: Exception) -> Unreadable:
    if isinstance(error, FAILURES):
        return Unreadable(path, as_error(error, path))
    message = f"cobsmith failed on this file: {error!r}"
    return Unreadable(path, CobsmithError(message, Location(path), "please report this"))


def _describe(
    pending: PendingFile, found: Found, limits: Limits
) -> IndexedEntry | StoredReadme | None:
    entry, addon = found
    if addon is not None and not addon.is_remover:
        return _addon(pending, entry, addon)
    summary = summarise_loose(entry, limits)
    known = addon or summary
    if known is None:
        return _readme(entry)
    listing = _listing(pending, entry.path, ListingKind.FILE)._replace(
        size=entry.size, games=games_of(known.generation), classifiers=_classifiers(summary, _OWN)
    )
    preview = loose_preview(entry, limits)
    listing = listing._replace(has_preview=preview is not None)
    return _entry(pending, listing, summary)._replace(preview=preview)


def _addon(pending: PendingFile, entry: Entry, addon: AddOn) -> IndexedEntry:
    checked = check_alone(addon)
    summary, severities = checked.summary, [found.severity for found in check_together([checked])]
    captions = captions_of(addon) or [Caption(ListingKind.OTHER, "")]
    named = [caption for caption in captions if caption.kind is not ListingKind.OTHER] or captions
    games = {game for caption in captions for game in caption.games}
    preview = preview_png(addon)
    title = _first(caption.name for caption in named)
    if len(games) > 1:
        title = _GAME_SUFFIX.sub("", title)
    listing = _listing(pending, entry.path, captions[0].kind)._replace(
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
        needs=needs_of(addon, summary),
    )
    return _entry(pending, listing, summary, named)._replace(preview=preview)


def _readme(entry: Entry) -> StoredReadme | None:
    if not is_readme_name(entry.name) or entry.size > _LARGEST_README or not is_text(entry.head()):
        return None
    try:
        text = decode_saved(entry.read())
    except FormatError:
        return None  # It is no text after all, and so like any other file that a game ignores.
    if not text.strip() or language_of(text):
        return None
    return stored_readme(_storable(entry.path), _storable(str(entry.disk_file)), _storable(text))


def _unreadable(pending: PendingFile, unreadable: Unreadable) -> IndexedEntry:
    cause = _tidy(unreadable.error.diagnostics[0].message)
    listing = _listing(pending, unreadable.path, ListingKind.UNREADABLE)._replace(description=cause)
    return _entry(pending, listing, None)


def _listing(pending: PendingFile, path: str, kind: ListingKind) -> Listing:
    """A listing with only the fields that every kind of file has."""
    file = pending.file.path
    relative = os.path.relpath(file, pending.root.parent).replace(os.sep, "/")
    public = _storable(relative + path.removeprefix(str(file)))
    title = public.rpartition("/")[2]
    shown, download = _storable(path), _storable(str(file))
    listing = Listing(entry_id(file, path), shown, public, download, kind, None, title)
    return listing._replace(container=container_of(shown, download), modified=_modified(file))


def _modified(file: Path) -> int:
    try:
        return min(max(file.stat().st_mtime_ns, 0), 2**63 - 1)
    except OSError:
        return 0  # It is listed as unreadable.


def _entry(
    pending: PendingFile,
    listing: Listing,
    summary: Summary | None,
    captions: Sequence[Caption] = (),
) -> IndexedEntry:
    terms = terms_of(
        listing,
        pending.file.path,
        kinds=[caption.kind for caption in captions],
        authors=[caption.author[:_LONGEST_NAME] for caption in captions],
        descriptions=[caption.description[:_LONGEST_DESCRIPTION] for caption in captions],
        mentions=_classifiers(summary, (ClaimKind.MENTION,)),
        aliases=[
            *(caption.moniker for caption in captions),
            *(claim.name for claim in (summary.of(ClaimKind.BREED_SLOT) if summary else ())),
        ],
    )
    return IndexedEntry(listing, terms, packed(summary) if summary else None)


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
