"""What can be wrong with a script, in a form that programs can tell apart."""

from enum import StrEnum
from typing import NamedTuple

from cobsmith.diagnostics import Severity
from cobsmith.sourcetext import TextEdit

MOST_PROBLEMS = 10_000
"""A text with more of one sort is not CAOS, and listing them all would take gigabytes."""


class ProblemKind(StrEnum):
    # Found by the parser.
    UNKNOWN_NAME = "unknown-name"
    WRONG_ROLE = "wrong-role"
    WRONG_GAME = "wrong-game"
    ARGUMENTS = "arguments"
    BLOCK = "block"
    LABEL = "label"
    LITERAL = "literal"
    FOREIGN_SYNTAX = "foreign-syntax"
    SEPARATOR = "separator"
    LETTER_CASE = "letter-case"
    HEADER = "header"
    # Valid code that is unlikely to do what was meant.
    SOUND_NAME = "sound-name"
    SEVERAL_REMOVERS = "several-removers"
    LOOSE_CODE = "loose-code"
    EMPTY_LOOP = "empty-loop"
    RETURN_IN_LOOP = "return-in-loop"
    RANDOM_RANGE = "random-range"
    LOST_FRAME = "lost-frame"
    CONTROL_WORD_IN_TEXT = "control-word-in-text"
    NESTED_ENUM = "nested-enum"
    # What the later games' loader does to a script before it is parsed.
    COMMENT_SWALLOWS_CODE = "comment-swallows-code"
    MARKER_MISSED = "marker-missed"
    CODE_AFTER_MARKER = "code-after-marker"
    END_MISSING = "end-missing"
    LAST_LINE_DROPPED = "last-line-dropped"
    LONG_LINE = "long-line"
    SCRIPT_AFTER_REMOVER = "script-after-remover"


class Problem(NamedTuple):
    kind: ProblemKind
    message: str
    start: int
    end: int
    remedy: str | None = None
    severity: Severity = Severity.ERROR
    fix: tuple[TextEdit, ...] = ()
    """The edits that put it right, where there is exactly one safe way."""
    name: str | None = None
    """The command or value that belongs to another game."""
