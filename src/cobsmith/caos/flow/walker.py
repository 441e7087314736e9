"""Following the flow of control through a script's tree.

Branches are followed apart and joined where they meet. A loop is repeated until the state at its
head stops changing, or round by round while a counter decides it. A subroutine is followed anew
from each `gsub`. All this draws on a budget in proportion to the script's length. When the budget
is spent, or the nesting is too deep, the analysis forgets what it knew and goes on. The first pass
leaves out the statements that `idle.py` finds.
"""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.flow import agents
from cobsmith.caos.flow.assignments import assign
from cobsmith.caos.flow.commands import JUMPS, execute
from cobsmith.caos.flow.conditions import split
from cobsmith.caos.flow.endless import check_end
from cobsmith.caos.flow.idle import idle_statements
from cobsmith.caos.flow.knowledge import Knowledge
from cobsmith.caos.flow.run import Run
from cobsmith.caos.flow.state import State, join_states, unreachable, widen_states
from cobsmith.caos.flow.trace import Opaque, RiskKind, Trace
from cobsmith.caos.flow.values import AGENT, NULL, PATH, Value
from cobsmith.caos.syntax.pieces import Piece
from cobsmith.caos.syntax.tree import (
    CodeBlock,
    Command,
    Enum,
    Error,
    If,
    Loop,
    Reps,
    ScriptSlice,
    Statement,
    Subroutine,
    Variable,
)
from cobsmith.diagnostics import Severity

_STEPS_PER_COMMAND = 12
_STEPS_FOR_ANY_SCRIPT = 1500
_MOST_ROUNDS = 5
_MOST_COUNTED_ROUNDS = 40
_DEEPEST = 60
_COUNTED = ("pose", "base", "part", "pat:", "prt:", "pupt", "puhl")
_REPEATERS = frozenset({"gsub", "loop", "reps"})


def follow(script: ScriptSlice, role: ScriptRole, knowledge: Knowledge, *, checking: bool) -> Trace:
    run = Run(script, role, knowledge, checking=checking)
    Walker(run).walk()
    return Trace((*run.log, *run.first_reads.values()), run.visits if checking else ())


@dataclass
class _Frame:
    """The script itself, or a subroutine that is being followed."""

    can_return: bool
    returned: State = field(default_factory=unreachable)
    loops: list[CodeBlock] = field(default_factory=list)


class Walker:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._budget = _STEPS_FOR_ANY_SCRIPT + _STEPS_PER_COMMAND * len(run.script.commands)
        self._depth = 0
        self._frame = _Frame(can_return=False)
        self._escapes = 0
        """How often a way has been found that leaves every loop: `stop`, for instance."""
        self._active: set[Subroutine] = set()
        self._skipped: list[Subroutine] = []
        self._counted: dict[CodeBlock, bool] = {}
        self._idle = _idle(run)

    @cached_property
    def _subroutines(self) -> dict[str, Subroutine]:
        return {_label(block.head): block for block in _subroutines(self._run.script)}

    def walk(self) -> None:
        run = self._run
        self._body(run.script.body)
        done: set[Subroutine] = set()
        while self._skipped:
            if (subroutine := self._skipped.pop()) not in done:
                done.add(subroutine)
                run.state, self._frame = self._forgotten(), _Frame(can_return=True)
                self._enter(subroutine)

    def _forgotten(self) -> State:
        return self._run.state.forgotten(inst=self._run.in_one_go or None)

    def _give_up(self) -> None:
        """Pass over code that may do anything."""
        self._run.log.append(Opaque())
        self._run.state = self._forgotten()
        self._escapes += 1

    def _body(self, statements: Sequence[Statement]) -> None:
        if self._depth > _DEEPEST:
            return self._give_up()
        self._depth += 1
        run = self._run
        for statement in statements:
            if not run.state.reachable:
                break
            if statement in self._idle:
                self._budget -= 1
            elif isinstance(statement, Command):
                self._command(statement)
            elif isinstance(statement, If):
                self._if(statement)
            else:
                self._block(statement)
        self._depth -= 1
        return None

    def _block(self, statement: CodeBlock | Error) -> None:
        if isinstance(statement, Subroutine):
            self._stop()  # Running into a subroutine ends the script.
        elif isinstance(statement, CodeBlock):
            self._frame.loops.append(statement)
            {Loop: self._loop, Reps: self._reps, Enum: self._enum}[type(statement)](statement)
            self._frame.loops.pop()
        else:
            self._give_up()

    def _visit(self, command: Command) -> None:
        self._budget -= 1
        self._run.command = command
        self._run.visits.append(command)

    def _command(self, command: Command) -> list[Value]:
        self._visit(command)
        if not command.complete:
            self._give_up()
        elif command.signature.assigned:
            assign(self._run, command)
        elif command.name in JUMPS:
            self._jump(command)
        else:
            values = execute(self._run, command)
            self._escapes += not self._run.state.reachable
            return values
        return []

    def _split(self, command: Command, block: If | None = None) -> tuple[State, State]:
        self._visit(command)
        return split(self._run, command, block)

    def _stop(self) -> None:
        self._run.state = unreachable()
        self._escapes += 1

    def _if(self, block: If) -> None:
        run, guards = self._run, self._run.state.guards
        end, rest, has_escape = None, run.state, False
        for branch in block.branches:
            run.state = rest
            self._budget -= rest.size // 8
            is_else = branch.head.name == "else"
            run.state, rest = (rest, unreachable()) if is_else else self._split(branch.head, block)
            if run.state.reachable:
                self._body(branch.body)
                has_escape |= not run.state.reachable
            end = join_states(end, run.state) if end else run.state
            if not rest.reachable:
                break
        assert end
        # A run of `elif` with no `else` often covers every case, in a way that cannot be seen.
        is_rest_taken = len(block.branches) == 1 or not rest.reachable or _has_case_left(rest)
        run.state = join_states(end, rest, as_examples=(True, is_rest_taken))
        if not has_escape:
            run.state.guards = guards

    def _jump(self, command: Command) -> None:
        run, frame = self._run, self._frame
        if command.name == "dbg: asrt":
            holds, _ = split(run, command)
            if not holds.reachable:
                run.report(RiskKind.BAD_VALUE, Severity.ERROR, command, "this assertion is false")
            run.state = holds
            return
        if command.name in ("retn", "goto") and frame.loops and not run.classic:
            loop = frame.loops[-1].head.name
            message = (
                f'"{command.name}" leaves "{loop}" unfinished, which corrupts the script\'s stack'
            )
            remedy = "set a variable here, and leave after the loop"
            run.report(RiskKind.CALL_STACK, Severity.WARNING, command, message, remedy)
        if command.name == "gsub":
            self._call(command)
            return
        if command.name == "goto":
            self._enter_by_name(command)
        elif command.name == "retn" and frame.can_return:
            frame.returned = join_states(frame.returned, run.state)
        elif command.name == "retn" and not run.classic:
            message = '"retn" is reached with no "gsub" to go back to, which crashes the game'
            run.report(RiskKind.CALL_STACK, Severity.ERROR, command, message, 'write "stop"')
        escapes = self._escapes
        self._stop()
        if command.name == "retn" and not frame.loops:
            self._escapes = escapes

    def _call(self, command: Command) -> None:
        outer, self._frame = self._frame, _Frame(can_return=True)
        guards, escapes = self._run.state.guards, self._escapes
        self._budget -= self._run.state.size // 8
        self._enter_by_name(command)
        self._run.state, self._frame = self._frame.returned, outer
        if self._escapes == escapes:
            self._run.state.guards = guards

    def _enter_by_name(self, command: Command) -> None:
        subroutine = self._subroutines.get(_label(command))
        if (
            subroutine
            and subroutine not in self._active
            and self._budget > 0
            and self._depth < _DEEPEST // 2
        ):
            self._enter(subroutine)
            return
        # It is followed later, once, with nothing known.
        self._skipped += [subroutine] if subroutine else []
        self._frame.returned = join_states(self._frame.returned, self._forgotten())
        self._escapes += 1

    def _enter(self, subroutine: Subroutine) -> None:
        loops, self._frame.loops = self._frame.loops, []
        self._active.add(subroutine)
        self._body([*subroutine.body, subroutine.closer] if subroutine.closer else subroutine.body)
        self._active.remove(subroutine)
        self._frame.loops = loops
        if self._run.state.reachable:
            self._stop()

    def _fixed_point(self, one_round: Callable[[], State]) -> State:
        """`one_round` leaves the state that goes round again, and gives the state that leaves."""
        run = self._run
        head, entries, visits = run.state, len(run.log), len(run.visits)
        for rounds in range(_MOST_ROUNDS + 1):
            self._budget -= head.size // 4
            is_last = rounds == _MOST_ROUNDS or self._budget <= 0
            del run.log[entries:], run.visits[visits:]  # Only the last round holds for all.
            run.state = self._forgotten() if is_last else head.copy()
            leaving = one_round()
            if is_last:
                break
            again = run.state.copy()
            if again.inst is not True:
                again.forget_shared()
            widened = widen_states(head, again)
            if widened == head:
                break
            head = widened
        return leaving

    def _is_counted(self, block: CodeBlock) -> bool:
        if block not in self._counted:
            self._counted[block] = _counts(block)
        return self._counted[block]

    def _reps(self, block: CodeBlock) -> None:
        run = self._run
        values = self._command(block.head)
        times = values[0].integer if values and not values[0].assumed else None
        if times and 0 < times <= _MOST_COUNTED_ROUNDS and self._is_counted(block):
            while times and self._budget > 0:
                self._body(block.body)
                times -= 1
            if not times:
                return

        def one_round() -> State:
            self._body(block.body)
            return run.state

        if run.state.reachable:
            run.state = self._fixed_point(one_round)
            run.state.drop_path_examples()

    def _loop(self, block: CodeBlock) -> None:
        run, closer, escapes = self._run, block.closer, self._escapes

        def one_round() -> State:
            self._body(block.body)
            if closer is None or not run.state.reachable:
                return run.state
            if closer.name == "ever":
                return unreachable()
            leaving, run.state = self._split(closer)
            return leaving

        guards, left = run.state.guards, unreachable()
        is_counted = closer and closer.name == "untl" and self._is_counted(block)
        for _ in range(_MOST_COUNTED_ROUNDS if is_counted else 0):
            if left.reachable or not run.state.reachable or self._budget <= 0:
                break
            left = one_round()
        if run.state.reachable:
            left = join_states(left, self._fixed_point(one_round))
        may_freeze = run.state.reachable and run.state.inst and self._escapes == escapes
        if closer and may_freeze and run.checking:
            check_end(run, block, closer, ends=left.reachable)
        run.state = left
        if self._escapes == escapes:
            left.guards = guards

    def _enum(self, block: CodeBlock) -> None:
        run = self._run
        values = self._command(block.head)
        agent, number = agents.members(run, block.head, values)
        guards, escapes = run.state.guards, self._escapes
        # With one identity for all rounds, the first round can be the last.
        after = run.identified(
            run.owner.given_by(block.closer) if run.owner.types == NULL else run.owner
        )

        def one_round() -> State:
            run.state.guards = guards + 1
            run.retarget(run.exposed(Value(AGENT, detail=agent, origin=block.head), block.head))
            self._body(block.body)
            if run.state.reachable:
                run.retarget(after)
            return run.state

        run.retarget(after)
        skipped = run.state.copy() if number.low < 1 else unreachable()
        may_be_empty = bool(number.examples)
        run.state = join_states(
            self._fixed_point(one_round), skipped, as_examples=(True, may_be_empty)
        )
        if not may_be_empty:
            run.state.drop_path_examples()
        run.state.guards = guards + (self._escapes > escapes)
        if run.state.reachable:
            run.retarget(after)


def _idle(run: Run) -> Container[Statement]:
    """To look for idle statements pays only where some would be followed again and again."""
    if run.checking or _REPEATERS.isdisjoint([command.name for command in run.script.commands]):
        return ()
    return idle_statements(run.script)


def _has_case_left(state: State) -> bool:
    """Whether a number that has just been tested is known to fail every test."""
    values = (value for table in state.tables for value in table.values())
    return any(e.odds is PATH and e.number is not None for v in values for e in v.examples)


def _counts(block: CodeBlock) -> bool:
    """Whether each round may make a part, or choose a frame or an index by a counter."""
    commands = [each for each in block.body if isinstance(each, Command)]
    if all(command.name not in ("addv", "subv") for command in commands):
        return any(command.name.startswith("pat:") for command in commands)
    commands += (each.head for each in block.body if isinstance(each, Enum))
    for branch in (b for each in block.body if isinstance(each, If) for b in each.branches):
        commands += (each for each in (branch.head, *branch.body) if isinstance(each, Command))
    return any(
        (
            call.signature.references
            or call.name.startswith(_COUNTED)
            or any(".." in need for need in call.signature.needs)
        )
        and any(isinstance(argument, Variable) for argument in call.operands[:6])
        for command in commands
        for call in command.calls()
    )


def _subroutines(script: ScriptSlice) -> list[Subroutine]:
    found, waiting = [], list(script.body)
    while waiting:
        statement = waiting.pop()
        if isinstance(statement, Subroutine):
            found.append(statement)
        if isinstance(statement, If | CodeBlock):
            waiting += statement.branches if isinstance(statement, If) else statement.body
    return found


def _label(command: Command) -> str:
    return next((each.text for each in command.operands if isinstance(each, Piece)), "")
