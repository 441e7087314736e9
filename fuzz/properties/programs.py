"""What is made of a script: its tree, and the analysis of how it runs."""

from collections.abc import Callable

from cobsmith import codepage
from cobsmith.caos.flow.analysis import analyse, first_pass, uncompilable_scripts
from cobsmith.caos.flow.knowledge import TracedScript
from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.scripts import Policy
from cobsmith.memo import Memo
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import apply_edits
from fuzz import programs
from fuzz.choices import Choices
from fuzz.harness import LIMITS, no_refusal, showing

_VARIANTS = list(Variant)


def tree(data: bytes) -> None:
    """Three bytes choose a variant and a stretch, which an edit adds or takes away."""
    choices, text = Choices(data[:3]), codepage.decode(data[3:])
    variant, policy = choices.pick([(each, policy) for policy in Policy for each in Variant])
    start, length = choices.pick(range(min(len(text), 255) + 1)), choices.pick(range(32))

    def read(text: str) -> object:
        program = parse(text, variant, LIMITS, policy)
        assert str(program) == text
        assert all(text.startswith(leaf.text, leaf.offset) for leaf in program.leaves())
        assert all(0 <= each.start <= each.end <= len(text) for each in program.problems)
        nodes = [(type(node), len(node.children)) for node in program.walk()]
        return nodes, program.problems, [(each.role, each.key) for each in program.scripts]

    shorter = text[:start] + text[start + length // 2 :]
    _same_after_edit(read, *((shorter, text) if length % 2 else (text, shorter)))


def flow(data: bytes) -> None:
    """Each risk lies in its command, its fix compiles, and an editor is told the same risks."""
    choices = Choices(data)
    variant = choices.pick([Variant.DS, Variant.DS, *_VARIANTS])
    # To follow an edit takes three analyses, so few inputs do.
    typed_last = choices.pick([None] * 56 + [*range(8)])
    text = programs.typed(programs.scripts(choices, variant))
    with showing(variant, text), no_refusal():
        if typed_last is None:
            _risks(text, variant)
        else:
            lines = text.splitlines(keepends=True)
            before = "".join(lines[:typed_last] + lines[typed_last + 1 :])
            _same_after_edit(lambda text: _risks(text, variant), before, text)


def _risks(text: str, variant: Variant) -> object:
    program = parse(text, variant, LIMITS)
    traced = [TracedScript(each, each.role, first_pass(each, variant)) for each in program.scripts]
    risks, frames = analyse(variant, traced, set(uncompilable_scripts(program)))
    for risk in risks:
        assert risk.command.start <= risk.call.start < risk.command.end, risk.message
        if risk.fix and not program.errors:
            assert not parse(apply_edits(text, risk.fix), variant).errors, risk.message
    return (
        [(each.call.start, each.severity, each.message, each.fix) for each in risks],
        [(use.command.start, use.sprite, use.certain, use.possible) for use in frames],
    )


def _same_after_edit(read: Callable[[str], object], before: str, after: str) -> None:
    """What is kept from the text before an edit makes no difference."""
    afresh, memo = read(after), Memo()
    with memo.round():
        read(before)
    with memo.round():
        assert read(after) == afresh
