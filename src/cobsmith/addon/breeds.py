"""The names of a breed's body files: a part, the species and sex, an age and the slot."""

import re

_SPECIES = ("Norn", "Grendel", "Ettin", "Geat")
# Creatures 1 numbers its slots; that is unverified.
_BY_GENERATION = {
    1: re.compile(r"[a-n]([0-7])[0-6]([0-9])\.(?:spr|att)"),
    2: re.compile(r"[a-n]([0-7])[0-6]([a-z])\.(?:s16|att)"),
    3: re.compile(r"[a-n]([0-7])[0-6]([a-z])\.(?:c16|s16|att)"),
}


def breed_slot(file_name: str, generation: int = 0) -> str | None:
    """The slot that a file belongs to, such as `Norn D`, or None if it is no body file."""
    patterns = [_BY_GENERATION[generation]] if generation else _BY_GENERATION.values()
    for pattern in patterns:
        if found := pattern.fullmatch(file_name.lower()):
            return f"{_SPECIES[int(found[1]) % 4]} {found[2].upper()}"
    return None
