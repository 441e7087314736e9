"""Completion: only what fits the seat at the caret, with the add-on's own names first."""

from collections.abc import Iterable, Iterator
from functools import cache

from cobsmith.caos.analysis.arguments import FileKind, candidate_names
from cobsmith.caos.classifier import ScriptKey
from cobsmith.caos.commands import VALUE_TYPES, ArgumentType, NameRole, table_for
from cobsmith.caos.help import help_for, operator_help
from cobsmith.caos.syntax.pieces import BIT_TESTS, JOINERS, OPERATOR_WORDS
from cobsmith.caos.syntax.tree import Call, Token, string_of, type_of
from cobsmith.files.names import split_suffix
from cobsmith.language.caret import Caret, caret_at
from cobsmith.language.directives import complete_comment
from cobsmith.language.document import Document, script_at
from cobsmith.language.scope import Scope
from cobsmith.language.seats import Seat
from cobsmith.language.suggestions import Completion, CompletionKind, Completions, matching
from cobsmith.profiles.games import Variant
from cobsmith.profiles.stock import StockKind, stock_of
from cobsmith.sourcetext import escaped

_KEYED_VARIABLES = {
    "game": ("game",),
    "eame": ("eame",),
    **dict.fromkeys(("name", "mame"), ("name", "mame")),
}
"""For each variable that takes a key, the variables that share its keys."""
_WRAPPING = {ArgumentType.STRING: ('"', '"'), ArgumentType.TEXT: ("[", "]")}
_GENERAL_KINDS = (CompletionKind.COMMAND, CompletionKind.VALUE, CompletionKind.VARIABLE)


def complete(
    document: Document, offset: int, scope: Scope, *, unasked: bool = False
) -> Completions:
    """If a mere space has `unasked` brought this up, the table's hundreds of names stay out."""
    caret = caret_at(document, offset)
    if caret is None:
        return complete_comment(document, offset, scope)
    if caret.seat:
        items = _for_seat(caret.seat, caret, document, scope, offset)
    else:
        items = () if caret.closer else _for_statement(caret, document.variant)
    if unasked and not caret.typed:
        items = (item for item in items if item.kind not in _GENERAL_KINDS)
    return Completions(caret.start, offset, matching(caret.typed, items))


def _for_statement(caret: Caret, variant: Variant) -> Iterator[Completion]:
    if caret.previous and caret.previous.condition:
        yield from _operators(JOINERS, variant)
    yield from _names(variant, NameRole.COMMAND, None)


def _for_seat(
    seat: Seat, caret: Caret, document: Document, scope: Scope, offset: int
) -> Iterable[Completion]:
    variant = document.variant
    if seat.is_operator:
        yield from _operators((*OPERATOR_WORDS.values(), *BIT_TESTS), variant)
        return
    if seat.grammar is ArgumentType.LABEL:
        yield from _labels(document, offset, wanted=seat.call.name == "subr")
        return
    for item in _outside_names(seat, caret, document, scope):
        yield _as_literal(
            item, seat, caret, is_closed=document.text.startswith(caret.closer, offset)
        )
    if caret.closer:
        return
    yield from _numbers(seat, document, scope)
    wanted = _wanted_type(seat, variant)
    if wanted is ArgumentType.VARIABLE:
        yield from _numbered_variables(document, caret.typed)
        yield from _names(variant, NameRole.VARIABLE, None)
    elif wanted in VALUE_TYPES:
        yield from _numbered_variables(document, caret.typed)
        yield from _names(variant, NameRole.VALUE, wanted)


def _wanted_type(seat: Seat, variant: Variant) -> ArgumentType:
    """The right side of a comparison must be of the left side's type."""
    if seat.grammar is not ArgumentType.CONDITION:
        return seat.grammar
    left = seat.before[0] if seat.before else None
    if variant.is_classic:
        return ArgumentType.NUMBER
    return type_of(left) if isinstance(left, Call | Token) else ArgumentType.ANY


@cache
def _names(variant: Variant, role: NameRole, wanted: ArgumentType | None) -> list[Completion]:
    """The names of the table, but for the numbered variables."""
    items = []
    for name, signature in table_for(variant)[role].signatures.items():
        fits = wanted is None or wanted in signature.serves_as
        if fits and name == signature.name and (found := help_for(name, role, variant)):
            kind = CompletionKind("variable" if signature.is_variable else found.kind)
            items.append(Completion(name, name, kind, found.usage, found.summary))
    return sorted(items, key=lambda item: (not item.label[0].isalpha(), item.label))


@cache
def _banks(variant: Variant) -> list[list[Completion]]:
    banks: dict[str, list[Completion]] = {}
    for name, signature in table_for(variant)[NameRole.VARIABLE].signatures.items():
        if name != signature.name:
            item = Completion(name, name, CompletionKind.VARIABLE, "", signature.help)
            banks.setdefault(signature.name, []).append(item)
    return [banks[name] for name in sorted(banks, reverse=True)]


def _numbered_variables(document: Document, typed: str) -> Iterator[Completion]:
    """Those in use and the first free of each bank. A typed digit brings up the rest."""
    words = set(document.text.lower().replace(",", " ").split())
    free = []
    for bank in _banks(document.variant):
        yield from (item._replace(detail="in use") for item in bank if item.label in words)
        unused = [item for item in bank if item.label not in words]
        free += unused if typed[-1:].isdigit() else unused[:1]
    yield from (item._replace(detail="not used in this file") for item in free)


def _operators(words: Iterable[str], variant: Variant) -> Iterator[Completion]:
    """Only the words that this game has."""
    signs = {word: sign for sign, word in OPERATOR_WORDS.items()}
    for word in words:
        if summary := operator_help(word, variant):
            yield Completion(word, word, CompletionKind.OPERATOR, signs.get(word, ""), summary)


def _labels(document: Document, offset: int, *, wanted: bool) -> Iterator[Completion]:
    """The script's subroutines or, if `wanted`, the labels that it calls and still lacks."""
    words = ("scrp", "iscr", "rscr", "subr", *(("gsub", "goto") if wanted else ()))
    # An early `endm` of the first two games does not end a script, but in the later games it does.
    words += () if document.variant.is_classic else ("endm",)
    program, caret = document.lines_with(*words, caret=offset)
    script = script_at(program, caret)
    defined: dict[str, None] = {}
    called: dict[str, None] = {}
    for command in script.commands if script else ():
        label = command.arguments[0] if command.arguments else None
        if isinstance(label, Token) and command.signature.grammar[0] is ArgumentType.LABEL:
            (defined if command.name == "subr" else called)[label.text] = None
    labels = [label for label in called if label not in defined] if wanted else defined
    return (Completion(label, label, CompletionKind.LABEL) for label in labels)


def _outside_names(
    seat: Seat, caret: Caret, document: Document, scope: Scope
) -> Iterator[Completion]:
    """The game's own names are many, so they wait for a first letter."""
    game = document.variant.game
    has_stock = bool(caret.typed) and document.variant is not Variant.CV
    comes_with = f"comes with {game.profile.title}"
    if kind := seat.file_kind:
        yield from _files({file.name: file.name for file in scope.files}, kind, document.variant)
        stock = stock_of(game, StockKind.FILE) if has_stock else ()
        yield from _files(dict.fromkeys(stock, comes_with), kind, document.variant)
    elif seat.subject == "tag":
        for name, tag in scope.tags.items():
            yield Completion(name, name, CompletionKind.NAME, tag.file, "\n".join(tag.strings[:3]))
        for name in stock_of(game, StockKind.CATALOGUE_TAG) if has_stock else ():
            yield Completion(name, name, CompletionKind.NAME, comes_with)
    elif (sharing := _KEYED_VARIABLES.get(seat.call.name)) and not document.variant.is_classic:
        program, _ = document.lines_with(*sharing)
        for call in (call for command in program.commands for call in command.calls()):
            key = string_of(call.arguments[0]) if call.name in sharing and call.arguments else None
            if key and key != caret.typed:
                yield Completion(key, key, CompletionKind.NAME, "in use")


def _files(details: dict[str, str], kind: FileKind, variant: Variant) -> Iterator[Completion]:
    suffixes = candidate_names("", kind, variant)
    for name, detail in sorted(details.items()):
        stem, suffix = split_suffix(name)
        if kind is FileKind.SCRIPT and suffix.lower() == ".cos":
            yield Completion(name, name, CompletionKind.FILE, detail)
        elif kind is not FileKind.SCRIPT and suffix.lower() in suffixes:
            yield Completion(stem, stem, CompletionKind.FILE, detail)


def _as_literal(item: Completion, seat: Seat, caret: Caret, *, is_closed: bool) -> Completion:
    """With whichever of its quotes or brackets the script does not have yet."""
    wanted = ArgumentType.STRING if seat.grammar is ArgumentType.ANY else seat.grammar
    if wanted is ArgumentType.NUMBER:  # The first two games name a genome by a number.
        return item._replace(text=f"tokn {item.text}")
    opener, closer = _WRAPPING.get(wanted, ("", ""))
    if caret.closer:
        opener, closer = "", "" if is_closed else caret.closer
    name = escaped(item.text) if wanted is ArgumentType.STRING else item.text
    return item._replace(text=opener + name + closer)


def _numbers(seat: Seat, document: Document, scope: Scope) -> Iterator[Completion]:
    legend = seat.legend(document.variant)
    if seat.subject in ("classifier", "creates"):
        for classifier in dict.fromkeys(key.classifier for key in _own_scripts(document, scope)):
            text = str(classifier)
            yield Completion(text, text, CompletionKind.NUMBER, "has scripts here")
    elif legend and seat.call.name != "scrp" and seat.names_event:
        for key in _own_scripts(document, scope):
            if key.event not in legend.names:
                text = str(key.event)
                yield Completion(text, text, CompletionKind.NUMBER, f"scrp {key}")
    if legend is None:
        return
    for number, name in legend.names.items():
        note = legend.notes.get(number, "")
        yield Completion(f"{number} {name}", str(number), CompletionKind.NUMBER, legend.title, note)


def _own_scripts(document: Document, scope: Scope) -> list[ScriptKey]:
    program, _ = document.lines_with("scrp")
    return [*filter(None, (script.key for script in program.scripts)), *scope.scripts]
