"""Going through a script: its blocks, its subroutines, and the rule for each command."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from cobsmith.caos.events import TIMER
from cobsmith.caos.syntax.tree import (
    CodeBlock,
    Command,
    Enum,
    Error,
    If,
    Loop,
    Node,
    Reps,
    ScriptSlice,
    Statement,
    Subroutine,
)
from cobsmith.porting.translate.conditions import translate_test, verdict, verdict_on_eater
from cobsmith.porting.translate.creations import ENDINGS, changes_targ
from cobsmith.porting.translate.output import Nest, Piece, choice
from cobsmith.porting.translate.reading import commands_in, label_of, name_of, subroutines_of
from cobsmith.porting.translate.rules.timing import TICKS_PER_CLASSIC_TICK
from cobsmith.porting.translate.searches import NOT_FOUND, search
from cobsmith.porting.translate.siting import FIRST_TRY, sparing_outcome, tries_places
from cobsmith.porting.translate.state import State
from cobsmith.porting.translate.writer import Writer

_WAITS = {"wait", "over"}
_MAY_WAIT = {*_WAITS, "slow", "loop", "reps"}
"""A loop may be given a wait."""
_VISIBLE = {"mvto", "mvby", "pose", "base"}
_SCANNED_FOR_ONE_TRANSLATED = 10
_MOST_ROUNDS = 1000
_UNREADABLE = "this could not be read as a command"


class Walker:
    def __init__(self, writer: Writer, script: ScriptSlice) -> None:
        self._writer, self._script = writer, script
        self._subroutines = subroutines_of(script)
        self._within: Subroutine | None = None
        self._loops = 0

    def statements(self, body: Sequence[Statement]) -> None:
        w = self._writer
        w.survey.count_work(len(body))
        for statement in self._with_own_death_last(body):
            head = next(statement.leaves())
            assert isinstance(head, Command | Error)
            if isinstance(statement, Subroutine):
                # It is written with the others, at the end. Running into it ends the script.
                if statement not in self._script.body:
                    w.stop()
            elif not w.state.is_reachable:
                if name_of(statement) not in (*ENDINGS, "retn"):
                    with w.applying("unreachable"):
                        w.drop("the script has ended by now", statement)
            elif head not in w.survey.absorbed or name_of(head) == "new: part":
                w.keep_comments(head)
                with w.translating(statement):
                    self._statement(statement, head)

    def _with_own_death_last(self, body: Sequence[Statement]) -> Iterator[Statement]:
        """`kill ownr` now ends a script at once, so the commands after it have to come first."""
        w, rest = self._writer, list(body)
        while rest:
            statement = rest.pop(0)
            victim = name_of(statement.children[0]) if _is_whole_kill(statement) else None
            if w.own and (victim == "ownr" or (victim == "targ" and w.targ.is_owner)):
                brief = list(takewhile(self._is_brief, rest))
                if victim == "ownr" or not any(map(changes_targ, commands_in(brief))):
                    del rest[: len(brief)]
                    if brief:
                        with w.applying("kill"):
                            w.approximate('"kill" has moved to the end, since it stops the script')
                    yield from brief
            yield statement

    def _is_brief(self, statement: Statement) -> bool:
        lasting = {*_WAITS, *ENDINGS, "retn", "loop", "subr", "kill"}
        return self._names_in(statement).isdisjoint(lasting)

    def _statement(self, statement: Statement, head: Command | Error) -> None:
        w = self._writer
        closer = statement.closer if isinstance(statement, CodeBlock | If) else None
        if isinstance(head, Error) or not w.survey.classic.garbled.isdisjoint((head, closer)):
            with w.applying("unreadable"):
                w.todo(_UNREADABLE, statement)
        elif isinstance(statement, CodeBlock | If):
            with w.applying(head.name):
                self._block(statement)
        elif head.name in ENDINGS:
            w.stop()
        elif head.name in ("gsub", "retn"):
            with w.applying("subroutine"):
                self._call(head) if head.name == "gsub" else self._return()
        elif rule := w.rules.commands.get(head.name):
            with w.applying(rule):
                rule(w, head)
        else:
            with w.applying("stray"):
                w.drop("it belongs to no block")

    def _block(self, block: CodeBlock | If) -> None:
        if isinstance(block, If):
            self._choice(block)
            return
        self._loops += 1
        if isinstance(block, Reps):
            self._reps(block)
        elif isinstance(block, Enum):
            self._enum(block)
        elif isinstance(block, Loop):
            self._loop(block)
        self._loops -= 1

    def _choice(self, block: If) -> None:
        w = self._writer
        first, *others = block.branches
        if (holds := verdict(w, first.head)) is not None:
            w.approximate("only the branch for this object's classifier is kept")
        elif (holds := verdict_on_eater(w, first.head)) is not None:
            w.approximate("the hand eats nothing, so only the branch for a creature is kept")
        elif (holds := sparing_outcome(w, block)) is not None:
            w.approximate(FIRST_TRY)
        if holds is not None:
            self.statements(first.body if holds else others[0].body if others else [])
            return
        test = translate_test(w, first.head)
        w.state = test.holds
        with w.nest(f"doif {test.code}", None if others else "endi"):
            self.statements(first.body)
            w.keep_comments(others[0].head if others else block.closer)
        taken, w.state = w.state, test.fails
        if others:
            with w.nest("else"):
                self.statements(others[0].body)
                for extra in others[1:]:
                    w.drop('a second "else" is never reached', extra)
                w.keep_comments(block.closer)
        w.state = taken.join(w.state)

    def _repeat(self, block: CodeBlock, needs_pause: Callable[[], bool]) -> None:
        """The body of a loop, in the state that holds for every round."""
        w = self._writer
        w.state = w.lessons.arrive((w.identity, block), w.state)
        self.statements(block.body)
        if w.state.is_reachable and needs_pause():
            w.approximate("each round waits for a classic tick, as the game is much quicker")
            w.emit(f"wait {TICKS_PER_CLASSIC_TICK}")
            w.state = w.state.after_waiting()._replace(has_waited=True)
        w.keep_comments(block.closer)
        w.lessons.arrive((w.identity, block), w.state)

    def _reps(self, block: Reps) -> None:
        w, names = self._writer, self._names_in(block)
        count = w.steady(block.head.arguments[0])
        if count.high < 1:
            w.drop("it has no rounds to run", block)
            return
        is_paced = not w.is_install and not w.state.is_meant_instant
        with (
            w.when(f"{count.code} gt 0" if count.low < 1 else None),
            w.nest(f"reps {count.code}", "repe"),
        ):
            self._repeat(block, lambda: is_paced and bool(names & _VISIBLE) and not names & _WAITS)

    def _loop(self, block: Loop) -> None:
        w, closer = self._writer, block.closer
        waits = bool(self._names_in(block) & _WAITS)
        is_endless = closer is None or closer.name == "ever"
        if w.is_install and (is_endless or waits):
            w.todo("install code cannot wait, so this loop needs an event script", block)
            return
        if tries_places(w, block):
            w.approximate(FIRST_TRY)
            self.statements(block.body)
            return
        spins = w.is_install or (w.state.is_meant_instant and not is_endless and not waits)
        rounds = w.spare.named(block) if spins else None
        if rounds:
            w.approximate(f"the loop gives up after {_MOST_ROUNDS} rounds, lest the game freeze")
            w.emit(f"setv {rounds} 0")
        elif w.own and w.event != TIMER and TIMER in w.own.scripts:
            w.approximate("the timer no longer interrupts this loop")

        def needs_pause() -> bool:
            return not spins and not w.state.has_waited and (not waits or w.state.may_be_instant)

        w.state = w.state._replace(has_waited=False)
        with w.apart() as body:
            self._repeat(block, needs_pause)
            ending = "ever" if closer is None or is_endless else self._until(closer, rounds)
        w.lessons.arrive((w.identity, block), w.state)
        w.pieces.append(Nest("loop", body, ending))
        if is_endless:
            w.state = w.state._replace(is_reachable=False)

    def _until(self, closer: Command, rounds: str | None) -> str:
        w, done = self._writer, None
        with w.apart() as written, w.translating(closer):
            test = translate_test(w, closer)
            if w.is_guarded:
                done = w.spare.named("done")
                w.pieces += choice((test.opposite, [f"setv {done} 0"]))
        # No guard can go round the end of a loop. If the test cannot be made, the loop ends.
        w.pieces += [f"setv {done} 1", *written] if done else written
        code = f"{done} eq 1" if done else test.code
        if rounds:
            w.emit(f"addv {rounds} 1")
        return f"untl {code} or {rounds} ge {_MOST_ROUNDS}" if rounds else f"untl {code}"

    def _enum(self, block: Enum) -> None:
        w, head = self._writer, block.head
        found = search(w, head)
        if not found:
            w.todo(NOT_FOUND, block)
            w.emit("targ null" if w.is_install else "targ ownr")
        else:
            commands = self._reached_from(block)
            waits = not w.is_install and any(each.name in _MAY_WAIT for each in commands)
            victims = {command.code for command in commands if command.name == "kill"}
            strays = any(changes_targ(each) for each in commands[1:] if each is not block.closer)
            kills_others = bool(victims - (set() if strays else {"kill targ"}))
            if not waits:
                w.hurry()
            before = w.state
            for classifier, who in found:
                name = "enum" if head.name == "escn" or w.is_install else head.name
                member = who._replace(exists=not waits and not kills_others)
                with w.nest(f"{name} {classifier}", "next"):
                    self._members(block, w.state._replace(targ=member, present=frozenset()))
                w.state = w.state.join(before)
        w.return_to_owner()

    def _members(self, block: Enum, first: State) -> None:
        w = self._writer
        place = (w.identity, block, first.targ)
        w.state = w.lessons.arrive(place, first)
        w.retarget(first.targ)
        self.statements(block.body)
        w.keep_comments(block.closer)
        w.lessons.arrive(place, w.state._replace(targ=first.targ, base=None))

    def _names_in(self, node: Node) -> set[str]:
        return {command.name for command in self._reached_from(node)}

    def _reached_from(self, node: Node) -> list[Command]:
        """Its commands, and the commands of the subroutines that they lead to."""
        commands, entered = list(commands_in([node])), {node}
        for command in commands:
            called = self._subroutines.get(label_of(command)) if command.name == "gsub" else None
            if called and called not in entered:
                entered.add(called)
                commands += commands_in([called])
        self._writer.survey.count_work(len(commands) // _SCANNED_FOR_ONE_TRANSLATED)
        return commands

    def _call(self, command: Command) -> None:
        w, before = self._writer, self._writer.state
        called = self._subroutines.get(label_of(command))
        if called is None:
            w.drop("the script has no such subroutine")
            return
        w.emit(f"gsub {self._label(called)}")
        w.lessons.arrive((w.identity, called), before)
        after = w.lessons.state_at((w.identity, called, "retn"))
        if after is None:
            return
        # Other callers have other agents as TARG, which need not spoil what is known of this one.
        commands = self._reached_from(called)
        if not any(map(changes_targ, commands)):
            is_safe = not any(each.name in (*_MAY_WAIT, "kill") for each in commands)
            after = after._replace(targ=before.targ if is_safe else before.targ.later(), base=None)
        w.state = after

    def _return(self) -> None:
        w = self._writer
        if self._within and not self._loops:
            w.emit("retn")
            w.lessons.arrive((w.identity, self._within, "retn"), w.state)
            w.state = w.state._replace(is_reachable=False)
            return
        if self._within:
            w.todo('"retn" inside a loop would crash the game, so the script stops here')
        w.stop()

    def subroutines(self) -> list[Piece]:
        """Call this after the statements, which show how each subroutine is entered."""
        w = self._writer
        with w.apart() as pieces, w.applying("subroutine"):
            for each in (node for node in self._script.walk() if isinstance(node, Subroutine)):
                w.emit("")
                w.keep_comments(each.head)
                if (state := w.lessons.state_at((w.identity, each))) is None:
                    w.drop("nothing calls this subroutine", each)
                    continue
                self._within, w.state = each, state
                with w.nest(f"subr {self._label(each)}", "retn"):
                    self.statements(each.body)
                    w.keep_comments(each.closer)
                    if each.closer is None:
                        w.stop()
                w.lessons.arrive((w.identity, each, "retn"), w.state)
        return pieces

    def _label(self, subroutine: Subroutine) -> str:
        label = label_of(subroutine.head)
        is_plain = re.fullmatch("[A-Za-z][A-Za-z0-9_]{3}", label) is not None
        if is_plain and self._script is self._writer.scripts[0]:
            return label
        return f"routine_{self._writer.scripts.index(self._script)}_{subroutine.start}"


def _is_whole_kill(statement: Statement) -> bool:
    return isinstance(statement, Command) and statement.name == "kill" and statement.complete
