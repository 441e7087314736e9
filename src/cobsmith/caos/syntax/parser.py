"""Parsing CAOS: text to tokens, tokens to commands, commands to scripts with nested blocks."""

from dataclasses import replace

from cobsmith.caos.problems import Problem, ProblemKind
from cobsmith.caos.syntax.lexer import Tokens
from cobsmith.caos.syntax.reader import CommandReader, ReusingReader
from cobsmith.caos.syntax.reuse import Reuse
from cobsmith.caos.syntax.scripts import Policy, split
from cobsmith.caos.syntax.tree import (
    Command,
    Program,
    ScriptSlice,
)
from cobsmith.diagnostics import Severity
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.memo import present_memo
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import SourceText


def parse(
    text: str, variant: Variant, limits: Limits = DEFAULT_LIMITS, policy: Policy = Policy.TYPED
) -> Program:
    """Any text gives a program, with its mistakes in `problems`. Only a `LimitError` is raised."""
    limits.check("text_bytes", len(text), "the script's length")
    program = _parse(SourceText(text), variant, limits, policy)
    if variant is Variant.C3 and program.errors:
        # A few names are in both games, but with other arguments or types.
        docked = _parse(program.source, Variant.DS, limits, policy)
        if not docked.errors:
            return replace(docked, variant=variant, problems=[*map(_if_docked, program.problems)])
    return program


def _parse(source: SourceText, variant: Variant, limits: Limits, policy: Policy) -> Program:
    stored = variant.is_classic and policy is Policy.STORED
    reader = _reader_of(source, variant, limits, policy)
    reader.read()
    statements, trailing, comments, problems = reader.finish()
    parts = list(split(statements, variant, policy))
    for index, part in enumerate(parts):
        if isinstance(part, ScriptSlice):
            parts[index] = reader.nested(part, problems)
    problems.sort(key=lambda problem: problem.start)
    commands = [statement for statement in statements if isinstance(statement, Command)]
    return Program(source, variant, stored, parts, trailing, commands, comments, problems)


def _reader_of(
    source: SourceText, variant: Variant, limits: Limits, policy: Policy
) -> CommandReader:
    tokens = Tokens(source, variant, stored=variant.is_classic and policy is Policy.STORED)
    if (memo := present_memo()) is None:
        return CommandReader(tokens, variant, limits)
    # A job parses its texts in one order, so the next of about this length is the text as it was.
    key = (Reuse, variant, limits, policy, len(source.text).bit_length())
    memo.leave(key, reuse := Reuse(tokens, memo.take(key)))
    return ReusingReader(reuse, variant, limits)


def has_problems(text: str, variant: Variant, limits: Limits, *, at_least: int) -> bool:
    """A quick test, which stops at that many and misses the problems of blocks and labels."""
    tokens = Tokens(SourceText(text), variant, stored=False)
    reader = CommandReader(tokens, variant, limits)
    if len(tokens.problems) < at_least:
        reader.read(at_least)
    return len(tokens.problems) + len(reader.problems) >= at_least


def _if_docked(problem: Problem) -> Problem:
    if problem.kind is ProblemKind.WRONG_GAME:
        return problem
    message = f"this is valid in Docking Station, but in Creatures 3 {problem.message}"
    return problem._replace(kind=ProblemKind.WRONG_GAME, message=message, severity=Severity.WARNING)
