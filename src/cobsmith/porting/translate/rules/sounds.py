"""Sounds. A sound that is missing is now an error."""

from cobsmith.caos.syntax.tree import Command, Token
from cobsmith.porting.translate.rules.timing import TICKS_PER_CLASSIC_TICK
from cobsmith.porting.translate.writer import Rules, Writer

rules = Rules()


@rules.command("snde", "sndc", "sndl", "sndq", "sndv")
def sound(w: Writer, command: Command) -> None:
    token, *delay = command.arguments
    assert isinstance(token, Token)
    old = str(token.value) if command.name == "sndv" else token.text
    name = w.survey.supplies.sound(old)
    if name is None:
        w.drop(f"{old[:4]}.wav was not supplied")
        return
    w.need_targ()
    ticks = [w.scaled(w.number(node), TICKS_PER_CLASSIC_TICK) for node in delay]
    w.emit(" ".join(["snde" if command.name == "sndv" else command.name, f'"{name}"', *ticks]))


@rules.command("stpc", "fade")
def silence(w: Writer, command: Command) -> None:
    w.need_targ()
    w.emit(command.name)
