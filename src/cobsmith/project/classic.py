"""What the projects of C1 and C2 COBs share: the preview, the quantity and the wrapper."""

from cobsmith import codepage
from cobsmith.addon.agent import Agent
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.errors import located
from cobsmith.files.reading import read_bytes
from cobsmith.formats.compression import Compression
from cobsmith.formats.fields import RawDate, Thumbnail
from cobsmith.formats.wrapper import Wrapper
from cobsmith.profiles.games import Game
from cobsmith.project.layout import PREVIEWS
from cobsmith.project.manifest import Table
from cobsmith.project.reader import ProjectReader
from cobsmith.project.toml_text import Section
from cobsmith.project.writer import Keys, ProjectWriter, stated

U8, U16, U32 = 2**8 - 1, 2**16 - 1, 2**32 - 1
UNLIMITED = "unlimited"

_TAG_KEYS = {"": "name", "Quantity": "quantity", "Expiry Date": "expires"}


def read_quantity(table: Table, unlimited: int) -> int:
    if isinstance(quantity := table.raw("quantity"), str):
        if quantity.lower() != UNLIMITED:
            remedy = f'write a number without quotes, or "{UNLIMITED}"'
            table.error("quantity", f'quantity cannot be "{quantity}"', remedy)
        return unlimited
    return table.integer("quantity", unlimited, 0, U16)


def write_common(
    writer: ProjectWriter, agent: Agent, quantity: int, unlimited: int, expiry: RawDate
) -> Keys:
    """The keys that a modder is most likely to change, stated even where they are the default."""
    return {
        "name": writer.text(agent.name),
        "description": writer.text(agent.description),
        "quantity": UNLIMITED if quantity == unlimited else quantity,
        **stated({"expires": (str(expiry), str(RawDate()))}),
    }


def note_field_origins(agent: Agent, table: Table) -> None:
    for tag, key in _TAG_KEYS.items():
        agent.origins[tag] = table.locate(key)


def read_preview(reader: ProjectReader, table: Table, game: Game) -> Thumbnail:
    if "preview" not in table:
        return Thumbnail()
    entry = table.table("preview", "path")
    if "width" in entry:
        return Thumbnail(entry.integer("width", 0, 0, U32), entry.integer("height", 0, 0, U32))
    from cobsmith.addon.preview import thumbnail_from_picture

    with entry.blame():
        if path := reader.find(entry, "path"):
            with located(str(path)):
                return thumbnail_from_picture(read_bytes(path, reader.limits), game, reader.limits)
    return Thumbnail()


def write_preview(writer: ProjectWriter, agent: Agent, thumbnail: Thumbnail) -> Keys:
    width, height, pixels = thumbnail
    if not pixels:
        return {"preview": {"width": width, "height": height}} if width or height else {}
    from cobsmith.addon.preview import thumbnail_frame
    from cobsmith.images.png import frame_to_png

    png = frame_to_png(thumbnail_frame(thumbnail, agent.game))
    name = codepage.readable(agent.name).strip() or "preview"
    return {"preview": writer.write(PREVIEWS, f"{name}.png", png)}


def read_wrapper(reader: ProjectReader) -> Wrapper | None:
    if "wrapper" not in reader.root:
        return None
    table = reader.root.table("wrapper", "kind")
    wrapper = Wrapper(
        "gzip" if table.choice("kind", ["gzip", "zlib"], "gzip") == "gzip" else "zlib",
        table.integer("level", 6, 0, 9),
        table.hexadecimal("header"),
        table.hexadecimal("trailing"),
    )
    return None if reader.compression is Compression.NONE else wrapper


def write_wrapper(writer: ProjectWriter, wrapper: Wrapper | None, at: Location) -> list[Section]:
    if wrapper is None:
        return []
    recipe = wrapper.recipe()
    if recipe is None:
        message = f"a build will hold the same COB, but not in the very same {wrapper.kind} stream"
        writer.warnings.append(Diagnostic(message, at))
    wrapper = recipe or wrapper
    keys = stated(
        {
            "level": (wrapper.level, 6),
            "header": (wrapper.header.hex(" "), ""),
            "trailing": (wrapper.trailing.hex(" "), ""),
        }
    )
    return [Section("[wrapper]", {"kind": wrapper.kind, **keys})]
