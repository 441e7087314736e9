"""Clicks, hotspots and what creatures may do.

A classic object has an activation state, which decides both. The later games have no such state,
so each change of it becomes a `clac` and a `bhvr`.
"""

from cobsmith.caos.events import EAT, HIT, event_of_message
from cobsmith.caos.syntax.tree import Call, Command, Enum, ScriptSlice
from cobsmith.porting.translate.bodies import CLICKABLE
from cobsmith.porting.translate.creations import Creation, changes_targ
from cobsmith.porting.translate.events import DEACTIVATE, INTERRUPTIONS, PULL, PUSH
from cobsmith.porting.translate.lessons import Controls, Lessons, Use
from cobsmith.porting.translate.meals import MAY_EAT
from cobsmith.porting.translate.output import Piece, choice
from cobsmith.porting.translate.reading import commands_in
from cobsmith.porting.translate.state import ZERO, Operand, literal
from cobsmith.porting.translate.survey import Kept, OwnClass
from cobsmith.porting.translate.writer import Rules, Writer
from cobsmith.profiles.games import Variant

rules = Rules()

_NO_CLICK = -1
_DEAF = (_NO_CLICK,) * 3
_CLICKS = {1: (0, -1, -1), 2: (0, 0, -1), 3: (0, 2, -1), 4: (0, 1, 2)}
_TOUCH_BITS = {PUSH: 1, PULL: 2, DEACTIVATE: 4, HIT: 8, EAT: MAY_EAT}
"""In the classic `bhvr`, by event. Only eating has another bit now."""
_EDIBLE, _PICK_UP = 16, 32
_STATES = (DEACTIVATE, PUSH, PULL)
"""A state has the number of the event that leads to it."""
_RESET = "setv actv 0"
_FOR_CREATURES, _FOR_THE_HAND = 1, 2
_KNOBS_EACH = 3
_IN_FRONT = 10

Hotspot = tuple[int, int, int, int]


def answers(lessons: Lessons, own: OwnClass, event: int) -> bool:
    """A class with a state is given a script to leave that state, if it has no such script."""
    if event in own.scripts:
        return True
    is_allowed = any(each.touch & _TOUCH_BITS[DEACTIVATE] for each in lessons.controls_of(own))
    is_wanted = is_allowed or is_started(lessons, own, event)
    return event == DEACTIVATE and lessons.has_use(own, Use.ACTIVATE) and is_wanted


def is_started(lessons: Lessons, own: OwnClass, event: int) -> bool:
    """Whether a click or a message of the add-on may start the event."""
    clicks = (message for each in lessons.controls_of(own) for message in each.clicks)
    return lessons.has_use(own, event) or event in map(event_of_message, clicks)


def _click(w: Writer, own: OwnClass, controls: Controls, state: int) -> str:
    message = controls.clicks[state]
    if message == 1 and PULL not in own.scripts and controls.clicks == _CLICKS[4]:
        message = 2
    is_answered = answers(w.lessons, own, event_of_message(message))
    return f"clac {message if is_answered else _NO_CLICK}"


def _permissions(w: Writer, own: OwnClass, controls: Controls, state: int) -> str:
    refused = state if w.lessons.has_use(own, Use.ACTIVATE) else None
    bits = _PICK_UP if own.body.is_carried_by_creatures else 0
    for event in (*_STATES, HIT):
        if event not in (refused, own.meal_event) and answers(w.lessons, own, event):
            bits |= controls.touch & _TOUCH_BITS[event]
    if own.is_edible and (refused is None or refused != own.meal_event):
        bit = _TOUCH_BITS[own.meal_event or PUSH]
        is_ever_allowed = any(each.touch & bit for each in w.lessons.controls_of(own))
        bits |= _EDIBLE if controls.touch & bit or not is_ever_allowed else 0
    return f"bhvr {bits}"


def _settings(w: Writer, own: OwnClass, controls: Controls, state: int) -> list[str]:
    return [_click(w, own, controls, state), _permissions(w, own, controls, state)]


def _has_modes(w: Writer, own: OwnClass) -> bool:
    """Whether its controls change as well as its state, so that each change needs the other."""
    return len(w.lessons.controls_of(own)) > 1 and w.lessons.has_use(own, Use.ACTIVATE)


def _look_up(w: Writer, own: OwnClass) -> None:
    modes = w.lessons.controls_of(own)
    tables = [_by_state(w, own, each) for each in modes]
    lines = tables[0] if tables else []
    if len(tables) > 1:
        lines = choice(*((f"{w.survey.kept(Kept.MODE)} eq {n}", t) for n, t in enumerate(tables)))
    label = "set_controls" if own is w.own else f"set_controls_{w.survey.ported.index(own) + 1}"
    w.call_helper(label, "Allow the clicks and actions that suit its state.", lines)


def _by_state(w: Writer, own: OwnClass, controls: Controls) -> list[Piece]:
    usual = _settings(w, own, controls, DEACTIVATE)
    branches = [
        (f"{w.survey.kept(Kept.STATE)} eq {state}", changes)
        for state in (PUSH, PULL)
        if (changes := [line for line in _settings(w, own, controls, state) if line not in usual])
    ]
    return [*usual, *(choice(*branches) if branches else [])]


def _set_controls(w: Writer, own: OwnClass, controls: Controls, *, is_new: bool) -> None:
    w.lessons.learn_controls(own, controls)
    if _has_modes(w, own):
        w.emit(f"setv {w.survey.kept(Kept.MODE)} {w.lessons.controls_of(own).index(controls)}")
    if is_new or not w.lessons.has_use(own, Use.ACTIVATE):
        w.emit(*_settings(w, own, controls, DEACTIVATE))
    else:
        w.lessons.learn_use(own, Use.READ_STATE)
        _look_up(w, own)


def _set_state(w: Writer, own: OwnClass, state: Operand, reason: str | None = None) -> None:
    if state.constant != 0:
        w.lessons.learn_use(own, Use.ACTIVATE)
    is_unchanged = state.constant is not None and state.constant == w.state.activation
    if not w.lessons.has_use(own, Use.ACTIVATE) or (is_unchanged and w.targ.is_owner):
        return
    if own is w.own:
        w.state = w.state._replace(activation=state.constant if w.targ.is_owner else None)
    needs_table = _has_modes(w, own) or state.constant not in _STATES
    if needs_table or w.lessons.has_use(own, Use.READ_STATE):
        w.emit(f"setv {w.survey.kept(Kept.STATE)} {state.code}")
    if needs_table:
        _look_up(w, own)
        return
    for controls in w.lessons.controls_of(own):
        states = [each for each in _STATES if each == DEACTIVATE or each in own.scripts]
        usual = set.intersection(*({*_settings(w, own, controls, each)} for each in states))
        changes = [c for c in _settings(w, own, controls, state.constant or 0) if c not in usual]
        if changes:
            w.explain(reason or ("Active until it is reset." if state.constant else "Ready again."))
            w.emit(*changes)


def begin(w: Writer, old_event: int | None) -> None:
    """Enter the state that the classic games set just before this script."""
    own = w.own
    if own is None or old_event is None:
        return
    is_seen = w.lessons.has_use(own, Use.READ_STATE)
    ends_unseen = any(_resets_unseen(each, is_locked=w.event == EAT) for each in w.scripts)
    if old_event in _STATES and (is_seen or not ends_unseen):
        _set_state(w, own, literal(old_event))
    elif old_event in INTERRUPTIONS and not is_seen and _may_stick(w, own):
        _set_state(w, own, ZERO, "Ready again, in case this has cut an activation short.")


def _resets_unseen(script: ScriptSlice, *, is_locked: bool) -> bool:
    """Whether the state is over before anything could try the object again."""
    pauses = {"stop", "endm", "gsub", "loop"} | (set() if is_locked else {"wait", "over", "reps"})
    ends, is_on_owner = (_RESET, "kill targ"), True
    for statement in script.body:
        if statement.code == "kill ownr" or (statement.code in ends and is_on_owner):
            return True
        commands = list(commands_in([statement]))
        if any(command.name in pauses for command in commands):
            return is_locked and script.body[-1].code == "kill ownr"
        if changes := [command.code for command in commands if changes_targ(command)]:
            is_back = changes[-1] == "targ ownr" and (is_on_owner or len(commands) == 1)
            is_on_owner = is_back or isinstance(statement, Enum)
    return False


def _may_stick(w: Writer, own: OwnClass) -> bool:
    """Whether each activation ends by a reset that this script could prevent, and lacks itself."""

    def resets(script: ScriptSlice) -> bool:
        return any(statement.code == _RESET for statement in script.body)

    activations = [own.scripts[event] for event in (PUSH, PULL) if event in own.scripts]
    return bool(activations) and all(map(resets, activations)) and not any(map(resets, w.scripts))


@rules.setter("actv")
def activation(w: Writer, _: Call, value: Operand) -> None:
    w.for_own_targ(lambda own: _set_state(w, own, value))


@rules.value("actv")
def activation_state(w: Writer, _: Call) -> Operand:
    if w.targ.is_outsider:
        w.approximate("only the add-on's own objects have an activation state")
        return Operand(ZERO.code)
    w.need_targ()
    w.lessons.learn_use(w.targ.own, Use.READ_STATE)
    code = w.survey.kept(Kept.STATE)
    if not w.targ.own:
        w.guard(f"type {code} eq 0")
    return Operand(code)


@rules.command("bhvr")
def behaviour(w: Writer, command: Command) -> None:
    click, touch = (w.number(argument).constant for argument in command.arguments)

    def write(own: OwnClass) -> None:
        if any(creation.is_compound for creation in own.creations):
            w.omit('"bhvr" is left out: compound objects took no notice of it')
        elif click is None or touch is None:
            w.todo('set "clac" and "bhvr" from these computed values')
        else:
            _set_controls(w, own, _simple_controls(w, own, click, touch), is_new=False)

    w.for_own_targ(write)


def _simple_controls(w: Writer, own: OwnClass, click: int, touch: int) -> Controls:
    takes_clicks = own.body.had(CLICKABLE) or w.lessons.has_use(own, Use.ALLOW_CLICKS)
    return Controls(_CLICKS.get(click, _DEAF) if takes_clicks else _DEAF, touch)


@rules.command("spot", "knob", "kmsg")
def changing_hotspot(w: Writer, _: Command) -> None:
    w.todo('a hotspot that is computed or changes needs "pat: butt" and "pat: kill"')


def set_up(w: Writer, own: OwnClass, creation: Creation) -> None:
    """For a new object, which is TARG."""
    with w.applying("hotspots" if creation.is_compound else "behaviour"):
        if creation.is_compound:
            controls = _hotspots(w, creation)
        else:
            controls = _simple_controls(w, own, *creation.controls or (0, 0))
        if controls != (_DEAF, 0) and not own.scripts and not own.is_edible:
            w.todo("the old game had the scripts for this object")
        elif controls.clicks[DEACTIVATE] == 0 and PUSH not in own.scripts:
            w.omit("a click does nothing, as the add-on has no script for it")
        _set_controls(w, own, controls, is_new=True)


def _hotspots(w: Writer, creation: Creation) -> Controls:
    clicked, touch = _knob_uses(creation, w.survey.source)
    if touch:
        w.approximate("creatures no longer reach for a particular hotspot")
    if len(clicked) != 1:
        return Controls(_DEAF, touch)
    w.approximate("it has one hotspot, so a click anywhere on it counts")
    [messages] = clicked.values()
    for click in (_CLICKS[3], _CLICKS[4]):
        if {*messages} == {*click} - {_NO_CLICK}:
            return Controls(click, touch)
    # A compound object refuses the state that it is in.
    others = ([m for m in messages if event_of_message(m) != n or not n] for n in _STATES)
    return Controls(tuple(next(iter(each), _NO_CLICK) for each in others), touch)


def _knob_uses(creation: Creation, source: Variant) -> tuple[dict[Hotspot, list[int]], int]:
    """The messages of each hotspot that the hand works, and what creatures may do."""
    uses: list[tuple[Hotspot, int, int]] = []
    for knob in sorted(creation.knobs):
        if spot := creation.spot_of(knob):
            usual = _FOR_CREATURES if knob < _KNOBS_EACH else _FOR_THE_HAND, knob % _KNOBS_EACH
            users, message = creation.knob_messages.get(knob, usual)
            uses.append((spot, users, message))
    is_shared = source is Variant.C2 and not any(users & _FOR_THE_HAND for _, users, _ in uses)
    clicked: dict[Hotspot, list[int]] = {}
    touch = 0
    for spot, users, message in uses:
        if message >= 0 and (users & _FOR_THE_HAND or is_shared):
            clicked.setdefault(spot, []).append(message)
        if users & _FOR_CREATURES:
            touch |= _TOUCH_BITS.get(event_of_message(message), 0)
    return clicked, touch


def add_buttons(w: Writer, own: OwnClass, creation: Creation) -> None:
    """For a new compound object that has all its other parts. One hotspot needs no button."""
    clicked, _ = _knob_uses(creation, w.survey.source)
    if len(clicked) < 2:
        return
    w.explain("The hotspots, as clear buttons.")
    w.approximate("a hotspot now answers a click even if the object is already in that state")
    planes = (each.command.integers(4, 1) or [0] for _, each in sorted(creation.parts.items()))
    numbers = [plane for [plane] in planes] or [0]
    plane = max(numbers) - numbers[0] + _IN_FRONT
    for part, (spot, messages) in enumerate(clicked.items(), max(creation.parts, default=0) + 1):
        (left, top, width, height), event = spot, event_of_message(messages[0])
        w.lessons.learn_use(own, event)
        if not answers(w.lessons, own, event):
            w.omit(f"a hotspot is left out: no script answers its message {messages[0]}")
            continue
        sprite, frame = w.survey.supplies.blank(width, height)
        message = messages[0] if event < HIT else w.survey.later_event(event)
        w.emit(f'pat: butt {part} "{sprite}" {frame} 1 {left} {top} {plane} [] {message} 0')
