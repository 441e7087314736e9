"""Code that is valid but unlikely to do what was meant, as far as the script alone can show."""

import re
from collections.abc import Iterator
from itertools import pairwise

from cobsmith.caos.analysis.arguments import SOUND_COMMANDS
from cobsmith.caos.classifier import ScriptKey, ScriptRole
from cobsmith.caos.commands import SUBROUTINE, Nesting
from cobsmith.caos.problems import Problem, ProblemKind
from cobsmith.caos.syntax.tree import Call, Program, ScriptSlice, Token, TokenKind, string_of
from cobsmith.diagnostics import Severity
from cobsmith.profiles.games import Variant

_NEEDS_OWNER = re.compile(r"mv\d\d|mame|esee|etch|stim (?:shou|sign|tact)")
_CONTROL_WORD = re.compile("else|endi|next|subr")
_LOOPS = ("loop", "reps", "enum", "escn")


def pitfalls(program: Program) -> list[Problem]:
    variant, sections = program.variant, program.scripts
    problems = [*_duplicate_scripts(sections), *_misplaced_sections(sections)]
    for section in sections:
        problems += _loop_pitfalls(section.commands, variant)
        if section.role is not ScriptRole.EVENT:
            problems += _missing_owner(section.commands)
        for command in section.commands:
            if command.complete:
                problems += _command_pitfalls(command, variant)
        if variant is Variant.C1:
            problems += _derailing_texts(section.commands)
    problems.sort(key=lambda problem: problem.start)
    return [problem._replace(severity=Severity.WARNING) for problem in problems]


def _duplicate_scripts(sections: list[ScriptSlice]) -> Iterator[Problem]:
    earlier: dict[ScriptKey, Call] = {}
    for section in sections:
        if section.header and (key := section.key):
            if key in earlier:
                message = f"script {key} replaces the one on line {earlier[key].position.line}"
                remedy = "remove one of them, or correct its numbers"
                yield section.header.problem(ProblemKind.DUPLICATE_SCRIPT, message, remedy)
            earlier[key] = section.header


def _misplaced_sections(sections: list[ScriptSlice]) -> Iterator[Problem]:
    removers = [s.header for s in sections if s.header and s.role is ScriptRole.REMOVE]
    for header in removers[1:]:
        message = 'there is already an "rscr" in this file'
        yield header.problem(ProblemKind.SEVERAL_REMOVERS, message, "join them into one")
    for before, section, after in zip(sections, sections[1:], sections[2:], strict=False):
        if section.header is None and before.role is after.role is ScriptRole.EVENT:
            yield section.commands[0].problem(
                ProblemKind.LOOSE_CODE,
                "this code lies between two event scripts and belongs to neither",
                'move it to the install code, or see whether the "endm" above is too early',
            )


def _loop_pitfalls(commands: list[Call], variant: Variant) -> Iterator[Problem]:
    for first, second in pairwise(commands):
        if first.name == "loop" and second.signature.block == "loop" and second.name != "loop":
            yield first.problem(ProblemKind.EMPTY_LOOP, "this loop is empty", 'add a "wait"')
    loops: list[Call] = []
    for command in commands:
        signature = command.signature
        if signature.block in _LOOPS and signature.nesting is Nesting.OPEN:
            if variant is Variant.C1 and command.name == "enum" and _has_enum(loops):
                message = 'if the outer "enum" finds nothing, the game goes to the inner "next"'
                yield command.problem(ProblemKind.NESTED_ENUM, message, "move it to a subroutine")
            loops.append(command)
        elif signature.block in _LOOPS and loops:
            loops.pop()
        elif loops and signature.block == SUBROUTINE and signature.nesting is Nesting.CLOSE:
            message = f'"retn" inside "{loops[-1].name}" leaves the loop unfinished'
            yield command.problem(ProblemKind.RETURN_IN_LOOP, message, "return after the loop")


def _has_enum(loops: list[Call]) -> bool:
    return any(loop.name == "enum" for loop in loops)


def _missing_owner(commands: list[Call]) -> Iterator[Problem]:
    for command in commands:
        for node in command.walk():
            if isinstance(node, Call) and _NEEDS_OWNER.fullmatch(node.name):
                message = f'"{node.name}" needs an owner, and only event scripts have one'
                remedy = f'use "ov{node.name[2:]}"' if node.name.startswith("mv") else None
                yield node.problem(ProblemKind.NO_OWNER, message, remedy)


def _command_pitfalls(command: Call, variant: Variant) -> Iterator[Problem]:
    if command.name in SOUND_COMMANDS:
        name = string_of(command.arguments[0])
        if name is not None and len(name) != 4 and not variant.is_classic:
            message = f'the game finds a sound by four characters, and "{name}" has {len(name)}'
            remedy = "rename the sound, and leave out the extension"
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


def _derailing_texts(commands: list[Call]) -> Iterator[Problem]:
    """Creatures 1 skips a branch, an empty `enum` or the way to a `subr` by searching the text."""
    if not any(command.name in ("doif", "enum", "gsub") for command in commands):
        return
    for command in commands:
        for node in command.arguments:
            is_text = isinstance(node, Token) and node.kind is TokenKind.BRACKETS
            if is_text and (word := _CONTROL_WORD.search(node.source.text, node.start, node.end)):
                message = f'when it skips code, Creatures 1 takes this "{word[0]}" for a command'
                kind = ProblemKind.CONTROL_WORD_IN_TEXT
                yield Problem(kind, message, *word.span(), "reword the text")
