"""Which scripts a port has, and what each has before and after its classic code."""

from collections.abc import Iterator, Sequence

from cobsmith.caos.classifier import ScriptKey
from cobsmith.caos.events import EAT, TIMER, event_name
from cobsmith.caos.syntax.tree import ScriptSlice
from cobsmith.porting.translate import genera, mimes
from cobsmith.porting.translate.events import ACTIONS, COLLISION, CREATURE_PUSHES, DEACTIVATE
from cobsmith.porting.translate.lessons import Lessons, Use
from cobsmith.porting.translate.output import Nest, Piece, is_code
from cobsmith.porting.translate.rules import controls, physics, variables
from cobsmith.porting.translate.rules.table import RULES
from cobsmith.porting.translate.survey import OwnClass, Survey
from cobsmith.porting.translate.walker import Walker
from cobsmith.porting.translate.writer import Writer
from cobsmith.profiles.games import Variant

_HAND_ANIMATIONS = range(50, 57)
_FIRST_FREE_EVENT = 256


def write_scripts(survey: Survey, lessons: Lessons) -> list[Piece]:
    pieces = _install_code(Writer(RULES, survey, lessons, None, None, survey.installs))
    for own in survey.ported:
        for writer in sorted(_writers(survey, lessons, own), key=_order):
            pieces += ["", *writer.pieces]
    served = {script for own in survey.ported for script in own.scripts.values()}
    w = Writer(RULES, survey, lessons, None, None, ())
    for script in survey.events:
        if script not in served:
            with w.applying("foreign-script"):
                _report_foreign(w, script)
    return pieces + w.pieces


def _order(w: Writer) -> tuple[bool, int]:
    """By event, with the scripts that are left out last."""
    return not any(map(is_code, w.pieces)), w.event or 0


def _install_code(w: Writer) -> list[Piece]:
    first = w.state = w.state._replace(is_instant=True, may_be_instant=True, is_meant_instant=True)
    walkers = [Walker(w, script) for script in w.scripts]
    with w.apart() as body:
        for walker, script in zip(walkers, w.scripts, strict=True):
            if script is not w.scripts[0]:
                w.emit("")
                if not w.state.is_reachable:
                    w.todo('the "stop" above now ends this install script as well', script.header)
                variables.clear(w, script)
                w.state = first._replace(targ=w.targ, part=w.state.part)
            w.keep_comments(script.header)
            walker.statements(script.body)
    ending = _subroutines(w, walkers)
    if any(map(is_code, body)):
        w.emit("inst", *["targ norn"] if w.starts_on_norn else [])
        variables.prepare(w)
    return [*w.pieces, *body, *ending]


def _subroutines(w: Writer, walkers: Sequence[Walker]) -> list[Piece]:
    runs_on = w.state.is_reachable
    pieces = [piece for walker in walkers for piece in walker.subroutines()]
    pieces += (piece for helper in w.helpers.values() for piece in helper)
    return ["stop", *pieces] if runs_on and any(map(is_code, pieces)) else pieces


def _writers(survey: Survey, lessons: Lessons, own: OwnClass) -> Iterator[Writer]:
    """Each has written one script of a class, or the reason why that is left out."""

    def writer(event: int, script: ScriptSlice | None) -> Writer:
        return Writer(RULES, survey, lessons, own, event, [script] if script else [])

    if DEACTIVATE not in own.scripts and controls.answers(lessons, own, DEACTIVATE):
        _event_script(w := writer(DEACTIVATE, None), DEACTIVATE)
        yield w
    for event, script in sorted(own.scripts.items()):
        is_only_a_meal = script is own.meal and (
            event == EAT or not controls.is_started(lessons, own, event)
        )
        if not is_only_a_meal and not (event == CREATURE_PUSHES and own.is_edible):
            w = writer(survey.later_event(event), script)
            with w.applying("event"):
                if reason := _why_never_run(w, own, event):
                    _report_unused(w, script, reason)
                else:
                    _event_script(w, event)
            yield w
    if own.is_edible:
        w = writer(EAT, own.meal)
        with w.applying("eating"):
            _event_script(w, own.meal_event)
        yield w


def _why_never_run(w: Writer, own: OwnClass, event: int) -> str | None:
    if w.lessons.has_use(own, event):
        return None
    if event in _HAND_ANIMATIONS:
        return "the hand has other frames now"
    if event in ACTIONS:
        return "creatures no longer run scripts that are filed under an object"
    if event == TIMER and not w.lessons.has_use(own, Use.START_TIMER):
        return None if w.survey.is_timed_elsewhere(own) else "its timer never starts"
    is_renumbered = event < _FIRST_FREE_EVENT and w.event != event
    return "the later games have no such event" if is_renumbered else None


def _report_unused(w: Writer, script: ScriptSlice, reason: str) -> None:
    w.omit(f"script {script.key} is left out: {reason}")
    w.explain(f"Left out: {reason}.")
    w.quote(script)


def _event_script(w: Writer, old_event: int | None) -> None:
    assert w.own
    assert w.event is not None
    walkers = [Walker(w, script) for script in w.scripts]
    with w.apart() as body:
        if w.event == EAT:
            w.lock()
        variables.prepare(w)
        controls.begin(w, old_event)
        with mimes.with_creatures_part(w), physics.under_own_power(w, old_event):
            for walker, script in zip(walkers, w.scripts, strict=True):
                walker.statements(script.body)
        w.pieces += _subroutines(w, walkers)
        # `bhvr` needs the script to be installed, which an empty script might not be.
        w.emit(*[] if any(map(is_code, body)) else ["stop"])
    _introduce(w, w.own, old_event)
    w.pieces.append(Nest(f"scrp {ScriptKey(*w.own.new, w.event)}", body, "endm"))


def _introduce(w: Writer, own: OwnClass, old_event: int | None) -> None:
    header = w.scripts[0].header if w.scripts else None
    event = EAT if w.event == EAT or old_event is None else old_event
    name = event_name(event, Variant.C2 if w.event == EAT else w.survey.source)
    if header and any(w.survey.classic.comments.get(header, ())) and event == old_event:
        w.keep_comments(header)
    elif name:
        w.explain(f"{name.capitalize()}.")
    if event != old_event and old_event is not None:
        w.approximate(f"script {old_event} fed the creature that pushed it, and is now for eating")
    elif w.event != event:
        w.approximate(f"script {event} is now {w.event}, and only this add-on's messages start it")
    elif event == COLLISION:
        w.approximate("the collision script now runs on every landing")
    if w.scripts and (key := w.scripts[0].key) and key.classifier != own.old:
        w.approximate(f"script {key} now serves only the add-on's own objects")


def _report_foreign(w: Writer, script: ScriptSlice) -> None:
    w.emit("")
    key = script.key
    if key is None:
        w.todo("this script's classifier could not be read", script)
    elif key.classifier in w.survey.classes:
        _report_unused(w, script, "a later script replaces it")
    elif genera.is_the_games_own(key.classifier):
        w.todo("this would replace a script of the game's creatures or hand", script)
    else:
        w.todo("this script is for an object that the add-on does not make", script)
