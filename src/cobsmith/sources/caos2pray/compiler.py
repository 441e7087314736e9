"""Compiling CAOS2Pray: a .cos file whose comments describe its agent for C3 or Docking Station."""

from collections.abc import Iterator
from pathlib import Path

from cobsmith.addon.compiled import Compiled
from cobsmith.addon.containers.pray_agent import REMOVE_SCRIPT
from cobsmith.addon.script import Anchor
from cobsmith.diagnostics import Location
from cobsmith.files.names import split_suffix
from cobsmith.files.reading import same_file
from cobsmith.formats.compression import Compression
from cobsmith.formats.tokens import TypedText
from cobsmith.profiles.games import Game
from cobsmith.progress import Progress
from cobsmith.sources.blocks import BlockSpec, TagSheet, assemble, block_name
from cobsmith.sources.caos2pray.directives import Embedded, PrayDirectives, read_pray_directives
from cobsmith.sources.caos2pray.scripts import CosFile, merge
from cobsmith.sources.context import BuildContext, base_name
from cobsmith.sources.token import Typed

_PREVIEW = "Agent Animation File"
_GALLERY = "Agent Animation Gallery"
_COUNTS = ("Dependency Count", "Script Count")


def compile_caos2pray(
    workspace: BuildContext, compression: Compression, progress: Progress
) -> Compiled:
    agents = list(_with_joined(workspace))
    drafts = [draft for cos, wanted in agents for draft in _groups(cos, wanted, workspace)]
    if not drafts:
        message = "no agent is named, so the game will list nothing from this file"
        workspace.text.warn(0, message, 'add a line such as *# DS-Name "name"')
    drafts += _files([file for _, wanted in agents for file in wanted.embedded], workspace)
    file_name = workspace.output_name(agents[0][1].file_name, ".agents")
    return assemble(drafts, workspace, file_name, compression, progress)


def _with_joined(workspace: BuildContext) -> Iterator[tuple[CosFile, PrayDirectives]]:
    """The main file, and once each those that `Join` brings in."""
    sources, seen = [workspace.text], {workspace.main.resolve()}
    for source in sources:
        cos = CosFile(source)
        wanted = read_pray_directives(source, cos.remover_start)
        yield cos, wanted
        sources += workspace.read_texts(wanted.files["Join"], seen)


def _groups(cos: CosFile, wanted: PrayDirectives, workspace: BuildContext) -> list[BlockSpec]:
    sheet = TagSheet()
    sheet.set("Agent Type", 0)
    _add_scripts(sheet, cos, wanted, workspace)
    _add_dependencies(sheet, [*wanted.files["Attach"], *wanted.files["Depend"]])
    if (preview := wanted.tags.get(_PREVIEW)) and isinstance(preview.value, str):
        sheet.set(_GALLERY, split_suffix(preview.value)[0], [Anchor(0, preview.name.at)])
    for name, (typed, value) in wanted.tags.items():
        if name in _COUNTS and value != sheet.numbers[name]:
            message = f'this replaces the "{name}" of {sheet.numbers[name]} that was worked out'
            typed.warn(message, "remove this line")
        sheet.set(name, value, [Anchor(0, typed.at)])
    return [sheet.draft(block_id, name) for block_id, name in wanted.names.items()]


def _add_scripts(
    sheet: TagSheet, cos: CosFile, wanted: PrayDirectives, workspace: BuildContext
) -> None:
    seen = {_path_of(cos.source).resolve()}
    linked = [CosFile(source) for source in workspace.read_texts(wanted.files["Link"], seen)]
    script = merge(file.script() for file in (cos, *linked))
    sheet.set("Script Count", 1)
    # The game drops a last line that has no line end.
    sheet.set("Script 1", script.text.removesuffix("\n") + "\n", script.anchors)

    own = workspace.read_text(wanted.remover) if wanted.remover else None
    first = CosFile(own).as_remover() if own else cos.remove_section()
    remover = merge([first, *(file.remove_section() for file in reversed(linked))])
    if remover.text:
        sheet.set(REMOVE_SCRIPT, *remover)


def _add_dependencies(sheet: TagSheet, files: list[Typed]) -> None:
    sheet.set("Dependency Count", len(files))
    for number, file in enumerate(files, 1):
        name, anchors = _name_of(file).storable(), [Anchor(0, file.at)]
        category = Game.DS.profile.category_for(name)
        if category is None:
            file.complain(
                f'the game has no folder for a file like "{name}"',
                "put a name with spaces in quotes; use Inline for a file that is not installed",
            )
        sheet.set(f"Dependency {number}", name, anchors)
        sheet.set(f"Dependency Category {number}", category or 0, anchors)


def _files(embedded: list[Embedded], workspace: BuildContext) -> Iterator[BlockSpec]:
    packed: dict[str, Path] = {}
    for file, given_name in embedded:
        name = block_name(given_name or _name_of(file))
        if (content := workspace.read(file)) is None:
            continue
        if name not in packed:
            packed[name] = content.path
            yield BlockSpec("FILE", name, content.data, Location(str(content.path)))
        elif not same_file(packed[name], content.path):
            file.complain(f'{packed[name]} is already packed as "{name}"', "rename one of them")


def _name_of(file: Typed) -> Typed:
    return file._replace(value=base_name(file))


def _path_of(source: TypedText) -> Path:
    return Path(source.file or "")
