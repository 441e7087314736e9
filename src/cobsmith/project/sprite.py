"""A sprite file on its own as a project: one entry in `files`."""

from cobsmith.addon.containers.sprite import LoneSprite
from cobsmith.files.names import suffix_of
from cobsmith.project.assets import list_files, load_files, write_assets
from cobsmith.project.reader import ProjectReader
from cobsmith.project.toml_text import Section
from cobsmith.project.writer import ProjectWriter


def read_project(reader: ProjectReader) -> LoneSprite:
    files = list_files(reader)
    loaded = load_files(reader, files, lambda _, content: content)
    reader.manifest.raise_errors()
    if len(loaded) != 1:
        remedy = 'list just one, as in files = ["sprites/ball.c16"]'
        reader.root.error("files", f"a sprite project has one file, not {len(loaded)}", remedy)
        reader.manifest.raise_errors()
    file, content = loaded[0]
    return LoneSprite(content, reader.output(suffix_of(file.name)), reader.limits)


def write_project(writer: ProjectWriter, addon: LoneSprite) -> list[Section]:
    return [Section("", {"files": write_assets(writer, addon.assets)})]
