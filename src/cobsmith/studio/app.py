"""The application: its routes, its guard, and what becomes of an error."""

import mimetypes
from collections.abc import Callable
from typing import cast

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.requests import ClientDisconnect

from cobsmith.editor.store import StaleError
from cobsmith.errors import FAILURES, CobsmithError, Failure, as_error
from cobsmith.studio.guard import Guard
from cobsmith.studio.rendering import ActionReply, page, render
from cobsmith.studio.routes import (
    addons,
    collection,
    contents,
    draft_files,
    drafts,
    drops,
    game,
    installing,
    lifetime,
    orders,
    ports,
    sets,
    world_map,
)
from cobsmith.studio.state import Studio

# Windows takes these from its registry, where other programs get them wrong.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(studio: Studio, *, token: str, port: int, quit_studio: Callable[[], None]) -> Guard:
    app = FastAPI(openapi_url=None, docs_url=None, redoc_url=None)
    app.state.studio = studio
    app.state.quit = quit_studio
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/static", StaticFiles(packages=[("cobsmith.studio", "static")]))
    pages = (collection, drops, addons, drafts, draft_files, game, world_map, contents)
    for routes in (*pages, installing, orders, ports, sets, lifetime):
        app.include_router(routes.router)
    for kind in FAILURES:
        app.add_exception_handler(kind, _refused)
    app.add_exception_handler(StaleError, drafts.refuse_stale)
    for misaddressed in (404, 405, RequestValidationError):
        app.add_exception_handler(misaddressed, _not_found)
    app.add_exception_handler(ClientDisconnect, lambda *_: Response(status_code=400))
    app.add_exception_handler(Exception, _failed)
    return Guard(app, token=token, port=port, largest_form=studio.limits.tag_bytes)


def _refused(request: Request, error: Exception) -> Response:
    return _explain(request, as_error(cast(Failure, error)), 404)


def _not_found(request: Request, _: Exception) -> Response:
    """Also for an address that was mistyped or cut short, which would otherwise show raw JSON."""
    diagnostics = CobsmithError("there is no such page").diagnostics
    return page(request.app.state.studio, "trouble", 404, diagnostics=diagnostics)


def _failed(request: Request, error: Exception) -> Response:
    message = f"cobsmith failed: {error!r}"
    return _explain(request, CobsmithError(message, remedy="please report this"), 500)


def _explain(request: Request, error: CobsmithError, status: int) -> Response:
    """To a page's script, a refusal is an answer like any other, not a fault of the connection."""
    if request.method != "GET" or request.headers.get("accept") == "application/json":
        response = ActionReply(
            problem=render("parts/problem", diagnostics=error.diagnostics)
        ).sent()
        response.status_code = 500 if status == 500 else 200
        return response
    return page(request.app.state.studio, "trouble", status, diagnostics=error.diagnostics)
