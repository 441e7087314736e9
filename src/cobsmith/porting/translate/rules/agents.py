"""Naming, finding and killing agents, and reading their classifiers."""

from cobsmith.caos.events import EAT, TIMER
from cobsmith.caos.syntax.tree import Call, Command
from cobsmith.porting.translate.events import COLLISION
from cobsmith.porting.translate.searches import NOT_FOUND, old_number, search
from cobsmith.porting.translate.state import NOBODY, NULL, Operand, Sort, Who, literal
from cobsmith.porting.translate.writer import Rules, Writer

rules = Rules()

_HAND = Who(Sort.HAND, exists=True)
_TICKS_FOR_DELIVERY = 2


@rules.value("ownr")
def owner(w: Writer, _: Call) -> Operand:
    # The selected creature may change, so it is no lasting owner.
    return Operand("norn", who=Who(Sort.CREATURE)) if w.is_install else w.owner


@rules.value("targ")
def target(w: Writer, _: Call) -> Operand:
    w.use_targ()
    return Operand("targ", who=w.targ)


@rules.value("norn", "pntr", "hots")
def well_known_agent(_: Writer, call: Call) -> Operand:
    who = {"norn": Who(Sort.CREATURE), "pntr": _HAND, "hots": Who(Sort.ANY)}[call.name]
    return Operand(call.name, who=who)


@rules.value("from")
def sender(w: Writer, call: Call) -> Operand:
    if w.own is None:
        return owner(w, call)
    events = [EAT] if w.event == EAT else [each.key.event for each in w.scripts if each.key]
    is_inside = any(w.lessons.has_use(w.own, event) for event in events)
    if w.event in (TIMER, COLLISION) and not is_inside:
        return w.owner
    return Operand("from", who=Who(Sort.ANY if is_inside else Sort.OUTSIDER))


@rules.value("_it_", "attn")
def attention(w: Writer, _: Call) -> Operand:
    if not w.is_install:
        return w.stand_in("only a creature attends to anything", NULL)
    found = w.temporary()
    w.emit(f"seta {found} null")
    with w.borrowing_targ():
        w.emit("targ norn")
        with w.when("targ ne null"):
            w.emit(f"seta {found} iitt")
    return Operand(found, who=Who(Sort.ANY))


@rules.value("carr", "tcar")
def carrier(w: Writer, call: Call) -> Operand:
    may_be_own = any(own.is_vehicle or own.body.ever_does("pupt") for own in w.survey.ported)
    who = Who(Sort.ANY if may_be_own else Sort.OUTSIDER)
    if call.name == "tcar" or w.targ.is_owner or w.is_install:
        w.need_targ()
        return Operand("carr", who=who)
    found = w.temporary()
    with w.borrowing_targ():
        w.emit("targ ownr", f"seta {found} carr")
    return Operand(found, who=who)


@rules.value("xist")
def existence(w: Writer, call: Call) -> Operand:
    code, _ = w.agent(call.arguments[0])
    exists = w.computed("0")
    with w.when(f"{code} ne null"):
        w.emit(f"setv {exists} 1")
    return Operand(exists, 0, 1)


@rules.value("unid")
def identity(w: Writer, call: Call) -> Operand:
    """Creatures 2 takes this number wherever it takes an agent."""
    return target(w, call)


@rules.value("touc")
def overlap(w: Writer, call: Call) -> Operand:
    (one, _), (other, _) = map(w.agent, call.arguments)
    return Operand(f"touc {one} {other}", 0, 1)


@rules.command("targ")
def choose_target(w: Writer, command: Command) -> None:
    code, who = w.agent(command.arguments[0])
    if who.exists and not who.is_owner and who.sort is not Sort.HAND:
        w.hurry()
    w.emit(f"targ {code}")
    w.retarget(who)


@rules.setter("norn")
def selection(w: Writer, _: Call, value: Operand) -> None:
    code, who = w.as_agent(value)
    is_fit = who.sort in (Sort.CREATURE, Sort.NOBODY)
    with w.when(None if is_fit else f"crea {code} eq 1"):
        w.emit(f"norn {code}")
    w.state = w.state._replace(present=frozenset())


@rules.command("rtar", "star")
def random_target(w: Writer, command: Command) -> None:
    found, who = search(w, command), NOBODY
    if not found:
        w.todo(NOT_FOUND)
        w.emit("targ null")
    name = "rtar" if w.is_install else command.name
    for index, each in enumerate(found):
        with w.when("targ eq null" if index else None):
            w.emit(f"{name} {each.classifier}")
        who = who.join(each.who)
    w.retarget(who)


@rules.value("totl")
def total(w: Writer, call: Call) -> Operand:
    counts = [f"totl {each.classifier}" for each in search(w, call)]
    if not counts:
        return w.stand_in(NOT_FOUND)
    first, *rest = counts
    return Operand(w.computed(first, *(("addv", each) for each in rest)) if rest else first, 0)


@rules.command("kill")
def kill(w: Writer, command: Command) -> None:
    code, who = w.agent(command.arguments[0])
    if who.sort in (Sort.HAND, Sort.NOBODY):
        w.drop("there is nothing here that can be killed")
    elif who.is_owner and w.own:
        kill_owner(w)
    else:
        with w.when_present(code, who):
            w.emit(f"kill {code}")
        w.state = w.state.with_agents_in_doubt()


def kill_owner(w: Writer) -> None:
    if w.state.may_have_sent:
        w.explain("Let its messages arrive, since they would die with it.")
        w.lock()
        w.emit(f"wait {_TICKS_FOR_DELIVERY}")
    w.emit("kill ownr")
    w.state = w.state._replace(is_reachable=False)


@rules.value("fmly", "gnus", "spcs", "clas")
def classifier(w: Writer, call: Call) -> Operand:
    if own := w.targ.own:
        w.approximate(f'"{call.name}" gives the old number, to match the rest of the script')
        return Operand(literal(old_number(own.old, call.name)).code)
    w.need_targ()
    if w.targ.sort is not Sort.CREATURE:
        w.todo("objects have other classifiers now")
    if call.name != "clas":
        return Operand(call.name, 0)
    shift = ("mulv", 256)
    return Operand(w.computed("fmly", shift, ("addv", "gnus"), shift, ("addv", "spcs"), shift))
