"""Help inside comments: the `*#` directives of CAOS2Pray and CAOS2Cob, and `cobsmith: ignore`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cobsmith.files.names import names_in
from cobsmith.files.walk import is_clutter
from cobsmith.language.document import Document
from cobsmith.language.scope import Scope
from cobsmith.language.suggestions import Completion, CompletionKind, Completions, matching
from cobsmith.operations.check.selection import every_rule
from cobsmith.sources.directives import folded
from cobsmith.sourcetext import escaped


class DirectiveHelp(NamedTuple):
    name: str
    arguments: str
    """It starts with an equals sign for a setting."""
    summary: str

    @property
    def usage(self) -> str:
        return f"*# {self.name} {self.arguments}"


_FILES, _FILE, _NAME, _TEXT, _NUMBER = "FILE...", "FILE", '"name"', '= "text"', "= number"
_DATE = '= "YYYY-MM-DD"'
_SHARED = (
    DirectiveHelp("Attach", _FILES, "Pack these files, and have the game install them."),
    DirectiveHelp("Depend", _FILES, "The agent needs these files, but does not carry them."),
    DirectiveHelp("Inline", _FILE, "Pack a file without making the agent depend on it."),
    DirectiveHelp("Link", _FILES, "Add the scripts of these files to this agent."),
    DirectiveHelp("Rscr", _FILE, "Take the remove script from this file."),
)
PRAY_DIRECTIVES = (
    DirectiveHelp("DS-Name", _NAME, "List the agent in Docking Station under this name."),
    DirectiveHelp("C3-Name", _NAME, "List the agent in Creatures 3 under this name."),
    DirectiveHelp("Pray-File", _NAME, "The name of the file to build."),
    *_SHARED,
    DirectiveHelp("Join", _FILES, "Build the agents of these sources into the same file."),
    DirectiveHelp("Agent Description", _TEXT, "What Docking Station's injector says of it."),
    DirectiveHelp("Agent Animation File", _TEXT, "The sprite that the injector shows."),
    DirectiveHelp("Agent Animation String", _TEXT, "The frames that the injector shows."),
    DirectiveHelp("Agent Sprite First Image", _NUMBER, "The frame that the animation counts from."),
    DirectiveHelp("Agent Bioenergy Value", _NUMBER, "What injecting it costs in Creatures 3."),
    DirectiveHelp("Web Label", _TEXT, "The words of the link in Docking Station's injector."),
    DirectiveHelp("Web URL", _TEXT, "Where that link leads."),
)
COB_DIRECTIVES = (
    DirectiveHelp("C1-Name", _NAME, "Build a Creatures 1 COB with an agent of this name."),
    DirectiveHelp("C2-Name", _NAME, "Build a Creatures 2 COB with an agent of this name."),
    DirectiveHelp("Cob-File", _NAME, "The name of the file to build."),
    *_SHARED,
    DirectiveHelp("Iscr", _FILES, "Take install scripts from these files."),
    DirectiveHelp("Thumbnail", f"= {_FILE}", "The picture that the Injector shows."),
    DirectiveHelp("Description", _TEXT, "What the Injector says of the agent."),
    DirectiveHelp("Quantity", _NUMBER, "How many times it can be injected."),
    DirectiveHelp("Expiry Date", _DATE, "After this day it cannot be injected."),
    DirectiveHelp("Remover Name", _TEXT, "Creatures 1: the name of the RCB."),
    DirectiveHelp("Installs Used", _NUMBER, "Creatures 1: how often it has been injected."),
    DirectiveHelp("Reuse Interval", _NUMBER, "Creatures 2: the seconds between two injections."),
    DirectiveHelp("Creation Date", _DATE, "Creatures 2: the day that it was made."),
    DirectiveHelp("Author", _TEXT, "Creatures 2: who made it."),
    DirectiveHelp("Author Email", _TEXT, "Creatures 2: the author's address."),
    DirectiveHelp("Author URL", _TEXT, "Creatures 2: the author's site."),
    DirectiveHelp("Version", _NUMBER, "Creatures 2: its version."),
    DirectiveHelp("Revision", _NUMBER, "Creatures 2: its revision."),
    DirectiveHelp("Comments", _TEXT, "Creatures 2: the author's remarks."),
)

_DIRECTIVE_START = re.compile(r"[ \t]*\*#[ \t]*")
_WORD = re.compile(r"[\w-]+")
_TO_COBSMITH = re.compile(r"(?i)[ \t]*\*+[ \t]*cobsmith:[ \t]*([-a-z]*)")
_IGNORING = re.compile(r"(?i)[ \t]*\*+[ \t]*cobsmith:[ \t]*ignore\S*[-a-z, \t]*?[, \t]([-a-z]*)")
_WAYS_TO_IGNORE = [
    Completion(word, f"{word} ", CompletionKind.DIRECTIVE, f"Turn rules off for {what}.")
    for word, what in (("ignore-next-line", "the next line"), ("ignore", "the whole add-on"))
]
_MOST_WORDS = 4


class TypedDirective(NamedTuple):
    start: int
    end: int
    """Of its name."""
    help: DirectiveHelp


def directive_on_line(document: Document, offset: int) -> TypedDirective | None:
    text, line_end = document.text, document.source.line_end(offset)
    if not (mark := _DIRECTIVE_START.match(text, document.line_start(offset))):
        return None
    known = {folded(each.name): each for each in _directives_of(document)}
    for word in reversed([*_WORD.finditer(text, mark.end(), line_end)][:_MOST_WORDS]):
        if found := known.get(folded(text[mark.end() : word.end()])):
            return TypedDirective(mark.end(), word.end(), found)
    return None


def complete_comment(document: Document, offset: int, scope: Scope) -> Completions:
    text, line_start = document.text, document.line_start(offset)
    start, items = offset, list[Completion]()
    directive = directive_on_line(document, offset)
    if rule := _IGNORING.fullmatch(text, line_start, offset):
        start, items = rule.start(1), list(_rules())
    elif word := _TO_COBSMITH.fullmatch(text, line_start, offset):
        start, items = word.start(1), _WAYS_TO_IGNORE
    elif directive and directive.end < offset and _FILE in directive.help.arguments:
        return _complete_path(document, directive.end, offset, scope)
    elif mark := _DIRECTIVE_START.match(text, line_start, offset):
        # A file with no code yet does not show its game, so the other games' names are offered too.
        others = (*PRAY_DIRECTIVES[:2], *COB_DIRECTIVES[:2])
        start, items = mark.end(), [*map(_item, (*_directives_of(document), *others))]
    return Completions(start, offset, matching(text[start:offset], items))


def _directives_of(document: Document) -> tuple[DirectiveHelp, ...]:
    return COB_DIRECTIVES if document.variant.is_classic else PRAY_DIRECTIVES


def _item(directive: DirectiveHelp) -> Completion:
    text = directive.name + (" = " if directive.arguments.startswith("=") else " ")
    kind = CompletionKind.DIRECTIVE
    return Completion(directive.name, text, kind, directive.usage, directive.summary)


def _rules() -> Iterator[Completion]:
    for name, rule in sorted(every_rule().items()):
        summary = rule.explanation.partition("\n\n")[0].replace("\n", " ")
        yield Completion(name, name, CompletionKind.NAME, rule.severity, summary)


def _complete_path(
    document: Document, arguments_start: int, offset: int, scope: Scope
) -> Completions:
    """The names in the source's folder and the shared folders, below what has been typed so far."""
    arguments = document.text[arguments_start:offset]
    in_quotes = arguments.count('"') % 2 == 1
    path = arguments.rpartition('"')[2] if in_quotes else re.split(r'[\s="]', arguments)[-1]
    typed = re.split(r"[/\\]", path)[-1]
    within = path.removesuffix(typed).replace("\\", "/")
    items = []
    # Windows would log in to the computer that a path with two leading slashes names.
    if (file := document.source.file) and not within.startswith("/"):
        folders = (Path(file).parent, *scope.shared_folders)
        for name in (name for folder in folders for name in sorted(names_in(folder / within))):
            needs_quotes = " " in name and not in_quotes
            if not is_clutter(name) and name != Path(file).name and not (needs_quotes and within):
                text = f'"{escaped(name)}"' if needs_quotes else name
                items.append(Completion(name, text, CompletionKind.FILE))
    return Completions(offset - len(typed), offset, matching(typed, items))
