"""Reading commands from tokens, as the table of signatures directs.

Nested calls wait on a list rather than on Python's stack, so no input can overflow it. A mistake
ends its command only: reading goes on at the next place where a command seems to start.
"""

from cobsmith.caos.explain import explain_name, signature_at, wrong_game
from cobsmith.caos.lexer import name_at
from cobsmith.caos.literals import ACCEPTED_CLASSIC_KINDS, ACCEPTED_KINDS, literal_problem
from cobsmith.caos.problems import MOST_PROBLEMS, Problem, ProblemKind
from cobsmith.caos.syntax import Call, Kind, Literal, Node, integer_of
from cobsmith.caos.table import VALUE_TYPES, Role, Signature, Type, table_for
from cobsmith.caos.variant import Variant
from cobsmith.diagnostics import NOWHERE, Severity, count
from cobsmith.limits import Limits

COMPARISONS = {"=": "eq", "<>": "ne", ">": "gt", "<": "lt", ">=": "ge", "<=": "le"}
_BIT_TESTS = ("bt", "bf")
_JOINERS = ("and", "or")
# Looking for a near match is slow, and text with this many mistakes is hardly CAOS.
_MOST_SUGGESTIONS = 50


class _MistakeError(Exception):
    def __init__(self, problem: Problem) -> None:
        self.problem = problem


class CommandReader:
    def __init__(self, tokens: list[Literal], variant: Variant, limits: Limits) -> None:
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
        while self._tokens[self._next].kind is not Kind.END and mistakes < MOST_PROBLEMS:
            try:
                self._command()
            except _MistakeError as mistake:
                mistakes += 1
                self._recover(mistake.problem)

    def _command(self) -> None:
        token = self._tokens[self._next]
        if token.kind is not Kind.WORD:
            raise _MistakeError(self._surplus(token))
        command = self._name(Role.COMMAND)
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
            if wanted is Type.CONDITION:
                self._condition(command)
            elif wanted is Type.POINTS:
                self._points(command)
            else:
                argument = self._argument(command, wanted)
                if isinstance(argument, Call) and not argument.signature.serves_as:
                    return  # As in `setv cls2 2 6 200`, the variable has taken the values.

    def _argument(self, owner: Call, wanted: Type) -> Call | Literal:
        """Read one argument of `owner`, with all of its own."""
        argument = self._operand(owner, wanted)
        if isinstance(argument, Literal) or not argument.signature.parameters:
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

    def _operand(self, owner: Call, wanted: Type) -> Call | Literal:
        """Add a literal to the arguments of `owner`, or a call that has none of its own yet."""
        token = self._tokens[self._next]
        operand: Call | Literal = token
        if token.kind in self._accepted[wanted]:
            self._next += 1
            # Most arguments are small numbers, with which nothing can be wrong.
            plain = wanted is Type.NUMBER and token.text.isdigit() and len(token.text) < 10
            if not plain and (problem := literal_problem(token, wanted, self._variant)):
                self.problems.append(problem)
        elif token.kind is Kind.WORD and (wanted in VALUE_TYPES or wanted is Type.VARIABLE):
            operand = self._named_operand(owner, wanted)
        else:
            raise _MistakeError(self._unsuitable(owner, wanted))
        owner.arguments.append(operand)
        return operand

    def _named_operand(self, owner: Call, wanted: Type) -> Call:
        index = self._next
        try:
            call = self._name(Role.VARIABLE if wanted is Type.VARIABLE else Role.VALUE)
        except _MistakeError:
            if self._starts_command(index):
                raise _MistakeError(self._too_few(owner, wanted)) from None
            raise
        if wanted is Type.VARIABLE or wanted in call.signature.serves_as:
            return call
        self._next = index
        raise _MistakeError(self._unsuitable(owner, wanted, call.signature))

    def _name(self, role: Role) -> Call:
        vocabulary, token = self._table[role], self._tokens[self._next]
        signature = vocabulary.signatures.get(token.text) or self._unusual_name(role)
        self._next += signature.words
        end = self._tokens[self._next - 1].end
        return Call(token.source, token.start, end, signature, signature.name, [])

    def _unusual_name(self, role: Role) -> Signature:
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

    def _check_case(self, word: Literal) -> None:
        if self._minds_case and word.text != (lower := word.text.lower()):
            message = "Creatures 1 reads only lower case"
            self.problems.append(word.problem(ProblemKind.LETTER_CASE, message, f"write {lower}"))

    def _condition(self, command: Call) -> None:
        classic = self._variant.is_classic
        while True:
            left = self._argument(command, Type.NUMBER if classic else Type.ANY)
            self._comparison(command)
            self._argument(command, Type.NUMBER if classic else _type_of(left))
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

    def _foreign(self, token: Literal, remedy: str) -> None:
        message = f'{self._variant.title_of_game} has no "{token.text}"'
        self.problems.append(token.problem(ProblemKind.FOREIGN_SYNTAX, message, remedy))

    def _points(self, command: Call) -> None:
        declared, given = integer_of(command.arguments[-1]), 0
        while self._tokens[self._next].kind is Kind.INTEGER or (
            self._is(Role.VALUE, self._next) and not self._is(Role.COMMAND, self._next)
        ):
            self._argument(command, Type.NUMBER)
            given += 1
        if given % 2 or declared not in (None, given // 2):
            message = f'"{command.name}" needs an x and a y for each point that it announces'
            remedy = f"it has {count(given, 'coordinate')}"
            self.problems.append(command.problem(ProblemKind.ARGUMENTS, message, remedy))

    def _surplus(self, token: Literal) -> Problem:
        remedy = None
        if self.commands and self.commands[-1].complete:
            last = self.commands[-1]
            remedy = f'"{last.name}" before it {_usage(last.signature)}'
        message = f"a command is needed here, not {token.text[:20]}"
        return token.problem(ProblemKind.ARGUMENTS, message, remedy)

    def _unsuitable(self, owner: Call, wanted: Type, found: Signature | None = None) -> Problem:
        token = self._tokens[self._next]
        if token.kind is Kind.END or self._starts_command(self._next):
            return self._too_few(owner, wanted)
        given = f'"{found.name}", which is {_plainest(found)}' if found else token.text[:20]
        message = f'"{owner.name}" needs {wanted} here, not {given}'
        remedy = f"it {_usage(owner.signature)}"
        if owner.name in ("setv", "sets", "seta") and not self._variant.is_classic:
            remedy = '"setv" assigns a number, "sets" a string and "seta" an agent'
        elif Type.CONDITION in owner.signature.parameters:
            remedy = "both sides of a comparison must be of one type"
        return token.problem(ProblemKind.ARGUMENTS, message, remedy)

    def _too_few(self, owner: Call, wanted: Type | None = None) -> Problem:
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
        while (token := self._tokens[self._next]).kind is not Kind.END:
            if self._next > mistaken and token.kind is Kind.WORD:
                if self._starts_command(self._next):
                    return
                if self._on_new_line(self._next) and not self._is(Role.VALUE, self._next):
                    return
            self._next += 1

    def _starts_command(self, index: int) -> bool:
        """Whether a command is the likeliest reading of what stands at `index`."""
        if not self._is(Role.COMMAND, index):
            return False
        return self._on_new_line(index) or not self._is(Role.VALUE, index)

    def _is(self, role: Role, index: int) -> bool:
        return signature_at(self._tokens, index, role, self._variant) is not None

    def _on_new_line(self, index: int) -> bool:
        token = self._tokens[index]
        gap = token.source.text[self._tokens[index - 1].end : token.start] if index else "\n"
        return any(mark in gap for mark in "\n\r,")


def check_depth(depth: int, node: Node, limits: Limits) -> None:
    if depth > limits.caos_depth:
        limits.check("caos_depth", depth, "the script's nesting", node.position.within(NOWHERE))


def _type_of(node: Call | Literal) -> Type:
    if isinstance(node, Call):
        return _plainest(node.signature)
    return Type.STRING if node.kind is Kind.STRING else Type.NUMBER


def _plainest(signature: Signature) -> Type:
    """The one type that a value has, or ANY if it can have several."""
    types = signature.serves_as - {Type.ANY}
    return next(iter(types)) if len(types) == 1 else Type.ANY


def _usage(signature: Signature) -> str:
    parameters = signature.parameters
    if len(parameters) < 2:
        return f"takes {parameters[0] if parameters else 'no arguments'}"
    if set(parameters) == {Type.NUMBER}:
        return f"takes {len(parameters)} numbers"
    return f"takes {', '.join(parameters[:-1])} and {parameters[-1]}"
