"""Writing one ported script. This is all that a rule may use."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field

from cobsmith.caos.classifier import LARGEST_INTEGER, Classifier
from cobsmith.caos.syntax.tree import (
    Argument,
    Call,
    Command,
    Node,
    ScriptSlice,
    Variable,
    integer_of,
)
from cobsmith.porting.notes import TODO, Fit, Note
from cobsmith.porting.spare import SpareVariables
from cobsmith.porting.translate.lessons import Lessons
from cobsmith.porting.translate.output import (
    Nest,
    Piece,
    add_guarded,
    choice,
    code_lines,
    comment,
    decimal,
    is_code,
)
from cobsmith.porting.translate.reading import old_code, subject_of
from cobsmith.porting.translate.state import NOBODY, NULL, ZERO, Operand, Sort, State, Who, literal
from cobsmith.porting.translate.survey import OwnClass, Survey

CommandRule = Callable[["Writer", Command], None]
ValueRule = Callable[["Writer", Call], Operand]
SetterRule = Callable[["Writer", Call, Operand], None]

_LASTING = frozenset({"from", "norn"})
"""Agents that are the same whatever TARG is."""
_UNDOING_A_GUARD = (
    *("targ", "new:", "rtar", "star", "enum", "esee", "etch", "gsub", "kill"),
    *("wait", "over", "slow"),
)


@dataclass
class Rules:
    """Functions by the classic names that they translate. A rule goes by its function's name."""

    commands: dict[str, CommandRule] = field(default_factory=dict)
    values: dict[str, ValueRule] = field(default_factory=dict)
    setters: dict[str, SetterRule] = field(default_factory=dict)
    """For what `setv` assigns to."""

    def include(self, other: "Rules") -> None:
        self.commands |= other.commands
        self.values |= other.values
        self.setters |= other.setters

    def command(self, *names: str) -> Callable[[CommandRule], CommandRule]:
        return lambda rule: self.commands.update(dict.fromkeys(names, rule)) or rule

    def value(self, *names: str) -> Callable[[ValueRule], ValueRule]:
        return lambda rule: self.values.update(dict.fromkeys(names, rule)) or rule

    def setter(self, *names: str) -> Callable[[SetterRule], SetterRule]:
        return lambda rule: self.setters.update(dict.fromkeys(names, rule)) or rule


@dataclass
class _Needs:
    """What one classic command turns out to need."""

    command: Node | None = None
    tests: list[str] = field(default_factory=list)
    """Each inside the one before, since a condition has no short circuit."""
    why_hopeless: str | None = None
    """Set if TARG is sure to fail a test."""
    temporaries: int = 0


class Writer:
    def __init__(
        self,
        rules: Rules,
        survey: Survey,
        lessons: Lessons,
        own: OwnClass | None,
        event: int | None,
        scripts: Sequence[ScriptSlice],
    ) -> None:
        """`event` is the later number. It and `own` are None for install code."""
        self.rules, self.survey, self.lessons = rules, survey, lessons
        self.own, self.event, self.scripts = own, event, scripts
        self.identity = (own, event, *scripts)
        self.spare = SpareVariables("va", scripts)
        self.helpers: dict[str, list[Piece]] = {}
        self.pieces: list[Piece] = []
        # Classic install code belongs to the selected creature.
        owner = Who(Sort.OWN if own else Sort.CREATURE, own, exists=bool(own), is_owner=True)
        self.owner = Operand("ownr" if own else "norn", who=owner)
        self.state = State(owner)
        self.starts_on_norn = False
        """Whether install code relies on the TARG that it started with."""
        self.origins: dict[str, int] = {}
        """The coordinates in Albia that stand for the injector, and for the floor below it."""
        self.tidy_up: Callable[[], None] = lambda: None
        """Writes what has to run wherever the script ends."""
        self._needs = _Needs()
        self._rule = "script"

    @property
    def is_install(self) -> bool:
        return self.own is None

    @property
    def targ(self) -> Who:
        return self.state.targ

    def has_command(self, name: str) -> bool:
        """Whether the classic code has it."""
        return any(command.name == name for each in self.scripts for command in each.commands)

    def retarget(self, who: Who) -> None:
        present = self.state.present & _LASTING
        self.state = self.state.on_another_part()._replace(targ=who, present=present)

    def return_to_owner(self) -> None:
        """Note the TARG that `next` leaves."""
        self.retarget(self.owner.who if self.own and self.owner.who else NOBODY)

    # Code

    def emit(self, *lines: str) -> None:
        self.pieces += lines

    def explain(self, text: str) -> None:
        self.pieces += comment(text)

    def keep_comments(self, node: Node | None) -> None:
        """Carry over what the author wrote about a command."""
        self.pieces += self.survey.classic.comments.get(node, ()) if node else ()

    @contextmanager
    def apart(self) -> Iterator[list[Piece]]:
        """Collect what is written, for the caller to put in its place."""
        outer, self.pieces = self.pieces, []
        yield self.pieces
        self.pieces = outer

    @contextmanager
    def nest(self, head: str, closer: str | None = "endi") -> Iterator[None]:
        with self.apart() as body:
            yield
        self.pieces.append(Nest(head, body, closer))

    @contextmanager
    def when(self, *tests: str | None) -> Iterator[None]:
        """Run the code only if all the tests hold. None stands for a test that is not needed."""
        before, condition = self.state, " and ".join(filter(None, tests))
        with self.apart() as body:
            yield
        if condition and any(map(is_code, body)):
            self.pieces.append(Nest(f"doif {condition}", body))
            self.state = before.join(self.state)
        else:
            self.pieces += body

    def when_present(self, code: str, who: Who) -> AbstractContextManager[None]:
        """Run the code only if this agent is not null."""
        if code == "targ":
            self.need_targ()
        elif not who.exists:
            self.hurry()
            return self.when(f"{code} ne null")
        return nullcontext()

    def temporary(self) -> str:
        """A variable that is free until the end of this classic command."""
        self._needs.temporaries += 1
        return self.spare.named(self._needs.temporaries)

    def call_helper(self, label: str, purpose: str, lines: Sequence[Piece]) -> None:
        """The label must be longer than the four characters of a classic label."""
        self.helpers[label] = ["", *comment(purpose), Nest(f"subr {label}", [*lines], "retn")]
        self.emit(f"gsub {label}")

    def stop(self) -> None:
        if self.state.is_reachable:
            self.tidy_up()
            self.emit("stop")
            self.state = self.state._replace(is_reachable=False)

    def hurry(self) -> None:
        """Let nothing else happen until the script next waits."""
        if not self.state.is_instant:
            self.emit("inst")
            self.state = self.state._replace(is_instant=True, may_be_instant=True)

    def lock(self, *, is_on: bool = True) -> None:
        if not (is_on and self.state.is_locked):
            self.emit("lock" if is_on else "unlk")
            self.state = self.state._replace(is_locked=is_on)

    @contextmanager
    def borrowing_targ(self) -> Iterator[None]:
        """For code that changes TARG where the classic command did not."""
        is_owner = self.targ.is_owner and not self.is_install
        kept = "ownr" if is_owner else self.temporary()
        self.hurry()
        self.emit(*[] if is_owner else [f"seta {kept} targ"])
        yield
        self.emit(f"targ {kept}")

    # Guards

    @contextmanager
    def translating(self, statement: Node) -> Iterator[None]:
        """Translate one command or block, inside the guards that it turns out to need."""
        outer, needs, before = self._needs, _Needs(next(statement.leaves())), self.state
        self._needs = needs
        with self.apart() as body:
            yield
        if needs.why_hopeless:
            self.state = before
            with self.applying("wrong-target"):
                self.drop(needs.why_hopeless, statement)
        elif needs.tests and any(map(is_code, body)):
            after, self.state = self.state, before
            self.hurry()
            self.state = self.state.join(after)
            lasts = not any(line.startswith(_UNDOING_A_GUARD) for line in code_lines(body))
            for test in reversed(needs.tests):
                body = [guard := Nest(f"doif {test}", body, is_open_guard=lasts)]
            add_guarded(self.pieces, guard)
        else:
            self.pieces += body
            self.state = before if needs.tests else self.state
        self._needs = outer

    @property
    def statement(self) -> Node | None:
        """The command that is being translated, or the head of the block."""
        return self._needs.command

    @property
    def is_guarded(self) -> bool:
        return bool(self._needs.tests)

    def guard(self, test: str) -> None:
        """Run the whole command only if a test of TARG holds, with no turn in between."""
        if test not in self._needs.tests:
            self._needs.tests.append(test)
        self.state = self.state._replace(is_instant=True, may_be_instant=True)

    def use_targ(self) -> None:
        self.starts_on_norn |= self.is_install and self.targ.is_owner

    def need_targ(self) -> None:
        self.use_targ()
        if self.targ.sort is Sort.NOBODY:
            self._needs.why_hopeless = "there is no object here to act on"
        if not self.targ.exists:
            self.guard("targ ne null")
            self.state = self.state._replace(targ=self.targ._replace(exists=True))

    def need_creature(self) -> None:
        self.need_targ()
        if self.targ.sort in (Sort.OWN, Sort.HAND):
            self._needs.why_hopeless = "it is meant for a creature, and has no creature to act on"
        if self.targ.sort is not Sort.CREATURE:
            self.guard("crea targ eq 1")

    def for_own_targ(self, write: Callable[[OwnClass], None]) -> None:
        """For a command whose translation depends on which of the add-on's objects TARG is."""
        if self.targ.own:
            own = self.targ.own
            self.need_targ()
            write(own)
        elif self.targ.sort is Sort.ANY and self.survey.ported:
            self.need_targ()
            self.approximate("only the add-on's own objects are affected")
            for own in self.survey.ported:
                with self.when(classifier_test(own.new)):
                    write(own)
        elif self.targ.is_outsider:
            self.drop("it acts on an agent that is not the add-on's, and works otherwise now")
        else:
            self.drop("there is no object here to act on")

    # Values

    @contextmanager
    def applying(self, rule: object) -> Iterator[None]:
        """Notes now carry the name of this rule, or of this function."""
        outer = self._rule
        self._rule = getattr(rule, "__name__", str(rule)).replace("_", "-")
        yield
        self._rule = outer

    def value(self, node: Argument) -> Operand:
        """A number or an agent, whichever it is."""
        if not isinstance(node, Call):
            return literal(integer_of(node) or 0)
        rule = self.rules.values.get(node.signature.name)
        if rule is None:
            return self.stand_in(f'"{node.name}" cannot be read')
        with self.applying(rule):
            return rule(self, node)

    def number(self, node: Argument) -> Operand:
        return self.as_number(self.value(node))

    def as_number(self, value: Operand) -> Operand:
        """An integer in the classic units."""
        if value.who:
            return value.twin or self.stand_in("an agent is not a number any more")
        if value.scale is None:
            return value
        variable = self.computed(value.code)
        if value.scale == 1:
            # A distance has no limit, and would overflow as an integer.
            self.clamp(Operand(variable, low=0), 0, int(value.high))
        else:
            self.emit(f"mulv {variable} {decimal(value.scale)}")
        self.emit(f"setv {variable} ftoi {variable}")
        return Operand(variable, value.low, value.high)

    def agent(self, node: Argument) -> tuple[str, Who]:
        return self.as_agent(self.value(node))

    def as_agent(self, value: Operand) -> tuple[str, Who]:
        if not value.who and not value.twin and value.constant != 0:
            value = self.stand_in("a number is not an agent any more", NULL)
        value = value if value.who else value.twin or NULL
        who = value.who or NOBODY
        return value.code, who._replace(exists=who.exists or value.code in self.state.present)

    def computed(self, start: str, *steps: tuple[str, object]) -> str:
        """A variable with a value after steps such as `("mulv", 2)`."""
        variable = self.temporary()
        self.emit(f"setv {variable} {start}")
        self.emit(*(f"{operation} {variable} {amount}" for operation, amount in steps))
        return variable

    def changeable(self, code: str) -> str:
        """A variable with this value, which the classic command does not need unchanged."""
        temporaries = map(self.spare.named, range(1, self._needs.temporaries + 1))
        return code if code in temporaries else self.computed(code)

    def steady(self, node: Argument) -> Operand:
        """A number that will not change between a test of it and its use."""
        value = self.number(node)
        is_read_from_the_world = isinstance(node, Call) and not isinstance(node, Variable)
        if is_read_from_the_world and not value.code.removeprefix("va").isdecimal():
            return value._replace(code=self.computed(value.code))
        return value

    def scaled(self, value: Operand, factor: float) -> str:
        if value.constant is None:
            return self.computed(value.code, ("mulv", decimal(factor, 6)))
        return decimal(max(-LARGEST_INTEGER, min(value.constant * factor, LARGEST_INTEGER)))

    def within(self, value: Operand, low: int, high: int) -> Operand:
        """The nearest number in a range."""
        if value.constant is not None:
            return literal(max(low, min(value.constant, high)))
        if not value.tests_for(low, high):
            return value
        return self.clamp(value._replace(code=self.changeable(value.code)), low, high)

    def clamp(self, variable: Operand, low: int, high: int) -> Operand:
        code = variable.code
        limits = [("lt", low)] * (variable.low < low) + [("gt", high)] * (variable.high > high)
        self.pieces += choice(*((f"{code} {op} {n}", [f"setv {code} {n}"]) for op, n in limits))
        return Operand(code, low, high)

    # Notes

    def approximate(self, message: str) -> None:
        self.pieces.append(Note(Fit.APPROXIMATE, self._rule, message))

    def omit(self, message: str) -> None:
        """Drop something that leaves no gap worth a comment."""
        self.pieces.append(Note(Fit.DROPPED, self._rule, message))

    def drop(self, reason: str, node: Node | None = None) -> None:
        """Leave a command out, or else `node`. The port works without it."""
        node = node or self.statement
        first = next(node.leaves()) if node else None
        name = subject_of(first) if isinstance(first, Command) else "code"
        self.omit(f'"{name}" is left out: {reason}')
        self.explain(f"Left out: {reason}.")
        self.quote(node)

    def todo(self, reason: str, node: Node | None = None) -> None:
        """Quote a command, or else `node`, for a person to deal with."""
        self.pieces.append(Note(Fit.TODO, self._rule, reason))
        self.emit(f"* {TODO} {reason}")
        self.quote(node or self.statement)

    def stand_in(self, reason: str, value: Operand = ZERO) -> Operand:
        self.todo(f"{reason}, so {value.code} stands in")
        return Operand(value.code, who=value.who)

    def quote(self, node: Node | None) -> None:
        for line in old_code(node) if node else ():
            self.pieces += comment(line, indent="  ")


def classifier_test(classifier: Classifier, *, matches: bool = True) -> str:
    """Whether TARG is of a class, or whether it is not. 0 is a wildcard."""
    operator, joiner = ("eq", " and ") if matches else ("ne", " or ")
    parts = zip(("fmly", "gnus", "spcs"), classifier, strict=True)
    return joiner.join(f"{name} {operator} {number}" for name, number in parts if number)
