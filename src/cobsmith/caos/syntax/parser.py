"""Reading commands from tokens, as the table of signatures directs.

Nested calls wait on a list rather than on Python's stack, so no input can overflow it. A mistake
ends its command only: reading goes on at the next place where a command seems to start.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from cobsmith.caos.analysis.quick_scan import looks_stored
from cobsmith.caos.commands import VALUE_TYPES, ArgumentType, NameRole, Signature, table_for
from cobsmith.caos.problems import MOST_PROBLEMS, Problem, ProblemKind
from cobsmith.caos.syntax.blocks import check_depth, section_problems, split_sections
from cobsmith.caos.syntax.errors import (
    ACCEPTED_CLASSIC_KINDS,
    ACCEPTED_KINDS,
    explain_name,
    literal_problem,
    signature_at,
    wrong_game,
)
from cobsmith.caos.syntax.lexer import name_at, tokenize
from cobsmith.caos.syntax.tree import Call, Program, Token, TokenKind, integer_of
from cobsmith.diagnostics import Severity, count
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import SourceText

COMPARISONS = {"=": "eq", "<>": "ne", ">": "gt", "<": "lt", ">=": "ge", "<=": "le"}
_BIT_TESTS = ("bt", "bf")
_JOINERS = ("and", "or")
# Looking for a near match is slow, and text with this many mistakes is hardly CAOS.
_MOST_SUGGESTIONS = 50


class _MistakeError(Exception):
    def __init__(self, problem: Problem) -> None:
        self.problem = problem


class CommandReader:
    def __init__(self, tokens: list[Token], variant: Variant, limits: Limits) -> None:
        self.commands: list[Call] = []
        self.problems: list[Problem] = []
        self._tokens = tokens
        self._variant = variant
        self._limits = limits
        self._table = table_for(variant)
        self._accepted = ACCEPTED_CLASSIC_KINDS if variant.is_classic else ACCEPTED_KINDS
        self._minds_case = variant is Variant.C1
        self._next = 0
        self._first_argument = 0
        """Where the arguments of the latest command start."""

    def read(self) -> None:
        mistakes = 0
        while self._tokens[self._next].kind is not TokenKind.END and mistakes < MOST_PROBLEMS:
            try:
                self._command()
            except _MistakeError as mistake:
                mistakes += 1
                self._recover(mistake.problem)

    def _command(self) -> None:
        token = self._tokens[self._next]
        if token.kind is not TokenKind.WORD:
            raise _MistakeError(self._surplus(token))
        command = self._name(NameRole.COMMAND)
        self.commands.append(command)
        self._first_argument = self._next
        command.complete = False
        try:
            self._arguments(command)
        finally:
            command.end = self._tokens[self._next - 1].end
        command.complete = True

    def _arguments(self, command: Call) -> None:
        for wanted in command.signature.parameters:
            if wanted is ArgumentType.CONDITION:
                self._condition(command)
            elif wanted is ArgumentType.POINTS:
                self._points(command)
            else:
                argument = self._argument(command, wanted)
                if isinstance(argument, Call) and not argument.signature.serves_as:
                    return  # As in `setv cls2 2 6 200`, the variable has taken the values.

    def _argument(self, owner: Call, wanted: ArgumentType) -> Call | Token:
        """Read one argument of `owner`, with all of its own."""
        argument = self._operand(owner, wanted)
        if isinstance(argument, Token) or not argument.signature.parameters:
            return argument
        unfinished = [argument]
        while unfinished:
            call = unfinished[-1]
            parameters = call.signature.parameters
            if len(call.arguments) == len(parameters):
                unfinished.pop().end = self._tokens[self._next - 1].end
            elif isinstance(inner := self._operand(call, parameters[len(call.arguments)]), Call):
                unfinished.append(inner)
                check_depth(len(unfinished), inner, self._limits)
        return argument

    def _operand(self, owner: Call, wanted: ArgumentType) -> Call | Token:
        """Add a literal to the arguments of `owner`, or a call that has none of its own yet."""
        token = self._tokens[self._next]
        operand: Call | Token = token
        if token.kind in self._accepted[wanted]:
            self._next += 1
            # Most arguments are small numbers, with which nothing can be wrong.
            plain = wanted is ArgumentType.NUMBER and token.text.isdigit() and len(token.text) < 10
            if not plain and (problem := literal_problem(token, wanted, self._variant)):
                self.problems.append(problem)
        elif token.kind is TokenKind.WORD and (
            wanted in VALUE_TYPES or wanted is ArgumentType.VARIABLE
        ):
            operand = self._named_operand(owner, wanted)
        else:
            raise _MistakeError(self._unsuitable(owner, wanted))
        owner.arguments.append(operand)
        return operand

    def _named_operand(self, owner: Call, wanted: ArgumentType) -> Call:
        index = self._next
        try:
            call = self._name(
                NameRole.VARIABLE if wanted is ArgumentType.VARIABLE else NameRole.VALUE
            )
        except _MistakeError:
            if self._starts_command(index):
                raise _MistakeError(self._too_few(owner, wanted)) from None
            raise
        if wanted is ArgumentType.VARIABLE or wanted in call.signature.serves_as:
            return call
        self._next = index
        raise _MistakeError(self._unsuitable(owner, wanted, call.signature))

    def _name(self, role: NameRole) -> Call:
        vocabulary, token = self._table[role], self._tokens[self._next]
        signature = vocabulary.signatures.get(token.text) or self._unusual_name(role)
        self._next += signature.words
        end = self._tokens[self._next - 1].end
        return Call(token.source, token.start, end, signature, signature.name, [])

    def _unusual_name(self, role: NameRole) -> Signature:
        """The signature of a name that is not one word in lower case."""
        tokens, index, variant = self._tokens, self._next, self._variant
        vocabulary = self._table[role]
        if signature := vocabulary.signatures.get(name_at(tokens, index, vocabulary.prefixes)):
            for word in tokens[index : index + signature.words]:
                self._check_case(word)
            return signature
        if variant is Variant.C3 and (signature := signature_at(tokens, index, role, Variant.DS)):
            # Only a warning: it works in a docked game, and perhaps after a patch.
            problem = wrong_game(tokens[index], signature.name, variant, [Variant.DS])
            self.problems.append(problem._replace(severity=Severity.WARNING))
            return signature
        suggest = len(self.problems) < _MOST_SUGGESTIONS
        raise _MistakeError(explain_name(tokens, index, role, variant, suggest=suggest))

    def _check_case(self, word: Token) -> None:
        if self._minds_case and word.text != (lower := word.text.lower()):
            message = "Creatures 1 reads only lower case"
            self.problems.append(word.problem(ProblemKind.LETTER_CASE, message, f"write {lower}"))

    def _condition(self, command: Call) -> None:
        classic = self._variant.is_classic
        while True:
            left = self._argument(command, ArgumentType.NUMBER if classic else ArgumentType.ANY)
            self._comparison(command)
            self._argument(command, ArgumentType.NUMBER if classic else _type_of(left))
            joiner = self._tokens[self._next]
            if joiner.text.lower() not in _JOINERS:
                return
            if classic:
                self._foreign(joiner, 'put one "doif" inside another')
            command.arguments.append(joiner)
            self._next += 1

    def _comparison(self, command: Call) -> None:
        token, classic = self._tokens[self._next], self._variant.is_classic
        word = token.text.lower()
        if word in COMPARISONS and classic:
            self._foreign(token, f'write "{COMPARISONS[word]}"')
        elif word in _BIT_TESTS and not classic:
            self._foreign(token, 'mask a copy of the value with "andv", and compare that')
        elif word not in COMPARISONS and word not in (*COMPARISONS.values(), *_BIT_TESTS):
            message = f'the condition of "{command.name}" needs a comparison here'
            remedy = "use eq, ne, gt, lt, ge or le"
            raise _MistakeError(token.problem(ProblemKind.ARGUMENTS, message, remedy))
        self._check_case(token)
        command.arguments.append(token)
        self._next += 1

    def _foreign(self, token: Token, remedy: str) -> None:
        message = f'{self._variant.title_of_game} has no "{token.text}"'
        self.problems.append(token.problem(ProblemKind.FOREIGN_SYNTAX, message, remedy))

    def _points(self, command: Call) -> None:
        declared, given = integer_of(command.arguments[-1]), 0
        while self._tokens[self._next].kind is TokenKind.INTEGER or (
            self._is(NameRole.VALUE, self._next) and not self._is(NameRole.COMMAND, self._next)
        ):
            self._argument(command, ArgumentType.NUMBER)
            given += 1
        if given % 2 or declared not in (None, given // 2):
            message = f'"{command.name}" needs an x and a y for each point that it announces'
            remedy = f"it has {count(given, 'coordinate')}"
            self.problems.append(command.problem(ProblemKind.ARGUMENTS, message, remedy))

    def _surplus(self, token: Token) -> Problem:
        remedy = None
        if self.commands and self.commands[-1].complete:
            last = self.commands[-1]
            remedy = f'"{last.name}" before it {_usage(last.signature)}'
        message = f"a command is needed here, not {token.text[:20]}"
        return token.problem(ProblemKind.ARGUMENTS, message, remedy)

    def _unsuitable(
        self, owner: Call, wanted: ArgumentType, found: Signature | None = None
    ) -> Problem:
        token = self._tokens[self._next]
        if token.kind is TokenKind.END or self._starts_command(self._next):
            return self._too_few(owner, wanted)
        given = f'"{found.name}", which is {_plainest(found)}' if found else token.text[:20]
        message = f'"{owner.name}" needs {wanted} here, not {given}'
        remedy = f"it {_usage(owner.signature)}"
        if owner.name in ("setv", "sets", "seta") and not self._variant.is_classic:
            remedy = '"setv" assigns a number, "sets" a string and "seta" an agent'
        elif ArgumentType.CONDITION in owner.signature.parameters:
            remedy = "both sides of a comparison must be of one type"
        return token.problem(ProblemKind.ARGUMENTS, message, remedy)

    def _too_few(self, owner: Call, wanted: ArgumentType | None = None) -> Problem:
        message = f'"{owner.name}" has too few arguments'
        message += f": {wanted} is missing" if wanted else ""
        return owner.problem(ProblemKind.ARGUMENTS, message, f"it {_usage(owner.signature)}")

    def _recover(self, problem: Problem) -> None:
        # A command that is short of an argument takes the next line's `pose` or `targ` for a
        # value, and the mistake shows only after that.
        taken = range(self._first_argument, self._next)
        fresh = filter(self._on_new_line, taken)
        swallowed = next(filter(self._starts_command, fresh), None)
        if swallowed is not None:
            self._next, self.commands[-1].complete = swallowed, False
            self.commands[-1].end = self._tokens[swallowed - 1].end
            problem = self._too_few(self.commands[-1])
        self.problems.append(problem)
        if not self._starts_command(self._next):
            self._skip_rest_of_command()
        self._first_argument = len(self._tokens)

    def _skip_rest_of_command(self) -> None:
        mistaken = self._next
        while (token := self._tokens[self._next]).kind is not TokenKind.END:
            if self._next > mistaken and token.kind is TokenKind.WORD:
                if self._starts_command(self._next):
                    return
                if self._on_new_line(self._next) and not self._is(NameRole.VALUE, self._next):
                    return
            self._next += 1

    def _starts_command(self, index: int) -> bool:
        """Whether a command is the likeliest reading of what stands at `index`."""
        if not self._is(NameRole.COMMAND, index):
            return False
        return self._on_new_line(index) or not self._is(NameRole.VALUE, index)

    def _is(self, role: NameRole, index: int) -> bool:
        return signature_at(self._tokens, index, role, self._variant) is not None

    def _on_new_line(self, index: int) -> bool:
        token = self._tokens[index]
        gap = token.source.text[self._tokens[index - 1].end : token.start] if index else "\n"
        return any(mark in gap for mark in "\n\r,")


def _type_of(node: Call | Token) -> ArgumentType:
    if isinstance(node, Call):
        return _plainest(node.signature)
    return ArgumentType.STRING if node.kind is TokenKind.STRING else ArgumentType.NUMBER


def _plainest(signature: Signature) -> ArgumentType:
    """The one type that a value has, or ANY if it can have several."""
    types = signature.serves_as - {ArgumentType.ANY}
    return next(iter(types)) if len(types) == 1 else ArgumentType.ANY


def _usage(signature: Signature) -> str:
    parameters = signature.parameters
    if len(parameters) < 2:
        return f"takes {parameters[0] if parameters else 'no arguments'}"
    if set(parameters) == {ArgumentType.NUMBER}:
        return f"takes {len(parameters)} numbers"
    return f"takes {', '.join(parameters[:-1])} and {parameters[-1]}"


def parse(
    text: str, variant: Variant, limits: Limits = DEFAULT_LIMITS, *, stored: bool | None = None
) -> Program:
    """Any text gives a program, with its mistakes in `problems`. Only a `LimitError` is raised.

    `stored` says whether Creatures 1 or 2 code is in the form that the game runs, where every
    separator counts. By default a single line is taken to be.
    """
    limits.check("text_bytes", len(text), "the script's length")
    stored = variant.is_classic and (looks_stored(text) if stored is None else stored)
    program = _parse(SourceText(text), variant, limits, stored=stored)
    if variant is Variant.C3 and program.errors:
        # A few names are in both games, but with other arguments or types.
        docked = _parse(program.source, Variant.DS, limits, stored=False)
        if not docked.errors:
            return replace(docked, variant=variant, problems=[*map(_if_docked, program.problems)])
    return program


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """A tree has no cycles, and searching it over and over as it grows makes long scripts slow."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_cycle_collection()
def _parse(source: SourceText, variant: Variant, limits: Limits, *, stored: bool) -> Program:
    lexed = tokenize(source, variant, stored=stored)
    reader = CommandReader(lexed.tokens, variant, limits)
    reader.read()
    sections = split_sections(reader.commands, stored=stored)
    problems = lexed.problems + reader.problems
    for section in sections:
        problems += section_problems(section, variant, limits)
    problems.sort(key=lambda problem: problem.start)
    return Program(source, variant, stored, reader.commands, sections, lexed.comments, problems)


def _if_docked(problem: Problem) -> Problem:
    if problem.kind is ProblemKind.WRONG_GAME:
        return problem
    message = f"this is valid in Docking Station, but in Creatures 3 {problem.message}"
    return problem._replace(kind=ProblemKind.WRONG_GAME, message=message, severity=Severity.WARNING)
