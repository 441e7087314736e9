"""A file's scripts, each with its subroutines."""

from collections.abc import Iterator
from typing import NamedTuple

from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.events import event_name
from cobsmith.caos.syntax.tree import Node, Subroutine
from cobsmith.language.document import Document, Stretch


class Heading(NamedTuple):
    name: str
    detail: str
    role: ScriptRole | None
    """None for a subroutine."""
    whole: Stretch
    head: Stretch
    children: tuple["Heading", ...] = ()


def outline(document: Document) -> Iterator[Heading]:
    def stretch(node: Node) -> Stretch:
        return Stretch(document.source, node.start, node.end)

    for script in document.program.scripts:
        subroutines = tuple(
            Heading(node.head.code, "", None, stretch(node), stretch(node.head))
            for node in script.walk()
            if isinstance(node, Subroutine)
        )
        is_event = script.header and script.role is ScriptRole.EVENT
        name = script.header.code if script.header and is_event else f"{script.role} script"
        detail = event_name(script.key.event, document.variant) if script.key else None
        head = stretch(script.header or next(script.leaves()))
        yield Heading(name, detail or "", script.role, stretch(script), head, subroutines)
