"""Reading tokens as commands with their arguments.

The table of signatures directs the reading. Nested calls wait on a list rather than on Python's
stack, so no input can overflow it. A mistake ends its command only: reading goes on at the next
place where a command seems to start, and the text between becomes an `Error` node.
"""

from bisect import bisect_left
from sys import intern

from cobsmith.caos.commands import VALUE_TYPES, ArgumentType, NameRole, Signature, table_for
from cobsmith.caos.problems import MOST_PROBLEMS, Problem, ProblemKind
from cobsmith.caos.syntax import errors
from cobsmith.caos.syntax.blocks import check_depth, nest
from cobsmith.caos.syntax.lexer import Tokens
from cobsmith.caos.syntax.literals import ACCEPTED_CLASSIC_KINDS, ACCEPTED_KINDS, literal_problem
from cobsmith.caos.syntax.pieces import (
    BIT_TESTS,
    JOINERS,
    OPERATOR_WORDS,
    OPERATORS,
    Piece,
    TokenKind,
)
from cobsmith.caos.syntax.reuse import Reuse
from cobsmith.caos.syntax.tree import (
    Anchor,
    Call,
    Command,
    Comment,
    Comparison,
    Condition,
    Error,
    Leaf,
    Operand,
    ScriptSlice,
    Token,
    Variable,
    integer_of,
    type_of,
)
from cobsmith.diagnostics import Severity, count
from cobsmith.limits import Limits
from cobsmith.profiles.games import Variant

_REACH = 200
"""How far past an anchor a command may start, which leaves most arguments within 256 of it."""
# Looking for a near match is slow, and text with this many mistakes is hardly CAOS.
_MOST_SUGGESTIONS = 50
# Looking up an enumeration's member is slow, and these are needed for every token.
_WORD, _END, _NUMBER = TokenKind.WORD, TokenKind.END, ArgumentType.NUMBER
_NUMERIC = frozenset({_NUMBER, ArgumentType.ANY})
_CONDITION, _POINTS, _VARIABLE = ArgumentType.CONDITION, ArgumentType.POINTS, ArgumentType.VARIABLE


class _MistakeError(Exception):
    def __init__(self, problem: Problem) -> None:
        self.problem = problem


class CommandReader:
    def __init__(self, tokens: Tokens, variant: Variant, limits: Limits) -> None:
        self.statements: list[Command | Error] = []
        self.problems: list[Problem] = []
        self._tokens = tokens
        self._variant = variant
        self._limits = limits
        table = table_for(variant)
        self._find_command = table[NameRole.COMMAND].find
        self._find_value = table[NameRole.VALUE].find
        self._find_variable = table[NameRole.VARIABLE].find
        self._classic = variant.is_classic
        self._accepted = ACCEPTED_CLASSIC_KINDS if self._classic else ACCEPTED_KINDS
        self._next = 0
        self._anchor = Anchor(tokens.source, 0)

    def read(self, most_mistakes: int = MOST_PROBLEMS) -> None:
        last, mistakes = len(self._tokens.pieces) - 1, 0
        while self._next < last and mistakes < most_mistakes:
            try:
                self._command()
            except _MistakeError as mistake:
                mistakes += 1
                self._recover(mistake.problem)
        self._skip_to(last)

    def finish(self) -> tuple[list[Command | Error], str, list[Comment], list[Problem]]:
        """The tokens are let go, since a long script has many."""
        tokens = self._tokens
        del self._tokens
        return self.statements, tokens.trailing, tokens.comments, tokens.problems + self.problems

    def nested(self, script: ScriptSlice, problems: list[Problem]) -> ScriptSlice:
        problems += nest(script, self._variant, self._limits)
        return script

    def _command(self) -> None:
        tokens, index = self._tokens, self._next
        piece, start = tokens.pieces[index], tokens.starts[index]
        if signature := self._find_command(name := piece.text):
            self._next = index + 1
        elif piece.kind is _WORD:
            signature, name, piece = self._unusual_name(NameRole.COMMAND)
        else:
            raise _MistakeError(errors.surplus(tokens[index], self.statements[-1:]))
        if (distance := start - self._anchor.offset) > _REACH:
            self._anchor, distance = Anchor(tokens.source, start), 0
        command = Command(piece, self._anchor, distance, signature, name, (), None, False)
        self.statements.append(command)
        for wanted in signature.grammar:
            if wanted is _CONDITION:
                self._condition(command)
            elif wanted is _POINTS:
                self._points(command)
            else:
                command.operands += (argument := self._operand(command, wanted),)
                if isinstance(argument, Call) and argument.signature.grammar:
                    self._fill(argument)
                    if not argument.signature.serves_as:
                        break  # As in `setv cls2 2 6 200`, the variable has taken the values.
        command.complete = True

    def _fill(self, call: Call) -> None:
        """Read the arguments of a call, with all of their own."""
        unfinished = [call]
        while unfinished:
            call = unfinished[-1]
            for wanted in call.signature.grammar[len(call.operands) :]:
                call.operands += (inner := self._operand(call, wanted),)
                if isinstance(inner, Call):
                    unfinished.append(inner)
                    check_depth(len(unfinished), inner, self._limits)
                    break
            else:
                unfinished.pop()

    def _operand(self, owner: Call, wanted: ArgumentType) -> Call | Piece:
        """A literal, or a call that has none of its arguments yet."""
        tokens, index = self._tokens, self._next
        piece = tokens.pieces[index]
        if piece.kind in self._accepted[wanted]:
            self._next = index + 1
            # Most arguments are small numbers, with which nothing can be wrong.
            plain = wanted in _NUMERIC and piece.integer is not None and len(piece.text) < 10
            if not plain and (problem := literal_problem(tokens[index], wanted, self._variant)):
                self.problems.append(problem)
            return piece
        is_assigned = wanted is _VARIABLE
        if piece.kind is not _WORD or not (is_assigned or wanted in VALUE_TYPES):
            raise _MistakeError(self._unsuitable(owner, wanted))
        name = piece.text
        if signature := (self._find_variable if is_assigned else self._find_value)(name):
            self._next = index + 1
        else:
            signature, name, piece = self._unusual_operand(owner, wanted)
        if not is_assigned and wanted not in signature.serves_as:
            self._next = index
            raise _MistakeError(self._unsuitable(owner, wanted, name, signature))
        node = Variable if signature.is_variable else Call
        anchor = self._anchor
        return node(piece, anchor, tokens.starts[index] - anchor.offset, signature, name)

    def _unusual_operand(self, owner: Call, wanted: ArgumentType) -> tuple[Signature, str, Piece]:
        try:
            return self._unusual_name(NameRole.VARIABLE if wanted is _VARIABLE else NameRole.VALUE)
        except _MistakeError as mistake:
            if self._starts_command(self._next):
                raise _MistakeError(self._too_few(owner, wanted)) from None
            if wanted is ArgumentType.STRING:
                word = self._tokens[self._next].text
                mistake.problem = errors.perhaps_unquoted(mistake.problem, word)
            raise

    def _unusual_name(self, role: NameRole) -> tuple[Signature, str, Piece]:
        """Read a name that is not one word in lower case: its signature, name and spelling."""
        tokens, index, variant = self._tokens, self._next, self._variant
        name, signature = errors.look_up(tokens, index, role, variant)
        if signature is None and variant is Variant.C3:
            name, signature = errors.look_up(tokens, index, role, Variant.DS)
            if signature:
                # Only a warning: it works in a docked game, and perhaps after a patch.
                problem = errors.wrong_game(tokens[index], name, variant, [Variant.DS])
                self.problems.append(problem._replace(severity=Severity.WARNING))
        if signature is None:
            suggest = len(self.problems) < _MOST_SUGGESTIONS
            raise _MistakeError(errors.explain_name(tokens, index, role, variant, suggest=suggest))
        self._next += signature.words
        if variant is Variant.C1:
            for word in range(index, self._next):
                self._check_case(tokens[word])
        return signature, intern(name), tokens.joined(index, self._next)

    def _check_case(self, word: Token) -> None:
        if self._variant is Variant.C1 and word.text != (lower := word.text.lower()):
            message = "Creatures 1 reads only lower case"
            self.problems.append(word.problem(ProblemKind.LETTER_CASE, message, f"write {lower}"))

    def _condition(self, command: Command) -> None:
        parts: list[Operand] = []
        command.operands += (condition := Condition(self._anchor, self._distance(), parts),)
        while True:
            sides: list[Operand] = []
            parts.append(comparison := Comparison(self._anchor, self._distance(), sides))
            left = self._side(command, sides, ArgumentType.ANY)
            sides.append(self._operator(command))
            self._side(command, sides, type_of(left))
            comparison.operands = tuple(sides)  # A list has room to spare.
            if (joiner := self._tokens.pieces[self._next]).text.lower() not in JOINERS:
                condition.operands = tuple(parts)
                return
            parts.append(joiner)
            if self._classic:
                self._foreign('put one "doif" inside another')
            self._next += 1

    def _distance(self) -> int:
        """From the anchor to the trivia of the next token."""
        return self._tokens.end(self._next - 1) - self._anchor.offset

    def _side(self, command: Command, sides: list[Operand], wanted: ArgumentType) -> Call | Piece:
        sides.append(side := self._operand(command, _NUMBER if self._classic else wanted))
        if isinstance(side, Call) and side.signature.grammar:
            self._fill(side)
        return side

    def _operator(self, command: Command) -> Piece:
        tokens, index = self._tokens, self._next
        piece = tokens.pieces[index]
        word = piece.text.lower()
        if word not in OPERATORS:
            has_ended = piece.kind is _END or self._starts_command(index)
            raise _MistakeError(errors.no_comparison(command, None if has_ended else tokens[index]))
        if word in OPERATOR_WORDS and self._classic:
            self._foreign(f'write "{OPERATOR_WORDS[word]}"')
        elif word in BIT_TESTS and not self._classic:
            self._foreign('mask a copy of the value with "andv", and compare that')
        if word != piece.text:
            self._check_case(tokens[index])
        self._next += 1
        return piece

    def _foreign(self, remedy: str) -> None:
        token = self._tokens[self._next]
        message = f'{self._variant.title_of_game} has no "{token.text}"'
        self.problems.append(token.problem(ProblemKind.FOREIGN_SYNTAX, message, remedy))

    def _points(self, command: Command) -> None:
        declared = integer_of(command.operands[-1])
        coordinates: list[Operand] = []
        try:
            while self._tokens.kind(self._next) is TokenKind.INTEGER or (
                self._is(NameRole.VALUE, self._next) and not self._is(NameRole.COMMAND, self._next)
            ):
                coordinates.append(coordinate := self._operand(command, _NUMBER))
                if isinstance(coordinate, Call):
                    self._fill(coordinate)
        finally:
            command.operands += tuple(coordinates)
        given = len(coordinates)
        if given % 2 or declared not in (None, given // 2):
            message = f'"{command.name}" needs an x and a y for each point that it announces'
            remedy = f"it has {count(given, 'coordinate')}"
            self.problems.append(command.problem(ProblemKind.ARGUMENTS, message, remedy))

    def _unsuitable(
        self, owner: Call, wanted: ArgumentType, name: str = "", found: Signature | None = None
    ) -> Problem:
        token = self._tokens[self._next]
        if token.kind is _END or self._starts_command(self._next):
            return self._too_few(owner, wanted)
        given = f'"{name}", which is {found.sole_type.phrase}' if found else token.text[:20]
        return errors.unsuitable(token, given, owner, wanted, self._variant)

    def _too_few(self, owner: Call, wanted: ArgumentType) -> Problem:
        _drop_tail(owner, self._tokens.starts[self._next])
        return errors.too_few(owner, wanted)

    def _recover(self, problem: Problem) -> None:
        command = self.statements[-1] if self.statements else None
        if isinstance(command, Command):
            # A command that is short of an argument takes the next line's `pose` or `targ` for a
            # value, and the mistake shows only after that.
            starts = self._tokens.starts
            taken = (bisect_left(starts, leaf.offset) for leaf in list(command.leaves())[1:])
            swallowed = next(filter(self._starts_line_and_command, taken), None)
            if swallowed is not None:
                self._next, command.complete = swallowed, False
            _drop_tail(command, starts[self._next])
            problem = problem if swallowed is None else errors.too_few(command)
        self.problems.append(problem)
        if not self._starts_command(self._next):
            self._skip_to(self._next_command())

    def _next_command(self) -> int:
        """The index of the first token after the present one that seems to start a command."""
        last = len(self._tokens.pieces) - 1
        for index in range(self._next + 1, last):
            if self._tokens.kind(index) is _WORD and (
                self._starts_command(index)
                or (self._on_new_line(index) and not self._is(NameRole.VALUE, index))
            ):
                return index
        return last

    def _skip_to(self, index: int) -> None:
        tokens, first = self._tokens, self._next
        if first < index:
            start = tokens.starts[first]
            text = tokens.source.text[start : tokens.end(index - 1)]
            piece = Piece(tokens.pieces[first].trivia, text, _WORD)
            self.statements.append(Error(piece, Anchor(tokens.source, start), 0))
            self._next = index

    def _starts_line_and_command(self, index: int) -> bool:
        return self._on_new_line(index) and self._is(NameRole.COMMAND, index)

    def _starts_command(self, index: int) -> bool:
        """Whether a command is the likeliest reading of what stands at `index`."""
        if not self._is(NameRole.COMMAND, index):
            return False
        return self._on_new_line(index) or not self._is(NameRole.VALUE, index)

    def _is(self, role: NameRole, index: int) -> bool:
        return errors.look_up(self._tokens, index, role, self._variant)[1] is not None

    def _on_new_line(self, index: int) -> bool:
        gap = self._tokens.pieces[index].trivia
        return index == 0 or "\n" in gap or "\r" in gap or "," in gap


class ReusingReader(CommandReader):
    """Reads only what `reuse` lacks. Whatever has a problem is read anew each time."""

    def __init__(self, reuse: Reuse, variant: Variant, limits: Limits) -> None:
        super().__init__(reuse.tokens, variant, limits)
        self._reuse = reuse

    def nested(self, script: ScriptSlice, problems: list[Problem]) -> ScriptSlice:
        known, statements = len(problems), (script.header, *script.body, script.closer)
        earlier = self._reuse.earlier_scripts.pop(statements, None)
        script = earlier or super().nested(script, problems)
        if len(problems) == known:
            self._reuse.scripts[statements] = script
        return script

    def _command(self) -> None:
        first, known = self._next, len(self.problems)
        if sound := self._reuse.commands.get(first):
            self.statements.append(sound.command)
            self._next += sound.length
            return
        self._anchor = Anchor(self._tokens.source, self._tokens.starts[first])
        super()._command()
        if len(self.problems) == known and isinstance(command := self.statements[-1], Command):
            self._reuse.keep_command(command, first, self._next)

    def _recover(self, problem: Problem) -> None:
        if self.statements and isinstance(command := self.statements[-1], Command):
            self._reuse.drop_command(command)  # Recovering may cut it short.
        super()._recover(problem)


def _drop_tail(call: Call, offset: int) -> None:
    """Drop the arguments from `offset` on, and a condition or comparison that is left empty."""
    for node in reversed(list(call.walk())):
        if isinstance(node, Call | Condition | Comparison):
            kept = (
                each.offset < offset if isinstance(each, Leaf) else bool(each.operands)
                for each in node.arguments
            )
            node.keep_first(sum(kept))
