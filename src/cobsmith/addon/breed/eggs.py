"""How an egg agent names its genomes and its pictures."""

from fnmatch import fnmatchcase

from cobsmith.addon.agent import Agent

GENOME_TAGS = (
    "Genetics File",
    "Mother Genetic File",
    "Father Genetic File",
    "Mother Genetics File",  # One description of Docking Station spells the pair like this.
    "Father Genetics File",
)
GLYPH_TAGS = {"Egg Glyph File": "Egg Gallery male", "Egg Glyph File 2": "Egg Gallery female"}
"""The tag of each sprite that the egg layer unpacks, and the tag of the sprite that it shows."""


def genome_patterns(agent: Agent) -> dict[str, str]:
    """By tag. The game adds `.gen` to a pattern, and picks at random among the files that match."""
    return {tag: pattern for tag in GENOME_TAGS if (pattern := agent.tags.text(tag))}


def matches(stem: str, pattern: str) -> bool:
    """Whether a genome's name fits a pattern, in which only `*` and `?` are special."""
    return fnmatchcase(stem.lower(), pattern.lower().replace("[", "[[]"))
