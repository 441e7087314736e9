"""The one splitter: cutting a run of commands into scripts, at `scrp`, `iscr`, `rscr` and `endm`.

This reads a text as its author meant it. `engine_loader` models how the games read it.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.commands import SCRIPT, SUBROUTINE, Nesting
from cobsmith.caos.syntax.tree import Command, Error, ScriptSlice, Statement
from cobsmith.profiles.games import Variant

_ROLES = {"scrp": ScriptRole.EVENT, "iscr": ScriptRole.INSTALL, "rscr": ScriptRole.REMOVE}


class Policy(Enum):
    """What a Creatures 1 or 2 text is. In the later games, `endm` always ends a script."""

    TYPED = auto()
    """A source file. An `endm` inside a block, or before a subroutine, only leaves early."""
    INDENTED = auto()
    """A script of a project or of the studio, whose spacing is stored as it stands.

    It is cut like a source file, but only at a marker in lower case that a line break or a lone
    comma sets off. Any other marker may be an oddity of an unpacked script, which must stay whole.
    """
    STORED = auto()
    """A script of a COB: one line with no comments, which goes on after any early `endm`."""


def split(
    statements: Sequence[Command | Error], variant: Variant, policy: Policy
) -> Iterator[ScriptSlice | Command]:
    """The scripts, with their bodies not yet nested, and any `endm` that closes no script."""
    header: Command | None = None
    first = 0
    ending = _ClassicEnding(policy) if variant.is_classic else None
    for index, statement in enumerate(statements):
        marker = _marker(statement)
        if marker and marker.name in _ROLES and (not ending or ending.counts(marker)):
            if header or first < index:
                yield _script(header, statements[first:index])
            header, first, ending = marker, index + 1, ending and _ClassicEnding(policy)
        elif ending.ends_with(statement, statements[index + 1 : index + 2]) if ending else marker:
            closer = marker if marker and marker.name == "endm" else None
            if policy is Policy.STORED and ending and index == 0 and len(statements) > 1:
                closer = None  # The game runs an `endm` at the very start, so it is the script.
            if closer and not header and first == index:
                yield closer
            else:
                yield _script(header, statements[first : index if closer else index + 1], closer)
                ending = ending and _ClassicEnding(policy)
            header, first = None, index + 1
    if header or first < len(statements):
        yield _script(header, statements[first:])


def _script(
    header: Command | None, body: Sequence[Statement], closer: Command | None = None
) -> ScriptSlice:
    return ScriptSlice(_ROLES[header.name] if header else ScriptRole.INSTALL, header, body, closer)


def _marker(statement: Command | Error) -> Command | None:
    if isinstance(statement, Command) and statement.signature.block == SCRIPT:
        return statement
    return None


class _ClassicEnding:
    """Follows one Creatures 1 or 2 script, to tell where it ends."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._open_blocks = 0
        self._past_endm = False
        """Whether all that is left of the script is subroutines."""

    def counts(self, marker: Command) -> bool:
        is_regular = marker.text == marker.name and self.may_cut_before(marker)
        return self._policy is not Policy.INDENTED or is_regular

    def may_cut_before(self, statement: Command | Error) -> bool:
        gap = statement.trivia
        is_first = statement.offset == len(gap)
        if self._policy is not Policy.INDENTED:
            return True
        return not gap.endswith(",") if is_first else gap == "," or _has_line_end(gap)

    def ends_with(self, statement: Command | Error, following: Sequence[Command | Error]) -> bool:
        """`following` holds the next statement, if there is one."""
        if isinstance(statement, Error):
            return False
        signature = statement.signature
        if signature.block not in (SCRIPT, SUBROUTINE):
            if signature.nesting is Nesting.OPEN:
                self._open_blocks += 1
            elif signature.nesting is Nesting.CLOSE and self._open_blocks:
                self._open_blocks -= 1
        is_endm = statement.name == "endm"
        if not is_endm and not (statement.name == "retn" and self._past_endm):
            return False
        if not following:
            return True
        [after] = following
        if not self.may_cut_before(after) or not self.counts(statement):
            return False
        if (marker := _marker(after)) and self.counts(marker):
            return is_endm
        if self._open_blocks or self._policy is Policy.STORED:
            return False
        self._past_endm = isinstance(after, Command) and after.name == "subr"
        return not self._past_endm


def _has_line_end(text: str) -> bool:
    return "\n" in text or "\r" in text
