"""Compiling CAOS2Pray: a .cos file whose comments describe its agent for C3 or Docking Station."""

from collections.abc import Iterator
from pathlib import Path

from cobsmith.addon.compiled import Compiled
from cobsmith.addon.containers.pray_agent import REMOVE_SCRIPT
from cobsmith.diagnostics import Location
from cobsmith.files.names import split_suffix
from cobsmith.files.reading import same_file
from cobsmith.formats.compression import Compression
from cobsmith.profiles.games import Game
from cobsmith.progress import Progress
from cobsmith.sources.blocks import BlockSpec, TagSheet, assemble, block_name
from cobsmith.sources.caos2pray.directives import Embedded, PrayDirectives, read_pray_directives
from cobsmith.sources.caos2pray.scripts import CosFile, merge
from cobsmith.sources.context import BuildContext, base_name
from cobsmith.sources.token import Typed
from cobsmith.sourcetext import SourceMap

_PREVIEW = "Agent Animation File"
_GALLERY = "Agent Animation Gallery"
_COUNTS = ("Dependency Count", "Script Count")


def compile_caos2pray(
    context: BuildContext, compression: Compression, progress: Progress
) -> Compiled:
    agents = list(_with_joined(context))
    specs = [spec for cos, wanted in agents for spec in _groups(cos, wanted, context)]
    if not specs:
        message = "no agent is named, so the game will list nothing from this file"
        context.text.warn(0, message, 'add a line such as *# DS-Name "name"')
    specs += _files([file for _, wanted in agents for file in wanted.embedded], context)
    file_name = context.output_name(agents[0][1].file_name, ".agents")
    return assemble(specs, context, file_name, compression, progress)


def _with_joined(context: BuildContext) -> Iterator[tuple[CosFile, PrayDirectives]]:
    """The main file, and then each file that `Join` brings in, once."""
    sources, seen = [context.text], {context.main.resolve()}
    for source in sources:
        cos = CosFile(source)
        wanted = read_pray_directives(source, cos.remover_start)
        yield cos, wanted
        sources += context.read_texts(wanted.files["Join"], seen)


def _groups(cos: CosFile, wanted: PrayDirectives, context: BuildContext) -> list[BlockSpec]:
    sheet = TagSheet()
    sheet.set("Agent Type", 0)
    _add_scripts(sheet, cos, wanted, context)
    _add_dependencies(sheet, [*wanted.files["Attach"], *wanted.files["Depend"]])
    if (preview := wanted.tags.get(_PREVIEW)) and isinstance(preview.value, SourceMap):
        sheet.set(_GALLERY, split_suffix(preview.value.text)[0], preview.name.at)
    for name, (typed, value) in wanted.tags.items():
        if name in _COUNTS and value != sheet.numbers[name]:
            message = f'this replaces the "{name}" of {sheet.numbers[name]} that was worked out'
            typed.warn(message, "remove this line")
        sheet.set(name, value, typed.at)
    return [sheet.spec(block_id, name) for block_id, name in wanted.names.items()]


def _add_scripts(
    sheet: TagSheet, cos: CosFile, wanted: PrayDirectives, context: BuildContext
) -> None:
    seen = {Path(cos.source.file or "").resolve()}
    linked = [CosFile(source) for source in context.read_texts(wanted.files["Link"], seen)]
    script = merge(file.script() for file in (cos, *linked))
    sheet.set("Script Count", 1)
    # The game drops a last line that has no line end.
    line_end = "" if script.text.endswith("\n") else "\n"
    sheet.set("Script 1", SourceMap.joined([script, line_end]))

    own = context.read_text(wanted.remover) if wanted.remover else None
    first = CosFile(own).as_remover() if own else cos.remove_section()
    remover = merge([first, *(file.remove_section() for file in reversed(linked))])
    if remover.text:
        sheet.set(REMOVE_SCRIPT, remover)


def _add_dependencies(sheet: TagSheet, files: list[Typed]) -> None:
    sheet.set("Dependency Count", len(files))
    for number, file in enumerate(files, 1):
        name = _name_of(file).storable()
        category = Game.DS.profile.category_for(name)
        if category is None:
            file.complain(
                f'the game has no folder for a file like "{name}"',
                "put a name with spaces in quotes; use Inline for a file that is not installed",
            )
        sheet.set(f"Dependency {number}", name, file.at)
        sheet.set(f"Dependency Category {number}", category or 0, file.at)


def _files(embedded: list[Embedded], context: BuildContext) -> Iterator[BlockSpec]:
    packed: dict[str, Path] = {}
    for file, given_name in (each.in_order(context) for each in embedded):
        name = block_name(given_name or _name_of(file))
        if (content := context.read(file)) is None:
            continue
        if name not in packed:
            packed[name] = content.path
            yield BlockSpec("FILE", name, content.data, Location(str(content.path)))
        elif not same_file(packed[name], content.path):
            file.complain(f'{packed[name]} is already packed as "{name}"', "rename one of them")


def _name_of(file: Typed) -> Typed:
    return file._replace(value=base_name(file))
