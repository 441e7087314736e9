"""Completion and help for a script box, from the language service that other editors use."""

from typing import NamedTuple

from cobsmith.addon.agent import Agent
from cobsmith.language.completion import complete
from cobsmith.language.document import Document
from cobsmith.language.hover import Hover, Usage, hover, usage_at
from cobsmith.language.scope import Scope
from cobsmith.language.suggestions import Completion


class Assistance(NamedTuple):
    """It holds no offset into the script, since a browser counts an emoji as two characters."""

    hover: Hover | None
    usage: Usage | None
    completions: list[Completion]
    typed: str = ""
    """The text before the caret that a completion replaces."""
    rest: str = ""
    """The same after the caret."""


def assist(agent: Agent, before: str, after: str, *, completing: bool) -> Assistance:
    """`before` and `after` are a box's text on each side of the caret, stored yet or not."""
    text, caret = before + after, len(before)
    document = Document(text, agent.variant, limits=agent.addon.limits)
    scope = Scope.of_addon(agent.addon)
    assistance = Assistance(hover(document, caret, scope), usage_at(document, caret), [])
    if not completing:
        return assistance
    start, end, items = complete(document, caret, scope)
    return assistance._replace(completions=items, typed=text[start:caret], rest=text[caret:end])
