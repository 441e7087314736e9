"""A model of the later games' run-time errors, for ported scripts to run in.

It is not a game. Types, variables, control flow, frames and messages follow the documented rules.
Everything else is decided by chance, and as unkindly as a game could: whenever a script gives up
its turn, agents move and die.
"""

import operator
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random

from cobsmith.caos.classifier import Classifier, ScriptKey
from cobsmith.caos.events import event_of_message
from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.tree import Command, Enum, If, Loop, Reps, Subroutine, Token
from cobsmith.profiles.games import Game
from tests.support.translating import FRAMES

_TESTS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
_SUMS = {
    "addv": operator.add,
    "subv": operator.sub,
    "mulv": operator.mul,
    "andv": operator.and_,
    "orrv": operator.or_,
    "modv": operator.mod,
    "divv": lambda a, b: a / b if float in (type(a), type(b)) else int(a / b),
}
_KINDS = {"simple": 3, "hand": 4, "compound": 5, "vehicle": 6, "creature": 7}
_MADE = {"new: simp": "simple", "new: comp": "compound", "new: vhcl": "vehicle"}
_NEEDED = {"compound": ("compound", "vehicle"), "skeletal": ("creature",)}
_BEHAVIOURS = {1: 1, 2: 2, 4: 0, 8: 3, 16: 12}
_MOST_IN_A_TURN, _MOST_TURNS, _MOST_AGENTS = 200_000, 30, 30


class RunTimeError(AssertionError):
    pass


class _StopError(Exception):
    pass


class _ReturnError(Exception):
    pass


@dataclass
class Part:
    first: int
    count: int
    base: int = 0


@dataclass(eq=False)
class Agent:
    classifier: Classifier
    kind: str
    variables: dict = field(default_factory=lambda: defaultdict(int))
    settings: dict = field(default_factory=lambda: {"attr": 0, "bhvr": 0, "clac": 0})
    parts: dict = field(default_factory=lambda: {0: Part(0, 1)})
    buttons: list = field(default_factory=list)
    is_alive: bool = True
    is_placed: bool = False


class World:
    def __init__(self, text, to="ds", seed=0, *, is_kind=False, is_empty=False):
        """In a kind world, only the scripts kill anything. An empty world has only the hand."""
        self.random, self.is_kind = Random(seed), is_kind
        program = parse(text, Game(to).variant)
        assert program.problems == []
        self.scripts = {script.key: script for script in program.scripts if script.key}
        self.hand = Agent(Classifier(2, 1, 1), "hand")
        self.norn = Agent(Classifier(4, 1, 1), "creature")
        stranger = Agent(Classifier(2, 11, 1), "simple")
        self.agents = [self.hand, self.norn, stranger]
        self.norn.is_alive = stranger.is_alive = not is_empty
        for agent in self.agents:
            agent.variables.update({"ov00": "text", "ov01": self.hand, "ov02": 0.5})
        self.made, self.messages, self.ran = [], [], []
        for script in program.scripts:
            if not script.key:
                _Run(self, script, None, None, (0, 0)).finish()

    def remove(self, text, to="ds"):
        """Run a remover, with every living agent in the middle of each of its scripts."""
        for script in parse(text, Game(to).variant).scripts:
            _Run(self, script, None, None, (0, 0)).finish()

    @property
    def leftovers(self):
        return [*(agent.classifier for agent in self.made if agent.is_alive), *self.scripts]

    def send(self, agent, event, sender=None, parameters=(0, 0)):
        """Run a script, and say whether there was a script to run."""
        script = agent.is_alive and self.scripts.get(ScriptKey(*agent.classifier, event))
        if script:
            sender = agent if event in (6, 9) else sender
            parameters = (1.5, -2.5) if event == 6 else parameters
            _Run(self, script, agent, sender, parameters).finish()
        return bool(script)

    def click(self, agent):
        message = agent.buttons[0] if agent.buttons else agent.settings["clac"]
        is_taken = agent.settings["attr"] & 4 and message >= 0
        return is_taken and self.send(agent, event_of_message(message), self.hand)

    def eat(self, agent):
        return agent.settings["bhvr"] & 48 == 48 and self.send(agent, 12, self.norn)

    def deliver(self):
        waiting, self.messages = self.messages[:10], []
        for agent, message, sender, parameters in waiting:
            if sender is None or sender.is_alive:
                self.send(agent, event_of_message(message), sender, parameters)

    def play(self, rounds):
        """Deliver messages, and start the game's own events from all kinds of sender."""
        for _ in range(rounds if self.made else 0):
            self.deliver()
            agent = self.random.choice(self.made)
            events = [k.event for k in self.scripts if k.classifier == agent.classifier]
            if events := [event for event in events if event <= 12]:
                self.send(agent, self.random.choice(events), self.anyone())

    def anyone(self):
        return self.random.choice([None, *(each for each in self.agents if each.is_alive)])

    def find(self, *numbers):
        return [a for a in self.agents if a.is_alive and Classifier(*numbers).covers(a.classifier)]


def _living(value):
    return None if isinstance(value, Agent) and not value.is_alive else value


def _sort(value):
    return "agent" if value is None or isinstance(value, Agent) else type(value) is str


class _Run:
    def __init__(self, world, script, owner, sender, parameters):
        self.world, self.script, self.owner, self.sender = world, script, owner, sender
        self.variables = defaultdict(int, zip(("_p1_", "_p2_"), parameters, strict=True))
        self.target, self.part, self.command = owner, 0, None
        self.is_instant, self.turns, self.steps, self.depth = owner is None, 0, 0, 0
        self.facts = {}
        """What chance has decided in this turn."""

    def finish(self):
        try:
            self.block(self.script.body)
        except _StopError:
            return

    def require(self, holds, problem):
        if not holds:
            raise RunTimeError(f"line {self.command.position.line}, {self.command.code}: {problem}")

    def pause(self):
        self.turns, self.steps, self.facts = self.turns + 1, 0, {}
        if self.turns > _MOST_TURNS:
            raise _StopError
        victim = self.world.anyone()
        may_die = victim not in (None, self.owner, self.world.hand) and not self.world.is_kind
        if may_die and self.world.random.random() < 0.1:
            victim.is_alive = False

    def begin(self, command):
        self.command, self.steps = command, self.steps + 1
        self.require(self.steps < _MOST_IN_A_TURN, "the game freezes")
        if not self.is_instant and self.steps > self.world.random.randint(1, 9):
            self.pause()

    def block(self, body):
        for statement in body:
            if isinstance(statement, Command):
                self.begin(statement)
                self.do(statement)
            elif isinstance(statement, Subroutine):
                raise _StopError
            elif isinstance(statement, If):
                chosen = (b for b in statement.branches if self.holds(b.head))
                self.block(next((branch.body for branch in chosen), []))
            else:
                self.repeat(statement)

    def repeat(self, block):
        self.begin(block.head)
        values = self.arguments(block.head)
        if isinstance(block, Reps):
            self.require(values[0] >= 1, "no rounds")
            for _ in range(min(values[0], 3)):
                self.block(block.body)
        elif isinstance(block, Enum):
            for member in self.world.find(*values)[: 5 if self.owner else None]:
                self.target = member
                self.block(block.body)
            self.target = self.owner
        elif isinstance(block, Loop):
            self.block(block.body)
            while not self.holds(block.closer) or block.closer.name == "ever":
                self.block(block.body)

    def holds(self, command):
        self.begin(command)
        if not command.condition:
            return True
        result, condition = True, command.condition
        for joiner, test in zip(["and", *condition.joiners], condition.comparisons, strict=True):
            left, right = self.value(test.left), self.value(test.right)
            self.require(_sort(left) == _sort(right), "it compares two types")
            self.require(_sort(left) != "agent" or test.operator in ("eq", "ne"), "agents' order")
            outcome = _TESTS[test.operator](left, right)
            result = (result and outcome) if joiner == "and" else (result or outcome)
        return result

    def arguments(self, call):
        values = []
        for node, wanted in zip(call.arguments, call.signature.grammar, strict=True):
            values.append(value := node if wanted == "var" else self.value(node))
            sort = {"num": False, "string": True, "agent": "agent"}.get(wanted, _sort(value))
            self.require(_sort(value) == sort, f"{node.code} has the wrong type")
        for need in call.signature.needs:
            self.check(need, values)
        return values

    def check(self, need, values):
        subject, _, kind = need.partition(":")
        agents = {"targ": _living(self.target), "ownr": self.owner, "blockable": self.owner}
        agents |= {f"arg{n}": value for n, value in enumerate(values, 1)}
        if subject == "part":
            self.require(self.current_part(), "no such part")
        elif ".." in kind:
            low, high = kind.lstrip("~").split("..")
            self.require(float(low) <= agents[subject] <= float(high or "inf"), "out of range")
        elif subject in agents and kind not in ("int", "num", "nonzero", "nonempty"):
            self.require(agents[subject] is not None, f"it needs {subject}")
            if kind:
                wanted = _NEEDED.get(kind.removeprefix("not-"), (kind,))
                self.require((agents[subject].kind in wanted) != ("not-" in kind), f"not {kind}")

    def current_part(self):
        has_parts = self.target.kind in _NEEDED["compound"]
        return self.target.parts.get(self.part if has_parts else 0)

    def place(self, call):
        """The dictionary and the key of a variable."""
        key = (*self.arguments(call), call.name.replace("mv", "ov"))[0]
        if call.name[:2] in ("va", "_p", "ga"):
            return self.variables, key
        return (self.owner if call.name[0] == "m" else self.target).variables, key

    def value(self, node):
        if isinstance(node, Token):
            return node.value
        if node.signature.is_variable or node.name in ("velx", "vely"):
            store, key = self.place(node)
            return _living(store[key])
        values = self.arguments(node)
        known = self.known_values()
        if node.name in known:
            return _living(known[node.name](*values))
        key = (node.name, self.target, *values)
        if key not in self.facts:
            self.facts[key] = self.chance(node)
        return _living(self.facts[key])

    def known_values(self):
        world, target = self.world, self.target
        return {
            "targ": lambda: target,
            "ownr": lambda: self.owner,
            "from": lambda: self.sender,
            "pntr": lambda: world.hand,
            "norn": lambda: world.norn,
            "null": lambda: None,
            **{n: lambda i=i: target.classifier[i] for i, n in enumerate(("fmly", "gnus", "spcs"))},
            "attr": lambda: target.settings["attr"],
            "base": lambda: part.base if (part := self.current_part()) else -1,
            "crea": lambda agent: int(agent is not None and agent.kind == "creature"),
            "ftoi": self.integer,
            "rand": lambda *ends: world.random.randint(*sorted(map(int, ends))),
            "totl": lambda *numbers: len(world.find(*numbers)),
            "type": lambda value: (
                _KINDS[value.kind]
                if isinstance(value, Agent)
                else [type(None), int, float, str].index(type(value)) - 1
            ),
        }

    def integer(self, number):
        self.require(abs(number) < 1e30, "it overflows")
        return round(number)

    def chance(self, call):
        random, returns = self.world.random, call.signature.returns[0]
        if returns == "agent":
            return self.world.anyone()
        if call.name == "obst":
            return random.choice((0.0, 12.5, 3.4e38))
        if returns == "float":
            return random.random() * (1000 if call.name[:3] == "pos" else 1)
        return random.randint(int(call.name in ("wdth", "hght")), 1)

    def do(self, command):
        name, values = command.name, self.arguments(command)
        self.world.ran.append((name, *values))
        if name in ("setv", "seta", "negv", *_SUMS):
            self.assign(name, *values)
        elif name in _MADE:
            self.create(name, *values)
        elif name in ("pose", "anim", "base", "pat: dull", "pat: butt", "puhl", "pupt"):
            self.draw(name, values)
        elif name in ("gsub", "retn", "stop", "wait", "over", "slow", "inst"):
            self.control(name, values)
        else:
            self.act(name, values)

    def assign(self, name, variable, amount=-1):
        store, key = self.place(variable)
        if name in ("setv", "seta"):
            store[key] = amount
            return
        kinds = (int,) if name in ("andv", "orrv", "modv") else (int, float)
        self.require(type(store[key]) in kinds, "the variable has the wrong type")
        self.require(amount or name not in ("divv", "modv"), "it divides by 0")
        result = _SUMS.get(name, operator.mul)(store[key], amount)
        store[key] = (result + 2**31) % 2**32 - 2**31

    def create(self, name, family, genus, species, _, count, first, plane):
        self.require(0 <= first < FRAMES and plane >= 0, "no such frame or plane")
        if len(self.world.made) > _MOST_AGENTS:
            raise _StopError
        self.target = Agent(Classifier(family, genus, species), _MADE[name])
        self.target.parts[0] = Part(first, count)
        self.part = self.part if name == "new: simp" else 0
        self.world.agents.append(self.target)
        self.world.made.append(self.target)

    def draw(self, name, values):
        parts, part = self.target.parts, self.current_part()
        if name.startswith("pat:"):
            self.require(values[0] not in parts and 0 <= values[2] < FRAMES, "a bad part")
            parts[values[0]] = Part(values[2], FRAMES - values[2])
            self.target.buttons += values[8:9]
        elif name in ("puhl", "pupt"):
            self.require(-1 <= values[0] < parts[0].count, "no such pose")
        else:
            self.require(self.target in self.world.made, "it is not the add-on's object")
            poses = [int(n) for n in values[0].split() if n != "255"] if name == "anim" else values
            part.base = 0 if name == "base" else part.base
            for pose in poses:
                frames = min(part.count, FRAMES - part.first)
                self.require(pose >= 0 and part.base + pose < frames, "no such frame")
            part.base = values[0] if name == "base" else part.base

    def control(self, name, values):
        if name == "stop" or self.depth > 10:
            raise _StopError
        if name == "retn":
            raise _ReturnError
        if name == "gsub":
            routines = (each for each in self.script.body if isinstance(each, Subroutine))
            [called] = (each for each in routines if each.head.arguments[0].text == values[0])
            self.depth += 1
            with suppress(_ReturnError):
                self.block(called.body)
            self.depth -= 1
        elif name == "inst":
            self.is_instant = True
        elif name == "over" and self.target is not self.owner:
            self.require(holds=False, problem="its object may be killed meanwhile")
        elif name != "over" or self.world.random.random() < 0.5:
            self.is_instant = self.owner is None
            self.pause()

    def act(self, name, values):
        world, target = self.world, self.target
        if name in ("mvto", "mvsf"):
            target.is_placed = True
        if name == "targ":
            [self.target] = values
        elif name == "part":
            [self.part] = values
        elif name in ("rtar", "star"):
            self.target = world.random.choice([None, *world.find(*values)])
        elif name == "scrx":
            self.require(not world.find(*values[:3]), "the script may be running")
            world.scripts.pop(ScriptKey(*values), None)
        elif name == "kill":
            values[0].is_alive = values[0] is world.hand
            if values[0] is self.owner:
                raise _StopError
        elif name.startswith("mesg"):
            world.messages.append((*values[:2], self.owner, values[2:4] or (0, 0)))
        elif name in ("mvto", "mvby") and target.settings["attr"] & 64:
            test = "tmvt" if name == "mvto" else "tmvb"
            self.require(self.facts.get((test, target, *values)), "it may not fit")
        elif name in ("attr", "bhvr", "clac"):
            must_fit = name == "attr" and values[0] & 64 and target.is_placed
            self.require(not must_fit or self.facts.get(("tmvb", target, 0, 0)), "it may not fit")
            target.settings[name] = values[0]
            for bit, event in _BEHAVIOURS.items() if name == "bhvr" else ():
                is_scripted = ScriptKey(*target.classifier, event) in world.scripts
                self.require(is_scripted or not values[0] & bit, f"no script {event}")
