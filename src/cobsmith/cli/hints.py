"""Commands that the user is invited to type next."""

import re
from pathlib import Path

from cobsmith.cli import output


def command_line(*words: str | Path) -> output.Styled:
    """A `cobsmith` command. Double quotes are the ones that every shell understands."""
    quoted = (w if re.fullmatch(r"[\w./\\:-]+", w) else f'"{w}"' for w in map(str, words))
    return output.style(" ".join(["cobsmith", *quoted]), "cyan")
