"""The page of one add-on or creature in the collection, and its comparison with another."""

from pathlib import Path

from fastapi import APIRouter, Response

from cobsmith.addon.agent import Agent
from cobsmith.addon.containers.pray_message import MessageItem
from cobsmith.caos.classifier import Classifier
from cobsmith.editor.code import nth
from cobsmith.edits.diff.addons import compare
from cobsmith.errors import CobsmithError
from cobsmith.library.records import Listing, ListingKind, Query
from cobsmith.operations.library.compare import other_versions
from cobsmith.operations.library.query import browse, preview
from cobsmith.profiles.games import games_of
from cobsmith.studio.rendering import page
from cobsmith.studio.routes.parameters import Here
from cobsmith.studio.state import Studio
from cobsmith.studio.views import findings_of, is_zipped, portrait_of, script_lines, usual_agent

router = APIRouter(prefix="/addons/{key}")

_MOST_CLASSIFIERS = 40
_MOST_USERS = 4
_ADDON_KINDS = tuple(kind for kind in ListingKind if kind.is_addon)


@router.get("")
def show(studio: Here, key: str, agent: int | None = None) -> Response:
    listing = studio.listing(key)
    try:
        addon = studio.open(listing)
    except CobsmithError as error:
        return page(studio, "trouble", listing=listing, diagnostics=error.diagnostics)
    home = studio.home
    findings = findings_of(addon)
    versions = other_versions(key, within=home.places, index=home.index)
    shared = {
        "listing": listing,
        "addon": addon,
        "base": f"/addons/{key}",
        "findings": findings,
        "installed": studio.installed().get(listing.digest or ""),
        "versions": versions,
        "zipped": is_zipped(listing),
        "alone_in_zip": is_zipped(listing) and _is_alone(studio, listing),
    }
    if creatures := addon.creatures:
        return page(studio, "creature", 200, creatures=creatures, **shared)
    if not addon.agents:
        messages = [item for item in addon.items if isinstance(item, MessageItem)]
        return page(studio, "other", 200, messages=messages, **shared)
    number = usual_agent(addon, home.games) if agent is None else agent
    chosen = nth(addon.agents, number, "agent")
    scripts = (*chosen.scripts, *chosen.removers)
    return page(
        studio,
        "addon",
        200,
        agent=chosen,
        number=number,
        portrait=portrait_of(chosen),
        scripts=[(script, script_lines(chosen, script, findings)) for script in scripts],
        classifiers=_users_by_classifier(studio, chosen, [listing, *versions]),
        **shared,
    )


def _is_alone(studio: Studio, listing: Listing) -> bool:
    query = Query(kinds=_ADDON_KINDS, within=(Path(listing.download),))
    return len(browse(query, size=2, index=studio.home.index).listings) == 1


def _users_by_classifier(
    studio: Studio, agent: Agent, own: list[Listing]
) -> dict[Classifier, list[Listing]]:
    """The other add-ons that use each of the agent's classifiers. `own` is left out."""
    home = studio.home
    users = {}
    own_ids = {listing.id for listing in own}
    games = games_of(agent.addon.generation)
    for classifier in agent.classifiers[:_MOST_CLASSIFIERS]:
        query = Query(games=games, kinds=_ADDON_KINDS, classifier=classifier, within=home.places)
        found = browse(query, size=len(own) + _MOST_USERS * 4, index=home.index)
        others = {each.title: each for each in found.listings if each.id not in own_ids}
        users[classifier] = list(others.values())[:_MOST_USERS]
    return users


@router.get("/preview")
def gallery_picture(studio: Here, key: str) -> Response:
    home = studio.home
    picture = preview(key, within=home.places, index=home.index)
    if picture is None:
        raise CobsmithError("this has no picture")
    # The gallery puts the add-on's digest in the address.
    return Response(picture, media_type="image/png", headers={"Cache-Control": "max-age=86400"})


@router.get("/compare/{other}")
def comparison(studio: Here, key: str, other: str) -> Response:
    old, new = studio.listing(key), studio.listing(other)
    found = compare(studio.open(old), studio.open(new))
    return page(studio, "compare", old=old, new=new, comparison=found)
