"""Copying a zip without some of its members."""

import shutil
import zlib
from collections.abc import Collection
from copy import copy
from io import BytesIO
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from cobsmith.errors import CobsmithError

_UTF8_NAME = 0x800


def copy_without(source: Path, target: IO[bytes], members: Collection[str]) -> None:
    """`members` are paths in the zip, and may lead into a zip inside it.

    The zip must have passed the limits. It is refused if any other member would change.
    """
    try:
        with source.open("rb") as stream:
            if missing := _copy(stream, target, set(members)):
                raise ValueError(f"{min(missing)} is not in it")
    except (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
        message = f"a file cannot be taken out of this zip: {error}"
        raise CobsmithError(message, remedy="remove the whole zip") from None


def _copy(source: IO[bytes], target: IO[bytes], members: set[str]) -> set[str]:
    """Returns the members that were not found."""
    missing = set(members)
    with ZipFile(source) as old, ZipFile(target, "w") as new:
        for info in old.infolist():
            if not info.filename.isascii() and not info.flag_bits & _UTF8_NAME:
                raise ValueError("it does not say how its names are encoded")
            if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # zipfile caps only these.
                raise ValueError("it is compressed in an unusual way")
            name = info.filename.replace("\\", "/")
            inner = {m.removeprefix(f"{name}/") for m in members if m.startswith(f"{name}/")}
            if name in members:
                missing.discard(name)
            elif inner:
                nested = BytesIO()
                found = inner - _copy(BytesIO(old.read(info)), nested, inner)
                missing -= {f"{name}/{member}" for member in found}
                new.writestr(copy(info), nested.getvalue())
            else:
                with old.open(info) as content, new.open(copy(info), "w") as written:
                    shutil.copyfileobj(content, written)
    return missing
