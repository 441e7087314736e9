"""Telling what is an add-on's own from what is the game's, or another add-on's."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePath

from cobsmith.caos.classifier import Classifier
from cobsmith.edits.numbering import stock_object
from cobsmith.rules.claim_index import Surroundings
from cobsmith.rules.findings import Fault, Question
from cobsmith.rules.subjects import Code


def by_the_list(code: Code, faults: list[Fault]) -> Iterator[Fault | Question]:
    """Faults that rest on the list of stock classifiers, which a game folder's scripts overrule.

    The first two games keep no scripts in their folders. A loose script with the name of a start-up
    script is taken to be that script, which cannot be at odds with itself.
    """
    if not faults:
        return
    name = PurePath(code.everything[0].location.file or "").name
    if code.game.is_classic:
        yield from faults
    elif code.agent or not code.stock.file(name).is_listed:
        yield Question((), partial(_unless_in_a_game, faults))


def _unless_in_a_game(faults: list[Fault], around: Surroundings) -> list[Fault]:
    return [] if around.complete else faults


def own_classifiers(code: Code) -> list[Classifier]:
    """What the code creates, less what is or may be the game's or another add-on's.

    A classifier is the code's own if the code gives it scripts or brings its sprite. So is a
    species above the game's that has a stock sprite, since nothing then points to another add-on.
    """
    marked, stock = set(code.scripted), code.stock
    listed = code.agent.dependencies if code.agent else ()
    sprites = code.bundle.stems | {each.name.lower().rpartition(".")[0] for each in listed}
    for made, _ in code.in_play(lambda facts: facts.created):
        sprite = (made.sprite or "").lower()
        is_brought = bool(sprite) and sprite in sprites
        if is_brought or (stock.rules_out(made.classifier) and stock.sprite(sprite).is_listed):
            marked.add(made.classifier)
    return [
        each
        for each in code.footprint.killable
        if each in marked and not stock_object(each, code.variant)
    ]
