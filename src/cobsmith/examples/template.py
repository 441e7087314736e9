"""What the starter projects share: text from templates, frames as files, and naming."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template

from cobsmith.files.names import safe_name
from cobsmith.formats.sprites.records import Frame
from cobsmith.images.png import frame_to_png

ProjectFiles = dict[str, bytes]
"""The content of a project folder, by path within it."""

_LONGEST_NAME = 60


def fill(template: str, values: Mapping[str, object]) -> str:
    text = (Path(__file__).with_name("templates") / template).read_text(encoding="utf-8")
    return Template(text).substitute(values)


def frame_files(sprite_name: str, frames: Sequence[Frame]) -> ProjectFiles:
    return {f"sprites/{sprite_name}/{n:03}.png": frame_to_png(f) for n, f in enumerate(frames)}


def title_from(folder_name: str, fallback: str) -> str:
    """`my-toy` as `My Toy`: only words that the games can show and that need no quoting."""
    shown = unicodedata.normalize("NFC", folder_name).encode("cp1252", "ignore").decode("cp1252")
    words = [_capitalised(word) for word in re.findall(r"[^\W_]+(?:'[^\W_]+)?", shown)]
    return " ".join(words)[:_LONGEST_NAME].strip() or fallback


def file_stem(title: str) -> str:
    """Lower case, as Docking Station needs on Linux, and with no hyphen to pass for a language."""
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode("ascii")
    return safe_name("_".join(re.findall("[a-z0-9]+", plain.lower().replace("'", ""))))


def _capitalised(word: str) -> str:
    # The code page lacks the capitals of a few of its letters.
    first = word[0].upper().encode("cp1252", "ignore").decode("cp1252")
    return (first or word[0]) + word[1:]
