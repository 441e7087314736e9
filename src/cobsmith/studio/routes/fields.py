"""The kinds of value in the JSON object that an action is sent."""

from typing import Annotated

from fastapi import Body

Field = Annotated[str, Body(embed=True)]
Switch = Annotated[bool, Body(embed=True)]
Number = Annotated[int, Body(embed=True)]
