"""Annotations for a route's parameters: the running studio, and the values in an action's JSON."""

import json
from collections.abc import Sequence
from typing import Annotated

from fastapi import Body, Depends, Request
from pydantic import BeforeValidator

from cobsmith.studio.state import Studio


async def _studio_of(request: Request) -> Studio:
    studio: Studio = request.app.state.studio
    return studio


Here = Annotated[Studio, Depends(_studio_of)]
Field = Annotated[str, Body(embed=True)]
Switch = Annotated[bool, Body(embed=True)]
Number = Annotated[int, Body(embed=True)]
Strings = Annotated[Sequence[str], BeforeValidator(lambda v: json.loads(str(v))), Body(embed=True)]
"""A list as JSON text, which is how a `data-` value can hold it."""
