"""Deciding what to do about the clashes and refusals of a plan."""

from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Response

from cobsmith.game.ledger.plan import UNDECIDED
from cobsmith.studio.clashes import Sides
from cobsmith.studio.plans import game_at, installed_in, offer_despite_damage
from cobsmith.studio.routes.parameters import Field, Here, Strings, Watched

router = APIRouter()

Decision = Literal["", "keep", "settle", "settle-all", "skip-refused", "choose", "start-again"]


@router.post("/orders/{key}")
def decide(
    studio: Here,
    progress: Watched,
    key: str,
    what: Annotated[Decision, Body(embed=True)] = "",
    files: Strings = (),
    root: Field = "",
) -> Response:
    """Plan an order again, with one more decision or for another game.

    `files` are the sides to give up for "keep", the sides to change for "settle", and the keys of
    the choices that are not wanted for "choose".
    """
    order = studio.orders.get(key)
    game = game_at(studio, root or str(order.game.root))
    if game.root != order.game.root:
        return offer_despite_damage(studio, order.for_game(game), progress)
    order, decided = replace(order, game=game), order.decisions
    match what:
        case "keep":
            sides = Sides(game, installed_in(studio, game), order)
            leave = (*decided.leave, *filter(sides.is_new, files))
            instead_of = (*decided.instead_of, *sides.owners(files))
            decided = decided._replace(leave=leave, instead_of=instead_of)
        case "settle":
            decided = decided._replace(change=(*decided.change, *files))
        case "settle-all":
            decided = decided._replace(settle=True)
        case "skip-refused":
            decided = decided._replace(skip_refused=True)
        case "choose":
            decided = decided._replace(leave=tuple(files), skip_refused=False)
        case "start-again":
            decided = UNDECIDED
    return offer_despite_damage(studio, order.deciding(decided), progress)
