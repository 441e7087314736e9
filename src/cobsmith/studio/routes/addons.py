"""The page of one add-on, creature or loose download, and an add-on's comparison with another."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Response
from fastapi.responses import RedirectResponse

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.areas import areas_of
from cobsmith.addon.breed.body import Age, Body
from cobsmith.addon.breed.contents import bodies_of
from cobsmith.addon.breed.picture import standing
from cobsmith.addon.containers.pray_message import MessageItem
from cobsmith.addon.items import Asset
from cobsmith.addon.load.open import open_addon
from cobsmith.caos.classifier import Classifier
from cobsmith.diagnostics import Location
from cobsmith.editor.numbered import nth
from cobsmith.edits.diff.addons import compare
from cobsmith.errors import CobsmithError
from cobsmith.library.records import Listing, ListingKind, Query, Readme
from cobsmith.operations.library.compare import other_versions, versions
from cobsmith.operations.library.query import browse, preview, readmes
from cobsmith.profiles.breeds import LifeStage, Sex
from cobsmith.profiles.games import games_of
from cobsmith.rules.findings import Finding
from cobsmith.sourcetext import LINE_END
from cobsmith.studio.breeds import body_views, genome_views, loose_bodies, picture_reply
from cobsmith.studio.comparison import Order, gist, in_order, problem_points, sections
from cobsmith.studio.downloads import ADDON_KINDS, addons_in, download_of, loose_files_in
from cobsmith.studio.places import find_mark
from cobsmith.studio.rendering import page
from cobsmith.studio.routes.parameters import Here
from cobsmith.studio.standings import addon_standings, loose_standings
from cobsmith.studio.state import Shelf, Studio
from cobsmith.studio.views import (
    Medium,
    findings_of,
    medium_of,
    portrait_of,
    script_lines,
    text_of,
    usual_agent,
)

router = APIRouter()

_MOST_CLASSIFIERS = 40
_MOST_USERS = 4


def _place(
    file: str | None = None,
    block: str | None = None,
    part: str | None = None,
    line: int | None = None,
) -> Location:
    return Location(file, block, part, line)


Place = Annotated[Location, Depends(_place)]


@router.get("/addons/{key}")
def show(studio: Here, key: str, at: Place, agent: int | None = None) -> Response:
    listing = studio.listing(key)
    if listing.kind is ListingKind.FILE:
        return _loose_download(studio, listing)
    try:
        addon = studio.open(listing)
    except CobsmithError as error:
        return page(studio, "trouble", listing=listing, diagnostics=error.diagnostics)
    home, base, findings = studio.home, f"/addons/{key}", findings_of(addon)
    others = other_versions(key, within=home.places, index=home.index)
    shared = {
        "listing": listing,
        "addon": addon,
        "base": base,
        "findings": findings,
        "pages": _all_on(base, findings) if addon.agents else {},
        "standings": addon_standings(studio, addon, listing.digest),
        "download": download_of(home, listing, addon),
        "versions": others,
        "bodies": body_views(bodies_of(addon) if addon.has_breed else []),
        "genomes": genome_views(addon),
        "readmes": _readmes(studio, listing),
    }
    if creatures := addon.creatures:
        return page(studio, "creature", 200, creatures=creatures, **shared)
    if not addon.agents:
        messages = [item for item in addon.items if isinstance(item, MessageItem)]
        return page(studio, "other", 200, messages=messages, **shared)
    chosen, shown = _agent_view(studio, addon, findings, agent, at)
    return page(
        studio,
        "addon",
        200,
        portrait=portrait_of(chosen),
        areas=areas_of(chosen),
        classifiers=_users_by_classifier(studio, chosen, [listing, *others]),
        **shown,
        **shared,
    )


@router.get("/game/addons/{key}")
def show_installed(studio: Here, key: str, at: Place, agent: int | None = None) -> Response:
    """Where the doctor's findings lead. An add-on in a game need not be in the collection."""
    base = f"/game/addons/{key}"
    found = next((each for _, each in studio.installs.everywhere() if each.address == base), None)
    if found is None or found.entry.path is None:
        raise CobsmithError("this is no longer in any of your games")
    addon = open_addon(found.entry.path, limits=studio.limits)
    findings = findings_of(addon)
    shown = _agent_view(studio, addon, findings, agent, at)[1] if addon.agents else {}
    pages = _all_on(base, findings) if addon.agents else {}
    values = {"addon": addon, "base": base, "findings": findings, "pages": pages, **shown}
    return page(studio, "installed", 200, installed=found, **values)


@router.get("/{shelf}/{key}/breeds/{number}/{sex}/{stage}")
def standing_creature(
    studio: Here, shelf: Shelf, key: str, number: int, sex: Sex, stage: LifeStage
) -> Response:
    def picture(bodies: list[Body[Asset]]) -> Response:
        frame = standing(nth(bodies, number, "breed"), Age(sex, stage))
        # A page knows only that there are sprites. They may be damaged, or lack the frame.
        return picture_reply(frame) if frame else RedirectResponse("/static/egg.svg")

    if shelf is Shelf.ADDONS and (listing := studio.listing(key)).kind is ListingKind.FILE:
        return picture(loose_bodies(listing, studio.limits))
    with studio.addon(shelf, key) as addon:
        return picture(bodies_of(addon))


def _loose_download(studio: Studio, listing: Listing) -> Response:
    download = download_of(studio.home, listing, None)
    (path,) = download.paths
    files = loose_files_in(studio.home, path)
    return page(
        studio,
        "loose",
        listing=listing,
        base=f"/addons/{listing.id}",
        title=listing.file_name if path == Path(listing.path) else listing.source_name,
        files=files,
        bodies=body_views(loose_bodies(listing, studio.limits)),
        addons=addons_in(studio.home, path),
        standings=loose_standings(studio, path.name, [file.file_name for file in files]),
        download=download,
        readmes=_readmes(studio, listing),
    )


def _agent_view(
    studio: Studio, addon: AddOn, findings: list[Finding], asked: int | None, at: Location
) -> tuple[Agent, dict[str, object]]:
    """The agent to show, and what `parts/insides.html` needs. A marked place chooses the agent."""
    mark = find_mark(addon, at)
    numbers = (mark.agent, asked, usual_agent(addon, studio.home.games))
    number = next(number for number in numbers if number is not None)
    agent = nth(addon.agents, number, "agent")
    scripts = (*agent.scripts, *agent.removers)
    is_text = mark.asset is not None and medium_of(mark.asset) is Medium.TEXT
    return agent, {
        "agent": agent,
        "number": number,
        "scripts": [(script, script_lines(agent, script, findings)) for script in scripts],
        "mark": mark,
        "marked_text": LINE_END.split(text_of(mark.asset)) if mark.asset and is_text else [],
    }


def _all_on(base: str, findings: list[Finding]) -> dict[str | None, str]:
    """The findings of an add-on alone are all about its own page, also those about its RCB."""
    return {at.file: base for finding in findings for at in finding.locations}


def _readmes(studio: Studio, listing: Listing) -> list[Readme]:
    return readmes(listing.id, within=studio.home.places, index=studio.home.index)


def _users_by_classifier(
    studio: Studio, agent: Agent, own: list[Listing]
) -> dict[Classifier, list[Listing]]:
    """The other add-ons that use each of the agent's classifiers. `own` is left out."""
    home = studio.home
    users = {}
    own_ids = {listing.id for listing in own}
    games = games_of(agent.addon.generation)
    for classifier in agent.classifiers[:_MOST_CLASSIFIERS]:
        query = Query(games=games, kinds=ADDON_KINDS, classifier=classifier, within=home.places)
        found = browse(query, size=len(own) + _MOST_USERS * 4, index=home.index)
        others = {each.title: each for each in found.listings if each.id not in own_ids}
        users[classifier] = list(others.values())[:_MOST_USERS]
    return users


@router.get("/addons/{key}/preview")
def gallery_picture(studio: Here, key: str) -> Response:
    home = studio.home
    picture = preview(key, within=home.places, index=home.index)
    if picture is None:
        raise CobsmithError("this has no picture")
    # The gallery puts the add-on's digest in the address.
    return Response(picture, media_type="image/png", headers={"Cache-Control": "max-age=86400"})


@router.get("/addons/{key}/compare/{other}")
def comparison(studio: Here, key: str, other: str, as_given: bool = False) -> Response:
    """From the older to the newer, whichever the player began with, unless `as_given`."""
    old, new, order = studio.listing(key), studio.listing(other), Order.GIVEN
    if not as_given:
        group = versions(key, within=studio.home.places, index=studio.home.index)
        old, new, order = in_order(old, new, group)
    before, after = studio.open(old), studio.open(new)
    found = compare(before, after)
    return page(
        studio,
        "compare",
        old=old,
        new=new,
        order=order,
        gist=[*gist(before, after, found.differences), *problem_points(old, new)],
        leftovers=list(dict.fromkeys(warning.message for warning in found.warnings)),
        sections=sections(before, after, found.differences),
        readmes={each.id: _readmes(studio, each) for each in (old, new)},
    )
