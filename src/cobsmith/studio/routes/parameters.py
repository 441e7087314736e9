"""Annotations for a route's parameters: the running studio, and the values in an action's JSON."""

from typing import Annotated

from fastapi import Body, Depends, Request

from cobsmith.studio.state import Studio


async def _studio_of(request: Request) -> Studio:
    studio: Studio = request.app.state.studio
    return studio


Here = Annotated[Studio, Depends(_studio_of)]
Field = Annotated[str, Body(embed=True)]
Switch = Annotated[bool, Body(embed=True)]
Number = Annotated[int, Body(embed=True)]
