"""`cobsmith convert`"""

from pathlib import Path

import click

from cobsmith.cli import output
from cobsmith.cli.options import PATH, force_option, limits_option
from cobsmith.diagnostics import count
from cobsmith.formats.sprites.kinds import PixelFormat
from cobsmith.limits import Limits


@click.command("convert")
@click.argument("source", metavar="IN", type=PATH)
@click.argument("target", metavar="OUT")
@click.option(
    "--pixels",
    type=click.Choice(["565", "555"]),
    help="The colours of a C16, S16 or BLK.  [default: as IN, or else 565]",
)
@click.option(
    "--sheet/--no-sheet",
    default=None,
    help="Whether the picture IN is a sheet of frames.  [default: go by its look]",
)
@force_option
@limits_option
def command(
    source: Path, target: str, pixels: str | None, sheet: bool | None, force: bool, limits: Limits
) -> None:
    """Convert sprites to and from pictures.

    IN is a sprite file, a folder of pictures, a picture, a sheet or an animated GIF. The name of
    OUT says what to make of it.

    \b
      cobsmith convert ball.c16 frames      a folder with a PNG for each frame
      cobsmith convert frames ball.c16      and back; also .s16, .spr and .blk
      cobsmith convert ball.c16 ball.png    a sheet of all the frames
      cobsmith convert ball.c16 ball.gif    an animation
    """
    from cobsmith.operations.convert import convert

    pixel_format = PixelFormat(pixels) if pixels else None
    result = convert(
        source, target, pixel_format=pixel_format, sheet=sheet, force=force, limits=limits
    )
    output.report(result.warnings)
    detail = f" ({result.description}, {count(result.frames, 'frame')})"
    output.say("Wrote ", output.style(str(result.path), bold=True), detail)
