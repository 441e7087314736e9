"""The studio's own life: whether it is there, a second launch, and Quit."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Request, Response
from fastapi.responses import JSONResponse

from cobsmith.codepage import printable
from cobsmith.studio.routes.parameters import Here
from cobsmith.studio.settings import existing_places

router = APIRouter()


@router.get("/running")
async def running(studio: Here) -> Response:
    """The server goes on answering for a moment after Quit. `steps` are the latest job's."""
    jobs = list(studio.jobs.values())
    return JSONResponse({"running": not studio.quitting} | ({"steps": jobs[-1]} if jobs else {}))


@router.post("/launch")
def launch_again(studio: Here, paths: Annotated[list[str], Body(embed=True)]) -> Response:
    """A second launch hands over the files and folders that it was given."""
    if places := existing_places(list(map(Path, paths))):
        studio.home.visiting = list(dict.fromkeys([*studio.home.visiting, *places]))
        studio.scanner.start(places)
    return JSONResponse({"running": not studio.quitting})


@router.post("/quit")
def quit_studio(studio: Here, request: Request) -> Response:
    """Drafts are on disk already, so nothing needs asking."""
    reply = JSONResponse({"drafts": list(map(printable, studio.unsaved_notices()))})
    studio.quitting = True
    request.app.state.quit()
    return reply
