"""From the engine's error text back to the line that the author typed.

The engine has no line numbers: it quotes some of the joined code, with `{@}` at the fault. The
quotation opens with `[` at the script's start and with `...` elsewhere. Spaces and comments are
taken out of both the quotation and the script, and the best fit wins.
"""

import re

from cobsmith.diagnostics import Diagnostic, Severity
from cobsmith.game.live.requests import Step, bodies
from cobsmith.sourcetext import shared_length

OPENC2E_ERROR = "### EXCEPTION"

_FAULT_MARK = "{@}"
_QUOTATION_START = re.compile(r"\[|\.\.\.")
_QUOTATION_END = re.compile(r"(\]|\.\.\.)\s*$")
_CONTEXT = 80
_LONGEST_MESSAGE = 400


def is_error(reply: str) -> bool:
    """Whether a reply is plainly an error. Not every error is."""
    return _FAULT_MARK in reply or OPENC2E_ERROR in reply


def one_line(error_text: str) -> str:
    words = error_text.replace(f"{OPENC2E_ERROR}:", "").split()
    return " ".join(words)[:_LONGEST_MESSAGE] or "there is an error here"


def locate_error(error_text: str, step: Step) -> Diagnostic:
    head, mark, tail = error_text.partition(_FAULT_MARK)
    message, _, before = head.rpartition("\n")
    after, _, rest = tail.partition("\n")
    offset = _offset_of(before, after, step) if mark else None
    if offset is None:
        return _diagnostic(error_text)._replace(at=step.location)
    words = f"{message} {_before_quotation(before, step)} {rest}"
    at = step.script.locate(offset)
    return _diagnostic(words)._replace(at=at, excerpt=_line_at(step.script.text, offset, at.column))


def _diagnostic(words: str) -> Diagnostic:
    return Diagnostic(f"the game says: {one_line(words)}", severity=Severity.ERROR)


def _before_quotation(line: str, step: Step) -> str:
    """The engine's own words, where they share a line with the code that it quotes.

    Either may hold a bracket or dots, so the quotation is the longest tail that is in the code.
    """
    code, starts = _solid(step.request.code), list(_QUOTATION_START.finditer(line))
    fitting = (start for start in starts if _solid(line[start.end() :]) in code)
    return line[: next(fitting, starts[-1]).start()] if starts else ""


def _offset_of(before: str, after: str, step: Step) -> int | None:
    """The offset in the script between the two texts. None unless one place fits best."""
    codes = bodies(step.script, step.slices)
    offsets = [n for start, code in codes for n, c in enumerate(code, start) if _is_solid(c)]
    if not offsets:
        return None
    # One character for each offset, although lower case makes two of a few letters.
    code = "".join(step.script.text[offset].lower()[0] for offset in offsets)
    left = _solid(before)[::-1][:_CONTEXT]
    right = _solid(_QUOTATION_END.sub("", after))[:_CONTEXT]
    places = [found.start() for found in re.finditer(f"(?={re.escape(right[:3])})", code)]
    fits = {
        place: shared_length(left, code[max(0, place - _CONTEXT) : place][::-1])
        + shared_length(right, code[place : place + _CONTEXT])
        for place in (places if right else [len(code)])
    }
    most = max(fits.values(), default=0)
    best = [place for place, fit in fits.items() if fit == most]
    return offsets[min(best[0], len(code) - 1)] if most and len(best) == 1 else None


def _is_solid(character: str) -> bool:
    return not character.isspace() and character != ","


def _solid(text: str) -> str:
    return "".join(filter(_is_solid, text)).lower()


def _line_at(text: str, offset: int, column: int | None) -> str | None:
    """None where the script was laid out anew, so that `column` is not a place in this line."""
    start = text.rfind("\n", 0, offset) + 1
    return text[start:].partition("\n")[0] if offset - start + 1 == column else None
