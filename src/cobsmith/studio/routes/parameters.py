"""Annotations for a route's parameters: the running studio, and the values in an action's JSON."""

import json
from collections.abc import AsyncIterator, Sequence
from typing import Annotated

from fastapi import Body, Depends, Request
from pydantic import BeforeValidator

from cobsmith.progress import Progress, over_all_passes
from cobsmith.studio.state import Studio


async def _studio_of(request: Request) -> Studio:
    studio: Studio = request.app.state.studio
    return studio


Here = Annotated[Studio, Depends(_studio_of)]


async def _progress_of(studio: Here) -> AsyncIterator[Progress]:
    job = object()
    try:
        yield over_all_passes(lambda done, total: studio.jobs.update({job: (done, total)}))
    finally:
        studio.jobs.pop(job, None)


Watched = Annotated[Progress, Depends(_progress_of)]
"""For a route that may take long. A page that is waiting asks `/running` how far it has got."""
Field = Annotated[str, Body(embed=True)]
Switch = Annotated[bool, Body(embed=True)]
Number = Annotated[int, Body(embed=True)]
Strings = Annotated[Sequence[str], BeforeValidator(lambda v: json.loads(str(v))), Body(embed=True)]
"""A list as JSON text, which is how a `data-` value can hold it."""
