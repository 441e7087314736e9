"""Code that is valid but unlikely to do what was meant, as far as the script alone can show."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.problems import Problem, ProblemKind
from cobsmith.caos.syntax.pieces import TokenKind
from cobsmith.caos.syntax.tree import (
    Call,
    Command,
    Enum,
    Loop,
    Program,
    Reps,
    ScriptSlice,
    Token,
    string_of,
)
from cobsmith.diagnostics import Severity
from cobsmith.files.names import split_suffix
from cobsmith.profiles.games import Variant

_CONTROL_WORD = re.compile("else|endi|next|subr")


def pitfalls(program: Program) -> list[Problem]:
    variant, scripts = program.variant, program.scripts
    problems = list(_misplaced_scripts(scripts))
    for script in scripts:
        problems += _loop_pitfalls(script, variant)
        for command in script.commands:
            if command.complete:
                problems += _command_pitfalls(command, variant)
        if variant is Variant.C1:
            problems += _derailing_texts(script.commands)
    problems.sort(key=lambda problem: problem.start)
    return [problem._replace(severity=Severity.WARNING) for problem in problems]


def _misplaced_scripts(scripts: list[ScriptSlice]) -> Iterator[Problem]:
    removers = [s.header for s in scripts if s.header and s.role is ScriptRole.REMOVE]
    for header in removers[1:]:
        message = 'there is already an "rscr" in this file'
        yield header.problem(ProblemKind.SEVERAL_REMOVERS, message, "join them into one")
    for before, script, after in zip(scripts, scripts[1:], scripts[2:], strict=False):
        is_loose = script.header is None and script.commands
        if is_loose and before.role is after.role is ScriptRole.EVENT:
            yield script.commands[0].problem(
                ProblemKind.LOOSE_CODE,
                "this code lies between two event scripts and belongs to neither",
                'move it to the install code, or see whether the "endm" above is too early',
            )


def _loop_pitfalls(script: ScriptSlice, variant: Variant) -> Iterator[Problem]:
    for first, second in pairwise(script.commands):
        if first.name == "loop" and second.name in ("untl", "ever"):
            yield first.problem(ProblemKind.EMPTY_LOOP, "this loop is empty", 'add a "wait"')
    for command, blocks in script.nested() if variant.is_classic else ():
        if not isinstance(command, Command) or command.name not in ("enum", "retn"):
            continue
        loops = [block.head.name for block in blocks if isinstance(block, Loop | Reps | Enum)]
        if command.name == "enum" and variant is Variant.C1 and "enum" in loops:
            message = 'if the outer "enum" finds nothing, the game goes to the inner "next"'
            yield command.problem(ProblemKind.NESTED_ENUM, message, "move it to a subroutine")
        elif command.name == "retn" and loops:
            message = f'"retn" inside "{loops[-1]}" leaves the loop unfinished'
            yield command.problem(ProblemKind.RETURN_IN_LOOP, message, "return after the loop")


def _command_pitfalls(command: Call, variant: Variant) -> Iterator[Problem]:
    if ("sound", (0,)) in command.signature.references:
        name = string_of(command.operands[0])
        if name is not None and len(name) != 4 and not variant.is_classic:
            message = f'the game finds a sound by four characters, and "{name}" has {len(name)}'
            stem, suffix = split_suffix(name)
            remedy = "rename the sound, and leave out the extension"
            if len(stem) == 4 and suffix:
                remedy = f'write "{stem}", since the game adds the extension'
            yield command.arguments[0].problem(ProblemKind.SOUND_NAME, message, remedy)
    elif command.name == "rndv" and (bounds := command.integers(1, 2)):
        low, high = bounds
        if low == high:
            yield command.problem(ProblemKind.RANDOM_RANGE, f"this is always {low}", 'use "setv"')
        elif low > high and variant is Variant.C1:
            message = "Creatures 1 needs the lower bound first"
            yield command.problem(ProblemKind.RANDOM_RANGE, message, f"write {high} {low}")
    elif command.name == "anim" and variant is Variant.C1:
        frames = command.arguments[0]
        if frames.start == command.start + len(command.name):
            message = "without a space before the [, Creatures 1 skips the first frame"
            yield frames.problem(ProblemKind.LOST_FRAME, message, "add the space to show it")


def _derailing_texts(commands: Sequence[Command]) -> Iterator[Problem]:
    """Creatures 1 skips a branch, an empty `enum` or the way to a `subr` by searching the text."""
    if not any(command.name in ("doif", "enum", "gsub") for command in commands):
        return
    for command in commands:
        for node in command.arguments:
            is_text = isinstance(node, Token) and node.kind is TokenKind.BRACKETS
            if is_text and (
                word := _CONTROL_WORD.search(command.source.text, node.start, node.end)
            ):
                message = f'when it skips code, Creatures 1 takes this "{word[0]}" for a command'
                kind = ProblemKind.CONTROL_WORD_IN_TEXT
                yield Problem(kind, message, *word.span(), "reword the text")
