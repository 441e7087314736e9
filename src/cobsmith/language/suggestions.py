"""The records that completion gives, and choosing among them by what has been typed."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple


class CompletionKind(StrEnum):
    COMMAND = "command"
    VALUE = "value"
    VARIABLE = "variable"
    OPERATOR = "operator"
    LABEL = "label"
    NUMBER = "number"
    FILE = "file"
    NAME = "name"
    """A catalogue tag, a variable's key or a rule."""
    DIRECTIVE = "directive"


class Completion(NamedTuple):
    label: str
    text: str
    """What is put into the script."""
    kind: CompletionKind
    detail: str = ""
    """One short line."""
    summary: str = ""


class Completions(NamedTuple):
    start: int
    end: int
    """Each item replaces the text from `start` to here."""
    items: list[Completion]
    """The likeliest first."""


def matching(typed: str, items: Iterable[Completion]) -> list[Completion]:
    """The items that start with `typed`, and then those with a later word that does."""
    wanted = " ".join(typed.lower().split()) + (" " if typed[-1:].isspace() else "")
    starting: dict[str, Completion] = {}
    others: dict[str, Completion] = {}
    for item in items:
        label = item.label.lower()
        if label.startswith(wanted):
            starting.setdefault(item.label, item)
        elif f" {wanted}" in label:
            others.setdefault(item.label, item)
    return [*starting.values(), *others.values()]
