"""Parsing CAOS: text to tokens, tokens to commands, commands to checked sections."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from cobsmith.caos.headers import looks_stored
from cobsmith.caos.lexer import tokenize
from cobsmith.caos.problems import Problem, ProblemKind
from cobsmith.caos.reader import CommandReader
from cobsmith.caos.structure import section_problems, split_sections
from cobsmith.caos.syntax import Program, Source
from cobsmith.caos.variant import Variant
from cobsmith.diagnostics import Severity
from cobsmith.limits import DEFAULT_LIMITS, Limits


def parse(
    text: str, variant: Variant, limits: Limits = DEFAULT_LIMITS, *, stored: bool | None = None
) -> Program:
    """Any text gives a program, with its mistakes in `problems`. Only a `LimitError` is raised.

    `stored` says whether Creatures 1 or 2 code is in the form that the game runs, where every
    separator counts. By default a single line is taken to be.
    """
    limits.check("text_bytes", len(text), "the script's length")
    stored = variant.is_classic and (looks_stored(text) if stored is None else stored)
    program = _parse(Source(text), variant, limits, stored=stored)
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
def _parse(source: Source, variant: Variant, limits: Limits, *, stored: bool) -> Program:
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
