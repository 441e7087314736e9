"""Making objects. The later games want the classifier at once, and have other defaults."""

from cobsmith.caos.syntax.tree import Call, Command, integer_of
from cobsmith.porting.translate import genera
from cobsmith.porting.translate.bodies import CLICKABLE, MOUSEABLE, first_attributes
from cobsmith.porting.translate.creations import MAKERS, Creation
from cobsmith.porting.translate.rules import controls, messages, physics, places, variables
from cobsmith.porting.translate.rules.timing import TICKS_PER_CLASSIC_TICK
from cobsmith.porting.translate.state import ZERO, Operand, Sort, Who, literal
from cobsmith.porting.translate.survey import OwnClass
from cobsmith.porting.translate.writer import Rules, Writer

rules = Rules()

_FRONT_PLANE = 9000
_USUAL_PLANE = 500


@rules.command(*MAKERS)
def creation(w: Writer, command: Command) -> None:
    made = w.survey.creations[command]
    own = w.survey.class_of(made)
    w.hurry()
    w.emit(*[""] if w.is_install and w.targ.creation else [])
    _note_genus(w, made)
    first, count = _frames(w, made, 0), len(made.frames_of(0))
    plane = w.within(_plane(w, made), 0, _FRONT_PLANE)
    maker = "new: simp" if made.is_scenery else command.name
    w.emit(f'{maker} {own.new} "{made.file.name}" {count} {first} {plane.code}')
    w.retarget(Who(Sort.OWN, own, exists=True, creation=made))
    w.state = w.state._replace(base=0, part=ZERO if made.is_compound else w.state.part)
    physics.set_up(w, own, made)
    controls.set_up(w, own, made)
    _set_up_part(w, own, made, 0)
    _finish_parts(w, own, made)
    variables.prepare_object(w, own)
    places.set_up(w, own, made)
    sent = (each.integers(1, 1) for each in made.following if each.name == "mesg writ")
    if [messages.ENTER_SCOPE_MESSAGE] not in sent:
        messages.enter_scope(w, own)


def _note_genus(w: Writer, made: Creation) -> None:
    if made.old is None:
        if not made.is_scenery:
            w.approximate("it is given no classifier here, so creatures will not notice it")
    elif genera.is_the_games_own(made.old):
        w.todo("it posed as a creature or the hand, and is now mere scenery")
    elif genera.later_genus(made.old, w.survey.source) is None:
        w.approximate(f"there is no genus like that of {made.old}, so creatures will not notice it")


def _frames(w: Writer, made: Creation, part: int) -> str:
    """The first frame of a part."""
    start, node = made.frames_of(part).start, made.command.arguments[2]
    offset = made.parts[part].offset if part in made.parts else 0
    if (first := integer_of(node)) is not None:
        if first + offset != start:
            w.approximate(f"the sprite has no frame {first + offset}, so frame {start} stands in")
        return str(start)
    value = w.number(node)
    if offset:
        value = Operand(w.computed(value.code, ("addv", offset)))
    return w.within(value, 0, start).code


def _plane(w: Writer, made: Creation) -> Operand:
    if not made.is_compound:
        return w.number(made.command.arguments[3])
    written = made.parts[0].command.integers(4, 1) if 0 in made.parts else None
    return literal(written[0] if written else _USUAL_PLANE)


def _set_up_part(w: Writer, own: OwnClass, made: Creation, part: int) -> None:
    if own.body.attributes(first_attributes(made)) & (CLICKABLE | MOUSEABLE):
        w.emit(f"tran 0 {part}")
    animates = w.survey.animates
    if part and (animates or made.does("pose", "base")):
        _select(w, part)
    if animates:
        w.emit(f"frat {TICKS_PER_CLASSIC_TICK}")


def _select(w: Writer, part: int) -> None:
    if w.state.part.constant != part:
        w.emit(f"part {part}")
        w.state = w.state.on_another_part()._replace(part=literal(part), base=0)


@rules.command("new: part")
def new_part(w: Writer, command: Command) -> None:
    made, number = w.targ.creation, integer_of(command.arguments[0])
    if made is None or number is None or command not in made.absorbed:
        w.todo('a part that is computed or added later needs "pat: dull"')
        return
    w.need_targ()
    if number == 0:
        _select(w, 0)
        return
    x, y, plane = (w.number(command.arguments[index]) for index in (1, 2, 4))
    behind = w.within(_plane(w, made), 0, _FRONT_PLANE).constant or 0
    plane = w.within(plane, 0, _FRONT_PLANE)
    if plane.constant is None:
        depth = w.computed(plane.code, ("subv", behind))
    else:
        depth = str(plane.constant - behind)
    first = _frames(w, made, number)
    w.emit(f'pat: dull {number} "{made.file.name}" {first} {x.code} {y.code} {depth}')
    _set_up_part(w, w.survey.class_of(made), made, number)
    _finish_parts(w, w.survey.class_of(made), made)


def _finish_parts(w: Writer, own: OwnClass, made: Creation) -> None:
    if w.statement is made.last_step:
        with w.applying("hotspots"):
            controls.add_buttons(w, own, made)


@rules.setter("clas", "cls2")
def changed_classifier(w: Writer, _: Call, __: Operand) -> None:
    w.todo("a classifier cannot change now: make a new object, and kill this one")
