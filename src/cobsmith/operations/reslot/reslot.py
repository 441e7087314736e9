"""Moving a breed in an egg agent, a project, a source, or a folder or zip of loose files."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

from cobsmith import codepage
from cobsmith.diagnostics import Diagnostic, Location, Severity
from cobsmith.edits.changes import TextChange
from cobsmith.edits.reslot.addon import BreedMove, MovedBreed, consequences, move_breed
from cobsmith.errors import CobsmithError
from cobsmith.files.atomic import refuse_existing
from cobsmith.files.reading import same_file
from cobsmith.files.recovery import folder_of, reading
from cobsmith.files.transaction import transaction
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.operations.reslot.slots import SlotChoice, read_slot
from cobsmith.operations.reslot.source import Source, open_source
from cobsmith.operations.reslot.writing import FolderChange, LoneFileChange
from cobsmith.profiles.games import Game, games_of


@dataclass
class Reslotted:
    move: BreedMove
    renamed: dict[str, str]
    """The new name of each file."""
    patched: list[str]
    """The genomes whose genes changed, by their new names."""
    warnings: list[Diagnostic]
    texts: list[TextChange] = field(default_factory=list)
    """The changes to a manifest or a source file."""
    written: Path | None = None
    backup: Path | None = None


def reslot(
    source: Path,
    to: str,
    output: Path | None = None,
    *,
    leaving: str | None = None,
    game_folder: Path | None = None,
    game: Game | None = None,
    dry_run: bool = False,
    force: bool = False,
    limits: Limits = DEFAULT_LIMITS,
) -> Reslotted:
    """Change `source` and keep a backup, or leave it alone and write a changed copy to `output`.

    A slot is typed as `x` or `geat-x`. With a `game_folder`, `to` may be `free`.
    """
    read_slot(to)
    is_in_place = output is None or same_file(output, source)
    if output is not None and not is_in_place:
        refuse_existing(output, force=force)
    with ExitStack() as stack:
        within = None
        if is_in_place and not dry_run:
            within = stack.enter_context(transaction(folder_of(source)))
        notes = within.notes if within else stack.enter_context(reading(folder_of(source)))
        opened = open_source(source, limits)
        choice = SlotChoice(opened.addons, Location(str(source)), force=force)
        old, generation = choice.leaving(leaving)
        slots = None
        if game_folder is not None:
            from cobsmith.operations.breeds import list_slots  # Most moves name no game.

            slots = list_slots(game_folder, game, suited=games_of(generation), limits=limits)
        move = choice.move(old, generation, to, slots)
        moved = move_breed(opened.addons, move)
        warnings = [*notes, *opened.warnings, *choice.warnings, *_warnings(opened, moved)]
        result = Reslotted(
            move,
            {old_name: asset.name for asset, old_name in moved.renamed},
            list(dict.fromkeys(asset.name for asset in moved.patched)),
            [*warnings, *consequences(move)],
        )
        change = _change(opened, moved)
        result.texts = change.texts
        if within:
            result.backup, result.written = change.make_in_place(within), source
            return result
    if output is not None and not dry_run:
        change.make_in_copy(output)
        result.written = output
    return result


def _warnings(source: Source, moved: MovedBreed) -> Iterator[Diagnostic]:
    yield from moved.warnings
    for entry in source.texts:
        with suppress(CobsmithError):  # What is not text names no file.
            yield from moved.mentions(codepage.decode_saved(entry.read()), Location(entry.path))
    if moved.retagged:
        yield Diagnostic(
            "the old agent file has the same block names, so a game must not have both",
            remedy="if it is installed, uninstall it, and restart the game",
            severity=Severity.NOTE,
        )


def _change(source: Source, moved: MovedBreed) -> LoneFileChange | FolderChange:
    path, limits = source.path, source.loose.limits
    if source.alone:
        return LoneFileChange(path, source.alone.to_bytes(), is_zip=False)
    change = FolderChange(path)
    for asset in source.loose.changed_assets:
        change.add(asset.entry, asset.name, asset.new_content)
    for addon in filter(moved.changed, source.packed):
        change.add(source.packed[addon], None, addon.to_bytes())
    if source.compiled and moved.changed(source.compiled.addon):
        change.add_source(source.compiled, moved)
    change.finish(limits)
    is_zip = not source.compiled and not path.is_dir()
    return LoneFileChange(path, change.contents[path], is_zip=True) if is_zip else change
