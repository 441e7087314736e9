"""Rules about files that cannot be read or built as they are."""

from collections.abc import Iterator

from cobsmith.addon.addon import AddOn
from cobsmith.claims.records import BROKEN, ClaimKind
from cobsmith.diagnostics import Severity, listing
from cobsmith.errors import CobsmithError
from cobsmith.formats.sprites.kinds import SpriteKind
from cobsmith.remedies import Means, by, joined
from cobsmith.rules.claim_index import ClaimIndex, Holding
from cobsmith.rules.findings import Fault, Finding
from cobsmith.rules.registry import ADDONS, INDEXES, declare, rule

DAMAGED_FILE = declare(
    "damaged-file",
    Severity.ERROR,
    effect="the add-on is not listed or fails to inject; Docking Station may rename the file",
    explanation="""A file cannot be read, or a block or a sprite in it cannot.

    It was cut short or mangled on its way, is something else under an add-on's extension, or is
    over a safety limit. The other files are still checked. A sprite that is of no known kind at
    all is a warning, since the games read a few layouts that cobsmith does not.
    """,
)
TOO_LONG = declare(
    "too-long-to-check",
    Severity.WARNING,
    effect="nothing, unless it has a fault that went unseen",
    explanation="""A file has more scripts and catalogues than the `text-bytes` limit allows.

    Checking takes about fifty times their size in memory, so the file is not checked. It is
    compared with others only by the names of its agents and files.
    """,
)
SOURCE_MISTAKE = declare(
    "source-mistake",
    Severity.ERROR,
    effect="the add-on cannot be built, or is not built as meant",
    explanation="""A project or a source does not build, or builds with warnings.

    These are the messages of `cobsmith build`. A rule that a manifest or a comment turns off but
    that does not exist is a warning here too.
    """,
)


def damage_findings(error: CobsmithError) -> list[Finding]:
    return [DAMAGED_FILE.finding(Fault.of(diagnostic)) for diagnostic in error.diagnostics]


@INDEXES.add(DAMAGED_FILE)
def _damaged_sprites(index: ClaimIndex) -> Iterator[Fault]:
    for holder in index.checked:
        sprites = [f for f in holder.summary.of(ClaimKind.FILE) if SpriteKind.from_name(f.name)]
        for detail, severity in ((BROKEN, Severity.ERROR), ("", Severity.WARNING)):
            if unread := [Holding(holder, file) for file in sprites if file.detail == detail]:
                first, *others = (file.location for file in unread)
                message = (
                    f"{listing(file.claim.name for file in unread)} cannot be read as a sprite"
                )
                remedy = joined(
                    "; ", "download or convert it again", by(Means.CONVERT, "see what is wrong")
                )
                yield Fault(message, first, remedy, severity, others)


@ADDONS.add(DAMAGED_FILE)
def _damaged_blocks(addon: AddOn) -> Iterator[Fault]:
    """Summarising has read the files, and nothing has yet read a photo, a genome or the like."""
    for asset in addon.assets:
        if not asset.is_file:
            try:
                asset.read()
            except CobsmithError as error:
                yield from map(Fault.of, error.diagnostics)


@rule("file-oddity", Severity.WARNING, on=ADDONS, effect="usually nothing")
def file_oddity(addon: AddOn) -> Iterator[Fault]:
    """A file can be read, but has stray bytes, a wrong size in a header or a damaged RCB."""
    return map(Fault.of, addon.warnings)
